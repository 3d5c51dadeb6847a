"""How krmfn knows later what it applied, and which namespaces are its own."""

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

_LONGEST_LABEL = 63
_MEMBER_SET = "member."
_MARKS = (SET, APPLICATION, OWNERSHIP)
# What the server writes by itself, and no manifest means.
_RECORDS = ("managedFields", "resourceVersion", "generation", "uid", "creationTimestamp")


def member_set(name: str) -> str:
    """A namespace has no dot in its name, so no other set is named like this by default."""
    text = _MEMBER_SET + name
    if len(text) <= _LONGEST_LABEL:
        return text
    return f"{text[:50]}.{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def is_member_set(name: str) -> bool:
    return name.startswith(_MEMBER_SET)


def in_set(item: Resource, name: str) -> Resource:
    return with_entries(item, LABELS, {SET: name})


def claimed(namespace: Resource, claim: Claim) -> Resource:
    return with_entries(namespace, ANNOTATIONS, {OWNERSHIP: claim})


def claim_on(namespace: Resource) -> Claim | None:
    claim = namespace.annotations.get(OWNERSHIP)
    return claim if claim in ("created", "adopted") else None


def was_applied(live: Resource, manager: str = MANAGER) -> bool:
    """By the server's own record. Controllers copy labels, so a label proves nothing."""
    records = dig_list(live.data, "metadata", "managedFields")
    return any((one.get("manager"), one.get("operation")) == (manager, "Apply") for one in records)


def is_terminating(live: Resource) -> bool:
    return bool(live.at("metadata", "deletionTimestamp"))


def substance(live: Resource) -> Data:
    """What is left to compare."""
    metadata = {key: one for key, one in live.at("metadata").mapping.items() if key not in _RECORDS}
    return {key: one for key, one in live.data.items() if key != "status"} | {"metadata": metadata}


def namespace_named(name: str) -> Resource:
    return Resource({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})


def unmarked(data: Data) -> Data:
    metadata = dict(data["metadata"])
    for section in ("labels", "annotations"):
        present = metadata.pop(section, None) or {}
        entries = {key: text for key, text in present.items() if key not in _MARKS}
        metadata |= {section: entries} if entries else {}
    return {**data, "metadata": metadata}
