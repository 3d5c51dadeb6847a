"""kubectl and Argo CD take any object with `items` for a list, and apply the items in its place."""

from collections.abc import Iterator
from typing import Any

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource
from krmfn.kube.schema import BUNDLED


def items_of(resource: Resource) -> list[Any] | None:
    """The objects to read in its place, or None if it is to be read as it stands.

    One whose `items` cannot be meant as objects stands, so that `mistaken` can report it.
    """
    items = resource.data.get("items")
    if resource.kind == "List":
        return (items or []) if isinstance(items, list | None) else None
    if "items" not in resource.data or resource.kind == "ResourceList":
        return None
    if resource.kind.endswith("List") and not resource.name:
        is_list = isinstance(items, list | None)
    else:
        is_known = krm_annotations.is_ours(resource) or BUNDLED.type_of(resource)
        is_list = bool(items) and isinstance(items, list) and all(map(_is_object, items))
        is_list = is_list and not is_known
    return [_completed(item, resource) for item in items or ()] if is_list else None


def mistaken(resource: Resource) -> Iterator[Finding]:
    """For an object that is passed on with `items`, which a patch may also have added."""
    if "items" in resource.data:
        message = f"kubectl and Argo CD take {resource.ref} for a list, and never apply it"
        yield resource.at("items").breaks(rules.TAKEN_FOR_A_LIST, message)


def _is_object(item: Any) -> bool:
    return isinstance(item, dict) and ("metadata" in item or {"apiVersion", "kind"} <= item.keys())


def _completed(item: Any, holder: Resource) -> Any:
    """The items of a typed list, as the API server sends it, name no kind of their own."""
    if not isinstance(item, dict) or "kind" in item:
        return item
    return {"apiVersion": holder.api_version, "kind": holder.kind.removesuffix("List"), **item}
