"""The functions that are named after a type."""

import math
import re
from typing import Any

from krmfn.kube.cel.errors import EvaluationError
from krmfn.kube.cel.libraries.operators import as_int, as_uint
from krmfn.kube.cel.meter import spend, spend_on_text
from krmfn.kube.cel.overloads import Library
from krmfn.kube.cel.printing import print_value, utf8
from krmfn.kube.cel.times import SECOND, Duration, Timestamp, parse_duration, parse_timestamp
from krmfn.kube.cel.values import Uint, type_of

_BOOLS = {
    **dict.fromkeys(("1", "t", "T", "true", "True", "TRUE"), True),
    **dict.fromkeys(("0", "f", "F", "false", "False", "FALSE"), False),
}
_DECIMAL = r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:e[-+]?[0-9]++)?"
_HEXADECIMAL = r"[-+]?0x(?:[0-9a-f]++\.?[0-9a-f]*+|\.[0-9a-f]++)p[-+]?[0-9]++"


def _refuse(source: str, target: str) -> EvaluationError:
    return EvaluationError(f"type conversion error from '{source}' to '{target}'")


def _read_bool(text: str) -> bool:
    if text not in _BOOLS:
        raise _refuse("string", "bool")
    return _BOOLS[text]


def _read_integer(text: str, name: str, allowed: range) -> int:
    spend_on_text(len(text))
    match = re.fullmatch(r"([-+]?)(?=.)0*+([0-9]{0,20})", text)
    if match and (name == "int" or not match[1]):
        number = int(match[1] + (match[2] or "0"))
        if number in allowed:
            return number
    raise _refuse("string", name)


def _read_double(text: str) -> float:
    spend_on_text(len(text))
    if re.fullmatch(r"(?ai)[-+]?inf(?:inity)?|nan", text):
        return float(text)
    digit = "[0-9a-fA-F]" if "x" in text.lower() else "[0-9]"
    text = re.sub(f"(?:(?<={digit})|(?<=0[xX]))_(?={digit})", "", text)
    try:
        if re.fullmatch(_HEXADECIMAL, text, re.A | re.I):
            return float.fromhex(text)
        if re.fullmatch(_DECIMAL, text, re.A | re.I) and math.isfinite(number := float(text)):
            return number
    except OverflowError:
        pass
    raise _refuse("string", "double")


def decode(data: bytes) -> str:
    spend_on_text(len(data))
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise EvaluationError("invalid UTF-8 in bytes, cannot convert to string") from None


def _encode(text: str) -> bytes:
    spend_on_text(len(text))
    return utf8(text)


def _read_duration(text: str) -> Duration:
    spend(len(text))
    return parse_duration(text)


def _int_as_duration(_: int) -> None:
    """The server declares this conversion, but does not have it."""
    raise _refuse("int", "google.protobuf.Duration")


def _keep(value: Any) -> Any:
    return value


CONVERTIBLE = ("bool", "bytes", "double", "duration", "int", "string", "timestamp", "uint")
FUNCTIONS: Library = {
    **{f"{kind}({kind}) -> {kind}": _keep for kind in CONVERTIBLE},
    "type(A) -> type(A)": type_of,
    "dyn(A) -> dyn": _keep,
    "bool(string) -> bool": _read_bool,
    "bytes(string) -> bytes": _encode,
    "double(int) -> double": float,
    "double(string) -> double": _read_double,
    "double(uint) -> double": float,
    "duration(int) -> duration": _int_as_duration,
    "duration(string) -> duration": _read_duration,
    "int(double) -> int": lambda number: as_int(int(number) if abs(number) < 2**63 else 2**63),
    "int(duration) -> int": lambda duration: duration.nanos,
    "int(string) -> int": lambda text: _read_integer(text, "int", range(-(2**63), 2**63)),
    "int(timestamp) -> int": lambda time: time.nanos // SECOND,
    "int(uint) -> int": lambda number: as_int(int(number)),
    "string(bool) -> string": print_value,
    "string(bytes) -> string": decode,
    "string(double) -> string": print_value,
    **{f"string({kind}) -> string": str for kind in ("duration", "int", "timestamp", "uint")},
    "timestamp(int) -> timestamp": lambda seconds: Timestamp(seconds * SECOND),
    "timestamp(string) -> timestamp": parse_timestamp,
    "uint(double) -> uint": lambda number: as_uint(int(number) if 0 <= number < 2**64 else -1),
    "uint(int) -> uint": as_uint,
    "uint(string) -> uint": lambda text: Uint(_read_integer(text, "uint", range(2**64))),
}
