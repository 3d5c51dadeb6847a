"""Suggests corrections for misspelt words."""

import re
from collections.abc import Iterable
from functools import lru_cache

_CUTOFF = 0.7
_LARGEST_KEPT = 5000  # Characters.

# Spaces, invisible marks, dashes and curly quotes.
_LOOK_ALIKES = "[\u00a0\u00ad\u2002-\u200f\u2010-\u2015\u2018-\u201f\u202f\u2060\u2212\u3000\ufeff]"


def closest(word: str, known: Iterable[str]) -> str | None:
    """Returns the known name that is most like `word`, ignoring case, or None if none is close."""
    names = tuple(known)
    # A long stream may make one mistake in each object. Nothing large is kept.
    is_small = len(word) + len("".join(names)) <= _LARGEST_KEPT
    return (_kept_closest if is_small else _closest)(word.lower(), names)


def _closest(word: str, names: tuple[str, ...]) -> str | None:
    letters = set(word)
    candidates = {
        lower: name for name in names if _may_be_close(lower := name.lower(), len(word), letters)
    }
    if not candidates:
        return None
    import difflib

    matches = difflib.get_close_matches(word, candidates, n=1, cutoff=_CUTOFF)
    return candidates[matches[0]] if matches else None


_kept_closest = lru_cache(maxsize=64)(_closest)


def _may_be_close(name: str, length: int, letters: set[str]) -> bool:
    """A letter of the word that the name lacks cannot match, which bounds difflib's ratio."""
    most_matches = min(len(name), length - len(letters.difference(name)))
    return not (total := len(name) + length) or 2 * most_matches / total >= _CUTOFF


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """Returns a message suffix such as `; did you mean "quota"?`, or an empty string."""
    match = closest(word, known)
    return f'; did you mean "{match}"?' if match and match != word else ""


def stray_character(text: str) -> str:
    """Returns a fix if the text has a look-alike, such as a curly quote, or an empty string."""
    if text.isascii() or not (match := re.search(_LOOK_ALIKES, text)):
        return ""
    from unicodedata import name

    return f"it has a {name(match[0]).lower()} (U+{ord(match[0]):04X}); type it again in ASCII"
