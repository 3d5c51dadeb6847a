"""One namespace of a member as it would be deployed, however it was rendered."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube import krm_annotations
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy.request import NamespaceRequest


class Tenant(NamedTuple):
    name: str  # The namespace's.
    name_field: Field  # Where the name is written. Findings about the whole namespace point there.
    objects: list[Resource]
    # What the template guarantees: its objects before the member's own changes. None if unknown.
    baseline: list[Resource] | None
    workloads: Sequence[Resource] = ()  # Those of `objects` that came from the member's own files.
    request: NamespaceRequest | None = None
    has_template: bool = True  # If not, `baseline` is its own guards or its last version.

    @property
    def member(self) -> str:
        return self.request.member.name if self.request else self.name

    @property
    def is_listed(self) -> bool:
        """Whether it is an entry of its Member's `namespaces`."""
        return bool(self.request and self.request.entry)

    @property
    def member_field(self) -> Field:
        """Where the member's name is written."""
        request = self.request
        return (
            request.member.at("metadata", "name") if request and request.entry else self.name_field
        )

    @property
    def clusters(self) -> list[str]:
        """Empty for all."""
        return self.request.clusters.texts if self.request else []

    @property
    def listed(self) -> Mapping[str, Sequence[Field]]:
        """The entries of its Member's `namespaces`, by name."""
        return self.request.listed if self.request else {}

    @property
    def deployed(self) -> list[Resource]:
        return list(filter(krm_annotations.is_deployable, self.objects))


def on_cluster(tenants: Iterable[Tenant], cluster: str) -> list[Tenant]:
    """Returns the namespaces that go to a cluster, or all if it has no name.

    An object that the template keeps outside, and that siblings have alike, stays with the first.
    """
    chosen: list[Tenant] = []
    shared: dict[object, Resource] = {}
    for tenant in tenants:
        if tenant.request and not tenant.request.goes_to(cluster):
            continue
        repeated = [
            item
            for item in (tenant.objects if tenant.is_listed else ())
            if namespace_of(item) != tenant.name
            and (first := shared.setdefault((tenant.member, item.identity), item)) is not item
            and first.data == item.data
        ]
        objects = [item for item in tenant.objects if item not in repeated] if repeated else None
        chosen.append(tenant if objects is None else tenant._replace(objects=objects))
    return chosen


def by_member(tenants: Iterable[Tenant]) -> dict[str, list[Tenant]]:
    members: dict[str, list[Tenant]] = {}
    for tenant in tenants:
        members.setdefault(tenant.member, []).append(tenant)
    return members


def defined_twice(
    members: Sequence[Sequence[Tenant]], neighbours: Sequence[Tenant]
) -> Iterator[Finding]:
    """Takes each Member's namespaces. Where neither lists any, the namespace is shared too."""
    first = {tenant.member: tenant for tenant in reversed(neighbours)}
    for tenant in (own[0] for own in members if own):
        other = first.setdefault(tenant.member, tenant)
        if other is not tenant and (tenant.is_listed or other.is_listed):
            place = other.member_field.resource.place(*other.member_field.path)
            message = f"the member {tenant.member} is also defined at {place}"
            finding = tenant.member_field.breaks(rules.MEMBER_DEFINED_TWICE, message)
            yield finding._replace(member=tenant.member)
