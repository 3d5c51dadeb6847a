"""The Services that an Ingress or a route sends requests to."""

from collections.abc import Iterator
from typing import NamedTuple

from krmfn.kube import services
from krmfn.kube.needs import Need, named
from krmfn.kube.references import fields_at
from krmfn.kube.resource import Field, Resource

GATEWAY = "gateway.networking.k8s.io"
ISTIO = "networking.istio.io"
OPENSHIFT = "route.openshift.io"
TRAEFIK = ("traefik.io", "traefik.containo.us")

# By API group, the mappings that have a backend's `name`.
_BACKENDS = {
    "networking.k8s.io": (
        "spec.defaultBackend.service",
        "spec.rules.*.http.paths.*.backend.service",
    ),
    GATEWAY: ("spec.rules.*.backendRefs.*", "spec.rules.*.filters.*.requestMirror.backendRef"),
    OPENSHIFT: ("spec.to", "spec.alternateBackends.*"),
    **dict.fromkeys((*TRAEFIK, "projectcontour.io"), ("spec.routes.*.services.*",)),
}


class Backend(NamedTuple):
    service: Need
    port: Field  # A number or a name. If it is not set, any port will do.

    def ports_in(self, service: Resource) -> list[Field]:
        """Returns the ports of the Service that it may mean."""
        ports, wanted = list(service.at("spec", "ports")), str(self.port.value)
        if not self.port:
            return ports
        if by_name := [port for port in ports if port["name"].text == wanted]:
            return by_name
        if self.port.resource.group != OPENSHIFT:
            return [port for port in ports if str(port["port"].value) == wanted]
        # A Route's number is the pods' port, which a named target may stand for.
        targets = ((port, services.target(port)) for port in ports if wanted.isdigit())
        return [port for port, target in targets if target.text or str(target.value) == wanted]


def backends(item: Resource) -> Iterator[Backend]:
    """Leaves out a backend that is no Service, and one whose weight is zero."""
    for path in _BACKENDS.get(item.group, ()):
        for entry in fields_at(item, path):
            is_service = entry["kind"].text in ("", "Service") and not entry["group"]
            if is_service and entry["name"].text and entry["weight"].value != 0:
                need = named(entry["name"], "Service", namespace=entry["namespace"].text or None)
                yield Backend(need._replace(effect="its requests fail"), _port(entry))


def ingress_classes(ingress: Resource) -> list[Field]:
    """Returns the fields that name its class: the current one, and the older annotation."""
    older = ingress.at("metadata", "annotations", "kubernetes.io/ingress.class")
    return [field for field in (ingress.at("spec", "ingressClassName"), older) if field.is_set]


def _port(entry: Field) -> Field:
    if entry.resource.group == OPENSHIFT:
        return entry.resource.at("spec", "port", "targetPort")
    port = entry["port"]
    return port["number"] or port["name"] if port.mapping else port
