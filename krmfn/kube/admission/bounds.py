"""A LimitRange's minimums, maximums and ratios."""

from collections.abc import Iterator, Sequence

from krmfn.kube import limit_range, pods
from krmfn.kube.admission.pod import Size
from krmfn.kube.admission.refusal import RefusedError, aggregate
from krmfn.kube.limit_range import Entry
from krmfn.kube.pods import Amounts
from krmfn.kube.quantity import ZERO, Quantity
from krmfn.kube.resource import Resource

_CLAIM = "PersistentVolumeClaim"

# By the type of an entry, the requests and limits of everything that it applies to.
_Subjects = dict[str, list[tuple[Amounts, Amounts]]]


def enforce_on_pod(size: Size, limit_ranges: Sequence[Resource]) -> None:
    """Raises RefusedError, with all the reasons of the first LimitRange that is violated."""
    containers = [(container.requests, container.limits) for container in size.containers]
    _enforce({"Container": containers, "Pod": [(size.requests, size.limits)]}, limit_ranges)


def enforce_on_claim(claim: Resource, limit_ranges: Sequence[Resource]) -> None:
    requests = pods.amounts(claim.at("spec", "resources", "requests"))
    _enforce({_CLAIM: [(requests, {})]}, limit_ranges)


def _enforce(subjects: _Subjects, limit_ranges: Sequence[Resource]) -> None:
    for resource in limit_ranges:
        reasons: list[str] = []
        for entry in limit_range.entries(resource):
            for requests, limits in subjects.get(entry.type, ()):
                reasons += _violations(entry, requests, limits)
        if reasons:
            raise RefusedError("limit range", aggregate(reasons))


def _violations(entry: Entry, requests: Amounts, limits: Amounts) -> Iterator[str]:
    kind, request, limit = entry.type, ("request", requests), ("limit", limits)
    # A minimum needs a request and a maximum a limit. A claim has only a request.
    for word, bounds, sign, sides in (
        ("minimum", entry.minimums, -1, (request, limit)),
        ("maximum", entry.maximums, 1, (request,) if kind == _CLAIM else (limit, request)),
    ):
        for name, bound in bounds:
            if name not in sides[0][1]:
                yield f"{word} {name} usage per {kind} is {bound}.  No {sides[0][0]} is specified"
                continue
            for side, stated in sides:
                if name in stated and (stated[name].nanos - bound.nanos) * sign > 0:
                    yield f"{word} {name} usage per {kind} is {bound}, but {side} is {stated[name]}"
                    break
    for name, ratio in entry.ratios:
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
