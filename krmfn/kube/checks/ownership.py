"""Checks the metadata that few manifests set: owners, finalizers and the generation."""

from krmfn.kube import names
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.wording import Findings, invalid, unmet
from krmfn.kube.resource import Field, Resource

_STANDARD_FINALIZERS = ("kubernetes", "orphan", "foregroundDeletion")
# Like custom kinds, these take a finalizer without a domain.
_ANY_FINALIZER = (
    "APIService CustomResourceDefinition Lease MutatingWebhookConfiguration PodDisruptionBudget "
    "RuntimeClass ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding "
    "ValidatingWebhookConfiguration"
)
# The server sets the generation of custom kinds, and of these.
_COUNTED = (
    "CronJob CustomResourceDefinition DaemonSet Deployment DeviceClass EndpointSlice FlowSchema "
    "Ingress IngressClass Job MutatingWebhookConfiguration NetworkPolicy Pod PodDisruptionBudget "
    "PodTemplate PriorityClass PriorityLevelConfiguration ReplicaSet ReplicationController "
    "ResourceSlice StatefulSet ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding "
    "ValidatingWebhookConfiguration"
)


def check(resource: Resource, *, built_in: bool) -> Findings:
    metadata = resource.at("metadata")
    yield from _owners(metadata["ownerReferences"])
    is_lenient = resource.kind in _ANY_FINALIZER.split() or resource.is_a("Event")
    listed = metadata["finalizers"]
    for entry in listed:
        yield from unmet(entry, names.qualified_name(entry.text), entry.text, "metadata.finalizers")
        if built_in and not is_lenient:
            yield from unmet(entry, finalizer_domain(entry.text), entry.text)
    if {"orphan", "foregroundDeletion"} <= set(listed.texts):
        yield invalid(listed, "finalizer orphan and foregroundDeletion cannot be both set")
    if built_in and resource.kind not in _COUNTED.split():
        yield from unmet(metadata["generation"], must.not_negative(metadata["generation"].number))


def finalizer_domain(name: str) -> str | None:
    if "/" in name or name in _STANDARD_FINALIZERS:
        return None
    return "name is neither a standard finalizer name nor is it fully qualified"


def _owners(owners: Field) -> Findings:
    path, controller = "metadata.ownerReferences", None
    for owner in owners:
        version = owner["apiVersion"]
        if version.text.count("/") > 1 or not version.text.rpartition("/")[2]:
            yield invalid(version, "version must not be empty", version.text, f"{path}.apiVersion")
        for key in ("kind", "name", "uid"):
            if not owner[key]:
                yield invalid(owner[key], "must not be empty", "", f"{path}.{key}")
        if owner["kind"].text == "Event" and version.text in ("v1", "/v1"):
            yield invalid(owner, "/v1, Kind=Event is disallowed from being an owner", path=path)
        if owner["controller"] and controller is None:
            controller = owner
        elif controller and owner["controller"] and owner.value != controller.value:
            # The server has removed exact copies before it looks.
            detail = 'Only one reference can have Controller set to true. Found "true" in '
            detail += f"references for {_named(controller)} and {_named(owner)}"
            yield invalid(owner["controller"], detail, owners.value, path)


def _named(owner: Field) -> str:
    return f"{owner['kind'].text}/{owner['name'].text}"
