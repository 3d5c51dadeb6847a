"""Checks Endpoints and EndpointSlices."""

from krmfn.core.data import format_path
from krmfn.kube import names
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks import wording
from krmfn.kube.checks.addresses import endpoint_ip, family
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.wording import Findings, at_most, duplicate, invalid, required, unmet
from krmfn.kube.resource import Field


def subset(field: Field) -> Findings:
    if not (field["addresses"] or field["notReadyAddresses"]):
        yield required(field, "must specify `addresses` or `notReadyAddresses`")
    for address in (*field["addresses"], *field["notReadyAddresses"]):
        yield from unmet(address["ip"], endpoint_ip(address["ip"].text), address["ip"].text)
    ports = list(field["ports"])
    for port in ports:
        if len(ports) > 1 and not port["name"]:
            yield required(port["name"])
        yield from unmet(port["port"], must.port_number(port["port"].number), port["port"].number)


def endpoint_slice(item: Field) -> Findings:
    yield from at_most(item["endpoints"], 1000)
    for endpoint in item["endpoints"]:
        yield from _addresses(endpoint["addresses"], item["addressType"].text)
        if endpoint["hostname"].is_set:
            yield from unmet(endpoint["hostname"], names.dns_label(endpoint["hostname"].text))
        yield from _hints(endpoint["hints"]["forZones"], names.label_value)
        yield from _hints(endpoint["hints"]["forNodes"], names.dns_subdomain)
    yield from at_most(item["ports"], 20000)
    yield from _same_names(item["ports"])
    for protocol in (port["protocol"] for port in item["ports"]):
        if protocol.value == "":
            yield wording.unsupported(protocol, ("SCTP", "TCP", "UDP"))


def _addresses(addresses: Field, kind: str) -> Findings:
    if not addresses:
        yield required(addresses, "must contain at least 1 address")
    yield from at_most(addresses, 100)
    for address in addresses:
        if kind == "FQDN":
            yield from _domain_name(address)
        elif kind in ("IPv4", "IPv6"):
            if error := endpoint_ip(address.text):
                yield invalid(address, error, address.text)
            elif family(address.text) != kind:
                yield invalid(
                    address, f"must be an {kind} address", path=format_path(addresses.path)
                )


def _domain_name(field: Field) -> Findings:
    name = field.text.removesuffix(".")
    if not field:
        yield required(field)
    elif error := names.dns_subdomain(name):
        yield invalid(field, error, name)
    elif "." not in name:
        yield invalid(
            field, "should be a domain with at least two segments separated by dots", name
        )
    else:
        for label in name.split("."):
            yield from unmet(field, names.dns_label(label), label)


def _hints(hints: Field, rule: must.Constraint) -> Findings:
    yield from at_most(hints, 8)
    yield from _same_names(hints)
    for name in (hint["name"] for hint in hints):
        yield from unmet(name, rule(name.text), name.text)


def _same_names(entries: Field) -> Findings:
    """Two entries without a name count too."""
    seen = set()
    for name in (entry["name"] for entry in entries):
        if name.text in seen:
            yield duplicate(name, name.text)
        seen.add(name.text)


CHECKS = Checks(
    structs={"core.v1.EndpointSubset": subset, "discovery.v1.EndpointSlice": endpoint_slice},
    constraints=[
        ("EndpointAddress", "hostname", names.dns_label),
        ("EndpointAddress Endpoint", "nodeName", names.dns_subdomain),
        ("EndpointPort", "name", names.dns_label),
        ("EndpointPort", "appProtocol", names.qualified_name),
    ],
    not_required={"EndpointSlice": "endpoints", "Endpoint": "addresses", "EndpointAddress": "ip"},
    by_hand=("ForZone", "ForNode"),
    never_empty="appProtocol nodeName",
)
