"""The Member schema for editors, which knows each template's parameters, add-ons and tiers."""

import os
import re
from collections.abc import Iterator
from typing import Any

from krmfn.config import parameter_schema, schemas
from krmfn.core.data import Data, merged
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.tenancy import layout
from krmfn.tenancy.platform_repo import PlatformRepo
from krmfn.tenancy.templates.loader import BUILT_INS, DEFAULT, built_in
from krmfn.tenancy.templates.template import Template

# Of a mapping, these can be judged only once it is complete.
_OF_THE_WHOLE = (
    *("required", "dependentRequired", "dependentSchemas", "minProperties"),
    *("anyOf", "oneOf", "not", "if", "then", "else"),
)


def of_repo(repo: PlatformRepo) -> Data:
    """Covers the local and built-in templates that the Platform allows, if they can be read."""
    return _with(_load(repo)[0])


def left_out(repo: PlatformRepo) -> list[Finding]:
    """Returns the errors of the templates that cannot be read."""
    return _load(repo)[1]


def for_new_repo(name: str) -> Data:
    """For a repo whose one template, `member`, is a copy of this built-in one."""
    return _with({f"../../{layout.TEMPLATES}/member": built_in(name)})


def _load(repo: PlatformRepo) -> tuple[dict[str, Template], list[Finding]]:
    member = layout.members_path(repo.root or "", "NAME")
    templates, errors = {}, list[Finding]()
    for location in repo.templates.allowed or BUILT_INS:
        written = location if location in BUILT_INS else os.path.relpath(location, member)
        try:
            templates[written] = repo.templates.load(location, repo.platform.spec)
        except InputError as error:
            errors += error.findings
    return templates, errors


def _with(templates: dict[str, Template]) -> Data:
    """`templates` go by what a Member in the repo writes to choose them."""
    examples = {"template": {"examples": list(templates)}}
    entries = {"namespaces": {"items": {"properties": examples}}}
    conditions = [one for pair in templates.items() for one in _conditions(*pair)]
    spec = {"properties": examples | entries, "allOf": conditions} if templates else {}
    result: Data = merged(schemas.schema_of("Member"), {"properties": {"spec": spec}})
    return result


def _conditions(written: str, template: Template) -> Iterator[Data]:
    # A Member in another folder goes up another number of levels.
    tail = re.sub(r"[][.*+?^$(){}|\\]", r"\\\g<0>", re.sub(r"^(\.\./)+", "", written))
    name = {"const": written} if written in BUILT_INS else {"pattern": f"^([.]+/)*{tail}/?$"}
    named: Data = {"properties": {"template": name}, "required": ["template"]}
    chosen = {"properties": named["properties"]} if written == DEFAULT else named
    params = template.parameters()
    offers = {
        "tier": _choice(template.tiers),
        "addons": {"items": _choice(template.addons), "uniqueItems": True},
        "params": merged(_optional(params), {"properties": _of_addons(template)}),
    }
    no_own_template = {"not": {"required": ["template"]}}
    # An entry with another template may replace what does not fit this one.
    yield {
        "if": chosen | {"not": _in_an_entry({"required": ["template"]})},
        "then": {"properties": offers},
    }
    inherits = {"if": no_own_template, "then": {"properties": offers}}
    yield {"if": chosen, "then": {"properties": {"namespaces": {"items": inherits}}}}
    own = {"if": named, "then": {"properties": offers}}
    yield {"properties": {"namespaces": {"items": own}}}
    # With `namespaces`, a parameter may be given in either place.
    if needed := _needed(params):
        then = {"required": ["params"], "properties": {"params": {"required": needed}}}
        yield {"if": chosen | {"not": {"required": ["namespaces"]}}, "then": then}


def _in_an_entry(schema: Data) -> Data:
    return {"required": ["namespaces"], "properties": {"namespaces": {"contains": schema}}}


def _choice(names: dict[str, str]) -> Any:
    return {"enum": list(names)} if names else False


def _of_addons(template: Template) -> Data:
    return {
        name: _optional(schema)
        for declared in template.addon_parameters.values()
        for name, schema in parameter_schema.properties(declared).items()
    }


def _needed(params: Data) -> list[str]:
    parts = parameter_schema.parts(params, certain=True)
    defaults = parameter_schema.with_defaults({}, params)
    return [name for part in parts for name in part.get("required", ()) if name not in defaults]


def _optional(schema: Any) -> Any:
    """Keeps what holds for a part of a value too: a default or an entry may bring the rest."""
    if not isinstance(schema, dict):
        return schema
    is_mapping = schema.get("type") == "object" or bool(parameter_schema.properties(schema))
    relaxed = {k: v for k, v in schema.items() if not (is_mapping and k in _OF_THE_WHOLE)}
    if "properties" in schema:
        relaxed["properties"] = {key: _optional(one) for key, one in schema["properties"].items()}
    for key in {"items", "additionalProperties"} & schema.keys():
        relaxed[key] = _optional(schema[key])
    if "allOf" in schema:
        relaxed["allOf"] = list(map(_optional, schema["allOf"]))
    return relaxed
