"""Turns a review into the report that every format takes."""

from collections import Counter
from collections.abc import Iterator, Sequence

from krmfn.core.data import Data
from krmfn.core.findings import Finding
from krmfn.core.words import pluralize
from krmfn.kube import secrets
from krmfn.report.model import Report, ReviewDetails, group_duplicates, subject
from krmfn.report.review.model import Note, Outline
from krmfn.review.outline import changes, diffs, problems
from krmfn.review.outline.fields import Fields
from krmfn.review.outline.harms import Harms
from krmfn.review.outline.names import Names
from krmfn.review.plan import Action, Step
from krmfn.review.verdict import Effects, Review, headline

_COUNTED: tuple[Action, ...] = (
    "create",
    "update",
    "replace",
    "delete",
    "confirm",
    "orphan",
    "fail",
)
_NO_OUTLINE = Outline("", "", [], [], [], [], [], [])


def as_report(outcome: Review, *, has_outline: bool = True) -> Report:
    """Only text and Markdown show the outline, which takes long to make for a large plan."""
    results, verdict = outcome.results, outcome.verdict
    summary = _summary(outcome, results)
    outline = _outline(outcome, verdict, *summary) if has_outline else _NO_OUTLINE
    details = ReviewDetails(verdict, list(outcome.members), outline)
    data = {"verdict": verdict, **_data(outcome)}
    return Report(results, data, summary="; ".join(filter(None, summary)), review=details)


def _data(outcome: Review) -> Data:
    return {
        "members": [{"name": name, "change": change} for name, change in outcome.members.items()],
        "deletes": list(outcome.deletes),
        "orphans": list(outcome.orphans),
        "plan": list(map(_entry, outcome.plan)),
        "files": [{"path": path, "status": status} for path, status in outcome.files.items()],
        "assumptions": list(outcome.assumptions),
        "effects": [
            {
                "section": effect.section,
                "text": effect.text,
                "members": affected.members,
                "cluster": effect.cluster or None,
                "rule": effect.rule and effect.rule.id,
            }
            for effect, affected in outcome.effects.items()
        ],
    }


def _entry(step: Step) -> Data:
    return {
        "cluster": step.unit.cluster_name,
        "unit": step.unit.name,
        "apiVersion": step.item.api_version,
        "kind": step.item.kind,
        "namespace": step.item.namespace or None,
        "name": step.item.name,
        "action": step.action,
        "reason": step.reason,
    }


def _summary(outcome: Review, results: Sequence[Finding]) -> tuple[str, str]:
    """Returns texts such as `1 error; adds schule` and `7 to create, 1 to fail`."""
    severities = Counter[str](finding.severity for finding in results)
    found = (pluralize(severities[name], name) for name in ("error", "warning") if severities[name])
    parts = [", ".join(found)]
    for wanted, verb in (("added", "adds"), ("changed", "changes"), ("removed", "removes")):
        if names := [name for name, change in outcome.members.items() if change == wanted]:
            parts.append(
                f"{verb} {pluralize(len(names), 'member') if names[3:] else ', '.join(names)}"
            )
    actions = Counter(step.action for step in outcome.plan)
    counts = ", ".join(f"{actions[name]} to {name}" for name in _COUNTED if actions[name])
    if not (counts or outcome.members or severities["error"]):
        is_complete = "unexamined" not in outcome.files.values()
        counts = "no objects change" if is_complete else "no examined objects change"
    return "; ".join(filter(None, parts)), counts


def _outline(outcome: Review, verdict: str, summary: str, counts: str) -> Outline:
    if verdict == "accept" or not outcome.plan:  # One line says it all.
        summary, counts = "; ".join(filter(None, (summary, counts))), ""
    plan, harms, names = outcome.plan, Harms(outcome), Names(outcome.plan)
    fields = Fields(secrets.hider(outcome.hidden))
    return Outline(
        summary,
        counts,
        problems.of(harms, names, fields),
        changes.of(plan, names, fields),
        list(_effects(harms.other_effects)),
        list(_notes(outcome)),
        diffs.of((step for step in plan if not step.is_removal), "Diff of", names, fields),
        diffs.of((step for step in plan if step.is_removal), "What leaves", names, fields),
    )


def _effects(effects: Effects) -> Iterator[Note]:
    """Those of a section that are about no member, such as the capacity, share a line."""
    shared: dict[tuple[str, str], list[str]] = {}
    for effect, affected in sorted(effects.items(), key=lambda pair: pair[0].section):
        if affected.members:
            yield Note(effect.section.lower(), headline(effect, affected))
        else:
            shared.setdefault((effect.section.lower(), effect.cluster), []).append(effect.text)
    for (label, cluster), texts in shared.items():
        yield Note(label, (f"{cluster}: " if cluster else "") + ", ".join(texts))


def _notes(outcome: Review) -> Iterator[Note]:
    yield from (Note("assumed", text) for text in outcome.assumptions)
    for group in group_duplicates([one for one in outcome.findings if one.severity == "info"]):
        first = group[0]
        text = f"{subject(group)}: {first.message}" if first.resource else first.message
        yield Note("info", text, str(first.place or ""), first.rule.id, first.fix)
