"""How much a member may have: ceilings, locked keys, and the cluster's capacity."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.data import dig_map
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.kube import quota
from krmfn.kube.pods import Amounts, added
from krmfn.kube.quantity import ZERO, Quantity
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.platform_checks import capacity_key
from krmfn.tenancy.tenant import Tenant


def ceilings(tenants: Sequence[Tenant], platform: Platform) -> Iterator[Finding]:
    """Takes one member's namespaces in one cluster. Reports each key that is above its ceiling."""
    limits = [_hard_limits(one.objects, one.name) if platform.ceilings else {} for one in tenants]
    for key, setting in platform.ceilings.items():
        shares, ceiling = {}, _amount(setting)
        for tenant, hard in zip(tenants, limits, strict=True):
            if key in hard:
                shares[tenant.name] = hard[key]
            elif key not in _hard_limits(tenant.baseline or [], tenant.name):  # Or a guard says so.
                message = (
                    f"{key} has a {_ceiling(setting)}, but no quota of {tenant.name} limits it"
                )
                yield tenant.name_field.breaks(rules.CEILING_WITHOUT_QUOTA, message)
        total = sum((amount for amount, _ in shares.values()), ZERO)
        if total > ceiling:
            finding = _above_ceiling(shares, total, setting, tenants[0])
            yield finding._replace(excess=(key, total.nanos))


def _above_ceiling(
    shares: dict[str, tuple[Quantity, Field]], total: Quantity, setting: Field, first: Tenant
) -> Finding:
    """Points at the largest share that the member chose itself."""
    _, entry = max(shares.values(), key=lambda share: (share[1].is_edited, share[0]))
    together = " in all" if len(shares) > 1 else ""
    fix = f"ask for {_amount(setting)} or less{together}, or ask the platform team for an exception"
    if len(shares) == 1:
        message = f"{entry.key} is {entry.value}, above the {_ceiling(setting)}"
        return entry.breaks(rules.QUOTA_ABOVE_CEILING, message, fix)
    each = ", ".join(f"{name} has {field.value}" for name, (_, field) in shares.items())
    message = f"{entry.key} adds up to {total}, above the {_ceiling(setting)}: {each}"
    finding = entry.breaks(rules.QUOTA_ABOVE_CEILING, message, fix)
    # It is about the member, so it stays the same finding when another share becomes the largest.
    member = first.request.member if first.request else entry.resource
    return finding._replace(resource=member.ref, field=("spec", "namespaces"))


def _ceiling(setting: Field) -> str:
    """One from an override says so, as the Platform's own `ceilings` have another number."""
    members = setting.resource.at(*setting.path[:-2], "members").texts
    source = f" from the override for {format_list(members, 3)}" if members else ""
    return f"ceiling of {_amount(setting)}{source}"


def _amount(field: Field) -> Quantity:
    return Quantity.parse(field.value) or ZERO


def locked_keys(tenant: Tenant, platform: Platform) -> Iterator[Finding]:
    """Reports each locked quota key that differs from the template's."""
    objects, baseline = tenant.objects, tenant.baseline
    if baseline is None or _locked_text(objects, platform) == _locked_text(baseline, platform):
        return
    limits = _hard_limits(objects, tenant.name)
    fixed = {key: amount for key, (amount, _) in _hard_limits(baseline, tenant.name).items()}
    for key in platform.locked:
        if key in limits and (key not in fixed or limits[key][0] != fixed[key]):
            amount, entry = limits[key]
            state = f"locked at {fixed[key]}" if key in fixed else "locked, and not in the template"
            message = f"{entry.key} is {state}; it cannot be {entry.value}"
            excess = (key, abs((amount - fixed.get(key, ZERO)).nanos))
            yield entry.breaks(rules.QUOTA_KEY_LOCKED, message)._replace(excess=excess)


class Load(NamedTuple):
    """The total of one quota key over all members, and the cluster's capacity for it."""

    key: str
    total: Quantity
    capacity: Field
    factor: float | None  # How many times the capacity is allowed; None for no cap.

    @property
    def available(self) -> Quantity:
        return _amount(self.capacity)


def hard_limits(tenant: Tenant) -> Amounts:
    return {key: amount for key, (amount, _) in _hard_limits(tenant.objects, tenant.name).items()}


def loads(totals: Amounts, platform: Platform) -> Iterator[Load]:
    factors = {"requests": 1, "limits": None, **platform.spec["overcommit"].mapping}
    for entry in platform.spec["capacity"]:
        requests = capacity_key(entry.key)
        keys = {requests.replace("requests.", "limits.", 1): "limits", requests: "requests"}
        for key in sorted(keys.keys() & totals.keys(), reverse=True):
            yield Load(key, totals[key], entry, factors[keys[key]])


def capacity(tenants: Sequence[Tenant], platform: Platform) -> Iterator[Finding]:
    if platform.spec["capacity"]:
        yield from check_capacity(
            {tenant.name: hard_limits(tenant) for tenant in tenants}, platform
        )


def check_capacity(quotas: dict[str, Amounts], platform: Platform) -> Iterator[Finding]:
    for load in loads(added(*quotas.values()), platform):
        room = load.available * (Quantity.parse(load.factor) or ZERO)
        if load.factor is not None and load.total > room:
            times = "" if load.factor == 1 else f" ({load.capacity.value} times {load.factor})"
            most, name = max((hard.get(load.key, ZERO), name) for name, hard in quotas.items())
            message = (
                f"the quotas add up to {load.total} of {load.key}, above the capacity of {room}"
                f"{times}; the largest is {most}, of {name}"
            )
            finding = load.capacity.breaks(rules.OVER_CAPACITY, message)
            yield finding._replace(excess=(load.key, load.total.nanos))


def _hard_limits(objects: Sequence[Resource], namespace: str) -> dict[str, tuple[Quantity, Field]]:
    """A scoped quota limits only some pods, so for a key that no other has, the highest counts."""
    quotas = [item for item in objects if item.is_a("ResourceQuota")]
    quotas = [item for item in quotas if item.namespace == namespace]
    scoped = [item for item in quotas if quota.is_scoped(item)]
    partial = [limit for item in scoped for limit in quota.effective_limits([item]).items()]
    highest = dict(sorted(partial, key=lambda limit: limit[1][0]))
    return highest | quota.effective_limits(item for item in quotas if item not in scoped)


def _locked_text(objects: Sequence[Resource], platform: Platform) -> list[object]:
    """Returns the locked keys as written, which is quicker to compare than amounts."""
    written: list[object] = []
    for item in objects:
        if item.kind == "ResourceQuota":
            hard = dig_map(item.data, *quota.HARD).items()
            locked = [entry for entry in hard if quota.canonical(entry[0]) in platform.locked]
            written.append((item.namespace, quota.scopes(item), locked))
    return written
