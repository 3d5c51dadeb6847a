"""Decides the namespace of each object, and the set that it belongs to."""

from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.data import drop
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.core.words import listed
from krmfn.kube.entries import with_entries
from krmfn.kube.namespaces import home_of
from krmfn.kube.network.policy import NAMESPACE_NAME
from krmfn.kube.resource import Field, Resource
from krmfn.live import ownership
from krmfn.tenancy import labels
from krmfn.yaml.reader import PLACEHOLDER

NO_SET = "cluster.wide"  # Of objects that have no namespace to be named after.


class TargetOptions(NamedTuple):
    """The flags. `usual` is the context's namespace."""

    usual: str
    namespace: str | None = None
    allowed: Sequence[str] = ()
    set_name: str | None = None
    creates: bool = False


class Targeted(NamedTuple):
    objects: list[Resource]
    namespace: str | None  # The target, unless nothing asks for one.
    set_name: str | None  # Unless it was taken from a namespace.
    findings: list[Finding]


def targeted(
    objects: Sequence[Resource], wishes: TargetOptions, is_namespaced: Callable[[Resource], bool]
) -> Targeted:
    """Raises InputError if there is no telling where an object is to go."""
    manifests = [item for item in objects if item.is_a("Namespace")]
    members = {item.name for item in manifests if labels.member_of(item)}
    is_needed = any(is_namespaced(item) and _is_open(item.namespace) for item in objects)
    is_needed |= wishes.creates or any(any(_placeholders(item.at())) for item in objects)
    target = _target(manifests, wishes, is_needed)
    placed = [_placed(item, target, is_namespaced(item)) for item in objects]

    homes = sorted(
        {item.namespace or item.name for item in placed if item.namespace or item.is_a("Namespace")}
        - members
    )
    is_meant = bool(is_needed or wishes.namespace or target in homes)
    name = wishes.set_name or (target if is_meant else next(iter(homes), NO_SET))
    labelled = [
        ownership.in_set(item, ownership.member_set(home) if home in members else name)
        for item in placed
        for home in [
            item.name if item.is_a("Namespace") else labels.member_of(item) or item.namespace
        ]
    ]
    own = (
        {target}
        if wishes.namespace
        else {target, *(item.name for item in placed if item.is_a("Namespace"))}
    )
    strays = list(_strays(placed, own, target, wishes))
    return Targeted(labelled, target if is_meant else None, wishes.set_name, strays)


def _is_open(name: str) -> bool:
    return not name or bool(PLACEHOLDER.fullmatch(name))


def _target(manifests: list[Resource], wishes: TargetOptions, is_needed: bool) -> str:
    fixed = [item for item in manifests if not _is_open(item.name)]
    names = list(dict.fromkeys(item.name for item in fixed))
    if wishes.namespace:
        if fixed and wishes.namespace not in names:
            message = f"the Namespace manifest is for {listed(names)}, not for {wishes.namespace}"
            raise InputError(_unclear(fixed[0], message, "leave out --namespace"))
        return wishes.namespace
    for item in manifests:
        if _is_open(item.name):
            raise InputError(
                _unclear(item, "this Namespace takes its name from --namespace", "give it")
            )
    if len(names) > 1 and is_needed:
        message = f"some objects name no namespace, and there are manifests for {listed(names)}"
        raise InputError(_unclear(fixed[1], message, "choose one with --namespace"))
    return names[0] if names else wishes.usual


def _unclear(manifest: Resource, message: str, fix: str) -> Finding:
    return manifest.at("metadata", "name").breaks(rules.NAMESPACE_UNCLEAR, message, fix)


def _placed(item: Resource, target: str, is_namespaced: bool) -> Resource:
    for field in list(_placeholders(item.at())):
        item = item.put(field.path, target)
    if item.is_a("Namespace") and not item.name:
        item = with_entries(item, ("metadata",), {"name": target})
    if is_namespaced and not item.namespace:
        return with_entries(item, ("metadata",), {"namespace": target})
    if item.namespace and not is_namespaced:
        return item.edited(drop(item.data, ("metadata", "namespace")))
    return item


def _placeholders(field: Field) -> Iterator[Field]:
    """In quotes it counts only where a namespace is named. Anywhere else it is the user's text."""
    if "{{" in field.text and PLACEHOLDER.fullmatch(field.text):
        is_name = field.path == ("metadata", "name") and field.resource.is_a("Namespace")
        names_one = field.key in ("namespace", NAMESPACE_NAME) and field.path[0] not in (
            "data",
            "stringData",
        )
        is_bare = (spot := field.spot) is not None and spot.text.startswith("{{")
        if is_name or names_one or is_bare:
            yield field
    for child in field:
        yield from _placeholders(child)


def _strays(
    items: list[Resource], own: set[str], target: str, wishes: TargetOptions
) -> Iterator[Finding]:
    """With --allow-namespace, a namespace that it does not list is an error."""
    for item in items:
        home = home_of(item)
        if not home or home == target or any(fnmatchcase(home, one) for one in wishes.allowed):
            continue
        field = item.at("metadata", "name" if item.is_a("Namespace") else "namespace")
        message = f"{item.kind} {item.name} goes to {home}, and the target is {target}"
        found = field.breaks(
            rules.OTHER_NAMESPACE, message, f"if that is meant, pass --allow-namespace {home}"
        )
        if wishes.allowed:
            yield found._replace(severity="error")
        elif home not in own and not item.is_a("Namespace"):
            yield found
