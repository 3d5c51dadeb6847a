"""Prints reports and objects to stdout, and findings and messages to stderr."""

import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, TextIO

from krmfn.cli.options import Output
from krmfn.core import progress, rules
from krmfn.core.findings import Finding, has_errors, warnings_as_errors
from krmfn.core.text import escape_ci_commands, printable
from krmfn.kube import stream
from krmfn.kube.resource import Resource

if TYPE_CHECKING:  # A filter that has no findings imports nothing of krmfn.report.
    from krmfn.report.model import Report

# Each is a module of krmfn.report, imported only when it is asked for.
_MACHINE_FORMATS = ("json", "markdown", "sarif", "junit", "github")


def print_report(output: Output, report: "Report", *, strict: bool = False) -> int:
    """Prints a report to stdout and its findings to stderr, and returns the exit code."""
    report = report._replace(findings=apply_strict(report.findings, strict))
    write_report(output, report)
    print_findings(report.findings)
    return int(report.verdict == "failed")


def print_objects(
    output: Output, findings: Sequence[Finding], objects: Sequence[Resource] | None = None
) -> int:
    """Prints the result of a command that makes objects, and returns the exit code.

    Only yaml, json and salt include the objects, and only if there is no error.
    """
    if objects is None or has_errors(findings):
        return print_verdict(output, findings)
    if output.format == "yaml" and objects:
        write(stream.write(objects))
    elif output.format == "salt":
        from krmfn.report import salt

        write(salt.render_states(objects))
    return print_verdict(output, findings, items=[item.data for item in objects])


def print_verdict(output: Output, findings: Sequence[Finding], **data: object) -> int:
    """Ends a command whose own format is a document. Only json includes `data`."""
    if output.format != "text" and is_text(output):
        print_findings(findings)
        return int(has_errors(findings))
    from krmfn.report.model import Report

    report = Report(findings, data)
    if output.format == "text":
        report = report._replace(lines=[f"{report.verdict}: {report.summary_line}"])
    return print_report(output, report)


def print_error(output: Output, message: str) -> None:
    """Prints why a command could not run."""
    from krmfn.report import text

    note(f"krmfn: {text.styled('error', 'error', _has_colour(sys.stderr))}: {printable(message)}")
    write_usage_error(output, message)


def write_usage_error(output: Output, message: str) -> None:
    from krmfn.report.model import Report

    write_report(output, Report([rules.USAGE.found(message)._replace(fix="")]))


def print_findings(findings: Sequence[Finding]) -> None:
    if findings:
        from krmfn.report import text

        lines = text.render_findings(findings, _has_colour(sys.stderr))
        with progress.paused():
            print(lines, end="", file=sys.stderr, flush=True)


def write_report(output: Output, report: "Report") -> None:
    """Writes a report to stdout in the chosen format."""
    if not is_text(output):
        report = report._replace(title=f"krmfn {output.command}".strip())
        write(import_module(f"krmfn.report.{output.format}").render(report))
    elif report.review:
        from krmfn.report.review.text import render
        from krmfn.report.review.view import View

        is_full = output.format == "text"
        write(render(report.review, View(_has_colour(sys.stdout), _width(sys.stdout), is_full)))
    else:
        from krmfn.report import text

        if rendered := text.render(report, _has_colour(sys.stdout)):
            write(rendered)


def is_text(output: Output) -> bool:
    """Returns whether reports are plain text, as they also are beside YAML, Salt or a schema."""
    return output.format not in _MACHINE_FORMATS


def apply_strict(findings: Sequence[Finding], strict: bool) -> list[Finding]:
    """Returns the findings, with warnings turned into errors if `strict` is set."""
    return warnings_as_errors(findings) if strict else list(findings)


def write(content: str) -> None:
    """Writes to stdout as UTF-8 in any locale, without translating line ends."""
    with progress.paused():
        sys.stdout.buffer.write(content.encode(errors="replace"))
        sys.stdout.buffer.flush()


def note(message: str) -> None:
    """Prints a message to stderr. The caller makes users' text in it printable."""
    with progress.paused():
        print(escape_ci_commands(message), file=sys.stderr, flush=True)


def progress_bar() -> Callable[[int, int], None]:
    """Returns a callback that adds a bar to the line of progress."""
    return progress.counter()


def _has_colour(file: TextIO | None) -> bool:
    is_disabled = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return file is not None and file.isatty() and not is_disabled


def _width(file: TextIO) -> int:
    """Returns the columns of a terminal. Lines in a log or a pipe stay whole, which is 0."""
    return os.get_terminal_size(file.fileno()).columns if file.isatty() else 0
