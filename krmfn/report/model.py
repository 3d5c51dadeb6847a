"""The result of any command, as every format takes it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from krmfn.core import rules
from krmfn.core.data import Data, format_path
from krmfn.core.findings import Finding, Place, has_errors
from krmfn.core.text import printable
from krmfn.core.words import pluralize

if TYPE_CHECKING:
    from krmfn.report.review.model import Outline as _Outline
else:  # Other commands start sooner without it.
    _Outline = object

ReviewVerdict = Literal["accept", "attention", "reject"]


class Diff:
    """Its text is made on demand, since a format may leave out one of many thousand objects."""

    def __init__(self, make: Callable[[], str], title: str = "", objects: int = 1) -> None:
        self._make, self.title, self.objects = make, title, objects

    @cached_property
    def text(self) -> str:
        return self._make()


class CaseResult(NamedTuple):
    """One case of `krmfn test`. It passed if it has no failures."""

    path: str
    failures: Sequence[str] = ()


class ReviewDetails(NamedTuple):
    verdict: ReviewVerdict
    members: Sequence[str]  # Those that the change affects.
    outline: _Outline


class Report(NamedTuple):
    findings: Sequence[Finding] = ()
    data: Data = {}  # The JSON keys besides `results`.  # noqa: RUF012
    lines: Sequence[str] = ()  # The command's own text, without colours or escapes.
    summary: str = ""  # One line; by default the findings are counted.
    has_failed: bool = False  # For a failure that is no finding, such as a difference.
    diffs: Sequence[Diff] = ()
    cases: Sequence[CaseResult] = ()
    review: ReviewDetails | None = None
    title: str = "krmfn"

    @property
    def verdict(self) -> ReviewVerdict | Literal["passed", "failed"]:
        if self.review:
            return self.review.verdict
        return "failed" if self.has_failed or has_errors(self.findings) else "passed"

    @property
    def heading(self) -> str:
        return f"{'krmfn' if self.review else self.title}: {self.verdict}"

    @property
    def summary_line(self) -> str:
        return self.summary or count_by_severity(self.findings) or "no errors or warnings"

    @property
    def annotations(self) -> list[Finding]:
        """The findings, and one for each failure of a test case."""
        failures = (
            rules.TEST_FAILED.found(f"{case.path}: {case.failures[0]}", Place(case.path))
            for case in self.cases
            if case.failures
        )
        return [*self.findings, *failures]


def group_duplicates(findings: Sequence[Finding]) -> list[list[Finding]]:
    """Groups findings that differ only in their object, as a template's do for each member.

    Errors come first, because kpt shows only the first lines of stderr.
    """
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        key = (finding.place, finding.severity, finding.rule, finding.message)
        groups.setdefault(key, []).append(finding)
    order = ("error", "warning", "info")
    return sorted(groups.values(), key=lambda group: order.index(group[0].severity))


def count_by_severity(findings: Sequence[Finding]) -> str:
    """Returns text such as `1 error, 2 warnings`, counting duplicates once."""
    return count_groups(group_duplicates(findings))


def count_groups(groups: Sequence[Sequence[Finding]]) -> str:
    severities = [group[0].severity for group in groups]
    names = (name for name in ("error", "warning") if name in severities)
    return ", ".join(pluralize(severities.count(name), name) for name in names)


def subject(group: Sequence[Finding]) -> str:
    """Names the object and field of a group's first finding, and counts the others."""
    field = f", {format_path(group[0].field)}" if group[0].field else ""
    others = f" (and {len(group) - 1} more)" if len(group) > 1 else ""
    return f"{group[0].resource}{field}{others}"


def describe(finding: Finding) -> str:
    """Returns a finding's message, object and fix, each on one printable line."""
    lines = [
        finding.message,
        finding.resource and f"In {subject([finding])}",
        finding.fix and f"Fix: {finding.fix}",
    ]
    return "\n".join(printable(line) for line in lines if line)
