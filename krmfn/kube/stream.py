"""Reads and writes resources as YAML streams."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from krmfn.core import rules
from krmfn.core.data import type_name
from krmfn.core.errors import InputError
from krmfn.core.findings import Place
from krmfn.core.processes import map_shares
from krmfn.kube import krm_annotations, skip_marker
from krmfn.kube.resource import Resource
from krmfn.kube.schema import BUNDLED
from krmfn.yaml import reader, writer
from krmfn.yaml.document import NodeRef
from krmfn.yaml.source import Source

_SHARE = 1000  # Objects. Fewer are written in less time than it takes to fork.


def read(source: Source) -> list[Resource]:
    documents = reader.read(source)
    return [item for document in documents for item in unwrap(document.value, document.spot)]


def read_generated(text: str, name: str) -> list[Resource]:
    """Reads a program's output. Its lines are no file's, so findings name only the file `name`."""
    return [generated_by(item, name) for item in read(Source(text, name))]


def generated_by(item: Resource, name: str) -> Resource:
    return Resource(item.data, item.spot and item.spot._replace(file=Place(name)))


def unwrap(value: Any, spot: NodeRef | None) -> Iterator[Resource]:
    """Yields the object itself, or the items of a list.

    Raises InputError for one that is meant for a cluster, if kubectl cannot read its text.
    """
    resource = as_resource(value, spot)
    if spot and (obstacle := spot.document.obstacle) and _is_for_kubectl(resource):
        raise InputError(obstacle)
    if (items := _items_of(resource)) is None:
        yield resource
    for index, item in enumerate(items or ()):
        yield from unwrap(item, spot and spot.at("items", index))


def _is_for_kubectl(resource: Resource) -> bool:
    return krm_annotations.is_deployable(resource) and not krm_annotations.is_krmfn_kind(resource)


def _items_of(resource: Resource) -> list[Any] | None:
    """Returns the items of a list, or None if the resource is to be read as one object.

    kubectl and Argo CD treat any object with `items` as a list, and apply the items instead. If
    `items` does not hold objects, it is read as one object, and the checks report it.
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


def _is_object(item: Any) -> bool:
    return isinstance(item, dict) and ("metadata" in item or {"apiVersion", "kind"} <= item.keys())


def _completed(item: Any, holder: Resource) -> Any:
    """Fills in the kind, which the API server leaves out of the items of a typed list."""
    if not isinstance(item, dict) or "kind" in item:
        return item
    return {"apiVersion": holder.api_version, "kind": holder.kind.removesuffix("List"), **item}


def as_resource(value: Any, spot: NodeRef | None) -> Resource:
    if isinstance(value, dict):
        return Resource(value, spot)
    message = f"expected a Kubernetes object, found {type_name(value)}"
    fix = "separate objects with `---`, or wrap them in `kind: List`" if type(value) is list else ""
    raise InputError(rules.NOT_AN_OBJECT.found(message, spot.place if spot else None, fix))


def write(resources: Iterable[Resource]) -> str:
    """Returns a YAML stream."""
    return writer.join(documents(resources))


def documents(resources: Iterable[Resource], *, are_all: bool = True) -> list[str]:
    """Argo CD's skip marker hides a whole file, and is kept only if it hid every object before."""
    items, marker = list(resources), skip_marker.MARKER
    texts = list(chain.from_iterable(map_shares(_written, items, _SHARE)))
    if any(marker in text for text in texts) and not (are_all and all(map(_was_skipped, items))):
        texts = [
            skip_marker.removed(text, item.data) if marker in text else text
            for item, text in zip(items, texts, strict=True)
        ]
    return texts


def _written(items: Iterable[Resource]) -> list[str]:
    return [writer.write(item.data, item.spot) for item in items]


def _was_skipped(item: Resource) -> bool:
    spot = item.spot
    return bool(spot and not spot.file and spot.document.source.contains(skip_marker.MARKER))


def loads(text: str, name: str = "<text>") -> list[Resource]:
    """Parses the objects of a YAML or JSON text. Raises InputError."""
    return read(Source(text, name))


def dumps(items: Iterable[Resource]) -> str:
    """Returns the objects as YAML. What was not changed keeps its formatting and comments."""
    return write(items)
