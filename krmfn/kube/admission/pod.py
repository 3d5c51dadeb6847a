"""A pod with the defaults that decide whether it is admitted, and what it then asks for."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from krmfn.core.data import Data, dig_map
from krmfn.kube import limit_range, pods
from krmfn.kube.defaults.pods import (
    each_container,
    with_amounts,
    with_apparmor_fields,
    with_implied,
)
from krmfn.kube.pods import Amounts, Container
from krmfn.kube.resource import Resource


def with_defaults(pod: Resource, limit_ranges: Sequence[Resource]) -> Resource:
    """Returns the pod with the API server's defaults, and then those of the LimitRanges."""
    spec = with_implied(dig_map(pod.data, "spec"))
    for item in limit_ranges:
        for entry in limit_range.entries(item):
            if entry.type == "Container":
                spec = each_container(spec, partial(with_amounts, defaults=entry.defaults))
    return Resource(pod.data | {"spec": with_apparmor_fields(spec, pod.annotations)})


class Size(NamedTuple):
    """What a pod asks for, without overhead. In `requests` and `limits`, pod-level ones win."""

    containers: list[Container]
    requests: Amounts
    limits: Amounts
    pod_level: tuple[Amounts, Amounts]  # The requests and limits that `spec.resources` sets.


def size_of(pod: Resource) -> Size:
    spec = dig_map(pod.data, "spec")
    containers = pods.containers_in(spec)
    requests, limits = pods.at_once(containers, "requests"), pods.at_once(containers, "limits")
    if "resources" not in spec:
        return Size(containers, requests, limits, ({}, {}))
    own = _pod_level(spec, "requests"), _pod_level(spec, "limits")
    return Size(containers, requests | own[0], limits | own[1], own)


def _pod_level(spec: Data, side: str) -> Amounts:
    stated = pods.amounts_in(dig_map(spec, "resources", side))
    return {name: amount for name, amount in stated.items() if pods.is_pod_level(name)}
