"""Calls a function: picks the overload by the values, and charges what the server would."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from krmfn.kube.cel import types
from krmfn.kube.cel.errors import CostError, no_overload
from krmfn.kube.cel.libraries import Language
from krmfn.kube.cel.meter import COST_LIMIT, Frame, Step, spend
from krmfn.kube.cel.overloads import Function, Overload
from krmfn.kube.cel.syntax import Call
from krmfn.kube.cel.values import Optional, Unknown, type_of

_Price = Callable[..., int]


def plan_call(
    node: Call, parts: Sequence[Step], language: Language, *, is_terse: bool = False
) -> Step:
    """With a constant pattern the server `is_terse` about a value of the wrong type."""
    # Only a call with one fitting overload is priced by it.
    only = node.overloads[0] if len(node.overloads) == 1 else None
    function = _dispatcher(node.name, [only] if only else language.functions[node.name])
    price = _PRICES.get(only.signature) if only else None
    price = price or _PRICES.get(node.name)
    if price is None and language.prices_libraries:
        price = _LIBRARY_PRICES.get(node.name)

    def call(frame: Frame) -> Any:
        values = [part(frame) for part in parts]
        frame.cost += price(*values) if price else 1
        if frame.cost > COST_LIMIT:
            raise CostError
        if is_terse and not node.overloads[0].takes(values):
            raise no_overload()
        return function(*values)

    return call


def _dispatcher(name: str, overloads: Sequence[Overload]) -> Function:
    if not overloads[0].is_guarded:
        unguarded: Function = overloads[0].function
        return unguarded

    def dispatch(*values: Any) -> Any:
        for overload in overloads:
            if overload.takes(values):
                return overload.function(*values)
        raise no_overload(f"{name}({', '.join(type_of(value).name for value in values)})")

    return dispatch


def _size(value: Any) -> int:
    if type(value) is Optional:
        return _size(value.value)
    return len(value) if hasattr(value, "__len__") else 1


def _scan(text: Any, *_: Any) -> int:
    return math.ceil(_size(text) * 0.1)


def _scan_twice(text: Any, *_: Any) -> int:
    return math.ceil(_size(text) * 2 * 0.1)


def _scan_shorter(left: Any, right: Any) -> int:
    return math.ceil(min(_size(left), _size(right)) * 0.1)


def _match(text: Any, pattern: Any, *_: Any) -> int:
    return math.ceil((1 + _size(text)) * 0.1) * math.ceil(_size(pattern) * 0.25)


def _traverse(value: Any, *_: Any) -> int:
    kind = None if type(value) is Unknown else type_of(value)
    if kind is types.STRING or kind is types.BYTES:
        return int(len(value) * 0.1)
    if kind is not types.LIST and kind is not types.MAP:
        return int(kind is not None)
    spend(len(value))
    return sum(map(_traverse, value if kind is types.LIST else [*value, *value.values()]))


def _join(items: Any, separator: Any = "") -> int:
    if type_of(items) is not types.LIST:
        return 1
    length = sum(map(_size, items)) + _size(separator) * max(len(items) - 1, 0)
    return math.ceil(length * 2 * 0.1)


def _pair_all(items: Any, *keys: Any) -> int:
    return 11 + 2 * _size(items) ** 2


_PRICES: dict[str, _Price] = {
    **dict.fromkeys(("_==_", "_!=_"), _scan_shorter),
    **{
        f"_{mark}_({kind}, {kind}) -> bool": _scan_shorter
        for mark in ("<", "<=", ">", ">=")
        for kind in ("string", "bytes")
    },
    **{
        f"_+_({kind}, {kind}) -> {kind}": lambda a, b: math.ceil((_size(a) + _size(b)) * 0.1)
        for kind in ("string", "bytes")
    },
    **dict.fromkeys(("startsWith", "endsWith", "strings.quote", "format"), _scan),
    **dict.fromkeys(("bytes(string) -> bytes", "string(bytes) -> string"), _scan),
    "@in(A, list(A)) -> bool": lambda _, items: _size(items),
    "string. matches(string) -> bool": _match,
    "contains": lambda text, part: _scan(text) * _scan(part),
    "sets.contains": lambda left, right: 1 + _size(left) * _size(right),
    "sets.intersects": lambda left, right: 1 + _size(left) * _size(right),
    "sets.equivalent": lambda left, right: 1 + 2 * _size(left) * _size(right),
    "lists.range": lambda count: 11 + (max(count, 0) if type(count) is int else 0),
    "reverse": lambda items: 11 + _size(items),
    "distinct": _pair_all,
}
_LIBRARY_PRICES: dict[str, _Price] = {
    **dict.fromkeys(("isSorted", "sum", "max", "min", "indexOf", "lastIndexOf"), _traverse),
    **dict.fromkeys(("url", "lowerAscii", "upperAscii", "substring", "trim"), _scan),
    **dict.fromkeys(("ip", "cidr", "isIP", "isCIDR", "quantity", "isQuantity"), _scan),
    **dict.fromkeys(("semver", "isSemver"), _scan),
    **dict.fromkeys(("replace", "split", "ip.isCanonical"), _scan_twice),
    **dict.fromkeys(("find", "findAll"), _match),
    "join": _join,
    "validate": lambda _, text: 8 * math.ceil((1 + _size(text)) * 0.1),  # The cheapest format's.
}
