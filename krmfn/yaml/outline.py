"""Finds the entries of a block collection by their indentation, in text that `lines` has read."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any

from krmfn.core.data import Path
from krmfn.yaml.lines import HEAD

# The start of a line that is neither blank nor a comment.
CONTENT = re.compile(r"\n( *)[^ #\n]")
_SHORT = 2000
_KEY_START = r"[^ #\n-]"


def split(entry: str, value: Any, *, is_item: bool) -> tuple[list[str], int] | None:
    """Cuts an entry at the line ends before the entries of its value, and gives their column.

    The first part is the line of the key. An item of a list has none: its dash stays with its first
    entry. A whole document counts as an entry whose first line is empty. Returns None unless the
    value is a block collection.
    """
    cut = _cut_again if len(entry) < _SHORT else _cut
    parts, column = cut(entry, type(value) is list, is_item)
    # A team's own code may have changed the data in place.
    is_as_read = type(value) in (dict, list) and len(parts) == len(value) + (not is_item)
    return (list(parts), column) if parts and is_as_read else None


def _cut(entry: str, is_list: bool, is_item: bool) -> tuple[Sequence[str], int]:
    end = entry.find("\n")
    column, has_key, has_value = _head(entry[:end] if end >= 0 else entry)
    if is_item:
        if not has_key:
            return (), 0
    elif has_value or not (content := CONTENT.search(entry)):
        return (), 0
    elif end:
        column = len(content[1])
    return _boundary(column, is_list).split(entry), column


_cut_again = lru_cache(maxsize=256)(_cut)  # A template's text is cut for each member.


class Outline:
    """An entry, with the offsets of those inside it. Each is looked for only once."""

    def __init__(self, text: str, offset: int, value: Any, *, is_item: bool = False) -> None:
        self.text, self.offset, self.value, self._is_item = text, offset, value, is_item

    def offset_at(self, path: Path) -> int | None:
        """Returns an offset in the first line of the entry at `path`, or None if unclear."""
        if not path:
            first_key = _boundary(0, False).search(self.text)
            return first_key and self.offset + first_key.end()
        if (entry := self.at(path)) is None:
            return None
        # A dash may stand alone, above its value.
        is_bare = entry._is_item and not any(_head(entry.text.partition("\n")[0])[1:])
        return None if is_bare else entry.offset

    @property
    def starts_with_key(self) -> bool:
        return _head(self.text.partition("\n")[0])[1]

    def at(self, path: Path) -> "Outline | None":
        """Returns None if the way leads into anything but a block collection."""
        entry = self
        for step in path:
            if step not in entry._entries:
                return None
            entry = entry._entries[step]
        return entry

    @cached_property
    def _entries(self) -> "dict[str | int, Outline]":
        value = self.value
        if not (found := split(self.text, value, is_item=self._is_item)):
            return {}
        offsets = accumulate((len(part) + 1 for part in found[0]), initial=self.offset)
        parts = list(zip(found[0], offsets, strict=False))[0 if self._is_item else 1 :]
        steps = value.items() if type(value) is dict else enumerate(value)
        return {
            step: Outline(text, offset, item, is_item=type(value) is list)
            for (step, item), (text, offset) in zip(steps, parts, strict=True)
        }


def _head(line: str) -> tuple[int, bool, bool]:
    """The column after any dash, whether the line has a key, and whether it has a value."""
    head: Any = HEAD.match(line)
    return max(head.end(1), head.end(2)), head[3] is not None, line[head.end() :][:1] not in "#"


@lru_cache(maxsize=256)
def _boundary(column: int, is_list: bool) -> re.Pattern[str]:
    return re.compile(f"\n(?={' ' * column}{'-' if is_list else _KEY_START})")
