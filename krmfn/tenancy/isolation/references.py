"""References to other namespaces that a controller follows without asking those."""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.kube import routes, services
from krmfn.kube.references import fields_at
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy.isolation.boundary import Boundary, Reach

_READS_SOURCE = "reads a source of"
_OF_FLUX = {
    "spec.targetNamespace": "deploys into",
    "spec.storageNamespace": "keeps its releases in",
    "spec.sourceRef.namespace": _READS_SOURCE,
    "spec.chartRef.namespace": _READS_SOURCE,
    "spec.chart.spec.sourceRef.namespace": _READS_SOURCE,
}
# By API group, the fields that name a namespace, and what happens there.
_NAMESPACES = {
    "kustomize.toolkit.fluxcd.io": _OF_FLUX,
    "helm.toolkit.fluxcd.io": _OF_FLUX,
    "notification.toolkit.fluxcd.io": {
        "spec.eventSources.*.namespace": "gets the events of",
        "spec.resources.*.namespace": "starts syncs in",
    },
    "monitoring.coreos.com": {"spec.namespaceSelector.matchNames.*": "has Prometheus scrape"},
    "operators.coreos.com": {"spec.targetNamespaces.*": "gives operators rights in"},
    "chaos-mesh.org": {"spec.selector.namespaces.*": "disrupts the pods of"},
    **{group: {"spec.routes.*.services.*.namespace": "routes into"} for group in routes.TRAEFIK},
}
# Each is NAMESPACE/NAME, and the ingress controller reads that object.
_READ_BY_NGINX = tuple(
    f"nginx.ingress.kubernetes.io/{name}"
    for name in ("auth-secret", "auth-tls-secret", "proxy-ssl-secret", "auth-proxy-set-headers")
)
# With these, a controller copies a Secret or a ConfigMap into other namespaces.
_COPIED = (
    "kubed.appscode.com/sync",
    "replicator.v1.mittwald.de/replicate-to",
    "replicator.v1.mittwald.de/replicate-to-matching",
    "reflector.v1.k8s.emberstack.com/reflection-auto-enabled",
)


def reaches(item: Resource, boundary: Boundary) -> Iterator[Reach]:
    if "." not in item.group and not item.annotations:  # Such as a plain Deployment.
        return
    for field, namespace, action in _mentions(item):
        is_offered = (action, namespace) == (_READS_SOURCE, "flux-system")  # By the platform.
        if boundary.is_foreign(namespace) and not is_offered:
            where = "other namespaces" if namespace == "*" else f"the namespace {namespace}"
            message = f"{item.kind} {item.name} {action} {where}"
            yield Reach(field, rules.FOREIGN_REFERENCE, message)


def _mentions(item: Resource) -> Iterator[tuple[Field, str, str]]:
    """Yields each field with the namespace that it means, or `*` for any, and what it does."""
    for path, action in _NAMESPACES.get(item.group, {}).items():
        yield from ((field, field.text, action) for field in fields_at(item, path))
    for annotation in item.at("metadata", "annotations"):
        if annotation.key in _READ_BY_NGINX:
            yield annotation, annotation.text.rpartition("/")[0], "has its controller read from"
        elif annotation.key in _COPIED and annotation.text != "false":
            yield from ((annotation, name, "is copied into") for name in _copied_to(annotation))
    if item.group == "monitoring.coreos.com":
        if (everywhere := item.at("spec", "namespaceSelector", "any")).value is True:
            yield everywhere, "*", "has Prometheus scrape"
    elif item.is_a("ReferenceGrant", routes.GATEWAY):
        # A Gateway needs a grant to serve the member's certificate.
        grantees = (entry for entry in item.at("spec", "from") if entry["kind"].text != "Gateway")
        yield from ((entry, entry["namespace"].text, "lets in") for entry in grantees)
    elif item.group == routes.ISTIO:
        yield from _of_mesh(item.at("spec"))


def _copied_to(annotation: Field) -> list[str]:
    if annotation.key.endswith("-auto-enabled"):
        listed = annotation.key.replace("-enabled", "-namespaces")
        annotation = annotation.resource.at("metadata", "annotations", listed)
    elif not annotation.key.endswith("/replicate-to"):
        return ["*"]
    return [name.strip() or "*" for name in annotation.text.split(",")]


def _of_mesh(spec: Field) -> Iterator[tuple[Field, str, str]]:
    """Istio applies a namespace's routing to the whole mesh, unless `exportTo` limits it."""
    if spec["exportTo"].texts != ["."] and spec.resource.kind in ("VirtualService", "ServiceEntry"):
        for host in spec["hosts"]:
            yield host, services.namespace_in(host.text), "redirects the mesh's calls to"
    if set(spec["gateways"].texts) - {"mesh"}:
        for host in fields_at(spec.resource, "spec.*.*.route.*.destination.host"):
            yield host, services.namespace_in(host.text), "routes into"
