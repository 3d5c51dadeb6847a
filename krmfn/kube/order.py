"""The order in which objects must be applied."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import TypeVar

from krmfn.kube import pods
from krmfn.kube.resource import Resource
from krmfn.kube.schema import BUNDLED

Entry = TypeVar("Entry")

_LIMITS = ("ResourceQuota", "LimitRange", "NetworkPolicy")
_CLASSES = ("PriorityClass", "StorageClass", "RuntimeClass")
_STAGES = (
    ("Namespace", "CustomResourceDefinition"),
    (*_LIMITS, *_CLASSES),
    ("ServiceAccount", "Role", "ClusterRole"),
)
# Applied earlier, these could refuse the objects that run their own backends.
_LAST = ("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration", "APIService")

_STAGE_OF = {kind: number for number, kinds in enumerate(_STAGES) for kind in kinds}
PREREQUISITES = tuple(_STAGE_OF)


def stage(item: Resource) -> int:
    """Returns the object's stage. Lower stages are applied first."""
    is_custom = item.group not in BUNDLED.groups
    if item.kind in _STAGE_OF and not is_custom:
        return _STAGE_OF[item.kind]
    if item.kind in _LAST:
        return len(_STAGES) + 2
    if is_custom or pods.has_template(item):
        return len(_STAGES) + 1
    return len(_STAGES)


def in_stages(entries: Iterable[Entry], item_of: Callable[[Entry], Resource]) -> list[list[Entry]]:
    """Groups the entries by the stage of their objects, in apply order."""

    def key(entry: Entry) -> int:
        return stage(item_of(entry))

    return [list(group) for _, group in groupby(sorted(entries, key=key), key)]
