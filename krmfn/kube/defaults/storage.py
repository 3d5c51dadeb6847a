"""What an object loses or gains in the form in which the API server stores it."""

from typing import Any

from krmfn.core.data import Data
from krmfn.kube.api import KubeAPI
from krmfn.kube.defaults import autoscalers
from krmfn.kube.defaults.edits import without
from krmfn.kube.resource import Resource


def read_back(item: Resource, api: KubeAPI) -> Data:
    """Returns the object after a round trip through etcd."""
    struct = api.schema.type_of(item)
    if struct is None or item.group == "apiextensions.k8s.io":  # These are stored as JSON.
        return item.data
    data: Data = _through_protobuf(item.data, struct, api.schema.structs)
    if struct == "autoscaling.v1.HorizontalPodAutoscaler":
        in_storage = autoscalers.version_2(autoscalers.to_version_2(item.data), api)
        return autoscalers.to_version_1(in_storage, api)
    if struct == "core.v1.Service" and data["spec"]["type"] == "ExternalName":
        return data | {"spec": without(data["spec"], ("internalTrafficPolicy",))}
    return data


def _through_protobuf(value: Any, kind: str, structs: dict[str, dict[str, str]]) -> Any:
    """Protobuf cannot tell an empty list from none, nor absent bytes in a map from empty ones."""
    if kind[0] == "[" and type(value) is list:
        return [_through_protobuf(entry, kind[2:], structs) for entry in value] or None
    if type(value) is not dict:
        return value
    if kind == "{}base64":
        return {key: entry or "" for key, entry in value.items()}
    fields = structs.get(kind, {})
    return {
        key: _through_protobuf(entry, fields.get(key, "any"), structs)
        for key, entry in value.items()
    }
