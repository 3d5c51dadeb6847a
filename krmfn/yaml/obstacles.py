"""Finds the valid YAML that kubectl, and the deployers that share its parser, cannot read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from krmfn.yaml.document import Document, Node

# kubectl gives up once it has seen this many values, if aliases supplied nearly all of them.
_MANY_VALUES = 1000
_ALIASED_SHARE = 0.99


class Obstacle(NamedTuple):
    what: str
    fix: str


QUESTION_MARK = Obstacle("an unquoted `?` inside brackets", "quote the value")
ESCAPED_SLASH = Obstacle("the escape `\\/`", "write `/`")
TAG_BEFORE_COMMA = Obstacle("a tag with a comma right after it", "put a space before the comma")
TAG_HANDLE = Obstacle("a %TAG directive", "remove it, and the tags that need it")
_DIRECTIVE = Obstacle("a directive above `---`", "remove this line")
_EARLY_END = Obstacle("a `...` that ends an empty document", "remove this line")
_SEPARATOR = Obstacle("anything but a comment after `---`", "move it to the next line")
_BYTE_ORDER_MARK = Obstacle(
    "a byte order mark inside a document", "remove it from the line's start"
)
_ALIASES = Obstacle("a document that consists almost wholly of aliases", "write the values out")


def in_lines(text: str) -> Iterator[tuple[int, Obstacle]]:
    """Yields, with their offsets, the obstacles that need no parser to be seen."""
    # The writer moves a `{` to the next line.
    for separator in re.finditer(r"\n---[ \t]+[^\s#{]", "\n" + text):
        yield separator.start(), _SEPARATOR
    if "\ufeff" in text and (mark := re.search("[\n\x85\u2028\u2029]\ufeff", text)):
        yield mark.start() + 1, _BYTE_ORDER_MARK
    if text.startswith("%") or "\n%" in text or "\n..." in text:
        first_line = re.compile(r"(?:[ \t]*(?:#[^\n]*|\r)?\n)*+(%|\.\.\.\s)")
        for start in _starts_of_parts(text):
            if match := first_line.match(text, start):
                yield match.start(1), _DIRECTIVE if match[1] == "%" else _EARLY_END


def _starts_of_parts(text: str) -> Iterator[int]:
    """kubectl cuts the text at each `---` line. It keeps only one that starts a part."""
    start = 0
    yield start
    for separator in re.finditer(r"(?m)^---.*\n", text):
        if separator.start() > start:
            yield (start := separator.end())


def in_aliases(document: Document) -> Iterator[tuple[int, Obstacle]]:
    seen, aliased, waiting = 1, 0, [document.root]
    while waiting:
        node = waiting.pop()
        supplied = _size(node.target) if node.target else 0
        seen, aliased = seen + 1 + (node.key_start >= 0) + supplied, aliased + supplied
        if seen > _MANY_VALUES and aliased > seen * _ALIASED_SHARE:
            yield node.start, _ALIASES
            return
        waiting += reversed(node.entries)


def _size(node: Node) -> int:
    """How many keys and values the node stands for."""
    if node.target:
        return 1 + _size(node.target)
    return 1 + sum(_size(entry) + (entry.key_start >= 0) for entry in node.entries)
