"""Gives a node a new value, and copies the text of everything that is unchanged."""

import re
from collections.abc import Container, Iterator, Mapping
from typing import Any

from krmfn.core.data import same
from krmfn.yaml import emitter
from krmfn.yaml.alignment import align
from krmfn.yaml.document import Document, Node

_BLANKS = re.compile(r"(?:\s+|#.*)*", re.ASCII)
_ANCHOR = re.compile(r"^((?:!\S*\s+)?)&[^\s,\[\]{}]+[ \t]*")
_COMMENT = re.compile(r"[ \t]+#[^\r\n]*")
_NOT_PLAIN = re.compile(r"[&*<?!\[{]")
_LINE_END = re.compile(r"(?m)(?<=\n)|[^\S\n]*(?:#|$)")
_MISSING: Any = object()

# The key and value of an entry of the new collection, and the old entry that it comes from.
_Entry = tuple[str | None, Any, Node | None]


class Editor:
    """Edits one document, from top to bottom.

    `origins` gives, by `id`, the node that a changed list entry comes from, and `rendered` the
    text of one from another document. With `detach`, anchors are dropped and aliases expanded, so
    the text can go anywhere. Strings in `quoted` are never written as `|` or `>` blocks.
    """

    def __init__(
        self,
        document: Document,
        *,
        origins: Mapping[int, Node | None] | None = None,
        rendered: dict[int, str] | None = None,
        quoted: Container[str] = (),
        detach: bool = False,
    ) -> None:
        self._source, self._text = document.source, document.source.text
        self._json = document.is_json
        self._origins = origins or {}
        self._blocks = emitter.Blocks(rendered, quoted)
        self._detach = detach
        # The anchors written so far whose value is unchanged: aliases to these may stay.
        self._intact: dict[str, Node] = {}
        # A line break added behind a final `|` block would change its value.
        open_ended = not self._text.endswith("\n") and document.end == len(self._text)
        self._look_everywhere = bool(quoted) or open_ended
        self._look_inside = document.has_anchors or self._look_everywhere

    def root(self, node: Node, value: Any) -> str:
        """Returns the text that replaces the span from the start of `node` to `line_end(node)`."""
        if _is_block(node) and _is_editable(node, value):
            return self._properties(node, value) + self._block(node, value)
        if node.flow and _is_editable(node, value):
            # Inside other brackets, the rest of the line belongs to the neighbours.
            ends_line = _LINE_END.match(self._text, node.end)
            return self._inline(node, value) + (self._rest_of_line(node) if ends_line else "\n")
        return self._blocks.document(value)

    def line_end(self, node: Node) -> int:
        """Returns the offset just after the node's last line."""
        if self._text[node.end - 1] == "\n":
            return node.end
        return self._text.find("\n", node.end) + 1 or len(self._text)

    def column(self, offset: int) -> int:
        """Returns the column of `offset`, counted from 0."""
        return offset - self._source.line_start(offset)

    def _block(self, node: Node, value: Any) -> str:
        """A block collection, from its first entry on. Comment lines go with the entry below."""
        text, column = self._text, self.column(node.body)
        spans = node.entry_spans = node.entry_spans or self._entry_spans(node)
        parts: list[str] = []
        for key, item, old in self._entries(node, value):
            if old is None:
                parts += (" " * column, self._blocks.entry(key, item, column))
                continue
            gap_start, start, end = spans[old]
            is_kept = (item is old.value or same(old.value, item)) and self._can_copy(start, end)
            entry = text[start:end] if is_kept else self._block_entry(old, item, start, column)
            parts += (text[gap_start:start] or " " * column, entry)
        parts[0] = parts[0].lstrip()
        return "".join(parts)

    def _can_copy(self, start: int, end: int) -> bool:
        """Anchors elsewhere in the document do not concern an entry in plain block form."""
        if not self._look_inside:
            return True
        return not (self._look_everywhere or _NOT_PLAIN.search(self._text, start, end))

    def _entry_spans(self, node: Node) -> dict[Node, tuple[int, int, int]]:
        spans, position = {}, node.body
        for child in node.entries:
            end = self.line_end(child)
            spans[child], position = (position, _skip_blanks(self._text, position), end), end
        return spans

    def _block_entry(self, node: Node, value: Any, start: int, column: int) -> str:
        text = self._text
        head = text[start : node.start]
        if _is_block(node):
            if _is_editable(node, value):
                return head + self._properties(node, value) + self._block(node, value)
        elif node.style in ("|", ">"):
            ends_line = text[node.end - 1] == "\n"
            if ends_line and node.value == value and value not in self._blocks.quoted:
                return head + self._kept(node)
        elif node.start == node.end and value is None:
            return head if head.endswith("\n") else head + self._rest_of_line(node)
        elif self._stays_inline(node, value):
            return head + self._inline(node, value, in_flow=False) + self._rest_of_line(node)
        return self._reshaped_entry(node, value, start, column)

    def _stays_inline(self, node: Node, value: Any) -> bool:
        if node.start == node.end:
            return False
        if node.flow and _is_editable(node, value):
            return True
        if self._is_intact(node) and same(node.value, value):
            return True
        return not (emitter.is_nonempty_collection(value) or self._blocks.is_literal(value))

    def _reshaped_entry(self, node: Node, value: Any, start: int, column: int) -> str:
        """An entry whose value changes its form. The key and the comment on its line stay."""
        text, in_list = self._text, node.key_start < 0
        indicator = start if in_list else _skip_blanks(text, node.key_end)
        if text[indicator : indicator + 1] in ("-", ":") and indicator < max(node.start, start + 1):
            head = text[start : indicator + 1]
        else:
            key = text[start : node.key_end].removesuffix("\n")  # `? key`, with no value
            head = f"{key}\n{' ' * column}:"
        if _is_block(node):
            line = text[indicator : node.body]
        elif node.style in ("|", ">"):
            line = text[node.start : node.end].partition("\n")[0]
        else:
            line = text[indicator : node.start].rstrip(" ") + self._rest_of_line(node)
        comment = match[0] if (match := _COMMENT.search(line)) else ""
        return head + self._blocks.after_indicator(value, column, in_list=in_list, comment=comment)

    def _inline(self, node: Node, value: Any, *, in_flow: bool = True) -> str:
        """A scalar, an alias or a collection in brackets."""
        unchanged = same(node.value, value)
        if unchanged and self._is_intact(node) and not (node.flow and self._look_inside):
            return self._kept(node)
        if node.flow and self._text[node.body] in "[{":
            if _is_editable(node, value):
                return self._properties(node, value) + self._flow(node, value)
            if unchanged:
                return self._kept(node)
        if self._json:
            return self._json_value(value, node.start)
        if isinstance(value, dict | list):
            return emitter.flow(value)
        return emitter.scalar(value, node.style, in_flow=in_flow)

    def _flow(self, node: Node, value: Any) -> str:
        text = self._text
        old_entries = node.entries
        starts = {old: self._flow_entry_start(old) for old in old_entries}
        ends = [node.body + 1, *(old.end for old in old_entries)]
        gaps = {old: text[end : starts[old]] for old, end in zip(old_entries, ends, strict=False)}
        opening = gaps.pop(old_entries[0])
        indent = opening[opening.rfind("\n") :] if "\n" in opening else " "

        parts: list[str] = []
        for key, item, old in self._entries(node, value):
            if old is None:
                parts += ("," + indent, self._flow_entry(key, item, starts[old_entries[0]]))
            elif old.start < old.end:
                entry = text[starts[old] : old.start] + self._inline(old, item)
                parts += (gaps.get(old, "," + indent), entry)
            else:
                entry = text[starts[old] : old.end]
                if item is not None:
                    entry = f"{text[starts[old] : old.key_end]}: {emitter.flow(item)}"
                if item is None and old.end > old.key_end and entry.endswith(":"):
                    entry += " "
                parts += (gaps.get(old, "," + indent), entry)
        parts[0] = opening
        return text[node.body] + "".join(parts) + text[ends[-1] : node.end]

    def _flow_entry_start(self, node: Node) -> int:
        if node.key_start < 0:
            return node.start
        explicit = self._text[node.key_start - 2 : node.key_start] == "? "
        return node.key_start - 2 if explicit else node.key_start

    def _flow_entry(self, key: str | None, value: Any, beside: int) -> str:
        if self._json:
            head = "" if key is None else emitter.as_json(key, None) + ": "
            return head + self._json_value(value, beside)
        return ("" if key is None else emitter.flow_key(key)) + emitter.flow(value)

    def _json_value(self, value: Any, beside: int) -> str:
        """Indented like the line of `beside`; on one line in a document with no indentation."""
        start = beside - self.column(beside)
        indent = _skip_blanks(self._text, start) - start
        return emitter.as_json(value, indent or None)

    def _entries(self, node: Node, value: Any) -> Iterator[_Entry]:
        """Lazy, because whether a `<<` can stay depends on the anchors written before it."""
        if isinstance(value, list):
            yield from self._list_entries(node, value)
            return
        written = set()
        for key, old in node.children.items():
            if key is None:
                merged = {name for name in node.value if name not in node.children}
                supplied = old.value if isinstance(old.value, list) else [old.value]
                sources = old.children if isinstance(old.children, list) else [old]
                is_intact = all(map(self._is_intact, sources))
                if is_intact and all(name in value for mapping in supplied for name in mapping):
                    written |= {name for name in merged if same(node.value[name], value[name])}
                    yield (None, old.value, old)
            elif (item := value.get(key, _MISSING)) is not _MISSING:
                written.add(key)
                yield (key, item, old)
        if len(written) < len(value):
            yield from ((key, item, None) for key, item in value.items() if key not in written)

    def _list_entries(self, node: Node, value: list[Any]) -> Iterator[_Entry]:
        free: dict[Node | None, int] = {child: index for index, child in enumerate(node.children)}
        known = {
            index: free.pop(self._origins[id(item)], None)
            for index, item in enumerate(value)
            if id(item) in self._origins
        }
        for item, index in zip(value, align(node.value, value, known), strict=True):
            yield (None, item, None if index is None else node.children[index])

    def _is_intact(self, node: Node) -> bool:
        """False for an alias whose anchor has changed or gone."""
        target = node.target
        return target is None or self._intact.get(target.anchor or "") is target

    def _kept(self, node: Node) -> str:
        return self._anchored(node, self._text[node.start : node.end], unchanged=True)

    def _properties(self, node: Node, value: Any) -> str:
        """The anchor and tag in front of a collection."""
        if node.body == node.start:
            return ""
        text = self._text[node.start : node.body]
        return self._anchored(node, text, unchanged=same(node.value, value))

    def _anchored(self, node: Node, text: str, *, unchanged: bool) -> str:
        if node.anchor is None:
            return text
        if self._detach:
            bare = _ANCHOR.sub(r"\1", text)
            return bare if bare or node.children is not None else "null"
        if unchanged:
            self._intact[node.anchor] = node
        else:
            self._intact.pop(node.anchor, None)
        return text

    def _rest_of_line(self, node: Node) -> str:
        return self._text[node.end : self.line_end(node)].removesuffix("\n") + "\n"


def _is_block(node: Node) -> bool:
    return node.children is not None and not node.flow


def _is_editable(node: Node, value: Any) -> bool:
    """Whether the collection can be edited entry by entry."""
    return type(value) is type(node.value) and bool(value) and bool(node.children)


def _skip_blanks(text: str, position: int) -> int:
    return _BLANKS.match(text, position).end()  # type: ignore[union-attr]
