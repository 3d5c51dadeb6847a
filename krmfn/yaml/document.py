"""The position of each value in the text, which the reader keeps beside the data."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from krmfn.core.data import Path, dig
from krmfn.core.findings import Finding, Place
from krmfn.yaml.source import Source

MARKER = re.compile(r"^(?:---|\.\.\.)(?:[ \t]+|$)(?:\r?\n)?|^---\r\n|^%.*\n", re.MULTILINE)


class Node:
    """A value and its span, which includes an anchor or tag but no trailing comment.

    The rare attributes have class-level defaults, which keeps making a node cheap.
    """

    # A list for a sequence; for a mapping a dict, which holds the `<<` entry under None.
    children: Any = None
    key_start = -1
    key_end = -1
    body = -1  # Of a collection: its opening bracket, first key or first dash.
    flow = False
    style = ""  # Of a scalar: its quote, `|` or `>`.
    anchor: str | None = None
    target: "Node | None" = None  # Of an alias.
    # Of a block collection: for each entry, the start of the gap above it, its start and its end.
    # The editor fills this in, once for all the members that share a template.
    entry_spans: "dict[Node, tuple[int, int, int]] | None" = None

    def __init__(self, value: Any, start: int, end: int) -> None:
        self.value = value
        self.start = start
        self.end = end

    @property
    def entry_start(self) -> int:
        """The start of its key, if it has one."""
        return self.key_start if self.key_start >= 0 else self.start

    @property
    def entries(self) -> "list[Node]":
        """The values of a mapping or a sequence."""
        children = self.children or ()
        return list(children.values() if isinstance(children, dict) else children)

    def descendant(self, path: Path) -> "Node":
        """Returns the node at `path`, or its nearest ancestor that is in the text."""
        node = self
        for step in path:
            if (child := _child(node, step)) is None:
                break
            node = child
        return node


class Document:
    """One document of a source. Its span runs from its `---`, if any, to the next one."""

    root: Node
    value: Any = None
    index = 0
    has_anchors = False
    has_merges = False
    has_ambiguous_scalars = False
    has_brackets_over_lines = False
    is_flow = False
    is_json = False
    obstacle: Finding | None = None  # Why kubectl cannot read it as it is written.
    # The comments of empty documents before and after this one.
    comments_before = ""
    comments_after = ""

    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source = source
        self.start = start
        self.end = end

    @property
    def spot(self) -> "NodeRef":
        return NodeRef(self, self.root)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def node_at(self, path: Path) -> Node:
        return self.root.descendant(path)

    def offset_at(self, path: Path) -> int:
        """Returns an offset in the line where that value's entry starts."""
        return self.node_at(path).entry_start


class NodeRef(NamedTuple):
    """A value in a document. `file` is its original place, if an orchestrator sent it.

    In a document that makes its nodes only on demand, `address` is the value's path.
    """

    document: Document
    address: Node | Path
    file: Place | None = None

    def at(self, *path: str | int) -> "NodeRef":
        """Returns the value at `path`, or its nearest ancestor that is in the text."""
        address = self.address
        if isinstance(address, tuple):
            address += _existing(dig(self.document.value, *address), path)
        else:
            address = address.descendant(path)
        return NodeRef(self.document, address, self.file)

    @property
    def node(self) -> Node:
        address = self.address
        return self.document.node_at(address) if isinstance(address, tuple) else address

    @property
    def is_root(self) -> bool:
        address = self.address
        return not address if isinstance(address, tuple) else address is self.document.root

    @property
    def place(self) -> Place:
        if self.file:
            return self.file
        document, address = self.document, self.address
        offset = document.offset_at(address) if isinstance(address, tuple) else address.entry_start
        return document.source.place(offset, document.index)

    @property
    def text(self) -> str:
        node = self.node
        return self.document.source.text[node.start : node.end]

    def embedded(self) -> Source:
        """Returns this string as a Source whose places point into the outer file."""
        place, literal = self.place, self.node.style == "|"
        line = place.line + 1 if place.line and literal else place.line
        text, placeholders = self.node.value, self.document.source.placeholders
        return Source(text, place.file, line, pinned=not literal, placeholders=placeholders)

    def leaves(self) -> Iterator[tuple[Path, "NodeRef"]]:
        """Yields every scalar below this value, with its path."""
        for path, node in _leaves(self.node, ()):
            yield path, NodeRef(self.document, node, self.file)


def without_empty(documents: Iterable[Document]) -> list[Document]:
    """Numbers the documents. Drops the empty ones, and attaches their comments to a neighbour."""
    kept: list[Document] = []
    comments = ""
    for document in documents:
        if document.value is None:
            text, root = document.source.text, document.root
            around = text[document.start : root.start] + text[root.end : document.end]
            comments += MARKER.sub("", around).lstrip()
            continue
        document.index, document.comments_before, comments = len(kept), comments, ""
        kept.append(document)
    if kept:
        kept[-1].comments_after = comments
    return kept


def _leaves(node: Node, path: Path) -> Iterator[tuple[Path, Node]]:
    if (children := node.children) is None:
        yield path, node
        return
    for step, child in children.items() if type(children) is dict else enumerate(children):
        yield from _leaves(child, path if step is None else (*path, step))


def _existing(value: Any, path: Path) -> Path:
    """The longest start of `path` that leads to a value."""
    for depth, step in enumerate(path):
        is_index = type(value) is list and isinstance(step, int) and step < len(value)
        if not (is_index or (type(value) is dict and step in value)):
            return path[:depth]
        value = value[step]
    return path


def _child(node: Node, step: str | int) -> Node | None:
    children = (node.target or node).children
    if isinstance(children, list):
        return children[step] if isinstance(step, int) and step < len(children) else None
    if not children:
        return None
    if step in children or None not in children:
        return children.get(step)  # type: ignore[no-any-return]
    merged = children[None]
    sources = merged.children if isinstance(merged.children, list) else [merged]
    return next(filter(None, (_child(source, step) for source in sources)), None)
