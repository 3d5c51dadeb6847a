"""How a Service finds its pods and their ports, and the addresses that it has."""

from collections.abc import Iterable, Iterator

from krmfn.kube import pods
from krmfn.kube.checks import addresses, constraints
from krmfn.kube.resource import Field, Resource
from krmfn.kube.selectors import Requirement, Selector

# A pod has these labels from its controller, and not from its template.
_ADDED_LABELS = (
    *("pod-template-hash", "controller-revision-hash", "rollouts-pod-template-hash"),
    *("statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index", "deploymentconfig"),
)
_ANY_ADDRESS = ("", "0.0.0.0", "::")
# The successors of loadBalancerIP. Each is a list with commas.
_ADDRESS_ANNOTATIONS = (
    *("metallb.io/loadBalancerIPs", "metallb.universe.tf/loadBalancerIPs"),
    *("lbipam.cilium.io/ips", "io.cilium/lb-ipam-ips", "kube-vip.io/loadbalancerIPs"),
)


def is_alias(service: Resource) -> bool:
    return service.at("spec", "type").text == "ExternalName"


def chosen_addresses(item: Resource) -> Iterator[tuple[Field, str]]:
    """Yields each outside address that a Service or a Gateway names for itself."""
    spec = item.at("spec")
    fields = list(spec["externalIPs"]) if item.is_a("Service") else []
    if item.is_a("Gateway", "gateway.networking.k8s.io"):
        fields = [
            one["value"] for one in spec["addresses"] if one["type"].text in ("", "IPAddress")
        ]
    elif item.is_a("Service") and spec["type"].text == "LoadBalancer":
        fields.append(spec["loadBalancerIP"])
        fields += (item.at("metadata", "annotations", key) for key in _ADDRESS_ANNOTATIONS)
    for field in fields:
        listed = map(str.strip, field.text.split(","))
        yield from ((field, address) for address in listed if address not in _ANY_ADDRESS)


def is_in(address: str, ranges: Iterable[str]) -> bool:
    """False if it is no IP address. A range may be a single address."""
    parsed, networks = addresses.parse(address), filter(None, map(constraints.network, ranges))
    return parsed is not None and any(parsed in network for network in networks)


def namespace_in(host: str) -> str:
    """Returns the namespace in the cluster's name for a Service or a pod, and else nothing."""
    labels = host.lower().rstrip(".").removesuffix(".cluster.local").split(".")
    if labels[-1] == "pod" and len(labels) > 2:
        return labels[-2]
    return labels[labels.index("svc", 2) - 1] if "svc" in labels[2:] else ""


def selector(service: Resource) -> Selector | None:
    """Returns what it asks of a pod template, or None if it does not choose its pods by labels."""
    labels = service.at("spec", "selector")
    if is_alias(service) or not labels.mapping:
        return None
    own = (label for label in labels if label.key not in _ADDED_LABELS)
    return Selector(tuple(Requirement(label.key, "In", frozenset([label.text])) for label in own))


def protocol(port: Field) -> str:
    return port["protocol"].text or "TCP"


def target(port: Field) -> Field:
    """Returns the field that has the number or the name of the pods' port."""
    return port["targetPort"] or port["port"]


def declared_ports(workload: Resource) -> list[Field]:
    template = pods.any_template(workload) or workload.at()
    containers = pods.container_fields(template["spec"])
    return [port for container in containers for port in container["ports"]]


def declared_target(port: Field, workload: Resource) -> int:
    """Returns the number of the container port that a Service's port leads to, or 0."""
    wanted = target(port)
    key = "name" if wanted.text else "containerPort"
    matching = (one for one in declared_ports(workload) if one[key].value == wanted.value)
    return next(
        (one["containerPort"].number for one in matching if protocol(one) == protocol(port)), 0
    )


def target_number(port: Field, workload: Resource) -> int:
    """A pod can listen on a number that it does not declare. 0 is for a name that it lacks."""
    return target(port).number or declared_target(port, workload)


def same_port(port: Field, service: Resource) -> Field | None:
    """Returns the port of another version of the Service that has this one's number or name."""
    ports = [one for one in service.at("spec", "ports") if protocol(one) == protocol(port)]
    same = (one for key in ("port", "name") for one in ports if one[key].value == port[key].value)
    return next(same, None)
