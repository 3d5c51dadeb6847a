"""Makes a schema snapshot of an API server's OpenAPI documents.

Only facts are kept: field names, their types, choices and defaults, which are required, how lists
and maps merge, and each kind's plural and scope.
"""

import re
from collections.abc import Callable, Container
from typing import Any

from krmfn.core.data import Data

SECTIONS = ("defaults", "enums", "kinds", "merges", "required", "retains", "topology", "types")
_LEAVES = {
    "Quantity": "quantity",
    "IntOrString": "int-or-string",
    **dict.fromkeys(("Time", "MicroTime"), "time"),
    **dict.fromkeys(("RawExtension", "FieldsV1", "JSON", "JSONSchemaPropsOrArray"), "any"),
    **dict.fromkeys(("JSONSchemaPropsOrBool", "JSONSchemaPropsOrStringArray"), "any"),
}


def snapshot(get: Callable[[str], Any], skipped: Container[str] = ()) -> Data:
    """Builds a snapshot. `get` fetches a path from the server; `skipped` names API groups."""
    definitions: Data = {}
    kinds: Data = {}
    for path in sorted(get("openapi/v3")["paths"]):
        is_version = path == "api/v1" or (path.startswith("apis/") and path.count("/") == 2)
        if not is_version or path.split("/")[1] in skipped:
            continue
        definitions |= get(f"openapi/v3/{path}")["components"]["schemas"]
        served = get(path)
        for resource in served["resources"]:
            if "/" not in resource["name"]:
                key = f"{served['groupVersion']} {resource['kind']}"
                kinds[key] = {"plural": resource["name"], "namespaced": resource["namespaced"]}

    facts: Data = {section: {} for section in SECTIONS}
    facts["kinds"] = kinds
    for name, definition in definitions.items():
        for gvk in definition.get("x-kubernetes-group-version-kind", []):
            key = f"{gvk['group']}/{gvk['version']} {gvk['kind']}".lstrip("/")
            if key in kinds:
                kinds[key]["type"] = _collect(name, definitions, facts)
    version = get("version")["gitVersion"].lstrip("v").partition("-")[0]
    return {"version": version, **facts}


def _collect(full_name: str, definitions: Data, facts: Data) -> str:
    """Adds a definition and all that it refers to, and returns its short name."""
    if (last := full_name.rpartition(".")[2]) in _LEAVES:
        return _LEAVES[last]

    name = ".".join(full_name.split(".")[-3:])
    types, merges = facts["types"], facts["merges"]
    if name not in types:
        types[name] = {}
        if required := definitions[full_name].get("required"):
            facts["required"][name] = required
        for field, schema in definitions[full_name].get("properties", {}).items():
            types[name][field] = _type_of(schema, definitions, facts)
            if choices := schema.get("items", schema).get("enum"):
                facts["enums"].setdefault(name, {})[field] = choices
            if "default" in schema:
                facts["defaults"].setdefault(name, {})[field] = schema["default"]
            if (topology := _topology(schema, definitions)) is not None:
                facts["topology"].setdefault(name, {})[field] = topology
            strategies = schema.get("x-kubernetes-patch-strategy", "").split(",")
            if "retainKeys" in strategies:
                facts["retains"].setdefault(name, []).append(field)
            if "merge" in strategies:
                merges.setdefault(name, {})[field] = _merge_keys(schema)
            elif "replace" in strategies:
                merges.setdefault(name, {})[field] = "replace"
    return name


def _type_of(schema: Data, definitions: Data, facts: Data) -> str:
    schema = schema.get("allOf", [schema])[0]
    if "$ref" in schema:
        return _collect(schema["$ref"].rpartition("/")[2], definitions, facts)
    if schema.get("type") == "array":
        return "[]" + _type_of(schema["items"], definitions, facts)
    if isinstance(values := schema.get("additionalProperties"), dict):
        return "{}" + _type_of(values, definitions, facts)
    if schema.get("type", "object") == "object":
        return "any"
    by_format = {"byte": "base64", "int32": "int32", "int64": "int64"}
    return by_format.get(schema.get("format", ""), schema["type"])


def _topology(schema: Data, definitions: Data) -> list[str] | str | None:
    """How server-side apply merges a field, unless it is an atomic list or a granular map."""
    if schema.get("type") == "array":
        is_merged = "merge" in schema.get("x-kubernetes-patch-strategy", "")
        style = schema.get("x-kubernetes-list-type", "map" if is_merged else "atomic")
        keys: list[str] = schema.get("x-kubernetes-list-map-keys") or _merge_keys(schema)
        return {"map": keys, "set": []}.get(style)
    target = schema.get("allOf", [schema])[0].get("$ref", "").rpartition("/")[2]
    style = (definitions.get(target, {}) | schema).get("x-kubernetes-map-type")
    return "atomic" if style == "atomic" else None


def _merge_keys(schema: Data) -> list[str]:
    """The patch key first; none for a list of scalars."""
    first = schema.get("x-kubernetes-patch-merge-key")
    others = [key for key in schema.get("x-kubernetes-list-map-keys", []) if key != first]
    return [first, *others] if first else []


def feature_gates(metrics: str) -> dict[str, bool]:
    """Reads whether each feature gate is on from the text of the server's /metrics."""
    lines = re.findall(r'(?m)^kubernetes_feature_enabled\{name="(\w+)".*\} ([01])$', metrics)
    return {name: value == "1" for name, value in lines}
