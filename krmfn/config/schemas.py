"""Each kind's JSON Schema. jsonschema-rs decides; the slower jsonschema explains failures."""

import json
from functools import cache, lru_cache
from typing import Any, NamedTuple

from krmfn.config import extensions, schema_files
from krmfn.config.acceptance import Acceptor, acceptor, is_plain_pattern, is_plain_schema
from krmfn.config.kinds import API_VERSION, KINDS, SNAPSHOT, TEMPLATE, WITH_SCHEMA
from krmfn.core import rules
from krmfn.core.data import Data, Path, dig, show
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.core.suggest import did_you_mean
from krmfn.kube.resource import Resource


class Violation(NamedTuple):
    path: Path  # In the value.
    keyword: str
    schema: Data  # The part that has the keyword.
    message: str


@cache
def schema_of(kind: str) -> Data:
    """Returns the schema of the whole object. The catalogue's file describes only its `spec`."""
    if kind == TEMPLATE:
        return object_schema(kind, schema_files.load(schema_files.OF_TEMPLATE), API_VERSION)
    spec = schema_files.load(schema_files.of_kind(kind))
    return object_schema(kind, spec, KINDS[kind].api_version)


def object_schema(kind: str, spec: Data, api_version: str | None) -> Data:
    """Wraps the schema of a `spec` in the schema of a whole object of that kind."""
    definitions = schema_files.load(schema_files.DEFINITIONS)
    if spec.get("$ref", "").removeprefix("#/$defs/") in definitions:
        spec = resolve_ref(spec)
    is_named = kind in ("Member", "WebService")
    metadata = {"$ref": "#/$defs/metadata"} | ({"required": ["name"]} if is_named else {})
    needs_spec = "required" in spec or "minProperties" in spec
    required = ["apiVersion", "kind", "metadata"] if is_named else ["apiVersion", "kind"]
    if needs_spec:
        required.append("spec")
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": kind,
        "description": spec.get("description", ""),
        "type": "object",
        "additionalProperties": False,
        "required": required,
        "properties": {
            "apiVersion": {"const": api_version} if api_version else {"type": "string"},
            "kind": {"const": kind},
            "metadata": metadata,
            "spec": spec if needs_spec else {**spec, "type": ["object", "null"]},
        },
        "$defs": definitions | spec.get("$defs", {}),
    }


def as_text(schema: Data) -> str:
    return json.dumps(schema, indent=2) + "\n"


def resolve_ref(part: Data) -> Data:
    """Returns a part of a schema with its `$ref` replaced by the shared definition."""
    if "$ref" not in part:
        return part
    shared: Data = schema_files.load(schema_files.DEFINITIONS)[part["$ref"].rpartition("/")[2]]
    return shared | {key: value for key, value in part.items() if key != "$ref"}


def check(config: Resource) -> list[Finding]:
    """Validates a config against the schema of its kind."""
    if config.kind not in WITH_SCHEMA:
        if config.kind == SNAPSHOT or config.kind in extensions.names(extensions.FUNCTIONS):
            return []
        hint = did_you_mean(config.kind, WITH_SCHEMA)
        message = f"krmfn has no function {show(config.kind)}{hint}"
        return [config.at("kind").breaks(rules.UNKNOWN_FUNCTION, message)]
    if _acceptor(config.kind)(config.data) or _validator(config.kind).is_valid(config.data):
        return _check_parameters(config) if config.kind == TEMPLATE else []
    from krmfn.config import violations

    return violations.explain(config, schema_of(config.kind))


def check_spec(config: Resource, spec: Data) -> list[Finding]:
    """Validates a config against the `spec` schema that a package provides for its function."""
    schema = object_schema(config.kind, spec, None)
    if _library().is_valid(schema, config.data):
        return []
    from krmfn.config import violations

    return violations.explain(config, schema)


def flaw_in(schema: Data) -> Violation | None:
    """Checks a schema against the metaschema. It follows no reference."""
    if is_plain_schema(schema):
        return None
    try:
        _library().meta.validate(schema)
    except _library().ValidationError as error:
        return Violation(_as_path(schema, error.instance_path), "", {}, error.message)
    return None


def is_pattern(text: str) -> bool:
    if is_plain_pattern(text):
        return True
    try:
        _library().validator_for({"pattern": text})
    except _library().ValidationError:
        return False
    return True


def violations_of(schema: Any, value: Any) -> list[Violation]:
    """For a valid schema that has no references."""
    if _acceptor_of(text := json.dumps(schema))(value):
        return []
    violations = []
    for error in _with_formats(text).iter_errors(value):
        *above, keyword = _as_path(schema, error.schema_path) or ("",)
        is_plain = dig(schema, *above, keyword) is not False or keyword == "additionalProperties"
        is_plain = is_plain and "propertyNames" not in above
        path, holder = _as_path(value, error.instance_path), dig(schema, *above)
        violations.append(Violation(path, str(keyword) if is_plain else "", holder, error.message))
    return violations


def _as_path(value: Any, steps: list[str | int]) -> Path:
    """jsonschema-rs gives a key of digits as a number."""
    path: Path = ()
    for step in steps:
        path = (*path, step if isinstance(dig(value, *path), list) else str(step))
    return path


def _check_parameters(template: Resource) -> list[Finding]:
    from krmfn.config import parameter_schema

    try:
        parameter_schema.read(template.at("spec", "params"))
    except InputError as error:
        return list(error.findings)
    return []


@cache
def _acceptor(kind: str) -> Acceptor:
    return acceptor(schema_of(kind))


@cache
def _validator(kind: str) -> Any:
    return _library().validator_for(schema_of(kind))


@lru_cache(maxsize=128)  # All members of a template have one schema.
def _acceptor_of(schema: str) -> Acceptor:
    return acceptor(json.loads(schema))


@lru_cache(maxsize=128)
def _with_formats(schema: str) -> Any:
    return _library().validator_for(json.loads(schema), validate_formats=True)


def _library() -> Any:
    import jsonschema_rs

    return jsonschema_rs
