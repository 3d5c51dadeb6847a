"""Checks the fields that the scale subresource reads."""

from typing import Any

from krmfn.core.data import Data
from krmfn.kube.custom.faults import GO_TYPES, Faults, Site, print_json
from krmfn.kube.resource import Field

_MOST_REPLICAS = 2**31 - 1
_TYPES = {"specReplicasPath": int, "statusReplicasPath": int, "labelSelectorPath": str}


def scale_faults(item: Data, scale: Field) -> Faults:
    for key, wanted in _TYPES.items():
        if path := scale[key].text:
            yield from _field(item, path, wanted)


def _field(value: Any, path: str, wanted: type) -> Faults:
    steps = path.removeprefix(".").split(".")
    site = Site(tuple(steps), path)
    for step in steps:
        if type(value) is not dict or step not in value:
            return  # The schema reports a parent that is not a mapping.
        value = value[step]
    if type(value) is not wanted:
        shown = "<nil>" if value is None else value if type(value) is str else print_json(value)
        found = f"{shown[:300]} is of the type {GO_TYPES[type(value)]}"
        yield site.invalid(wanted(), f"{path} accessor error: {found}, expected {GO_TYPES[wanted]}")
    elif type(value) is int and value < 0:
        yield site.invalid(value, "should be a non-negative integer")
    elif type(value) is int and value > _MOST_REPLICAS:
        yield site.invalid(value, f"should be less than or equal to {_MOST_REPLICAS}")
