"""A LimitRange's minimums, maximums and ratios."""

from collections.abc import Iterator, Sequence
from operator import gt, lt

from krmfn.kube import limit_range, pods
from krmfn.kube.admission.pod import totals
from krmfn.kube.admission.refusal import RefusedError, aggregate
from krmfn.kube.limit_range import Section
from krmfn.kube.pods import Amounts
from krmfn.kube.quantity import ZERO, Quantity
from krmfn.kube.resource import Resource

_CLAIM = "PersistentVolumeClaim"


def enforce(item: Resource, limit_ranges: Sequence[Resource]) -> None:
    """Raises RefusedError if a pod or a claim violates a LimitRange.

    The error has all the reasons of the first LimitRange that is violated.
    """
    for resource in limit_ranges:
        reasons: list[str] = []
        for entry in resource.at("spec", "limits"):
            kind = entry["type"].text
            for requests, limits in _requests_and_limits(item, kind):
                reasons += _violations(kind, limit_range.stored(entry), requests, limits)
        if reasons:
            raise RefusedError("limit range", aggregate(reasons))


def _requests_and_limits(item: Resource, kind: str) -> list[tuple[Amounts, Amounts]]:
    """Returns the requests and limits of everything that an entry of this type applies to."""
    if item.kind == _CLAIM:
        requests = pods.amounts(item.at("spec", "resources", "requests"))
        return [(requests, {})] if kind == _CLAIM else []
    if kind == "Container":
        containers = pods.containers(item.at("spec"))
        return [(container.requests, container.limits) for container in containers]
    return [(totals(item, "requests"), totals(item, "limits"))] if kind == "Pod" else []


def _violations(
    kind: str, bounds: dict[str, Section], requests: Amounts, limits: Amounts
) -> Iterator[str]:
    sides = {"request": requests, "limit": limits}
    # A minimum needs a request and a maximum a limit. A claim has only a request.
    for section, word, is_beyond, order in (
        ("min", "minimum", lt, ("request", "limit")),
        ("max", "maximum", gt, ("request",) if kind == _CLAIM else ("limit", "request")),
    ):
        for name, (bound, _) in sorted(bounds[section].items()):
            head = f"{word} {name} usage per {kind} is {bound}"
            stated = {side: sides[side][name] for side in order if name in sides[side]}
            if order[0] not in stated:
                yield f"{head}.  No {order[0]} is specified"
            elif violating := [side for side in stated if is_beyond(stated[side], bound)]:
                yield f"{head}, but {violating[0]} is {stated[violating[0]]}"
    for name, (ratio, _) in sorted(bounds["maxLimitRequestRatio"].items()):
        error = _ratio_error(ratio, requests.get(name, ZERO), limits.get(name, ZERO))
        if error and kind != _CLAIM:
            yield f"{name} max limit to request ratio per {kind} is {ratio}, but {error}"


def _ratio_error(max_ratio: Quantity, request: Quantity, limit: Quantity) -> str | None:
    if not request.nanos:
        return "no request is specified or request is 0"
    if not limit.nanos:
        return "no limit is specified or limit is 0"
    ratio = limit.nanos / request.nanos  # In floating point, as in the server.
    return f"provided ratio is {ratio:f}" if ratio * 1000 > max_ratio.nanos // 10**6 else None
