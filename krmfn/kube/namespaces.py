"""Moves objects into a namespace, and updates the references to them."""

from collections.abc import Iterator, Sequence

from krmfn.core import rules
from krmfn.core.data import Path
from krmfn.core.errors import InputError
from krmfn.kube import krm_annotations
from krmfn.kube.api import KubeAPI
from krmfn.kube.entries import with_entries
from krmfn.kube.resource import Cause, Field, Resource

RBAC = "rbac.authorization.k8s.io"
# The label that the API server puts on every Namespace.
NAMESPACE_NAME = "kubernetes.io/metadata.name"
# The kind and name of each object that the controller manager creates in every namespace.
IN_EVERY_NAMESPACE = (("ConfigMap", "kube-root-ca.crt"), ("ServiceAccount", "default"))
KEEP = "krmfn.dev/keep-namespace"
_WEBHOOKS, _API_SERVICES = "admissionregistration.k8s.io", "apiregistration.k8s.io"
_CRDS = "apiextensions.k8s.io"
_REFERRING = frozenset((RBAC, _WEBHOOKS, _API_SERVICES, _CRDS))


def namespace_of(item: Resource) -> str:
    """Returns the object's namespace, or its name if it is a Namespace."""
    return item.name if item.kind == "Namespace" and not item.group else item.namespace


def is_kept(item: Resource) -> bool:
    """Tells whether an object asks to stay in its namespace, which only a template's may."""
    return KEEP in item.annotations and item.annotations[KEEP] in ("true", True)


def move(
    resources: Sequence[Resource],
    namespace: str,
    cause: Cause | None = None,
    *,
    api: KubeAPI | None = None,
    keep_explicit: bool = False,
    is_template: bool = False,
) -> list[Resource]:
    """Returns the objects in `namespace`. Raises InputError if two of them then collide."""
    planned = Move(resources, api=api, keep_explicit=keep_explicit, is_template=is_template)
    return planned.to(namespace, cause)


class Move:
    """What changes when objects move. That is the same for every namespace, so it can be kept.

    An object of unknown scope counts as namespaced, as in kustomize. A reference is updated only if
    it points into a namespace that moves.
    """

    def __init__(
        self,
        resources: Sequence[Resource],
        *,
        api: KubeAPI | None = None,
        keep_explicit: bool = False,
        is_template: bool = False,
    ) -> None:
        self._resources = resources
        self._keys: dict[int, str] = {}  # Of the metadata, for each object that moves.
        self._references: list[tuple[int, Path]] = []
        api, old_namespaces = api or KubeAPI(resources), set()
        for index, resource in enumerate(resources):
            is_namespace = resource.is_a("Namespace")
            is_cluster_scoped = not is_namespace and api.is_namespaced(resource) is False
            if is_cluster_scoped or not krm_annotations.is_deployable(resource):
                continue
            old = resource.name if is_namespace else resource.namespace
            if not ((keep_explicit and old) or (is_template and is_kept(resource))):
                old_namespaces.add(old)
                self._keys[index] = "name" if is_namespace else "namespace"

        without_namespace = {(item.kind, item.name) for item in resources if not item.namespace}
        for index, resource in enumerate(resources):
            for kind, reference in _references(resource) if resource.group in _REFERRING else ():
                old, name = reference["namespace"].text, reference["name"].text
                # An object with no namespace would have gone to `default`.
                was_in_default = old == "default" and (kind, name) in without_namespace
                # In a kept binding, no namespace means its own, unless that account has moved.
                is_own = is_template and is_kept(resource) and (kind, name) not in without_namespace
                has_moved = (old in old_namespaces or was_in_default) and not keep_explicit
                if has_moved if old else not is_own:
                    self._references.append((index, (*reference.path, "namespace")))
        names = {(item.kind, item.kind != "Namespace" and item.name) for item in resources}
        self._can_collide = len(names) < len(resources)

    def to(self, namespace: str, cause: Cause | None = None) -> list[Resource]:
        """Returns the objects in `namespace`. Raises InputError if two of them then collide."""
        moved = list(self._resources)
        for index, key in self._keys.items():
            moved[index] = with_entries(moved[index], ("metadata",), {key: namespace}, cause)
        if self._can_collide:
            _refuse_collisions(self._resources, moved)
        for index, path in self._references:
            moved[index] = moved[index].put(path, namespace, cause)
        return moved


def _references(resource: Resource) -> Iterator[tuple[str, Field]]:
    """Each mapping with the name and namespace of a ServiceAccount or a Service."""
    group, services = resource.group, []
    if group == RBAC:
        for subject in resource.at("subjects"):
            if subject["kind"].text == "ServiceAccount":
                yield "ServiceAccount", subject
    elif group == _WEBHOOKS:
        services = [webhook["clientConfig"]["service"] for webhook in resource.at("webhooks")]
    elif group == _API_SERVICES:
        services = [resource.at("spec", "service")]
    elif group == _CRDS:
        services = [resource.at("spec", "conversion", "webhook", "clientConfig", "service")]
    yield from (("Service", service) for service in services if service.mapping)


def _refuse_collisions(before: Sequence[Resource], after: Sequence[Resource]) -> None:
    first_with: dict[tuple[str, ...], Resource] = {}
    findings = []
    for old, new in zip(before, after, strict=True):
        first = first_with.setdefault(new.identity, old)
        if first is not old and new.name and first.identity != old.identity:
            message = f"{first.ref} and {old.ref} would both become {new.ref}"
            findings.append(old.at("metadata", "name").breaks(rules.NAMESPACE_COLLISION, message))
    if findings:
        raise InputError(*findings)
