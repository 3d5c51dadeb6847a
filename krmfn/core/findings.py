"""Findings, and the rules that they report on."""

from collections.abc import Iterable
from functools import partial
from typing import Literal, NamedTuple

from krmfn.core.data import Path

Severity = Literal["error", "warning", "info"]

STDIN = "<stdin>"


class Place(NamedTuple):
    """A position in a file. `document` counts the file's YAML documents from 0."""

    file: str
    line: int | None = None
    document: int | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class ObjectRef(NamedTuple):
    """Identifies a Kubernetes object."""

    api_version: str
    kind: str
    name: str
    namespace: str

    def __str__(self) -> str:
        name = f"{self.namespace}/{self.name}" if self.namespace else self.name
        return f"{self.kind or 'object'} {name}".rstrip()


class Rule(NamedTuple):
    """Something that krmfn checks. Ids are stable, because exceptions and scripts use them.

    A Platform can grant an exception only to a `waivable` rule. The others cover input that cannot
    be read or that the API server would reject, which an exception cannot change.
    """

    id: str
    reason: str
    fix: str
    severity: Severity = "error"
    waivable: bool = False

    def found(self, message: str, place: Place | None = None, fix: str = "") -> "Finding":
        """Returns a finding for this rule. An empty `fix` means the rule's own."""
        return Finding(self, self.severity, message, fix or self.fix, place)


info_rule = partial(Rule, severity="info")
warning_rule = partial(Rule, severity="warning")
waivable_rule = partial(Rule, waivable=True)
waivable_warning_rule = partial(Rule, severity="warning", waivable=True)


class Finding(NamedTuple):
    """One violation of a rule, with where it is and how to fix it."""

    rule: Rule
    severity: Severity
    message: str
    fix: str
    place: Place | None = None
    resource: ObjectRef | None = None
    field: Path = ()
    member: str = ""
    # Which limit is exceeded and by how much, so that a review can tell better from worse.
    excess: tuple[str, int] | None = None
    # Identifies the problem for code, which must not parse `message`. Most findings need none.
    cause: str = ""


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == "error" for finding in findings)


def deduplicate(findings: Iterable[Finding]) -> list[Finding]:
    """Returns each finding once, in the order of first appearance."""
    return list(dict.fromkeys(findings))


def warnings_as_errors(findings: Iterable[Finding]) -> list[Finding]:
    """Returns the findings with each warning turned into an error."""
    return [
        finding._replace(severity="error") if finding.severity == "warning" else finding
        for finding in findings
    ]
