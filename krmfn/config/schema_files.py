"""Reads the schemas of the catalogue.

Their YAML needs the full parser, which takes a fifth of a short run to import. So `poe reference`
keeps their values in a JSON file too. A file that has changed since is parsed.
"""

import json
import os
from binascii import crc32
from functools import cache
from typing import Any

from krmfn.config.kinds import KINDS
from krmfn.core.bundled import CATALOG
from krmfn.yaml import reader, source

DEFINITIONS, OF_TEMPLATE = "definitions.yaml", "template.schema.yaml"
_PARSED = os.path.join(os.path.dirname(__file__), "schema_files.json")


def of_kind(kind: str) -> str:
    return f"{KINDS[kind].folder}/schema.yaml"


@cache
def load(name: str) -> Any:
    text = _source(name)
    entry = _parsed().get(name, {})
    return entry["value"] if entry.get("crc") == _crc(text) else reader.read(text)[0].value


def parsed_anew() -> str:
    """Returns what the JSON file should hold: a line for each schema."""
    lines = []
    for name in (DEFINITIONS, OF_TEMPLATE, *map(of_kind, KINDS)):
        text = _source(name)
        entry = {"crc": _crc(text), "value": reader.read(text)[0].value}
        lines.append(f"{json.dumps(name)}: {json.dumps(entry)}")
    return "{\n" + ",\n".join(lines) + "\n}\n"


@cache
def _parsed() -> Any:
    with open(_PARSED, "rb") as file:
        return json.load(file)


def _source(name: str) -> source.Source:
    return source.from_file(os.path.join(CATALOG, name))


def _crc(text: source.Source) -> int:
    return crc32(text.text.encode())
