"""Parses a template into a tree."""

import ast
import re
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from krmfn.gotemplate.values import TemplateError, UnsupportedError

_QUOTED = r""""(?:\\.|[^"\\\n])*"|`[^`]*`|'(?:\\.|[^'\\\n])+'"""
_ACTION = re.compile(rf"(?s)\{{\{{(-\s)?(/\*.*?\*/|(?:{_QUOTED}|[^\"`'])*?)(\s-)?\}}\}}")
_TOKEN = re.compile(rf"{_QUOTED}|:=|\)(?:\.\w+)*|[-+]?\d[\w.]*|[$.\w]+|\S")
_CONSTANTS = {"true": True, "false": False, "nil": None}


class Constant(NamedTuple):
    value: Any


class Function(NamedTuple):
    name: str


class Access(NamedTuple):
    start: "str | Pipeline"  # A variable, "" for the dot, or what stands in parentheses.
    fields: list[str]


class Pipeline(NamedTuple):
    commands: list[list[Constant | Function | Access]]
    variables: list[str]
    declares: bool


class Block(NamedTuple):
    keyword: str  # if, with, range, break or continue
    pipeline: Pipeline
    body: "list[Node]"
    otherwise: "list[Node]"


Node = str | Pipeline | Block
_Tokens = deque[str]


@lru_cache(maxsize=1024)
def parse(text: str) -> list[Node]:
    """Raises TemplateError or UnsupportedError."""
    nodes, end = _nodes(_pieces(text))
    if end:
        raise TemplateError(f"unexpected {{{{{end[0]}}}}}")
    return nodes


def _pieces(text: str) -> Iterator[str | _Tokens]:
    position, trims = 0, False
    while (start := text.find("{{", position)) >= 0:
        if not (action := _ACTION.match(text, start)):
            raise TemplateError("unclosed action")
        plain = text[position:start].lstrip() if trims else text[position:start]
        yield plain.rstrip() if action[1] else plain
        if not action[2].startswith("/*"):
            yield deque(_TOKEN.findall(action[2]))
        position, trims = action.end(), bool(action[3])
    yield text[position:].lstrip() if trims else text[position:]


def _nodes(pieces: Iterator[str | _Tokens]) -> tuple[list[Node], _Tokens | None]:
    """Reads up to an `else` or an `end`, which it returns too."""
    nodes: list[Node] = []
    for piece in pieces:
        keyword = piece[0] if piece else ""
        if isinstance(piece, str):
            nodes.append(piece)
        elif keyword in ("else", "end"):
            return nodes, piece
        elif keyword in ("if", "with", "range"):
            nodes.append(_block(piece, pieces))
        elif keyword in ("break", "continue"):
            nodes.append(Block(keyword, Pipeline([], [], False), [], []))
        elif keyword in ("define", "template", "block"):
            raise UnsupportedError(f"the action {keyword}")
        else:
            nodes.append(_whole_pipeline(piece))
    return nodes, None


def _block(tokens: _Tokens, pieces: Iterator[str | _Tokens]) -> Block:
    keyword, pipeline = tokens.popleft(), _whole_pipeline(tokens)
    body, end = _nodes(pieces)
    otherwise: list[Node] = []
    if end and end[0] == "else":
        end.popleft()
        if end:
            return Block(keyword, pipeline, body, [_block(end, pieces)])
        otherwise, end = _nodes(pieces)
    if not end or end[0] != "end":
        raise TemplateError(f"{{{{{keyword}}}}} has no {{{{end}}}}")
    return Block(keyword, pipeline, body, otherwise)


def _whole_pipeline(tokens: _Tokens) -> Pipeline:
    pipeline = _pipeline(tokens)
    if tokens:
        raise TemplateError("unexpected right parenthesis")
    return pipeline


def _pipeline(tokens: _Tokens) -> Pipeline:
    sign = next((at for at in (1, 3) if at < len(tokens) and tokens[at] in (":=", "=")), -1)
    head = [tokens.popleft() for _ in range(sign + 1)]
    commands: list[list[Constant | Function | Access]] = [[]]
    while tokens and tokens[0][0] != ")":
        if (token := tokens.popleft()) == "|":
            commands.append([])
        else:
            commands[-1].append(_operand(token, tokens))
    if not all(commands):
        raise TemplateError("missing value for command")
    return Pipeline(commands, head[:-1:2], ":=" in head)


def _operand(token: str, tokens: _Tokens) -> Constant | Function | Access:
    if token == "(":
        inner = _pipeline(tokens)
        if not tokens:
            raise TemplateError("unclosed left parenthesis")
        return Access(inner, tokens.popleft().split(".")[1:])
    if token[0] in "$.":
        start, *fields = token.split(".")
        if tokens and re.match(r"-(?!\d)", tokens[0]):
            raise TemplateError(f"bad character '-' after {token}; use `index` for such a key")
        return Access(start, list(filter(None, fields)))
    if token in _CONSTANTS:
        return Constant(_CONSTANTS[token])
    if token.isidentifier():
        return Function(token)
    try:
        value = token[1:-1] if token[0] == "`" else ast.literal_eval(token)
        return Constant(ord(value) if token[0] == "'" else value)
    except (SyntaxError, ValueError, TypeError):
        raise TemplateError(f"unexpected {token}") from None
