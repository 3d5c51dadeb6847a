"""A Service's defaults, and what a cluster with only IPv4 allocates to it."""

from krmfn.core.data import Data
from krmfn.kube.api import KubeAPI
from krmfn.kube.defaults import assigned
from krmfn.kube.defaults.edits import patched, without

_OTHER_FAMILY = {"IPv4": "IPv6", "IPv6": "IPv4"}


def port(given: Data, _: KubeAPI) -> Data:
    return given | {"targetPort": given["targetPort"] or given["port"]}


def spec_defaults(spec: Data, _: KubeAPI) -> Data:
    kind = spec["type"]
    defaults: Data = {}
    if kind in ("ClusterIP", "NodePort", "LoadBalancer"):
        defaults["internalTrafficPolicy"] = "Cluster"
        if kind != "ClusterIP" or "externalIPs" in spec:
            defaults["externalTrafficPolicy"] = "Cluster"
    if kind == "LoadBalancer":
        defaults["allocateLoadBalancerNodePorts"] = True
    if spec["sessionAffinity"] == "ClientIP":
        defaults["sessionAffinityConfig"] = {"clientIP": {"timeoutSeconds": 10800}}
    elif spec["sessionAffinity"] == "None":
        spec = without(spec, ("sessionAffinityConfig",))
    return patched(defaults, spec)


def allocated(service: Data) -> Data:
    """Returns a defaulted Service with the addresses, families and node ports that it lacks.

    What it has stays, so this serves an update too, once the old values are carried over.
    """
    spec = service["spec"]
    if "clusterIP" in spec:
        spec = {"clusterIPs": [spec["clusterIP"]]} | spec
    if spec["type"] != "ExternalName":
        spec = _with_node_ports(_with_addresses(spec))
    return service | {"spec": spec}


def _with_addresses(spec: Data) -> Data:
    addresses = spec.get("clusterIPs", [])
    # With no address and no selector, a Service is not bound to the cluster's families.
    is_unbound = spec.get("clusterIP") == "None" and "selector" not in spec
    policy = spec.get("ipFamilyPolicy", "RequireDualStack" if is_unbound else "SingleStack")
    families = spec.get("ipFamilies", [])
    implied = ["IPv6" if ":" in address else "IPv4" for address in addresses if address != "None"]
    families = [*families, *implied[len(families) :]] or ["IPv4"]
    if is_unbound and policy != "SingleStack" and len(families) == 1:
        families.append(_OTHER_FAMILY.get(families[0], "IPv4"))
    if not addresses:
        spec = spec | {"clusterIP": assigned.CLUSTER_IP, "clusterIPs": [assigned.CLUSTER_IP]}
    return spec | {"ipFamilies": families, "ipFamilyPolicy": policy}


def _with_node_ports(spec: Data) -> Data:
    ports, is_balanced = spec.get("ports", []), spec["type"] == "LoadBalancer"
    taken = {entry.get("nodePort") for entry in ports} | {spec.get("healthCheckNodePort")}
    free = assigned.node_ports(taken)
    if ports and (spec["type"] == "NodePort" or (is_balanced and _allocates(spec))):
        # The protocols of one port share a node port, which is the first that is stated.
        shared = {entry["port"]: entry["nodePort"] for entry in ports[::-1] if "nodePort" in entry}
        for entry in ports:
            if entry["port"] not in shared:
                shared[entry["port"]] = next(free)
        spec = spec | {"ports": [{"nodePort": shared[entry["port"]]} | entry for entry in ports]}
    if is_balanced and spec["externalTrafficPolicy"] == "Local":
        spec = {"healthCheckNodePort": next(free)} | spec
    return spec


def _allocates(spec: Data) -> bool:
    return bool(spec.get("allocateLoadBalancerNodePorts"))
