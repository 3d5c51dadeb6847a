"""Resolves scalars as kubectl does, which matches neither YAML 1.1 nor 1.2."""

import re
from typing import Any

_TRUE_WORDS = ("y", "Y", "yes", "Yes", "YES", "on", "On", "ON")
_FALSE_WORDS = ("n", "N", "no", "No", "NO", "off", "Off", "OFF")

WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("true", "True", "TRUE", *_TRUE_WORDS), True),
    **dict.fromkeys(("false", "False", "FALSE", *_FALSE_WORDS), False),
    **dict.fromkeys(("", "~", "null", "Null", "NULL"), None),
}
NUMBER_STARTS = frozenset("+-.0123456789")

_AMBIGUOUS_WORDS = frozenset(_TRUE_WORDS + _FALSE_WORDS)
_INTEGER = re.compile(
    r"[-+]?(?:0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+|(0[0-7]*)|[1-9][0-9]*)|0b([-+][01]+)"
)
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
_NOT_FINITE = r"[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)"
_LONGEST_INTEGER = 400  # Digits. Anything longer is beyond a float64 too.
_INT64 = 2**63
_CORE_TAGS = "tag:yaml.org,2002:"


def plain(text: str) -> Any:
    """Returns the value of an unquoted scalar. Raises ValueError if JSON cannot hold it."""
    if text in WORDS:
        return WORDS[text]
    if text[0] not in NUMBER_STARTS:
        return text
    digits = text.replace("_", "")
    if text[0] == "." and "_" in text and not re.fullmatch(r"\.(?:[^_]|(?<=\d)_(?=\d))+", text):
        return text
    if len(digits) < _LONGEST_INTEGER and (match := _INTEGER.fullmatch(digits)):
        number = int(match[2], 2) if match[2] else int(digits, 8 if match[1] else 0)
        if -_INT64 <= number < _INT64:
            return number
        if 0 < number < 2 * _INT64:
            return float(number)
    if _FLOAT.fullmatch(digits):
        real = float(digits)
        if abs(real) == float("inf"):
            return text
        return int(real) if real.is_integer() and abs(real) < _INT64 else real
    if "." in text[:2] and re.fullmatch(_NOT_FINITE, text):
        raise ValueError(f"{text} is a number that Kubernetes cannot store")
    return text


def tagged(text: str, tag: str) -> Any:
    """Returns the value of a scalar such as `!!str 12`. An unknown tag gives a string."""
    name = tag.removeprefix(_CORE_TAGS)
    if name == "binary":
        import base64

        return base64.b64decode("".join(text.split()), validate=True).decode()
    types = {"int": (int,), "float": (int, float), "bool": (bool,), "null": (type(None),)}
    if name not in types:
        return text
    value = plain(text)
    if type(value) not in types[name]:
        raise ValueError(f"{text!r} is not a !!{name}")
    return value


def as_key(value: Any) -> str:
    """Converts a resolved key to a string: `on:` is "true" and `1.10:` is "1.1"."""
    if value is None or isinstance(value, dict | list):
        raise ValueError("a key must be a string")
    return str(value).lower() if isinstance(value, bool) else str(value)


def is_ambiguous(text: str) -> bool:
    """Returns whether kustomize and kubectl read this unquoted scalar differently."""
    if text[4:5] == "-" and text[0] in NUMBER_STARTS:
        return bool(re.fullmatch(r"[0-9]{4}-(0?[1-9]|1[0-2])-(0?[1-9]|[12][0-9]|3[01])", text))
    return text in _AMBIGUOUS_WORDS
