"""Text for a terminal or a log."""

from collections.abc import Iterable, Iterator, Sequence

from krmfn.core import processes
from krmfn.core.findings import Finding
from krmfn.core.text import escape_ci_commands, printable
from krmfn.report.model import Diff, Report, count_groups, group_duplicates, subject

_SEVERITY_STYLES = {"error": "1;31", "warning": "1;33", "info": "1;36"}
_VERDICT_STYLES = {"reject": "1;31", "attention": "1;33", "accept": "1;32"}
_TEXT_STYLES = {"bold": "1", "dim": "2", "added": "32", "removed": "31", "changed": "33"}
_STYLES = _SEVERITY_STYLES | _VERDICT_STYLES | _TEXT_STYLES
_DIFF_STYLES = {"+": "added", "-": "removed", "@": "dim"}
_SHARE = 10_000  # Findings. Fewer are worded in less time than it takes to fork.


def render(report: Report, colour: bool = False) -> str:
    """Returns the text for stdout. Only a review's text includes the findings."""
    if report.review:
        from krmfn.report.review import text, view

        return text.render(report.review, view.View(colour))
    lines = list(map(printable, report.lines))
    for diff in report.diffs:
        lines += diff_lines(diff, colour)
    return joined(lines)


def diff_lines(diff: Diff, colour: bool) -> Iterator[str]:
    if diff.title:
        yield from ("", styled(printable(diff.title), "bold", colour))
    indent = "  " if diff.title else ""
    for line in map(printable, diff.text.split("\n")):
        style = _DIFF_STYLES.get(line[:1])
        yield indent + (styled(line, style, colour) if style else line)


def render_findings(findings: Sequence[Finding], colour: bool = False) -> str:
    """Returns the text for stderr: each finding once, and a count if there are several."""
    groups = group_duplicates(findings)
    texts = processes.map_shares(
        lambda share: joined(_finding_text(group, colour) for group in share), groups, _SHARE
    )
    if len(groups) > 1 and (counts := count_groups(groups)):
        texts.append(f"{counts}\n")
    return "".join(texts)


def styled(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour else text


def joined(lines: Iterable[str]) -> str:
    return escape_ci_commands("".join(f"{line}\n" for line in lines))


def _finding_text(group: Sequence[Finding], colour: bool) -> str:
    finding = group[0]
    place = styled(printable(f"{finding.place}: "), "bold", colour) if finding.place else ""
    severity = styled(finding.severity, finding.severity, colour)
    rule = styled(f"[{finding.rule.id}]", "dim", colour)
    text = f"{place}{severity}: {printable(finding.message)} {rule}"
    if finding.resource:
        text += "\n" + styled(printable(f"  in {subject(group)}"), "dim", colour)
    if finding.fix:
        text += "\n" + printable(f"  fix: {finding.fix}")
    return text
