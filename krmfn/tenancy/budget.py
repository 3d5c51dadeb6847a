"""How much a member may have: ceilings, locked keys, and the cluster's capacity."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.data import dig_map
from krmfn.core.findings import Finding, Rule
from krmfn.core.words import format_list
from krmfn.kube import quota
from krmfn.kube.pods import Amounts, added
from krmfn.kube.quantity import ZERO, Quantity
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.platform_checks import capacity_key
from krmfn.tenancy.tenant import Tenant

_ABSENT = "/"  # No namespace has this name.


def ceilings(tenants: Sequence[Tenant], platform: Platform) -> Iterator[Finding]:
    """Takes one member's namespaces in one cluster. Reports each key that is above its ceiling."""
    if not platform.ceilings:
        return
    limits = [_hard_limits(one.objects, one.name) for one in tenants]
    given: dict[int, Container[str]] = {}  # The keys of each one's template, if they are needed.
    for key, setting in platform.ceilings.items():
        shares, ceiling = {}, _amount(setting)
        for index, (tenant, hard) in enumerate(zip(tenants, limits, strict=True)):
            if key in hard:
                shares[tenant.name] = hard[key]
                continue
            if index not in given:
                given[index] = _hard_limits(tenant.baseline or [], tenant.name)
            if key not in given[index]:  # Or a guard says so.
                message = (
                    f"{key} has a {_ceiling(setting)}, but no quota of {tenant.name} limits it"
                )
                yield tenant.name_field.breaks(rules.CEILING_WITHOUT_QUOTA, message)
        total = sum((amount for amount, _ in shares.values()), ZERO)
        if total > ceiling:
            finding = _above_ceiling(shares, total, setting, tenants[0])
            yield finding._replace(excess=(key, total.nanos))


def ceiling_amounts(platform: Platform) -> Amounts:
    return {key: _amount(setting) for key, setting in platform.ceilings.items()}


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


class Totals(NamedTuple):
    """The sums of `hard_limits` and of `unguarded` over some namespaces."""

    quotas: Amounts
    unguarded: Amounts


class Load(NamedTuple):
    """The total of one quota key over all members, and the cluster's capacity for it."""

    key: str
    total: Quantity
    capacity: Field
    factor: float | None  # How many times the capacity is allowed; None for no cap.

    @property
    def available(self) -> Quantity:
        return _amount(self.capacity)

    @property
    def room(self) -> Quantity:
        return self.available * (Quantity.parse(self.factor) or ZERO)

    @property
    def is_over(self) -> bool:
        return self.factor is not None and self.total > self.room

    def breaks(self, rule: Rule, subject: str, detail: str) -> Finding:
        times = "" if self.factor == 1 else f" ({self.capacity.value} times {self.factor})"
        above = f"above the capacity of {self.room}{times}"
        message = f"{subject} add up to {self.total} of {self.key}, {above}; {detail}"
        return self.capacity.breaks(rule, message)._replace(excess=(self.key, self.total.nanos))


def hard_limits(tenant: Tenant) -> Amounts:
    return {key: amount for key, (amount, _) in _hard_limits(tenant.objects, tenant.name).items()}


def unguarded(tenant: Tenant, platform: Platform) -> Amounts:
    """Returns what the manifests ask of the capacity where no quota limits all of their pods.

    That is on top of `hard_limits`, which has the part that a scoped quota covers.
    """
    quotas = (item for item in _quotas(tenant.objects, tenant.name) if not quota.is_scoped(item))
    limited = {quota.canonical(key) for item in quotas for key in dig_map(item.data, *quota.HARD)}
    capped = [load.key for load in _capacities(platform) if load.factor is not None]
    if limited.issuperset(capped):
        return {}
    from krmfn.tenancy import demand

    asked, hard = demand.of(tenant.deployed), hard_limits(tenant)
    beyond = {key: asked[key] - hard.get(key, ZERO) for key in capped if key in asked}
    return {key: amount for key, amount in beyond.items() if key not in limited and amount > ZERO}


def share(tenant: Tenant, platform: Platform) -> Amounts:
    """Returns how much of the capacity a namespace takes."""
    return added(hard_limits(tenant), unguarded(tenant, platform))


def against_capacity(tenant: Tenant, platform: Platform) -> list[tuple[bool, str, Quantity]]:
    """Returns the parts of `share` that the capacity has a key for, and whether each is a quota."""
    keys = {load.key for load in _capacities(platform)}
    parts = ((True, hard_limits(tenant)), (False, unguarded(tenant, platform)))
    return [(is_quota, key, part[key]) for is_quota, part in parts for key in part if key in keys]


def loads(totals: Amounts, platform: Platform) -> Iterator[Load]:
    for load in _capacities(platform):
        if load.key in totals:
            yield load._replace(total=totals[load.key])


def _capacities(platform: Platform) -> Iterator[Load]:
    """Yields an empty load for each quota key that takes of the capacity."""
    factors = {"requests": 1, "limits": None, **platform.spec["overcommit"].mapping}
    for entry in platform.spec["capacity"]:
        yield Load(requests := capacity_key(entry.key), ZERO, entry, factors["requests"])
        if (limits := requests.replace("requests.", "limits.", 1)) != requests:
            yield Load(limits, ZERO, entry, factors["limits"])


def capacity(
    tenants: Sequence[Tenant], platform: Platform, absent: Totals | None
) -> Iterator[Finding]:
    """`absent` is what the cluster's other namespaces take."""
    if platform.spec["capacity"]:
        quotas = {tenant.name: hard_limits(tenant) for tenant in tenants}
        asked = {tenant.name: unguarded(tenant, platform) for tenant in tenants}
        if absent:
            quotas[_ABSENT], asked[_ABSENT] = absent
        yield from check_capacity(quotas, platform)
        yield from check_unguarded(quotas, asked, platform)


def check_capacity(quotas: dict[str, Amounts], platform: Platform) -> Iterator[Finding]:
    for load in loads(added(*quotas.values()), platform):
        if load.is_over:
            most, name = _largest(quotas, load.key)
            yield load.breaks(
                rules.OVER_CAPACITY, "the quotas", f"the largest is {most}, of {name}"
            )


def check_unguarded(
    quotas: dict[str, Amounts], asked: dict[str, Amounts], platform: Platform
) -> Iterator[Finding]:
    """`asked` has what `unguarded` returns for each namespace."""
    extra = added(*asked.values())
    for load in loads(added(extra, *quotas.values()) if extra else {}, platform):
        if load.is_over and load.key in extra:
            most, name = _largest(asked, load.key)
            detail = f"{name} asks for {most} that no quota limits"
            yield load.breaks(rules.CAPACITY_NOT_GUARDED, "the quotas and manifests", detail)


def _largest(shares: dict[str, Amounts], key: str) -> tuple[Quantity, str]:
    return max((shares[name].get(key, ZERO), name) for name in shares if name != _ABSENT)


def _quotas(objects: Sequence[Resource], namespace: str) -> list[Resource]:
    return [item for item in objects if item.is_a("ResourceQuota") and item.namespace == namespace]


def _hard_limits(objects: Sequence[Resource], namespace: str) -> dict[str, tuple[Quantity, Field]]:
    """A scoped quota limits only some pods, so for a key that no other has, the highest counts."""
    quotas = _quotas(objects, namespace)
    if not (scoped := list(filter(quota.is_scoped, quotas))):
        return quota.effective_limits(quotas)
    partial = [limit for item in scoped for limit in quota.effective_limits([item]).items()]
    highest = dict(sorted(partial, key=lambda limit: limit[1][0]))
    return highest | quota.effective_limits(item for item in quotas if not quota.is_scoped(item))


def _locked_text(objects: Sequence[Resource], platform: Platform) -> list[object]:
    """Returns the locked keys as written, which is quicker to compare than amounts."""
    written: list[object] = []
    for item in objects:
        if item.kind == "ResourceQuota":
            hard = dig_map(item.data, *quota.HARD)
            locked = [entry for entry in hard.items() if entry[0] in platform.locked_spellings]
            written.append((item.namespace, quota.scopes(item), locked))
    return written
