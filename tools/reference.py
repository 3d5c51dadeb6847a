"""Writes docs/reference/, schemas/ and the parsed catalogue. A test fails if they are stale.

python tools/reference.py
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from krmfn.cli import catalogue, commands
from krmfn.config import schema_files, schemas
from krmfn.config.kinds import API_VERSION, KINDS, TEMPLATE
from krmfn.core import adjustable
from krmfn.core.data import Data
from krmfn.core.findings import Rule
from krmfn.core.rules import BY_TOPIC

ROOT = Path(__file__).parents[1]
NOTE = "Generated from the code by `tools/reference.py`."
Row = tuple[str, ...]


def pages() -> dict[str, str]:
    lines = {"commands": _commands(), "kinds": _kinds(), "rules": _rules()}
    files = {f"docs/reference/{name}.md": "\n".join(text) + "\n" for name, text in lines.items()}
    for kind in ("Member", "Platform"):
        files[f"schemas/{kind.lower()}.schema.json"] = schemas.as_text(schemas.schema_of(kind))
    files["krmfn/config/schema_files.json"] = schema_files.parsed_anew()
    return files


def _commands() -> Iterator[str]:
    every = {"": commands.FILTER, **commands.COMMANDS}
    rows = {
        name: [(f"`{_usage(flag)}`", flag.settings["help"]) for flag in command.flags]
        for name, command in every.items()
    }
    shared = _shared(row for own in rows.values() for row in own)
    yield from ("# Commands", "", f"{NOTE} `--help` adds examples.")
    yield from ("", "## Shared flags", "", "Each command below says which of these it takes.")
    yield from _table(("flag", "meaning"), shared.values())
    for name, command in every.items():
        summary = " ".join(command.summary.split())
        sentence = f"{summary[0].upper()}{summary[1:].rstrip('.')}."
        yield from ("", f"## krmfn {name}".strip(), "", sentence)
        if own := [row for row in rows[name] if row not in shared.values()]:
            yield from _table(("argument", "meaning"), own)
        if taken := [f"`{flag}`" for flag, row in shared.items() if row in rows[name]]:
            yield from ("", f"[Shared flags](#shared-flags): {', '.join(taken)}.")


def _shared(rows: Iterable[Row]) -> dict[str, Row]:
    """The flags that three or more commands have, each in its most usual meaning."""
    shared: dict[str, Row] = {}
    for row, count in Counter(rows).most_common():
        if count >= 3 and (flag := re.search(r"--[\w-]+", row[0])):
            shared.setdefault(flag[0], row)
    return dict(sorted(shared.items()))


def _usage(flag: commands.Flag) -> str:
    value = flag.settings.get("metavar") or "|".join(flag.settings.get("choices", ()))
    if not flag.names[0].startswith("-"):
        return {"?": f"[{value}]", "*": f"[{value} ...]"}.get(flag.settings.get("nargs", ""), value)
    return f"{', '.join(flag.names)} {value}".strip()


def _kinds() -> Iterator[str]:
    yield from ("# Kinds", "", f"{NOTE} `krmfn explain KIND.FIELD` shows the same.")
    titles = ("field of `spec`", "type", "meaning")
    listed: dict[str, Data] = {}
    for name, kind in KINDS.items():
        spec = schemas.schema_of(name)["properties"]["spec"]
        about = f"`{kind.api_version}`; {', '.join(kind.modes)}. {spec['description']}"
        link = f"[More](../../functions/{kind.folder}/README.md)"
        yield from ("", f"## {name}", "", f"{about} {link}.")
        yield from _table(titles, _fields(spec, name, "", listed))
    spec = schemas.schema_of(TEMPLATE)["properties"]["spec"]
    about = f"`{API_VERSION}`. {spec['description']} [More](../write-templates.md)."
    yield from ("", f"## {TEMPLATE}", "", about)
    yield from _table(titles, _fields(spec, TEMPLATE, "", listed))


def _fields(
    schema: Data, kind: str, above: str, listed: dict[str, Data], outer: Data | None = None
) -> Iterator[Row]:
    """Fields are listed once: not those of the `outer` level again, nor a group in `listed`."""
    required, fields = schema.get("items", schema).get("required", ()), catalogue.fields_of(schema)
    for key, field in fields.items():
        if outer and outer.get(key) == field:
            continue
        path, inner = f"{above}{key}", catalogue.fields_of(field)
        type_ = catalogue.type_of(field) + (", required" if key in required else "")
        meaning = field.get("description", "")
        if earlier := next((place for place, group in listed.items() if group == inner), None):
            yield f"`{path}`", type_, f"{meaning} It has the fields of {earlier}."
            continue
        yield f"`{path}`", type_, meaning
        if inner:
            listed[f"[{kind}](#{kind.lower()})'s `{path}`"] = inner
            prefix = f"{path}{'[]' if 'items' in field else ''}."
            yield from _fields(field, kind, prefix, listed, None if above else fields)


def _severity(rule: Rule) -> str:
    others = [one for one in adjustable.severities_of(rule) if one != rule.severity]
    return f"{rule.severity} ({', '.join(others)})" if others else rule.severity


def _rules() -> Iterator[str]:
    yield from ("# Rules", "", f"{NOTE} `krmfn explain RULE` shows the same.", "")
    yield "Every finding names its rule, and the ids do not change between releases. A Platform can"
    yield "[grant an exception](../set-rules.md#grant-an-exception) to the rules marked †, and"
    yield "[choose the severities](../set-rules.md#change-a-severity) in brackets."
    for title, rules in BY_TOPIC.items():
        rows = [
            (
                f"`{rule.id}`" + (" †" if rule.waivable else ""),
                _severity(rule),
                rule.reason,
                rule.fix,
            )
            for rule in rules
        ]
        yield from ("", f"## {title}", *_table(("rule", "severity", "reason", "fix"), rows))


def _table(titles: Row, rows: Iterable[Row]) -> Iterator[str]:
    yield from ("", f"| {' | '.join(titles)} |", "|---" * len(titles) + "|")
    for row in rows:
        yield f"| {' | '.join(map(_cell, row))} |"


def _cell(text: str) -> str:
    """Outside code, a star or an angle bracket would be markup."""
    plain = re.sub(r"(`.*?`)|([*<])", lambda match: match[1] or f"\\{match[2]}", text)
    return plain.replace("|", "\\|")


if __name__ == "__main__":
    for path, content in pages().items():
        (ROOT / path).parent.mkdir(exist_ok=True)
        (ROOT / path).write_text(content, encoding="utf-8")
