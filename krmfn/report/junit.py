"""JUnit XML, valid by the Ant JUnit schema.

Written by hand: a library would add 30 to 240 ms to a 140 ms start.
"""

import os
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from krmfn.core import rules
from krmfn.core.text import escape_ci_commands, printable
from krmfn.report.model import Report, describe


class _TestCase(NamedTuple):
    classname: str
    name: str
    lines: Sequence[str] = ()
    failure_type: str = ""  # Empty if the case passed.


def render(report: Report) -> str:
    """Each finding is a test case, which fails if the finding is an error.

    The schema requires a `time`. Cases are not timed, so it is 0.
    """
    cases = list(_cases(report))
    root = Element("testsuites")
    attributes = {
        "name": report.title if report.cases else f"{report.title}: {report.verdict}",
        "package": "krmfn",
        "id": "0",
        "hostname": "localhost",
        "timestamp": time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime()),
        "tests": str(len(cases)),
        "failures": str(sum(bool(case.failure_type) for case in cases)),
        "errors": "0",
        "time": "0",
    }
    suite = SubElement(root, "testsuite", attributes)
    SubElement(suite, "properties")
    output = list(report.lines)
    for case in cases:
        names = {"classname": printable(case.classname), "name": printable(case.name)}
        element = SubElement(suite, "testcase", names, time="0")
        if case.failure_type:
            lines = list(map(printable, case.lines))
            failure = SubElement(element, "failure", message=lines[0], type=case.failure_type)
            failure.text = "\n".join(lines)
        elif case.lines:  # The schema allows output only on the suite.
            output += (f"{case.name}:", *(f"  {line}" for line in case.lines))
    output += (line for diff in report.diffs if not report.review for line in diff.text.split("\n"))
    SubElement(suite, "system-out").text = "\n".join(map(printable, output))
    SubElement(suite, "system-err")
    indent(root)
    text = escape_ci_commands(tostring(root, "unicode"), "&#{};")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _cases(report: Report) -> Iterator[_TestCase]:
    default_class = "platform" if report.review else report.title
    for case in report.cases:
        folder, name = os.path.split(case.path)
        yield _TestCase(folder, name, case.failures, rules.TEST_FAILED.id if case.failures else "")
    members = report.review.members if report.review else ()
    with_findings = {finding.member for finding in report.findings}
    yield from (_TestCase(name, "no findings") for name in members if name not in with_findings)
    if report.has_failed and not report.cases:
        yield _TestCase(default_class, "result", [report.summary_line], "failed")
    elif not (report.cases or members or report.findings):
        yield _TestCase(default_class, "no findings")
    for finding in report.findings:
        rule = finding.rule.id
        name = f"{rule} at {finding.place}" if finding.place else rule
        failure = rule if finding.severity == "error" else ""
        lines = describe(finding).split("\n")
        yield _TestCase(finding.member or default_class, name, lines, failure)
