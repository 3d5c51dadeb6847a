"""Explains in plain words why a config does not match its schema."""

from collections.abc import Iterator
from typing import Any

from jsonschema import Draft202012Validator

from krmfn.config.schemas import Violation
from krmfn.core import rules
from krmfn.core.data import Data, format_path, show
from krmfn.core.findings import Finding, deduplicate
from krmfn.core.suggest import closest, did_you_mean
from krmfn.kube.checks.types import mistyped
from krmfn.kube.resource import Field, Resource

_TYPE_NAMES = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
    "object": "a mapping",
    "string": "a string",
}
_BOUNDS = {"minimum": "at least", "maximum": "at most", "exclusiveMinimum": "more than"}


def explain(config: Resource, schema: Data) -> list[Finding]:
    """Returns at least one finding for a config that failed validation, ordered by line."""
    findings = []
    for error in Draft202012Validator(schema).iter_errors(config.data):
        parent = config.at(*error.absolute_path)
        topic = ".".join(step for step in (config.kind, *parent.path[:2]) if isinstance(step, str))
        default_fix = f"see `krmfn explain {topic}`"
        holder = error.schema if isinstance(error.schema, dict) else {}
        violation = Violation(parent.path, str(error.validator), holder, error.message)
        for field, message, fix in describe(parent, violation, schema["properties"]["spec"]):
            findings.append(field.breaks(rules.INVALID_CONFIG, message, fix or default_fix))
    if not findings:
        return [config.at().breaks(rules.INVALID_CONFIG, "it does not match its schema")]
    findings.sort(key=lambda finding: (finding.place and finding.place.line) or 0)
    return deduplicate(findings)


def describe(field: Field, error: Violation, spec: Data) -> Iterator[tuple[Field, str, str]]:
    """Yields each field that is wrong, with a message and perhaps a fix."""
    name, keyword = format_path(field.path), error.keyword
    expected: Any = error.schema.get(keyword)
    if keyword == "additionalProperties" and "patternProperties" not in error.schema:
        for entry in field:
            if entry.key not in (known := error.schema.get("properties", {})):
                yield entry, *_unknown_field(entry, known, spec)
    elif keyword == "required":
        # A misspelt key is already reported as an unknown field.
        unknown_keys = field.mapping.keys() - error.schema.get("properties", field.mapping).keys()
        for key in expected:
            if key not in field.mapping and not closest(key, unknown_keys):
                yield field[key], f"{format_path((*field.path, key))} is missing", ""
    elif keyword == "type":
        types = [expected] if isinstance(expected, str) else expected
        names = " or ".join(_TYPE_NAMES[json_type] for json_type in types if json_type != "null")
        message, fix = mistyped(field, names or "null")
        yield field, message, "give it a value, or remove it" if field.value is None else fix
    elif keyword in ("enum", "const"):
        choices = [expected] if keyword == "const" else expected
        words = [choice for choice in choices if isinstance(choice, str)]
        hint = did_you_mean(str(field.value), words) if len(choices) > 1 else ""
        allowed = " or ".join(map(show, choices))
        yield field, f"{name} must be {allowed}, not {show(field.value)}{hint}", ""
    elif keyword in _BOUNDS:
        yield field, f"{name} must be {_BOUNDS[keyword]} {expected}, not {field.value}", ""
    elif keyword in ("minItems", "minLength", "minProperties") and expected == 1:
        yield field, f"{name} must not be empty", ""
    else:
        yield field, f"{name}: {error.message}", ""


def _unknown_field(entry: Field, known: Data, spec: Data) -> tuple[str, str]:
    message = f'unknown field "{entry.key}"'
    if entry.key == "path" and "patch" in known:
        return f"{message}: a function cannot read a patch file", "put the text in `patch`"
    if len(entry.path) <= 2 and entry.key in spec.get("properties", ()):
        return f'{message}; it belongs under "spec"', "indent it under spec"
    return message + did_you_mean(entry.key, known), ""
