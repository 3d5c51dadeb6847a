"""`"%s of %d".format([a, b])`, and the check of such a call that is written out."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from krmfn.kube.cel import types
from krmfn.kube.cel.errors import EvaluationError
from krmfn.kube.cel.libraries.conversions import decode
from krmfn.kube.cel.meter import spend, spend_on_text
from krmfn.kube.cel.overloads import Library
from krmfn.kube.cel.printing import print_double, print_value, quote, utf8
from krmfn.kube.cel.syntax import Call, Collection, Literal, Node, Problem
from krmfn.kube.cel.values import type_of

_PRINTABLE = "list map int uint double bool string timestamp bytes duration type null"
_HEX = ("int uint string bytes", "only integers, byte buffers, and strings can be formatted as hex")
# By letter: the kinds of value that a clause takes, and what it says of others.
_CLAUSES = {
    "s": (
        _PRINTABLE,
        "string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, "
        "types, durations, and timestamps",
    ),
    "d": ("int uint", "decimal clause can only be used on integers"),
    "f": ("double string", "fixed-point clause can only be used on doubles"),
    "e": ("double string", "scientific clause can only be used on doubles"),
    "b": ("int uint bool", "only integers and bools can be formatted as binary"),
    "o": ("int uint", "octal clause can only be used on integers"),
    "x": _HEX,
    "X": _HEX,
}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "+")


class _ClauseError(EvaluationError):
    def __init__(self, fault: str, node: Node | None = None) -> None:
        super().__init__(f"error during formatting: {fault}")
        self.node = node


def _refuse(letter: str, kind: types.Type, node: Node | None = None) -> _ClauseError:
    return _ClauseError(f"{_CLAUSES[letter][1]}, was given {kind.name}", node)


def _interpolate(
    template: str, items: Sequence[Any], write: Callable[[str, int, Any], str]
) -> tuple[str, int]:
    """Returns the text, and how many items it took."""
    used = 0

    def replace(clause: re.Match[str]) -> str:
        nonlocal used
        if clause[0] == "%%":
            return "%"
        if used >= len(items):
            raise EvaluationError(f"index {used} out of range")
        used += 1
        return write(*_read_clause(*clause.groups()), items[used - 1])

    return re.sub(r"(?s)%%|%(?:\.([0-9]*))?(.?)", replace, template), used


def _read_clause(precision: str | None, letter: str) -> tuple[str, int]:
    if not letter and precision is None:
        raise EvaluationError("unexpected end of string")
    if not letter:
        fault = "error while parsing precision: could not find end of precision specifier"
    elif precision == "":
        fault = (
            "error while parsing precision: error while converting precision to integer: "
            'strconv.Atoi: parsing "": invalid syntax'
        )
    elif letter not in _CLAUSES:
        fault = f'unrecognized formatting clause "{chr(utf8(letter)[0])}"'
    else:
        return letter, int((precision or "6").lstrip("0")[:18] or "0")
    raise EvaluationError(f"could not parse formatting clause: {fault}")


def _write(letter: str, precision: int, value: Any, times: str = "\u00d7") -> str:
    kind = type_of(value)
    is_word = letter in "fe" and kind is types.STRING
    if kind.kind not in _CLAUSES[letter][0].split() or (
        is_word and value not in ("NaN", "Infinity", "-Infinity")
    ):
        raise _refuse(letter, kind)
    if letter == "s":
        return _write_plainly(value)
    if letter in "fe":
        spend_on_text(precision)
        return _write_double(letter, precision, float(value), times)
    if isinstance(value, str | bytes):
        spend_on_text(len(value))
        digits = (utf8(value) if isinstance(value, str) else value).hex()
        return digits.upper() if letter == "X" else digits
    return format(int(value), letter)


def _write_double(letter: str, precision: int, number: float, times: str) -> str:
    """As for a reader in the US. The server takes the precision of `%e` for a width."""
    if not math.isfinite(number):
        text = "NaN" if math.isnan(number) else "-∞" if number < 0 else "∞"
    elif letter == "f":
        text = f"{number + 0.0:,.{precision}f}"
    else:
        digits, _, exponent = f"{number + 0.0:e}".partition("e")
        text = f"{digits}{times}10{exponent.translate(_SUPERSCRIPTS)}"
    return text.rjust(precision) if letter == "e" else text


def _write_plainly(value: Any) -> str:
    spend(1)
    match type_of(value):
        case types.LIST:
            return f"[{', '.join(map(_write_item, value))}]"
        case types.MAP:
            entries = sorted((_write_key(key), _write_item(value[key])) for key in value)
            return f"{{{', '.join(map(':'.join, entries))}}}"
        case types.NULL:
            return "null"
        case types.TYPE:
            return str(value.name)
        case types.BYTES:
            try:
                return decode(value)
            except EvaluationError as error:
                raise _ClauseError(f'could not convert argument "{error}" to string') from None
        case types.STRING:
            spend_on_text(len(value))
    return print_value(value)


def _write_key(key: Any) -> str:
    if (kind := type_of(key)).kind not in ("string", "bool", "int", "uint"):
        raise _ClauseError(f"no formatting function for map key of type {kind.name}")
    return _write_item(key)


def _write_item(value: Any) -> str:
    kind = type_of(value)
    if kind.kind not in _PRINTABLE.split():
        raise _ClauseError(f"no formatting function for {kind.name}")
    if kind is types.DOUBLE:
        return f"{value:f}" if math.isfinite(value) else f'"{print_double(value)}"'
    text = _write_plainly(value)
    if kind is types.STRING or kind is types.BYTES:
        spend(len(text))
        return "b" * (kind is types.BYTES) + quote(text)
    return f'{kind.kind}("{text}")' if kind.kind in ("timestamp", "duration") else text


def check_call(call: Call) -> Iterator[Problem]:
    template, items = call.arguments
    if not (isinstance(template, Literal) and isinstance(items, Collection)):
        return
    try:
        _, used = _interpolate(template.value, items.children(), _check_item)
    except EvaluationError as error:
        node = error.node if isinstance(error, _ClauseError) else None
        yield Problem((node or call).offset, str(error))
        return
    if used < len(items.entries):
        counts = f"(expected {used}, got {len(items.entries)})"
        yield Problem(call.offset, f"too many arguments supplied to string.format {counts}")


def _check_item(letter: str, precision: int, node: Node) -> str:
    if node.type.kind not in ("dyn", *_CLAUSES[letter][0].split()):
        raise _refuse(letter, node.type, node)
    for part in node.children() if isinstance(node, Collection) else ():
        _check_item(letter, precision, part)
    return ""


FUNCTIONS: Library = {
    "string. format(list(dyn)) -> string": lambda text, items: _interpolate(text, items, _write)[0],
}
_write_spaced = partial(_write, times="\u202f\u00d7\u202f")
BEFORE_1_33: Library = dict.fromkeys(
    FUNCTIONS, lambda text, items: _interpolate(text, items, _write_spaced)[0]
)
