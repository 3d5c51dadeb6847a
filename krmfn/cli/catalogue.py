"""`krmfn functions` and `krmfn schema`."""

import json
import os

from krmfn.cli import report
from krmfn.cli.options import Options
from krmfn.cli.tables import table
from krmfn.config import extensions, kinds, schemas
from krmfn.core.data import Data
from krmfn.core.errors import UsageError
from krmfn.core.findings import refused
from krmfn.core.settings import Settings
from krmfn.core.suggest import did_you_mean
from krmfn.functions import custom, optional_rules
from krmfn.kube.resource import Resource
from krmfn.sources.address import is_remote


def functions(options: Options) -> int:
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
        if name not in kinds.KINDS and (own := custom.registered(name)):
            head = {"kind": name, "apiVersion": kinds.API_VERSION}
            listed.append({**head, "modes": own.modes, "description": own.description})
    checks = filter(None, map(optional_rules.named, optional_rules.names()))
    switches = [{"id": check.rule.id, "reason": check.rule.reason} for check in checks]
    rows = [[one["kind"], ", ".join(one["modes"]), _first(one["description"])] for one in listed]
    lines = [
        "Functions:",
        *table(rows, "  "),
        "",
        "Rules to switch on, in a Platform's spec.rules or a Rules config:",
        *table([[one["id"], one["reason"]] for one in switches], "  "),
    ]
    return report.conclude(options, [], {"functions": listed, "rules": switches}, lines)


def schema(options: Options) -> int:
    topic = options.topic or ""
    if kind := kinds.by_any_spelling(topic):
        report.out(json.dumps(schemas.schema_of(kind), indent=2) + "\n")
    elif own := custom.registered(topic):
        report.out(json.dumps(schemas.whole(topic, own.schema or {}, None), indent=2) + "\n")
    elif is_remote(topic) or os.path.exists(topic):
        return _of_module(topic, options)
    else:
        hint = did_you_mean(topic, kinds.KINDS) or "; `krmfn functions` lists the kinds"
        raise UsageError(f'there is no kind, file or folder "{topic}"{hint}')
    return 0


def _of_module(source: str, options: Options) -> int:
    from krmfn.kcl.openapi import OpenApi
    from krmfn.kcl.program import Program

    path = source if is_remote(source) else os.path.abspath(source)
    program = Program(
        Resource({"kind": "KCLRun", "spec": {"source": path}}), [""], Settings().with_environment()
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
    findings = report.weighed(options, [*program.module.warnings, *converted.losses])
    if not refused(findings):
        report.out(json.dumps(document, indent=2) + "\n")
    report.tell(findings)
    return int(refused(findings))


def _first(text: str) -> str:
    return text.split(". ", maxsplit=1)[0].removesuffix(".") + "." * bool(text)
