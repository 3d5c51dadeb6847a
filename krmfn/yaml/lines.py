"""Reads block YAML line by line. Most lines recur, so each distinct one is taken apart once.

This knows entries of one line, and the usual strings of several. It sets any other entry aside for
the parser, and gives up where indentation does not show an entry's end. It reports no error.
"""

import re
from collections.abc import Iterator
from itertools import islice
from operator import length_hint
from typing import Any, NamedTuple

from krmfn.core.data import Data
from krmfn.yaml import scalars

# libyaml looks no further than 1024 characters for a key's colon.
_LONGEST_KEY = 200
_KEY = (
    rf"""[\w./$][^ ]{{0,{_LONGEST_KEY}}}|"[^"\\]{{0,{_LONGEST_KEY}}}"|'[^']{{0,{_LONGEST_KEY}}}'"""
)
# A line up to its value: indentation, dash and key.
HEAD = re.compile(rf"( *)(- +|-$)?(?:({_KEY}):(?: +|$))?")
_QUOTED = re.compile(r"""("[^"\\]*"|'[^']*')(?: +#| *$)""")
_QUOTES = frozenset("\"'")
_INDICATORS = frozenset("-?:,[]{}#&*!|>'\"%@`")
_WORD = r"[^ ,\[\]{}:?]*+"
_IN_BRACKETS = re.compile(
    rf"-?[\w./$]{_WORD}(?:(?::[\w/]| +(?=[^ ,\[\]{{}}:?#])){_WORD})*"
    r"""|"[^"\\]*"|'[^']*'|(?<! ): | #.*|[^ ]"""
)
_START = re.compile(r"---(?: +#.*| *)")
_BLOCK_HEADERS = ("|", "|-", ">", ">-")

# What follows a line's head.
_SCALAR, _NOTHING, _AMBIGUOUS, _BRACKETS, _COMPLEX = range(5)
# The indentation, the width of the dash, the key, the value, and the value's form.
_Line = tuple[int, int, str | None, Any, int]
_BLANK: _Line = (-1, 0, None, None, _NOTHING)
_KNOWN_LINES: dict[str, _Line] = {}
_MAX_KNOWN_LINES = 20_000
_LONGEST_KNOWN_LINE = 500


class NotSimpleError(Exception):
    """The text is left to the parser."""


class ComplexEntry(NamedTuple):
    """An entry whose value is still to be read. `text` is a collection of that entry alone."""

    text: str
    parent: Any
    step: str | int
    levels: int  # How deep its value may be.

    def take(self, collection: Any) -> bool:
        """Puts the value that the parser has read into its place. Returns whether it fits."""
        if type(collection) is not type(self.parent) or len(collection) != 1:
            return False
        (self.parent[self.step],) = collection.values() if type(collection) is dict else collection
        return not is_deeper(self.parent[self.step], self.levels)


class Reader:
    """Reads the documents of one source."""

    def __init__(self, max_depth: int) -> None:
        self._max_depth = max_depth
        # These describe the last document.
        self.complex: list[ComplexEntry] = []
        self.has_ambiguous_scalars = self.has_long_entries = False

    def read(self, text: str) -> Data:  # noqa: C901, PLR0912, PLR0915
        """Returns a document's mapping. One loop with no call per line, to be quick."""
        lines = text.split("\n")
        unread = iter(lines)
        if text.startswith("---") and (start := next(unread)) != "---":
            _require(start.isprintable() and _START.fullmatch(start))
        # One line can open both a list and a mapping.
        known, most_parents = _KNOWN_LINES.get, self._max_depth - 2
        _require(most_parents > 0)
        self.complex = []
        self.has_ambiguous_scalars = self.has_long_entries = False
        root: Data = {}
        here: Any = root
        parents: list[tuple[Any, int]] = []
        column, last_key, is_open = 0, None, False

        for line in unread:
            indent, dash, key, value, form = known(line) or _taken_apart(line)
            if indent != column or dash or type(here) is list:
                if indent < 0:
                    continue
                if indent > column or (is_open and dash and indent == column):
                    if not (is_open and (dash or key is not None)):
                        levels = 0 if is_open else self._max_depth - len(parents) - 1
                        self._set_aside(lines, unread, here, column, levels, is_continued=True)
                        is_open = False
                        continue
                    if len(parents) >= most_parents:
                        raise NotSimpleError
                    parents.append((here, column))
                    here[last_key] = here = [] if dash else {}
                    column = indent
                else:
                    while indent < column:
                        here, column = parents.pop()
                    if not dash and type(here) is list and indent == column:
                        here, column = parents.pop()  # A list may stand in its key's column.
                    if indent != column or (dash and type(here) is dict):
                        raise NotSimpleError
                if dash and key is not None:
                    parents.append((here, column))
                    here.append(here := {})
                    column += dash

            is_open = form == _NOTHING
            if form > _NOTHING:
                if form == _AMBIGUOUS:
                    self.has_ambiguous_scalars = True
                elif form == _BRACKETS:
                    value = self._brackets(value, self._max_depth - len(parents) - 1)
                    form = _COMPLEX if value is None else form
            if key is not None and key not in here:
                here[last_key := key] = value
            elif key is None and dash:
                here.append(value)
            else:
                raise NotSimpleError
            if form == _COMPLEX:
                self._set_aside(lines, unread, here, column, self._max_depth - len(parents) - 1)
        return root

    def _set_aside(
        self,
        lines: list[str],
        unread: Iterator[str],
        parent: Any,
        column: int,
        levels: int,
        *,
        is_continued: bool = False,
    ) -> None:
        """Skips the rest of the parent's last entry, which is all that is indented further."""
        _require(parent)
        end = read = len(lines) - length_hint(unread)
        first = read - 1 - is_continued
        while not lines[first].strip(" "):
            first -= 1
        deeper = " " * (column + 1)
        while end < len(lines) and (lines[end].startswith(deeper) or not lines[end].strip(" ")):
            end += 1
        next(islice(unread, end - read, end - read), None)
        step = next(reversed(parent)) if type(parent) is dict else len(parent) - 1
        self.has_long_entries = True
        if string := _long_string(lines[first:end]):
            parent[step] = string
            return
        text = " " * column + "\n".join(lines[first:end])[column:]
        _require(not (lines[first].lstrip(" ").startswith("#") or has_other_breaks(text)))
        self.complex.append(ComplexEntry(text, parent, step, levels))
        # With more of them, it is quicker to have the parser read all.
        _require(len(self.complex) < 20 + end // 6)

    def _brackets(self, text: str, levels: int) -> Any:
        """Returns a collection in brackets that ends on this line, or None."""
        tokens = iter(_IN_BRACKETS.findall(text))
        try:
            value = self._collection(next(tokens), tokens, levels)
        except (NotSimpleError, StopIteration, ValueError):
            return None
        return value if next(tokens, " #").startswith(" #") else None

    def _collection(self, bracket: str, tokens: Iterator[str], levels: int) -> Any:
        _require(levels > 0)
        is_list = bracket == "["
        collection: Any = [] if is_list else {}
        closing = "]" if is_list else "}"
        while (token := next(tokens)) != closing:
            if not is_list:
                key = self._in_brackets(token)
                _require(type(key) is str and key not in collection and len(token) < _LONGEST_KEY)
                _require(next(tokens) == ": ")
                token = next(tokens)
            if token in ("[", "{"):
                value = self._collection(token, tokens, levels - 1)
            else:
                value = self._in_brackets(token)
            if is_list:
                collection.append(value)
            else:
                collection[key] = value
            if (token := next(tokens)) != ",":
                _require(token == closing)
                break
        return collection

    def _in_brackets(self, token: str) -> Any:
        if token in scalars.KNOWN and token[0].isalnum():
            return scalars.KNOWN[token]
        if len(token) == 1 or token[0] in ": ":
            _require(token.isalnum())
        if token[0] in _QUOTES:
            return token[1:-1]
        if scalars.is_ambiguous(token):
            self.has_ambiguous_scalars = True
        return scalars.remembered(token)


def scalar_in(rest: str) -> str:
    """Returns the scalar, as it is written, that is all of a line after its head but a comment."""
    if rest[0] in _INDICATORS and not (rest[0] == "-" and rest[1:2].strip(" ")):
        return quoted[1] if (quoted := _QUOTED.match(rest)) else ""
    if " " in rest:
        rest = rest.partition(" #")[0].rstrip(" ")
    return "" if rest[-1] == ":" or ": " in rest else rest


def has_other_breaks(text: str) -> bool:
    """Returns whether YAML might see the start of a line anywhere but after a `\\n`."""
    return any(character in text for character in "\r\x85\u2028\u2029\ufeff")


def is_deeper(value: Any, levels: int) -> bool:
    """Returns whether the value has more levels of collections than that."""
    level = [value] if type(value) is dict or type(value) is list else []
    for _ in range(levels):
        if not level:
            break
        level = [
            item
            for parent in level
            for item in (parent.values() if type(parent) is dict else parent)
            if type(item) is dict or type(item) is list
        ]
    return bool(level)


def _taken_apart(line: str) -> _Line:
    if not line.isprintable():
        raise NotSimpleError
    head: Any = HEAD.match(line)
    indent, dash, key = head.groups("")
    rest, value, form = line[head.end() :], None, _COMPLEX
    if not rest or rest[0] == "#":
        form = _NOTHING if key or not dash else _COMPLEX
    elif text := scalar_in(rest):
        if text[0] in _QUOTES:
            value, form = text[1:-1], _SCALAR
        elif key and text[0] not in scalars.NUMBER_STARTS and text not in scalars.WORDS:
            value, form = text, _SCALAR
        else:
            value, form = _typed(text)
    elif rest[0] in "[{" and (key or dash):
        value, form = rest, _BRACKETS
    elif rest[0] in "&*" and (key or dash):
        raise NotSimpleError  # Most likely an anchor or an alias.
    parts = (len(indent), len(dash), _key(key) if key else None, value, form)
    if not key and form == _NOTHING:
        parts = _BLANK
    # The editor tells equal quoted items of a list apart by their identity.
    if len(line) < _LONGEST_KNOWN_LINE and (key or rest[:1] not in _QUOTES):
        if len(_KNOWN_LINES) >= _MAX_KNOWN_LINES:
            _KNOWN_LINES.clear()
        _KNOWN_LINES[line] = parts
    return parts


def _long_string(lines: list[str]) -> str:
    """The value of an entry of several lines, if it is a string in a usual form, or nothing."""
    first, *below = lines
    while below and not below[-1]:
        below.pop()
    if not (below and below[0].strip(" ") and "".join(lines).isprintable()):
        return ""
    rest = first[HEAD.match(first).end() :]  # type: ignore[union-attr]
    if rest in _BLOCK_HEADERS:
        indent = len(below[0]) - len(below[0].lstrip(" "))
        if "".join([line[:indent] for line in below]).strip(" "):
            return ""
        below = [line[indent:] for line in below]
        if rest[0] == ">" and any(line[:1] in " " for line in below):
            return ""
        text = (" " if rest[0] == ">" else "\n").join(below).rstrip("\n")
        return text if rest[-1] == "-" else f"{text}\n"
    words = [line.strip(" ") for line in (rest, *below)]
    if not all(words) or scalar_in(text := " ".join(words)) != text:
        return ""
    return text[1:-1] if text[0] in _QUOTES else str(scalars.remembered(text))


def _key(text: str) -> str:
    if text[0] in _QUOTES:
        return text[1:-1]
    if text[0] in scalars.NUMBER_STARTS or text in scalars.WORDS:
        # Such a key stays as it is only if it is a string, or an integer as Python writes it.
        value, form = _typed(text)
        _require(form == _SCALAR and type(value) in (str, int) and str(value) == text)
    return text


def _typed(text: str) -> tuple[Any, int]:
    try:
        return scalars.remembered(text), _AMBIGUOUS if scalars.is_ambiguous(text) else _SCALAR
    except ValueError:
        return None, _COMPLEX


def _require(condition: object) -> None:
    if not condition:
        raise NotSimpleError
