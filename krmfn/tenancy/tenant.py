"""One namespace of a member as it would be deployed, however it was rendered."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from krmfn.kube import krm_annotations
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy.request import Request


class Tenant(NamedTuple):
    name: str  # The namespace's.
    name_field: Field  # Where the name is written. Findings about the whole namespace point there.
    objects: list[Resource]
    # What the template guarantees: its objects before the member's own changes. None if unknown.
    baseline: list[Resource] | None
    workloads: Sequence[Resource] = ()  # Those of `objects` that came from the member's own files.
    request: Request | None = None

    @property
    def member(self) -> str:
        return self.request.member.name if self.request else self.name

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
    def deployed(self) -> list[Resource]:
        return list(filter(krm_annotations.is_deployable, self.objects))


def on_cluster(tenants: Iterable[Tenant], cluster: str) -> list[Tenant]:
    """Returns the namespaces that go to a cluster, or all if it has no name.

    An object that the template keeps outside, and that siblings have alike, stays with the first.
    """
    chosen: list[Tenant] = []
    shared: dict[object, Resource] = {}
    for tenant in tenants:
        if cluster and tenant.clusters and cluster not in tenant.clusters:
            continue
        repeated = [
            item
            for item in (tenant.objects if tenant.request and tenant.request.entry else ())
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


def by_namespace(objects: Iterable[Resource], names: Sequence[str]) -> dict[str, list[Resource]]:
    """Shares a member's rendered objects among its namespaces. Any other goes to the first."""
    shares: dict[str, list[Resource]] = {name: [] for name in names}
    for item in objects:
        shares.get(namespace_of(item), shares[names[0]]).append(item)
    return shares
