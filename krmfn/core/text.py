"""Escapes users' text, so that it cannot control the terminal or CI runner that shows it."""

import re
from contextlib import suppress

# Runners act on `##[`, `##vso[` and `##teamcity[` anywhere, and `::NAME::` at a line's start.
# Each pattern matches the one character that has to be escaped.
_ANYWHERE = r"#(?=#(?:vso|teamcity)?\[)"
_AT_THE_START = r"(?m)^([^\S\n]*):(?=:[A-Za-z].*::)"


def printable(text: str) -> str:
    """Returns the text as one line, with unprintable characters escaped."""
    if text.isprintable():
        return text
    with suppress(UnicodeError):  # In a C locale, a file's name comes as bytes.
        text = text.encode(errors="surrogateescape").decode()
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def escape_ci_commands(text: str, escape: str = "\\x{:02x}") -> str:
    """Escapes CI runner commands in whole lines. `escape` formats a character's code."""
    if "##" in text:
        text = re.sub(_ANYWHERE, lambda _: escape.format(ord("#")), text)
    if "::" in text:
        text = re.sub(_AT_THE_START, lambda match: match[1] + escape.format(ord(":")), text)
    return text
