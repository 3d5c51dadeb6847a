"""What an object costs under each quota key, and which quota scopes it is in."""

from functools import lru_cache
from typing import NamedTuple

from krmfn.core.data import Data, dig, dig_map, dig_text
from krmfn.kube import pods, quota
from krmfn.kube.admission.pod import Size, size_of
from krmfn.kube.pods import Amounts
from krmfn.kube.quantity import ONE, ZERO, Quantity
from krmfn.kube.resource import Field, Resource

Scopes = dict[str, list[str] | None]

_MUST_BE_SPECIFIED = ("cpu", "memory")
_LIMIT_KEYS = {name: f"limits.{name}" for name in quota.COMPUTE}


class Charge(NamedTuple):
    amounts: Amounts
    # The scopes that the object is in, each with its values, such as a priority class.
    # A scope that is not here does not apply to the object's kind.
    scopes: Scopes = {}  # noqa: RUF012
    # For a quota key of cpu or memory, the containers that do not state an amount.
    unspecified: dict[str, list[str]] = {}  # noqa: RUF012


@lru_cache(maxsize=256)
def counted(resource: str) -> Charge:
    """Returns the charge for one object of a resource such as `deployments.apps`."""
    amounts = {f"count/{resource}": ONE}
    if resource in quota.COUNTED:
        amounts[resource] = ONE
    return Charge(amounts)


_POD = counted("pods")


def of(item: Resource, plural: str) -> Charge:
    """Returns what the object costs under each quota key."""
    count = counted(f"{plural}.{item.group}".rstrip("."))
    if item.group:
        return count
    if item.kind == "Pod":
        return of_pod(item, size_of(item))
    if item.kind == "Service" and dig(item.data, "spec", "type") in ("NodePort", "LoadBalancer"):
        return Charge(count.amounts | _of_service(item.at("spec")))
    if item.kind == "PersistentVolumeClaim":
        return _of_claim(item, count.amounts)
    return count


def finished(pod: Charge) -> Charge:
    """Returns the charge for a pod that has ended. Only `count/pods` still counts it."""
    return Charge({"count/pods": ONE}, pod.scopes)


def storage_class(claim: Resource) -> Field:
    """Returns the field that names a claim's StorageClass. The legacy annotation wins."""
    annotation = claim.at("metadata", "annotations", "volume.beta.kubernetes.io/storage-class")
    return annotation if annotation.is_set else claim.at("spec", "storageClassName")


def of_pod(pod: Resource, size: Size) -> Charge:
    spec = dig_map(pod.data, "spec")
    unspecified = {} if any(size.pod_level) else _unspecified(size.containers)
    return Charge(_pod_amounts(spec, size), _pod_scopes(pod, spec, size), unspecified)


def _pod_amounts(spec: Data, size: Size) -> Amounts:
    requests, limits = size.requests, size.limits
    if overhead := pods.amounts_in(spec.get("overhead")):
        limited = {name: extra for name, extra in overhead.items() if limits.get(name, ZERO).nanos}
        requests, limits = pods.added(requests, overhead), pods.added(limits, limited)
    amounts = _POD.amounts.copy()
    for name, key in _LIMIT_KEYS.items():
        if name in limits:
            amounts[key] = limits[name]
    for name, amount in requests.items():
        if (key := quota.canonical(name)) != name:
            amounts[name] = amounts[key] = amount
        elif quota.is_extended(name):
            amounts[f"requests.{name}"] = amount
    return amounts


def _unspecified(containers: list[pods.Container]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name in _MUST_BE_SPECIFIED:
        for container in containers:
            if name not in container.requests:
                found.setdefault(name, []).append(container.name)
                found[f"requests.{name}"] = found[name]
            if name not in container.limits:
                found.setdefault(f"limits.{name}", []).append(container.name)
    return {key: sorted(names) for key, names in found.items()} if found else found


def _pod_scopes(pod: Resource, spec: Data, size: Size) -> Scopes:
    is_best_effort = not any(map(_asks_for_compute, size.pod_level))
    if spec.get("resources") is None:
        is_best_effort = not any(
            _asks_for_compute(one.requests) or _asks_for_compute(one.limits)
            for one in size.containers
        )
    is_terminating = spec.get("activeDeadlineSeconds") is not None
    is_wide = "affinity" in spec and _has_cross_namespace_affinity(pod.at("spec", "affinity"))
    priority = spec.get("priorityClassName")
    return {
        "BestEffort": [] if is_best_effort else None,
        "NotBestEffort": None if is_best_effort else [],
        "Terminating": [] if is_terminating else None,
        "NotTerminating": None if is_terminating else [],
        "CrossNamespacePodAffinity": [] if is_wide else None,
        "PriorityClass": [dig_text(spec, "priorityClassName")] if priority else None,
    }


def _asks_for_compute(stated: Amounts) -> bool:
    return stated.get("cpu", ZERO).nanos > 0 or stated.get("memory", ZERO).nanos > 0


def _has_cross_namespace_affinity(affinity: Field) -> bool:
    term_lists = (*affinity["podAffinity"], *affinity["podAntiAffinity"])
    terms = (entry["podAffinityTerm"] or entry for entries in term_lists for entry in entries)
    return any(term["namespaces"] or term["namespaceSelector"].is_set for term in terms)


def _of_service(spec: Field) -> Amounts:
    kind, ports = spec["type"].text, list(spec["ports"])
    if kind == "LoadBalancer" and spec["allocateLoadBalancerNodePorts"].value is False:
        ports = [port for port in ports if port["nodePort"]]
    return {
        "services.nodeports": ONE.times(len(ports)),
        "services.loadbalancers": ONE if kind == "LoadBalancer" else ZERO,
    }


def _of_claim(claim: Resource, count: Amounts) -> Charge:
    size = pods.amounts(claim.at("spec", "resources", "requests")).get("storage", ZERO)
    whole_bytes = Quantity(-(-size.nanos // ONE.nanos) * ONE.nanos, size.style)
    amounts = {"persistentvolumeclaims": ONE, "requests.storage": whole_bytes}
    if name := storage_class(claim).text:
        prefix = f"{name}.storageclass.storage.k8s.io/"
        amounts |= {prefix + key: amount for key, amount in amounts.items()}
    attributes = claim.at("spec", "volumeAttributesClassName").text
    return Charge(count | amounts, {"VolumeAttributesClass": [attributes] if attributes else None})
