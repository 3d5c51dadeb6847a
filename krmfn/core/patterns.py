"""Regular expressions that users write. As in Go they use RE2, which runs in linear time."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

_MEMORY = 64 << 20  # RE2 spells out a class such as `\pL` at each repeat, and Go does not.
_GO_WORDS = {
    "pattern too large - compile failed": "expression too large",
    "missing ]": "missing closing ]",
    "missing )": "missing closing )",
    "trailing \\": "trailing backslash at end of expression",
    "no argument for repetition operator": "missing argument to repetition operator",
    "invalid repetition size": "invalid repeat count",
    "bad repetition operator": "invalid nested repetition operator",
    "invalid perl operator": "invalid or unsupported Perl syntax",
    "invalid named capture group": "invalid named capture",
}


def full_matcher(pattern: str) -> Callable[[str], object]:
    """Returns a test for whether a whole text matches. Raises ValueError for a bad pattern."""
    if re.fullmatch(r"[\w:/-]*", pattern):
        return pattern.__eq__  # Most are plain names, and need no import.
    matches: Callable[[str], object] = _compiled(pattern).fullmatch
    return matches


def search(pattern: str, text: str) -> bool:
    """Whether any part of the text matches. Raises ValueError for a bad pattern."""
    return _compiled(pattern).search(_encodable(text)) is not None


def syntax_error(pattern: str) -> str | None:
    """Why Go refuses the pattern, in its words."""
    try:
        _compiled(pattern)
    except ValueError as error:
        return f"error parsing regexp: {error}"
    return None


def count_steps(pattern: str) -> int:
    """The size of the compiled pattern. Raises ValueError for a bad one."""
    return int(_compiled(pattern).programsize)


def find_all(pattern: str, text: str, limit: int = -1) -> list[str]:
    """Returns the text of each match, up to a limit. Raises ValueError for a bad pattern."""
    found: list[str] = []
    end = -1
    for match in _compiled(pattern).finditer(_encodable(text)):
        if len(found) == limit:
            break
        if match.end() > end:  # Go skips an empty match that touches the one before.
            found.append(match[0])
        end = match.end()
    return found


def replace_all(pattern: str, text: str, replacement: Callable[[Any], str]) -> str:
    """Replaces each match by what `replacement` makes of it. Raises ValueError likewise."""
    return str(_compiled(pattern).sub(replacement, text))


def _encodable(text: str) -> str:
    """JSON can spell half a surrogate pair, which UTF-8 cannot."""
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> Any:
    import re2

    if fault := _refused_only_by_go(pattern):
        raise ValueError(fault)
    options = re2.Options()
    options.log_errors = False
    options.max_mem = _MEMORY
    try:
        return re2.compile(_encodable(pattern), options)
    except re2.error as error:
        fault, _, part = error.args[0].decode(errors="replace").partition(": ")
        part = part or ("" if fault == "trailing \\" else pattern)
        raise ValueError(f"{_GO_WORDS.get(fault, fault)}: `{part}`") from None


def _refused_only_by_go(pattern: str) -> str | None:
    if not re.search(r"\\C|\(\?P?<", pattern):
        return None
    in_class = r"\[\^?\]?(?:\[:\w*:\]|\\.|[^\]])*+\]?"
    for token in re.findall(rf"(?s)\\Q.*?(?:\\E|\Z)|\\.|{in_class}|\(\?P?<[^>]*>?", pattern):
        if token == r"\C":
            return f"invalid escape sequence: `{token}`"
        if token[0] == "(" and not re.fullmatch(r"(?a)\(\?P?<\w+>", token):
            return f"invalid named capture: `{token}`"
    return None
