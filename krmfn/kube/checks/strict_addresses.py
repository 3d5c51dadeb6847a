"""Refuses the addresses that programs read differently, as the gate StrictIPCIDRValidation does."""

from collections.abc import Iterable, Iterator

from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.addresses import canonical_cidr, canonical_ip
from krmfn.kube.checks.fields import Context
from krmfn.kube.checks.nodes import pod_cidrs
from krmfn.kube.checks.services import SOURCE_RANGES
from krmfn.kube.checks.types import Decoder
from krmfn.kube.checks.wording import Findings, invalid
from krmfn.kube.resource import Field

_FIELDS = {
    "core.v1.EndpointAddress": "ip",
    "core.v1.HostAlias": "ip",
    "core.v1.PodDNSConfig": "nameservers",
    "core.v1.ServiceSpec": "clusterIP clusterIPs externalIPs loadBalancerSourceRanges",
    "discovery.v1.Endpoint": "addresses",
    "networking.v1.IPBlock": "cidr except",
}


def check(parts: Iterable[tuple[str, Field]], context: Context) -> Findings:
    """An update may keep an address. One that cannot be parsed has its own finding."""
    stored = set()
    if old := context.old:
        decoder = Decoder(old, context.api.schema)
        decoder.visit(old.data, context.api.schema.type_of(old) or "any", ())
        stored = {text for _, text in _addresses(decoder.parts)}
    for field, text in _addresses(parts):
        if text not in stored and (error := _ambiguity(text)):
            yield invalid(field, error, text)


def _addresses(parts: Iterable[tuple[str, Field]]) -> Iterator[tuple[Field, str]]:
    for struct, part in parts:
        if struct == "core.v1.Service" and not part["spec"]["loadBalancerSourceRanges"]:
            ranges = part["metadata"]["annotations"][SOURCE_RANGES]
            yield from ((ranges, text.strip()) for text in ranges.text.split(","))
        elif struct == "core.v1.NodeSpec":
            yield from ((field, field.text) for field in pod_cidrs(part))
        elif struct in _FIELDS and part.resource.at("addressType").text != "FQDN":
            for field in (part[key] for key in _FIELDS[struct].split()):
                entries = field if type(field.value) is list else [field]
                yield from ((entry, entry.text.strip()) for entry in entries)


def _ambiguity(text: str) -> str | None:
    loose, strict = (must.cidr, canonical_cidr) if "/" in text else (must.ip_address, canonical_ip)
    error = None if loose(text) else strict(text)
    return None if error and "canonical form" in error else error
