"""Turns a checked tree into closures."""

from collections.abc import Sequence
from typing import Any

from krmfn.kube.cel import types
from krmfn.kube.cel.access import Link, check_key, plan_chain
from krmfn.kube.cel.calls import plan_call
from krmfn.kube.cel.comparison import has_item
from krmfn.kube.cel.errors import EvaluationError, UnknownError
from krmfn.kube.cel.libraries import Language, regexes
from krmfn.kube.cel.libraries.conversions import CONVERTIBLE
from krmfn.kube.cel.loops import Plan, decide, plan_loop, truth
from krmfn.kube.cel.meter import Frame, Step
from krmfn.kube.cel.printing import print_value
from krmfn.kube.cel.syntax import (
    Binding,
    Call,
    Collection,
    Literal,
    Loop,
    Message,
    Name,
    Node,
    Reference,
    Select,
)
from krmfn.kube.cel.values import NONE, Optional, Unknown, known, make_map

_CONVERSIONS = {*CONVERTIBLE, "dyn", "type"}


class Planner:
    """Like the server, it works out constants at once. One that fails raises EvaluationError."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._slots: dict[str, int] = {}
        self._used_slots: set[int] = set()
        self._constants: dict[Step, Any] = {}
        self._planned: dict[Node, Step] = {}
        self.local_count = 0

    def plan(self, node: Node) -> Step:
        if node not in self._planned:
            self._planned[node] = self._plan(node)
        return self._planned[node]

    def _plan(self, node: Node) -> Step:
        match node:
            case Literal(value=value) | Name(constant=types.Type() as value):
                return self._constant(value)
            case Select(constant=types.Type() as value):
                return self._constant(value)
            case Name(variable=str(name)) | Select(variable=str(name)):
                return _read_variable(name)
            case Name():
                self._used_slots.add(slot := self._slots[node.name.lstrip(".")])
                return _read_local(slot)
            case Select() | Call(name="_[_]" | "_[?_]"):
                return self._chain(node)
            case Call():
                return self._call(node)
            case Collection():
                return self._collection(node)
        assert isinstance(node, Loop | Binding)
        return self._loop(node) if isinstance(node, Loop) else self._binding(node)

    def _constant(self, value: Any) -> Step:
        def give(_: Frame) -> Any:
            return value

        self._constants[give] = value
        return give

    def _folded(self, step: Step, parts: Sequence[Step]) -> Step:
        is_constant = all(part in self._constants for part in parts)
        return self._constant(step(Frame({}))) if is_constant else step

    def _chain(self, node: Node) -> Step:
        is_test = isinstance(node, Select) and node.is_test
        keys: list[tuple[str | Node, bool]] = []
        while True:
            if isinstance(node, Select) and node.children() and not (keys and node.is_test):
                keys.append((node.field, node.is_optional))
                node = node.operand
            elif isinstance(node, Call) and node.name in ("_[_]", "_[?_]"):
                keys.append((node.arguments[1], node.name == "_[?_]"))
                node = node.arguments[0]
            else:
                break
        start = self.plan(node) if _is_path(node) else _adjust_cost(self.plan(node), 1)
        links = [Link(self._key(key), is_optional) for key, is_optional in reversed(keys)]
        return plan_chain(start, links, is_test)

    def _key(self, key: str | Node) -> str | Step:
        if isinstance(key, str):
            return key
        step = self._inner_path(key)
        constant = check_key(self._constants.get(step, 0), is_constant=True)
        return constant if isinstance(constant, str) else step

    def _inner_path(self, node: Node) -> Step:
        """As an index or a branch, a path costs the server nothing for its start."""
        is_charged = _is_path(node) and not (isinstance(node, Call) and node.name == "_?_:_")
        return _adjust_cost(self.plan(node), -1) if is_charged else self.plan(node)

    def _call(self, node: Call) -> Step:
        parts = [self.plan(argument) for argument in node.arguments]
        if node.name in ("_&&_", "_||_"):
            decisive = node.name == "_||_"
            return lambda frame: decide(frame, parts, decisive)
        if node.name == "_?_:_":
            condition, (if_true, if_false) = parts[0], map(self._inner_path, node.arguments[1:])
            return lambda frame: (if_true if truth(condition(frame)) else if_false)(frame)
        if node.name in ("or", "orValue"):
            return _plan_fallback(*parts, unwraps=node.name == "orValue")
        second: Any = self._constants.get(parts[1]) if len(parts) > 1 else None
        if node.name in ("matches", "find", "findAll") and isinstance(second, str):
            regexes.check(second)
            return plan_call(node, parts, self._language, is_terse=True)
        if node.name == "@in" and len(node.overloads) == 1 and _is_plain_list(second):
            return _plan_membership(parts[0], second)
        step = plan_call(node, parts, self._language)
        return self._folded(step, parts) if node.name in _CONVERSIONS else step

    def _collection(self, node: Collection) -> Step:
        entries = [
            (key and self.plan(key), self.plan(value), is_optional)
            for key, value, is_optional in node.entries
        ]
        is_list = node.kind == "list"
        if isinstance(node, Message):
            return lambda _: known(Unknown(f"krmfn cannot make a {node.kind}"))

        def build(frame: Frame) -> Any:
            frame.cost += 10 if is_list else 30
            frame.spend(len(entries))
            pairs = []
            for get_key, get_value, is_optional in entries:
                key, value = get_key and get_key(frame), get_value(frame)
                if not is_optional:
                    pairs.append((key, value))
                elif type(value) is not Optional:
                    what = "list element" if is_list else f"entry '{print_value(key)}'"
                    shown = f"non-optional value {print_value(value)}"
                    raise EvaluationError(f"cannot initialize optional {what} from {shown}")
                elif value is not NONE:
                    pairs.append((key, value.value))
            return [value for _, value in pairs] if is_list else make_map(pairs)

        try:
            return self._folded(build, [self.plan(child) for child in node.children()])
        except EvaluationError:
            return build

    def _within(self, names: Sequence[str], *nodes: Node | None) -> tuple[range, list[Step]]:
        """Plans the nodes with new variables, and returns their slots too."""
        slots = range(self.local_count, self.local_count + len(names))
        self.local_count += len(names)
        outer = self._slots
        self._slots = {**outer, **dict(zip(names, slots, strict=True))}
        steps = [self.plan(node) if node else self._constant(True) for node in nodes]
        self._slots = outer
        return slots, steps

    def _loop(self, node: Loop) -> Step:
        source = self.plan(node.source)
        slots, (test, transform) = self._within(node.names, node.test, node.transform)
        if node.macro in ("map", "filter") and transform not in self._constants:
            transform = _adjust_cost(transform, 10)  # For the list that holds the one item.
        return plan_loop(node.macro, Plan(source, slots, test, transform))

    def _binding(self, node: Binding) -> Step:
        value = self.plan(node.value)
        (slot,), (body,) = self._within([node.name], node.body)

        def bind(frame: Frame) -> Any:
            frame.locals[slot] = value(frame)
            return body(frame)

        return bind if slot in self._used_slots else body


def _is_path(node: Node) -> bool:
    if isinstance(node, Call):
        return node.name in ("_[_]", "_[?_]", "_?_:_")
    return isinstance(node, Reference) and not node.constant


def _adjust_cost(step: Step, change: int) -> Step:
    def run(frame: Frame) -> Any:
        frame.cost += change
        return step(frame)

    return run


def _read_variable(name: str) -> Step:
    def read(frame: Frame) -> Any:
        frame.cost += 1
        try:
            value = frame.bindings[name]
        except KeyError:
            raise EvaluationError(f"no such attribute(s): {name}") from None
        if type(value) is Unknown:
            raise UnknownError(value.reason)
        return value

    return read


def _read_local(slot: int) -> Step:
    def read(frame: Frame) -> Any:
        frame.cost += 1
        value = frame.locals[slot]
        if type(value) is Unknown:
            raise UnknownError(value.reason)
        return value

    return read


def _plan_fallback(first: Step, second: Step, *, unwraps: bool) -> Step:
    def choose(frame: Frame) -> Any:
        value = first(frame)
        if value is NONE:
            return second(frame)
        return value.get() if unwraps and type(value) is Optional else value

    return choose


def _is_plain_list(value: Any) -> bool:
    return type(value) is list and all(isinstance(item, str | int | float) for item in value)


def _plan_membership(wanted: Step, items: list[Any]) -> Step:
    """The server makes a set of a constant list, and charges nothing for looking in it."""
    if not items:
        return lambda _: False
    texts = {item for item in items if type(item) is str}

    def contains(frame: Frame) -> bool:
        value = wanted(frame)
        return value in texts if type(value) is str else has_item(items, value)

    return contains
