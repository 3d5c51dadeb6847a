"""Objects as the states of MetalK8s's Salt module."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.kube import krm_annotations, order
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Field, Resource
from krmfn.yaml import writer

_MODULE = "metalk8s_kubernetes"
_SLOT = "__slot__:"


def render_states(objects: Sequence[Resource]) -> str:
    """Returns an SLS file. It starts with `#!yaml`, so that Jinja leaves any `{{ }}` alone."""
    deployable = filter(krm_annotations.is_deployable, objects)
    items = sorted(map(krm_annotations.stripped, deployable), key=order.stage)
    prerequisites: dict[str, list[Resource]] = {}  # By namespace.
    for item in items:
        if item.kind in order.PREREQUISITES:
            prerequisites.setdefault(namespace_of(item), []).append(item)
    states = {}
    for item in items:
        if not item.name or _id(item) in states:
            message = f"{item.ref} is there twice" if item.name else f"{item.ref} has no name"
            message += ", and a state needs a unique id"
            raise InputError(item.at().breaks(rules.DUPLICATE_OBJECT, message))
        if slots := list(_slots(item.at())):
            raise InputError(*slots)
        required = [
            {_MODULE: _id(earlier)}
            for namespace in dict.fromkeys((item.namespace, ""))
            for earlier in prerequisites.get(namespace, ())
            if _is_needed(earlier, item)
        ]
        arguments: list[object] = [{"manifest": item.data}]
        if required:
            arguments.append({"require": required})
        states[_id(item)] = {f"{_MODULE}.object_present": arguments}
    return "#!yaml\n" + writer.write(states, None)


def _id(item: Resource) -> str:
    name = f"{item.namespace}/{item.name}" if item.namespace else item.name
    text = f"Apply {item.api_version}/{item.kind} '{name}'"
    return re.sub(r"[*?\[]", lambda sign: quote(sign[0]), text)  # A requisite is a pattern.


def _slots(field: Field) -> Iterator[Finding]:
    """Reports values that Salt would run as slots, which cannot be escaped."""
    if field.text.startswith(_SLOT):
        yield field.breaks(rules.SALT_SLOT, f"Salt would run a value that starts with {_SLOT}")
    for child in field:
        yield from _slots(child)


def _is_needed(earlier: Resource, item: Resource) -> bool:
    if earlier.kind == "CustomResourceDefinition":
        spec = earlier.at("spec")
        return (spec["group"].text, spec["names"]["kind"].text) == (item.group, item.kind)
    return order.stage(earlier) < order.stage(item)
