"""Resource quantities."""

import re
from typing import Self

from krmfn.kube.cel import types
from krmfn.kube.cel.errors import EvaluationError, UnknownError, no_overload
from krmfn.kube.cel.overloads import Library, accepts
from krmfn.kube.cel.values import Opaque
from krmfn.kube.quantity import Quantity

_PARTS = r"[-+]?0*+([0-9]*+)(?:\.([0-9]*+))?([eEinumkKMGTP]*+[-+]?[0-9]*+)"
_FORM = "^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$"


class _Amount(Opaque):
    """The server holds a quantity as 64 bits and a power of ten if it can. `scale` is that power.

    It shows, since only a quantity held so, with no negative power, counts as an integer: `1000m`
    and `1.0` do not.
    """

    TYPE = types.QUANTITY

    def __init__(self, nanos: int, scale: int | None, *, is_sum: bool = False) -> None:
        self.nanos = nanos
        self.scale = scale if scale is None or abs(nanos) < 2**63 * 10 ** (scale + 9) else None
        self._is_sum = is_sum
        self._power = -9 if self.scale is None else self.scale  # It decides how a float rounds.

    def __str__(self) -> str:
        return str(Quantity(self.nanos))

    def equals(self, other: Self) -> bool:
        if other._is_sum:  # The server does not know its own result for a quantity.
            raise no_overload()
        return self.nanos == other.nanos

    def is_integer(self) -> bool:
        return self.scale is not None and self.scale >= 0 and abs(self.nanos) < 2**63 * 10**9

    def as_integer(self) -> int:
        if not self.is_integer():
            raise EvaluationError("cannot convert value to integer")
        return self.nanos // 10**9

    def as_float(self) -> float:
        return float(str(self.nanos // 10 ** (self._power + 9))) * float(f"1e{self._power}")

    def add(self, other: "_Amount | int", sign: int = 1) -> "_Amount":
        term = other if isinstance(other, _Amount) else _Amount(other * 10**9, 0)
        scale = None
        if self.scale is not None and term.scale is not None:
            scales = [amount.scale or 0 for amount in (self, term) if amount.nanos]
            scale = min(scales, default=self.scale)
        total = _Amount(self.nanos + sign * term.nanos, scale, is_sum=True)
        if total.scale is None:
            total._power = min(self._power, term._power)
        return total

    def compare(self, other: Self) -> int:
        return (self.nanos > other.nanos) - (self.nanos < other.nanos)


def _parse(text: str) -> _Amount:
    match = re.fullmatch(_PARTS, text)
    if not text or not match:
        raise EvaluationError(f"quantities must match the regular expression '{_FORM}'")
    whole, fraction, suffix = match.groups("")
    unit, quantity = Quantity.parse("1" + suffix), Quantity.parse(text)
    if not re.fullmatch(r"[numkMGTPE]?|[KMGTPE]i|[eE][-+]?[0-9]+", suffix):
        raise EvaluationError("unable to parse quantity's suffix")
    if unit is None or (quantity is None and len(text) > 200):
        raise UnknownError("the quantity has too many digits to evaluate offline")
    if quantity is None:
        raise EvaluationError("unable to parse numeric part of quantity")
    digits = len(whole or "0") + len(fraction)
    if unit.style == "binary":
        is_small = not fraction and digits + 3 * ("KMGTPE".index(suffix[0]) + 1) <= 14
        return _Amount(quantity.nanos, 0 if is_small else None)
    power = int(suffix[1:]) if unit.style == "exponent" else len(str(unit.nanos)) - 10
    scale = power - len(fraction)
    return _Amount(quantity.nanos, scale if digits <= 18 and scale >= -9 else None)


FUNCTIONS: Library = {
    "quantity(string) -> quantity": _parse,
    "isQuantity(string) -> bool": accepts(_parse),
    "sign(quantity) -> int": lambda amount: amount.compare(_Amount(0, 0)),
    "quantity. isGreaterThan(quantity) -> bool": lambda left, right: left.nanos > right.nanos,
    "quantity. isLessThan(quantity) -> bool": lambda left, right: left.nanos < right.nanos,
    "quantity. compareTo(quantity) -> int": _Amount.compare,
    "quantity. asApproximateFloat() -> double": _Amount.as_float,
    "quantity. asInteger() -> int": _Amount.as_integer,
    "quantity. isInteger() -> bool": _Amount.is_integer,
    "quantity. add(quantity) -> quantity": _Amount.add,
    "quantity. add(int) -> quantity": _Amount.add,
    "quantity. sub(quantity) -> quantity": lambda left, right: left.add(right, -1),
    "quantity. sub(int) -> quantity": lambda left, right: left.add(right, -1),
}
