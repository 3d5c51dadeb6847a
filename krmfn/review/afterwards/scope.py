"""Where steps may break something, so that only the units with objects there are rendered."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from krmfn.files.snapshot import ancestors
from krmfn.kube import calls, dependencies, offers, pods, routes, services
from krmfn.kube.resource import Resource
from krmfn.render.unit import Rendered, Unit
from krmfn.review.plan import Step
from krmfn.review.side import Side

_MOST_SEARCHES = 50  # With more areas, it is quicker to take every unit than to search each.
_GENERATED = ("ConfigMap", "Secret")  # kustomize adds a hash to their names.


class Area(NamedTuple):
    """A whole namespace, or only the objects that have or use one name."""

    namespace: str
    name: str = ""


def areas(step: Step) -> Iterator[Area]:
    """Yields nothing for a step that changes no reference, such as a new image or a new value."""
    if step.action in ("orphan", "fail"):
        return
    old, new = (step.item, None) if step.is_deletion else (step.before, step.item)
    yield from (area for area, *_ in _offers(old) - _offers(new))
    yield from (area for area, *_ in _demands(new) - _demands(old))
    if _wiring(old) != _wiring(new):
        yield Area(step.item.namespace or step.item.name)


def units_in(units: Collection[Unit], wanted: Collection[Area], side: Side) -> list[Unit]:
    """Returns the units that may have an object in one of the areas, or refer to one."""
    namespaces = {area.namespace for area in wanted if side.inventory.members}
    side.inventory.context.asked |= namespaces  # Every member may use the one with no name.
    if len(wanted) > _MOST_SEARCHES:
        return list(units)
    files = (path for name in namespaces - {""} for path in side.inventory.context.mentioning(name))
    folders = {folder for path in files for folder in ancestors(path)}

    def is_wanted(member: Rendered) -> bool:
        """Its template may name what has no namespace, such as a class."""
        names = {"", *(tenant.name for tenant in member.tenants)}
        return not names.isdisjoint(namespaces) or member.unit.path in folders

    return [
        unit
        for unit in units
        if any(map(is_wanted, side.members_in(unit)))
        or (unit.sources and any(_may_use(unit, area, side) for area in wanted))
    ]


def called_from(items: Iterable[Resource]) -> set[Area]:
    """Returns the namespaces of the Services that the objects call or send requests to."""
    return {area for item in items for area, *_ in _services(item)}


def _may_use(unit: Unit, area: Area, side: Side) -> bool:
    has = partial(side.may_use, unit)
    names_one = unit.namespace or has("namespace:") or has('"namespace"')
    is_inside = has(area.namespace) or (area.namespace == "default" and not names_one)
    # A prefix, a variable or a template may put a name together from its words.
    return is_inside and all(map(has, area.name.split("-")))


def _offers(item: Resource | None) -> set[tuple[Area, str, str]]:
    return {
        (Area(namespace, name.partition(offers.ANY)[0]), kind, key)
        for (_, kind, namespace, name), _, keys, *_ in (offers.of(item) if item else ())
        if dependencies.may_be_needed(kind) and namespace != offers.ANY
        for key in ("", *keys)
    }


def _demands(item: Resource | None) -> set[tuple[Area, str]]:
    """What can be wrong though nothing is taken away."""
    if item is None:
        return set()
    needs = (need for need in dependencies.of(item) if need.key or need.kind in _GENERATED)
    # Its keys may be too few for those that relied on an object in the cluster.
    own = (offer for offer in offers.of(item) if offer.has_all_keys)
    return {
        *((Area(*need.identity[2:]), need.key) for need in needs),
        *((Area(*offer.identity[2:]), "") for offer in own),
        *_services(item),
    }


def _services(item: Resource) -> Iterator[tuple[Area, str]]:
    for need, port in routes.backends(item):
        yield Area(need.identity[2]), f"{need.name}:{port.value}"
    entries = item.at("data") if item.is_a("ConfigMap") else ()
    variables = (entry for entry in entries if "\n" not in entry.text)
    in_data = (call for entry in variables for call in calls.in_value(entry, entry.key))
    for need, number, is_qualified in (*calls.of(item, lambda _: None), *in_data):
        if is_qualified or need.identity[2] == item.namespace:
            yield Area(need.identity[2]), f"{need.name}:{number}"


def _wiring(item: Resource | None) -> object:
    """The part of an object that decides which connections work."""
    if item is None:
        return None
    if template := pods.any_template(item):
        ports = [port.value for port in services.declared_ports(item)]
        return template["metadata"]["labels"].value, ports, template["spec"]["hostNetwork"].value
    if item.is_a("Service") or item.kind == "NetworkPolicy":
        return [item.data.get("spec")]
    return item.labels if item.is_a("Namespace") else None
