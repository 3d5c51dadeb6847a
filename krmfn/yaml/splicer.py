"""Makes the most common edits on lines, with no nodes: it replaces scalars, and appends entries.

The text is that which the editor would give. Any other edit is left to the editor.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from krmfn.core.data import Path, same
from krmfn.yaml import emitter, lines, outline
from krmfn.yaml.alignment import align
from krmfn.yaml.document import NodeRef
from krmfn.yaml.lazy import BlockDocument
from krmfn.yaml.lines import NotSimpleError

_BLOCKS = emitter.Blocks()
_UP_TO_COMMENTS = re.compile(r"(?s:.*\n)? *+[^ #\n].*")


def splice(
    document: BlockDocument, text: str, value: Any, parts: Mapping[int, NodeRef]
) -> str | None:
    """Returns the document's `text` with that value, or None. `parts` is as for the writer."""
    if parts and any(spot.document is not document for spot in parts.values()):
        return None
    try:
        edited = _Splicer(document, parts).collection("\n" + text[:-1], document.value, value, ())
    except NotSimpleError:
        return None
    return edited[1:] + "\n"


def splice_item(spot: NodeRef, value: Any) -> tuple[str, int, int] | None:
    """Returns the text of a mapping in a list with that value, its offset, and its column."""
    document, path = spot.document, spot.address
    if not (isinstance(document, BlockDocument) and isinstance(path, tuple) and _is_item(path)):
        return None
    if not (entry := document.outline.at(path)) or type(entry.value) is not dict:
        return None
    splicer = _Splicer(document, {})
    try:
        own = entry.text[: splicer.end_of(entry.text)]
        text = splicer.collection(own, entry.value, value, path)
    except NotSimpleError:
        return None
    column = lines.HEAD.match(text).end(2)  # type: ignore[union-attr]
    return text[column:] + "\n", entry.offset + column, column


class _Splicer:
    """Each method takes the lines of an entry, with the comments below it and no last line end."""

    def __init__(self, document: BlockDocument, parts: Mapping[int, NodeRef]) -> None:
        self._document, self._parts = document, parts

    def collection(self, text: str, old: Any, new: Any, path: Path) -> str:
        is_item = _is_item(path)
        if type(new) is not type(old) or not (found := outline.split(text, old, is_item=is_item)):
            raise NotSimpleError
        entries, column = found
        is_mapping = type(old) is dict
        if not (old.keys() <= new.keys() if is_mapping else self._is_in_place(old, new, path)):
            raise NotSimpleError
        steps = old.items() if is_mapping else enumerate(old)
        for at, (step, was) in enumerate(steps, 0 if is_item else 1):
            if (now := new[step]) is was or same(was, now):
                continue
            if type(was) is dict or type(was) is list:
                entries[at] = self.collection(entries[at], was, now, (*path, step))
            else:
                entries[at] = _with_scalar(entries[at], now)
        if len(new) > len(old):
            margin = " " * column
            if is_mapping:
                added = [_entry(key, new[key], column) for key in new if key not in old]
            else:
                added = [_BLOCKS.entry(None, item, column) for item in new[len(old) :]]
            entries[-1] = self._followed(entries[-1], margin + margin.join(added))
        return "\n".join(entries)

    def _is_in_place(self, old: list[Any], new: list[Any], path: Path) -> bool:
        """Whether each old item keeps its place, by the editor's matching."""
        known: dict[int, int | None] = {}
        for index, item in enumerate(new):
            if spot := self._parts.get(id(item)):
                if spot.address != (*path, index):
                    return False
                known[index] = index
        return align(old, new, known) == [*range(len(old)), *[None] * (len(new) - len(old))]

    def _followed(self, entry: str, added: str) -> str:
        """Puts new lines between an entry and the comments below it."""
        if "|" in added and re.search(r"\|-?\n", added):
            raise NotSimpleError  # A `|` block could swallow those comments.
        end = self.end_of(entry)
        return f"{entry[:end]}\n{added[:-1]}{entry[end:]}"

    def end_of(self, entry: str) -> int:
        """Returns where the comments and blank lines below an entry start."""
        end = _UP_TO_COMMENTS.match(entry).end()  # type: ignore[union-attr]
        if end < len(entry) and self._document.has_long_entries and re.search("[|>'\"]", entry):
            raise NotSimpleError  # What looks like a comment may be a line of a string.
        return end


def _entry(key: str, value: Any, column: int) -> str:
    """Many objects in a row get the same labels."""
    if type(value) is dict and {str}.issuperset(map(type, value.values())):
        return _strings_entry(key, tuple(value.items()), column)
    return _BLOCKS.entry(key, value, column)


@lru_cache(maxsize=16)
def _strings_entry(key: str, entries: tuple[tuple[str, str], ...], column: int) -> str:
    return _BLOCKS.entry(key, dict(entries), column)


def _is_item(path: Path) -> bool:
    return bool(path) and type(path[-1]) is int


def _with_scalar(entry: str, value: Any) -> str:
    line = entry.partition("\n")[0]
    start = lines.HEAD.match(line).end()  # type: ignore[union-attr]
    old = lines.scalar_in(line[start:]) if start < len(line) else ""
    is_one_line = bool(old) and not outline.CONTENT.search(entry)
    if not is_one_line or isinstance(value, dict | list) or _BLOCKS.is_literal(value):
        raise NotSimpleError
    quote = old[0] if old[0] in "\"'" else ""
    return entry[:start] + emitter.scalar(value, quote) + entry[start + len(old) :]
