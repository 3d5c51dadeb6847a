"""Accepts the usual valid config without a JSON Schema library, which is slow to import.

It knows the few keywords of the catalogue's schemas. It never refuses a value: what it does not
accept is left to the library.
"""

from collections.abc import Callable
from typing import Any

from krmfn.core.data import Data

Acceptor = Callable[[Any], bool]

_TYPES = {"object": dict, "array": list, "string": str, "boolean": bool, "null": type(None)}
_NUMBERS = {"integer": (int,), "number": (int, float)}
_ANY_TYPE = [*_TYPES, *_NUMBERS]
_NOTES = frozenset(("$schema", "$defs", "title", "description"))
_KEYWORDS = _NOTES | {
    *("type", "enum", "const", "properties", "additionalProperties", "required", "minProperties"),
    *("items", "minItems", "minLength", "minimum", "maximum", "exclusiveMinimum"),
}
_LARGEST = 2**53  # Up to here, all libraries agree on what a number is.


def acceptor(schema: Data) -> Acceptor:
    """A `$ref` must name one of the schema's `$defs`, none of which may contain itself."""
    return _compiled(schema, schema.get("$defs", {}))


def _compiled(schema: Data | bool, definitions: Data) -> Acceptor:
    if isinstance(schema, bool):
        return _always if schema else _never
    if "$ref" in schema:
        target = _compiled(definitions[schema["$ref"].removeprefix("#/$defs/")], definitions)
        rest = {key: value for key, value in schema.items() if key != "$ref"}
        if rest.keys() <= _NOTES:
            return target
        own = _compiled(rest, definitions)
        return lambda value: target(value) and own(value)
    if not schema.keys() <= _KEYWORDS:
        return _never
    names = schema.get("type", _ANY_TYPE)
    by_type: dict[type, Acceptor] = {
        kind: _of_type(kind, schema, definitions)
        for name in ([names] if isinstance(names, str) else names)
        for kind in _NUMBERS.get(name) or (_TYPES[name],)
    }
    return lambda value: by_type.get(type(value), _never)(value)


def _of_type(kind: type, schema: Data, definitions: Data) -> Acceptor:
    if kind is str:
        return _string(schema)
    if "enum" in schema or "const" in schema:
        return _never
    if kind is dict:
        return _mapping(schema, definitions)
    if kind is list:
        item, fewest = _compiled(schema.get("items", True), definitions), schema.get("minItems", 0)
        return lambda value: len(value) >= fewest and all(map(item, value))
    if kind in (int, float):
        low, high = schema.get("minimum", -_LARGEST), schema.get("maximum", _LARGEST)
        above = schema.get("exclusiveMinimum", -_LARGEST)
        return lambda value: low <= value <= high and value > above
    return _always


def _string(schema: Data) -> Acceptor:
    shortest = schema.get("minLength", 0)
    if "enum" not in schema and "const" not in schema:
        return lambda text: len(text) >= shortest
    choices = schema["enum"] if "enum" in schema else [schema["const"]]
    return lambda text: (
        text in choices and text == schema.get("const", text) and len(text) >= shortest
    )


def _mapping(schema: Data, definitions: Data) -> Acceptor:
    declared = schema.get("properties", {})
    known = {key: _compiled(part, definitions) for key, part in declared.items()}
    other = _compiled(schema.get("additionalProperties", True), definitions)
    required, fewest = frozenset(schema.get("required", ())), schema.get("minProperties", 0)

    def accepts(mapping: Data) -> bool:
        for key, value in mapping.items():
            if type(key) is not str or not known.get(key, other)(value):
                return False
        return len(mapping) >= fewest and mapping.keys() >= required

    return accepts


def _always(_: object) -> bool:
    return True


def _never(_: object) -> bool:
    return False
