"""Fills in the templates in `files/`."""

import os
import re
from collections.abc import Container, Iterable

from krmfn.yaml.emitter import flow


def filled(file: str, chosen: Container[str] = (), /, **values: str) -> str:
    """Fills in each `{{name}}`, and keeps a line that ends in `# if WORD` if that is chosen.

    A slot at the start of a line gives its indentation to each line of its value.
    """
    text = read(os.path.join(os.path.dirname(__file__), "files", file))
    conditional = r"(?m)^(.*) # if (\w+)\n"
    text = re.sub(conditional, lambda line: f"{line[1]}\n" if line[2] in chosen else "", text)

    def value(slot: re.Match[str]) -> str:
        indent = slot[1] or ""
        return indent + values[slot[2]].replace("\n", f"\n{indent}")

    return re.sub(r"(?m)(^ +)?\{\{(\w+)\}\}", value, text)


def listed(entries: Iterable[object]) -> str:
    """Returns a YAML list with one line for each entry."""
    return "\n".join(f"- {flow(entry)}" for entry in entries)


def read(path: str) -> str:
    with open(path, encoding="utf-8") as file:
        return file.read()
