"""Objects that have a controller act with its own rights, which are more than a member's."""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy.isolation.boundary import Boundary, Reach

_ARGO = "argoproj.io"
_FLUX = (
    ("kustomize.toolkit.fluxcd.io", "Kustomization"),
    ("helm.toolkit.fluxcd.io", "HelmRelease"),
    ("fluxcd.controlplane.io", "ResourceSet"),
)
# What an object of these kinds does, whatever it says.
_POWERS = {
    ("helm.cattle.io", "HelmChart"): "installs a chart as cluster-admin",
    ("operators.coreos.com", "Subscription"): "installs an operator, with the rights it asks for",
    (
        "operators.coreos.com",
        "ClusterServiceVersion",
    ): "runs an operator, with the rights it asks for",
    ("kubernetes.m.crossplane.io", "Object"): "applies any object, with the provider's rights",
    ("helm.m.crossplane.io", "Release"): "installs a chart, with the provider's rights",
    ("kyverno.io", "PolicyException"): "exempts objects from the cluster's policies",
    ("policies.kyverno.io", "PolicyException"): "exempts objects from the cluster's policies",
    ("k8s.cni.cncf.io", "NetworkAttachmentDefinition"): "attaches pods to the nodes' networks",
    ("cilium.io", "CiliumLocalRedirectPolicy"): "redirects the traffic of a node",
    ("cilium.io", "CiliumEnvoyConfig"): "configures the proxy that a node's pods share",
}


def reaches(item: Resource, boundary: Boundary) -> Iterator[Reach]:
    kind, subject = (item.group, item.kind), f"{item.kind} {item.name}"
    if kind in _POWERS:
        yield Reach(item.at("spec"), rules.CONTROLLER_RIGHTS, f"{subject} {_POWERS[kind]}")
    elif kind in _FLUX:
        spec = item.at("spec")
        if not (spec["serviceAccountName"] or spec["kubeConfig"]):
            message = f"{subject} names no ServiceAccount, so Flux applies it with its own rights"
            yield Reach(spec, rules.CONTROLLER_RIGHTS, message, "set spec.serviceAccountName")
    elif kind == (_ARGO, "Application"):
        yield from _application(item.at("spec"), boundary)
    elif kind == (_ARGO, "ApplicationSet"):
        yield from _application(item.at("spec", "template", "spec"), boundary)
        if patch := item.at("spec", "templatePatch"):
            message = f"the templatePatch of {subject} can send its Applications anywhere"
            yield Reach(patch, rules.CONTROLLER_RIGHTS, message, "write it into the template")


def _application(spec: Field, boundary: Boundary) -> Iterator[Reach]:
    """Only its project limits an Application, and `default` starts with no limits."""
    project, namespace = spec["project"], spec["destination"]["namespace"]
    if project.text in ("", "default") or "{{" in project.text:
        message = "outside a project of the member's, Argo CD deploys anything, anywhere"
        yield Reach(spec, rules.CONTROLLER_RIGHTS, message, "name the member's AppProject")
    if boundary.is_foreign(namespace.text):
        message = f"Argo CD deploys this into the namespace {namespace.text}"
        yield Reach(namespace, rules.CONTROLLER_RIGHTS, message, "deploy into your own namespace")
