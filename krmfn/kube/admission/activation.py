"""The values that a policy's expressions read, with an Unknown for what only the cluster knows."""

from collections.abc import Iterator, Mapping
from typing import Any

from krmfn.core.data import Data, Path, dig, dig_map, format_path, put
from krmfn.kube.admission.request import AdmissionAttributes, ServerObject
from krmfn.kube.api import KubeAPI
from krmfn.kube.cel.errors import UnknownError
from krmfn.kube.cel.values import Assigned, Unknown
from krmfn.kube.defaults import assigned
from krmfn.kube.namespaces import NAMESPACE_NAME
from krmfn.kube.resource import Resource

_NEVER_ASSIGNED = ("", "None", 0)
# The fields of a spec that mean the same in each version of the kind.
_IN_EACH_VERSION = {"HorizontalPodAutoscaler": ("scaleTargetRef", "minReplicas", "maxReplicas")}


class PartlyKnown(Mapping[str, Any]):
    """A map that may have more entries than these."""

    def __init__(self, entries: Data, reason: str) -> None:
        self._entries = entries
        self._reason = reason

    def __getitem__(self, key: str) -> Any:
        if key in self._entries:
            return self._entries[key]
        raise UnknownError(self._reason)

    def __iter__(self) -> Iterator[str]:
        raise UnknownError(self._reason)

    def __len__(self) -> int:
        raise UnknownError(self._reason)


def activation(request: AdmissionAttributes, api_version: str) -> Data:
    """Returns the variables that come from the request, for a policy that sees `api_version`."""
    new, old = (
        side and value_of(side, api_version, request.api, exists=request.old is not None)
        for side in (request.new, request.old)
    )
    return {
        "object": new,
        "oldObject": old,
        "namespaceObject": _namespace(request) if request.is_namespaced else None,
        "request": _request(request, api_version),
    }


def value_of(item: ServerObject, api_version: str, api: KubeAPI, *, exists: bool) -> Any:
    """Returns the object in that version. One that `exists` may have been given a status since."""
    data = item.resource.data
    if item.manifest and api.plural(item.resource):
        data = _with_unknowns(item.resource, item.manifest, api, exists)
    if api_version == item.resource.api_version:
        return data
    data = data | {"apiVersion": api_version}
    custom = api.custom_kind(item.resource)
    if custom and custom.spec["conversion"]["strategy"].text != "Webhook":
        return data
    reason = f"the server would first convert the {item.resource.kind} to {api_version}"
    # A conversion may keep in annotations what has no field in the other version.
    metadata = {
        key: value for key, value in dig_map(data, "metadata").items() if key != "annotations"
    }
    spec, kept = dig_map(data, "spec"), _IN_EACH_VERSION.get(item.resource.kind, ())
    known: Data = {"apiVersion": api_version, "kind": item.resource.kind}
    if kept:
        known["spec"] = PartlyKnown({key: spec[key] for key in kept if key in spec}, reason)
    return PartlyKnown(known | {"metadata": PartlyKnown(metadata, reason)}, reason)


def _with_unknowns(item: Resource, manifest: Resource, api: KubeAPI, exists: bool) -> Data:
    data = item.data
    # The end of a generated name is random, so a stand-in serves as well as the real one.
    paths: list[Path] = [
        path
        for path in assigned.paths(data, manifest.data)
        if not str(dig(data, *path)).endswith(assigned.NAME_SUFFIX)
    ]
    paths.append(("metadata", "managedFields"))
    if exists:
        paths.append(("metadata", "resourceVersion"))
        paths += [("status",)] * ("status" in data or _has_status(item, api))
    for path in paths:
        reason = f"the cluster sets {format_path(path)}"
        token = (item.identity, path if len(path) == 1 else dig(item.data, *path) or path)
        unlike = () if path[-1] == "priority" else _NEVER_ASSIGNED
        data = put(data, path, Assigned(reason, token, unlike))
    return data


def _has_status(item: Resource, api: KubeAPI) -> bool:
    custom = api.custom_kind(item)
    versions = custom.spec["versions"] if custom else ()
    return any(version["subresources"]["status"].is_set for version in versions)


def _namespace(request: AdmissionAttributes) -> Any:
    name, known = request.namespace, request.namespace_object
    if known is None:
        reason = f"the Namespace {name} is not in the input"
        metadata = {"name": name, "labels": PartlyKnown({NAMESPACE_NAME: name}, reason)}
        return PartlyKnown({"metadata": PartlyKnown(metadata, reason)}, reason)
    data = value_of(known, "v1", request.api, exists=False)
    parts = {key: data[key] for key in ("metadata", "spec", "status") if key in data}
    if known.manifest or request.is_real:
        return parts
    reason = f"the snapshot has little more than the labels of the Namespace {name}"
    return PartlyKnown(parts | {"metadata": PartlyKnown(dig_map(data, "metadata"), reason)}, reason)


def _request(request: AdmissionAttributes, api_version: str) -> Data:
    item, operation = request.item, request.operation
    name = item.name or (request.new.resource.name if request.new else "")
    seen, sent = (
        dict(zip(("group", "version"), version.rpartition("/")[::2], strict=True))
        for version in (api_version, item.api_version)
    )
    options = {"apiVersion": "meta.k8s.io/v1", "kind": f"{operation.title()}Options"}
    texts = {
        "name": name,
        # A Namespace that exists is in its own.
        "namespace": name if item.is_a("Namespace") else request.namespace,
        "subResource": request.subresource,
        "requestSubResource": request.subresource,
    }
    return {
        "kind": seen | {"kind": item.kind},
        "resource": seen | {"resource": request.plural},
        "requestKind": sent | {"kind": item.kind},
        "requestResource": sent | {"resource": request.plural},
        "operation": operation,
        "userInfo": request.user or Unknown("it asks who sends the request"),
        "dryRun": False,
        "options": PartlyKnown(options, "it asks for the options of the request"),
        **{key: text for key, text in texts.items() if text},
    }
