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
CORE_TAGS = "tag:yaml.org,2002:"
# Most scalars recur, so each text is typed once. None here is ambiguous or has a `?`.
KNOWN: dict[str, Any] = {}

_MAX_KNOWN = 50_000
_AMBIGUOUS_WORDS = frozenset(_TRUE_WORDS + _FALSE_WORDS)
_INTEGER = re.compile(
    r"[-+]?(?:0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+|(0[0-7]*)|[1-9][0-9]*)|0b([-+][01]+)"
)
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
_NOT_FINITE = r"[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)"
_LONGEST_INTEGER = 400  # Digits. Anything longer is beyond a float64 too.
_INT64 = 2**63
_TIME = r"(?:[01]?\d|2[0-3])(?::[0-5]?\d){2}(?:[.,]\d+)?"
_TIMESTAMP = rf"(\d{{4}})-(\d\d?)-(\d\d?)(?:(?:[Tt]{_TIME}(?:Z|[-+]\d\d:\d\d))| +{_TIME})?"


def plain(text: str) -> Any:
    """Returns the value of an unquoted scalar. Raises ValueError if JSON cannot hold it."""
    if text in WORDS:
        return WORDS[text]
    if text[0] not in NUMBER_STARTS:
        return text
    if text.isdigit() and text[0] != "0" and len(text) < 19 and text.isascii():
        return int(text)  # The usual number, quickly.
    return _number_or_text(text)


def _number_or_text(text: str) -> Any:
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


def remembered(text: str) -> Any:
    """As `plain`, and adds to `KNOWN`."""
    if text in KNOWN:
        return KNOWN[text]
    value = plain(text)
    if len(KNOWN) < _MAX_KNOWN and len(text) < 100 and "?" not in text and not is_ambiguous(text):
        KNOWN[text] = value
    return value


def tagged(text: str, tag: str) -> Any:
    """Returns the value of a scalar such as `!!str 12`. An unknown tag gives a string."""
    name = tag.removeprefix(CORE_TAGS) if tag.startswith(CORE_TAGS) else ""
    if name == "binary":
        return _binary(text)
    if name == "timestamp" and not _is_timestamp(text):
        raise ValueError(f"{text!r} is not a !!{name}")
    types = {"int": (int, float), "float": (int, float), "bool": (bool,), "null": (type(None),)}
    if name not in types:
        return text
    value = plain(text)
    if type(value) not in types[name] or (name == "int" and _is_real(text)):
        raise ValueError(f"{text!r} is not a !!{name}")
    return value


def _binary(text: str) -> str:
    """JSON holds only text, so each byte that is not valid UTF-8 becomes U+FFFD."""
    import base64

    raw = base64.b64decode(re.sub("[\r\n]", "", text), validate=True)
    return re.sub("[\udc80-\udcff]", "\ufffd", raw.decode(errors="surrogateescape"))


def _is_timestamp(text: str) -> bool:
    import calendar

    if not (match := re.fullmatch(_TIMESTAMP, text, re.ASCII)):
        return False
    year, month, day = map(int, match.groups())
    return 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]


def _is_real(number: str) -> bool:
    """Returns whether kubectl parses this number as a float, as it does `1.0` and `0815`."""
    return not _INTEGER.fullmatch(number.replace("_", "")) or abs(plain(number)) > 2 * _INT64


def is_merge(tag: str | None, style: str) -> bool:
    """Returns whether a key `<<` that is written so merges mappings."""
    return tag in ("!", CORE_TAGS + "merge") if tag else not style


def as_key(value: Any, text: str = "") -> str:
    """Converts a key, resolved from `text`, to a string: `on:` is "true" and `1.10:` is "1.1"."""
    if value is None or isinstance(value, dict | list):
        raise ValueError("a key must be a string")
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) or not _is_real(text or str(value)):
        if isinstance(value, float):
            raise ValueError("this key is too large a number")
        return str(value)
    return _short_float(value)


def _short_float(number: float) -> str:
    """The shortest text that gives the same float32, with an exponent from a million on."""
    from array import array

    rounded = array("f", [number])[0]
    if abs(rounded) == float("inf"):
        return ".inf" if rounded > 0 else "-.inf"
    texts = (f"{rounded:.{decimals}e}" for decimals in range(9))
    shortest = next(text for text in texts if array("f", [float(text)])[0] == rounded)
    if -4 <= int(shortest.partition("e")[2]) < 6:
        return repr(float(shortest)).removesuffix(".0")
    return shortest


def is_ambiguous(text: str) -> bool:
    """Returns whether kustomize and kubectl read this unquoted scalar differently."""
    if text[4:5] == "-" and text[0] in NUMBER_STARTS:
        return bool(re.fullmatch(r"[0-9]{4}-(0?[1-9]|1[0-2])-(0?[1-9]|[12][0-9]|3[01])", text))
    return text in _AMBIGUOUS_WORDS
