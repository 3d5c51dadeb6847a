"""Server-side apply by one manager, which owns exactly the fields of its last manifest.

A default belongs to nobody. It stays until the struct or the list entry that holds it goes.
"""

import json
from collections import deque
from typing import Any, NamedTuple

from krmfn.core.data import Data, Path, dig_list, dig_map, format_path
from krmfn.kube.custom.node import EMBEDDED, INT_OR_STRING, LIST_KEYS, LIST_TYPE, MAP_TYPE
from krmfn.kube.patches.failure import PatchError
from krmfn.kube.schema import OBJECT_META, Schema


class Shape(NamedTuple):
    """A value's type: a built-in one by name, or a node of a custom kind's schema.

    `topology` is as in `Schema.topology`.
    """

    schema: Schema
    kind: str | Data
    topology: list[str] | str | None = None

    def field(self, key: str) -> "Shape":
        schema, kind = self.schema, self.kind
        if isinstance(kind, str):
            inner = schema.field_type(kind, key)
            return Shape(schema, inner, "atomic" if inner == "any" else schema.topology(kind, key))
        if key == "metadata" and kind.get(EMBEDDED):
            return Shape(schema, OBJECT_META)
        return self._custom(
            dig_map(kind, "properties", key) or dig_map(kind, "additionalProperties")
        )

    @property
    def entry(self) -> "Shape":
        if isinstance(self.kind, str):
            return Shape(self.schema, self.kind[2:])
        return self._custom(dig_map(self.kind, "items"))

    def keys_of(self, entry: Any) -> Data:
        """Returns the key fields that an entry of this list states or has a default for."""
        kind = self.entry.kind
        if isinstance(kind, str):
            defaults = self.schema.defaults.get(kind, {})
        else:
            fields = ((key, dig_map(kind, "properties", key)) for key in self.topology or ())
            defaults = {key: node["default"] for key, node in fields if "default" in node}
        values = defaults | dig_map(entry)
        return {key: values[key] for key in self.topology or () if key in values}

    def identity(self, entry: Any) -> str:
        """Returns what tells an entry of this list from the others."""
        named = (f"{key}={json.dumps(value)}" for key, value in self.keys_of(entry).items())
        return f"[{','.join(named) or f'={json.dumps(entry)}'}]"

    def _custom(self, node: Data) -> "Shape":
        keys = list(map(str, dig_list(node, LIST_KEYS)))
        is_merged = node.get(LIST_TYPE) in ("map", "set")
        is_atomic = node.get(MAP_TYPE) == "atomic"
        return Shape(self.schema, node, keys if is_merged else "atomic" if is_atomic else None)


def check(value: Any, shape: Shape, at: Path = ()) -> None:
    """Raises PatchError if a list in the manifest does not give each entry a key of its own."""
    for key, entry in dig_map(value).items():
        check(entry, shape.field(key), (*at, key))
    if type(shape.topology) is list:
        _check_keys(dig_list(value), shape, at)
    for index, entry in enumerate(dig_list(value)):
        check(entry, shape.entry, (*at, index))


def _check_keys(entries: list[Any], shape: Shape, at: Path) -> None:
    seen = set()
    for index, entry in enumerate(entries):
        name, fix = shape.identity(entry), "remove the entry"
        if entry is None:
            fault = "an explicit null"
        elif shape.topology and not shape.keys_of(entry):
            fault = (
                f"element {index}: associative list with keys has an element that omits"
                f" all key fields {json.dumps(shape.topology, separators=(' ', ':'))}"
            )
            fix = f"give the entry its {' and '.join(shape.topology)}"
        elif name in seen:
            fault = f"duplicate entries for key {name}"
        else:
            seen.add(name)
            continue
        message = f"failed to create typed patch object: .{format_path(at)}: {fault}"
        raise PatchError(message, (*at, index), fix)


def check_nulls(value: Any, shape: Shape, at: Path = ()) -> None:
    """Raises PatchError for a null in a merged custom object. Only other requests lose theirs."""
    node = dig_map(shape.kind)
    wanted = "integer,string" if node.get(INT_OR_STRING) else node.get("type")
    if value is None and wanted and not (node.get("nullable") or "default" in node):
        path = format_path(at)
        detail = f'{path} in body must be of type {wanted}: "null"'
        raise PatchError(f'{path}: Invalid value: "null": {detail}', at, "leave out the field")
    for key, entry in dig_map(value).items() if node else ():
        check_nulls(entry, shape.field(key), (*at, key))
    for index, entry in enumerate(dig_list(value) if node else ()):
        check_nulls(entry, shape.entry, (*at, index))


def merge(last: Any, live: Any, new: Any, shape: Shape) -> Any:
    """Returns the stored value with the new manifest applied, less what only the last one had."""
    if shape.topology == "atomic" or not live:
        return new
    if type(live) is dict and (type(new) is dict or new is None):
        return _mapping(dig_map(last), live, new or {}, shape) or None
    if type(live) is list and shape.topology is not None and (type(new) is list or new is None):
        return _entries(dig_list(last), live, new or [], shape) or None
    return new


def _mapping(last: Data, live: Data, new: Data, shape: Shape) -> Data:
    then, now = (
        {key for key, value in manifest.items() if _owns(value, shape.field(key))}
        for manifest in (last, new)
    )
    merged = live | {
        key: merge(last.get(key), live.get(key), value, shape.field(key))
        for key, value in new.items()
    }
    return {key: value for key, value in merged.items() if key in now or key not in then}


def _owns(value: Any, shape: Shape) -> bool:
    """A list that merges is owned only through its entries."""
    if type(value) is dict and value and shape.topology != "atomic":
        return any(_owns(entry, shape.field(key)) for key, entry in value.items())
    return value != [] or type(shape.topology) is not list


def _entries(last: list[Any], live: list[Any], new: list[Any], shape: Shape) -> list[Any]:
    was, stored, wanted = (
        {shape.identity(entry): entry for entry in entries} for entries in (last, live, new)
    )
    kept = {name: entry for name, entry in stored.items() if name in wanted or name not in was}
    merged = kept | {
        name: merge(was.get(name), stored.get(name), entry, shape.entry)
        if shape.topology
        else entry
        for name, entry in wanted.items()
    }
    order: dict[str, None] = {}
    rest = deque(kept)
    for name in wanted:  # An entry that the manifest lacks goes as early as it can.
        while rest and (rest[0] in order or rest[0] not in wanted):
            order.setdefault(rest.popleft())
        order[name] = None
    return [merged[name] for name in order | dict.fromkeys(rest)]
