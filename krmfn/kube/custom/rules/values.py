"""Makes CEL's values of an object's data."""

import re
from base64 import urlsafe_b64decode
from collections.abc import Iterator, Mapping
from typing import Any

from krmfn.core.data import Data
from krmfn.kube.cel import types
from krmfn.kube.cel.errors import EvaluationError
from krmfn.kube.cel.values import MapList, SetList, parse_timestamp
from krmfn.kube.custom.decoding import as_sent
from krmfn.kube.custom.rules.shapes import Shape, escape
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
        raise EvaluationError(f"invalid data, expected {shape.type.brief}")
    if kind == "object":
        return _Object(data, shape)
    if shape.element is None:
        return float(data) if kind == "double" else _scalar(data, shape)
    if kind == "map":
        return {key: read(value, shape.element) for key, value in data.items()}
    items = [read(item, shape.element) for item in data]
    if shape.node.list_type == "map":
        return MapList(items, [escape(key) or f"#{key}" for key in shape.node.list_keys])
    return SetList(items) if shape.node.list_type == "set" else items


def _scalar(data: Any, shape: Shape) -> Any:
    if shape.type is types.DURATION:
        if duration := read_duration(data):
            return duration
        raise EvaluationError(f"Invalid duration {data}: unable to parse {data} as duration")
    if shape.type is types.BYTES:
        if re.fullmatch(_BASE64, data):
            return urlsafe_b64decode(data)
        at = re.match(r"(?a)[-\w]*", data)
        detail = f"illegal base64 data at input byte {at.end() if at else 0}"
        raise EvaluationError(f"Invalid byte formatted string {data}: {detail}")
    if shape.type is types.TIMESTAMP:
        form = shape.node.keywords["format"]
        try:
            return parse_timestamp(f"{data}T00:00:00Z" if form == "date" else data)
        except EvaluationError:
            raise EvaluationError(f"Invalid {form} formatted string {data}") from None
    return data


class _Object(Mapping[str, Any]):
    """Reads a field when a rule needs it.

    A field that is null or has no type counts in `==`, under a name that no rule can select.
    """

    def __init__(self, data: Data, shape: Shape) -> None:
        self._shapes = shape.fields
        self._data: Data = {}
        self._values: Data = {}
        for key, value in data.items():
            name = key if key in shape.fields else escape(key) or ""
            self._data[name if name in shape.fields and value is not None else f"#{key}"] = value

    def __getitem__(self, name: str) -> Any:
        if name not in self._data:
            name = f"__{name}__"
        if name not in self._values:
            data, shape = self._data[name], self._shapes.get(name)
            self._values[name] = read(data, shape) if shape else data
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._data)

    def __len__(self) -> int:
        return len(self._data)
