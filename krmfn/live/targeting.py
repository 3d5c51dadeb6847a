"""Decides the namespace of each object, and the set that it belongs to."""

from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.data import drop
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.kube.entries import with_entries
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.network.policy import NAMESPACE_NAME
from krmfn.kube.resource import Field, Resource
from krmfn.live import ownership
from krmfn.tenancy import labels
from krmfn.yaml.source import PLACEHOLDER

NO_SET = "cluster.wide"  # The set of an input that has no namespace.


class TargetOptions(NamedTuple):
    """The namespace flags. `usual` is the namespace of the kubeconfig's context."""

    usual: str
    namespace: str | None = None
    allowed: Sequence[str] = ()
    set_name: str | None = None
    creates: bool = False


class TargetedObjects(NamedTuple):
    objects: list[Resource]
    namespace: str | None  # The target namespace, or None if the input needs none.
    set_name: str | None  # From --set. None if the set is named after a namespace.
    findings: list[Finding]
    members: Sequence[str] = ()  # Those of the input, with or without objects in this cluster.


def assign_namespaces(
    objects: Sequence[Resource], options: TargetOptions, is_namespaced: Callable[[Resource], bool]
) -> TargetedObjects:
    """Sets each object's namespace and set label. Raises InputError if the target is ambiguous."""
    manifests = [item for item in objects if item.is_a("Namespace")]
    members = {item.name: member for item in manifests if (member := labels.member_of(item))}
    is_needed = any(is_namespaced(item) and _is_unset(item.namespace) for item in objects)
    is_needed |= options.creates or any(any(_placeholders(item.at())) for item in objects)
    target = _choose_target(manifests, options, is_needed)
    placed = [_with_namespace(item, target, is_namespaced(item)) for item in objects]

    scoped = (item for item in placed if item.namespace or item.is_a("Namespace"))
    namespaces = sorted({item.namespace or item.name for item in scoped} - members.keys())
    uses_target = bool(is_needed or options.namespace or target in namespaces)
    name = options.set_name or (target if uses_target else next(iter(namespaces), NO_SET))
    labelled, known = [], set(members.values())
    for item in placed:
        owner = labels.member_of(item) or members.get(item.namespace)
        set_name = ownership.member_set(owner) if owner and owner in known else name
        labelled.append(ownership.with_set_label(item, set_name))
    declared = {item.name for item in placed if item.is_a("Namespace")}
    expected = {target} if options.namespace else {target, *declared}
    findings = list(_check_other_namespaces(labelled, expected, target, options))
    return TargetedObjects(labelled, target if uses_target else None, options.set_name, findings)


def _is_unset(name: str) -> bool:
    return not name or bool(PLACEHOLDER.fullmatch(name))


def _choose_target(manifests: list[Resource], options: TargetOptions, is_needed: bool) -> str:
    fixed = [item for item in manifests if not _is_unset(item.name)]
    names = list(dict.fromkeys(item.name for item in fixed))
    listed = format_list(names)
    if options.namespace:
        if fixed and options.namespace not in names:
            message = f"the Namespace manifest is for {listed}, not for {options.namespace}"
            raise InputError(_unclear(fixed[0], message, "leave out --namespace"))
        return options.namespace
    for item in manifests:
        if _is_unset(item.name):
            message = "this Namespace takes its name from --namespace"
            raise InputError(_unclear(item, message, "pass --namespace"))
    if len(names) > 1 and is_needed:
        message = f"some objects name no namespace, and there are manifests for {listed}"
        raise InputError(_unclear(fixed[1], message, "choose one with --namespace"))
    return names[0] if names else options.usual


def _unclear(manifest: Resource, message: str, fix: str) -> Finding:
    return manifest.at("metadata", "name").breaks(rules.NAMESPACE_UNCLEAR, message, fix)


def _with_namespace(item: Resource, target: str, is_namespaced: bool) -> Resource:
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
    """A quoted placeholder counts only in a field that names a namespace."""
    if "{{" in field.text and PLACEHOLDER.fullmatch(field.text):
        is_name = field.path == ("metadata", "name") and field.resource.is_a("Namespace")
        is_namespace_key = field.key in ("namespace", NAMESPACE_NAME)
        names_namespace = is_namespace_key and field.path[0] not in ("data", "stringData")
        is_bare = (spot := field.spot) is not None and spot.text.startswith("{{")
        if is_name or names_namespace or is_bare:
            yield field
    for child in field:
        yield from _placeholders(child)


def _check_other_namespaces(
    items: list[Resource], expected: set[str], target: str, options: TargetOptions
) -> Iterator[Finding]:
    """With --allow-namespace, a namespace that it does not list is an error."""
    for item in items:
        namespace = namespace_of(item)
        is_allowed = any(fnmatchcase(namespace, pattern) for pattern in options.allowed)
        if is_allowed or namespace in ("", target):
            continue
        field = item.at("metadata", "name" if item.is_a("Namespace") else "namespace")
        message = f"{item.kind} {item.name} goes to {namespace}, and the target is {target}"
        fix = f"if that is meant, pass --allow-namespace {namespace}"
        finding = field.breaks(rules.OTHER_NAMESPACE, message, fix)
        if options.allowed:
            yield finding._replace(severity="error")
        elif namespace not in expected and not (item.is_a("Namespace") or _is_generated(item)):
            yield finding


def _is_generated(item: Resource) -> bool:
    """A template says where such an object goes, and the member's rules have checked that."""
    return bool(labels.member_of(item)) and ownership.is_member_set(item.labels[ownership.SET])
