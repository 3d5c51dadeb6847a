"""A member's objects beside those that its template guarantees."""

from krmfn.core.findings import Finding, Rule
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource
from krmfn.tenancy.tenant import Tenant

# With one of these, Argo CD does not keep the object in the cluster.
_HOOKS = ("argocd.argoproj.io/hook", "helm.sh/hook")


class Comparison:
    def __init__(self, member: Tenant) -> None:
        self.member = member
        self.name = member.name
        self._promised = list(filter(self._stands, member.baseline or ()))
        self._standing = [
            one for one in member.objects if one in self._promised or self._stands(one)
        ]

    def promised(self, kind: str, group: str = "") -> list[Resource]:
        return [item for item in self._promised if item.kind == kind and item.group == group]

    def standing(self, kind: str, group: str = "") -> list[Resource]:
        """Those that will stay in the member's namespace, and so can guard it."""
        return [item for item in self._standing if item.kind == kind and item.group == group]

    def given(self, kind: str, group: str = "") -> list[Resource]:
        """Also those that stay only for a while, which is enough to open a hole."""
        return [item for item in self.member.objects if item.is_a(kind, group)]

    def is_untouched(self, kind: str, group: str = "") -> bool:
        return self.promised(kind, group) == self.given(kind, group)

    def removed(self, guard: Resource, rule: Rule) -> Finding:
        message = f"the template's {guard.kind} {guard.name} is removed"
        for twin in self.given(guard.kind, guard.group):
            for key in (*_HOOKS, krm_annotations.LOCAL_CONFIG):
                if twin.name == guard.name and key in twin.annotations:
                    annotation = twin.at("metadata", "annotations", key)
                    return annotation.breaks(rule, f"{message} by the annotation {key}")
        return self.member.name_field.breaks(rule, message)._replace(resource=guard.ref, field=())

    def _stands(self, item: Resource) -> bool:
        return (
            (item.name if item.kind == "Namespace" else item.namespace) == self.name
            and krm_annotations.is_deployable(item)
            and item.annotations.keys().isdisjoint(_HOOKS)
        )


def namesake(guard: Resource, candidates: list[Resource]) -> Resource | None:
    """The candidate that the guard has most likely become."""
    same_name = (item for item in candidates if item.name == guard.name)
    return next(same_name, candidates[0] if len(candidates) == 1 else None)
