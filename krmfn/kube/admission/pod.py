"""A pod with the defaults that decide whether it is admitted."""

from collections.abc import Sequence
from functools import partial

from krmfn.core.data import dig_map
from krmfn.kube import limit_range, pods
from krmfn.kube.defaults.pods import (
    each_container,
    with_amounts,
    with_apparmor_fields,
    with_implied,
)
from krmfn.kube.pods import Amounts
from krmfn.kube.resource import Resource


def with_defaults(pod: Resource, limit_ranges: Sequence[Resource]) -> Resource:
    """Returns the pod with the API server's defaults, and then those of the LimitRanges."""
    spec = with_implied(dig_map(pod.data, "spec"))
    for entry in (entry for item in limit_ranges for entry in item.at("spec", "limits")):
        if entry["type"].text == "Container":
            stored = limit_range.stored(entry)
            defaults = {
                side: {name: str(amount) for name, (amount, _) in stored[section].items()}
                for side, section in (("requests", "defaultRequest"), ("limits", "default"))
            }
            spec = each_container(spec, partial(with_amounts, defaults=defaults))
    return Resource(pod.data | {"spec": with_apparmor_fields(spec, pod.annotations)})


def totals(pod: Resource, side: str) -> Amounts:
    """Returns the pod's `requests` or `limits`, without overhead. Pod-level ones win."""
    return pods.at_once(pods.containers(pod.at("spec")), side) | pod_level(pod, side)


def pod_level(pod: Resource, side: str) -> Amounts:
    """Returns the `requests` or `limits` that `spec.resources` sets for the whole pod."""
    stated = pods.amounts(pod.at("spec", "resources", side))
    return {name: amount for name, amount in stated.items() if pods.is_pod_level(name)}
