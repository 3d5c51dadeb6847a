"""The tree of an expression, and errors that point into its text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from krmfn.kube.cel import types
from krmfn.kube.cel.errors import CompileError

if TYPE_CHECKING:
    from krmfn.kube.cel.overloads import Overload

ACCUMULATOR = "@result"
NOWHERE = -1
_MAX_PROBLEMS = 100
_MAX_SNIPPET = 16_384


class Node:
    offset: int  # In the text.
    type = types.DYN  # The checker sets it.
    depth = 0  # Of operators, as the server's parser counts them.

    def children(self) -> "Sequence[Node]":
        return ()


def walk(roots: Sequence[Node], through: type[Node] = Node) -> set[Node]:
    """The nodes and all their parts. A macro may use a part twice, so it is not quite a tree."""
    seen, waiting = set(), list(roots)
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            waiting += node.children() if isinstance(node, through) else ()
    return seen


class Literal(Node):
    def __init__(self, offset: int, value: Any) -> None:
        self.offset = offset
        self.value = value


class Reference(Node):
    """The checker says what it names. Both can have dots, as `net.IP` has."""

    variable: str | None = None  # One of the environment's.
    constant: types.Type | None = None


class Name(Reference):
    def __init__(self, offset: int, name: str) -> None:
        self.offset = offset
        self.name = name


class Select(Reference):
    """`a.b`, `a.?b`, or as a test `has(a.b)`."""

    def __init__(
        self, offset: int, operand: Node, field: str, *, is_optional: bool, is_test: bool = False
    ) -> None:
        self.offset = offset
        self.operand = operand
        self.field = field
        self.is_optional = is_optional
        self.is_test = is_test

    def children(self) -> Sequence[Node]:
        return () if self.constant or self.variable else (self.operand,)


class Call(Node):
    """A function or an operator. The receiver of a method is its first argument."""

    overloads: "Sequence[Overload]" = ()  # Those that the checker found to fit.

    def __init__(self, offset: int, name: str, *arguments: Node, is_method: bool = False) -> None:
        self.offset = offset
        self.name = name
        self.arguments = arguments
        self.is_method = is_method

    def children(self) -> Sequence[Node]:
        return self.arguments


class Entry(NamedTuple):
    key: Node | None  # None in a list.
    value: Node
    is_optional: bool = False


class Collection(Node):
    """A `list` or a `map`, written out."""

    def __init__(self, offset: int, kind: str, entries: Sequence[Entry] = ()) -> None:
        self.offset = offset
        self.kind = kind
        self.entries = entries

    def children(self) -> Sequence[Node]:
        return [node for key, value, _ in self.entries for node in (key, value) if node]


class Message(Collection):
    """`Type{field: value}`, with the type's name as `kind`. The only such types are protobuf's."""


class Fold(NamedTuple):
    """A loop in CEL's general form, from which its type and its cost follow."""

    start: Node
    condition: Node
    step: Node
    result: Node


class Loop(Node):
    """A macro over a list or a map. Its `fold` holds the same `test` and `transform` nodes."""

    fold: Fold

    def __init__(
        self,
        offset: int,
        macro: str,
        source: Node,
        names: Sequence[str],
        test: Node | None,
        transform: Node | None,
    ) -> None:
        self.offset = offset
        self.macro = macro
        self.source = source
        self.names = names
        self.test = test
        self.transform = transform

    def children(self) -> Sequence[Node]:
        return (self.source, *self.fold)


class Binding(Node):
    """`body`, in which `name` stands for `value`."""

    def __init__(self, offset: int, name: str, value: Node, body: Node) -> None:
        self.offset = offset
        self.name = name
        self.value = value
        self.body = body

    def children(self) -> Sequence[Node]:
        return (self.value, self.body)


def dotted_name(node: Node) -> str | None:
    """`a.b.c`, if the node is only that."""
    fields = []
    while isinstance(node, Select) and not node.is_test and not node.is_optional:
        fields.append(node.field)
        node = node.operand
    return ".".join([node.name.lstrip("."), *fields[::-1]]) if isinstance(node, Name) else None


class Problem(NamedTuple):
    offset: int
    message: str


def refuse(text: str, problems: Sequence[Problem]) -> CompileError:
    shown = sorted(problems[:_MAX_PROBLEMS], key=lambda problem: problem.offset)
    lines = [_display(text, *problem) for problem in shown]
    if len(problems) > _MAX_PROBLEMS:
        lines.append(f"{len(problems) - _MAX_PROBLEMS} more errors were truncated")
    return CompileError("\n".join(lines))


def _display(text: str, offset: int, message: str) -> str:
    if offset == NOWHERE:
        return f"ERROR: <input>:-1:0: {message}"
    start = text.rfind("\n", 0, offset) + 1
    number, column = text.count("\n", 0, start) + 1, offset - start
    heading = f"ERROR: <input>:{number}:{column + 1}: {message}"
    line = text[start:].partition("\n")[0].replace("\t", " ")
    if not text or len(line.encode(errors="replace")) > _MAX_SNIPPET:
        return heading
    # Wide marks go under letters that are not ASCII.
    dots = "".join("." if letter.isascii() else "\uff0e" for letter in line[:column])
    caret = "^" if line[column : column + 1].isascii() else "\uff3e"
    return f"{heading}\n | {line}\n | {dots}{caret}"
