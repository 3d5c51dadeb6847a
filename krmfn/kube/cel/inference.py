"""Works out what the variables in types stand for, such as the item type of `[]`."""

from collections.abc import Mapping, Sequence

from krmfn.kube.cel.errors import CompileError
from krmfn.kube.cel.types import DYN, Type

_MAX_SIZE = 2000
_ANYTHING = ("dyn", "!error!")
_NULLABLE = ("null", "opaque", "object", "duration", "timestamp")


class Inference:
    def __init__(self) -> None:
        self._bound: dict[str, Type] = {}
        self._undo: list[tuple[str, Type | None]] = []
        self._count = 0

    def new_variable(self) -> Type:
        self._count += 1
        return Type(f"_var{self._count - 1}", kind="variable")

    def unify(self, firsts: Sequence[Type], seconds: Sequence[Type]) -> bool:
        """Whether each pair can be of one type. Binds variables, but only if all can."""
        self._undo.clear()
        if self._all_fit(firsts, seconds):
            return True
        for name, previous in reversed(self._undo):
            if previous is None:
                del self._bound[name]
            else:
                self._bound[name] = previous
        return False

    def resolve(self, kind: Type, *, is_final: bool = False) -> Type:
        """Replaces the variables that are bound, and finally the others by `dyn`."""
        if not kind.is_open:
            return kind
        if kind.kind != "variable":
            parameters = tuple([self.resolve(part, is_final=is_final) for part in kind.parameters])
            return limited(Type(kind.name, parameters, kind.kind))
        if kind.name in self._bound:
            return self.resolve(self._bound[kind.name], is_final=is_final)
        return DYN if is_final else kind

    def _all_fit(self, firsts: Sequence[Type], seconds: Sequence[Type]) -> bool:
        return len(firsts) == len(seconds) and all(map(self._fits, firsts, seconds))

    def _fits(self, first: Type, second: Type) -> bool:
        if first is second:
            return True
        if second.kind == "variable":
            was_bound = second.name in self._bound
            if (fits := self._bind(second, first)) or was_bound:
                return fits
        if first.kind == "variable":
            return self._bind(first, second)
        if first.kind in _ANYTHING or second.kind in _ANYTHING:
            return True
        if "null" in (first.kind, second.kind):
            return first.kind in _NULLABLE and second.kind in _NULLABLE
        return first.name == second.name and (
            first.kind == "type" or self._all_fit(first.parameters, second.parameters)
        )

    def _bind(self, variable: Type, kind: Type) -> bool:
        previous = self._bound.get(variable.name)
        if kind in (variable, previous):
            return True
        if previous:
            if not self._fits(kind, previous):
                return False
            kind = most_general(kind, previous)
        if self._mentions(kind, variable):
            return previous is not None
        self._undo.append((variable.name, self._bound.get(variable.name)))
        self._bound[variable.name] = kind
        return True

    def _mentions(self, kind: Type, variable: Type) -> bool:
        if kind.kind != "variable":
            return kind.is_open and any(self._mentions(part, variable) for part in kind.parameters)
        bound = self._bound.get(kind.name)
        return kind.name == variable.name or (bound is not None and self._mentions(bound, variable))


def limited(kind: Type) -> Type:
    """A chain of macros can double a type at each link, and the server would never answer."""
    if kind.size > _MAX_SIZE:
        raise CompileError("the type of the expression is too large to check")
    return kind


def fill(kind: Type, variables: Mapping[str, Type]) -> Type:
    """Gives the variables of a declaration their names in one call."""
    if not kind.is_open or kind.kind == "variable":
        return variables[kind.name] if kind.is_open else kind
    return Type(kind.name, tuple([fill(part, variables) for part in kind.parameters]), kind.kind)


def most_general(first: Type, second: Type) -> Type:
    return first if _covers(first, second) else second


def _covers(first: Type, second: Type) -> bool:
    if first.kind in ("dyn", "variable"):
        return True
    return first.name == second.name and (
        first.kind == "type" or all(map(_covers, first.parameters, second.parameters))
    )
