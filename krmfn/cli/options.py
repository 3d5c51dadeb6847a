"""The options that several commands share.

A command's options are a class with one typed field for each flag, set to the flag's default.
"""

from collections.abc import Sequence


class Options:
    def __init__(self, **values: object) -> None:
        vars(self).update(values)


class Output(Options):
    format: str = "text"
    command: str = ""  # The name of the command; empty for the bare filter.


class ReportOptions(Output):
    strict: bool = False
    offline: bool = False


class RepoOptions(ReportOptions):
    dir: str = "."
    platform: str | None = None


class ClusterOptions(Options):
    kubeconfig: str | None = None
    context: str | None = None


class LiveOptions(ClusterOptions):
    live: bool = False


class ModelOptions(Options):
    crds: Sequence[str] = ()
    kubernetes: str | None = None
    snapshot: str | None = None
    cluster: str | None = None


class BeforeOptions(Options):
    before: Sequence[str] = ()
    server_side: bool = False
