"""Values that may be absent."""

from typing import Any

from krmfn.kube.cel import types
from krmfn.kube.cel.errors import EvaluationError
from krmfn.kube.cel.meter import spend
from krmfn.kube.cel.overloads import Library
from krmfn.kube.cel.printing import print_value
from krmfn.kube.cel.values import NONE, Duration, Optional, parse_timestamp, type_of


def _unless_zero(value: Any) -> Optional:
    if type_of(value) is types.TIMESTAMP:
        return NONE if value == parse_timestamp("0001-01-01T00:00:00Z") else Optional(value)
    return Optional(value) if value and value != Duration(0) else NONE


def _unwrap(items: list[Any]) -> list[Any]:
    spend(len(items))
    for item in items:
        if type_of(item) is not types.OPTIONAL:
            raise EvaluationError(f"value {print_value(item)} is not optional")
    return [item.value for item in items if item is not NONE]


FUNCTIONS: Library = {
    "optional.of(V) -> optional(V)": Optional,
    "optional.ofNonZeroValue(V) -> optional(V)": _unless_zero,
    "optional.none() -> optional(V)": lambda: NONE,
    "optional(V). value() -> V": Optional.get,
    "optional(V). hasValue() -> bool": lambda optional: optional is not NONE,
    "optional(V). or(optional(V)) -> optional(V)": None,
    "optional(V). orValue(V) -> V": None,
    "_[?_](list(V), int) -> optional(V)": None,
    "_[?_](optional(list(V)), int) -> optional(V)": None,
    "_[?_](map(K, V), K) -> optional(V)": None,
    "_[?_](optional(map(K, V)), K) -> optional(V)": None,
    "_[_](optional(list(V)), int) -> optional(V)": None,
    "_[_](optional(map(K, V)), K) -> optional(V)": None,
}
OF_LISTS: Library = {
    "list(V). first() -> optional(V)": lambda items: Optional(items[0]) if items else NONE,
    "list(V). last() -> optional(V)": lambda items: Optional(items[-1]) if items else NONE,
    "optional.unwrap(list(optional(V))) -> list(V)": _unwrap,
    "list(optional(V)). unwrapOpt() -> list(V)": _unwrap,
}
