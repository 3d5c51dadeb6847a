"""A function's declaration, read from its signature: `list(A). indexOf(A) -> int`."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from krmfn.kube.cel import types
from krmfn.kube.cel.errors import EvaluationError
from krmfn.kube.cel.types import Type
from krmfn.kube.cel.values import type_of

Function = Callable[..., Any]
Library = dict[str, Function | None]  # By signature. None for what the planner does itself.


class Unguarded:
    """Marks a function that takes values of any type, and has its own words for wrong ones."""

    def __init__(self, function: Function) -> None:
        self.function = function

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)


def accepts(parse: Function) -> Callable[..., bool]:
    """Makes `isIP` of `ip`."""

    def is_accepted(*arguments: Any) -> bool:
        try:
            parse(*arguments)
        except EvaluationError:
            return False
        return True

    return is_accepted


class Overload:
    """In a signature, a space after the dot marks a method: `string. trim() -> string`."""

    def __init__(self, signature: str, function: Function | None) -> None:
        self.signature = signature
        self.is_guarded = not isinstance(function, Unguarded)
        self.function: Any = function.function if isinstance(function, Unguarded) else function
        self._receiver, _, rest = signature.rpartition(". ")
        self.name, _, self._rest = rest.partition("(")
        self.is_method = bool(self._receiver)

    @cached_property
    def _types(self) -> Sequence[Type]:
        words = re.findall(r"\w+|[()]", f"{self._receiver} {self._rest.replace(') ->', ' ')} )")
        return _read_types(words[::-1])

    @cached_property
    def parameters(self) -> Sequence[Type]:
        return self._types[:-1]

    @cached_property
    def result(self) -> Type:
        return self._types[-1]

    @cached_property
    def variables(self) -> Sequence[str]:
        return sorted(set(re.findall(r"\b[A-Z]\b", self.signature)))

    def takes(self, values: Sequence[Any]) -> bool:
        return len(values) == len(self.parameters) and all(map(_is_of, values, self.parameters))


def _read_types(words: list[str]) -> tuple[Type, ...]:
    """Reads up to a closing bracket, from the end of `words`."""
    found = []
    while (word := words.pop()) != ")":
        if words[-1] == "(":
            words.pop()
            inner = _read_types(words)
            found.append(types.optional_of(*inner) if word == "optional" else Type(word, inner))
        else:
            is_variable = len(word) == 1
            found.append(Type(word, kind="variable") if is_variable else vars(types)[word.upper()])
    return tuple(found)


def _is_of(value: Any, kind: Type) -> bool:
    """Like the server, it judges a list by its first item."""
    if kind.kind in ("dyn", "variable"):
        return True
    if type_of(value).name != kind.name:
        return False
    return kind.kind != "list" or not value or _is_of(value[0], kind.parameters[0])
