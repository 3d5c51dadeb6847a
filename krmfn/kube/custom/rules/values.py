"""Makes CEL's values of an object's data."""

import re
from base64 import urlsafe_b64decode
from collections.abc import Iterator, Mapping
from typing import Any

from krmfn.core.data import Data
from krmfn.kube.cel import types
from krmfn.kube.cel.errors import EvaluationError
from krmfn.kube.cel.values import NONE, MapList, Optional, SetList, parse_timestamp
from krmfn.kube.custom.decoding import as_sent
from krmfn.kube.custom.faults import GO_TYPES
from krmfn.kube.custom.rules.shapes import Shape
from krmfn.kube.formats import read_duration

# By the kind of a CEL type, the data that it is made of.
_DATA: dict[str, tuple[type, ...]] = {
    "bool": (bool,),
    "double": (float, int),
    "dyn": (int, str),
    "int": (int,),
    "list": (list,),
    "map": (dict,),
    "object": (dict,),
}
# Unlike the check of the format, this takes the alphabet for URLs.
_BASE64 = r"(?a)([-\w]{4})*([-\w]{2}==|[-\w]{3}=)?"


def read(data: Any, shape: Shape) -> Any:
    """Raises EvaluationError for data that does not fit, which an update may have been forgiven."""
    data, kind = as_sent(data), shape.type.kind
    if data is None and shape.node.is_nullable:
        return None
    if type(data) not in _DATA.get(kind, (str,)):
        wanted = shape.type.brief if kind in _DATA else "string"
        raise EvaluationError(f"invalid data, expected {wanted}, got {GO_TYPES[type(data)]}")
    if type(data) is dict:
        return _Fields(data, shape)
    if shape.element is None:
        return float(data) if kind == "double" else _scalar(data, shape)
    items = [read(item, shape.element) for item in data]
    if shape.node.list_type == "map":
        return MapList(items, shape.node.list_keys)
    return SetList(items) if shape.node.list_type == "set" else items


def read_optional(data: Any, shape: Shape) -> Optional:
    """In an optional, a list or an object loses its schema: its parts are plain data."""
    if data is None:
        return NONE
    return Optional(data if type(data) in (dict, list) else read(data, shape))


def _scalar(data: Any, shape: Shape) -> Any:
    if shape.type is types.DURATION:
        if duration := read_duration(data):
            return duration
        raise EvaluationError(f"Invalid duration {data}: unable to parse {data} as duration")
    if shape.type is types.BYTES:
        if re.fullmatch(_BASE64, joined := re.sub("[\r\n]", "", data)):
            return urlsafe_b64decode(joined)
        stray = re.search(r"(?a)[^-\w]", data)
        detail = (
            f"illegal base64 data at input byte {stray.start() if stray else len(data) // 4 * 4}"
        )
        raise EvaluationError(f"Invalid byte formatted string {data}: {detail}")
    if shape.type is types.TIMESTAMP:
        form = shape.node.keywords["format"]
        try:
            return parse_timestamp(f"{data}T00:00:00Z" if form == "date" else data)
        except EvaluationError:
            raise EvaluationError(f"Invalid {form} formatted string {data}") from None
    return data


class _Fields(Mapping[str, Any]):
    """An object or a map. It reads a value when a rule needs it."""

    def __init__(self, data: Data, shape: Shape) -> None:
        self._data = data
        self._shape = shape
        self._values: Data = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            self._values[name] = self._read(name)
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._data if self._shape.element else map(self._name, self._data))

    def __len__(self) -> int:
        return len(self._data)

    def _name(self, key: str) -> str:
        """A field that is null counts in `==`, under a name that no rule can select."""
        return f"#{key}" if self._data[key] is None else key

    def _read(self, name: str) -> Any:
        if self._shape.element:
            return read(self._data[name], self._shape.element)
        key = self._shape.keys.get(name, name)
        if type(key) is str and key[:1] == "#" and self._data.get(key[1:], key) is None:
            return None
        if (data := self._data[key]) is None:
            raise KeyError(name)
        return read(data, self._shape.fields[key]) if key in self._shape.fields else data
