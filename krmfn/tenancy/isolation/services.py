"""Services that take an address, or that lead to other pods than the member's."""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.kube import services
from krmfn.kube.references import fields_at
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy.isolation.boundary import Boundary, Reach

# The ranges from which clusters number their pods, Services and nodes.
_PRIVATE = (
    *("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7"),
    *("127.0.0.0/8", "169.254.0.0/16", "::1/128", "fe80::/10"),
)
_ADDRESSED = ("Service", "Gateway")
_ENDPOINTS = {
    ("", "Endpoints"): ("subsets.*.addresses.*.ip", "subsets.*.notReadyAddresses.*.ip"),
    ("discovery.k8s.io", "EndpointSlice"): ("endpoints.*.addresses.*",),
}


def reaches(item: Resource, boundary: Boundary) -> Iterator[Reach]:
    for field, address in services.chosen_addresses(item) if item.kind in _ADDRESSED else ():
        if not boundary.has_list(rules.ALLOWED_EXTERNAL_IPS):
            message = f"{item.kind} {item.name} takes the traffic for {address}"
            yield Reach(field, rules.EXTERNAL_IP, message)
    if item.is_a("Service") and services.is_alias(item) and item.name in boundary.routed:
        yield from _target(item.at("spec", "externalName"), boundary)
    for path in _ENDPOINTS.get((item.group, item.kind), ()):
        for target in fields_at(item, path):
            yield from _target(target, boundary)


def _target(target: Field, boundary: Boundary) -> Iterator[Reach]:
    host = target.text.lower().rstrip(".")
    if services.is_in(host, _PRIVATE) or host == "localhost" or host.endswith(".internal"):
        where = "which may be a node or another member's pod"
    elif boundary.is_foreign(namespace := services.namespace_in(host)):
        where = f"in the namespace {namespace}"
    else:
        return
    item = target.resource
    yield Reach(target, rules.FOREIGN_BACKEND, f"{item.kind} {item.name} leads to {host}, {where}")
