"""What is created and updated, by cluster and unit. Units that change alike share one entry."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TypeVar

from krmfn.report.review.model import Change, FieldChange, UnitChanges
from krmfn.review.outline.fields import Fields
from krmfn.review.outline.names import Mask, Names, by_unit, grouped, mask, sole_namespace, within
from krmfn.review.plan import CHANGES, NEW, Step

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


def of(plan: Sequence[Step], names: Names, fields: Fields) -> list[UnitChanges]:
    def exact(steps: list[Step]) -> tuple[Change, ...]:
        return _changes(steps, fields, sole_namespace(steps))

    def without_names(steps: list[Step]) -> tuple[Change, ...]:
        unit, namespace = steps[0].unit, sole_namespace(steps)
        is_new = any(step.action == "create" and step.item.is_a("Namespace") for step in steps)
        # The name of a member's new namespace is news, unless the unit's gives it away.
        is_news = is_new and unit.is_member and namespace not in unit.name
        masked = mask(unit=unit.name, namespace="" if is_news else namespace)
        return tuple(_masked(change, masked) for change in exact(steps))

    entries = []
    units = by_unit(step for step in plan if step.is_harmless)
    for changes, group in _alike(units, exact, without_names):
        is_named = _needs_namespace(group) and changes == exact(group[0])
        shown = _changes(group[0], fields, "") if is_named else changes
        entries.append(_entry([steps[0] for steps in group], shown, names))
    return entries


def _needs_namespace(units: list[list[Step]]) -> bool:
    """Whether they share one that neither the first's name nor its objects give away."""
    namespace, *others = set(map(sole_namespace, units))
    is_in_name = f"-{units[0][0].unit.name}".endswith(f"-{namespace}")
    return not (others or is_in_name or any(step.item.is_a("Namespace") for step in units[0]))


def _changes(steps: list[Step], fields: Fields, unsaid: str) -> tuple[Change, ...]:
    """Returns one unit's changes. Objects in the namespace `unsaid` are named without it."""

    def change(step: Step) -> Change:
        first, _, remarks = step.reason.partition("; ")
        reason = remarks if first in (NEW, CHANGES) else step.reason
        return Change(step.action == "create", (), fields.of(step), reason)

    steps = sorted(steps, key=lambda step: not step.item.is_a("Namespace"))
    groups = _alike(steps, change, lambda step: _masked(change(step), mask(name=step.item.name)))
    changes = (
        shared._replace(objects=tuple(within(step.item, unsaid) for step in group))
        for shared, group in groups
    )
    return tuple(sorted(changes, key=lambda one: not one.is_new))


def _alike(
    items: list[T], exact: Callable[[T], K], masked: Callable[[T], K]
) -> Iterator[tuple[K, list[T]]]:
    """Groups what is equal, and then what is equal but for its names. Yields what each shares."""

    def shared(group: list[T]) -> Hashable:
        first, *others = set(map(masked, group))
        return id(group) if others else first

    equal = grouped(items, exact if items[1:] else id)
    for groups in grouped(equal, shared if equal[1:] else id):
        first = groups[0][0]
        yield (masked if groups[1:] else exact)(first), [one for group in groups for one in group]


def _masked(change: Change, masked: Mask) -> Change:
    fields = tuple(FieldChange(*map(masked, field)) for field in change.fields)
    return Change(change.is_new, tuple(map(masked, change.objects)), fields, masked(change.reason))


def _entry(firsts: list[Step], changes: Sequence[Change], names: Names) -> UnitChanges:
    title, listed = names.units(firsts), [step.unit.name for step in firsts]
    reason, *differing = {change.reason for change in changes}
    if differing:
        return UnitChanges(title, listed, changes)
    return UnitChanges(title, listed, [change._replace(reason="") for change in changes], reason)
