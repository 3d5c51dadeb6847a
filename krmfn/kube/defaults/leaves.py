"""Reads a value that is no struct, list or map, and gives it as the API server writes it.

Each function returns None for null, and for a value that the server would not decode.
"""

import binascii
from collections.abc import Callable
from typing import Any

from krmfn.kube import quantity

Decode = Callable[[Any], Any]

ZEROS = {
    **dict.fromkeys(("int32", "int64", "int-or-string", "number"), 0),
    "string": "",
    "boolean": False,
    "quantity": "0",
}


def encoded(raw: bytes) -> str:
    """Returns bytes as JSON carries them: in base64."""
    return binascii.b2a_base64(raw, newline=False).decode()


def _bytes(value: Any) -> str | None:
    try:
        if type(value) is list:  # Go also reads bytes from a list of numbers.
            return encoded(bytes(value))
        return encoded(binascii.a2b_base64(value))
    except (TypeError, ValueError):
        return None


def _time(value: Any, precision: str = "seconds") -> str | None:
    from datetime import UTC, datetime

    try:
        moment = datetime.fromisoformat(value)
        utc = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else datetime.min
    except (TypeError, ValueError, OverflowError):
        return None
    return None if utc == datetime.min else f"{utc.isoformat(timespec=precision)}Z"


def _only(*types: type) -> Decode:
    return lambda value: value if type(value) in types else None


LEAVES: dict[str, Decode] = {
    "any": lambda value: value,
    "base64": _bytes,
    "boolean": _only(bool),
    "int-or-string": _only(int, str),
    "int32": _only(int),
    "int64": _only(int),
    "number": _only(int, float),
    "quantity": quantity.canonical,
    "string": _only(str),
    "time": _time,
    # Finer than the types of a schema.
    "micro-time": lambda value: _time(value, "microseconds"),
    "resource-amount": lambda value: quantity.canonical(value, is_rounded=True),
}
