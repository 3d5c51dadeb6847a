"""Accepts the usual valid config or schema without a JSON Schema library, which is slow to import.

It knows the common keywords. It refuses nothing: what it does not accept is left to the library.
"""

import re
from collections.abc import Callable
from typing import Any

from krmfn.core.data import Data

Acceptor = Callable[[Any], bool]

_TYPES = {"object": dict, "array": list, "string": str, "boolean": bool, "null": type(None)}
_NUMBERS = {"integer": (int,), "number": (int, float)}
_ANY_TYPE = [*_TYPES, *_NUMBERS]
_NOTES = frozenset(("$schema", "$defs", "title", "description", "default", "examples"))
_KEYWORDS = _NOTES | {
    *("type", "enum", "const", "properties", "additionalProperties", "required", "minProperties"),
    *("items", "minItems", "minLength", "minimum", "maximum", "exclusiveMinimum"),
}
_LARGEST = 2**53  # Up to here, all libraries agree on what a number is.
# Characters, classes and their repetitions, which mean something in every dialect.
_PLAIN_PATTERN = (
    r"\^?(?:(?:[\w./:@ -]|\\[dsw.]|\[\^?(?:a-z|A-Z|0-9|[\w./:@*?!{}]|\\[][dsw])+-?\])[*+?]?)*\$?"
)


def acceptor(schema: Data) -> Acceptor:
    """A `$ref` must name one of the schema's `$defs`, none of which may contain itself."""
    return _compiled(schema, schema.get("$defs", {}))


def is_plain_schema(schema: object) -> bool:
    """Returns True only for a schema that is valid."""
    if not isinstance(schema, dict):
        return isinstance(schema, bool)
    return all(_FORMS.get(keyword, _never)(value) for keyword, value in schema.items())


def is_plain_pattern(text: object) -> bool:
    """Returns True only for a regular expression that is valid."""
    is_short = isinstance(text, str) and len(text) < 200
    return is_short and bool(re.fullmatch(_PLAIN_PATTERN, str(text), re.ASCII))


def _compiled(schema: Data | bool, definitions: Data) -> Acceptor:
    if isinstance(schema, bool):
        return _always if schema else _never
    if "$ref" in schema or "allOf" in schema:
        parts = list(schema.get("allOf", ()))
        parts += [definitions[schema["$ref"].removeprefix("#/$defs/")]] if "$ref" in schema else ()
        rest = {key: value for key, value in schema.items() if key not in ("$ref", "allOf")}
        parts += () if rest.keys() <= _NOTES else [rest]
        each = [_compiled(part, definitions) for part in parts]
        return each[0] if len(each) == 1 else lambda value: all(part(value) for part in each)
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
        return lambda value: low <= value <= high and value > above and _is_number(value)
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


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and -_LARGEST < value < _LARGEST


def _are_names(value: Any) -> bool:
    is_list = type(value) is list and all(type(name) is str for name in value)
    return is_list and len(set(value)) == len(value)


def _is_type(value: Any) -> bool:
    names = [value] if type(value) is str else value
    return _are_names(names) and bool(names) and set(names) <= set(_ANY_TYPE)


def _are_schemas(value: Any) -> bool:
    return type(value) is dict and all(map(is_plain_schema, value.values()))


# What the value of a keyword must be like.
_FORMS: dict[str, Acceptor] = {
    **dict.fromkeys(("title", "description"), lambda value: type(value) is str),
    **dict.fromkeys(("default", "const"), _always),
    **dict.fromkeys(("items", "additionalProperties"), is_plain_schema),
    **dict.fromkeys(("minimum", "maximum"), _is_number),
    **dict.fromkeys(
        ("minLength", "maxLength", "minItems", "maxItems"),
        lambda value: type(value) is int and 0 <= value < _LARGEST,
    ),
    "type": _is_type,
    "enum": lambda value: bool(value) and _are_names(value),
    "examples": lambda value: type(value) is list,
    "pattern": is_plain_pattern,
    "properties": _are_schemas,
    "required": _are_names,
}
