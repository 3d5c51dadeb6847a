"""Markdown, sized for one pull-request comment."""

import re
from collections.abc import Iterator, Sequence

from krmfn.core.findings import Finding
from krmfn.core.text import escape_ci_commands, printable
from krmfn.report.model import Report, group_duplicates, subject

_MOST_BYTES = 60_000  # A comment on GitHub takes 65,536 characters.
_LONGEST_TEXT = 1500
_LONGEST_BLOCK = 20_000
_MOST_ITEMS = 15  # In a section, so that the findings still fit.
_VERDICT_SIGNS = {"accept": "✅", "passed": "✅", "attention": "⚠️", "reject": "⛔", "failed": "⛔"}
_SEVERITY_SIGNS = {"error": "⛔", "warning": "⚠️", "info": "💬"}
_MARKUP = r"[\\`*_\[\]|~$!]|(?<=\w):(?=[/\w]+:|//)|(?<=www)\.|^[-+=]"
# A Git host links these after it renders Markdown, so only an invisible character stops it.
_REFERENCE = r"[@#]|(?:GH-|%|&amp;)(?=\d)|(?<![\w\\]):(?=[-+\w\\]+:)"


def render(report: Report) -> str:
    """Returns the most important blocks first, and cuts those that do not fit in a comment."""
    kept: list[str] = []
    room = _MOST_BYTES
    for block in map(escape_ci_commands, _blocks(report)):
        room -= len(block.encode())
        if room < 0:
            cut = f"\n_The rest does not fit in a comment. `{report.title}` prints all of it._\n"
            return "".join([*kept, cut])
        kept.append(block)
    return "".join(kept)


def _blocks(report: Report) -> Iterator[str]:
    yield f"## {_VERDICT_SIGNS[report.verdict]} {report.heading}\n\n{_text(report.summary_line)}\n"
    for name, items in report.review.sections.items() if report.review else ():
        yield f"\n### {name}\n\n"
        for item in items[:_MOST_ITEMS]:
            sign = f"{_SEVERITY_SIGNS[item.severity]} " if item.severity else ""
            yield f"- {sign}{_text(item.text, 400)}\n"
        if len(items) > _MOST_ITEMS:
            yield f"- and {len(items) - _MOST_ITEMS} more\n"
    findings = (report.review or report).findings
    if findings:
        yield "\n### Findings\n\n"
    yield from map(_finding, group_duplicates(findings))
    if report.lines:
        text = "\n".join(map(printable, report.lines))
        yield f"\n{_code_block(text, 'text')}\n"
    for diff in report.diffs:
        title = printable(diff.title or "Diff")[:400]
        title = re.sub(r"[^\w ,.-]", lambda match: f"&#{ord(match[0])};", title)
        block = _code_block(diff.text, "diff")
        yield f"\n<details><summary>{title}</summary>\n\n{block}\n\n</details>\n"


def _finding(group: Sequence[Finding]) -> str:
    finding = group[0]
    details = [_code(str(finding.place))] if finding.place else []
    if finding.resource:
        details.append(_text(subject(group)))
    headline = f"{_SEVERITY_SIGNS[finding.severity]} **{_text(finding.message)}**"
    lines = [headline, " · ".join([*details, _code(finding.rule.id)])]
    if finding.fix:
        lines.append(f"Fix: {_with_code(finding.fix)}")
    return "- " + "\\\n  ".join(lines) + "\n"


def _code_block(text: str, language: str) -> str:
    shown = "\n".join(map(printable, text[:_LONGEST_BLOCK].split("\n")))
    if len(text) > _LONGEST_BLOCK:
        shown += "\n  ... (cut)"
    fence = _fence(shown, 3)
    return f"{fence}{language}\n{shown}\n{fence}"


def _text(text: str, most: int = _LONGEST_TEXT) -> str:
    return _escape((text if len(text) <= most else f"{text[:most]}...").strip())


def _escape(text: str) -> str:
    """Escapes markup, links, mentions and issue references."""
    text = printable(text)
    escaped = re.sub(_MARKUP, r"\\\g<0>", text)
    escaped = re.sub(r"^(\d+)([.)])", r"\1\\\2", escaped)
    escaped = escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(_REFERENCE, r"\g<0>&#8288;", escaped)


def _with_code(text: str) -> str:
    """Escapes text but keeps its code spans, which are just as safe."""
    parts = re.split(r"(?<!\S)`([^`]+)`", text[:_LONGEST_TEXT])
    return "".join(_code(part) if index % 2 else _escape(part) for index, part in enumerate(parts))


def _code(text: str) -> str:
    text = printable(text[:_LONGEST_TEXT])
    fence, gap = _fence(text, 1), " " if "`" in text else ""
    return f"{fence}{gap}{text}{gap}{fence}"


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
