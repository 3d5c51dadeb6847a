"""Kubernetes' functions on lists, lists as sets, and cel-go's extension for lists."""

from collections.abc import Iterable
from functools import cmp_to_key, partial, reduce
from itertools import pairwise
from typing import Any

from krmfn.kube.cel import types
from krmfn.kube.cel.comparison import ORDERED, compare, has_item, is_match
from krmfn.kube.cel.errors import EvaluationError, no_overload
from krmfn.kube.cel.libraries.operators import add
from krmfn.kube.cel.meter import spend
from krmfn.kube.cel.overloads import Library, Unguarded
from krmfn.kube.cel.values import Duration, Uint, type_of

_ORDERED = ("int", "uint", "double", "bool", "duration", "timestamp", "string", "bytes")
_ZEROS = {"int": 0, "uint": Uint(0), "double": 0.0, "duration": Duration(0)}


def _order(left: Any, right: Any) -> int:
    """Here the server takes values that cannot be compared with each other as equal."""
    spend(1)
    if type_of(right).kind not in ORDERED:
        raise no_overload()
    try:
        return compare(left, right)
    except EvaluationError:
        return 0


def _pick(name: str, worse: int, items: list[Any]) -> Any:
    if not items:
        raise EvaluationError(f"{name} called on empty list")
    return reduce(lambda best, item: item if _order(best, item) == worse else best, items)


def _sum(zero: Any, items: list[Any]) -> Any:
    spend(len(items))
    return reduce(add, items, zero)


def _find(indexes: Iterable[int], items: list[Any], wanted: Any) -> int:
    spend(len(items))
    return next((index for index in indexes if is_match(items[index], wanted)), -1)


def _contains(items: list[Any], wanted: list[Any]) -> bool:
    return all(has_item(items, item) for item in wanted)


def _slice(items: list[Any], start: int, end: int) -> list[Any]:
    if start < 0 or end < 0:
        fault = "negative indexes not supported"
    elif start > end:
        fault = "start index must be less than or equal to end index"
    elif end > len(items):
        fault = f"list is length {len(items)}"
    else:
        spend(end - start)
        return list(items[start:end])
    raise EvaluationError(f"cannot slice({start}, {end}), {fault}")


def _flatten(items: Any, depth: Any = 1) -> list[Any]:
    if type_of(items) is not types.LIST or type_of(depth) is not types.INT:
        raise no_overload(f"{type_of(items).name}.flatten()")
    if depth < 0:
        raise EvaluationError("level must be non-negative")
    spend(len(items))
    flat = []
    for item in items:
        flat += _flatten(item, depth - 1) if depth and type_of(item) is types.LIST else [item]
    return flat


def _sort(items: Any, keys: Any = None) -> list[Any]:
    if type_of(items) is not types.LIST:
        raise no_overload("sort")
    keys = items if keys is None else keys
    spend(20 * len(keys))
    if keys and type_of(keys[0]).kind not in ORDERED:
        raise EvaluationError("list elements must be comparable")
    if len(set(map(type_of, keys))) > 1:
        raise EvaluationError("list elements must have the same type")
    rank = cmp_to_key(_order)
    return [items[index] for index in sorted(range(len(keys)), key=lambda at: rank(keys[at]))]


def _distinct(items: list[Any]) -> list[Any]:
    kept: list[Any] = []
    for item in items:
        if not has_item(kept, item):
            kept.append(item)
    return kept


FUNCTIONS: Library = {
    **{
        f"list({kind}). isSorted() -> bool": lambda items: all(
            _order(*pair) <= 0 for pair in pairwise(items)
        )
        for kind in _ORDERED
    },
    **{f"list({kind}). min() -> {kind}": partial(_pick, "min", 1) for kind in _ORDERED},
    **{f"list({kind}). max() -> {kind}": partial(_pick, "max", -1) for kind in _ORDERED},
    **{f"list({kind}). sum() -> {kind}": partial(_sum, zero) for kind, zero in _ZEROS.items()},
    "list(A). indexOf(A) -> int": lambda items, wanted: _find(range(len(items)), items, wanted),
    "list(A). lastIndexOf(A) -> int": lambda items, wanted: _find(
        reversed(range(len(items))), items, wanted
    ),
}
SETS: Library = {
    "sets.contains(list(T), list(T)) -> bool": _contains,
    "sets.equivalent(list(T), list(T)) -> bool": lambda a, b: _contains(a, b) and _contains(b, a),
    "sets.intersects(list(T), list(T)) -> bool": lambda a, b: any(has_item(b, item) for item in a),
}
EXTENSION: Library = {
    "list(T). slice(int, int) -> list(T)": _slice,
    "list(list(T)). flatten() -> list(T)": Unguarded(_flatten),
    "list(dyn). flatten(int) -> list(dyn)": Unguarded(_flatten),
    **{f"list({kind}). sort() -> list({kind})": Unguarded(_sort) for kind in _ORDERED},
    **{
        f"list(T). @sortByAssociatedKeys(list({kind})) -> list(T)": Unguarded(_sort)
        for kind in _ORDERED
    },
    "lists.range(int) -> list(int)": lambda count: list(range(count)),
    "list(T). reverse() -> list(T)": lambda items: list(reversed(items)),
    "list(T). distinct() -> list(T)": _distinct,
}
