"""The ResourceQuota and the LimitRange keep every key and every bound."""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.core.data import dig_map
from krmfn.core.findings import Finding
from krmfn.kube import limit_range, quota
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy.guards.comparison import GuardDiff, counterpart


def quota_breaches(objects: GuardDiff) -> Iterator[Finding]:
    if objects.is_templates_own("ResourceQuota"):
        return
    in_force = objects.in_force("ResourceQuota")
    guards = objects.in_template("ResourceQuota")
    if len(guards) == len(in_force) and all(map(_has_all_keys, in_force, guards)):
        return  # As after a Member's `quota`.
    for guard in guards:
        covering = [
            item
            for item in in_force
            if not quota.is_scoped(item) or quota.scopes(item) == quota.scopes(guard)
        ]
        kept = {key for item in covering for key in _keys(item)}
        lost = [key for key in _keys(guard) if key not in kept]
        if not lost:
            continue
        actual = counterpart(guard, in_force)
        if actual is None:
            yield objects.removed(guard, rules.QUOTA_WEAKENED)
        elif actual not in covering:
            field = actual.at("spec", "scopes") or actual.at("spec", "scopeSelector")
            message = f"with these {field.key}, the ResourceQuota counts only some of the pods"
            yield field.breaks(rules.QUOTA_WEAKENED, message)
        else:
            for key in lost:
                message = f"{key} is removed from the ResourceQuota, which leaves it unlimited"
                yield actual.at(*quota.HARD, key).breaks(rules.QUOTA_WEAKENED, message)


def limit_breaches(objects: GuardDiff) -> Iterator[Finding]:
    if objects.is_templates_own("LimitRange") or objects.is_untouched("LimitRange"):
        return
    in_force = objects.in_force("LimitRange")
    kept = {bound for item in in_force for bound in _bounds(item)}
    for guard in objects.in_template("LimitRange"):
        actual = counterpart(guard, in_force)
        lost = {bound: field for bound, field in _bounds(guard).items() if bound not in kept}
        if actual is None:
            if lost or not in_force:
                yield objects.removed(guard, rules.LIMIT_RANGE_WEAKENED)
            continue
        for (kind, section, name), field in lost.items():
            message = f"{section}.{name} of the type {kind} is removed from the LimitRange"
            yield actual.at(*field.path).breaks(rules.LIMIT_RANGE_WEAKENED, message)


def _has_all_keys(item: Resource, guard: Resource) -> bool:
    own, given = dig_map(item.data, *quota.HARD), dig_map(guard.data, *quota.HARD)
    return own.keys() >= given.keys() and quota.scopes(item) == quota.scopes(guard)


def _keys(item: Resource) -> list[str]:
    return [quota.canonical(key) for key in dig_map(item.data, *quota.HARD)]


def _bounds(item: Resource) -> dict[tuple[str, str, str], Field]:
    return {
        (entry["type"].text, section, bound.key): bound
        for entry in item.at("spec", "limits")
        for section in limit_range.BOUNDS
        for bound in entry[section]
    }
