"""Reads an expression into a tree. A syntax error ends it, where the server would go on."""

import math
from collections.abc import Callable, Set
from typing import TypeVar

from krmfn.kube.cel import macros
from krmfn.kube.cel.scanner import END, Token, read_string, scan
from krmfn.kube.cel.syntax import (
    NOWHERE,
    Call,
    Collection,
    Entry,
    Literal,
    Message,
    Name,
    Node,
    Problem,
    Select,
    dotted_name,
    refuse,
)
from krmfn.kube.cel.values import Uint

_Item = TypeVar("_Item")
MAX_LENGTH = 100_000
MAX_DEPTH = 250
_LEVELS = {
    "||": 1,
    "&&": 2,
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "!=", "in"), 3),
    "+": 4,
    "-": 4,
    "*": 5,
    "/": 5,
    "%": 5,
}
_WORDS = {"true": True, "false": False, "null": None}
_RESERVED = {
    *("as", "break", "const", "continue", "else", "for", "function", "if", "import", "let"),
    *("loop", "package", "namespace", "return", "var", "void", "while"),
}
_LITERALS = ("true", "false", "null", "DOUBLE", "INT", "UINT", "STRING", "BYTES")
_STARTS = frozenset(("[", "{", "(", ".", "-", "!", *_LITERALS, "NAME"))
_ORDER = (*"[]{}().,-!?:", *_LITERALS, "NAME", END)  # As the server lists what it expects.
_SHOWN = {"DOUBLE": "NUM_FLOAT", "INT": "NUM_INT", "UINT": "NUM_UINT", "NAME": "IDENTIFIER"}


class _StopError(Exception):
    pass


def parse(text: str, macro_forms: Set[tuple[str, int]]) -> Node:
    """Raises CompileError."""
    problems: list[Problem] = []
    if len(text) > MAX_LENGTH:
        message = f"expression code point size exceeds limit: size: {len(text)}, limit {MAX_LENGTH}"
        raise refuse(text, [Problem(NOWHERE, message)])
    parser = _Parser(scan(text, problems), macro_forms, problems)
    try:
        tree = parser.read_all()
    except _StopError:
        raise refuse(text, problems) from None
    if problems:
        raise refuse(text, problems)
    return tree


class _Parser:
    def __init__(
        self, tokens: list[Token], macro_forms: Set[tuple[str, int]], problems: list[Problem]
    ) -> None:
        self._rest = tokens[::-1]
        self._next = self._rest.pop()
        self._macro_forms = macro_forms
        self._problems = problems
        self._nesting = 0

    def read_all(self) -> Node:
        tree = self._expression()
        self._expect(END)
        return tree

    def _take(self) -> Token:
        token = self._next
        if self._rest:
            self._next = self._rest.pop()
        return token

    def _accept(self, kind: str) -> Token | None:
        return self._take() if self._next.kind == kind else None

    def _after_next(self) -> str:
        return self._rest[-1].kind if self._rest else END

    def _expect(self, kind: str) -> Token:
        if self._next.kind == kind:
            return self._take()
        could_follow = _STARTS if kind == ":" else (END,) * (kind in ")]}" and self._nesting == 1)
        if self._next.kind in could_follow and self._after_next() != kind:
            raise self._syntax_error(self._next, f"missing '{kind}' at '{self._next.text}'")
        raise self._unexpected({kind})

    def _look_for(self, kinds: Set[str]) -> None:
        if self._next.kind not in kinds:
            raise self._unexpected(kinds)

    def _unexpected(self, kinds: Set[str]) -> _StopError:
        names = [_SHOWN.get(kind, kind if kind.isupper() else f"'{kind}'") for kind in _ORDER]
        names = [name for name, kind in zip(names, _ORDER, strict=True) if kind in kinds]
        wanted = names[0] if len(names) == 1 else f"{{{', '.join(names)}}}"
        found = self._next.text.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t")
        fault = "extraneous" if self._after_next() in kinds else "mismatched"
        return self._syntax_error(self._next, f"{fault} input '{found}' expecting {wanted}")

    def _syntax_error(self, token: Token, message: str) -> _StopError:
        return self._stop(token.offset, f"Syntax error: {message}")

    def _stop(self, offset: int, message: str) -> _StopError:
        self._problems.append(Problem(offset, message))
        return _StopError()

    def _nested(self, node: Node, parts: tuple[Node, ...], level: int = 1) -> Node:
        node.depth = level + max([part.depth for part in parts], default=0)
        if node.depth > MAX_DEPTH:
            raise self._stop(NOWHERE, "max recursion depth exceeded")
        return node

    def _expression(self) -> Node:
        self._nesting += 1
        if self._nesting > MAX_DEPTH:
            raise self._stop(NOWHERE, f"expression recursion limit exceeded: {MAX_DEPTH}")
        node = self._operation(1)
        if mark := self._accept("?"):
            if_true = self._operation(1)
            self._expect(":")
            parts = (node, if_true, self._expression())
            node = self._nested(Call(mark.offset, "_?_:_", *parts), parts)
        self._nesting -= 1
        return node

    def _operation(self, lowest: int) -> Node:
        node = self._unary()
        while (level := _LEVELS.get(self._next.kind, 0)) >= lowest:
            mark = self._take()
            terms = [node, self._operation(level + 1)]
            is_logical = level <= 2
            while is_logical and self._accept(mark.kind):
                terms.append(self._operation(level + 1))
            call = Call(mark.offset, "@in" if mark.kind == "in" else f"_{mark.kind}_", *terms)
            node = self._nested(call, call.arguments, not is_logical)
        return node

    def _unary(self) -> Node:
        mark, count = self._next, 0
        if mark.kind == "!" or (mark.kind == "-" and self._after_next() not in ("INT", "DOUBLE")):
            while self._accept(mark.kind):
                count += 1
        node = self._member()
        if count % 2 == 0:
            return node
        return self._nested(Call(mark.offset, f"{mark.kind}_", node), (node,), 0)

    def _member(self) -> Node:
        is_name = self._next.kind in ("NAME", ".")
        node = self._primary()
        while True:
            if mark := self._accept("."):
                node = self._selection(node, mark)
            elif mark := self._accept("["):
                self._look_for(_STARTS | {"?"})
                name = "_[?_]" if self._accept("?") else "_[_]"
                parts = (node, self._expression())
                self._expect("]")
                node = self._nested(Call(mark.offset, name, *parts), parts)
            elif is_name and self._next.kind == "{" and (type_name := dotted_name(node)):
                offset = self._take().offset
                node = Message(offset, type_name, self._items(self._field, "}"))
            else:
                return node

    def _selection(self, operand: Node, dot: Token) -> Node:
        is_optional = bool(self._accept("?"))
        field = self._take()
        if field.kind == "QUOTED_NAME":
            self._problems.append(Problem(field.offset, "unsupported syntax: '`'"))
        elif field.kind in _WORDS:
            raise self._syntax_error(field, f"mismatched input '{field.text}' expecting IDENTIFIER")
        elif field.kind != "NAME":
            text = "" if field.kind == END else field.text
            raise self._syntax_error(field, f"no viable alternative at input '.{text}'")
        if self._next.kind == "(" and not is_optional:
            return self._call(field.text, operand)
        node = Select(dot.offset, operand, field.text, is_optional=is_optional)
        return self._nested(node, (operand,))

    def _call(self, name: str, *receiver: Node) -> Node:
        offset = self._take().offset
        self._look_for(_STARTS | {")"})
        arguments = [] if self._next.kind == ")" else [self._expression()]
        while self._accept(","):
            arguments.append(self._expression())
        self._expect(")")
        call = Call(offset, name, *receiver, *arguments, is_method=bool(receiver))
        is_macro = ("." * call.is_method + name, len(arguments)) in self._macro_forms
        node = macros.expand(call, self._problems) if is_macro else call
        return self._nested(node, call.arguments, len(receiver))

    def _primary(self) -> Node:
        token = self._next
        if token.kind in ("NAME", "."):
            dot = "." if self._accept(".") else ""
            word = self._expect("NAME")
            if word.text in _RESERVED:
                self._problems.append(Problem(token.offset, f"reserved identifier: {word.text}"))
            name = dot + word.text
            return self._call(name) if self._next.kind == "(" else Name(word.offset, name)
        if self._accept("("):
            node = self._expression()
            self._expect(")")
            return node
        if self._accept("[") or self._accept("{"):
            if token.kind == "[":
                node = Collection(token.offset, "list", self._items(self._item, "]"))
            else:
                node = Collection(token.offset, "map", self._items(self._entry, "}"))
            return self._nested(node, tuple(node.children()), 0)
        sign = "-" if self._after_next() in ("INT", "DOUBLE") and self._accept("-") else ""
        if self._next.kind not in _LITERALS:
            raise self._unexpected(_STARTS)
        try:
            return Literal(token.offset, _read_literal(sign, self._take()))
        except ValueError as error:
            self._problems.append(Problem(token.offset, str(error)))
            return Literal(token.offset, None)

    def _items(self, read: Callable[[], _Item], closer: str) -> list[_Item]:
        items = []
        self._look_for(_STARTS | {closer, ",", "?"})
        if not self._accept(","):
            while self._next.kind in _STARTS or self._next.kind == "?":
                items.append(read())
                self._look_for({closer, ","})
                self._accept(",")
        self._expect(closer)
        return items

    def _item(self) -> Entry:
        is_optional = bool(self._accept("?"))
        return Entry(None, self._expression(), is_optional)

    def _entry(self) -> Entry:
        _, key, is_optional = self._item()
        self._expect(":")
        return Entry(key, self._expression(), is_optional)

    def _field(self) -> Entry:
        is_optional = bool(self._accept("?"))
        name = self._expect("NAME").text
        return Entry(Literal(self._expect(":").offset, name), self._expression(), is_optional)


def _read_literal(sign: str, token: Token) -> object:
    if token.kind in _WORDS:
        return _WORDS[token.kind]
    if token.kind in ("STRING", "BYTES"):
        return read_string(token)
    if token.kind == "DOUBLE":
        if math.isinf(double := float(sign + token.text)):
            raise ValueError("invalid double literal")
        return double
    digits = token.text.rstrip("uU").removeprefix("0x").lstrip("0")[:30] or "0"
    number = int(sign + digits, 16 if "x" in token.text else 10)
    if token.kind == "UINT" and number < 2**64:
        return Uint(number)
    if token.kind == "INT" and -(2**63) <= number < 2**63:
        return number
    raise ValueError(f"invalid {token.kind.lower()} literal")
