"""Writes docs/reference/ and schemas/ from the code. A test fails if they are stale.

python tools/reference.py
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from krmfn.cli import catalogue, commands
from krmfn.config import schemas
from krmfn.config.kinds import API_VERSION, KINDS, TEMPLATE
from krmfn.core import adjustable
from krmfn.core.data import Data
from krmfn.core.findings import Rule
from krmfn.core.rules import BY_TOPIC

ROOT = Path(__file__).parents[1]
NOTE = "Generated from the code by `tools/reference.py`."


def pages() -> dict[str, str]:
    lines = {"commands": _commands(), "kinds": _kinds(), "rules": _rules()}
    files = {f"docs/reference/{name}.md": "\n".join(text) + "\n" for name, text in lines.items()}
    for kind in ("Member", "Platform"):
        files[f"schemas/{kind.lower()}.schema.json"] = schemas.as_text(schemas.schema_of(kind))
    return files


def _commands() -> Iterator[str]:
    yield from ("# Commands", "", f"{NOTE} `--help` adds examples.")
    for name, command in (("", commands.FILTER), *commands.COMMANDS.items()):
        summary = " ".join(command.summary.split())
        sentence = f"{summary[0].upper()}{summary[1:].rstrip('.')}."
        yield from ("", f"## krmfn {name}".strip(), "", sentence)
        rows = [(f"`{_usage(flag)}`", flag.settings["help"]) for flag in command.flags]
        yield from _table(("argument", "meaning"), rows) if rows else ()


def _usage(flag: commands.Flag) -> str:
    value = flag.settings.get("metavar") or "|".join(flag.settings.get("choices", ()))
    if not flag.names[0].startswith("-"):
        return {"?": f"[{value}]", "*": f"[{value} ...]"}.get(flag.settings.get("nargs", ""), value)
    return f"{', '.join(flag.names)} {value}".strip()


def _kinds() -> Iterator[str]:
    yield from ("# Kinds", "", f"{NOTE} `krmfn explain KIND.FIELD` shows the same.")
    for name, kind in KINDS.items():
        spec = schemas.schema_of(name)["properties"]["spec"]
        about = f"`{kind.api_version}`; {', '.join(kind.modes)}. {spec['description']}"
        link = f"[More](../../functions/{kind.folder}/README.md)"
        yield from ("", f"## {name}", "", f"{about} {link}.")
        yield from _table(("field of `spec`", "type", "meaning"), _fields(spec, ""))
    spec = schemas.schema_of(TEMPLATE)["properties"]["spec"]
    about = f"`{API_VERSION}`. {spec['description']} [More](../write-templates.md)."
    yield from ("", f"## {TEMPLATE}", "", about)
    yield from _table(("field of `spec`", "type", "meaning"), _fields(spec, ""))


def _fields(schema: Data, above: str, outer: Data | None = None) -> Iterator[tuple[str, ...]]:
    """A field that repeats one of the `outer` level is not opened again."""
    required, fields = schema.get("items", schema).get("required", ()), catalogue.fields_of(schema)
    for key, field in fields.items():
        kind = catalogue.type_of(field) + (", required" if key in required else "")
        if outer and outer.get(key) == field:
            yield f"`{above}{key}`", kind, f"As `{key}`."
            continue
        yield f"`{above}{key}`", kind, field.get("description", "")
        inner = f"{above}{key}{'[]' if 'items' in field else ''}."
        yield from _fields(field, inner, None if above else fields)


def _severity(rule: Rule) -> str:
    others = [one for one in adjustable.severities_of(rule) if one != rule.severity]
    return f"{rule.severity} ({', '.join(others)})" if others else rule.severity


def _rules() -> Iterator[str]:
    yield from ("# Rules", "", f"{NOTE} A Platform can grant an exception to those marked †.")
    yield "Its `severities` can choose those in brackets."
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


def _table(titles: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> Iterator[str]:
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
