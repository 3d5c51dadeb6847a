"""GitHub Actions workflow commands, which annotate the files of a pull request."""

from krmfn.core.text import escape_ci_commands, printable
from krmfn.krm.results import file_place
from krmfn.report.model import Report, describe, group_duplicates


def render(report: Report) -> str:
    lines = [_command("notice", {"title": report.heading}, printable(report.summary_line))]
    for finding, *_ in group_duplicates(report.annotations):
        place = file_place(finding)
        location = {"file": place.file, "line": str(place.line or "")} if place else {}
        level = "notice" if finding.severity == "info" else finding.severity
        lines.append(_command(level, location | {"title": finding.rule.id}, describe(finding)))
    return "".join(lines)


def _command(name: str, properties: dict[str, str], message: str) -> str:
    settings = ",".join(
        f"{key}={_escape(printable(value), '%:,')}" for key, value in properties.items() if value
    )
    text = _escape(escape_ci_commands(message), "%\n")
    return f"::{name} {settings}::{text}\n"


def _escape(text: str, special: str) -> str:
    return "".join(f"%{ord(char):02X}" if char in special else char for char in text)
