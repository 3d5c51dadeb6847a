"""How much a member may have: ceilings, locked keys, and the cluster's capacity."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.data import dig_map
from krmfn.core.findings import Finding
from krmfn.kube import quota
from krmfn.kube.pods import Amounts, added
from krmfn.kube.quantity import ZERO, Quantity
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy.platform import Platform, capacity_key
from krmfn.tenancy.tenant import Tenant


def ceilings(member: Tenant, platform: Platform) -> Iterator[Finding]:
    limited = _granted(member.objects, member.name) if platform.ceilings else {}
    for key, ceiling in platform.ceilings.items():
        if key not in limited:
            if key not in _granted(member.baseline or [], member.name):  # Else a guard reports it.
                message = (
                    f"{key} has a ceiling of {ceiling}, but no quota of {member.name} limits it"
                )
                yield member.name_field.breaks(rules.CEILING_WITHOUT_QUOTA, message)
        elif limited[key][0] > ceiling:
            entry = limited[key][1]
            message = f"{entry.key} is {entry.value}, above the ceiling of {ceiling}"
            fix = f"ask for {ceiling} or less, or ask the platform team for an exception"
            yield entry.breaks(rules.QUOTA_ABOVE_CEILING, message, fix)._replace(
                excess=(key, limited[key][0].nanos)
            )


def locked_keys(member: Tenant, platform: Platform) -> Iterator[Finding]:
    if member.baseline is None or _written(member.objects, platform) == _written(
        member.baseline, platform
    ):
        return
    limited, fixed = (
        _granted(objects, member.name) for objects in (member.objects, member.baseline)
    )
    for key in platform.locked:
        if key in limited and (key not in fixed or limited[key][0] != fixed[key][0]):
            entry = limited[key][1]
            state = (
                f"locked at {fixed[key][0]}" if key in fixed else "locked, and not in the template"
            )
            found = entry.breaks(
                rules.QUOTA_KEY_LOCKED, f"{entry.key} is {state}; it cannot be {entry.value}"
            )
            yield found._replace(
                excess=(key, abs((limited[key][0] - fixed.get(key, (ZERO,))[0]).nanos))
            )


class Load(NamedTuple):
    """The sum of one quota key beside what the cluster has of it."""

    key: str
    total: Quantity
    capacity: Field
    factor: float | None  # How many times the capacity is allowed; None for no cap.

    @property
    def available(self) -> Quantity:
        return Quantity.parse(self.capacity.value) or ZERO


def granted(member: Tenant) -> Amounts:
    return {key: amount for key, (amount, _) in _granted(member.objects, member.name).items()}


def loads(totals: Amounts, platform: Platform) -> Iterator[Load]:
    factors = {"requests": 1, "limits": None, **platform.spec["overcommit"].mapping}
    for entry in platform.spec["capacity"]:
        requests = capacity_key(entry.key)
        keys = {requests.replace("requests.", "limits.", 1): "limits", requests: "requests"}
        for key in sorted(keys.keys() & totals.keys(), reverse=True):
            yield Load(key, totals[key], entry, factors[keys[key]])


def capacity(members: Sequence[Tenant], platform: Platform) -> Iterator[Finding]:
    if platform.spec["capacity"]:
        yield from excesses({member.name: granted(member) for member in members}, platform)


def excesses(shares: dict[str, Amounts], platform: Platform) -> Iterator[Finding]:
    for load in loads(added(*shares.values()), platform):
        room = load.available * (Quantity.parse(load.factor) or ZERO)
        if load.factor is not None and load.total > room:
            times = "" if load.factor == 1 else f" ({load.capacity.value} times {load.factor})"
            most, name = max((share.get(load.key, ZERO), name) for name, share in shares.items())
            message = (
                f"the quotas add up to {load.total} of {load.key}, above the capacity of {room}"
                f"{times}; the largest is {most}, of {name}"
            )
            yield load.capacity.breaks(rules.OVER_CAPACITY, message)._replace(
                excess=(load.key, load.total.nanos)
            )


def _granted(objects: Sequence[Resource], namespace: str) -> dict[str, tuple[Quantity, Field]]:
    """A scoped quota limits only some pods, so for a key that no other has, the highest counts."""
    quotas = [
        item for item in objects if item.is_a("ResourceQuota") and item.namespace == namespace
    ]
    scoped = [item for item in quotas if quota.is_scoped(item)]
    partial = [share for item in scoped for share in quota.effective_limits([item]).items()]
    highest = dict(sorted(partial, key=lambda share: share[1][0]))
    return highest | quota.effective_limits(item for item in quotas if item not in scoped)


def _written(objects: Sequence[Resource], platform: Platform) -> list[object]:
    """The locked keys as text, which is quicker to compare than amounts."""
    quotas = (
        (item, dig_map(item.data, *quota.HARD)) for item in objects if item.kind == "ResourceQuota"
    )
    return [
        (
            item.namespace,
            quota.scopes(item),
            [entry for entry in hard.items() if quota.canonical(entry[0]) in platform.locked],
        )
        for item, hard in quotas
    ]
