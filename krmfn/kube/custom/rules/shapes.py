"""What a schema is to CEL: a type, and the sizes from which the server estimates a rule's cost."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from krmfn.kube.cel import types
from krmfn.kube.cel.types import Type
from krmfn.kube.custom.faults import Site
from krmfn.kube.custom.node import INT_OR_STRING, Node

REQUEST_BYTES = 3 * 1024 * 1024

_ROOM = REQUEST_BYTES - 2  # Between quotes or brackets.
_KEYWORDS = (
    "as|break|const|continue|else|false|for|function|if|import|in|let|loop|namespace|null|package"
    "|return|true|var|void|while"
)
_ESCAPES = {"__": "__underscores__", ".": "__dot__", "-": "__dash__", "/": "__slash__"}
# A type, the fewest bytes of such a value as JSON, and its largest size.
_SCALARS = {
    "boolean": (types.BOOL, 4, 0),
    "integer": (types.INT, 1, 0),
    "number": (types.DOUBLE, 1, 0),
}
_FORMATS = {
    "date": (types.TIMESTAMP, 12, 12),
    "date-time": (types.TIMESTAMP, 21, 32),
    "duration": (types.DURATION, 3, 32),
}
_TEXT = {"type": "string"}
_METADATA = {"type": "object", "properties": {"name": _TEXT, "generateName": _TEXT}}
_ENVELOPE = Node(
    {"properties": {"apiVersion": _TEXT, "kind": _TEXT, "metadata": _METADATA}}, Site()
).properties


class Shape(NamedTuple):
    node: Node
    type: Type
    least_bytes: int
    largest: int
    element: "Shape | None" = None  # Of a list's items, or a map's values.
    fields: Mapping[str, "Shape"] = {}
    keys: Mapping[str, str] = {}  # Of the fields, by their names in CEL.

    def largest_at(self, path: tuple[str, ...]) -> int | None:
        """The largest size of a part of `self`, for `Program.estimated_cost`."""
        shape: Shape | None = self
        for step in path[1:]:
            if shape is None:
                break
            if step == "@keys" and shape.type.kind == "map":
                return 0
            if step in ("@items", "@values"):
                shape = shape.element
            else:
                shape = shape.fields[shape.keys[step]] if step in shape.keys else None
        return shape.largest if shape else None


def _escape(key: str) -> str | None:
    """Returns a field's name in CEL, or None if it can have none."""
    if re.fullmatch(_KEYWORDS, key):
        return f"__{key}__"
    if not re.fullmatch(r"(?a)(?!\d)[-\w./]+", key):
        return None
    return re.sub(r"__|[-./]", lambda sign: _ESCAPES[sign[0]], key)


class Shapes:
    """With `takes_keywords`, a field such as `namespace` can also be selected unescaped."""

    def __init__(self, minor: int, *, takes_keywords: bool) -> None:
        self._minor = minor
        self._takes_keywords = takes_keywords
        self._known: dict[Node, Shape | None] = {}

    def of(self, node: Node | None) -> Shape | None:
        """Returns None for a schema without a type, and for a list or a map of such values."""
        if node and node not in self._known:
            self._known[node] = self._read(node)
        return self._known[node] if node else None

    def _read(self, node: Node) -> Shape | None:
        if INT_OR_STRING in node.keywords:
            is_bounded = self._minor >= 34 and "maxLength" in node.keywords
            return Shape(node, types.DYN, 1, _longest(node) if is_bounded else _ROOM)
        if node.type == "string":
            return _text(node)
        if node.type == "array" and (item := self.of(node.items)):
            most = node.keywords.get("maxItems", _ROOM // (item.least_bytes + 1))
            return Shape(node, types.list_of(item.type), 2, max(most, 0), item)
        if node.type == "object" and (value := self.of(node.additional)):
            most = node.keywords.get("maxProperties", _ROOM // (value.least_bytes + 6))
            return Shape(node, types.map_of(types.STRING, value.type), 2, max(most, 0), value)
        if node.type == "object" and not node.additional:
            return self._object(node)
        return Shape(node, *_SCALARS[node.type]) if node.type in _SCALARS else None

    def _object(self, node: Node) -> Shape:
        fields, keys, selectable, least_bytes = {}, {}, {}, 2
        for key, child in _properties(node).items():
            if (shape := self.of(child)) is None:
                continue
            fields[key] = shape
            if name := _escape(key):
                keys[name], selectable[name] = key, shape.type
                if self._takes_keywords and name == f"__{key}__":
                    selectable[key] = shape.type
            if key in node.required and child.default is None:
                least_bytes += len(key.encode(errors="replace")) + shape.least_bytes + 4
        # No two objects are of one type, however alike they are.
        kind = types.object_type(f"selfType({node.site.name})", selectable)
        return Shape(node, kind, least_bytes, 0, None, fields, keys)


def _properties(node: Node) -> dict[str, Node]:
    """A resource has a kind, an apiVersion and a name, whether or not its schema says so."""
    declared = node.properties
    metadata = declared["metadata"].properties if "metadata" in declared else {}
    has_all = _ENVELOPE.keys() <= declared.keys() and {"name", "generateName"} <= metadata.keys()
    return declared | _ENVELOPE if node.is_resource and not has_all else declared


def _text(node: Node) -> Shape:
    keywords = node.keywords
    if keywords.get("format") in _FORMATS:
        return Shape(node, *_FORMATS[keywords["format"]])
    if keywords.get("format") == "byte":
        return Shape(node, types.BYTES, 2, max(keywords.get("maxLength", _ROOM), 0))
    if "maxLength" in keywords:
        return Shape(node, types.STRING, 2, _longest(node))
    texts = [choice for choice in keywords.get("enum", ()) if type(choice) is str]
    lengths = [len(text.encode(errors="replace")) for text in texts]
    return Shape(node, types.STRING, 2, max(lengths, default=0 if "enum" in keywords else _ROOM))


def _longest(node: Node) -> int:
    """A character has up to four bytes."""
    return 4 * max(int(node.keywords["maxLength"]), 0)
