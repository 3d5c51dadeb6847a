"""Values as Go prints them, which is how they appear in the server's messages."""

import math
from decimal import Decimal
from typing import Any

from krmfn.kube.cel import types
from krmfn.kube.cel.meter import spend
from krmfn.kube.cel.values import NONE, type_of

ESCAPES = dict(zip('\a\b\f\n\r\t\v\\"', (f"\\{letter}" for letter in 'abfnrtv\\"'), strict=True))


def utf8(text: str) -> bytes:
    return text.encode(errors="replace")


def quote(text: str) -> str:
    """Go's %q."""
    return f'"{"".join(map(_escape, text))}"'


def _escape(letter: str) -> str:
    if letter in ESCAPES or letter.isprintable():
        return ESCAPES.get(letter, letter)
    code = ord(letter)
    if code < 0x80 or 0xDC80 <= code <= 0xDCFF:  # The latter stand for bytes that are not UTF-8.
        return f"\\x{code & 0xFF:02x}"
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"


def print_double(number: float) -> str:
    """Go's %g: the shortest digits, with an exponent from a million."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "+Inf" if number > 0 else "-Inf"
    exact = Decimal(repr(number)).normalize()
    exponent = exact.adjusted()
    return f"{exact:f}" if -4 <= exponent < 6 else f"{exact.scaleb(-exponent):f}e{exponent:+03}"


def go_type(value: Any) -> str:
    """Go's %T."""
    kind = type_of(value)
    pointers = {"list": "baseList", "map": "baseMap", "type": "Type", "optional_type": "Optional"}
    if kind.kind in ("object", "opaque") and kind is not types.OPTIONAL:
        return f"cel.{kind.name.partition('.')[2].removeprefix('Named')}"
    return (
        f"*types.{pointers[kind.name]}" if kind.name in pointers else f"types.{kind.kind.title()}"
    )


def print_value(value: Any) -> str:
    """Go's %v."""
    spend(1)
    match type_of(value):
        case types.BOOL:
            return "true" if value else "false"
        case types.DOUBLE:
            return print_double(value)
        case types.NULL:
            return "NULL_VALUE"
        case types.BYTES:
            return f"[{' '.join(map(str, value))}]"
        case types.LIST:
            return f"[{', '.join(map(print_value, value))}]"
        case types.MAP:
            entries = (f"{print_value(key)}: {print_value(value[key])}" for key in value)
            return f"{{{', '.join(entries)}}}"
        case types.OPTIONAL:
            return "optional.none()" if value is NONE else f"optional({print_value(value.value)})"
    return str(value)
