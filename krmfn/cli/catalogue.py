"""`krmfn functions` and `krmfn schema`."""

import json
import os
from typing import NamedTuple

from krmfn.cli import console, inputs
from krmfn.cli.options import Output
from krmfn.config import extensions, kinds, schemas
from krmfn.core.data import Data
from krmfn.core.errors import UsageError
from krmfn.core.findings import has_errors
from krmfn.core.suggest import did_you_mean
from krmfn.functions import custom, optional_rules
from krmfn.kube.resource import Resource
from krmfn.report.model import Report
from krmfn.report.tables import table
from krmfn.sources.address import is_remote


class FunctionsOptions(NamedTuple):
    output: Output = Output()


class SchemaOptions(NamedTuple):
    topic: str = ""
    strict: bool = False
    offline: bool = False


def functions(options: FunctionsOptions) -> int:
    listed: list[Data] = [
        {
            "kind": name,
            "apiVersion": kind.api_version,
            "modes": kind.modes,
            "description": schemas.schema_of(name)["description"],
        }
        for name, kind in kinds.KINDS.items()
    ]
    for name in extensions.names(extensions.FUNCTIONS):
        if name not in kinds.KINDS and (function := custom.registered(name)):
            head = {"kind": name, "apiVersion": kinds.API_VERSION}
            listed.append({**head, "modes": function.modes, "description": function.description})
    checks = filter(None, map(optional_rules.named, optional_rules.names()))
    optional = [{"id": check.rule.id, "reason": check.rule.reason} for check in checks]
    rows = [
        [entry["kind"], ", ".join(entry["modes"]), _first_sentence(entry["description"])]
        for entry in listed
    ]
    lines = [
        "Functions:",
        *table(rows, "  "),
        "",
        "Optional rules, to enable in a Platform's spec.rules or a Rules config:",
        *table([[rule["id"], rule["reason"]] for rule in optional], "  "),
    ]
    return console.print_report(
        options.output, Report(data={"functions": listed, "rules": optional}, lines=lines)
    )


def schema(options: SchemaOptions) -> int:
    topic = options.topic
    if kind := kinds.find_kind(topic):
        console.write(json.dumps(schemas.schema_of(kind), indent=2) + "\n")
    elif function := custom.registered(topic):
        console.write(
            json.dumps(schemas.object_schema(topic, function.schema or {}, None), indent=2) + "\n"
        )
    elif is_remote(topic) or os.path.exists(topic):
        return _print_module_schemas(topic, options)
    else:
        hint = did_you_mean(topic, kinds.KINDS) or "; `krmfn functions` lists the kinds"
        raise UsageError(f'there is no kind, file or folder "{topic}"{hint}')
    return 0


def _print_module_schemas(source: str, options: SchemaOptions) -> int:
    from krmfn.kcl.openapi import OpenApi
    from krmfn.kcl.program import Program

    path = source if is_remote(source) else os.path.abspath(source)
    program = Program(
        Resource({"kind": "KCLRun", "spec": {"source": path}}),
        [""],
        inputs.settings(offline=options.offline),
    )
    converted = OpenApi(program)
    if not converted.schemas:
        raise UsageError(f"{source} defines no schema")
    document = {
        "openapi": "3.0.3",
        "info": {"title": os.path.basename(source.rstrip("/")), "version": "1"},
        "paths": {},
        "components": {"schemas": converted.schemas},
    }
    findings = console.apply_strict([*program.module.warnings, *converted.losses], options.strict)
    if not has_errors(findings):
        console.write(json.dumps(document, indent=2) + "\n")
    console.print_findings(findings)
    return int(has_errors(findings))


def _first_sentence(text: str) -> str:
    return text.split(". ", maxsplit=1)[0].removesuffix(".") + "." if text else ""
