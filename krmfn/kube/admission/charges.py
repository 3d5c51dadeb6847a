"""What an object costs under each quota key, and which quota scopes it is in."""

from typing import NamedTuple

from krmfn.kube import pods, quota
from krmfn.kube.admission.pod import pod_level, totals
from krmfn.kube.pods import Amounts
from krmfn.kube.quantity import ONE, ZERO, Quantity
from krmfn.kube.resource import Field, Resource

Scopes = dict[str, list[str] | None]

_MUST_BE_SPECIFIED = ("cpu", "memory")


class Charge(NamedTuple):
    amounts: Amounts
    # The scopes that the object is in, each with its values, such as a priority class.
    # A scope that is not here does not apply to the object's kind.
    scopes: Scopes = {}  # noqa: RUF012
    # For a quota key of cpu or memory, the containers that do not state an amount.
    unspecified: dict[str, list[str]] = {}  # noqa: RUF012


def counted(resource: str) -> Charge:
    """Returns the charge for one object of a resource such as `deployments.apps`."""
    amounts = {f"count/{resource}": ONE}
    if resource in quota.COUNTED:
        amounts[resource] = ONE
    return Charge(amounts)


def of(item: Resource, plural: str) -> Charge:
    """Returns what the object costs under each quota key."""
    count = counted(f"{plural}.{item.group}".rstrip("."))
    if item.is_a("Pod"):
        return _of_pod(item, count.amounts)
    if item.is_a("Service"):
        return Charge(count.amounts | _of_service(item.at("spec")))
    if item.is_a("PersistentVolumeClaim"):
        return _of_claim(item, count.amounts)
    return count


def finished(pod: Charge) -> Charge:
    """Returns the charge for a pod that has ended. Only `count/pods` still counts it."""
    return Charge({"count/pods": ONE}, pod.scopes)


def storage_class(claim: Resource) -> Field:
    """Returns the field that names a claim's StorageClass. The legacy annotation wins."""
    annotation = claim.at("metadata", "annotations", "volume.beta.kubernetes.io/storage-class")
    return annotation if annotation.is_set else claim.at("spec", "storageClassName")


def _of_pod(pod: Resource, count: Amounts) -> Charge:
    spec, containers = pod.at("spec"), pods.containers(pod.at("spec"))
    overhead, limits = pods.amounts(spec["overhead"]), totals(pod, "limits")
    requests = pods.added(totals(pod, "requests"), overhead)
    limited = {name: extra for name, extra in overhead.items() if limits.get(name, ZERO).nanos}
    limits = pods.added(limits, limited)
    amounts = count | {f"limits.{name}": limits[name] for name in quota.COMPUTE if name in limits}
    for name, amount in requests.items():
        if quota.canonical(name) != name:
            amounts[name] = amount
        if quota.canonical(name) != name or quota.is_extended(name):
            amounts[f"requests.{name}"] = amount

    pod_amounts = [pod_level(pod, "requests"), pod_level(pod, "limits")]
    unspecified = {}
    for name in _MUST_BE_SPECIFIED:
        unrequested = sorted(entry.name for entry in containers if name not in entry.requests)
        unlimited = sorted(entry.name for entry in containers if name not in entry.limits)
        unspecified[name] = unspecified[f"requests.{name}"] = unrequested
        unspecified[f"limits.{name}"] = unlimited
    stated = pod_amounts
    if not spec["resources"].is_set:
        stated = [side for entry in containers for side in (entry.requests, entry.limits)]
    is_best_effort = all(
        side.get(name, ZERO) <= ZERO for side in stated for name in _MUST_BE_SPECIFIED
    )
    is_terminating = spec["activeDeadlineSeconds"].is_set
    flags = {
        "BestEffort": is_best_effort,
        "NotBestEffort": not is_best_effort,
        "Terminating": is_terminating,
        "NotTerminating": not is_terminating,
        "CrossNamespacePodAffinity": _has_cross_namespace_affinity(spec["affinity"]),
    }
    scopes: Scopes = {name: [] if flag else None for name, flag in flags.items()}
    priority_class = spec["priorityClassName"]
    scopes["PriorityClass"] = [priority_class.text] if priority_class else None
    return Charge(amounts, scopes, {} if any(pod_amounts) else unspecified)


def _has_cross_namespace_affinity(affinity: Field) -> bool:
    term_lists = (*affinity["podAffinity"], *affinity["podAntiAffinity"])
    terms = (entry["podAffinityTerm"] or entry for entries in term_lists for entry in entries)
    return any(term["namespaces"] or term["namespaceSelector"].is_set for term in terms)


def _of_service(spec: Field) -> Amounts:
    kind, ports = spec["type"].text, list(spec["ports"])
    if kind not in ("NodePort", "LoadBalancer"):
        return {}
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
