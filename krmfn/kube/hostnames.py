"""The hostnames that objects claim, and which of them overlap."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from krmfn.kube import services
from krmfn.kube.references import fields_at
from krmfn.kube.resource import Field, Resource
from krmfn.kube.routes import GATEWAY, ISTIO, OPENSHIFT, TRAEFIK

_Owner = TypeVar("_Owner")

# By API group, the fields whose hostnames get requests or a DNS record.
_SERVED = {
    "networking.k8s.io": ("spec.rules.*.host",),
    GATEWAY: ("spec.hostnames.*",),
    OPENSHIFT: ("spec.host",),
    "projectcontour.io": ("spec.virtualhost.fqdn",),
    "k8s.nginx.org": ("spec.host",),
    "getambassador.io": ("spec.hostname",),
    "externaldns.k8s.io": ("spec.endpoints.*.dnsName",),
}
# And those that get a certificate or a listener. Members often share a wildcard here.
_CERTIFIED = {
    "networking.k8s.io": ("spec.tls.*.hosts.*",),
    GATEWAY: ("spec.listeners.*.hostname",),
    "gateway.networking.x-k8s.io": ("spec.listeners.*.hostname",),
}
# Each is a list with commas.
_ANNOTATIONS = (
    "external-dns.alpha.kubernetes.io/hostname",
    "external-dns.alpha.kubernetes.io/internal-hostname",
    "nginx.ingress.kubernetes.io/server-alias",
)
_TRAEFIK_HOSTS = r"\bHost(?:SNI)?\(([^)]*)\)"


class Claim(NamedTuple):
    field: Field
    host: str  # In lower case, and with no dot at its end.
    is_served: bool  # If not, it is only that of a certificate or a listener.
    is_deep: bool  # As a wildcard, its `*` stands for one label or more, and not for just one.

    @property
    def is_wildcard(self) -> bool:
        return self.host.startswith("*.")


def claims(item: Resource) -> list[Claim]:
    has_no_field = "." not in item.group or item.is_a("NetworkPolicy", "networking.k8s.io")
    if has_no_field and item.annotations.keys().isdisjoint(_ANNOTATIONS):  # As most objects.
        return []
    written = [(field, field.text, True) for field in _fields(item, _SERVED)]
    written += ((field, field.text, False) for field in _certified(item))
    written += ((field, host, True) for field, host in _spelt_otherwise(item))
    is_deep = item.group not in ("networking.k8s.io", OPENSHIFT)
    return [
        Claim(field, host, is_served, is_deep)
        for field, text, is_served in written
        if (host := text.strip().lower().rstrip(".")) not in ("", "*")
    ]


def is_standard(claim: Claim) -> bool:
    """Whether it is a host of an Ingress or of a Gateway API route."""
    in_spec = claim.field.path[:2] in (("spec", "rules"), ("spec", "tls"), ("spec", "hostnames"))
    return in_spec and claim.field.resource.group in ("networking.k8s.io", GATEWAY)


def _fields(item: Resource, paths: Mapping[str, tuple[str, ...]]) -> list[Field]:
    return [field for path in paths.get(item.group, ()) for field in fields_at(item, path)]


def _certified(item: Resource) -> list[Field]:
    """A member's own Issuer may sign any name, because no one else trusts it."""
    if not item.is_a("Certificate", "cert-manager.io"):
        return _fields(item, _CERTIFIED)
    is_shared = item.at("spec", "issuerRef", "kind").text == "ClusterIssuer"
    names = item.at("spec", "dnsNames") if is_shared else ()
    return [name for name in names if "." in name.text and not services.namespace_in(name.text)]


def _spelt_otherwise(item: Resource) -> Iterator[tuple[Field, str]]:
    for key in filter(item.annotations.__contains__, _ANNOTATIONS):
        listed = item.at("metadata", "annotations", key)
        yield from ((listed, host) for host in listed.text.split(","))
    if item.group == OPENSHIFT and item.at("spec", "wildcardPolicy").text == "Subdomain":
        domain = item.at("spec", "host").text.partition(".")[2]
        yield item.at("spec", "wildcardPolicy"), f"*.{domain}"
    elif item.group in TRAEFIK:
        for match in fields_at(item, "spec.routes.*.match"):
            hosts = ",".join(re.findall(_TRAEFIK_HOSTS, match.text)).split(",")
            yield from ((match, host.strip(' `"')) for host in hosts)
    elif item.is_a("VirtualService", ISTIO) and set(item.at("spec", "gateways").texts) - {"mesh"}:
        # A name with no dot is one of the namespace's Services.
        yield from ((host, host.text) for host in item.at("spec", "hosts") if "." in host.text)
    elif item.is_a("DomainMapping", "serving.knative.dev"):
        yield item.at("metadata", "name"), item.name


class Index(Generic[_Owner]):
    """Finds the claims that overlap with one. It keeps one of each owner for each hostname."""

    def __init__(self, owned: Iterable[tuple[_Owner, Claim]]) -> None:
        self._by_key: dict[tuple[str, str], dict[_Owner, Claim]] = {}
        for owner, claim in owned:
            above = domains(claim)
            keys = [("is", claim.host), *(("below", domain) for domain in above)]
            keys += (("just below", domain) for domain in above[:1])
            if claim.is_wildcard and claim.is_deep:
                keys.append(("all of", claim.host[2:]))
            for key in keys:
                self._by_key.setdefault(key, {}).setdefault(owner, claim)

    def rivals(self, claim: Claim, owner: _Owner, most: int) -> dict[_Owner, Claim]:
        """Returns the first `most` other owners, each with its claim."""
        above = domains(claim)
        keys = [("is", claim.host), *(("is", f"*.{domain}") for domain in above[:1])]
        keys += (("all of", domain) for domain in above)
        if claim.is_wildcard:
            keys.append(("below" if claim.is_deep else "just below", claim.host[2:]))
        found: dict[_Owner, Claim] = {}
        for key in keys:
            for other, rival in islice(self._by_key.get(key, {}).items(), most + 1):
                if other != owner and len(found) < most:
                    found.setdefault(other, rival)
        return found


def domains(claim: Claim) -> list[str]:
    """Returns the domains above the host, the nearest first. No name has more than 127 labels."""
    labels = claim.host.split(".")[-127:]
    return [".".join(labels[start:]) for start in range(1, len(labels))]
