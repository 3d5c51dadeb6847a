"""Reads the JSON Schema of a Template's `params` into one that has no references."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from krmfn.config import schemas
from krmfn.core import rules
from krmfn.core.data import Data, format_path, show
from krmfn.core.errors import InputError
from krmfn.core.suggest import closest, did_you_mean
from krmfn.kube.resource import Field

TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")

# The keywords that hold a schema, and those that hold a list or a mapping of schemas.
_ONE = (
    *("additionalProperties", "unevaluatedProperties", "propertyNames", "not"),
    *("items", "unevaluatedItems", "contains", "if", "then", "else"),
)
_MANY = (
    *("allOf", "anyOf", "oneOf", "prefixItems"),
    *("properties", "patternProperties", "dependentSchemas", "$defs", "definitions"),
)
_NOTES = ("title", "description", "default", "examples", "example")
_OTHERS = (
    *("type", "enum", "const", "required", "pattern", "format", "multipleOf", "uniqueItems"),
    *("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "$ref"),
    *("exclusiveMinimum", "exclusiveMaximum", "minProperties", "maxProperties", "minContains"),
    *("maxContains", "dependentRequired", "dependencies", "deprecated", "contentSchema"),
)
_KEYWORDS = (*_ONE, *_MANY, *_NOTES, *_OTHERS)
# They would have the validator look for other documents, and are of no use once inlined.
_DROPPED = ("$schema", "$id", "$anchor", "$defs", "definitions", "contentSchema")
_ANY_NAME = ("additionalProperties", "unevaluatedProperties", "patternProperties")
_MOST_SCHEMAS = 10_000


def read(params: Field) -> Data:
    """Raises InputError at the line of a mistake. Nothing is fetched."""
    if not params:
        return {}
    _require_valid(
        params, {key: value for key, value in params.mapping.items() if key != "$schema"}
    )
    if params["type"].value not in (None, "object"):
        raise _error(params["type"], "params must have the type object")
    for entry in params:
        if entry.key not in _KEYWORDS and entry["type"]:
            raise _error(entry, f'"{entry.key}" is no keyword', "put parameters under `properties`")
    schema: Data = _Inliner(params).schema(params, ())
    if schema.get("additionalProperties") is False:
        del schema["additionalProperties"]  # The default here, and add-ons bring more names.
    return _closed_below(schema)


def parts(schema: Any, *, certain: bool = False) -> Iterator[Data]:
    """Yields the schema and those that describe the same value; if `certain`, only by `allOf`."""
    if not isinstance(schema, dict):
        return
    yield schema
    inner = [*schema.get("allOf", ())]
    if not certain:
        inner += (*schema.get("anyOf", ()), *schema.get("oneOf", ()))
        inner += (*map(schema.get, ("then", "else")), *schema.get("dependentSchemas", {}).values())
    for part in inner:
        yield from parts(part, certain=certain)


def properties(schema: Any) -> Data:
    """Returns the schema of each name that is declared. Of several, the first."""
    declared: Data = {}
    for part in parts(schema):
        declared |= {k: v for k, v in part.get("properties", {}).items() if not declared.get(k)}
    required = (name for part in parts(schema) for name in part.get("required", ()))
    return declared | {name: {} for name in required if name not in declared}


def takes_any_name(schema: Any) -> bool:
    return any(part.get(key, False) is not False for part in parts(schema) for key in _ANY_NAME)


def closed(schema: Data) -> Data:
    """Refuses the names that it does not declare, unless it says what to do with them."""
    if takes_any_name(schema):
        return schema
    names = {name: {} for name in properties(schema)} | schema.get("properties", {})
    return schema | {"properties": names, "additionalProperties": False}


def with_defaults(value: Any, schema: Any) -> Any:
    """A mapping that is left out is made from its own defaults, if they are all that it needs."""
    completed = value
    for part in parts(schema, certain=True):
        if isinstance(completed, list):
            completed = [with_defaults(entry, part.get("items")) for entry in completed]
        elif isinstance(completed, dict):
            declared, others = part.get("properties", {}), part.get("additionalProperties")
            given = {k: with_defaults(v, declared.get(k, others)) for k, v in completed.items()}
            missing = (name for name in declared if name not in given)
            completed = given | {k: value for k in missing for value in _default(declared[k])}
    return completed


def _default(schema: Any) -> list[Any]:
    """Returns one value or none."""
    for part in parts(schema, certain=True):
        if "default" in part:
            return [with_defaults(part["default"], schema)]
    made = with_defaults({}, schema)
    return [made] if made and not schemas.violations_of(schema, made) else []


def _closed_below(schema: Data) -> Data:
    def inner(part: Any) -> Any:
        if not isinstance(part, dict):
            return part
        return closed(_closed_below(part)) if "properties" in part else _closed_below(part)

    changed: Data = {
        key: inner(schema[key]) for key in ("items", "additionalProperties") if key in schema
    }
    if "properties" in schema:
        changed["properties"] = {name: inner(part) for name, part in schema["properties"].items()}
    return schema | changed


class _Inliner:
    def __init__(self, root: Field) -> None:
        self._root, self._count = root, 0

    def schema(self, field: Field, above: tuple[object, ...]) -> Any:
        if not isinstance(field.value, dict):
            return field.value
        self._count += 1
        if self._count > _MOST_SCHEMAS or len(above) > 100:
            raise _error(field, "with its references filled in, the schema is too large")
        above, schema = (*above, field.path), {}
        for entry in field:
            _check_keyword(entry)
            value = entry.value
            if entry.key in _ONE:
                value = self.schema(entry, above)
            elif entry.key in _MANY:
                inner = [self.schema(part, above) for part in entry]
                value = inner if isinstance(value, list) else dict(zip(value, inner, strict=True))
            if entry.key not in (*_DROPPED, "$ref"):
                schema[entry.key] = value
        if field["$ref"].is_set:
            schema = _both(self.schema(self._target(field["$ref"], above), above), schema)
        if "default" in field.mapping:
            _check_default(field["default"], schema)
        return schema

    def _target(self, reference: Field, above: tuple[object, ...]) -> Field:
        text, target = reference.text, self._root
        if text != "#" and not text.startswith("#/"):
            fix = "copy that schema into $defs, and refer to it as #/$defs/NAME"
            raise _error(reference, "$ref must point into this schema; nothing is fetched", fix)
        for step in unquote(text).split("/")[1:]:
            key = step.replace("~1", "/").replace("~0", "~")
            target = next((entry for entry in target if entry.key == key), target[key])
        if not isinstance(target.value, dict | bool):
            raise _error(reference, f"there is no schema at {show(text)}")
        if target.path in above:
            raise _error(reference, f"{show(text)} contains itself", "write its levels out")
        _require_valid(target, {"allOf": [target.value]}, depth=2)
        return target


def _both(target: Any, own: Data) -> Data:
    if isinstance(target, dict) and (target.keys() & own.keys()) <= set(_NOTES):
        return target | own
    return own | {"allOf": [target, *own.get("allOf", ())]}


def _check_keyword(entry: Field) -> None:
    if entry.key in ("$dynamicRef", "$recursiveRef", "dependencies"):
        fix = "use $ref, dependentRequired or dependentSchemas"
        raise _error(entry, f"krmfn does not read {entry.key}", fix)
    is_own = entry.key in (*_KEYWORDS, *_DROPPED) or entry.key.startswith(("x-", "$", "markdown"))
    if not is_own and (meant := closest(entry.key, _KEYWORDS)) and len(meant) + 2 > len(entry.key):
        raise _error(entry, f'unknown keyword "{entry.key}"; did you mean "{meant}"?')
    patterns = {"pattern": [entry.text], "patternProperties": list(entry.mapping)}
    for pattern in patterns.get(entry.key, ()):
        if not schemas.is_pattern(pattern):
            raise _error(entry, f"{show(pattern)} is not a regular expression")


def _check_default(default: Field, schema: Data) -> None:
    strict = _closed_below({"items": schema})["items"]
    for violation in schemas.violations_of(strict, with_defaults(default.value, schema)):
        is_text = violation.keyword == "type" and violation.schema["type"] == "string"
        fix = "quote it" if is_text else ""
        raise _error(default, f"the default breaks its own schema: {violation.message}", fix)


def _require_valid(field: Field, schema: Data, depth: int = 0) -> None:
    if violation := schemas.flaw_in(schema):
        wrong = field.resource.at(*field.path, *violation.path[depth:])
        message = f"{format_path(wrong.path)}: {violation.message}"
        if wrong.key == "type" and wrong.text:
            message = f"{show(wrong.text)} is not a type{did_you_mean(wrong.text, TYPES)}"
            raise _error(wrong, message, f"choose one of {', '.join(TYPES)}")
        raise _error(wrong, message)


def _error(field: Field, message: str, fix: str = "") -> InputError:
    return InputError(field.breaks(rules.INVALID_PARAMETER_SCHEMA, message, fix))
