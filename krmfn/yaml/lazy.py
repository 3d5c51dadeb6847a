"""Documents that are read without positions. Nodes are made only for the few that need them."""

import re
from functools import cached_property
from typing import Any

from krmfn.core import limits
from krmfn.core.data import Path, dig
from krmfn.yaml import jsontext, lines
from krmfn.yaml.document import Document, Node, NodeRef, without_empty
from krmfn.yaml.outline import Outline
from krmfn.yaml.source import Source

_ITEMS = "items"
_SEPARATOR = re.compile(r"\n(?=---)")
_UNCLEAR_BOUNDS = re.compile(r"\n(?:%|\.\.\.|---[^ \n])")


class LazyDocument(Document):
    @property
    def spot(self) -> NodeRef:
        return NodeRef(self, ())

    @cached_property
    def root(self) -> Node:  # type: ignore[override]
        if self.value is None:
            return Node(None, self.end, self.end)
        return self._parsed(self.text, self.start, self.value)

    def node_at(self, path: Path) -> Node:
        """A List may be long, so each of its items is parsed alone, until `root` is needed."""
        index = path[1] if path[:1] == (_ITEMS,) and len(path) > 1 else None
        if "root" in vars(self) or not isinstance(index, int):
            return super().node_at(path)
        if index not in self._items:
            value = dig(self.value, _ITEMS, index)
            if not (type(value) is dict and (item := self._item_text(index))):
                return super().node_at(path)
            self._items[index] = self._parsed(*item, value)
        return self._items[index].descendant(path[2:])

    @cached_property
    def _items(self) -> dict[int, Node]:
        return {}

    def _item_text(self, index: int) -> tuple[str, int] | None:
        """Returns a text that is that item alone, and its offset."""
        raise NotImplementedError

    def _parsed(self, text: str, offset: int, value: Any) -> Node:
        from krmfn.yaml import parser

        (parsed,) = parser.parse(Source(text, self.source.name), is_json=self.is_json)
        _move(parsed.root, offset)
        _adopt(parsed.root, value)
        return parsed.root


class JSONDocument(LazyDocument):
    is_flow = is_json = True

    def _item_text(self, index: int) -> tuple[str, int]:
        start, end = self._item_spans[index]
        return self.source.text[start:end], start

    @cached_property
    def _item_spans(self) -> list[tuple[int, int]]:
        return jsontext.item_spans(self.source.text, self.start, _ITEMS)


class BlockDocument(LazyDocument):
    """A block mapping at the left margin, in which indentation alone shows each entry's lines."""

    has_long_entries = False  # Such as a `|` block, whose lines mean nothing by themselves.
    has_complex_entries = False  # Long ones that may be anything but a string.

    @cached_property
    def outline(self) -> Outline:
        return Outline("\n" + self.text[:-1], self.start - 1, self.value)

    def offset_at(self, path: Path) -> int:
        offset = self.outline.offset_at(path)
        return super().offset_at(path) if offset is None else offset

    def _item_text(self, index: int) -> tuple[str, int] | None:
        if not ((entry := self.outline.at((_ITEMS, index))) and entry.starts_with_key):
            return None
        return entry.text.replace("-", " ", 1) + "\n", entry.offset


def json_documents(source: Source, stream: jsontext.Stream) -> list[Document] | None:
    """Returns None if the parser might read the text otherwise, or refuse it."""
    if not (stream.values and _are_objects(stream.values)):
        return None
    documents = []
    ends = [*stream.starts[1:], len(source.text)]
    for value, start, end in zip(stream.values, stream.starts, ends, strict=True):
        documents.append(document := JSONDocument(source, start, end))
        document.value = value
    return without_empty(documents)


def block_documents(source: Source) -> list[Document] | None:
    """Returns None unless most documents need no nodes, and the parser can read the rest apart."""
    if not source.text.endswith("\n"):
        return None
    reader = lines.Reader(_max_depth())
    documents: list[Document] = []
    entries: list[tuple[Document, lines.ComplexEntry]] = []
    others: list[Document] = []
    start = end = size_of_others = 0
    for text in _SEPARATOR.split(source.text[:-1]):
        end += len(text) + 1
        try:
            value = reader.read(text)
        except lines.NotSimpleError:
            if (data := jsontext.document_value(source.text[start:end])) and _are_objects([data]):
                documents.append(JSONDocument(source, start, end))
                documents[-1].value = data
            elif (size_of_others := size_of_others + len(text)) > len(source.text) // 4:
                return None
            else:
                others.append(Document(source, start, end))
                documents.append(others[-1])
        else:
            if not (value or start or text.startswith("---")):
                continue  # Comments above the first `---` belong to its document.
            documents.append(document := BlockDocument(source, start, end))
            document.value = value or None
            document.has_ambiguous_scalars = reader.has_ambiguous_scalars
            document.has_long_entries = reader.has_long_entries
            if reader.complex:
                document.has_complex_entries = True
                entries += ((document, entry) for entry in reader.complex)
        start = end
    if (entries and not _read_entries(entries)) or (others and not _read_others(others)):
        return None
    return without_empty(documents)


def _max_depth() -> int:
    """Anything deeper is left to the parser, since libyaml has a limit of its own."""
    return min(limits.DEPTH.value(), limits.DEPTH.default)


def _are_objects(values: list[Any]) -> bool:
    are_mappings = all(type(value) is dict for value in values)
    return are_mappings and not lines.is_deeper(values, _max_depth() + 1)


def _read_entries(entries: list[tuple[Document, lines.ComplexEntry]]) -> bool:
    """Has the parser read the complex entries. Returns whether that succeeded."""
    from krmfn.yaml import parser

    if not (documents := parser.parse_apart([f"---\n{entry.text}\n" for _, entry in entries])):
        return False
    for (owner, entry), parsed in zip(entries, documents, strict=True):
        if parsed.has_anchors or parsed.has_merges or not entry.take(parsed.value):
            return False
        owner.has_ambiguous_scalars |= parsed.has_ambiguous_scalars
        owner.has_brackets_over_lines |= parsed.has_brackets_over_lines
    return True


def _read_others(others: list[Document]) -> bool:
    """Has the parser read whole documents. Returns whether that succeeded."""
    from krmfn.yaml import parser

    texts = [document.text for document in others]
    if any(lines.has_other_breaks(text) or _UNCLEAR_BOUNDS.search(f"\n{text}") for text in texts):
        return False
    if not (documents := parser.parse_apart(texts)):
        return False
    for document, parsed in zip(others, documents, strict=True):
        _move(parsed.root, document.start - parsed.start)
        vars(document).update(vars(parsed) | vars(document))
    return True


def _move(root: Node, offset: int) -> None:
    waiting = [root] if offset else []
    while waiting:
        node = waiting.pop()
        node.start += offset
        node.end += offset
        if node.key_start >= 0:
            node.key_start += offset
            node.key_end += offset
        if (children := node.children) is not None:
            node.body += offset
            waiting += children.values() if type(children) is dict else children


def _adopt(node: Node, value: Any) -> None:
    """Gives nodes the data that is in use, since the editor knows values by their identity."""
    parsed, node.value, children = node.value, value, node.children
    if type(value) is not type(parsed) or len(value) != len(parsed):
        return  # A team's own code has changed it in place.
    if type(value) is dict and value.keys() != parsed.keys():
        return
    for step, child in children.items() if type(children) is dict else enumerate(children):
        if child.children is None:
            child.value = value[step]
        else:
            _adopt(child, value[step])
