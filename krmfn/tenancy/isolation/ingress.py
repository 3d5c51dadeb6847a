"""Routes that take more than their own hostnames from a shared controller."""

import re
from collections.abc import Iterator

from krmfn.core import rules
from krmfn.kube import hostnames, routes
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy.isolation.boundary import Boundary, Reach

# The annotations of ingress-nginx, NGINX and the two HAProxy controllers that take raw config.
_SNIPPET = (
    r"(?:.*ingress\.kubernetes\.io|nginx\.org|haproxy\.org|haproxy-ingress\.github\.io)/"
    r"(?:.*-snippets?|config-(?:backend|frontend))"
)
# These classes give each Ingress an address of its own, unless it joins a group.
_UNSHARED_CLASSES = ("alb", "gce", "gce-internal", "tailscale")
_GROUP = "alb.ingress.kubernetes.io/group.name"


def reaches(item: Resource, boundary: Boundary) -> Iterator[Reach]:
    for field in _without_hostname(item, boundary):
        message = f"{item.kind} {item.name} takes requests for any hostname"
        yield Reach(field, rules.ANY_HOSTNAME, message)
    if item.kind in ("Ingress", "Service"):
        for annotation in item.at("metadata", "annotations"):
            if annotation.text.strip() and re.fullmatch(_SNIPPET, annotation.key):
                message = f"{annotation.key} adds to the configuration of the ingress controller"
                yield Reach(annotation, rules.INGRESS_SNIPPET, message)


def _without_hostname(item: Resource, boundary: Boundary) -> Iterator[Field]:
    if item.is_a("Ingress", "networking.k8s.io"):
        yield from _of_ingress(item) if _shares_its_address(item) else ()
    elif item.group == routes.GATEWAY and item.kind in ("HTTPRoute", "GRPCRoute", "TLSRoute"):
        for parent in () if item.at("spec", "hostnames") else item.at("spec", "parentRefs"):
            if parent["kind"].text != "Service" and boundary.is_foreign(parent["namespace"].text):
                yield parent
    elif item.is_a("VirtualService", routes.ISTIO):
        gateways = (name.rpartition("/")[0] for name in item.at("spec", "gateways").texts)
        if any(map(boundary.is_foreign, gateways)):
            yield from (host for host in item.at("spec", "hosts") if host.text == "*")
    elif item.kind == "IngressRoute" and item.group in routes.TRAEFIK:
        named = {claim.field.path for claim in hostnames.claims(item)}
        matches = (route["match"] for route in item.at("spec", "routes"))
        yield from (match for match in matches if match.path not in named)


def _of_ingress(item: Resource) -> Iterator[Field]:
    """Beside rules, a default backend serves the other paths of their hosts."""
    listed, default = item.at("spec", "rules"), item.at("spec", "defaultBackend")
    if default and not listed:
        yield default
    yield from (rule for rule in listed if not rule["host"] and (rule["http"] or default))


def _shares_its_address(item: Resource) -> bool:
    chosen = {field.text for field in routes.ingress_classes(item)}
    return _GROUP in item.annotations or not chosen or not chosen.issubset(_UNSHARED_CLASSES)
