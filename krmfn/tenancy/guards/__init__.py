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


def weakened(tenant: Tenant) -> Iterator[Finding]:
    """The breaches that count in any namespace: of its quota, its limits and its Pod Security."""
    comparison = GuardDiff(tenant)
    yield from amounts.quota_breaches(comparison)
    yield from amounts.limit_breaches(comparison)
    yield from namespace.pod_security_breaches(comparison)


def about_the_base(finding: Finding) -> Finding:
    """Rewords a breach for a namespace whose baseline is its own last version."""
    return finding._replace(message=finding.message.replace("the template", "the base"))
