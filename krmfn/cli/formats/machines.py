"""JSON, SARIF 2.1.0, JUnit XML and GitHub's workflow commands."""

from urllib.parse import quote

from krmfn import __version__
from krmfn.cli import report
from krmfn.cli.formats.junit import Case, junit
from krmfn.cli.formats.summary import summary
from krmfn.core.data import Data
from krmfn.core.findings import Finding, Place
from krmfn.core.text import printable, without_commands
from krmfn.krm.results import as_result
from krmfn.review.verdict import Review
from krmfn.tenancy import layout

_SARIF = "https://json.schemastore.org/sarif-2.1.0.json"


def as_json(review: Review) -> str:
    answer = {
        "verdict": review.verdict,
        "members": [{"name": name, "change": change} for name, change in review.members.items()],
        "deletes": list(review.deletes),
        "effects": [
            {
                "section": effect.section,
                "text": effect.text,
                "members": reach.members,
                "rule": effect.rule and effect.rule.id,
            }
            for effect, reach in review.effects.items()
        ],
        "results": list(map(as_result, review.results)),
    }
    return report.as_json(answer)


def sarif(review: Review) -> str:
    rules = {finding.rule.id: finding.rule for finding in review.results}
    described = [
        {
            "id": rule.id,
            "shortDescription": {"text": _sarif_text(rule.reason)},
            "help": {"text": _sarif_text(rule.fix or rule.reason)},
        }
        for rule in rules.values()
    ]
    run = {
        "tool": {"driver": {"name": "krmfn", "version": __version__, "rules": described}},
        "results": list(map(_sarif_result, review.results)),
        "properties": {"verdict": review.verdict},
    }
    return report.as_json({"$schema": _SARIF, "version": "2.1.0", "runs": [run]})


def _sarif_result(finding: Finding) -> Data:
    text = _sarif_text(_in_full(finding))
    result: Data = {
        "ruleId": finding.rule.id,
        "level": finding.severity.replace("info", "note"),
        "message": {"text": text},
    }
    # Code scanning refuses a result with no place. Such a one is about the platform as a whole.
    place = finding.place or Place(layout.PLATFORM_FILES[0])
    location: Data = {"artifactLocation": {"uri": quote(place.file, errors="replace")}}
    location |= {"region": {"startLine": place.line}} if place.line else {}
    return result | {"locations": [{"physicalLocation": location}]}


def _sarif_text(text: str) -> str:
    """In a SARIF message, brackets can make a link and braces a placeholder."""
    return text.replace("](", "\\](").replace("{", "{{").replace("}", "}}")


def as_junit(review: Review) -> str:
    """A case for each finding, which fails if it is an error, and one for each member with none."""
    results = review.results
    clean = [name for name in review.members if all(finding.member != name for finding in results)]
    cases = [Case(name, "no findings") for name in (clean if results or clean else ["platform"])]
    cases += (
        Case(
            finding.member or "platform",
            f"{finding.rule.id} at {finding.place}" if finding.place else finding.rule.id,
            _in_full(finding).split("\n"),
            finding.severity == "error",
            finding.rule.id,
        )
        for finding in results
    )
    return junit(f"krmfn review: {review.verdict}", cases)


def github(review: Review) -> str:
    lines = [_command("notice", {"title": f"krmfn: {review.verdict}"}, printable(summary(review)))]
    for finding, *_ in report.grouped(review.results):
        place = finding.place
        where = {"file": place.file, "line": str(place.line or "")} if place else {}
        lines.append(
            _command(
                finding.severity.replace("info", "notice"),
                where | {"title": finding.rule.id},
                _in_full(finding),
            )
        )
    return "".join(lines)


def _command(name: str, properties: dict[str, str], message: str) -> str:
    def escaped(text: str, signs: str) -> str:
        return "".join(f"%{ord(sign):02X}" if sign in signs else sign for sign in text)

    listed = ",".join(
        f"{key}={escaped(printable(value), '%:,')}" for key, value in properties.items() if value
    )
    return f"::{name} {listed}::{escaped(without_commands(message), '%' + chr(10))}\n"


def _in_full(finding: Finding) -> str:
    lines = [
        finding.message,
        finding.resource and f"In {report.subject([finding])}",
        finding.fix and f"Fix: {finding.fix}",
    ]
    return "\n".join(printable(line) for line in lines if line)
