"""One JSON object: the findings as KRM `results`, and the command's own data."""

import json
from json.encoder import encode_basestring_ascii as _quoted
from typing import Any

from krmfn.core.data import Data
from krmfn.core.text import escape_ci_commands
from krmfn.krm.results import as_result
from krmfn.report.model import Report


def render(report: Report) -> str:
    results = {"results": list(map(as_result, report.findings))}
    return dump(report.data | results if report.review else results | report.data)


def dump(data: Data) -> str:
    """Returns indented JSON in which a CI runner finds no command."""
    return escape_ci_commands(_indented(data, "\n"), "\\u{:04x}") + "\n"


def _indented(value: Any, margin: str) -> str:
    """The text of `json.dumps`, which indents in slow Python, and holds every token."""
    if type(value) is str:
        return _quoted(value)
    if type(value) is int:
        return str(value)
    inner = margin + "  "
    if type(value) is list and value:
        items = [_indented(item, inner) for item in value]
        return f"[{inner}{f',{inner}'.join(items)}{margin}]"
    if type(value) is dict and set(map(type, value)) == {str}:
        items = [f"{_quoted(key)}: {_indented(item, inner)}" for key, item in value.items()]
        return f"{{{inner}{f',{inner}'.join(items)}{margin}}}"
    if not (value and isinstance(value, dict | list | tuple)):
        return json.dumps(value)
    return json.dumps(value, indent=2).replace("\n", margin)
