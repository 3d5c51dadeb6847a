"""Checks IP addresses and ranges, and the kinds that hold nothing else."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_network

from krmfn.kube import names
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.wording import Findings, invalid, quoted, required, unmet
from krmfn.kube.resource import Field

ONE_FOR_EACH_FAMILY = "may specify no more than one IP for each IP family"

_LONG_GROUP = "[0-9a-fA-F]{5}"
_RESERVED = {
    "loopback range (127.0.0.0/8, ::1/128)": ["127.0.0.0/8", "::1/128"],
    "link-local range (169.254.0.0/16, fe80::/10)": ["169.254.0.0/16", "fe80::/10"],
    "link-local multicast range (224.0.0.0/24, ff02::/10)": [
        "224.0.0.0/24",
        *(f"ff{flags:x}2::/16" for flags in range(16)),
    ],
}


def parse(text: str) -> IPv4Address | IPv6Address | None:
    """Parses an address, or that of a CIDR. Like Go, it takes `::ffff:1.2.3.4` for IPv4."""
    if not (network := must.network(text.partition("/")[0])):
        return None
    address: IPv4Address | IPv6Address = network.network_address
    return getattr(address, "ipv4_mapped", None) or address


def family(text: str) -> str:
    """Returns "IPv4" or "IPv6", and an empty string for anything else."""
    address = parse(text)
    return f"IPv{address.version}" if address else ""


def endpoint_ip(text: str) -> str | None:
    """Checks an address that traffic is sent to."""
    address = parse(text)
    if (error := must.ip_address(text)) or not address:
        return error
    if address.is_unspecified:
        return f"may not be unspecified ({text})"
    for name, ranges in _RESERVED.items():
        if any(address in ip_network(cidr) for cidr in ranges):
            return f"may not be in the {name}"
    return None


def canonical_ip(text: str) -> str | None:
    """Checks an address in a newer API, which allows only one way to write it."""
    address = parse(text)
    if (error := must.ip_address(text)) or not address:
        return error
    if address.version == 4 and ":" in text:
        return "must not be an IPv4-mapped IPv6 address"
    if (address.version == 4 and text != str(address)) or re.search(_LONG_GROUP, text):
        return "must not have leading 0s"
    return None if text == str(address) else f"must be in canonical form ({quoted(str(address))})"


def canonical_cidr(text: str) -> str | None:
    if error := must.cidr(text):
        return error
    network, (written, _, length) = must.network(text), text.partition("/")
    if network.version == 6 and family(text) == "IPv4":
        return "must not have an IPv4-mapped IPv6 address"
    if length != str(network.prefixlen) or (network.version == 4 and canonical_ip(written)):
        return "must not have leading 0s in IP or prefix length"
    if parse(text) != network.network_address:
        return "must not have bits set beyond the prefix length"
    return None if text == str(network) else f"must be in canonical form ({quoted(str(network))})"


def service_cidr(item: Field) -> Findings:
    cidrs = item["spec"]["cidrs"]
    if not cidrs:
        yield required(cidrs, "at least one CIDR required")
    elif len(cidrs.texts) > 2:
        yield invalid(cidrs, "may only hold up to 2 values", {"CIDRs": cidrs.texts})
    elif len(cidrs.texts) == 2 and _is_one_family(cidrs.texts):
        detail = f"{ONE_FOR_EACH_FAMILY}, i.e 192.168.0.0/24 and 2001:db8::/64"
        yield invalid(cidrs, detail, {"CIDRs": cidrs.texts})


def _is_one_family(cidrs: list[str]) -> bool:
    return not any(map(must.cidr, cidrs)) and len(set(map(family, cidrs))) == 1


def ip_address(item: Field) -> Findings:
    name, parent = item["metadata"]["name"], item["spec"]["parentRef"]
    if name or item["metadata"]["generateName"]:
        yield from unmet(name, canonical_ip(name.text), name.text)
    if not parent.is_set:
        yield required(parent)


CHECKS = Checks(
    structs={"networking.v1.ServiceCIDR": service_cidr, "networking.v1.IPAddress": ip_address},
    constraints=[
        ("ServiceCIDRSpec", "cidrs", canonical_cidr),
        ("ParentReference", "group", names.dns_subdomain),
        ("ParentReference", "resource name namespace", names.path_segment),
    ],
    not_required={"IPAddressSpec": "parentRef"},
)
