"""The objects that a template keeps outside the member's namespace."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from krmfn.core import rules
from krmfn.core.data import Path, format_path, same
from krmfn.core.findings import Finding
from krmfn.kube import krm_annotations
from krmfn.kube.api import KubeAPI
from krmfn.kube.entries import ANNOTATIONS
from krmfn.kube.namespaces import KEEP, is_kept, namespace_of
from krmfn.kube.resource import Resource
from krmfn.tenancy.request import share_a_cluster
from krmfn.tenancy.tenant import Tenant

_LEAVE_IT = "leave it as the template makes it; narrow the patch's `target`, or use `params`"
_USE_A_MEMBER = "do not move it; as kustomize's `namespace` moves everything, use a plain Member"


def is_outside(item: Resource, namespace: str) -> bool:
    return is_kept(item) and namespace_of(item) != namespace


def split(objects: Sequence[Resource], namespace: str) -> tuple[list[Resource], list[Resource]]:
    """Returns those that a Member's fields apply to, and those that are kept outside."""
    inside: list[Resource] = []
    outside: list[Resource] = []
    for item in objects:
        is_out = KEEP in item.annotations and is_outside(item, namespace)
        (outside if is_out else inside).append(item)
    return inside, outside


def misplaced(objects: Sequence[Resource]) -> Iterator[Finding]:
    """Checks the annotation in a template's objects."""
    api = KubeAPI(objects)
    for item in (item for item in objects if KEEP in item.annotations):
        field = item.at(*ANNOTATIONS, KEEP)
        if field.value not in ("true", "false"):
            message, fix = f'{KEEP} must be "true" or "false"', "write it so, with the quotes"
        elif is_kept(item) and item.is_a("Namespace"):
            message, fix = "a template's Namespace is the member's", "remove the annotation"
        elif is_kept(item) and not item.namespace and api.is_namespaced(item) is not False:
            message, fix = f"{item.ref} has no namespace to keep", "set its metadata.namespace"
        else:
            continue
        yield field.breaks(rules.INVALID_TEMPLATE, message, fix)


class InTemplate:
    """The kept objects of a namespace's template."""

    def __init__(self, tenant: Tenant) -> None:
        self._given = list(filter(is_kept, tenant.baseline or ()))
        self._first: dict[object, int] = {}
        for index, item in enumerate(self._given):
            for key in (item.identity, item.original, (item.kind, item.name)):
                self._first.setdefault(key, index)

    def find(self, item: Resource) -> Resource | None:
        """Returns the one that this object is, or has been made from."""
        if not (first := self._first):
            return None
        if exact := [first[key] for key in (item.identity, item.original) if key in first]:
            return self._given[min(exact)]
        # kustomize's `namespace` moves it, whatever it asks for.
        moved = first.get((item.kind, item.name)) if is_kept(item) else None
        return None if moved is None else self._given[moved]


def breaches(item: Resource, given: Resource | None, tenant: Tenant) -> Iterator[Finding]:
    """For an object that has the annotation, or had it in the template, where it is `given`."""
    if given is None:
        message = f"only a template's object may have {KEEP}, and {item.ref} is not one"
        fix = "remove the annotation, or ask the platform team to add the object to the template"
        if tenant.baseline is None:
            message = f"{item.ref} has {KEEP}, and there is no template to compare it with"
            fix = "check it in its repo; in a pipe, pass --platform"
        yield item.at(*ANNOTATIONS, KEEP).breaks(rules.FOREIGN_NAMESPACE, message, fix)
    elif is_outside(given, tenant.name) or is_outside(item, tenant.name) or item.ref != given.ref:
        path = _first_difference(given.data, krm_annotations.stripped(item).data, ())
        if path is not None:
            message = f"{given.ref} is the template's alone, and its {format_path(path)} is changed"
            fix = _USE_A_MEMBER if path == ("metadata", "namespace") else _LEAVE_IT
            yield item.at(*path).breaks(rules.FOREIGN_NAMESPACE, message, fix)


def removed(tenant: Tenant, objects: Iterable[Resource]) -> Iterator[Finding]:
    """`objects` are all of the member's, because its namespaces may share one that is kept."""
    outside = split(tenant.baseline or (), tenant.name)[1]
    if not outside:
        return
    present = set(map(InTemplate(tenant).find, objects))
    for item in (item for item in outside if item not in present):
        message = f"{item.ref} is the template's alone, and it is removed"
        field = tenant.request.spec["patches"] if tenant.request else None
        yield (field or tenant.name_field).breaks(rules.FOREIGN_NAMESPACE, message, _LEAVE_IT)


def collisions(siblings: Sequence[Tenant]) -> Iterator[Finding]:
    """Reports what the template makes for two namespaces in one cluster, under one name."""
    copies: dict[object, dict[object, tuple[Tenant, Resource]]] = {}
    counts = Counter(tenant.name for tenant in siblings)
    for tenant in siblings:
        for item in tenant.baseline or ():
            if namespace_of(item) == tenant.name:
                continue
            earlier = copies.setdefault(item.identity, {})
            for other, copy in earlier.values():
                path = _first_difference(copy.data, item.data, ())
                # One name twice on one cluster is an error of its own.
                meet = tenant.name != other.name and share_a_cluster(
                    tenant.clusters, other.clusters
                )
                if path is not None and meet:
                    message = (
                        f"{other.name} and {tenant.name} both get {item.ref} from "
                        f"{item.place()}, with a different {format_path(path)}"
                    )
                    yield tenant.name_field.breaks(rules.SIBLINGS_COLLIDE, message)
                    break
            # The first of those that are alike stands for the rest.
            likeness = (repr(item.data), *tenant.clusters, counts[tenant.name] > 1 and tenant.name)
            earlier.setdefault(likeness, (tenant, item))


def shared_out(objects: Iterable[Resource], siblings: Sequence[Tenant]) -> list[Tenant]:
    """Gives each of a member's rendered objects to its namespace.

    One that is outside goes to the namespace whose template makes it, and any other to the first.
    """
    made: dict[object, list[tuple[str, Resource]]] = {}
    for tenant in siblings:
        for item in tenant.baseline or ():
            made.setdefault(item.identity, []).append((tenant.name, item))
    shares: dict[str, list[Resource]] = {tenant.name: [] for tenant in siblings}
    for item in objects:
        makers, name = made.get(item.identity, []), namespace_of(item)
        if makers and (is_kept(item) or name not in shares):
            data = krm_annotations.stripped(item).data
            name = next((maker for maker, one in makers if one.data == data), makers[0][0])
        shares.get(name, shares[siblings[0].name]).append(item)
    return [tenant._replace(objects=shares[tenant.name]) for tenant in siblings]


def _first_difference(old: Any, new: Any, at: Path) -> Path | None:
    if same(old, new):
        return None
    if isinstance(old, dict) and isinstance(new, dict):
        paths = (_first_difference(old.get(key), new.get(key), (*at, key)) for key in old | new)
        return next(filter(None, paths), None)
    return at
