"""The objects of folders that a template could stand for, in a form that can be compared."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from krmfn.core.data import Data, drop, put
from krmfn.core.errors import InputError
from krmfn.kube.resource import Resource
from krmfn.scaffold.conversion import comments
from krmfn.scaffold.conversion.comparison import without_own
from krmfn.scaffold.conversion.folders import Folder
from krmfn.scaffold.conversion.own_files import PLATFORM_KINDS
from krmfn.yaml import writer

NAME = "member"  # Of the template, and of its Namespace.
PLACEHOLDER = "${namespace}"


class Part(NamedTuple):
    """One object of one folder. `data` has a placeholder for the namespace's name."""

    data: Data
    item: Resource
    source: Resource | None
    folder: str

    @property
    def slot(self) -> tuple[str, str]:
        return self.item.kind, self.data["metadata"]["name"]


def parts_of(folder: Folder) -> Iterator[Part]:
    word = re.compile(rf"(?<![A-Za-z0-9]){re.escape(folder.name)}(?![A-Za-z0-9])")

    def general(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: general(inner, name) for name, inner in value.items()}
        if isinstance(value, list):
            return [general(inner, key) for inner in value]
        if not isinstance(value, str):
            return value
        is_fixed = key in ("apiVersion", "apiGroup", "apiGroups", "resources", "verbs")
        literal = value.replace("${", "$${")
        return literal if is_fixed else word.sub(PLACEHOLDER, literal)

    sources = {(item.kind, item.name): item for item in folder.sources}
    for item in folder.objects:
        is_inside = item is folder.namespace or item.namespace == folder.name
        if item.kind in PLATFORM_KINDS and item.name and (is_inside or item.is_a("Namespace")):
            data = general(without_own(item).data)
            if item.is_a("Namespace"):
                data = put(data, ("metadata", "name"), NAME)
            else:
                data = drop(data, ("metadata", "namespace"))
            yield Part(data, item, sources.get((item.kind, item.name)), folder.path)


def text_of(data: Data, parts: Sequence[Part]) -> str:
    """Keeps the comments that most folders have in the object."""
    spots = [part.source.spot if part.source else None for part in parts]
    remarks = [
        [one.text for one in comments.of_document(spot.document)] if spot else [] for spot in spots
    ]
    usual = mode_of(remarks)
    if usual and 2 * remarks.count(usual) > len(parts) > 1:
        try:
            return writer.write(data, spots[remarks.index(usual)]).replace("\r\n", "\n")
        except InputError:
            pass  # The comments then go to the Members.
    head = {key: data[key] for key in ("apiVersion", "kind", "metadata") if key in data}
    return writer.write(head | data, None)


def mode_of(values: Sequence[Any]) -> Any:
    keys = list(map(as_key, values))
    return values[keys.index(Counter(keys).most_common(1)[0][0])]


def as_key(value: Any) -> str:
    return json.dumps(value, sort_keys=True)
