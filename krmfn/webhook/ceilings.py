"""Holds the quotas of a member's namespaces, as the cluster has them, to its ceilings."""

from collections.abc import Iterator, Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube import quota
from krmfn.kube.resource import Resource
from krmfn.live.client import Client
from krmfn.tenancy import budget, labels
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.tenant import Tenant


def breaches(
    old: Resource, new: Resource, namespaces: Sequence[Resource], platform: Platform, client: Client
) -> Iterator[Finding]:
    """Checks an edit of a quota. Only a key that it raises is reported, so any may be lowered.

    A quota that a member made itself does not count: it can only tighten the platform's.
    """
    before, after = (quota.effective_limits([item]) for item in (old, new))
    raised = {key for key in before.keys() & after.keys() if after[key][0] > before[key][0]}
    if not labels.member_of(old) or raised.isdisjoint(platform.ceilings):
        return
    tenants = []
    for namespace in namespaces:
        listed = client.all_of("v1", "ResourceQuota", namespace.name, labels.MEMBER)
        quotas = [new if item.identity == new.identity else item for item in listed]
        tenants.append(Tenant(namespace.name, namespace.at("metadata", "name"), quotas, None))
    for finding in budget.ceilings(tenants, platform):
        key = finding.excess[0] if finding.excess else ""
        if finding.rule is rules.QUOTA_ABOVE_CEILING and key in raised:
            yield finding._replace(resource=new.ref, field=after[key][1].path)
