"""An update of a Service: what the server carries over, what it clears, and what it refuses."""

from krmfn.core.data import Data
from krmfn.kube.checks.wording import Findings, invalid
from krmfn.kube.defaults import assigned
from krmfn.kube.defaults.edits import without
from krmfn.kube.defaults.services import allocated
from krmfn.kube.updates.change import Change

_ONCE = "may not change once set"


def prepared(new: Data, old: Data) -> Data:
    """Returns the Service with what was allocated to it, less what its new type cannot have."""
    spec, was = new["spec"], old["spec"]
    if _has_address(was) and _has_address(spec):
        spec = _with_addresses(spec, was)
    if _gets_node_ports(was) and _gets_node_ports(spec):
        spec = _with_node_ports(spec, was)
    if _has_health_check(was) and _has_health_check(spec):
        spec = {"healthCheckNodePort": was["healthCheckNodePort"]} | spec
    given, spec = spec, allocated(new | {"spec": spec})["spec"]
    if len(given.get("ipFamilies", ())) == 1 < len(was.get("ipFamilies", ())):
        spec = spec | {"ipFamilies": given["ipFamilies"]}  # It is not filled in again.
    return new | {"spec": _without_leftovers(spec, was)}


def _has_address(spec: Data) -> bool:
    return bool(spec["type"] != "ExternalName")


def _takes_node_ports(spec: Data) -> bool:
    return spec["type"] in ("NodePort", "LoadBalancer")


def _gets_node_ports(spec: Data) -> bool:
    return _takes_node_ports(spec) and spec.get("allocateLoadBalancerNodePorts") is not False


def _is_balanced(spec: Data) -> bool:
    return bool(spec["type"] == "LoadBalancer")


def _has_health_check(spec: Data) -> bool:
    return _is_balanced(spec) and spec["externalTrafficPolicy"] == "Local"


def _is_external(spec: Data) -> bool:
    return _takes_node_ports(spec) or (spec["type"] == "ClusterIP" and "externalIPs" in spec)


def _node_ports(spec: Data) -> set[int]:
    return {port["nodePort"] for port in spec.get("ports", ()) if "nodePort" in port}


def _with_addresses(spec: Data, was: Data) -> Data:
    spec = {key: was[key] for key in ("clusterIP", "clusterIPs", "ipFamilyPolicy")} | spec
    if spec["clusterIP"] != was["clusterIP"] and spec["clusterIPs"] == was["clusterIPs"]:
        spec["clusterIPs"] = [spec["clusterIP"]]
    if spec["ipFamilyPolicy"] == "SingleStack":  # This releases the second of each.
        kept = (key for key in ("clusterIPs", "ipFamilies") if spec.get(key) == was[key])
        spec |= {key: was[key][:1] for key in kept}
    return spec


def _with_node_ports(spec: Data, was: Data) -> Data:
    """A port gets the node port that its name had, unless another port has that now."""
    taken = _node_ports(spec)
    by_name = {
        port.get("name"): {"nodePort": port["nodePort"]}
        for port in was.get("ports", ())
        if "nodePort" in port and port["nodePort"] not in taken
    }
    ports = [by_name.get(port.get("name"), {}) | port for port in spec.get("ports", ())]
    return spec | {"ports": ports} if ports else spec


def _without_leftovers(spec: Data, was: Data) -> Data:
    """A field that no longer applies is cleared, unless the update has changed it."""
    for applies, keys in (
        (_has_address, "clusterIP clusterIPs ipFamilies ipFamilyPolicy"),
        (_has_health_check, "healthCheckNodePort"),
        (_is_balanced, "allocateLoadBalancerNodePorts loadBalancerClass"),
        (_is_external, "externalTrafficPolicy"),
    ):
        if applies(was) and not applies(spec):
            spec = without(spec, [key for key in keys.split() if spec.get(key) == was.get(key)])
    is_left = _takes_node_ports(was) and not _takes_node_ports(spec)
    if is_left and "ports" in spec and _node_ports(spec) <= _node_ports(was):
        spec = spec | {"ports": [without(port, ("nodePort",)) for port in spec["ports"]]}
    return spec


def check(service: Change) -> Findings:
    spec = service.at("spec")
    was, now = spec.old.mapping, spec.new.mapping
    if _has_address(was) and _has_address(now):
        yield from _addresses(spec)
    if _is_balanced(was) and _is_balanced(now):
        balancer = spec.at("loadBalancerClass")
        yield from balancer._replace(kind="any").invalid(_ONCE)
    if _has_health_check(was) and _has_health_check(now):
        port = spec.at("healthCheckNodePort")
        if port.old.value in assigned.NODE_PORTS:
            yield from port.depends_on("to the port that the cluster has allocated")
        else:
            yield from port.forbidden("field is immutable")


def _addresses(spec: Change) -> Findings:
    address = spec.at("clusterIP")
    is_headless = "None" in (address.old.text, address.new.text)
    if address.old.text == assigned.CLUSTER_IP and not is_headless:
        yield from address.depends_on("to the address that the cluster has allocated")
    else:
        yield from _each_once(spec.at("clusterIPs"), address)
    if not is_headless and address.difference():  # Else the family fails to match the address.
        yield from _each_once(spec.at("ipFamilies"), spec.at("ipFamilies"))
    policy = spec.new["ipFamilyPolicy"]
    for key, what in (("clusterIPs", "cluster IP"), ("ipFamilies", "IP family")):
        listed = spec.at(key)
        if policy.text != "SingleStack" and len(listed.new.texts) < len(listed.old.texts):
            detail = f"must be 'SingleStack' to release the secondary {what}"
            yield listed.refusal(invalid(policy, detail))


def _each_once(listed: Change, written: Change) -> Findings:
    for entry in listed.entries():
        if entry.difference():
            path = f"spec.{listed.new.key}[{entry.new.key}]"
            blamed = written if written.difference() else entry
            yield blamed.refusal(invalid(blamed.new, _ONCE, listed.new.value, path))
