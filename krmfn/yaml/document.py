"""The position of each value in the text, which the reader keeps beside the data."""

from typing import Any, NamedTuple

from krmfn.core.data import Path
from krmfn.core.findings import Finding, Place
from krmfn.yaml.source import Source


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
    def entries(self) -> "list[Node]":
        """The values of a mapping or a sequence."""
        children = self.children or ()
        return list(children.values() if isinstance(children, dict) else children)


class Document:
    """One document of a source. Its span runs from its `---`, if any, to the next one."""

    root: Node
    has_anchors = False
    has_ambiguous_scalars = False
    has_brackets_over_lines = False
    is_json = False
    obstacle: Finding | None = None  # Why kubectl cannot read it as it is written.
    # The comments of empty documents before and after this one.
    comments_before = ""
    comments_after = ""

    def __init__(self, source: Source, start: int, index: int) -> None:
        self.source = source
        self.start = start
        self.end = len(source.text)
        self.index = index

    @property
    def value(self) -> Any:
        return self.root.value

    @property
    def spot(self) -> "NodeRef":
        return NodeRef(self, self.root)


class NodeRef(NamedTuple):
    """A value in a document. `file` is its original place, if an orchestrator sent it."""

    document: Document
    node: Node
    file: Place | None = None

    def at(self, *path: str | int) -> "NodeRef":
        """Returns the value at `path`, or its nearest ancestor that is in the text."""
        node = self.node
        for step in path:
            if (child := _child(node, step)) is None:
                break
            node = child
        return NodeRef(self.document, node, self.file)

    @property
    def place(self) -> Place:
        offset = self.node.key_start if self.node.key_start >= 0 else self.node.start
        return self.file or self.document.source.place(offset, self.document.index)

    @property
    def text(self) -> str:
        return self.document.source.text[self.node.start : self.node.end]

    def embedded(self) -> Source:
        """Returns this string as a Source whose places point into the outer file."""
        place, literal = self.place, self.node.style == "|"
        line = place.line + 1 if place.line and literal else place.line
        text, placeholders = self.node.value, self.document.source.placeholders
        return Source(text, place.file, line, pinned=not literal, placeholders=placeholders)

    def leaves(self, path: Path = ()) -> list[tuple[Path, "NodeRef"]]:
        """Returns every scalar below this value, with its path."""
        children = self.node.children
        if children is None:
            return [(path, self)]
        steps = children.items() if isinstance(children, dict) else enumerate(children)
        return [
            leaf
            for step, child in steps
            for leaf in self._replace(node=child).leaves(path if step is None else (*path, step))
        ]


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
