"""Decodes bytes into text that knows its file and line numbers."""

import json
import re
from bisect import bisect_left
from functools import cached_property
from itertools import accumulate
from typing import IO

from krmfn.core import limits, rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Place

PLACEHOLDER = re.compile(r"\{\{ *\.Namespace *\}\}")

_CHUNK = 1 << 16
_BLOCK = 1 << 12


class Source:
    """Text with `\\n` for line ends; `newline` is what the writer turns them back into.

    `first_line` is for YAML inside a string of another file. If the string's lines are not the
    file's lines, `pinned` puts every place on the first one. With `placeholders`, an unquoted
    `{{ .Namespace }}` is read as text, for the commands that fill it in.
    """

    def __init__(
        self,
        text: str,
        name: str,
        first_line: int | None = 1,
        *,
        pinned: bool = False,
        placeholders: bool = False,
    ) -> None:
        self.name = name
        self.placeholders = placeholders
        self.newline = "\n"
        self.is_embedded = pinned or first_line != 1
        self._first_line = first_line
        self._pinned = pinned
        self._contained: dict[str, bool] = {}
        if "\ufeff" in text:
            # Joining files with `cat` leaves a byte order mark at the start of each.
            text = re.sub(r"(?m)(\A|^---[ \t]*\r?\n)\ufeff+|^\ufeff(?=---)", r"\1", text)
        if "\r" in text:
            text = re.sub(r"\r(?!\n)", "\n", text.replace("\r\r\n", "\r\n"))
            if text.count("\r\n") == text.count("\n"):
                text, self.newline = text.replace("\r\n", "\n"), "\r\n"
        self.text = text

    def place(self, offset: int, index: int | None = None) -> Place:
        """Returns the place of the character at `offset`, in document number `index`."""
        if self._pinned or self._first_line is None:
            return Place(self.name, self._first_line, index)
        block = offset // _BLOCK
        lines = self._lines_before[block] if block else 0
        lines += self.text.count("\n", block * _BLOCK, offset)
        return Place(self.name, self._first_line + lines, index)

    def line_start(self, offset: int) -> int:
        """Returns where the line of `offset` starts. It is quick in a long line too."""
        block = offset // _BLOCK
        if (start := self.text.rfind("\n", block * _BLOCK, offset) + 1) or not block:
            return start
        block = bisect_left(self._lines_before, self._lines_before[block])
        return self.text.rfind("\n", 0, block * _BLOCK) + 1

    def contains(self, text: str) -> bool:
        """Searches only once, though each object of a file may ask."""
        if text not in self._contained:
            self._contained[text] = text in self.text
        return self._contained[text]

    @cached_property
    def _lines_before(self) -> list[int]:
        """For each block of the text, the number of line ends before it."""
        starts = range(0, len(self.text) + 1, _BLOCK)
        return [0, *accumulate(self.text.count("\n", start, start + _BLOCK) for start in starts)]


def decode(raw: bytes, errors: str = "strict") -> str:
    """Returns the text of UTF-8, UTF-16 or UTF-32 bytes, with or without a byte order mark.

    `errors` is as for `bytes.decode`. With "replace" or "ignore" this never fails, even if the
    bytes end in the middle of a character.
    """
    return raw.decode(json.detect_encoding(raw), errors)


def from_bytes(raw: bytes, name: str, *, placeholders: bool = False) -> Source:
    """Decodes a whole file. Raises InputError at the line of the first invalid byte."""
    try:
        return Source(decode(raw), name, placeholders=placeholders)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
        message = f"byte 0x{error.object[error.start]:02X} is not valid {error.encoding.upper()}"
        raise InputError(rules.YAML_ENCODING.found(message, Place(name, line))) from None


def from_stream(stream: IO[bytes], name: str, *, placeholders: bool = False) -> Source:
    """Reads a stream. Raises InputError at the size limit, so an endless pipe ends too."""
    chunks, remaining = [], limits.SIZE.value()
    while chunk := stream.read(_CHUNK):
        remaining -= len(chunk)
        if remaining < 0:
            raise limits.SIZE.exceeded("the input is", Place(name))
        chunks.append(chunk)
    return from_bytes(b"".join(chunks), name, placeholders=placeholders)


def from_file(path: str, name: str | None = None, *, placeholders: bool = False) -> Source:
    """Reads a file. Raises UsageError if that fails, and InputError for invalid content."""
    try:
        with open(path, "rb", buffering=0) as stream:
            return from_stream(stream, name or path, placeholders=placeholders)
    except OSError as error:
        raise UsageError(f"cannot read {name or path}: {error.strerror}") from None
