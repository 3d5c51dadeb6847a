"""What the API server does to a patched object before it validates it.

That is the work of the default mutating plugins, and of each kind's registry.
"""

from collections.abc import Callable

from krmfn.core.data import Data, dig_map
from krmfn.kube.api import KubeAPI
from krmfn.kube.defaults import creation, new_pod
from krmfn.kube.defaults.edits import patched, without
from krmfn.kube.pods import TEMPLATE_GENERATION
from krmfn.kube.resource import Resource
from krmfn.kube.updates import services
from krmfn.kube.updates.change import Change

_SERVER_FIELDS = ("creationTimestamp", "generation", "namespace", "selfLink", "uid")


def prepared(new: Resource, old: Resource, api: KubeAPI) -> Data:
    """Returns the patched and defaulted object as validating admission sees it."""
    struct, data = api.schema.type_of(new), new.data
    # A ServiceCIDR's registry does not reset its status.
    if (struct and new.kind != "ServiceCIDR") or api.has_custom_status(new):
        data = _with_old(data, old.data, "status")
    metadata = _with_old(dig_map(data, "metadata"), old.data["metadata"], *_SERVER_FIELDS)
    if new.namespace and api.is_namespaced(new):  # The manifests may leave it to the request.
        metadata["namespace"] = new.namespace
    data = data | {"metadata": creation.with_distinct_owners(metadata)}
    if struct and new.kind in creation.ON_EVERY_WRITE:
        data = creation.ON_EVERY_WRITE[new.kind](data, api)
    elif struct and new.kind in _BY_KIND:
        data = _BY_KIND[new.kind](data, old.data)
    return _counted(Change(old.at(), Resource(data).at(), struct or "{}any", api))


def _with_old(new: Data, old: Data, *keys: str) -> Data:
    return without(new, keys) | {key: old[key] for key in keys if key in old}


def _counted(item: Change) -> Data:
    """A change outside the metadata makes a new generation."""
    data, kind = item.new.mapping, item.new.resource.kind
    generation = item.old["metadata"]["generation"]
    is_annotated = kind == "Deployment" and item.at("metadata", "annotations").difference()
    if generation and kind != "PriorityClass" and (is_annotated or item.difference("metadata")):
        data = patched(data, {"metadata": {"generation": generation.number + 1}})
    if item.kind == "apps.v1.DaemonSet":
        count = item.old["metadata"]["annotations"][TEMPLATE_GENERATION].text
        if count.isdecimal() and len(count) < 20:
            count = str(int(count) + bool(item.at("spec", "template").difference()))
        data = patched(data, {"metadata": {"annotations": {TEMPLATE_GENERATION: count}}})
    return data


def _claim(new: Data, old: Data) -> Data:
    return creation.with_data_sources(new, is_any_kind="dataSourceRef" in old["spec"])


def _definition(new: Data, old: Data) -> Data:
    stored = old["status"]["storedVersions"] or []
    now = [version["name"] for version in new["spec"]["versions"] or () if version["storage"]]
    return patched(new, {"status": {"storedVersions": [*dict.fromkeys(stored + now[:1])]}})


def _node(new: Data, _: Data) -> Data:
    return new | {"spec": without(new["spec"], ("configSource",))}


def _pod(new: Data, old: Data) -> Data:
    kept = {key: old["spec"][key] for key in ("priority", "preemptionPolicy")}
    return new | {"spec": kept | new_pod.with_tolerations(new["spec"])}


def _same_spec(new: Data, old: Data) -> Data:
    """The server ignores a change, without a word."""
    return new | {"spec": old["spec"]}


_BY_KIND: dict[str, Callable[[Data, Data], Data]] = {
    "CertificateSigningRequest": _same_spec,
    "CustomResourceDefinition": _definition,
    "Namespace": _same_spec,
    "Node": _node,
    "PersistentVolumeClaim": _claim,
    "Pod": _pod,
    "Service": services.prepared,
}
