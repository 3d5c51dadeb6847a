"""Compiles and evaluates expressions. Only here is cel-expr-python imported."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from cel_expr_python import cel
from cel_expr_python.ext import ext_optional, ext_strings

from krmfn.core.data import Data
from krmfn.kube.cel.library import FUNCTIONS

_NAMES = ("object", "oldObject", "params", "request", "namespaceObject")
_STRING_OR_VARIABLE = (
    r"""(?s)"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//[^\n]*|(?<![\w.])variables\.(\w+)"""
)
# The failures that the server has too. Any other may be a gap of this engine.
_LIKE_THE_SERVER = re.compile(
    r"no such key|Key not found|no_such_field|index out of|index=|divi\w+ by zero|modulus by zero|"
    r"overflow|^refused: "
)


class UnsupportedError(Exception):
    """krmfn cannot tell how the API server would evaluate an expression."""


class FailedError(Exception):
    """The expression fails on the server too."""


class Expression(NamedTuple):
    text: str  # With its variables inlined.
    compiled: Any

    def evaluate(self, values: Data) -> Any:
        """Returns the result. Raises FailedError or UnsupportedError."""
        try:
            result = self.compiled.eval(data=values)
            value = result.plain_value()
        except RuntimeError as error:
            raise UnsupportedError(_first_line(error)) from None
        if result.type() != cel.Type.ERROR:
            return value
        reason = _first_line(value)
        if not _LIKE_THE_SERVER.search(reason):
            raise UnsupportedError(reason)
        key = re.search(r'(?:Key not found in map|no_such_field) ?: "?([^"]*)', reason)
        raise FailedError(f"no such key: {key[1]}" if key else reason.removeprefix("refused: "))


def compiled(text: str, variables: Mapping[str, Expression]) -> Expression:
    """Compiles an expression. Variables are inlined, so they are lazy and may be optionals."""

    def inlined(match: re.Match[str]) -> str:
        return f"({variables[match[1]].text}\n)" if match[1] in variables else match[0]

    return _compiled(re.sub(_STRING_OR_VARIABLE, inlined, text))


@cache
def _compiled(text: str) -> Expression:
    try:
        return Expression(text, _environment().compile(text))
    except RuntimeError as error:
        raise UnsupportedError(_first_line(error)) from None


@cache
def _environment() -> Any:
    overloads: dict[str, list[Any]] = {}
    for number, (signature, function) in enumerate(FUNCTIONS.items()):
        receiver, name, parameters, result = _parsed(signature)
        types = [getattr(cel.Type, type_name.upper()) for type_name in (*receiver, *parameters)]
        returns = getattr(cel.Type, result.upper())
        overload = cel.Overload(
            f"krmfn_{number}", returns, types, is_member=bool(receiver), impl=function
        )
        overloads.setdefault(name, []).append(overload)
    return cel.NewEnv(
        variables=dict.fromkeys(_NAMES, cel.Type.DYN),
        extensions=[ext_strings.ExtStrings(), ext_optional.ExtOptional()],
        functions=[cel.FunctionDecl(name, variants) for name, variants in overloads.items()],
    )


def _parsed(signature: str) -> tuple[list[str], str, list[str], str]:
    """`map:add(int) map` is the method `add` of a map."""
    head, parameters, result = re.split(r"\(|\) ", signature)
    *receiver, name = head.split(":")
    return receiver, name, parameters.replace(",", " ").split(), result


def _first_line(error: object) -> str:
    line = str(error).split("\n")[0]
    return re.sub(r"^(?:[A-Z_]+: )+(?:<input>:\d+:\d+: )?| \(in container ''\)", "", line)
