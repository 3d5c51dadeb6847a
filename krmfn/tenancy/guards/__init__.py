"""What a template guarantees. Guards are matched by what they do, so a new name hides nothing."""

from collections.abc import Collection, Iterator

from krmfn.core.findings import Finding
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.tenancy.guards import amounts, namespace, rbac, scope
from krmfn.tenancy.guards.comparison import GuardDiff
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.templates.template import MANAGED_KINDS
from krmfn.tenancy.tenant import Tenant

_NETWORK_POLICY = ("NetworkPolicy", "networking.k8s.io")


def breaches(tenant: Tenant, api: KubeAPI) -> Iterator[Finding]:
    comparison = GuardDiff(tenant)
    yield from scope.breaches(tenant, api.with_crds(tenant.objects))
    yield from rbac.breaches(comparison)
    yield from amounts.quota_breaches(comparison)
    yield from amounts.limit_breaches(comparison)
    if not (comparison.has_templates_namespace and comparison.is_untouched(*_NETWORK_POLICY)):
        from krmfn.tenancy.guards import network

        yield from network.breaches(comparison)
    yield from namespace.breaches(comparison)


def overreach(
    tenant: Tenant, platform: Platform, api: KubeAPI, siblings: Collection[str] = ()
) -> list[Finding]:
    """Returns what reaches past the namespace, other than what the template brings.

    `siblings` are the member's other namespaces in the cluster.
    """
    findings: list[Finding] = []
    given = set(tenant.baseline or () if tenant.has_template else ())
    added = [item for item in tenant.objects if item not in given]
    own = {item.kind for item in added}
    if "Namespace" in own:
        from krmfn.tenancy.isolation import namespace

        findings += namespace.changed_settings(tenant, api)
    if "Role" in own or not all(map(_is_plain, (*added, *given))):
        from krmfn.tenancy.isolation import boundary, objects

        findings += objects.findings(boundary.Boundary(tenant, platform, api, siblings))
    return findings


def is_managed(item: Resource) -> bool:
    """Most members have only such objects, and need neither the models nor their imports."""
    return MANAGED_KINDS.get(item.kind) == item.api_version


def _is_plain(item: Resource) -> bool:
    if item.kind == "RoleBinding":
        names = (subject["name"].text for subject in item.at("subjects"))
        return is_managed(item) and not any(name.startswith("system:") for name in names)
    return is_managed(item)


def weakened(tenant: Tenant) -> Iterator[Finding]:
    """The breaches that count in any namespace: of its quota, its limits and its Pod Security."""
    comparison = GuardDiff(tenant)
    yield from amounts.quota_breaches(comparison)
    yield from amounts.limit_breaches(comparison)
    yield from namespace.pod_security_breaches(comparison)


def about_the_base(finding: Finding) -> Finding:
    """Rewords a breach for a namespace whose baseline is its own last version."""
    return finding._replace(message=finding.message.replace("the template", "the base"))
