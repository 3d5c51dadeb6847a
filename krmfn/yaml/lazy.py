"""Documents that are read without positions. Nodes are made only for the few that need them."""

import re
from functools import cached_property
from typing import Any

from krmfn.core import limits
from krmfn.core.data import Path
from krmfn.yaml import jsontext, lines, outline
from krmfn.yaml.document import Document, Node, NodeRef, without_empty
from krmfn.yaml.source import Source

_SEPARATOR = re.compile(r"\n(?=---)")


class LazyDocument(Document):
    @property
    def spot(self) -> NodeRef:
        return NodeRef(self, ())

    @cached_property
    def root(self) -> Node:  # type: ignore[override]
        if self.value is None:
            return Node(None, self.end, self.end)
        from krmfn.yaml import parser

        (parsed,) = parser.parse(Source(self.text, self.source.name), is_json=self.is_json)
        _adopt(parsed.root, self.value, self.start)
        return parsed.root


class JSONDocument(LazyDocument):
    is_flow = is_json = True


class BlockDocument(LazyDocument):
    """A block mapping at the left margin, in which indentation alone shows each entry's lines."""

    has_complex_entries = False  # Such as a `|` block, whose lines mean nothing by themselves.

    def offset_at(self, path: Path) -> int:
        offset = self._outline.offset_at(path)
        return super().offset_at(path) if offset is None else offset

    @cached_property
    def _outline(self) -> outline.Outline:
        return outline.Outline("\n" + self.text, self.start - 1, self.value)


def json_documents(source: Source, stream: jsontext.Stream) -> list[Document] | None:
    """Returns None if the parser might read the text otherwise, or refuse it."""
    if stream.values is None:
        return None
    depth = limits.DEPTH.value()
    if not all(type(value) is dict for value in stream.values):
        return None
    if lines.is_deeper(stream.values, depth + 1):
        return None
    documents = []
    ends = [*stream.starts[1:], len(source.text)]
    for value, start, end in zip(stream.values, stream.starts, ends, strict=True):
        documents.append(document := JSONDocument(source, start, end))
        document.value = value
    return without_empty(documents)


def block_documents(source: Source) -> list[Document] | None:
    """Returns None unless each document is empty, or can be a BlockDocument."""
    if not source.text.endswith("\n"):
        return None
    texts = _SEPARATOR.split(source.text[:-1])
    reader = lines.Reader(limits.DEPTH.value())
    documents: list[BlockDocument] = []
    owners: list[BlockDocument] = []  # Of each complex entry.
    start = end = 0
    try:
        for text in texts:
            value = reader.read(text)
            end += len(text) + 1
            if not (value or start or text.startswith("---")):
                continue  # Comments above the first `---` belong to its document.
            documents.append(document := BlockDocument(source, start, end))
            document.value, start = value or None, end
            document.has_ambiguous_scalars = reader.has_ambiguous_scalars
            if len(reader.complex) > len(owners):
                owners += [document] * (len(reader.complex) - len(owners))
        if owners:
            _complete(reader.complex, owners)
    except lines.NotSimpleError:
        return None
    return without_empty(documents)


def _complete(entries: list[lines.ComplexEntry], owners: list[BlockDocument]) -> None:
    """Has the parser read the entries that take more than a look at one line."""
    from krmfn.yaml import parser

    if (documents := parser.parse_entries([entry.text for entry in entries])) is None:
        raise lines.NotSimpleError
    for entry, owner, parsed in zip(entries, owners, documents, strict=True):
        entry.fill(parsed.value)
        owner.has_complex_entries = True
        owner.has_ambiguous_scalars |= parsed.has_ambiguous_scalars
        owner.has_brackets_over_lines |= parsed.has_brackets_over_lines


def _adopt(root: Node, value: Any, offset: int) -> None:
    """Moves nodes to their place in the source, and gives them the data that is in use."""
    root.value, waiting = value, [root]
    while waiting:
        node = waiting.pop()
        node.start += offset
        node.end += offset
        if node.key_start >= 0:
            node.key_start += offset
            node.key_end += offset
        if (children := node.children) is not None:
            node.body += offset
            for step, child in children.items() if type(children) is dict else enumerate(children):
                child.value = node.value[step]
                waiting.append(child)
