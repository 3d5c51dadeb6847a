"""The labels and annotations that track what krmfn applied and which namespaces it owns."""

import hashlib
from typing import Literal

from krmfn.core.data import Data, dig_list
from krmfn.kube.entries import ANNOTATIONS, LABELS, with_entries
from krmfn.kube.resource import Resource

MANAGER = "krmfn"
SET = "krmfn.dev/set"  # A label: the objects that were applied together.
APPLICATION = "krmfn.dev/application"  # An annotation: which application of its set has it.
OWNERSHIP = "krmfn.dev/ownership"  # An annotation on a Namespace.

Claim = Literal["created", "adopted"]

_MAX_LABEL_LENGTH = 63
_MEMBER_SET = "member."
_TRACKING_KEYS = (SET, APPLICATION, OWNERSHIP)
_SERVER_FIELDS = ("managedFields", "resourceVersion", "generation", "uid", "creationTimestamp")


def member_set(name: str) -> str:
    """Returns a member's set. Its dot keeps it apart from sets named after a namespace."""
    text = _MEMBER_SET + name
    if len(text) <= _MAX_LABEL_LENGTH:
        return text
    return f"{text[:50]}.{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def is_member_set(name: str) -> bool:
    return name.startswith(_MEMBER_SET)


def with_set_label(item: Resource, name: str) -> Resource:
    return with_entries(item, LABELS, {SET: name})


def with_ownership(namespace: Resource, claim: Claim) -> Resource:
    return with_entries(namespace, ANNOTATIONS, {OWNERSHIP: claim})


def ownership_of(namespace: Resource) -> Claim | None:
    claim = namespace.annotations.get(OWNERSHIP)
    return claim if claim in ("created", "adopted") else None


def was_applied(live: Resource, manager: str = MANAGER) -> bool:
    """Whether managedFields shows an apply by `manager`. Controllers copy labels."""
    entries = dig_list(live.data, "metadata", "managedFields")
    applies = (entry for entry in entries if entry.get("operation") == "Apply")
    return any(entry.get("manager") == manager for entry in applies)


def is_terminating(live: Resource) -> bool:
    return bool(live.at("metadata", "deletionTimestamp"))


def without_server_fields(live: Resource) -> Data:
    """Returns the object without its status and the metadata that the server sets."""
    entries = live.at("metadata").mapping.items()
    data = {key: value for key, value in live.data.items() if key != "status"}
    return data | {"metadata": {key: value for key, value in entries if key not in _SERVER_FIELDS}}


def namespace_named(name: str) -> Resource:
    return Resource({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})


def without_tracking(data: Data) -> Data:
    """Returns the object without krmfn's tracking labels and annotations."""
    metadata = dict(data["metadata"])
    for section in ("labels", "annotations"):
        present = metadata.pop(section, None) or {}
        entries = {key: text for key, text in present.items() if key not in _TRACKING_KEYS}
        metadata |= {section: entries} if entries else {}
    return {**data, "metadata": metadata}
