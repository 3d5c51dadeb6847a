"""Arithmetic, comparison, `in` and `size`."""

import math
import operator
from collections.abc import Callable
from typing import Any

from krmfn.kube.cel import types
from krmfn.kube.cel.comparison import (
    ABSENT,
    ORDERED,
    compare,
    equal,
    find,
    has_item,
    is_match,
    item_key,
)
from krmfn.kube.cel.errors import EvaluationError, no_overload
from krmfn.kube.cel.meter import spend, spend_on_text
from krmfn.kube.cel.overloads import Function, Library, Unguarded
from krmfn.kube.cel.values import Duration, MapList, SetList, Timestamp, Uint, type_of

_Binary = Callable[[Any, Any], Any]
_NUMBERS = ("int", "uint", "double")


def as_int(number: int) -> int:
    if not -(2**63) <= number < 2**63:
        raise EvaluationError("integer overflow")
    return number


def as_uint(number: int) -> Uint:
    if not 0 <= number < 2**64:
        raise EvaluationError("unsigned integer overflow")
    return Uint(number)


def divide(left: int, right: int) -> int:
    """Rounds towards zero."""
    if right == 0:
        raise EvaluationError("division by zero")
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


def _remainder(left: int, right: int) -> int:
    if right == 0:
        raise EvaluationError("modulus by zero")
    return left - right * (as_int(-left) if right == -1 else divide(left, right))


def refuse_operand(name: str, first: Any) -> EvaluationError:
    """The server names the operator, unless the value is of a type that has methods."""
    return no_overload("" if type_of(first).kind in ("string", "duration", "timestamp") else name)


def _divide_doubles(left: float, right: float) -> float:
    return left / right if right else left * math.copysign(math.inf, right)


def _add_texts(left: Any, right: Any) -> Any:
    spend_on_text(len(left) + len(right))
    return left + right


def _add_lists(left: Any, right: Any) -> Any:
    spend(len(left) + len(right))
    if not isinstance(left, SetList | MapList):
        return [*left, *right]
    merged = {item_key(left, item): item for item in (*left, *right)}.values()
    return MapList(merged, left.key_fields) if isinstance(left, MapList) else SetList(merged)


def _on_integers(operation: _Binary) -> dict[str, _Binary]:
    return {
        "int, int -> int": lambda left, right: as_int(operation(left, right)),
        "uint, uint -> uint": lambda left, right: as_uint(operation(left, right)),
    }


def _arithmetic(name: str, operations: dict[str, _Binary]) -> Library:
    """Declares an operator from what it does for each pair of types."""
    by_kinds = {
        tuple(signature.replace("(A)", "").partition(" ->")[0].split(", ")): operation
        for signature, operation in operations.items()
    }

    def calculate(left: Any, right: Any) -> Any:
        kinds = type_of(left).kind, type_of(right).kind
        if operation := by_kinds.get(kinds):
            return operation(left, right)
        if any(kinds[0] == first for first, _ in by_kinds):
            raise no_overload()
        raise refuse_operand(name, left)

    signatures = (f"{name}({signature.replace(' ->', ') ->')}" for signature in operations)
    return dict.fromkeys(signatures, Unguarded(calculate))


def _ordering(mark: str, holds: _Binary) -> Library:
    def is_ordered(left: Any, right: Any) -> Any:
        if type(left) is int and type(right) is int:
            return holds(left, right)
        if type_of(left).kind not in ORDERED:
            raise no_overload(f"_{mark}_")
        return holds(compare(left, right), 0)

    pairs = [(left, right) for left in _NUMBERS for right in _NUMBERS]
    pairs = [("bool", "bool"), *pairs]
    pairs += [(kind, kind) for kind in ("string", "bytes", "timestamp", "duration")]
    return {f"_{mark}_({left}, {right}) -> bool": Unguarded(is_ordered) for left, right in pairs}


def _invert(value: Any) -> bool:
    if type(value) is not bool:
        raise no_overload()
    return not value


def _negate(value: Any) -> Any:
    match type_of(value):
        case types.INT:
            return as_int(-value)
        case types.DOUBLE:
            return -value
        case types.DURATION:
            return Duration(as_int(-value.nanos))
    raise no_overload() if type(value) is bool else refuse_operand("-_", value)


def _is_in(wanted: Any, container: Any) -> bool:
    kind = type_of(container)
    if kind is types.LIST:
        return has_item(container, wanted)
    if kind is types.MAP:
        return find(container, wanted) is not ABSENT
    raise no_overload()


def _size(value: Any) -> int:
    if type_of(value).kind not in ("string", "list", "map", "bytes"):
        raise refuse_operand("size", value)
    return len(value)


def _all(function: Function, *signatures: str) -> Library:
    return dict.fromkeys(signatures, Unguarded(function))


FUNCTIONS: Library = {
    **_arithmetic(
        "_+_",
        {
            "bytes, bytes -> bytes": _add_texts,
            "double, double -> double": operator.add,
            "duration, duration -> duration": lambda a, b: Duration(as_int(a.nanos + b.nanos)),
            "duration, timestamp -> timestamp": lambda a, b: Timestamp(a.nanos + b.nanos, b.offset),
            "timestamp, duration -> timestamp": lambda a, b: Timestamp(a.nanos + b.nanos, a.offset),
            **_on_integers(operator.add),
            "list(A), list(A) -> list(A)": _add_lists,
            "string, string -> string": _add_texts,
        },
    ),
    **_arithmetic(
        "_-_",
        {
            "double, double -> double": operator.sub,
            "duration, duration -> duration": lambda a, b: Duration(as_int(a.nanos - b.nanos)),
            **_on_integers(operator.sub),
            "timestamp, duration -> timestamp": lambda a, b: Timestamp(a.nanos - b.nanos, a.offset),
            "timestamp, timestamp -> duration": lambda a, b: Duration(as_int(a.nanos - b.nanos)),
        },
    ),
    **_arithmetic("_*_", {"double, double -> double": operator.mul, **_on_integers(operator.mul)}),
    **_arithmetic("_/_", {"double, double -> double": _divide_doubles, **_on_integers(divide)}),
    **_arithmetic("_%_", _on_integers(_remainder)),
    **_ordering("<", operator.lt),
    **_ordering("<=", operator.le),
    **_ordering(">", operator.gt),
    **_ordering(">=", operator.ge),
    **_all(equal, "_==_(A, A) -> bool"),
    **_all(lambda left, right: not is_match(left, right), "_!=_(A, A) -> bool"),
    **_all(_invert, "!_(bool) -> bool"),
    **_all(_negate, "-_(double) -> double", "-_(int) -> int"),
    **_all(_is_in, "@in(A, list(A)) -> bool", "@in(A, map(A, B)) -> bool"),
    **{
        signature: Unguarded(_size)
        for kind in ("bytes", "list(A)", "map(A, B)", "string")
        for signature in (f"size({kind}) -> int", f"{kind}. size() -> int")
    },
    "_?_:_(bool, A, A) -> A": None,
    "_[_](list(A), int) -> A": None,
    "_[_](map(A, B), A) -> B": None,
    "@not_strictly_false(bool) -> bool": None,
    "cel.@mapInsert(map(K, V), K, V) -> map(K, V)": None,
    "cel.@mapInsert(map(K, V), map(K, V)) -> map(K, V)": None,
}
add: Function = FUNCTIONS["_+_(int, int) -> int"] or operator.add
