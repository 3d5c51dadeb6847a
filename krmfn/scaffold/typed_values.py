"""Gives text the type that a template's schema declares for the parameter."""

import json
import re
from collections.abc import Iterable
from typing import Any

from krmfn.config import parameter_schema
from krmfn.core.data import Data, dig, dig_list, merged, put

_TYPES = {bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}


def params(given: Iterable[tuple[str, Any]], schema: Data) -> Data:
    """Takes names and values. A name with dots, unless it is declared so, leads into a map."""
    values: Data = {}
    for name, value in given:
        path = (name,) if name in parameter_schema.properties(schema) else tuple(name.split("."))
        part: Any = schema
        for step in path:
            part = parameter_schema.properties(part).get(step, dig(part, "additionalProperties"))
        typed = _typed(value, part) if isinstance(value, str) else value
        values = merged(values, put({}, path, typed))
    return values


def _typed(text: str, schema: Any) -> Any:
    """Text stays text unless the schema rules that out. What fits no type, the schema refuses."""
    parts = list(parameter_schema.parts(schema))
    types = {name for part in parts for name in dig_list(part, "type") or [part.get("type")]}
    choices = [value for part in parts for value in part.get("enum", [part.get("const")])]
    types |= {_TYPES.get(type(value), "string") for value in choices if value is not None}
    types |= {"integer"} if "number" in types else set()
    if "string" in types and (text in choices or not any(choices)):
        return text
    try:
        value = int(text) if re.fullmatch(r"[+-]?[0-9]+", text) else json.loads(text)
        json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError):
        value = text
    if _TYPES.get(type(value), "null" if value is None else "") in types:
        return value
    if "array" in types:
        items = next((part["items"] for part in parts if "items" in part), None)
        return [_typed(entry.strip(), items) for entry in text.split(",") if text]
    return text
