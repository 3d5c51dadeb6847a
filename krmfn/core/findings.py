"""The one finding type, and the rule that each finding stands on."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from krmfn.core.data import Path

Severity = Literal["error", "warning", "info"]

STDIN = "<stdin>"


class Place(NamedTuple):
    """Where to look. `document` counts the documents of the file from 0."""

    file: str
    line: int | None = None
    document: int | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class Ref(NamedTuple):
    """Names an object."""

    api_version: str
    kind: str
    name: str
    namespace: str

    def __str__(self) -> str:
        name = f"{self.namespace}/{self.name}" if self.namespace else self.name
        return f"{self.kind or 'object'} {name}".rstrip()


class Rule(NamedTuple):
    """Ids are stable: exceptions and scripts name them.

    A Platform's exception can lift a `waivable` rule. The others are about input that cannot
    be read or that the API server would refuse, which no agreement changes.
    """

    id: str
    reason: str
    fix: str
    severity: Severity = "error"
    waivable: bool = False

    def found(self, message: str, place: Place | None = None, fix: str = "") -> "Finding":
        return Finding(self, self.severity, message, fix or self.fix, place)


class Finding(NamedTuple):
    rule: Rule
    severity: Severity
    message: str
    fix: str
    place: Place | None = None
    resource: Ref | None = None
    field: Path = ()
    member: str = ""
    # What is too much and by how much, so that a review can tell better from worse.
    excess: tuple[str, int] | None = None
    # Names the fault for code, which never reads a message. Most findings need none.
    cause: str = ""


def refused(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == "error" for finding in findings)


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Each finding once, in the order of first appearance."""
    return list(dict.fromkeys(findings))


def strictly(findings: Iterable[Finding]) -> list[Finding]:
    return [
        found._replace(severity="error") if found.severity == "warning" else found
        for found in findings
    ]
