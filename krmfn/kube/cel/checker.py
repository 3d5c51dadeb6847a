"""Gives each node its type, and each call the overloads that fit."""

from collections.abc import Mapping, Sequence

from krmfn.kube.cel import types
from krmfn.kube.cel.inference import Inference, fill, limited, most_general
from krmfn.kube.cel.libraries import Language
from krmfn.kube.cel.overloads import Overload
from krmfn.kube.cel.syntax import (
    ACCUMULATOR,
    Binding,
    Call,
    Collection,
    Entry,
    Literal,
    Loop,
    Message,
    Name,
    Node,
    Problem,
    Select,
    dotted_name,
    walk,
)
from krmfn.kube.cel.types import BOOL, DYN, ERROR, Type
from krmfn.kube.cel.values import type_of

_DYNAMIC = ("dyn", "variable", "!error!")
_WRAPPED = ("", "Bool", "Bytes", "Double", "Float", "Int32", "Int64", "UInt32", "UInt64", "String")
_MESSAGES = {
    *(f"google.protobuf.{name}Value" for name in (*_WRAPPED, "List")),
    *(f"google.protobuf.{name}" for name in ("Any", "Duration", "Empty", "Struct", "Timestamp")),
}


class Checker:
    def __init__(self, variables: Mapping[str, Type], language: Language) -> None:
        self._variables = variables
        self._language = language
        self._inference = Inference()
        self._locals: dict[str, Type] = {}
        self.nodes: dict[Node, None] = {}  # Each after its parts.
        self.names: set[str] = set()
        self.problems: list[Problem] = []

    def check_all(self, tree: Node) -> None:
        self._check(tree)
        for node in self.nodes:
            node.type = self._inference.resolve(node.type, is_final=True)

    def _check(self, node: Node) -> Type:
        if node in self.nodes:
            return node.type
        match node:
            case Call():
                node.type = self._call(node)
            case Select():
                node.type = self._select(node)
            case Name():
                name = node.name.lstrip(".")
                node.type = self._look_up(node, name) or self._undeclared(node, node.name)
            case Literal():
                node.type = type_of(node.value)
            case Message():
                node.type = self._message(node)
            case Collection():
                node.type = limited(self._collection(node))
            case Loop():
                node.type = self._loop(node)
            case Binding():
                node.type = self._binding(node)
        self.nodes[node] = None
        return node.type

    def _refuse(self, node: Node, message: str) -> Type:
        self.problems.append(Problem(node.offset, message))
        return ERROR

    def _undeclared(self, node: Node, name: str) -> Type:
        return self._refuse(node, f"undeclared reference to '{name}' (in container '')")

    def _mismatch(self, node: Node, expected: Type, found: Type) -> Type:
        return self._refuse(node, f"expected type '{expected.brief}' but found '{found.brief}'")

    def _require(self, node: Node, expected: Type) -> bool:
        if not (fits := self._inference.unify([expected], [node.type])):
            self._mismatch(node, expected, node.type)
        return fits

    def _look_up(self, node: Name | Select, name: str) -> Type | None:
        if name in self._locals:
            return self._locals[name]
        if name in self._variables:
            self.names.add(name)
            node.variable = name
            return self._variables[name]
        node.constant = self._language.types.get(name)
        return node.constant and types.type_of_type(node.constant)

    def _select(self, node: Select) -> Type:
        if (name := dotted_name(node)) and (found := self._look_up(node, name)):
            return found
        owner = self._inference.resolve(self._check(node.operand))
        is_optional = owner.name == "optional_type"
        field = self._field(node, owner.parameters[0] if is_optional else owner, node.field)
        if node.is_test:
            return BOOL
        return types.optional_of(field) if is_optional or node.is_optional else field

    def _field(self, node: Node, owner: Type, name: str) -> Type:
        if owner.kind == "map":
            return owner.parameters[1]
        if owner.kind == "object":
            if owner.fields is None:
                return self._refuse(node, f"unexpected failed resolution of '{owner.name}'")
            return owner.fields.get(name) or self._refuse(node, f"undefined field '{name}'")
        if not self._inference.unify([DYN], [owner]) or owner.kind not in _DYNAMIC:
            self._refuse(node, f"type '{owner.brief}' does not support field selection")
        return DYN

    def _call(self, node: Call) -> Type:
        functions = self._language.functions
        prefix = node.is_method and dotted_name(node.arguments[0])
        if prefix and f"{prefix}.{node.name}" in functions:
            node.name, node.is_method = f"{prefix}.{node.name}", False
            node.arguments = node.arguments[1:]
        for argument in (*node.arguments[node.is_method :], *node.arguments[: node.is_method]):
            self._check(argument)
        if node.name in ("_&&_", "_||_"):
            fits = [self._require(term, BOOL) for term in node.arguments]
            return BOOL if all(fits) else ERROR
        if node.name.lstrip(".") not in functions:
            return self._undeclared(node, node.name)
        node.name = node.name.lstrip(".")
        return self._choose(node, functions[node.name])

    def _choose(self, node: Call, overloads: Sequence[Overload]) -> Type:
        given = [argument.type for argument in node.arguments]
        result, fitting = None, []
        for overload in overloads:
            if overload.is_method != node.is_method:
                continue
            parameters, returned = overload.parameters, overload.result
            if overload.variables:
                fresh = {name: self._inference.new_variable() for name in overload.variables}
                parameters = [fill(parameter, fresh) for parameter in parameters]
                returned = fill(returned, fresh)
            if self._inference.unify(given, parameters):
                fitting.append(overload)
                returned = self._inference.resolve(returned)
                result = returned if result in (None, returned) else DYN
        node.overloads = fitting
        if result:
            return result
        names = [self._inference.resolve(kind, is_final=True).brief for kind in given]
        receiver = f"{names.pop(0)}." if node.is_method else ""
        applied = f"{receiver}({', '.join(names)})"
        return self._refuse(
            node, f"found no matching overload for '{node.name}' applied to '{applied}'"
        )

    def _collection(self, node: Collection) -> Type:
        keys = values = None
        for entry in node.entries:
            if entry.key:
                keys = self._join(keys, self._check(entry.key))
            values = self._join(values, self._entry(entry))
        if node.kind == "list":
            return types.list_of(values or self._inference.new_variable())
        keys = keys or self._inference.new_variable()
        return types.map_of(keys, values or self._inference.new_variable())

    def _entry(self, entry: Entry) -> Type:
        kind = self._check(entry.value)
        if entry.is_optional and kind.name == "optional_type":
            return kind.parameters[0]
        if entry.is_optional and kind.kind != "dyn":
            self._mismatch(entry.value, types.optional_of(kind), kind)
        return kind

    def _join(self, so_far: Type | None, kind: Type) -> Type:
        if so_far is None:
            return kind
        return most_general(so_far, kind) if self._inference.unify([so_far], [kind]) else DYN

    def _message(self, node: Message) -> Type:
        if node.kind in _MESSAGES:
            for entry in node.entries:
                self._check(entry.value)
            return self._language.types.get(node.kind, DYN)
        if kind := self._locals.get(node.kind) or self._variables.get(node.kind):
            return self._refuse(node, f"'{kind.name}' is not a type")
        if node.kind in self._language.types:
            return self._refuse(node, f"'{node.kind}' is not a message type")
        return self._undeclared(node, node.kind)

    def _loop(self, node: Loop) -> Type:
        source = self._inference.resolve(self._check(node.source))
        start = self._check(node.fold.start)
        parts: Sequence[Type] = (DYN, DYN)
        if source.kind == "map":
            parts = source.parameters
        elif source.kind == "list":
            parts = (types.INT, *source.parameters)[-len(node.names) :]
        elif not self._inference.unify([DYN], [source]) or source.kind not in _DYNAMIC:
            fault = "cannot be range of a comprehension (must be list, map, or dynamic)"
            parts = (self._refuse(node.source, f"expression of type '{source.brief}' {fault}"),) * 2
        names = {ACCUMULATOR: start, **dict(zip(node.names, parts, strict=False))}
        self._within(names, node.fold.condition)
        self._within(names, node.fold.step)
        self._require(node.fold.step, start)
        return self._within({ACCUMULATOR: start}, node.fold.result)

    def _binding(self, node: Binding) -> Type:
        value = self._check(node.value)
        if self._language.minor < 32:
            # The server checks the receiver of `optMap` twice, and its new variables then differ.
            for part in walk(node.value.children()):
                is_new = part.type.is_open and isinstance(part, Call | Collection)
                if is_new or isinstance(part, Binding):
                    self._refuse(part, "incompatible type already exists for expression")
        return self._within({node.name: value}, node.body)

    def _within(self, names: Mapping[str, Type], node: Node) -> Type:
        outer = self._locals
        self._locals = {**outer, **names}
        kind = self._check(node)
        self._locals = outer
        return self._inference.resolve(kind)
