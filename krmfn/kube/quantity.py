"""Exact resource quantities, parsed and printed as the API server does."""

import re
from functools import lru_cache
from typing import Any, Literal

Style = Literal["decimal", "binary", "exponent"]

_NANO = 10**9
_MILLI = 10**6
_DECIMAL = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_SUFFIXES = {power: suffix for suffix, power in _DECIMAL.items()}
_BINARY = ("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei")
LARGEST_BINARY = (2**63 - 1) * _NANO
# The lengths are capped so that no text can ask for a number with a million digits.
_FORM = re.compile(
    r"([-+]?)([0-9]{0,200})(?:\.([0-9]{0,200}))?"
    r"(?:([numkMGTPE]?)|([KMGTPE]i)|[eE]([-+]?0*[0-9]{1,3}))"
)


class Quantity:
    """A whole number of billionths. `style` is only how it prints."""

    __slots__ = ("nanos", "style")

    def __init__(self, nanos: int = 0, style: Style = "decimal") -> None:
        self.nanos = nanos
        self.style = style

    @staticmethod
    def parse(value: Any) -> "Quantity | None":
        """Returns the quantity, or None if the API server would not accept the value as one."""
        if type(value) is str:
            return _parse(value)
        return _parse(str(value)) if type(value) in (int, float) else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Quantity) and self.nanos == other.nanos

    def __lt__(self, other: "Quantity") -> bool:
        return self.nanos < other.nanos

    def __le__(self, other: "Quantity") -> bool:
        return self.nanos <= other.nanos

    def __gt__(self, other: "Quantity") -> bool:
        return self.nanos > other.nanos

    def __ge__(self, other: "Quantity") -> bool:
        return self.nanos >= other.nanos

    def __hash__(self) -> int:
        return hash(self.nanos)

    def __add__(self, other: "Quantity") -> "Quantity":
        return Quantity(self.nanos + other.nanos, self.style if self.nanos else other.style)

    def __sub__(self, other: "Quantity") -> "Quantity":
        return self + Quantity(-other.nanos, other.style)

    def __mul__(self, factor: "Quantity") -> "Quantity":
        return Quantity(self.nanos * factor.nanos // _NANO, self.style)

    def times(self, count: int) -> "Quantity":
        return Quantity(self.nanos * count, self.style)

    def __repr__(self) -> str:
        return f"Quantity({self})"

    def __str__(self) -> str:
        """The canonical form: no fraction, and the largest suffix that allows."""
        if self.nanos == 0:
            return "0"
        if self.style == "binary" and self.is_whole and abs(self.nanos) >= 1024 * _NANO:
            number, power = self.nanos // _NANO, 0
            while number % 1024 == 0 and power + 1 < len(_BINARY):
                number, power = number // 1024, power + 1
            return f"{number}{_BINARY[power]}"
        number, exponent = self.nanos, -9
        while number % 1000 == 0 and (exponent < 18 or self.style == "exponent"):
            number, exponent = number // 1000, exponent + 3
        if self.style == "exponent":
            return f"{number}e{exponent}" if exponent else str(number)
        return f"{number}{_SUFFIXES[exponent]}"

    @property
    def is_whole(self) -> bool:
        return self.nanos % _NANO == 0

    def stored(self) -> "Quantity":
        """Returns it rounded up to thousandths, as the API server stores a resource amount."""
        if self.nanos % _MILLI == 0:
            return self
        magnitude = -(-abs(self.nanos) // _MILLI) * _MILLI
        return Quantity(magnitude if self.nanos > 0 else -magnitude, self.style)


ZERO = Quantity()
ONE = Quantity(_NANO)


@lru_cache(maxsize=1024)
def _parse(text: str) -> Quantity | None:
    # The server trims the JSON text, in which only a space stands for itself.
    text = text.strip(" ")
    match = _FORM.fullmatch(text)
    if not text or not match:
        return None
    sign, whole, fraction, decimal, binary, power = match.groups("")
    exponent = int(power.lstrip("+") if power else _DECIMAL[decimal])
    # A bare suffix is zero, but only where the server's fast path for small numbers applies.
    if not whole + fraction and (binary in ("Pi", "Ei") or exponent < -9):
        return None
    number = int(whole + fraction or "0") * 1024 ** _BINARY.index(binary)
    shift = 9 + exponent - len(fraction)
    nanos = number * 10**shift if shift >= 0 else -(-number // 10**-shift)
    style: Style = "exponent" if power else "decimal"
    if binary:
        nanos, style = min(nanos, LARGEST_BINARY), "binary" if nanos >= _NANO else "decimal"
    return Quantity(-nanos if sign == "-" else nanos, style)


def canonical(value: Any, *, is_rounded: bool = False) -> str | None:
    """Returns a quantity as the API server writes it, or None if it is not one.

    With `is_rounded` it is a resource amount, which is rounded up to thousandths.
    """
    return _canonical(str(value), is_rounded) if type(value) in (str, int, float) else None


@lru_cache(maxsize=1024)
def _canonical(text: str, is_rounded: bool) -> str | None:
    if (amount := _parse(text)) is None:
        return None
    if is_rounded and amount != amount.stored():
        return str(amount.stored())
    text = text.strip(" ")
    return text if _looks_canonical(text) else str(amount)


def _looks_canonical(text: str) -> bool:
    """The server keeps a text that passes a quick test, as `+1`, `1.500` and `1E3` do."""
    match = _FORM.fullmatch(text)
    assert match
    _, whole, fraction, decimal, binary, power = match.groups("")
    digits = (whole.lstrip("0") or "0") + fraction
    if binary:
        is_short = len(digits) + 3 * _BINARY.index(binary) <= 14
        return is_short and not fraction and int(digits) % 8 != 0
    scale = int(power or _DECIMAL[decimal]) - len(fraction)
    is_short = len(digits) <= 18 and scale >= -9
    return is_short and scale % 3 == 0 and digits[0] != "0" and not digits.endswith("000")


def suggest_quantity(text: str) -> str | None:
    """Guesses what an invalid quantity means: 1Gi for `1GiB`, 1G for `1 GB`."""
    form = r"\s*([0-9]+(?:[.,][0-9]+)?)\s*(?:([kmgtp])(i?)b?|cores?|cpus?)?\s*"
    match = re.fullmatch(form, text, re.I)
    if not match or re.search(r",[0-9]{3}\b", text):
        return None
    number, letter, binary = match[1].replace(",", "."), match[2] or "", match[3]
    if binary:
        return f"{number}{letter.upper()}i"
    if text.strip().endswith("m"):
        return f"{number}m"
    return number + ("k" if letter in ("k", "K") else letter.upper())
