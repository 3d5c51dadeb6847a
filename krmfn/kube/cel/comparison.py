"""Equality, order and membership."""

from collections.abc import Iterable, Mapping, Sequence
from math import isnan
from typing import Any

from krmfn.kube.cel import types
from krmfn.kube.cel.errors import EvaluationError, UnknownError, WorkError, no_overload
from krmfn.kube.cel.meter import spend, spend_on_text
from krmfn.kube.cel.values import NONE, Assigned, MapList, Opaque, SetList, Uint, known, type_of

ABSENT: Any = object()
_NUMBERS = frozenset({"int", "uint", "double"})
ORDERED = _NUMBERS | {"bool", "string", "bytes", "duration", "timestamp"}


def equal(left: Any, right: Any) -> bool:
    """CEL's `==`. Values of different types differ, except numbers."""
    if type(left) is type(right) and type(left) in (str, int, bool):
        return bool(left == right)
    if type(left) is Assigned or type(right) is Assigned:
        return left.equals(right) if type(left) is Assigned else bool(right.equals(left))
    kind, other = type_of(left), type_of(right)
    if kind.kind in _NUMBERS and other.kind in _NUMBERS:
        return bool(float(left) == float(right) if types.DOUBLE in (kind, other) else left == right)
    if isinstance(left, Opaque) and right is not None:
        if kind is not other:
            raise no_overload()
        return left.equals(right)
    if kind is not other:
        return False
    if kind is types.LIST or kind is types.MAP:
        return len(left) == len(right) and _all_equal(_pairs(left, right))
    if kind is types.OPTIONAL:
        return left is right if left is NONE or right is NONE else equal(left.value, right.value)
    return bool(left.name == right.name if kind is types.TYPE else left == right)


def is_match(left: Any, right: Any) -> bool:
    """Like `equal`, but values that cannot be compared differ."""
    try:
        return equal(left, right)
    except EvaluationError:
        if isinstance(left, Opaque):
            return False
        raise


def _pairs(left: Any, right: Any) -> Iterable[tuple[Any, Any]]:
    spend(len(left))
    if isinstance(left, Mapping):
        return ((left[key], find(right, key)) for key in left)
    if isinstance(left, SetList | MapList):
        by_key = {item_key(left, item): item for item in left}
        return ((by_key.get(item_key(left, item), ABSENT), item) for item in right)
    return zip(left, right, strict=True)


def _all_equal(pairs: Iterable[tuple[Any, Any]]) -> bool:
    """A known difference decides, whatever else is unknown."""
    unknown = None
    for left, right in pairs:
        if type(left) is str:
            spend_on_text(len(left))
        try:
            if left is ABSENT or right is ABSENT or not equal(left, right):
                return False
        except WorkError:
            raise
        except UnknownError as error:
            unknown = error
        except EvaluationError:
            if not isinstance(left, Opaque):
                raise
    if unknown:
        raise unknown
    return True


def item_key(items: SetList | MapList, item: Any) -> Any:
    """What identifies an item in such a list."""
    if isinstance(items, MapList) and isinstance(known(item), Mapping):
        return tuple(_hashable(item.get(field)) for field in items.key_fields)
    return _hashable(item)


def _hashable(value: Any) -> Any:
    kind = type_of(value)
    if kind is types.LIST:
        spend(len(value))
        return kind, tuple(map(_hashable, value))
    if kind is types.MAP:
        spend(len(value))
        return kind, frozenset((_hashable(key), _hashable(value[key])) for key in value)
    return kind, value


def find(entries: Mapping[Any, Any], key: Any) -> Any:
    """The value under the key, or ABSENT."""
    if type(entries) is dict:
        return entries.get(key, ABSENT) if isinstance(key, str) else ABSENT
    try:
        return entries[key]
    except (KeyError, TypeError):
        return ABSENT


def has_item(items: Sequence[Any], wanted: Any) -> bool:
    spend(len(items))
    unknown = None
    for item in items:
        try:
            if is_match(wanted, item):
                return True
        except WorkError:
            raise
        except UnknownError as error:
            unknown = error
    if unknown:
        raise unknown
    return False


def compare(left: Any, right: Any) -> int:
    """-1, 0 or 1. The left value must be of a type in ORDERED."""
    if type(left) not in (int, Uint, str) or type(left) is not type(right):
        kind, other = type_of(left).kind, type_of(right).kind
        if kind in _NUMBERS and (isnan(left) or (other == "double" and isnan(right))):
            raise EvaluationError("NaN values cannot be ordered")
        if kind != other and not (kind in _NUMBERS and other in _NUMBERS):
            raise no_overload()
        if "double" in (kind, other):
            left, right = float(left), float(right)
        elif kind in ("duration", "timestamp"):
            left, right = left.nanos, right.nanos
    return int(left > right) - int(left < right)
