"""Compares the sum of the members' quotas with the capacity of the cluster."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.core.errors import UsageError
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.pods import Amounts, added, as_strings
from krmfn.tenancy import budget
from krmfn.tenancy.budget import Load
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.tenant import Tenant


class ClusterFacts(NamedTuple):
    allocatable: Amounts  # Summed over the schedulable nodes.
    used: dict[str, Amounts] | None  # By namespace. A snapshot does not have it.


class Capacity(NamedTuple):
    quotas: dict[str, Amounts]  # By member.
    totals: Amounts
    loads: list[Load]
    available: Data | None  # The Platform's `capacity`, updated from the nodes, if those are known.
    used: dict[str, Amounts] | None  # None without facts from a cluster.
    findings: list[Finding]


def validate_quotas(tenants: Sequence[Tenant], api: KubeAPI) -> list[Finding]:
    """Validates the tenants' ResourceQuotas, since invalid ones cannot be added up."""
    quotas = (item for tenant in tenants for item in tenant.objects if item.is_a("ResourceQuota"))
    return [finding for quota in quotas for finding in objects.check(quota, api)]


def compare(
    tenants: Sequence[Tenant], platform: Platform, facts: ClusterFacts | None = None
) -> Capacity:
    """Adds up the quotas, and compares them with the nodes or else the Platform's `capacity`."""
    quotas = {tenant.name: budget.hard_limits(tenant) for tenant in tenants}
    totals = added(*quotas.values())
    if facts:
        platform = _with_allocatable(platform, facts.allocatable)
    loads = list(budget.loads(totals, platform))
    findings = [*budget.check_capacity(quotas, platform), *_check_loads(loads, quotas)]
    available = platform.spec["capacity"].mapping if facts else None
    return Capacity(quotas, totals, loads, available, facts.used if facts else None, findings)


def _with_allocatable(platform: Platform, allocatable: Amounts) -> Platform:
    """Resources that nodes do not report, such as storage, keep their configured capacity."""
    configured = platform.spec["capacity"].mapping
    wanted = ("cpu", "memory", *configured)
    reported = {name: text for name, text in as_strings(allocatable).items() if name in wanted}
    if not reported:
        raise UsageError("the cluster has no node that accepts pods, so it has no capacity")
    return Platform(platform.spec.resource.put(("spec", "capacity"), configured | reported))


def _check_loads(loads: list[Load], quotas: dict[str, Amounts]) -> Iterator[Finding]:
    for load in loads:
        key, total, available = load.key, load.total, load.available
        if load.factor is None and total > available:
            message = f"the quotas add up to {total} of {key}, above the capacity of {available}"
            yield load.capacity.breaks(rules.LIMITS_OVERCOMMITTED, message)
        if unlimited := [name for name, quota in quotas.items() if key not in quota]:
            members = format_list(unlimited)
            message = f"the sum of {key} leaves out {members}, whose use has no limit"
            fix = "add the key to the template's quota"
            yield load.capacity.breaks(rules.CANNOT_JUDGE, message, fix)
