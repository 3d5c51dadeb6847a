"""Checks members against the API server and a Platform. It sees rendered objects only."""

from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache, partial
from itertools import chain

from krmfn.core import processes, rules
from krmfn.core.data import same
from krmfn.core.findings import Finding, has_errors
from krmfn.engine.cluster import Cluster
from krmfn.engine.validation import admitted
from krmfn.kube import krm_annotations, names
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import metadata, objects
from krmfn.kube.namespaces import is_kept
from krmfn.kube.resource import Resource
from krmfn.tenancy import budget, guards, labels
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.tenant import Tenant, by_member

# The API server stores these, so elsewhere they are warnings.
_ERRORS_FOR_MEMBERS = (
    rules.DUPLICATE_OBJECT,
    rules.QUOTA_KEY_LIMITS_NOTHING,
    rules.NEGATIVE_AMOUNT,
    rules.TAKEN_FOR_A_LIST,
    rules.UNLIKELY_UNIT,
)
_OF_UPDATES = (rules.UPDATE_REFUSED, rules.NEEDS_LIVE_STATE)
_LEAST_FOR_A_PROCESS = 200


def check(tenants: Sequence[Tenant], platform: Platform, cluster: Cluster) -> list[Finding]:
    """Returns the findings before any exception is applied."""
    each = partial(_each, by_member(tenants), platform, cluster)
    findings = list(chain(*processes.map_shares(each, tenants, _LEAST_FOR_A_PROCESS)))
    findings += _conflicts(tenants, platform, cluster)
    return [
        finding._replace(severity="error") if finding.rule in _ERRORS_FOR_MEMBERS else finding
        for finding in findings
    ]


def _each(
    members: Mapping[str, list[Tenant]],
    platform: Platform,
    cluster: Cluster,
    tenants: Sequence[Tenant],
) -> list[Finding]:
    """Checks each namespace by itself, and with a member's first one, the member's budget."""
    findings: list[Finding] = []
    valid_copies: dict[Resource, Resource] = {}
    names_of = cache(lambda member: {tenant.name for tenant in members[member]})
    for tenant in tenants:
        of_tenant = list(_validate(tenant, cluster, valid_copies))
        if not has_errors(of_tenant):
            of_tenant += _admit(tenant, cluster.api)
        if cluster.before:
            cluster.before.forget_updates()
        own = platform.for_member(tenant.member)
        of_tenant += _reserved(tenant, own)
        if tenant is members[tenant.member][0]:
            of_tenant += budget.ceilings(members[tenant.member], own)
        of_tenant += (*budget.locked_keys(tenant, own), *guards.breaches(tenant, cluster.api))
        of_tenant += guards.overreach(tenant, own, cluster.api, names_of(tenant.member))
        findings += (finding._replace(member=tenant.member) for finding in of_tenant)
    return findings


def _validate(
    tenant: Tenant, cluster: Cluster, valid_copies: dict[Resource, Resource]
) -> Iterator[Finding]:
    """`valid_copies` has a checked copy of each template object, whose spec need not be again."""
    bad_name = list(metadata.name(tenant.name_field, names.dns_label, "the namespace"))
    yield from bad_name
    api, before, checked = cluster.api, cluster.before, {}
    for item in tenant.deployed:
        original = item.original
        valid = valid_copies.get(original)
        is_known = valid and not bad_name and _differs_only_in_namespace(item, valid, tenant.name)
        findings = [] if is_known else objects.check(item, api, valid)
        if not (findings or is_known) and item.data.get("spec") is original.data.get("spec"):
            valid_copies[original] = item
        # A member must be valid from scratch too, or it could not be built.
        if before and before.of(item, api) and not before.is_unchanged(item, api):
            findings += (found for found in before.check(item, api) if found.rule in _OF_UPDATES)
        checked[item] = findings
        for finding in findings:
            if finding.rule is rules.UNKNOWN_KIND and is_kept(item):
                yield finding._replace(severity="info")  # Only the platform team can write it.
            # A bad name is on every object, and is reported once.
            elif not bad_name or (item.at(*finding.field).value or "") != tenant.name:
                yield finding
    yield from admitted(checked, api, before, with_pods=False)


def _differs_only_in_namespace(item: Resource, other: Resource, namespace: str) -> bool:
    """For a guard, whose validity does not depend on its namespace. The label counts with it."""
    data, others = item.data, other.data
    if not (guards.is_managed(item) and other.namespace and data.get("spec") is others.get("spec")):
        return False
    labelled = {**other.labels, labels.MEMBER: namespace}
    metadata = {**others["metadata"], "namespace": namespace, "labels": labelled}
    return labels.MEMBER in other.labels and same(data, {**others, "metadata": metadata})


def _admit(tenant: Tenant, api: KubeAPI) -> Iterator[Finding]:
    if not all(map(guards.is_managed, tenant.objects)):
        from krmfn.tenancy import fit

        yield from fit.admission(tenant, api)
    specs = (item.at("spec") for item in tenant.objects if item.kind == "NetworkPolicy")
    if any(spec["egress"] or "Egress" in spec["policyTypes"].texts for spec in specs):
        from krmfn.tenancy import dns

        yield from dns.check_dns(tenant)


def _reserved(tenant: Tenant, platform: Platform) -> Iterator[Finding]:
    for pattern in platform.reserved:
        if fnmatchcase(tenant.name, pattern):
            why = "" if pattern == tenant.name else f", like all of {pattern}"
            message = f"the namespace {tenant.name} is reserved{why}"
            finding = tenant.name_field.breaks(rules.RESERVED_NAMESPACE, message)
            yield finding._replace(cause=tenant.name)


def _conflicts(
    tenants: Sequence[Tenant], platform: Platform, cluster: Cluster
) -> Iterator[Finding]:
    """Checks what all members share: names, node ports, hostnames and the capacity."""
    checked = {tenant.name for tenant in tenants}
    by_name: dict[str, Tenant] = {}
    for tenant in (*cluster.tenants, *tenants):
        first = by_name.setdefault(tenant.name, tenant)
        if first is not tenant and tenant.name in checked:
            place = first.name_field.resource.place(*first.name_field.path)
            message = f"the namespace {tenant.name} is also asked for at {place}"
            finding = tenant.name_field.breaks(rules.SHARED_NAMESPACE, message)
            yield finding._replace(member=tenant.member, cause="duplicate")
    everyone = list(by_name.values())
    deployed = [
        item for tenant in everyone for item in tenant.objects if not krm_annotations.is_local(item)
    ]
    yield from objects.duplicates(deployed)
    for finding in objects.node_port_conflicts(deployed):
        owner = by_name.get(finding.resource.namespace if finding.resource else "")
        yield finding._replace(member=owner.member if owner else "")
    if not all(guards.is_managed(item) for tenant in tenants for item in tenant.objects):
        from krmfn.tenancy.isolation import hostnames

        yield from hostnames.conflicts(everyone, {tenant.member for tenant in tenants}, platform)
    yield from budget.capacity(everyone, platform, cluster.absent.get(cluster.name))
