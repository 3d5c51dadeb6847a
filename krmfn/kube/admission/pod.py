"""A pod with the defaults that the API server applies before it validates."""

from collections.abc import Callable, Sequence
from functools import partial

from krmfn.core.data import Data, dig_map, put
from krmfn.kube import limit_range, pods
from krmfn.kube.pods import Amounts
from krmfn.kube.resource import Field, Resource

APPARMOR_ANNOTATION = "container.apparmor.security.beta.kubernetes.io/"

_CONTAINER_LISTS = ("containers", "initContainers")


def with_defaults(pod: Resource, limit_ranges: Sequence[Resource]) -> Resource:
    """Returns the pod with the API server's defaults, and then those of the LimitRanges."""
    pod = _with_pod_level_requests(_each_container(pod, _defaulted))
    for entry in (entry for item in limit_ranges for entry in item.at("spec", "limits")):
        if entry["type"].text == "Container":
            stored = limit_range.stored(entry)
            defaults = {
                side: {name: str(amount) for name, (amount, _) in stored[section].items()}
                for side, section in (("requests", "defaultRequest"), ("limits", "default"))
            }
            pod = _each_container(pod, partial(_filled, defaults=defaults))
    return pod


def totals(pod: Resource, side: str) -> Amounts:
    """Returns the pod's `requests` or `limits`, without overhead. Pod-level ones win."""
    return pods.at_once(pods.containers(pod.at("spec")), side) | pod_level(pod, side)


def pod_level(pod: Resource, side: str) -> Amounts:
    """Returns the `requests` or `limits` that `spec.resources` sets for the whole pod."""
    stated = pods.amounts(pod.at("spec", "resources", side))
    return {name: amount for name, amount in stated.items() if pods.is_pod_level(name)}


def _each_container(pod: Resource, change: Callable[[Field], Data]) -> Resource:
    spec = pod.at("spec")
    changed = {key: list(map(change, spec[key])) for key in _CONTAINER_LISTS if spec[key]}
    return Resource({**pod.data, "spec": spec.mapping | changed})


def _defaulted(container: Field) -> Data:
    pod = container.resource
    data = _filled(container, {"requests": container["resources"]["limits"].mapping})
    if pod.at("spec", "hostNetwork") and (ports := container["ports"]):
        data["ports"] = [
            port.mapping | {"hostPort": (port["hostPort"] or port["containerPort"]).value}
            for port in ports
        ]
    # The legacy annotation becomes the field, unless the pod's own profile says the same.
    annotation = pod.annotations.get(APPARMOR_ANNOTATION + container["name"].text)
    is_implied = pod.at("spec", "securityContext", "appArmorProfile", "type").text == "Unconfined"
    has_profile = is_implied or container["securityContext"]["appArmorProfile"]
    if annotation == "unconfined" and not has_profile:
        data = put(data, ("securityContext", "appArmorProfile"), {"type": "Unconfined"})
    return data


def _filled(container: Field, defaults: dict[str, Data]) -> Data:
    resources = container["resources"].mapping
    filled = {side: entries | dig_map(resources, side) for side, entries in defaults.items()}
    return container.mapping | {"resources": resources | filled}


def _with_pod_level_requests(pod: Resource) -> Resource:
    """A pod-level limit implies a request: the containers' own if they have one, else the limit."""
    pod_resources, containers = pod.at("spec", "resources"), pods.containers(pod.at("spec"))
    if not (pod_resources["limits"] or pod_resources["requests"]):
        return pod
    requests = pods.amounts(pod_resources["requests"])
    peaks = pods.at_once(containers, "limits")
    unrequested = (name for name in peaks if name not in requests)
    pages = {name: peaks[name] for name in unrequested if name.startswith("hugepages-")}
    limits = pages | pods.amounts(pod_resources["limits"])
    if limits:
        totals = pods.at_once(containers, "requests")
        summed = {name: amount for name, amount in totals.items() if name in ("cpu", "memory")}
        implied = {name: amount for name, amount in limits.items() if pods.is_pod_level(name)}
        requests = implied | summed | requests
    written = {"requests": pods.as_strings(requests), "limits": pods.as_strings(limits)}
    return Resource(put(pod.data, ("spec", "resources"), written))
