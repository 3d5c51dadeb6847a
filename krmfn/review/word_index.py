"""Finds the texts that have a word in them, for a change that asks about many words."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

_TOKEN = rb"[\w.-]+"
_FEW = 20  # So many searches cost less than the index.


class WordIndex:
    def __init__(self, texts: Sequence[bytes]) -> None:
        self._texts, self._found = texts, dict[bytes, list[int]]()

    def positions(self, word: bytes) -> list[int]:
        """Returns those of the texts that have it, also inside a longer word."""
        if word not in self._found:
            if len(self._found) < _FEW or not re.fullmatch(_TOKEN, word):
                found = {index for index, text in enumerate(self._texts) if word in text}
            else:
                found = {index for token in self._tokens(word) for index in self._holders[token]}
            self._found[word] = sorted(found)
        return self._found[word]

    @cached_property
    def _holders(self) -> dict[bytes, list[int]]:
        holders: dict[bytes, list[int]] = {}
        for index, text in enumerate(self._texts):
            for token in set(re.findall(_TOKEN, text)):
                holders.setdefault(token, []).append(index)
        return holders

    @cached_property
    def _vocabulary(self) -> bytes:
        return b" ".join((b"", *self._holders, b""))

    def _tokens(self, word: bytes) -> Iterator[bytes]:
        words, end = self._vocabulary, 0
        while (start := words.find(word, end)) >= 0:
            end = words.index(b" ", start)
            yield words[words.rindex(b" ", 0, start) + 1 : end]
