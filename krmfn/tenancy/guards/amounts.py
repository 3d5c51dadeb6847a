"""The ResourceQuota and the LimitRange keep every key and every bound."""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.core.data import dig_map
from krmfn.core.findings import Finding
from krmfn.kube import limit_range, quota
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy.guards.comparison import Comparison, namesake


def quota_breaches(objects: Comparison) -> Iterator[Finding]:
    standing = objects.standing("ResourceQuota")
    for guard in objects.promised("ResourceQuota"):
        covering = [
            item
            for item in standing
            if not quota.is_scoped(item) or quota.scopes(item) == quota.scopes(guard)
        ]
        kept = {key for item in covering for key in _keys(item)}
        lost = [key for key in _keys(guard) if key not in kept]
        if not lost:
            continue
        twin = namesake(guard, standing)
        if twin is None:
            yield objects.removed(guard, rules.QUOTA_WEAKENED)
        elif twin not in covering:
            field = twin.at("spec", "scopes") or twin.at("spec", "scopeSelector")
            message = f"with these {field.key}, the ResourceQuota counts only some of the pods"
            yield field.breaks(rules.QUOTA_WEAKENED, message)
        else:
            for key in lost:
                message = f"{key} is removed from the ResourceQuota, which leaves it unlimited"
                yield twin.at(*quota.HARD, key).breaks(rules.QUOTA_WEAKENED, message)


def limit_breaches(objects: Comparison) -> Iterator[Finding]:
    if objects.is_untouched("LimitRange"):
        return
    standing = objects.standing("LimitRange")
    kept = {bound for item in standing for bound in _bounds(item)}
    for guard in objects.promised("LimitRange"):
        twin = namesake(guard, standing)
        lost = {bound: field for bound, field in _bounds(guard).items() if bound not in kept}
        if twin is None:
            if lost or not standing:
                yield objects.removed(guard, rules.LIMIT_RANGE_WEAKENED)
            continue
        for (kind, section, name), field in lost.items():
            message = f"{section}.{name} of the type {kind} is removed from the LimitRange"
            yield twin.at(*field.path).breaks(rules.LIMIT_RANGE_WEAKENED, message)


def _keys(item: Resource) -> list[str]:
    return [quota.canonical(key) for key in dig_map(item.data, *quota.HARD)]


def _bounds(item: Resource) -> dict[tuple[str, str, str], Field]:
    return {
        (entry["type"].text, section, bound.key): bound
        for entry in item.at("spec", "limits")
        for section in limit_range.BOUNDS
        for bound in entry[section]
    }
