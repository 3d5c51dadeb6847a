"""KCL schemas as OpenAPI 3.0.

KCL's own generator turns a union of literals into `oneOf: [{}, {}]`, which nothing satisfies.
"""

import json
import os
import re
from collections.abc import Iterator

from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.core.errors import UsageError
from krmfn.core.findings import Finding
from krmfn.core.settings import Settings
from krmfn.kcl.program import Program
from krmfn.kube.resource import Resource
from krmfn.sources.address import is_remote

_TYPES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean"}


def of_module(source: str, settings: Settings) -> tuple[Data, list[Finding]]:
    """Returns the OpenAPI document of a path or an address, and what it leaves out."""
    path = source if is_remote(source) else os.path.abspath(source)
    program = Program(Resource({"kind": "KCLRun", "spec": {"source": path}}), [""], settings)
    converter = _Converter(program)
    if not converter.schemas:
        raise UsageError(f"{source} defines no schema")
    document = {
        "openapi": "3.0.3",
        "info": {"title": os.path.basename(source.rstrip("/")), "version": "1"},
        "paths": {},
        "components": {"schemas": converter.schemas},
    }
    return document, [*program.module.warnings, *converter.losses]


class _Converter:
    """Converts a program's schemas. `losses` reports what OpenAPI cannot express."""

    def __init__(self, program: Program) -> None:
        self._module = program.module
        self.schemas: Data = {}
        self.losses: list[Finding] = []
        for name, kind in sorted(program.schemas().items()):
            if name == kind.get("schema_name"):  # The rest are variables of such a type.
                self._convert(kind, name)

    def _convert(self, kind: Data, where: str) -> Data:
        name = kind.get("type", "any")
        if name == "schema":
            return self._reference(kind)
        if name == "list":
            return {"type": "array", "items": self._convert(kind.get("item", {}), where)}
        if name == "dict":
            values = self._convert(kind.get("item", {}), where)
            return {"type": "object", "additionalProperties": values or True}
        if name == "union":
            return _union([self._convert(option, where) for option in kind["union_types"]])
        if literal := re.fullmatch(r"(str|int|float|bool)\((.*)\)", name, re.DOTALL):
            value = literal[2] if literal[1] == "str" else json.loads(literal[2].lower())
            return {"type": _TYPES[literal[1]], "enum": [value]}
        if name not in (*_TYPES, "any"):
            self._report_loss(f"{where} has the type {name}, and takes any value here")
        return {"type": _TYPES[name]} if name in _TYPES else {}

    def _reference(self, kind: Data) -> Data:
        package = kind.get("pkg_path", "__main__")
        name = f"{package}.{kind['schema_name']}".removeprefix("__main__.")
        if name not in self.schemas:
            self.schemas[name] = schema = {"type": "object"}  # First, since it may be recursive.
            schema |= self._body(kind, name)
        return {"$ref": f"#/components/schemas/{name}"}

    def _body(self, kind: Data, name: str) -> Data:
        fields = sorted(kind.get("properties", {}).items(), key=lambda pair: pair[1].get("line", 0))
        defaulted = {key for key, field in fields if "default" in field}
        rest = kind.get("index_signature", {}).get("val")
        self.losses += self._checks(kind, name)
        public = ((key, field) for key, field in fields if key[0] != "_")
        properties = {
            key.removeprefix("$"): self._field(field, f"{name}.{key}") for key, field in public
        }
        needed = [key.removeprefix("$") for key in kind.get("required", ()) if key not in defaulted]
        description = kind.get("description")
        body = {"description": description, "properties": properties, "required": needed}
        extra = (self._convert(rest, name) or True) if rest else False
        return {key: part for key, part in body.items() if part} | {"additionalProperties": extra}

    def _field(self, field: Data, where: str) -> Data:
        notes = {"description": field["description"]} if "description" in field else {}
        if text := field.get("default"):
            try:
                notes["default"] = json.loads(text.lower() if text in ("True", "False") else text)
            except ValueError:
                self._report_loss(f"the default of {where} is computed, and is left out")
        converted = self._convert(field, where)
        return ({"allOf": [converted]} if "$ref" in converted and notes else converted) | notes

    def _checks(self, kind: Data, name: str) -> Iterator[Finding]:
        """The runtime does not list a schema's checks, so its text is searched for them."""
        if "base_schema" in kind:
            yield from self._checks(kind["base_schema"], name)
        text = self._module.text_of(kind["filename"])
        start = rf"^schema +{re.escape(kind['schema_name'])}\b.*\n"
        if block := re.search(rf"(?m){start}(?:(?:[ \t#].*)?\n)*?[ \t]+check:", text):
            place = self._module.place(kind["filename"], text.count("\n", 0, block.end()) + 1)
            yield rules.SCHEMA_INCOMPLETE.found(f"the `check` block of {name} is left out", place)

    def _report_loss(self, message: str) -> None:
        self.losses.append(rules.SCHEMA_INCOMPLETE.found(message))


def _union(choices: list[Data]) -> Data:
    if all("enum" in choice and choice["type"] == choices[0]["type"] for choice in choices):
        return {"type": choices[0]["type"], "enum": [choice["enum"][0] for choice in choices]}
    return {"anyOf": choices}
