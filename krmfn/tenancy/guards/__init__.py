"""What a template guarantees. Guards are matched by what they do, so a new name hides nothing."""

from collections.abc import Iterator

from krmfn.core.findings import Finding
from krmfn.kube.api import KubeAPI
from krmfn.tenancy.guards import amounts, namespace, network, rbac, scope
from krmfn.tenancy.guards.comparison import GuardDiff
from krmfn.tenancy.tenant import Tenant


def breaches(tenant: Tenant, api: KubeAPI) -> Iterator[Finding]:
    comparison = GuardDiff(tenant)
    yield from scope.breaches(tenant, api.with_crds(tenant.objects))
    yield from rbac.breaches(comparison)
    yield from amounts.quota_breaches(comparison)
    yield from amounts.limit_breaches(comparison)
    yield from network.breaches(comparison)
    yield from namespace.breaches(comparison)
