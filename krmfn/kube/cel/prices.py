"""What a call can cost at most, and how large its result can be, from the sizes of its operands."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from krmfn.kube.cel.overloads import Overload
from krmfn.kube.cel.syntax import Literal, Node

MAX = 2**64 - 1  # The server's sums stop here.


class Size(NamedTuple):
    least: int
    most: int


ANY_SIZE = Size(0, MAX)


class Operand(NamedTuple):
    node: Node
    size: Size
    item_size: Size
    has_size: bool

    def number(self, otherwise: int) -> int:
        is_number = isinstance(self.node, Literal) and type(self.node.value) is int
        return self.node.value if is_number and isinstance(self.node, Literal) else otherwise


_Price = tuple[int, Size | None]


def price_call(overload: Overload, operands: Sequence[Operand], minor: int) -> _Price:
    price = _PRICES.get(overload.signature) or _PRICES.get(overload.name)
    if minor < 32:
        price = _EARLIER_PRICES.get(overload.name, price)
    cost, size = price(*operands) if price else (1, None)
    return cost, size and Size(min(size.least, MAX), min(size.most, MAX))


def _scale(count: int, factor: float = 0.1) -> int:
    """The server multiplies in floating point, which shows in large results."""
    return min(math.ceil(float(min(count, MAX)) * factor), MAX)


def _scan(text: Operand, *_: Operand) -> _Price:
    return _scale(text.size.most), None


def _copy(text: Operand, *_: Operand) -> _Price:
    return _scale(text.size.most), text.size


def _compare(left: Operand, right: Operand) -> _Price:
    return _scale(min(left.size.most, right.size.most)), None


def _test_equality(left: Operand, right: Operand) -> _Price:
    name = left.node.type.name
    if left.node.type != right.node.type or not name.startswith(("net.", "kubernetes.")):
        return _compare(left, right)
    if name == "kubernetes.URL" and right.has_size:
        return _scale(right.size.most), None
    return 7 if name == "kubernetes.NamedFormat" else 1, None


def _add_sizes(left: Operand, right: Operand) -> Size:
    return Size(left.size.least + right.size.least, left.size.most + right.size.most)


def _add_texts(left: Operand, right: Operand) -> _Price:
    size = _add_sizes(left, right)
    return _scale(size.most), size


def _match(text: Operand, pattern: Operand, *_: Operand) -> int:
    return _scale(text.size.most + 1) * _scale(pattern.size.most, 0.25)


def _traverse(items: Operand, *_: Operand) -> _Price:
    if not items.node.type.parameters:
        return _scan(items)
    is_text = items.node.type.parameters[0].kind in ("string", "bytes")
    return items.size.most * (1 + is_text * _scale(items.item_size.most)), None


def _replace(text: Operand, old: Operand, new: Operand, *_: Operand) -> _Price:
    def bound(length: int, old_length: int, new_length: int, is_no_change: bool) -> int:
        if old_length == 0:
            return (length + 1) * new_length + length
        return length if is_no_change else math.ceil(length / old_length) * new_length

    least = bound(text.size.least, old.size.most, new.size.least, old.size.most <= new.size.least)
    most = bound(text.size.most, old.size.least, new.size.most, new.size.most <= old.size.least)
    return _scale(text.size.most, 0.2), Size(least, most)


def _split(text: Operand, _: Operand, limit: Operand | None = None) -> _Price:
    count = limit.number(text.size.most) % 2**64 if limit else text.size.most
    return _scale(text.size.most, 0.2), Size(0, count)


def _join(items: Operand, separator: Operand | None = None) -> _Price:
    item = items.item_size if items.node.type.parameters else Size(0, 0)
    gap = separator.size if separator else Size(0, 0)
    least, most = (
        count * length + max(count - 1, 0) * between
        for count, length, between in zip(items.size, item, gap, strict=True)
    )
    return _scale(most), Size(least, most)


def _select(_: Operand, selector: Operand) -> _Price:
    requirements = _scale(selector.size.most, 0.5)
    return 10 + _scale(selector.size.most) + _scale(requirements, 50), None


def _pair(factor: int) -> Callable[..., _Price]:
    return lambda left, right: (1 + _scale(left.size.most * right.size.most, factor), None)


def _make_list(size: Size, factor: float = 1) -> _Price:
    return 11 + _scale(size.most, factor), size


def _slice(items: Operand, start: Operand, end: Operand) -> _Price:
    count = (max(end.number(items.size.most), 0) - max(start.number(0), 0)) % 2**64
    return _make_list(Size(count, count))


def _sort(factor: float) -> Callable[..., _Price]:
    return lambda *operands: _make_list(Size(*(n * n for n in operands[-1].size)), factor)


_EARLIER_PRICES: dict[str, Callable[..., _Price]] = {"_==_": _compare, "url": _scan}
_SORTED = {"string": 2.1, "bytes": 2.1}
_PRICES: dict[str, Callable[..., _Price]] = {
    "_==_": _test_equality,
    "_!=_": _compare,
    **{
        f"_{mark}_({kind}, {kind}) -> bool": _compare
        for mark in ("<", "<=", ">", ">=")
        for kind in ("string", "bytes")
    },
    "_+_(string, string) -> string": _add_texts,
    "_+_(bytes, bytes) -> bytes": _add_texts,
    "_+_(list(A), list(A)) -> list(A)": lambda left, right: (1, _add_sizes(left, right)),
    "@in(A, list(A)) -> bool": lambda _, items: (_scale(items.size.most, 1), None),
    "bytes(string) -> bytes": lambda text: (
        _scale(text.size.most),
        Size(text.size.least, text.size.most * 4 % 2**64),
    ),
    "string(bytes) -> string": lambda data: (
        _scale(data.size.most),
        Size(data.size.least // 4, data.size.most),
    ),
    "strings.quote": lambda text: (
        _scale(text.size.most),
        Size(text.size.least + 2, (text.size.most * 2 + 2) % 2**64),
    ),
    **dict.fromkeys(("startsWith", "endsWith"), lambda _, part: _scan(part)),
    "contains": lambda text, part: (_scale(text.size.most) * _scale(part.size.most), None),
    "string. matches(string) -> bool": lambda text, pattern: (_match(text, pattern), None),
    **dict.fromkeys(
        ("find", "findAll"), lambda text, *rest: (_match(text, *rest), Size(0, text.size.most))
    ),
    **dict.fromkeys(("isSorted", "sum", "max", "min", "indexOf", "lastIndexOf"), _traverse),
    **dict.fromkeys(("url", "lowerAscii", "upperAscii", "substring", "trim"), _copy),
    **dict.fromkeys(("format", "ip(string) -> ip", "cidr", "isIP", "isCIDR"), _scan),
    **dict.fromkeys(("quantity", "isQuantity", "semver", "isSemver"), _scan),
    "replace": _replace,
    "split": _split,
    "join": _join,
    "ip.isCanonical": lambda text: (_scale(text.size.most, 0.2), None),
    "cidr. containsIP(ip) -> bool": lambda *_: (4, None),
    "cidr. containsIP(string) -> bool": lambda _, text: (4 + _scale(text.size.most), None),
    "cidr. containsCIDR(cidr) -> bool": lambda *_: (7, None),
    "cidr. containsCIDR(string) -> bool": lambda _, text: (7 + _scale(text.size.most), None),
    "validate": lambda _, text: (_scale(_scale(text.size.most), 32), None),
    "check": lambda *_: (350_000, None),
    **dict.fromkeys(("fieldSelector", "labelSelector"), _select),
    "sets.contains": _pair(1),
    "sets.intersects": _pair(1),
    "sets.equivalent": _pair(2),
    "slice": _slice,
    "lists.range": lambda count: _make_list(Size(*[max(count.number(MAX), 0)] * 2)),
    "reverse": lambda items: _make_list(items.size),
    "flatten": lambda items, depth=None: _make_list(
        items.size, max(depth.number(MAX), 0) if depth else 1
    ),
    **dict.fromkeys(("distinct", "sort", "@sortByAssociatedKeys"), _sort(2)),
    **{f"list({kind}). sort() -> list({kind})": _sort(2.1) for kind in _SORTED},
    **{f"list(T). @sortByAssociatedKeys(list({kind})) -> list(T)": _sort(2.1) for kind in _SORTED},
}
