"""The node ports that Services ask for, which a whole cluster shares."""

from krmfn.kube.resource import Field, Resource

NODE_PORTS = range(30000, 32768)
PORT_ALLOCATED = "provided port is already allocated"


def explicit_node_ports(resource: Resource) -> list[Field]:
    """Returns the nodePort fields that a Service sets, and none for any other object."""
    spec = resource.at("spec") if resource.is_a("Service") else None
    if spec is None or spec["type"].text not in ("NodePort", "LoadBalancer"):
        return []
    return [port["nodePort"] for port in spec["ports"] if port["nodePort"].number]
