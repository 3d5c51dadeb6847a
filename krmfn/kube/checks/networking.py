"""Checks Services, Ingresses and NetworkPolicies."""

from krmfn.kube import names
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks import metadata, wording
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.wording import Findings, forbidden, invalid, mistake, one_of, required
from krmfn.kube.resource import Field, Resource

NODE_PORTS = range(30000, 32768)
PORT_ALLOCATED = "provided port is already allocated"


def service(spec: Field) -> Findings:
    kind = spec["type"].text or "ClusterIP"
    is_headless = "None" in (spec["clusterIP"].text, *spec["clusterIPs"].texts[:1])
    yield from metadata.labels(spec["selector"])
    yield from _service_ports(spec, kind)
    if not (spec["ports"] or is_headless or kind == "ExternalName"):
        yield required(spec["ports"])
    yield from _addresses(spec, kind, is_headless=is_headless)
    for name in ("loadBalancerSourceRanges", "allocateLoadBalancerNodePorts", "loadBalancerClass"):
        if kind != "LoadBalancer" and spec[name].value not in (None, []):
            yield forbidden(spec[name], "may only be used when `type` is 'LoadBalancer'")
    for source in spec["loadBalancerSourceRanges"]:
        if error := must.cidr(source.text.strip()):
            yield invalid(source, error)
    has_external_ips = kind == "ClusterIP" and spec["externalIPs"]
    traffic_policy = spec["externalTrafficPolicy"]
    if traffic_policy and not (kind in ("NodePort", "LoadBalancer") or has_external_ips):
        yield invalid(traffic_policy, "may only be set for externally-accessible services")
    if check := spec["healthCheckNodePort"]:
        if kind != "LoadBalancer" or traffic_policy.text != "Local":
            condition = "`type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'"
            yield invalid(check, f"may only be set when {condition}")
        else:
            yield from _node_port(check)


def _addresses(spec: Field, kind: str, *, is_headless: bool) -> Findings:
    address = spec["clusterIP"]
    if kind == "ExternalName":
        name = spec["externalName"]
        if not name.text.removesuffix("."):
            yield required(name)
        elif error := names.dns_subdomain(name.text.removesuffix(".")):
            yield invalid(name, error)
        for key in ("clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"):
            if spec[key]:
                yield forbidden(spec[key], "may not be set for ExternalName services")
    elif is_headless and kind != "ClusterIP":
        yield invalid(address, f"may not be set to 'None' for {kind} services")
    elif address and not is_headless and (error := must.ip_address(address.text)):
        yield invalid(address, error)
    for external in spec["externalIPs"]:
        network = must.network(external.text)
        if network and (network.is_loopback or network.is_link_local or network.is_unspecified):
            yield invalid(external, "may not be unspecified, loopback or link-local")


def _service_ports(spec: Field, kind: str) -> Findings:
    ports, taken = list(spec["ports"]), set()
    yield from wording.duplicates(port["name"] for port in ports)
    for port in ports:
        if len(ports) > 1 and not port["name"]:
            yield required(port["name"])
        if port["targetPort"] and (error := must.port(port["targetPort"].value)):
            yield invalid(port["targetPort"], error)
        if port["nodePort"] and kind == "ClusterIP":
            yield forbidden(port["nodePort"], "may not be used when `type` is 'ClusterIP'")
        elif port["nodePort"] and kind != "ExternalName":
            yield from _node_port(port["nodePort"])
        for key in ("port", "nodePort"):
            use = (key, port[key].number, port["protocol"].text or "TCP")
            if port[key] and use in taken:
                yield invalid(port[key], f"is used twice with {use[2]}")
            taken.add(use)


def _node_port(field: Field) -> Findings:
    """The range is a flag of the server, and a dry run does not check it."""
    if error := must.port_number(field.number):
        yield invalid(field, error)
    elif field.number not in NODE_PORTS:
        message = f"the node port {field.number} is outside the default range"
        yield mistake(field, message, f"use {NODE_PORTS[0]} to {NODE_PORTS[-1]}, or leave it out")


def explicit_node_ports(resource: Resource) -> list[Field]:
    """Returns the nodePort fields that a Service sets, and none for any other object."""
    spec = resource.at("spec") if resource.is_a("Service") else None
    if spec is None or spec["type"].text not in ("NodePort", "LoadBalancer"):
        return []
    return [port["nodePort"] for port in spec["ports"] if port["nodePort"].number]


def ingress(spec: Field) -> Findings:
    if not (spec["rules"] or spec["defaultBackend"].is_set):
        yield required(spec, "either `defaultBackend` or `rules` must be specified")
    annotation = spec.resource.at("metadata", "annotations", "kubernetes.io/ingress.class")
    class_name = spec["ingressClassName"]
    if annotation.is_set and class_name.is_set and annotation.text != class_name.text:
        yield invalid(annotation, "must match `ingressClassName` when both are specified")
    for host in (rule["host"] for rule in spec["rules"]):
        if host and not must.ip_address(host.text):
            yield invalid(host, "must be a DNS name, not an IP address")


def ingress_path(field: Field) -> Findings:
    path, is_unrestricted = field["path"], field["pathType"].text == "ImplementationSpecific"
    if (path or not is_unrestricted) and (error := must.absolute_path(path.text)):
        yield invalid(path, error, path.text)
    elif not is_unrestricted:
        parts = ("//", "/./", "/../", "%2f", "%2F")
        if any(part in path.text for part in parts) or path.text.endswith(("/..", "/.")):
            yield invalid(path, "must not contain '//', '/.', '/..' or '%2f'")


def ingress_backend(field: Field) -> Findings:
    yield from one_of(field, ("service", "resource"), "backend")
    for key in ("apiGroup", "kind", "name"):
        part = field["resource"][key]
        rule = names.dns_subdomain if key == "apiGroup" else names.path_segment
        if part.is_set and (error := rule(part.text)):
            yield invalid(part, error)
    port = field["service"]["port"]
    if field["service"].is_set and bool(port["name"]) == bool(port["number"]):
        yield required(port, "exactly one of port name and port number")


def policy(spec: Field) -> Findings:
    types = spec["policyTypes"]
    if len(types.texts) > 2:
        yield invalid(types, "may not specify more than two policyTypes")
    for name in ("Ingress", "Egress"):
        if types and spec[name.lower()] and name not in types.texts:
            message = f"the {name.lower()} rules have no effect, because policyTypes lacks {name}"
            yield mistake(spec[name.lower()], message, f"add {name} to policyTypes")


def policy_port(field: Field) -> Findings:
    port, end = field["port"], field["endPort"]
    if end.is_set and type(port.value) is not int:
        yield invalid(end, "may only be specified when `port` is a number")
    elif end.is_set and end.number < port.number:
        yield invalid(end, "must be greater than or equal to `port`")
    if field["protocol"].value == "":
        yield required(field["protocol"])


def policy_peer(field: Field) -> Findings:
    block = field["ipBlock"]
    has_selector = field["podSelector"].is_set or field["namespaceSelector"].is_set
    if not (has_selector or block.is_set):
        yield required(field, "must specify a peer")
    elif has_selector and block.is_set:
        yield forbidden(field, "may not specify both ipBlock and another peer")
    cidr = must.network(block["cidr"].text) if block["except"] else None
    for excluded in block["except"]:
        part = must.network(excluded.text)
        if not (part and cidr):
            continue
        if part.version != cidr.version or part == cidr or not part.subnet_of(cidr):
            yield invalid(excluded, "must be a strict subset of `cidr`")


CHECKS = Checks(
    structs={
        "core.v1.ServiceSpec": service,
        "networking.v1.IngressSpec": ingress,
        "networking.v1.HTTPIngressPath": ingress_path,
        "networking.v1.IngressBackend": ingress_backend,
        "networking.v1.NetworkPolicySpec": policy,
        "networking.v1.NetworkPolicyPort": policy_port,
        "networking.v1.NetworkPolicyPeer": policy_peer,
    },
    constraints=[
        ("ServiceBackendPort", "name", names.port_name),
        ("NetworkPolicyPort", "port", must.port),
        ("ServicePort", "port", must.port_number),
        ("ServicePort", "name", names.dns_label),
        ("ServicePort", "appProtocol", names.qualified_name),
        ("ServiceSpec", "externalIPs", must.ip_address),
        ("ServiceSpec", "loadBalancerClass", names.qualified_name),
        ("ClientIPConfig", "timeoutSeconds", must.between(1, 86400)),
        ("IngressSpec", "ingressClassName", names.dns_subdomain),
        ("IngressRule", "host", must.host),
        ("IngressTLS", "hosts", must.host),
        ("IngressTLS", "secretName", names.dns_subdomain),
        ("IngressServiceBackend", "name", names.dns_1035_label),
        ("ServiceBackendPort", "number", must.port_or_zero),
        ("NetworkPolicyPort", "endPort", must.port_number),
        ("IPBlock", "cidr except", must.cidr),
    ],
    also_required={
        "Service": "spec",
        "Ingress": "spec",
    },
    not_required={
        "EndpointSlice": "endpoints",
    },
    never_empty="port appProtocol ipFamilyPolicy internalTrafficPolicy loadBalancerClass "
    "ingressClassName",
)
