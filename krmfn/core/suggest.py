"""Suggests corrections for misspelt words."""

import re
from collections.abc import Iterable

# Spaces, invisible marks, dashes and curly quotes.
_LOOK_ALIKES = "[\u00a0\u00ad\u2002-\u200f\u2010-\u2015\u2018-\u201f\u202f\u2060\u2212\u3000\ufeff]"


def closest(word: str, known: Iterable[str]) -> str | None:
    """Returns the known name that is most like `word`, ignoring case, or None if none is close."""
    import difflib

    by_lower_case = {name.lower(): name for name in known}
    matches = difflib.get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0.7)
    return by_lower_case[matches[0]] if matches else None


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
