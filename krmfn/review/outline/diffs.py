"""The diffs of the objects whose changed fields do not say it all. Alike units share one."""

from collections.abc import Iterable, Sequence
from functools import partial

from krmfn.core.data import same
from krmfn.kube import diff
from krmfn.report.model import Diff
from krmfn.review.outline.fields import Fields
from krmfn.review.outline.names import Names, by_unit, grouped, mask, sole_namespace
from krmfn.review.plan import Step


def of(steps: Iterable[Step], title: str, names: Names, fields: Fields) -> list[Diff]:
    units = by_unit(step for step in steps if _needs_diff(step, fields))
    diffs = []
    for first, *others in grouped(units, partial(_essence, fields) if units[1:] else id):
        alike = f", and {len(others)} alike" if others else ""
        heading = f"{title} {names.units(first)}{alike}"
        diffs.append(Diff(partial(_text, fields, first), heading, len(first)))
    return diffs


def _needs_diff(step: Step, fields: Fields) -> bool:
    if step.cause and step.cause.resource != step.item.ref and not step.before:
        return False  # It is held up, on its way in or out.
    if step.is_removal or not step.before:
        return step.item.spot is not None  # A namespace of CreateNamespace has no text.
    is_shown = step.cause is None or step.cause.resource == step.item.ref
    return not ((is_shown and fields.say_it_all(step)) or same(step.before.data, step.item.data))


def _essence(fields: Fields, steps: Sequence[Step]) -> str:
    changes = [
        (step.action, step.item.kind, step.item.name, fields.differences(step) or step.item.data)
        for step in steps
    ]
    return mask(unit=steps[0].unit.name, namespace=sole_namespace(steps))(repr(changes))


def _text(fields: Fields, steps: Sequence[Step]) -> str:
    pairs = [(step.item, None) if step.is_removal else (step.before, step.item) for step in steps]
    return fields.hide(diff.text(pairs))
