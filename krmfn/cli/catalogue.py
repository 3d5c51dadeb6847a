"""`krmfn functions`, `schema` and `explain`: the manual of the kinds, fields and rules."""

import os
import textwrap
from collections.abc import Sequence

from krmfn.cli import console, inputs
from krmfn.cli.options import Output, ReportOptions
from krmfn.config import extensions, kinds, schemas
from krmfn.core import adjustable, rules
from krmfn.core.data import Data
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding, Rule, has_errors
from krmfn.core.suggest import did_you_mean
from krmfn.files.tree import DiskTree
from krmfn.functions import custom, optional_rules
from krmfn.report.model import Report
from krmfn.report.tables import table
from krmfn.sources.address import is_remote
from krmfn.tenancy import editor_schema, layout
from krmfn.tenancy.platform_repo import PlatformRepo

_WIDTH = 88


class ExplainOptions(Output):
    topic: str = ""


class SchemaOptions(ReportOptions):
    topic: str = ""
    format: str = "schema"


def functions(options: Output) -> int:
    listed = [
        _function(name, kind.api_version, kind.modes, schemas.schema_of(name)["description"])
        for name, kind in kinds.KINDS.items()
    ]
    for name in extensions.names(extensions.FUNCTIONS):
        if name not in kinds.KINDS and (function := custom.registered(name)):
            listed.append(_function(name, kinds.API_VERSION, function.modes, function.description))
    checks = filter(None, map(optional_rules.named, optional_rules.names()))
    optional = [{"id": check.rule.id, "reason": check.rule.reason} for check in checks]
    rows = [
        [entry["kind"], ", ".join(entry["modes"]), _first_sentence(entry["description"])]
        for entry in listed
    ]
    lines = ["Functions:", *table(rows, "  "), ""]
    lines.append("Optional rules, to enable in a Platform's spec.rules or a Rules config:")
    lines += table([[rule["id"], rule["reason"]] for rule in optional], "  ")
    return console.print_report(
        options, Report((), {"functions": listed, "rules": optional}, lines)
    )


def _function(kind: str, api_version: str, modes: Sequence[str], description: str) -> Data:
    return {"kind": kind, "apiVersion": api_version, "modes": modes, "description": description}


def schema(options: SchemaOptions) -> int:
    topic, findings = options.topic, list[Finding]()
    if (kind := _kind_named(topic)) == "Member":
        document, findings = _member_schema()
    elif kind:
        document = schemas.schema_of(kind)
    elif function := custom.registered(topic):
        document = schemas.object_schema(topic, function.schema or {}, None)
    elif is_remote(topic) or os.path.exists(topic):
        from krmfn.kcl import openapi

        document, findings = openapi.of_module(topic, inputs.settings(offline=options.offline))
    else:
        hint = did_you_mean(topic, kinds.WITH_SCHEMA) or "; `krmfn functions` lists the kinds"
        raise UsageError(f'there is no kind, file or folder "{topic}"{hint}')
    if has_errors(findings := console.apply_strict(findings, options.strict)):
        return console.print_verdict(options, findings)
    if options.format == "schema":
        console.write(schemas.as_text(document))
    return console.print_verdict(options, findings, schema=document)


def _member_schema() -> tuple[Data, list[Finding]]:
    """In a platform repo, it knows what each template offers. What it cannot read only warns."""
    tree, document, errors = DiskTree(), schemas.schema_of("Member"), list[Finding]()
    try:
        if (root := layout.find_root(tree, ".")) is not None:
            repo = PlatformRepo(tree, root, inputs.settings(offline=True))
            document, errors = editor_schema.of_repo(repo), editor_schema.left_out(repo)
    except InputError as error:
        errors = list(error.findings)
    return document, [finding._replace(severity="warning") for finding in errors]


def _kind_named(word: str) -> str | None:
    return kinds.find_kind(word, kinds.WITH_SCHEMA)


def _first_sentence(text: str) -> str:
    return text.split(". ", maxsplit=1)[0].removesuffix(".") + "." if text else ""


def explain(options: ExplainOptions) -> int:
    topic = options.topic
    first, *steps = topic.split(".")
    if not topic:
        all_rules = [rule._asdict() for rule in rules.BY_ID.values()]
        data: Data = {"kinds": list(kinds.WITH_SCHEMA), "rules": all_rules}
        text = _index()
    elif rule := _rule_named(topic):
        data, text = rule._asdict(), _rule(rule)
    elif kind := _kind_named(first):
        name, data = _descend(kind, steps)
        text = _field(name, data if steps else schemas.schema_of(kind)["properties"]["spec"])
    else:
        hint = (
            did_you_mean(first, [*kinds.WITH_SCHEMA, *rules.BY_ID])
            or "; `krmfn explain` lists them"
        )
        raise UsageError(f'there is no kind or rule "{first}"{hint}')
    console.write(schemas.as_text(data) if options.format == "json" else text)
    return 0


def _rule_named(name: str) -> Rule | None:
    if name.startswith(rules.POLICY_PREFIX):
        return rules.of_policy(name.removeprefix(rules.POLICY_PREFIX))
    if name in rules.BY_ID or _kind_named(name.partition(".")[0]):
        return rules.BY_ID.get(name)
    check = optional_rules.named(name)
    return check.rule if check else None


def _index() -> str:
    lines = ["Kinds:"]
    for kind in kinds.WITH_SCHEMA:
        lines.append(_wrapped(schemas.schema_of(kind)["description"], f"  {kind:<27}"))
    for title, topic in rules.BY_TOPIC.items():
        lines += ["", f"Rules: {title}", _wrapped(", ".join(rule.id for rule in topic), "  ")]
    return "\n".join([*lines, "", "For more: krmfn explain KIND[.FIELD] or krmfn explain RULE", ""])


def _rule(rule: Rule) -> str:
    exception = "A Platform can grant an exception." if rule.waivable else "It allows no exception."
    allowed = " or ".join(adjustable.severities_of(rule))
    severity = f"Its severity can be {allowed}." if allowed else "Its severity is fixed."
    parts = [f"{rule.id} ({rule.severity})", _wrapped(rule.reason), _wrapped(rule.fix, "Fix: ")]
    return "\n\n".join([*parts, f"{exception} {severity}"]) + "\n"


def _descend(kind: str, steps: list[str]) -> tuple[str, Data]:
    """Returns the full name and the schema of a field. The steps may leave out `spec`."""
    schema, name = schemas.schema_of(kind), kind
    if steps and steps[0] not in schema["properties"]:
        steps = ["spec", *steps]
    for step in steps:
        fields = fields_of(schema)
        if step not in fields:
            raise UsageError(f'{name} has no field "{step}"{did_you_mean(step, fields)}')
        schema, name = fields[step], f"{name}.{step}"
    return name, schema


def _field(name: str, schema: Data) -> str:
    is_kind = name in kinds.WITH_SCHEMA
    lines = [f"{name} ({kinds.api_version_of(name) if is_kind else type_of(schema)})"]
    lines += ["", _wrapped(schema["description"])] if "description" in schema else []
    if fields := fields_of(schema):
        lines += ["", "Fields of spec:" if is_kind else "Fields:"]
    required = schema.get("items", schema).get("required", ())
    for key, field in fields.items():
        lines.append(f"  {key} ({type_of(field)}{', required' if key in required else ''})")
        lines += [_wrapped(field["description"], " " * 6)] if "description" in field else []
    return "\n".join([*lines, ""])


def fields_of(schema: Data) -> dict[str, Data]:
    properties = schema.get("items", schema).get("properties", {})
    return {key: schemas.resolve_ref(field) for key, field in properties.items()}


def type_of(schema: Data) -> str:
    if "type" not in schema:
        return " or ".join(filter(None, schema.get("enum") or [schema.get("const", "any")]))
    names = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    plain = {"array": "list", "object": "mapping"}
    return " or ".join(plain.get(name, name) for name in names if name != "null")


def _wrapped(text: str, first: str = "") -> str:
    indent = " " * len(first)
    return textwrap.fill(
        text, _WIDTH, initial_indent=first, subsequent_indent=indent, break_on_hyphens=False
    )
