"""Checks Services."""

from krmfn.core.data import Data
from krmfn.kube import names
from krmfn.kube.checks import cluster_ips, metadata, wording
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.addresses import endpoint_ip
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.node_ports import NODE_PORTS, PORT_ALLOCATED
from krmfn.kube.checks.wording import (
    Findings,
    duplicate,
    forbidden,
    invalid,
    mistake,
    required,
    unmet,
    unsupported,
)
from krmfn.kube.resource import Field

SOURCE_RANGES = "service.beta.kubernetes.io/load-balancer-source-ranges"
_TOPOLOGY_MODE = "service.kubernetes.io/topology-mode"
_TOPOLOGY_HINTS = "service.kubernetes.io/topology-aware-hints"
_ONLY_LOAD_BALANCER = "may only be used when `type` is 'LoadBalancer'"
_TRAFFIC_POLICIES = ("Cluster", "Local")
_USUAL = {"type", "selector", "ports", "clusterIP", "sessionAffinity", "publishNotReadyAddresses"}
_DAY = 86400
_KUBELET = 10250


def service(item: Field, context: Context) -> Findings:
    if _is_usual(item.value.get("spec") or {}, item.resource.annotations):
        return
    spec, annotations = item["spec"], item["metadata"]["annotations"]
    kind = spec["type"].text or "ClusterIP"
    mode, hints = annotations[_TOPOLOGY_MODE], annotations[_TOPOLOGY_HINTS]
    if {mode.key, hints.key} <= annotations.mapping.keys() and mode.text != hints.text:
        detail = f"must match annotations[{_TOPOLOGY_HINTS}] when both are specified"
        yield invalid(mode, detail, mode.text)
    if not (spec["ports"] or cluster_ips.is_headless(spec) or kind == "ExternalName"):
        yield required(spec["ports"])
    yield from metadata.labels(spec["selector"])
    yield from _ports(list(spec["ports"]), kind)
    yield from _external_name(spec) if kind == "ExternalName" else cluster_ips.check(spec, context)
    for address in spec["externalIPs"]:
        yield from unmet(address, endpoint_ip(address.text), address.text)
    yield from _choices(spec, context)
    yield from _load_balancer(spec, annotations, kind)
    if kind == "LoadBalancer" and context.api.minor < 33:
        detail = f"may not expose port {_KUBELET} externally since it is used by kubelet"
        exposed = (port for port in spec["ports"] if port["port"].number == _KUBELET)
        yield from (invalid(port, detail, _KUBELET) for port in exposed)
    yield from _external_traffic(spec, kind)
    if context.old is None and kind in ("NodePort", "LoadBalancer"):
        yield from _allocated_twice(spec)


def _is_usual(spec: Data, annotations: Data) -> bool:
    """Whether it is a ClusterIP Service with nothing but a sound selector and sound ports."""
    return (
        spec.keys() <= _USUAL
        and spec.get("type", "ClusterIP") == "ClusterIP"
        and spec.get("clusterIP", "None") == "None"
        and spec.get("sessionAffinity", "None") == "None"
        and SOURCE_RANGES not in annotations
        and _TOPOLOGY_MODE not in annotations
        and metadata.are_labels(spec.get("selector"))
        and _are_usual_ports(spec.get("ports") or [])
    )


def _are_usual_ports(ports: list[Data]) -> bool:
    port_names, numbers = set(), set()
    for port in ports:
        if not port or "nodePort" in port or must.port_number(port.get("port") or 0):
            return False
        if (target := port.get("targetPort")) and must.port(target):
            return False
        port_names.add(port.get("name") or "")
        numbers.add((port.get("protocol") or "TCP", port["port"]))
    are_named = len(port_names - {""}) == len(ports) > 0
    return len(ports) == 1 or (are_named and len(numbers) == len(ports))


def _ports(ports: list[Field], kind: str) -> Findings:
    yield from wording.duplicates(port["name"] for port in ports)
    numbers, node_ports = set(), set()
    for port in ports:
        protocol, node_port = port["protocol"].text or "TCP", port["nodePort"]
        if len(ports) > 1 and not port["name"]:
            yield required(port["name"])
        if error := must.port_number(port["port"].number):
            yield invalid(port["port"], error, port["port"].number)
        if port["targetPort"]:
            yield from unmet(port["targetPort"], must.port(port["targetPort"].value))
        if (protocol, port["port"].number) in numbers:
            key: Data = {"Name": "", "Protocol": protocol, "AppProtocol": None}
            key |= {"Port": port["port"].value or 0, "TargetPort": 0, "NodePort": 0}
            yield duplicate(port, key)._replace(fix="give each port and protocol one entry")
        if node_port and kind == "ClusterIP":
            yield forbidden(node_port, "may not be used when `type` is 'ClusterIP'")
        elif node_port and (protocol, node_port.number) in node_ports:
            yield duplicate(node_port)
        elif node_port and kind != "ExternalName":
            yield from _node_port(node_port)
        numbers.add((protocol, port["port"].number))
        node_ports.add((protocol, node_port.number))


def _node_port(field: Field) -> Findings:
    """The range is a flag of the server, and a dry run does not check it."""
    if error := must.port_number(field.number):
        yield invalid(field, error)
    elif field.number not in NODE_PORTS:
        message = f"the node port {field.number} is outside the default range"
        yield mistake(field, message, f"use {NODE_PORTS[0]} to {NODE_PORTS[-1]}, or leave it out")


def _allocated_twice(spec: Field) -> Findings:
    """In a new Service, only ports of one number can share a node port, and only their first."""
    first_of: dict[int, int] = {}
    protocols: dict[int, str] = {}
    for port in (port for port in spec["ports"] if port["nodePort"]):
        node_port, protocol = port["nodePort"], port["protocol"].text or "TCP"
        is_shared = first_of.get(port["port"].number) == node_port.number
        first_of.setdefault(port["port"].number, node_port.number)
        if protocols.setdefault(node_port.number, protocol) != protocol and not is_shared:
            yield invalid(node_port, PORT_ALLOCATED)
    if spec["healthCheckNodePort"].number in protocols:
        yield invalid(spec["healthCheckNodePort"], PORT_ALLOCATED)


def _external_name(spec: Field) -> Findings:
    name = spec["externalName"].text.removesuffix(".")
    if name:
        yield from unmet(spec["externalName"], names.dns_subdomain(name), name)
    else:
        yield required(spec["externalName"])
    detail = "may not be set for ExternalName services"
    if listed := cluster_ips.listed(spec):
        yield forbidden(listed[0], detail, "spec.clusterIPs")
    for key in ("ipFamilies", "ipFamilyPolicy"):
        if spec[key].value not in (None, []):
            yield forbidden(spec[key], detail)


def _choices(spec: Field, context: Context) -> Findings:
    distributions = ["PreferClose"]
    if context.api.has("PreferSameTrafficDistribution"):
        distributions += ["PreferSameZone", "PreferSameNode"]
    choices = {
        "type": ["", "ClusterIP", "ExternalName", "LoadBalancer", "NodePort"],
        "sessionAffinity": ["", "ClientIP", "None"],
        "trafficDistribution": distributions,
        "internalTrafficPolicy": list(_TRAFFIC_POLICIES),
    }
    for key, supported in choices.items():
        if spec[key].is_set and spec[key].text not in supported:
            yield unsupported(spec[key], supported)
    timeout = spec["sessionAffinityConfig"]["clientIP"]["timeoutSeconds"]
    if spec["sessionAffinity"].text == "ClientIP" and not 0 < timeout.number_or(1) <= _DAY:
        yield invalid(timeout, f"must be greater than 0 and less than {_DAY}")


def _load_balancer(spec: Field, annotations: Field, kind: str) -> Findings:
    ranges, annotation = spec["loadBalancerSourceRanges"], annotations[SOURCE_RANGES]
    path = "spec.LoadBalancerSourceRanges"
    has_annotation = SOURCE_RANGES in annotations.mapping and not ranges
    if kind != "LoadBalancer":
        if ranges or has_annotation:
            yield forbidden(ranges or annotation, _ONLY_LOAD_BALANCER, path if ranges else "")
        for key in ("allocateLoadBalancerNodePorts", "loadBalancerClass"):
            if spec[key].is_set:
                yield forbidden(spec[key], _ONLY_LOAD_BALANCER)
    elif (name := spec["loadBalancerClass"]).is_set:
        yield from unmet(name, names.qualified_name(name.text))
    for source in ranges:
        text = source.text.strip()
        yield from unmet(source, must.cidr(text), text, f"{path}[{source.key}]")
    if has_annotation and annotation.text.strip():
        for text in map(str.strip, annotation.text.split(",")):
            yield from unmet(annotation, must.cidr(text), text)


def _external_traffic(spec: Field, kind: str) -> Findings:
    policy, check = spec["externalTrafficPolicy"], spec["healthCheckNodePort"]
    has_external_ips = kind == "ClusterIP" and spec["externalIPs"]
    if policy and not (kind in ("NodePort", "LoadBalancer") or has_external_ips):
        yield invalid(policy, "may only be set for externally-accessible services")
    elif policy and policy.text not in _TRAFFIC_POLICIES:
        yield unsupported(policy, _TRAFFIC_POLICIES)
    if check and (kind, policy.text) != ("LoadBalancer", "Local"):
        condition = "`type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'"
        yield invalid(check, f"may only be set when {condition}")
    elif check:
        yield from _node_port(check)


CHECKS = Checks(
    contextual={"core.v1.Service": service},
    constraints=[
        ("ServicePort", "name", names.dns_label),
        ("ServicePort", "appProtocol", names.qualified_name),
    ],
    by_hand=("ServiceSpec",),
    never_empty="appProtocol",
)
