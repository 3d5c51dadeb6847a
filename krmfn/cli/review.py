"""`krmfn review`."""

from collections.abc import Sequence

from krmfn.cli import console, inputs
from krmfn.cli.options import LiveOptions, ReportOptions
from krmfn.core.data import Data
from krmfn.core.words import format_list, pluralize
from krmfn.report.model import Diff, Item, Report, ReviewDetails
from krmfn.review.effects import SECTIONS
from krmfn.review.merge import review
from krmfn.review.verdict import Review, headline


class ReviewOptions(ReportOptions, LiveOptions):
    dir: str = "."
    base: str = ""
    allow_delete: Sequence[str] = ()
    crds: Sequence[str] = ()


def run(options: ReviewOptions) -> int:
    client = inputs.connect(options) if options.live else None
    api = inputs.kube_api(options.crds, client)
    settings = inputs.settings(offline=options.offline)
    progress = console.progress_bar()
    outcome = review(options.dir, options.base, options.allow_delete, api, settings, progress)
    if client:
        from krmfn.review.live import with_live_effects

        outcome = with_live_effects(outcome, client)
    report = _report(outcome)
    console.write_report(options, report)
    if not console.is_text(options):
        problems = [finding for finding in report.findings if finding.severity != "info"]
        console.print_findings(problems)
    return int(report.verdict == "reject" or (options.strict and report.verdict != "accept"))


def _report(outcome: Review) -> Report:
    members = list(outcome.members)
    details = ReviewDetails(outcome.verdict, members, _sections(outcome), outcome.findings)
    diffs = [
        Diff(text, f"Objects of {format_list(names)}") for text, names in outcome.diffs.items()
    ]
    data, summary = _data(outcome), _summary(outcome)
    return Report(outcome.results, data, summary=summary, diffs=diffs, review=details)


def _data(outcome: Review) -> Data:
    return {
        "verdict": outcome.verdict,
        "members": [{"name": name, "change": change} for name, change in outcome.members.items()],
        "deletes": list(outcome.deletes),
        "effects": [
            {
                "section": effect.section,
                "text": effect.text,
                "members": affected.members,
                "rule": effect.rule and effect.rule.id,
            }
            for effect, affected in outcome.effects.items()
        ],
    }


def _summary(outcome: Review) -> str:
    """Returns text such as `1 error; adds schule`."""
    severities = [finding.severity for finding in outcome.results]
    parts = []
    if errors := severities.count("error"):
        parts.append(pluralize(errors, "error"))
    elif warnings := severities.count("warning"):
        parts.append(f"{pluralize(warnings, 'point')} to check")
    for wanted, verb in (("added", "adds"), ("changed", "changes"), ("removed", "removes")):
        if names := [name for name, change in outcome.members.items() if change == wanted]:
            parts.append(f"{verb} {format_list(names, 4)}")
    if not (outcome.members or errors):
        parts.append("no member's objects change")
    return "; ".join(parts)


def _sections(outcome: Review) -> dict[str, list[Item]]:
    """Effects that need attention come first in each section, so that they are never cut."""
    sections: dict[str, list[Item]] = {name: [] for name in SECTIONS}
    for effect, affected in sorted(outcome.effects.items(), key=lambda pair: pair[0].rule is None):
        severity = effect.rule.severity if effect.rule else None
        sections[effect.section].append(Item(headline(effect, affected), severity))
    return {name: items for name, items in sections.items() if items}
