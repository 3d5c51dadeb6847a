"""What must be there before what."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import TypeVar

from krmfn.kube import pods
from krmfn.kube.resource import Resource
from krmfn.kube.schema import BUNDLED

Given = TypeVar("Given")

_STAGES = (
    ("Namespace", "CustomResourceDefinition"),
    (
        "ResourceQuota",
        "LimitRange",
        "NetworkPolicy",
        "PriorityClass",
        "StorageClass",
        "RuntimeClass",
    ),
    ("ServiceAccount", "Role", "ClusterRole"),
)
# They could refuse the very objects that serve them.
_LAST = ("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration", "APIService")

PREREQUISITES = tuple(kind for stage in _STAGES for kind in stage)


def stage(item: Resource) -> int:
    is_custom = item.group not in BUNDLED.groups
    for number, kinds in enumerate(_STAGES):
        if item.kind in kinds and not is_custom:
            return number
    if item.kind in _LAST:
        return len(_STAGES) + 2
    return len(_STAGES) + (is_custom or pods.template(item) is not None)


def in_stages(entries: Iterable[Given], item_of: Callable[[Given], Resource]) -> list[list[Given]]:
    def key(entry: Given) -> int:
        return stage(item_of(entry))

    return [list(group) for _, group in groupby(sorted(entries, key=key), key)]
