"""kubectl and Argo CD treat any object with `items` as a list, and apply the items instead."""

from collections.abc import Iterator
from typing import Any

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource
from krmfn.kube.schema import BUNDLED


def items_of(resource: Resource) -> list[Any] | None:
    """Returns the items of a list, or None if the resource is to be read as one object.

    If `items` does not hold objects, it is read as one object, and `mistaken` reports it.
    """
    items = resource.data.get("items")
    if resource.kind == "List":
        return (items or []) if isinstance(items, list | None) else None
    if "items" not in resource.data or resource.kind == "ResourceList":
        return None
    if resource.kind.endswith("List") and not resource.name:
        is_list = isinstance(items, list | None)
    else:
        is_known = krm_annotations.is_krmfn_kind(resource) or BUNDLED.type_of(resource)
        is_list = bool(items) and isinstance(items, list) and all(map(_is_object, items))
        is_list = is_list and not is_known
    return [_completed(item, resource) for item in items or ()] if is_list else None


def mistaken(resource: Resource) -> Iterator[Finding]:
    """Reports an object that has `items`, which a patch may also have added."""
    if "items" in resource.data:
        message = f"kubectl and Argo CD take {resource.ref} for a list, and never apply it"
        yield resource.at("items").breaks(rules.TAKEN_FOR_A_LIST, message)


def _is_object(item: Any) -> bool:
    return isinstance(item, dict) and ("metadata" in item or {"apiVersion", "kind"} <= item.keys())


def _completed(item: Any, holder: Resource) -> Any:
    """Fills in the kind, which the API server leaves out of the items of a typed list."""
    if not isinstance(item, dict) or "kind" in item:
        return item
    return {"apiVersion": holder.api_version, "kind": holder.kind.removesuffix("List"), **item}
