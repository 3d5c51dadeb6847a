"""The server's estimate of an expression's worst cost, which decides whether a CRD is refused."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from krmfn.kube.cel.prices import ANY_SIZE, MAX, Operand, Size, price_call
from krmfn.kube.cel.syntax import (
    ACCUMULATOR,
    Binding,
    Call,
    Collection,
    Literal,
    Loop,
    Name,
    Node,
    Reference,
    Select,
)
from krmfn.kube.cel.types import Type

_Path = tuple[str, ...]
_SCALARS = ("bool", "int", "uint", "double", "duration", "timestamp")
_ONE = Size(1, 1)


class _Entries(NamedTuple):
    """The sizes of what a list or a map holds, where the expression itself made it."""

    keys: Size
    values: Size


class _Facts(NamedTuple):
    cost: int
    path: _Path = ()
    size: Size | None = None
    entries: _Entries | None = None


def estimate_cost(tree: Node, max_size: Callable[[_Path], int | None], minor: int) -> int:
    return min(_Estimator(max_size, minor).study(tree).cost, MAX)


class _Estimator:
    def __init__(self, max_size: Callable[[_Path], int | None], minor: int) -> None:
        self._max_size = max_size
        self._minor = minor
        # Before 1.33 the server does not follow sizes into the variables of macros.
        self._follows = minor >= 33
        self._locals: dict[str, _Facts] = {}
        self._studied: dict[Node, _Facts] = {}

    def study(self, node: Node) -> _Facts:
        if node not in self._studied:
            facts = self._study(node)
            size = facts.size or self._size_at(facts.path) or self._size_of(node.type)
            if not self._follows:
                facts = facts._replace(entries=None)
            elif size is None and isinstance(node, Name) and node.name in self._locals:
                size = self._locals[node.name].size
            self._studied[node] = facts._replace(size=size)
        return self._studied[node]

    def _size_at(self, path: _Path) -> Size | None:
        largest = self._max_size(path) if path else None
        return None if largest is None else Size(0, largest)

    def _size_of(self, kind: Type) -> Size | None:
        if self._follows and kind.name == "optional_type" and kind.parameters:
            return self._size_of(kind.parameters[0])
        return _ONE if kind.kind in _SCALARS else None

    def _study(self, node: Node) -> _Facts:
        match node:
            case Literal(value=value):
                length = len(value) if isinstance(value, str | bytes) else 1
                return _Facts(0, size=Size(length, length))
            case Name(name=name) if name in self._locals:
                return self._locals[name]._replace(cost=1, size=None)
            case Reference() if not node.children():
                return _Facts(1, (node.variable or (node.constant or node.type).name,))
            case Select():
                return self._select(node)
            case Call():
                return self._call(node)
            case Collection():
                return self._collection(node)
            case Loop():
                return self._loop(node)
        assert isinstance(node, Binding)
        return self._binding(node)

    def _binding(self, node: Binding) -> _Facts:
        value = self.study(node.value)
        named = value if self._follows else self._locals.get(node.name, _Facts(1, (node.name,)))
        (body,) = self._within({node.name: named}, node.body)
        cost = 10 + value.cost + body.cost
        return body._replace(cost=cost, path=()) if self._follows else _Facts(cost, size=Size(0, 0))

    def _select(self, node: Select) -> _Facts:
        operand = self.study(node.operand)
        if node.is_test or node.is_optional:
            return _Facts(operand.cost + node.is_optional)
        cost = operand.cost + (node.operand.type.kind in ("map", "object"))
        return _Facts(cost, (*operand.path, node.field))

    def _call(self, node: Call) -> _Facts:
        parts = [self.study(argument) for argument in node.arguments]
        total = sum(part.cost for part in parts)
        if node.name in ("_&&_", "_||_"):
            return _Facts(total)
        if node.name == "dyn" and self._follows:
            return parts[0]._replace(cost=total + 1, path=())
        if node.name == "_?_:_":
            condition, *branches = parts
            either = _union([branch.size or ANY_SIZE for branch in branches])
            cost = condition.cost + max(branch.cost for branch in branches)
            return _Facts(cost, size=either, entries=_merge(branches))
        operands = [self._operand(*pair) for pair in zip(node.arguments, parts, strict=True)]
        cost = 0
        size: Size | None = None
        path: _Path = ()
        for overload in node.overloads:
            price, result = price_call(overload, operands, self._minor)
            cost = max(cost, price)
            size = _union([size, result]) if size and result else size or result
            if overload.name == "_[_]" and overload.parameters[0].kind != "opaque":
                is_list = overload.parameters[0].kind == "list"
                path = (*parts[0].path, "@items" if is_list else "@values")
                size = parts[0].entries and parts[0].entries.values
            if self._follows:
                size = size or self._size_at(path) or self._size_of(node.type)
        return _Facts(total + cost, path, size, _merge(parts) if node.name == "_+_" else None)

    def _operand(self, node: Node, facts: _Facts) -> Operand:
        items = (
            self._size_at((*facts.path, "@items")) if facts.path and node.type.parameters else None
        )
        return Operand(node, facts.size or ANY_SIZE, items or ANY_SIZE, facts.size is not None)

    def _collection(self, node: Collection) -> _Facts:
        cost = sum(self.study(child).cost for child in node.children())
        keys = [self.study(key).size or ANY_SIZE for key, _, _ in node.entries if key]
        values = [self.study(value).size or ANY_SIZE for _, value, _ in node.entries]
        is_list, count = node.kind == "list", len(node.entries)
        entries = _Entries(_ONE if is_list else _union(keys), _union(values))
        return _Facts(cost + (10 if is_list else 30), size=Size(count, count), entries=entries)

    def _loop(self, node: Loop) -> _Facts:
        source, start = self.study(node.source), self.study(node.fold.start)
        is_list = node.source.type.kind == "list"
        key_size, value_size = source.entries or (None, None)
        key = _Facts(1, (*source.path, "@indices" if is_list else "@keys"), key_size)
        value = _Facts(1, (*source.path, "@items" if is_list else "@values"), value_size)
        if not self._follows and node.source.type.kind not in ("list", "map"):
            key = _Facts(1)
        variables = [value] if is_list and len(node.names) == 1 else [key, value]
        names = {ACCUMULATOR: start, **dict(zip(node.names, variables, strict=False))}
        condition, step, result = self._within(names, *node.fold[1:])
        count = source.size or ANY_SIZE
        cost = source.cost + start.cost + result.cost + count.most * (condition.cost + step.cost)
        if self._follows and isinstance(node.fold.start, Literal):
            return _Facts(cost, size=_ONE)
        return _Facts(cost, size=count, entries=step.entries)

    def _within(self, names: dict[str, _Facts], *nodes: Node) -> list[_Facts]:
        outer = self._locals
        self._locals = {**outer, **names}
        facts = [self.study(node) for node in nodes]
        self._locals = outer
        return facts


def _union(sizes: Sequence[Size]) -> Size:
    least = min((size.least for size in sizes), default=0)
    return Size(least, max((size.most for size in sizes), default=0))


def _merge(parts: Sequence[_Facts]) -> _Entries | None:
    first, second = (part.entries for part in parts)
    if first is None or second is None:
        return None
    return _Entries(_union([first.keys, second.keys]), _union([first.values, second.values]))
