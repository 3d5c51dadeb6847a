"""Checks an object's fields against the schema, as the API server's strict decoder does."""

import re
from collections.abc import Callable
from typing import Any

from krmfn.core import rules
from krmfn.core.data import Path, format_path, show, type_name
from krmfn.core.findings import Finding
from krmfn.core.suggest import did_you_mean
from krmfn.kube.checks import constraints as must
from krmfn.kube.quantity import Quantity, suggest_quantity
from krmfn.kube.resource import Field, Resource
from krmfn.kube.schema import Schema

Part = tuple[str, Field]  # A struct's name, and one value of it.

_TIME = r"(\d{4})-(\d\d)-(\d\d)T(?:[01]?\d|2[0-3])(?::[0-5]\d){2}(?:[.,]\d+)?(?:Z|[-+]\d\d:\d\d)"
_CONTAINERS: dict[str, Any] = {"[": list}  # A struct and a map are both mappings.


def _is_time(value: Any) -> bool:
    from calendar import monthrange

    if not (match := type(value) is str and re.fullmatch(_TIME, value)):
        return False
    year, month, day = map(int, match.groups())
    return 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1]


def _is_integer(bits: int) -> Callable[[Any], bool]:
    low, high = -(2 ** (bits - 1)), 2 ** (bits - 1)
    return lambda value: type(value) is int and low <= value < high


_is_int32 = _is_integer(32)


def _is_base64(value: Any) -> bool:
    if type(value) is list:  # Go also reads bytes from a list of numbers.
        return all(type(byte) is int and 0 <= byte < 256 for byte in value)
    return type(value) is str and not must.base64(value)


LEAVES: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "any": ("anything", lambda _: True),
    "base64": ("a base64 string", _is_base64),
    "boolean": ("true or false", lambda value: type(value) is bool),
    "int-or-string": ("a whole number or a string", lambda v: type(v) is str or _is_int32(v)),
    "int32": ("a whole number that fits 32 bits", _is_int32),
    "int64": ("a whole number", _is_integer(64)),
    "number": ("a number", lambda value: type(value) in (int, float)),
    "quantity": ("a quantity", lambda value: Quantity.parse(value) is not None),
    "string": ("a string", lambda value: type(value) is str),
    "time": ("a time such as 2030-01-31T12:00:00Z", _is_time),
}


class Decoder:
    """Decodes a value against the schema, and collects the findings and every struct in it.

    It skips `known_valid`, a value that is known to have no findings.
    """

    def __init__(self, resource: Resource, schema: Schema, known_valid: object = None) -> None:
        self.findings: list[Finding] = []
        self.parts: list[Part] = []
        self.undecodable: set[Path] = set()  # Each mistyped value, and all that holds one.
        self._resource = resource
        self._known_valid = known_valid
        self._structs = schema.structs

    def visit(self, value: Any, kind: str, path: Path) -> None:
        if value is None or value is self._known_valid:
            return
        if kind in LEAVES:
            if not LEAVES[kind][1](value):
                self._mistyped(value, kind, path)
        elif type(value) is not _CONTAINERS.get(kind[0], dict):
            self._mistyped(value, kind, path)
        elif kind[0] in "[{":
            inner = kind[2:]
            for key, item in value.items() if kind[0] == "{" else enumerate(value):
                if item is None and inner in self._structs:
                    self._struct({}, inner, (*path, key))
                elif inner != "string" or type(item) is not str:
                    self.visit(item, inner, (*path, key))
        else:
            self._struct(value, kind, path)

    def _struct(self, value: dict[str, Any], kind: str, path: Path) -> None:
        if path[:1] != ("status",):  # The server drops the status of a new object.
            self.parts.append((kind, Field(self._resource, path, value)))
        fields = self._structs[kind]
        for key, item in value.items():
            inner = fields.get(key)
            if inner is None:
                self.findings.append(self._unknown(self._resource.at(*path, key), fields))
            elif inner != "string" or type(item) is not str:
                self.visit(item, inner, (*path, key))

    def _unknown(self, field: Field, known: dict[str, str]) -> Finding:
        hint = did_you_mean(field.key, known)
        parents = [name for name, kind in known.items() if field.key in self._structs.get(kind, ())]
        if parents and not hint:
            hint = f'; it belongs under "{parents[0]}"'
        return field.breaks(rules.UNKNOWN_FIELD, f'unknown field "{field.key}"{hint}')

    def _mistyped(self, value: Any, kind: str, path: Path) -> None:
        field = Field(self._resource, path, value)
        self.undecodable.update(path[:depth] for depth in range(len(path) + 1))
        if kind == "quantity" and type(value) is str:
            self.findings.append(not_a_quantity(field))
        else:
            container = "a list" if kind[0] == "[" else "a mapping"
            wanted = LEAVES[kind][0] if kind in LEAVES else container
            self.findings.append(field.breaks(rules.FIELD_TYPE, *mistyped(field, wanted)))


def not_a_quantity(field: Field) -> Finding:
    message = f"{field.key} is {show(field.value)}, which is not a quantity"
    if len(field.text) < 50 and (suggestion := suggest_quantity(field.text)):
        message += f'; did you mean "{suggestion}"?'
    return field.breaks(rules.INVALID_QUANTITY, message)


def mistyped(field: Field, wanted: str) -> tuple[str, str]:
    """Returns the message and the fix for a value that is not of the type `wanted`."""
    value, spot = field.value, field.spot
    message = f"{format_path(field.path)} must be {wanted}"
    if isinstance(value, dict | list) or value is None:
        return f"{message}, not {type_name(value)}", ""
    if field.resource.kind == "Secret":
        return message, "encode it with base64, or use stringData" if "base64" in wanted else ""
    if isinstance(value, str):
        looks_typed = re.fullmatch(r"-?[0-9]+|true|false", value) and "string" not in wanted
        fix = "remove the quotes" if looks_typed else ""
        return f"{message}, not the string {show(value)}", fix
    written = spot.text if spot and spot.node.value == value else show(value)
    fix = f'quote it: "{written}"' if wanted == "a string" else ""
    return f"{message}, but {written} is {type_name(value)}", fix
