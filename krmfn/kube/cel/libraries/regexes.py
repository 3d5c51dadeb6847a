"""Regular expressions, in Go's syntax."""

from functools import lru_cache
from typing import Any

from krmfn.core import patterns
from krmfn.kube.cel import types
from krmfn.kube.cel.errors import EvaluationError, no_overload
from krmfn.kube.cel.libraries.operators import refuse_operand
from krmfn.kube.cel.meter import WORK_LIMIT, spend, spend_on_text
from krmfn.kube.cel.overloads import Library, Unguarded
from krmfn.kube.cel.values import type_of

_MOST = WORK_LIMIT // 10 + 1  # So many matches end the evaluation.


@lru_cache(maxsize=256)
def _study(pattern: str) -> str | None:
    """Counts the work of compiling it, once."""
    error = patterns.syntax_error(pattern)
    steps = 50 + (len(pattern) if error else patterns.count_steps(pattern))
    spend(min(steps, WORK_LIMIT // 10))
    return error


def check(pattern: str, prefix: str = "") -> None:
    """Raises EvaluationError for a bad pattern."""
    if error := _study(pattern):
        raise EvaluationError(prefix + error)


def _matches(text: Any, pattern: Any) -> bool:
    if type_of(text) is not types.STRING:
        raise refuse_operand("matches", text)
    if type_of(pattern) is not types.STRING:
        raise no_overload()
    spend_on_text(len(text) + len(pattern))
    check(pattern)
    return patterns.search(pattern, text)


def _find_all(text: str, pattern: str, limit: int = -1) -> list[str]:
    spend_on_text(len(text) + len(pattern))
    check(pattern, "Illegal regex: ")
    found = patterns.find_all(pattern, text, limit if 0 <= limit < _MOST else _MOST)
    spend(10 * len(found))
    return found


FUNCTIONS: Library = {
    "matches(string, string) -> bool": Unguarded(_matches),
    "string. matches(string) -> bool": Unguarded(_matches),
    "string. find(string) -> string": lambda text, pattern: "".join(_find_all(text, pattern, 1)),
    "string. findAll(string) -> list(string)": _find_all,
    "string. findAll(string, int) -> list(string)": _find_all,
}
