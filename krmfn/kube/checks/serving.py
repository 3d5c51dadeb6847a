"""Explains a kind that the API server does not serve, or will stop serving."""

from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.core.suggest import did_you_mean
from krmfn.kube import versions
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.kube.schema import BUNDLED

# For each API version, the release that removed it. An entry with a kind overrides it.
_REMOVED_IN = {
    "admissionregistration.k8s.io/v1beta1 MutatingWebhookConfiguration": 22,
    "admissionregistration.k8s.io/v1beta1 ValidatingWebhookConfiguration": 22,
    "apiextensions.k8s.io/v1beta1": 22,
    "apiregistration.k8s.io/v1beta1": 22,
    "apps/v1beta1": 16,
    "apps/v1beta2": 16,
    "authentication.k8s.io/v1beta1 TokenReview": 22,
    "authorization.k8s.io/v1beta1": 22,
    "autoscaling/v2beta1": 25,
    "autoscaling/v2beta2": 26,
    "batch/v1beta1": 25,
    "certificates.k8s.io/v1beta1 CertificateSigningRequest": 22,
    "coordination.k8s.io/v1beta1 Lease": 22,
    "discovery.k8s.io/v1beta1": 25,
    "events.k8s.io/v1beta1": 25,
    "extensions/v1beta1": 16,
    "extensions/v1beta1 Ingress": 22,
    "flowcontrol.apiserver.k8s.io/v1beta1": 26,
    "flowcontrol.apiserver.k8s.io/v1beta2": 29,
    "flowcontrol.apiserver.k8s.io/v1beta3": 32,
    "networking.k8s.io/v1beta1 Ingress": 22,
    "networking.k8s.io/v1beta1 IngressClass": 22,
    "node.k8s.io/v1beta1": 25,
    "policy/v1beta1": 25,
    "rbac.authorization.k8s.io/v1beta1": 22,
    "scheduling.k8s.io/v1beta1": 22,
    "storage.k8s.io/v1beta1 CSIDriver": 22,
    "storage.k8s.io/v1beta1 CSINode": 22,
    "storage.k8s.io/v1beta1 CSIStorageCapacity": 27,
    "storage.k8s.io/v1beta1 StorageClass": 22,
    "storage.k8s.io/v1beta1 VolumeAttachment": 22,
}


class _Successor(NamedTuple):
    since: int  # The release that deprecated the kind.
    advice: str


# Kinds that give way to something other than a later version of themselves.
_SUCCESSORS = {
    "Endpoints": _Successor(33, "use an EndpointSlice of discovery.k8s.io/v1"),
    "PodSecurityPolicy": _Successor(21, "use Pod Security admission, by the Namespace's labels"),
}


def unknown_kind(resource: Resource, api: KubeAPI) -> Finding:
    """Returns the finding for a kind that is neither served nor defined by a CRD."""
    kind, version = resource.kind, resource.api_version
    is_built_in = resource.group in api.schema.groups or resource.group in BUNDLED.groups
    if "." in resource.group and not is_built_in:  # A custom resource's group must have a dot.
        message = f"cannot check {kind} of {version}: "
        message += "it is not built in, and its definition is not in the input"
        return resource.at("kind").breaks(rules.UNKNOWN_KIND, message)
    message = f"Kubernetes {api.version} does not serve {kind} in {version}"
    fix, removed = _replacement(resource, api), _removed_in(resource)
    if fix and removed and removed <= api.minor:
        message += f"; it was removed in 1.{removed}"
    elif since := _first_served(resource, api):
        message += f"; it is served from {since}"
        fix = fix or "name the cluster's version with --kubernetes, if it is newer"
    if fix:
        return resource.at("apiVersion").breaks(rules.UNSERVED_KIND, message, fix)
    hint = did_you_mean(kind, (name for _, name in api.served))
    return resource.at("kind").breaks(rules.UNSERVED_KIND, message + hint)


def deprecation(resource: Resource, api: KubeAPI) -> Finding | None:
    """Returns a warning if the server serves the kind with one."""
    head = f"{resource.api_version} {resource.kind} is deprecated"
    successor = _SUCCESSORS.get(resource.kind)
    if removed := _removed_in(resource):
        message = f"{head}, and removed in Kubernetes 1.{removed}"
    elif successor and api.minor >= successor.since:
        message = f"{head} since Kubernetes 1.{successor.since}"
    else:
        return None
    fix = _replacement(resource, api)
    return resource.at("apiVersion").breaks(rules.DEPRECATED_API, f"{message}; {fix}", fix)


def _removed_in(resource: Resource) -> int | None:
    version = resource.api_version
    return _REMOVED_IN.get(f"{version} {resource.kind}") or _REMOVED_IN.get(version)


def _replacement(resource: Resource, api: KubeAPI) -> str:
    if resource.kind in _SUCCESSORS and (resource.api_version == "v1" or _removed_in(resource)):
        return _SUCCESSORS[resource.kind].advice
    served = [version for version, kind in api.served if kind == resource.kind]
    others = [version for version in served if version != resource.api_version]
    # A beta gives way to the stable version of its own number, if there is one.
    stable = [version for version in others if resource.api_version.startswith(f"{version}beta")]
    return f"use apiVersion {' or '.join(stable or others)}" if others else ""


def _first_served(resource: Resource, api: KubeAPI) -> str | None:
    later = (version for version in versions.BUNDLED if versions.minor(version) > api.minor)
    key = f"{resource.api_version} {resource.kind}"
    return next((version for version in later if key in versions.load(version)["kinds"]), None)
