"""What the API server does to a new object between decoding it and validating admission.

That is the work of the default mutating plugins that need no state, and of each kind's registry.
"""

from collections.abc import Callable

from krmfn.core.data import Data, dig, dig_list, dig_map
from krmfn.kube.api import KubeAPI
from krmfn.kube.defaults import assigned, derived, new_pod, services, workloads
from krmfn.kube.defaults.codec import Codec
from krmfn.kube.defaults.edits import patched, without
from krmfn.kube.pods import TEMPLATE_GENERATION
from krmfn.kube.resource import Resource
from krmfn.kube.schema import OBJECT_META
from krmfn.kube.volumes import DATA_SOURCES

_SERVER_FIELDS = "creationTimestamp deletionGracePeriodSeconds deletionTimestamp selfLink uid"
_NAME_LIMIT = 63
_WITH_GENERATION = """
    CronJob CustomResourceDefinition DaemonSet Deployment DeviceClass EndpointSlice FlowSchema
    Ingress IngressClass Job MutatingWebhookConfiguration NetworkPolicy PodDisruptionBudget
    PodTemplate PriorityClass PriorityLevelConfiguration ReplicaSet ReplicationController
    ResourceSlice StatefulSet ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding
    ValidatingWebhookConfiguration
"""


def prepared(item: Resource, api: KubeAPI) -> Data:
    """Returns a defaulted object as validating admission sees it."""
    if struct := api.schema.type_of(item):
        if item.kind.endswith("Review") or item.kind == "Binding":  # These are not stored.
            return item.data | {"metadata": Codec.of(api).struct(_wiped(item, api), OBJECT_META)}
        data = _with_identity(item, api)
        status = api.schema.structs[struct].get("status")
        if status and item.kind not in ("Node", "ServiceCIDR"):
            data["status"] = Codec.of(api).struct({}, status)
        return _BY_KIND[item.kind](data, api) if item.kind in _BY_KIND else data
    if api.defines(item):
        dropped = ("status",) if api.has_custom_status(item) else ()
        return without(_with_identity(item, api), dropped)
    return item.data


def _wiped(item: Resource, api: KubeAPI) -> Data:
    """Returns the metadata without what a request may not set."""
    metadata = without(dig_map(item.data, "metadata"), _SERVER_FIELDS.split())
    return metadata if api.is_namespaced(item) else without(metadata, ("namespace",))


def _with_identity(item: Resource, api: KubeAPI) -> Data:
    metadata = _wiped(item, api) | {"uid": assigned.UID, "creationTimestamp": assigned.TIMESTAMP}
    if not item.name and (prefix := item.at("metadata", "generateName").text):
        metadata["name"] = prefix[: _NAME_LIMIT - len(assigned.NAME_SUFFIX)] + assigned.NAME_SUFFIX
    is_counted = item.kind in _WITH_GENERATION.split() or (item.kind == "Pod" and api.minor >= 33)
    if is_counted or api.defines(item):
        metadata["generation"] = 1
    return item.data | {"metadata": with_distinct_owners(metadata)}


def with_distinct_owners(metadata: Data) -> Data:
    owners = {repr(owner): owner for owner in dig_list(metadata, "ownerReferences")}
    return metadata | {"ownerReferences": list(owners.values())} if owners else metadata


def _protected(item: Data, finalizer: str) -> Data:
    return _including(item, "metadata", "finalizers", f"kubernetes.io/{finalizer}-protection")


def _including(item: Data, part: str, field: str, entry: object) -> Data:
    entries = item[part].get(field, [])
    return item if entry in entries else patched(item, {part: {field: [*entries, entry]}})


def _api_service(service: Data, _: KubeAPI) -> Data:
    if "service" in service["spec"]:
        return service
    condition = {
        "type": "Available",
        "status": "True",
        "reason": "Local",
        "message": "Local APIServices are always available",
        "lastTransitionTime": assigned.TIMESTAMP,
    }
    return service | {"status": {"conditions": [condition]}}


def _certificate_request(request: Data, _: KubeAPI) -> Data:
    requester = {"username": assigned.USERNAME, "groups": [assigned.USERNAME], "uid": assigned.UID}
    return request | {"spec": without(request["spec"], ("extra",)) | requester}


def _claim(claim: Data, _: KubeAPI) -> Data:
    return _protected(with_data_sources(claim), "pvc") | {"status": {}}


def with_data_sources(claim: Data, *, is_any_kind: bool = False) -> Data:
    """Each field for a data source fills in the other. The older one ignores most kinds."""
    spec = claim["spec"]
    source, reference = spec.get("dataSource"), spec.get("dataSourceRef")
    if source and not reference:
        is_known = is_any_kind or (source["apiGroup"] or "", source["kind"]) in DATA_SOURCES
        spec = spec | {"dataSourceRef": source} if is_known else without(spec, ("dataSource",))
    elif reference and not source and not reference.get("namespace"):
        spec = spec | {"dataSource": without(reference, ("namespace",))}
    return claim | {"spec": spec}


def _daemon_set(given: Data, _: KubeAPI) -> Data:
    stated = dig(given, "metadata", "annotations", TEMPLATE_GENERATION)
    if stated.strip("0") and not stated.startswith("-"):
        return given
    return patched(given, {"metadata": {"annotations": {TEMPLATE_GENERATION: "1"}}})


def _endpoint_slice(given: Data, _: KubeAPI) -> Data:
    endpoints = [without(entry, ("deprecatedTopology",)) for entry in given["endpoints"] or ()]
    return given | {"endpoints": endpoints} if endpoints else given


def _job(job: Data, _: KubeAPI) -> Data:
    labels = job["metadata"].get("labels")
    is_shared = labels is not None and labels is dig(job, "spec", "template", "metadata", "labels")
    return workloads.with_generated_selector(job, shares_labels=is_shared)


def _namespace(namespace: Data, api: KubeAPI) -> Data:
    return _including(derived.namespace(namespace, api), "spec", "finalizers", "kubernetes")


def _node(node: Data, api: KubeAPI) -> Data:
    gated = {"features": "SupplementalGroupsPolicy", "runtimeHandlers": "RecursiveReadOnlyMounts"}
    dropped = [key for key, gate in gated.items() if key in node["status"] and not api.has(gate)]
    status = without(node["status"], ("config", *dropped))
    node = node | {"spec": without(node["spec"], ("configSource",)), "status": status}
    taint = {"key": "node.kubernetes.io/not-ready", "effect": "NoSchedule"}
    is_tainted = any(taint.items() <= entry.items() for entry in node["spec"].get("taints", ()))
    return node if is_tainted else _including(node, "spec", "taints", taint)


def _service_account(account: Data, _: KubeAPI) -> Data:
    secrets = [{"name": ref["name"]} if "name" in ref else {} for ref in account.get("secrets", ())]
    return account | {"secrets": secrets} if secrets else account


def _volume(volume: Data, _: KubeAPI) -> Data:
    status = {"status": {"lastPhaseTransitionTime": assigned.TIMESTAMP}}
    return patched(_protected(volume, "pv"), status)


ON_EVERY_WRITE: dict[str, Callable[[Data, KubeAPI], Data]] = {
    "EndpointSlice": _endpoint_slice,
    "ServiceAccount": _service_account,
}
_BY_KIND = ON_EVERY_WRITE | {
    "APIService": _api_service,
    "CertificateSigningRequest": _certificate_request,
    "CustomResourceDefinition": derived.BY_STRUCT["apiextensions.v1.CustomResourceDefinition"],
    "DaemonSet": _daemon_set,
    "Job": _job,
    "LimitRange": lambda given, _: patched({"metadata": {"name": assigned.UID}}, given),
    "Namespace": _namespace,
    "Node": _node,
    "PersistentVolume": _volume,
    "PersistentVolumeClaim": _claim,
    "Pod": new_pod.prepared,
    "Service": lambda service, _: services.allocated(service),
    "VolumeAttributesClass": lambda given, _: _protected(given, "vac"),
}
