"""Lets libyaml parse what only kubectl's parser accepts, by hiding the character that stops it.

A mask is one character, so every position stays as it is.
"""

import re
from typing import Any

# Unicode reserves these for a program's own use.
_BACKSLASH, _COLON = "\ufdd0", "\ufdd1"


def can_mask(text: str) -> bool:
    return not re.search(rf"(?i)[{_BACKSLASH}{_COLON}]|\\u(?:0000)?fdd[01]", text)


def masked(text: str, error: Any) -> str:
    """Returns the text without the cause of libyaml's error, if kubectl accepts that cause."""
    problem, offset = error.problem, error.problem_mark.index
    if text.startswith("\\'", offset) and "escape" in problem:
        return re.sub(r"(\\\\)|\\(?=')", lambda escape: escape[1] or _BACKSLASH, text)
    # As in `[a:, b]`, where the colon belongs to the text.
    if problem == "found unexpected ':'" and text.startswith((":,", ":]", ":}"), offset):
        rest = re.sub(r"""(?<=[^\s"',\[\]{}]):(?=[,\]}])""", _COLON, text[offset + 1 :])
        return text[:offset] + _COLON + rest
    if (error.context or "").endswith(" a tag") and text.startswith((",", "[", "]"), offset):
        return f"{text[:offset]}_{text[offset + 1 :]}"
    # kubectl stops at a document's end, so it never reads the directives below one.
    if problem.endswith("<document start>") and re.search(r"(?m)^\w", text[:offset]):
        offset = text[:offset].rstrip().rfind("\n") + 1
    elif not problem.startswith("found duplicate %"):
        return text
    return f"{text[:offset]}#{text[offset + 1 :]}" if text.startswith("%", offset) else text


def unmasked(scalar: str, style: str) -> str:
    return scalar.replace(_COLON, ":").replace(_BACKSLASH, "" if style == '"' else "\\")
