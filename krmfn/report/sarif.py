"""SARIF 2.1.0. Written by hand: a library would add 30 to 240 ms to a 140 ms start."""

from urllib.parse import quote

from krmfn import __version__
from krmfn.core.data import Data
from krmfn.core.findings import Finding, Place
from krmfn.report.json import dump
from krmfn.report.model import Report, describe
from krmfn.tenancy import layout

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def render(report: Report) -> str:
    findings = report.annotations
    rules = [
        {
            "id": rule.id,
            "shortDescription": {"text": _escape(rule.reason)},
            "help": {"text": _escape(rule.fix or rule.reason)},
        }
        for rule in {finding.rule.id: finding.rule for finding in findings}.values()
    ]
    run = {
        "tool": {"driver": {"name": "krmfn", "version": __version__, "rules": rules}},
        "results": list(map(_result, findings)),
        "properties": {"verdict": report.verdict, "summary": report.summary_line},
    }
    return dump({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _result(finding: Finding) -> Data:
    # Code scanning rejects a result with no location, so such a result points at the Platform.
    place = finding.place or Place(layout.PLATFORM_FILES[0])
    location: Data = {"artifactLocation": {"uri": quote(place.file, errors="replace")}}
    if place.line:
        location["region"] = {"startLine": place.line}
    return {
        "ruleId": finding.rule.id,
        "level": "note" if finding.severity == "info" else finding.severity,
        "message": {"text": _escape(describe(finding))},
        "locations": [{"physicalLocation": location}],
    }


def _escape(text: str) -> str:
    """In a SARIF message, brackets can make a link and braces a placeholder."""
    return text.replace("](", "\\](").replace("{", "{{").replace("}", "}}")
