"""A member's objects beside those that its template guarantees."""

from collections.abc import Iterable

from krmfn.core.findings import Finding, Rule
from krmfn.kube import krm_annotations
from krmfn.kube.namespaces import is_kept, namespace_of
from krmfn.kube.resource import Resource
from krmfn.tenancy.tenant import Tenant

# With one of these, Argo CD does not keep the object in the cluster.
_HOOKS = ("argocd.argoproj.io/hook", "helm.sh/hook")


class GuardDiff:
    def __init__(self, tenant: Tenant) -> None:
        self.tenant = tenant
        self.name = tenant.name
        self._given, self._own = _by_kind(tenant.baseline or ()), _by_kind(tenant.objects)
        own = self._own.get(("Namespace", ""), ())
        self.has_templates_namespace = len(own) == 1 and self.is_templates_own("Namespace")

    def in_template(self, kind: str, group: str = "") -> list[Resource]:
        return list(filter(self._is_in_force, self._given.get((kind, group), ())))

    def in_force(self, kind: str, group: str = "") -> list[Resource]:
        """Returns those that will stay in the member's namespace, and so can guard it."""
        return list(filter(self._is_in_force, self._own.get((kind, group), ())))

    def rendered(self, kind: str, group: str = "") -> list[Resource]:
        """Includes hooks, which exist only for a while, but long enough to open a hole."""
        of_kind = self._own.get((kind, group), ())
        return [item for item in of_kind if item.namespace == self.name or not is_kept(item)]

    def is_untouched(self, kind: str, group: str = "") -> bool:
        return self.in_template(kind, group) == self.rendered(kind, group)

    def is_templates_own(self, kind: str, group: str = "") -> bool:
        """Whether the objects of a kind are the very ones of the template, in force or not."""
        return self._given.get((kind, group)) == self._own.get((kind, group))

    def has(self, kind: str, group: str = "") -> bool:
        return (kind, group) in self._own

    def removed(self, guard: Resource, rule: Rule) -> Finding:
        message = f"the template's {guard.kind} {guard.name} is removed"
        for actual in self.rendered(guard.kind, guard.group):
            for key in (*_HOOKS, krm_annotations.LOCAL_CONFIG):
                if actual.name == guard.name and key in actual.annotations:
                    annotation = actual.at("metadata", "annotations", key)
                    return annotation.breaks(rule, f"{message} by the annotation {key}")
        return self.tenant.name_field.breaks(rule, message)._replace(resource=guard.ref, field=())

    def _is_in_force(self, item: Resource) -> bool:
        is_hook = item.annotations and not item.annotations.keys().isdisjoint(_HOOKS)
        return (
            namespace_of(item) == self.name and krm_annotations.is_deployable(item) and not is_hook
        )


def _by_kind(objects: Iterable[Resource]) -> dict[tuple[str, str], list[Resource]]:
    found: dict[tuple[str, str], list[Resource]] = {}
    for item in objects:
        found.setdefault((item.kind, item.group), []).append(item)
    return found


def counterpart(guard: Resource, candidates: list[Resource]) -> Resource | None:
    """Returns the candidate that the guard has most likely become."""
    same_name = (item for item in candidates if item.name == guard.name)
    return next(same_name, candidates[0] if len(candidates) == 1 else None)
