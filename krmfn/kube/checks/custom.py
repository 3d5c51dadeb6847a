"""Validates a custom resource against the schema in its CustomResourceDefinition."""

import json
from typing import Any

from krmfn.core import rules
from krmfn.core.data import Data, Path, dig, dig_list, dig_map, format_path
from krmfn.core.findings import Finding
from krmfn.core.suggest import did_you_mean
from krmfn.kube.api import CustomKind
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.wording import Findings, invalid, required
from krmfn.kube.resource import Field, Resource

_ENVELOPE = ("apiVersion", "kind", "metadata")
_KEEPS_UNKNOWN = "x-kubernetes-preserve-unknown-fields"
# The server also knows a few rarer formats, and ignores those that it does not know.
_FORMATS = ("date", "date-time", "email", "hostname", "ipv4", "ipv6", "uuid")
# The formats that JSON Schema does not have.
_EXTRA_FORMATS = {"byte": must.base64, "cidr": must.cidr}


def check(resource: Resource, custom: CustomKind) -> list[Finding]:
    served = {
        f"{resource.group}/{version['name'].text}": version
        for version in custom.spec["versions"]
        if version["served"]
    }
    version = served.get(resource.api_version)
    if version is None:
        message = f"the CustomResourceDefinition does not serve {resource.api_version}"
        fix = f"use {' or '.join(served)}"
        return [resource.at("apiVersion").breaks(rules.UNSERVED_KIND, message, fix)]
    schema, pruner = version["schema"]["openAPIV3Schema"].mapping, _Pruner(resource)
    stored = pruner.visit(resource.data, schema, ())
    if version["subresources"]["status"].is_set:
        stored.pop("status", None)  # The server drops it from a new object.
    findings = pruner.findings + list(_check_values(resource, stored, schema, custom))
    if pruner.has_cel:
        message = f"cannot check the CEL rules in the definition of {resource.kind}"
        fix = "check it with `kubectl apply --dry-run=server`"
        findings.append(resource.at("kind").breaks(rules.UNKNOWN_KIND, message, fix))
    return findings


def _check_values(resource: Resource, stored: Data, schema: Data, custom: CustomKind) -> Findings:
    import jsonschema_rs

    if resource.api_version not in custom.validators:
        try:
            custom.validators[resource.api_version] = jsonschema_rs.Draft7Validator(
                _as_json_schema(schema),
                validate_formats=True,
                pattern_options=jsonschema_rs.RegexOptions(),
            )
        except ValueError as error:
            reason = str(error).partition("\n")[0]
            message = f"cannot check {resource.kind}: its definition's schema is unusable: {reason}"
            yield resource.at("kind").breaks(rules.UNKNOWN_KIND, message, "correct the definition")
            return
    for violation in custom.validators[resource.api_version].iter_errors(stored):
        field = resource.at(*violation.instance_path)
        if missing := getattr(violation.kind, "property", None):
            yield required(field[missing])
        else:
            message = f"{format_path(field.path) or resource.kind}: {violation.message[:300]}"
            yield field.breaks(rules.INVALID_CUSTOM_RESOURCE, message)


class _Pruner:
    """Builds what the server validates: with defaults, and without nulls and unknown fields."""

    def __init__(self, resource: Resource) -> None:
        self.findings: list[Finding] = []
        self.has_cel = False
        self._resource = resource

    def visit(self, value: Any, schema: Data, path: Path) -> Any:
        self.has_cel |= bool(schema.get("x-kubernetes-validations"))
        field = Field(self._resource, path, value)
        if isinstance(value, dict):
            return self._mapping(field, schema)
        if isinstance(value, list) and "items" in schema:
            inner = dig_map(schema, "items")
            entries = [self.visit(item, inner, (*path, index)) for index, item in enumerate(value)]
            self.findings += _duplicate_entries(field, entries, schema)
            return entries
        constraint = _EXTRA_FORMATS.get(str(schema.get("format")))
        if constraint and type(value) is str and (error := constraint(value)):
            self.findings.append(invalid(field, error))
        return value

    def _mapping(self, field: Field, schema: Data) -> Data:
        known, additional = dig_map(schema, "properties"), schema.get("additionalProperties")
        is_object = not field.path or schema.get("x-kubernetes-embedded-resource")
        stored = {key: known[key]["default"] for key in known if "default" in dig_map(known, key)}
        for entry in field:
            inner = dig_map(known, entry.key) if entry.key in known else additional
            if is_object and entry.key in _ENVELOPE:
                stored[entry.key] = entry.value
            elif isinstance(inner, dict):
                if entry.is_set or inner.get("nullable"):
                    stored[entry.key] = self.visit(entry.value, inner, entry.path)
            elif inner or schema.get(_KEEPS_UNKNOWN) or schema.get("type") != "object":
                stored[entry.key] = entry.value
            else:
                message = f'unknown field "{entry.key}"{did_you_mean(entry.key, known)}'
                self.findings.append(entry.breaks(rules.UNKNOWN_FIELD, message))
        for key in known.keys() - field.mapping.keys():
            if key in stored:  # A default can have defaults inside.
                stored[key] = self.visit(stored[key], known[key], (*field.path, key))
        if field.path and is_object:
            self.findings += (required(field[key]) for key in _ENVELOPE[:2] if not field[key])
        return stored


def _duplicate_entries(field: Field, entries: list[Any], schema: Data) -> Findings:
    style = schema.get("x-kubernetes-list-type")
    keys, seen = dig_list(schema, "x-kubernetes-list-map-keys"), set()
    for entry, stored in zip(field, entries, strict=True) if style in ("set", "map") else ():
        compared = stored if style == "set" else {key: dig(stored, key) for key in keys}
        identity = json.dumps(compared, sort_keys=True)
        if identity in seen:
            message = f"{format_path(entry.path)}: Duplicate value: {identity[:300]}"
            yield entry.breaks(rules.INVALID_CUSTOM_RESOURCE, message)
        seen.add(identity)


def _as_json_schema(schema: Any) -> Any:
    """OpenAPI 3.0 has `nullable`, and its exclusive bounds are flags."""
    if not isinstance(schema, dict):
        return schema
    dropped = ("$ref", "$schema", "id", "format")
    converted = {key: value for key, value in schema.items() if key not in dropped}
    if schema.get("format") in _FORMATS:
        converted["format"] = schema["format"]
    for bound in ("minimum", "maximum"):
        if converted.pop(f"exclusive{bound.title()}", False) and bound in converted:
            converted[f"exclusive{bound.title()}"] = converted.pop(bound)
    for key in converted.keys() & {"items", "additionalProperties", "not"}:
        converted[key] = _as_json_schema(converted[key])
    for key in converted.keys() & {"allOf", "anyOf", "oneOf"}:
        converted[key] = list(map(_as_json_schema, dig_list(converted, key)))
    properties = dig_map(converted, "properties")
    converted["properties"] = {key: _as_json_schema(inner) for key, inner in properties.items()}
    if schema.get("x-kubernetes-int-or-string"):
        converted["type"] = ["integer", "string"]
    return {"if": {"type": "null"}, "else": converted} if schema.get("nullable") else converted
