"""Regular expressions that users write. They are Go's, and so cannot backtrack for ever."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any


def whole(pattern: str) -> Callable[[str], object]:
    """Tells whether all of a text matches. Raises ValueError."""
    if re.fullmatch(r"[\w:/-]*", pattern):
        return pattern.__eq__  # Most are plain names, and need no import.
    matches: Callable[[str], object] = _compiled(pattern).fullmatch
    return matches


def find_all(pattern: str, text: str) -> list[str]:
    return [match[0] for match in _compiled(pattern).finditer(text)]


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        raise ValueError(error.args[0].decode(errors="replace")) from None
