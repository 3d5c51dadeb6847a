"""Compares the sum of the members' quotas with the capacity of the cluster."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.core.errors import UsageError
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.engine import severities
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.pods import Amounts, added, as_strings
from krmfn.kube.quantity import ZERO
from krmfn.tenancy import budget
from krmfn.tenancy.budget import Load
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.platform_checks import capacity_key
from krmfn.tenancy.tenant import Tenant


class ClusterFacts(NamedTuple):
    allocatable: Amounts  # Summed over the schedulable nodes.
    used: dict[str, Amounts] | None  # By namespace. A snapshot does not have it.


class Capacity(NamedTuple):
    tenants: dict[str, Tenant]  # By a name for each namespace, as are `quotas` and `unguarded`.
    quotas: dict[str, Amounts]
    unguarded: dict[str, Amounts]  # What the manifests ask for, where no quota limits it.
    loads: list[Load]
    available: Data | None  # The Platform's `capacity`, updated from the nodes, if those are known.
    used: dict[str, Amounts] | None  # None without facts from a cluster.
    findings: list[Finding]


def validate_quotas(tenants: Sequence[Tenant], api: KubeAPI) -> list[Finding]:
    """Validates the tenants' ResourceQuotas, since invalid ones cannot be added up."""
    quotas = (item for tenant in tenants for item in tenant.objects if item.is_a("ResourceQuota"))
    return [finding for quota in quotas for finding in objects.check(quota, api)]


def compare(
    tenants: dict[str, Tenant], platform: Platform, facts: ClusterFacts | None = None
) -> Capacity:
    """Adds up the quotas, and compares them with the nodes or else the Platform's `capacity`."""
    if facts:
        platform = _with_allocatable(platform, facts.allocatable)
    quotas = {name: budget.hard_limits(tenant) for name, tenant in tenants.items()}
    asked = {name: budget.unguarded(tenant, platform) for name, tenant in tenants.items()}
    # A resource is shown even if no quota has its key.
    unused = {capacity_key(entry.key): ZERO for entry in platform.spec["capacity"]}
    loads = list(budget.loads(added(unused, *quotas.values(), *asked.values()), platform))
    findings = [
        *budget.check_capacity(quotas, platform),
        *budget.check_unguarded(quotas, asked, platform),
        *(finding for load in loads for finding in _check_load(load, quotas, asked)),
    ]
    available = platform.spec["capacity"].mapping if facts else None
    used, findings = facts.used if facts else None, severities.apply(findings, platform)
    return Capacity(tenants, quotas, asked, loads, available, used, findings)


def _with_allocatable(platform: Platform, allocatable: Amounts) -> Platform:
    """Resources that nodes do not report, such as storage, keep their configured capacity."""
    configured = platform.spec["capacity"].mapping
    wanted = ("cpu", "memory", *configured)
    reported = {name: text for name, text in as_strings(allocatable).items() if name in wanted}
    if not reported:
        raise UsageError("the cluster has no node that accepts pods, so it has no capacity")
    return Platform(platform.spec.resource.put(("spec", "capacity"), configured | reported))


def _check_load(
    load: Load, quotas: dict[str, Amounts], asked: dict[str, Amounts]
) -> Iterator[Finding]:
    key, total, available = load.key, load.total, load.available
    if load.factor is None and total > available:
        message = f"the quotas add up to {total} of {key}, above the capacity of {available}"
        yield load.capacity.breaks(rules.LIMITS_OVERCOMMITTED, message)
    if unlimited := [name for name, hard in quotas.items() if not _is_limited(key, hard)]:
        is_counted = any(key in asked[name] for name in unlimited)
        how = "counts only the manifests of" if is_counted else "leaves out"
        message = f"the sum of {key} {how} {format_list(unlimited)}, whose use has no limit"
        yield load.capacity.breaks(
            rules.CANNOT_JUDGE, message, "add the key to the template's quota"
        )


def _is_limited(key: str, hard: Amounts) -> bool:
    """A namespace that may have no claims gets no storage."""
    return key in hard or (
        key.endswith("requests.storage") and hard.get("persistentvolumeclaims") == ZERO
    )
