"""Reads the paths that a definition has in its rules and selectable fields: `.spec.tags['a.b']`."""

import re

from krmfn.kube.custom.faults import Site
from krmfn.kube.custom.node import Node

_TOKEN = r"(?s)'.*?(?<!\\)'|'.*|[.\[\]]|[^.\[\]]+"
_ESCAPES = dict(zip("abfnrtv'\\", "\a\b\f\n\r\t\v'\\", strict=True))


def follow(path: str, node: Node, *, takes_brackets: bool = True) -> tuple[Site, Node | None]:
    """Returns the field and its schema. Raises ValueError in the server's words."""
    tokens, site = re.findall(_TOKEN, path)[::-1], Site()
    found: Node | None = node
    while tokens:
        mark = tokens.pop()
        if mark == "[" and not takes_brackets:
            raise ValueError("array notation is not allowed")
        if mark not in (".", "["):
            raise ValueError(f"expected [ or . but got: {mark}")
        if not tokens:
            raise ValueError("unexpected end of JSON path")
        key = tokens.pop() if mark == "." else _in_brackets(tokens)
        is_map = found and not found.properties and "additionalProperties" in found.keywords
        if found is None or not (is_map or key in found.properties):
            raise ValueError("does not refer to a valid field")
        site, found = found.step(site, key), found.child(key)
    return site, found


def _in_brackets(tokens: list[str]) -> str:
    text = tokens.pop()
    is_quoted = re.fullmatch(r"'([^\\]|\\[abfnrtv'\\])*'", text)
    if not (is_quoted and tokens and tokens.pop() == "]"):
        raise ValueError(f"expected single quoted string but got {text}")
    return re.sub(r"\\(.)", lambda escape: _ESCAPES[escape[1]], text[1:-1])
