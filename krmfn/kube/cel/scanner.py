"""Splits an expression into tokens, and reads its strings."""

import re
from functools import cache
from typing import NamedTuple

from krmfn.kube.cel.syntax import Problem

END = "<EOF>"
_ESCAPE = (
    r"""\\(?:[abfnrtv"'\\?`]|[0-3][0-7]{2}|[xX][0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})"""
)
_STRING = "|".join(
    form.replace("Q", mark).replace("ESCAPE", _ESCAPE)
    for form in (
        r"QQQ(?:ESCAPE|[^\\])*?QQQ",
        r"Q(?:ESCAPE|[^\\Q\n\r])*+Q",
        r"[rR]QQQ.*?QQQ",
        r"[rR]Q[^Q\n\r]*+Q",
    )
    for mark in "\"'"
)
_HALF_ESCAPE = r"\\(?:[0-3][0-7]?|[xX][0-9a-fA-F]?|u[0-9a-fA-F]{0,3}|U[0-9a-fA-F]{0,7})?"
_EXPONENT = r"[eE][-+]?[0-9]+"
_INTEGER = r"(?:0x[0-9a-fA-F]+|[0-9]+)"
_TOKENS = {
    "space": r"[\t \r\n\f]+|//[^\n]*",
    "DOUBLE": rf"[0-9]*+\.[0-9]+(?:{_EXPONENT})?|[0-9]++{_EXPONENT}",
    "mark": r"[=!<>]=|&&|\|\||[-<>\[\]{}().,!?:+*/%]|(?:in|true|false|null)\b",
    "STRING": _STRING,
    "BYTES": rf"[bB](?:{_STRING})",
    "NAME": r"[A-Za-z_]\w*",
    "UINT": rf"{_INTEGER}[uU]",
    "INT": _INTEGER,
    "QUOTED_NAME": r"`[\w./ -]+`",
    # As far as it could have been a token, and the letter that shows that it is not.
    "bad": "|".join(
        [rf"{mark}(?:{_ESCAPE}|[^\\{mark}\n\r])*+(?:{_HALF_ESCAPE})?.?" for mark in "\"'"]
        + [r"`[\w./ -]*.?|[=&|].?|."]
    ),
}
_LETTERS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


class Token(NamedTuple):
    kind: str  # For a mark or a keyword, its text.
    text: str
    offset: int


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(
        "|".join(f"(?P<{kind}>{form})" for kind, form in _TOKENS.items()), re.A | re.S
    )


def scan(text: str, problems: list[Problem]) -> list[Token]:
    tokens = []
    for match in _pattern().finditer(text):
        kind, word = match.lastgroup or "", match[0]
        if kind == "bad":
            message = f"Syntax error: token recognition error at: '{word}'"
            problems.append(Problem(match.start(), message))
        elif kind != "space":
            tokens.append(Token(word if kind == "mark" else kind, word, match.start()))
    return [*tokens, Token(END, END, len(text))]


def read_string(token: Token) -> str | bytes:
    """The value of a string or bytes literal. Raises ValueError."""
    is_bytes = token.kind == "BYTES"
    text = token.text[is_bytes:].replace("\r\n", "\n").replace("\r", "\n")
    is_raw = text[0] in "rR"
    text = text[is_raw:]
    text = text[3:-3] if text[:3] in ('"""', "'''") and len(text) >= 6 else text[1:-1]
    if is_bytes:
        text = text.encode(errors="replace").decode("latin-1")
    if not is_raw and "\\" in text:
        text = re.sub(_ESCAPE, lambda match: _unescape(match[0][1:], is_bytes), text)
    return text.encode("latin-1") if is_bytes else text


def _unescape(escape: str, is_bytes: bool) -> str:
    if len(escape) == 1:
        return _LETTERS.get(escape, escape)
    if is_bytes and escape[0] in "uU":
        raise ValueError("unable to unescape string")
    code = int(escape, 8) if escape[0].isdigit() else int(escape[1:], 16)
    if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        raise ValueError("invalid unicode code point")
    return chr(code)
