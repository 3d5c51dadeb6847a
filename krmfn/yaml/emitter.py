"""Serializes new values, so that kubectl, kustomize and PyYAML all read them the same way."""

import json
import re
from collections.abc import Container
from functools import lru_cache
from typing import Any

from krmfn.yaml import jsontext, scalars

INDENT = 2

_QUANTITY = re.compile(r"[0-9]+(?:\.[0-9]+)?(?:[KMGTP]i|[mkMGT])")
_NEEDS_QUOTES = re.compile(r"""^[ ?:,\[\]{}#&*!|>'"%@`]|[ :]$|: | #""")
_NEEDS_QUOTES_IN_FLOW = re.compile(r"[,\[\]{}?:]")
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}
_LONGEST_SIMPLE_KEY = 1000  # libyaml looks no further than 1024 characters for the colon.


def scalar(value: Any, quote: str = "", *, in_flow: bool = False) -> str:
    """Returns one line. A string gets `quote` if possible, or else the least quoting it needs."""
    if isinstance(value, str):
        return _string(value, quote, in_flow)
    if isinstance(value, float):
        # PyYAML takes `1e+21` for a string, and `1.0e+21` for the number.
        return re.sub(r"^(-?\d+)e", r"\1.0e", repr(value))
    return json.dumps(value)


@lru_cache(maxsize=4096)
def _string(text: str, quote: str, in_flow: bool) -> str:
    if text.isprintable():
        if quote not in ("'", '"') and _can_be_plain(text, in_flow):
            return text
        if quote == "'" or (quote != '"' and '"' in text):
            return "'" + text.replace("'", "''") + "'"
    return '"' + "".join(_escaped(character) for character in text) + '"'


def _can_be_plain(text: str, in_flow: bool) -> bool:
    if text in scalars.WORDS or text in ("=", "<<"):
        return False
    if text[0] in scalars.NUMBER_STARTS:
        return bool(_QUANTITY.fullmatch(text))
    return not (_NEEDS_QUOTES.search(text) or (in_flow and _NEEDS_QUOTES_IN_FLOW.search(text)))


def _escaped(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isprintable():
        return character
    code = ord(character)
    return f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}"


def flow(value: Any) -> str:
    """Returns the value in flow style, on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(flow_key(key) + flow(item) for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(flow(item) for item in value) + "]"
    return scalar(value, in_flow=True)


def flow_key(key: str) -> str:
    """Returns a key and its colon, in flow style."""
    text = scalar(key, in_flow=True)
    return f"? {text} : " if len(text) > _LONGEST_SIMPLE_KEY else f"{text}: "


def as_json(value: Any, column: int | None) -> str:
    """Returns JSON for a value on a line indented by `column`, or on one line if that is None."""
    text = json.dumps(value, ensure_ascii=False, indent=None if column is None else INDENT)
    return jsontext.escaped(text).replace("\n", "\n" + " " * (column or 0))


class Blocks:
    """Block style. Each method starts at `column` on a line already begun, and ends a line.

    `rendered` holds finished text for some values, by their `id`. Strings in `quoted` never
    become `|` blocks.
    """

    def __init__(self, rendered: dict[int, str] | None = None, quoted: Container[str] = ()) -> None:
        self.rendered = rendered or {}
        self.quoted = quoted

    def document(self, value: Any) -> str:
        """Returns a whole document, without a `---`."""
        return self.collection(value, 0) if is_nonempty_collection(value) else flow(value) + "\n"

    def collection(self, value: Any, column: int) -> str:
        if id(value) in self.rendered:
            return re.sub(r"\n(?=[^\n])", "\n" + " " * column, self.rendered[id(value)])
        entries = value.items() if isinstance(value, dict) else [(None, item) for item in value]
        return (" " * column).join([self.entry(key, item, column) for key, item in entries])

    def entry(self, key: str | None, value: Any, column: int) -> str:
        """Returns `key: value`, or `- value` if `key` is None."""
        if key is None:
            return "-" + self.after_indicator(value, column, in_list=True)
        # A fast path for the most common entry.
        if type(value) is str and "\n" not in value and len(key) < _LONGEST_SIMPLE_KEY // 10:
            return f"{_string(key, '', False)}: {_string(value, '', False)}\n"
        text = scalar(key)
        head = f"? {text}\n{' ' * column}:" if len(text) > _LONGEST_SIMPLE_KEY else f"{text}:"
        return head + self.after_indicator(value, column, in_list=False)

    def after_indicator(self, value: Any, column: int, *, in_list: bool, comment: str = "") -> str:
        """Returns what follows the `:` or `-` of an entry. `comment` stays on that line."""
        inner = column + INDENT
        if is_nonempty_collection(value):
            gap = " " if in_list and not comment else f"{comment}\n{' ' * inner}"
            return gap + self.collection(value, inner)
        if self.is_literal(value):
            chomping = "" if value.endswith("\n") else "-"
            lines = value.removesuffix("\n").split("\n")
            body = "".join(f"{' ' * inner}{line}\n" if line else "\n" for line in lines)
            return f" |{chomping}{comment}\n{body}"
        return f" {flow(value) if isinstance(value, dict | list) else scalar(value)}{comment}\n"

    def is_literal(self, value: Any) -> bool:
        """Returns whether a `|` block can hold this value with no indentation or `+` indicator."""
        return (
            isinstance(value, str)
            and "\n" in value
            and value[0] not in " \n"
            and not value.endswith(("\n\n", " "))
            and value.replace("\n", "").isprintable()
            and value not in self.quoted
        )


def is_nonempty_collection(value: Any) -> bool:
    return isinstance(value, dict | list) and bool(value)
