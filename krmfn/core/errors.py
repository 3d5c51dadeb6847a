"""Errors that stop a run. Only the command line turns one into an exit code."""

from krmfn.core.findings import Finding


class KrmfnError(Exception):
    """Shown as a message, without a traceback."""


class UsageError(KrmfnError):
    """The arguments or the environment are wrong: exit code 2."""


class InputError(KrmfnError):
    """The input is rejected, and no output can be produced: exit code 1."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__("; ".join(finding.message for finding in findings))
        self.findings = findings
