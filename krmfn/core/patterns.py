"""Regular expressions that users write. As in Go they use RE2, which runs in linear time."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any


def full_matcher(pattern: str) -> Callable[[str], object]:
    """Returns a test for whether a whole text matches. Raises ValueError for a bad pattern."""
    if re.fullmatch(r"[\w:/-]*", pattern):
        return pattern.__eq__  # Most are plain names, and need no import.
    matches: Callable[[str], object] = _compiled(pattern).fullmatch
    return matches


def find_all(pattern: str, text: str) -> list[str]:
    """Returns the text of each match. Raises ValueError for a bad pattern."""
    return [match[0] for match in _compiled(pattern).finditer(text)]


def replace_all(pattern: str, text: str, replacement: Callable[[Any], str]) -> str:
    """Replaces each match by what `replacement` makes of it. Raises ValueError likewise."""
    return str(_compiled(pattern).sub(replacement, text))


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        raise ValueError(error.args[0].decode(errors="replace")) from None
