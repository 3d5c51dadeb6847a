"""Functions on strings, whose indexes count code points."""

import string
from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any

from krmfn.kube.cel import types
from krmfn.kube.cel.errors import EvaluationError, no_overload
from krmfn.kube.cel.meter import spend, spend_on_text
from krmfn.kube.cel.overloads import Function, Library, Unguarded
from krmfn.kube.cel.printing import ESCAPES, print_value
from krmfn.kube.cel.values import type_of

_SPACES = (
    "\t\n\v\f\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)


def _on_strings(test: Callable[[str, str], bool]) -> Unguarded:
    def run(text: Any, part: Any) -> bool:
        if type_of(text) is not types.STRING or type_of(part) is not types.STRING:
            raise no_overload()
        return test(text, part)

    return Unguarded(run)


def _within(index: int, last: float) -> int:
    if not 0 <= index <= last:
        raise EvaluationError(f"index out of range: {index}")
    return index


def _index_of(text: str, part: str, start: int = 0, *, is_strict: bool = False) -> int:
    """With `is_strict`, to start beyond the text is an error, even in an empty text."""
    return text.find(part, _within(start, len(text) - 1 if is_strict else inf)) if part else start


def _last_index_of(text: str, part: str, start: int, *, is_strict: bool = False) -> int:
    if not part:
        return start
    _within(start, len(text) - 1 if is_strict else inf)
    return text.rfind(part, 0, start + len(part)) if start < len(text) else -1


def _last_index_from_end(text: str, part: str) -> int:
    return _last_index_of(text, part, len(text) - bool(part))


def _substring(text: str, start: int, end: int | None = None) -> str:
    if end is not None and start > end:
        raise EvaluationError(f"invalid substring range. start: {start}, end: {end}")
    return text[_within(start, len(text)) : None if end is None else _within(end, len(text))]


def _replace(text: str, old: str, new: str, limit: int = -1) -> str:
    count = text.count(old)
    spend_on_text(len(new) * (count if limit < 0 else min(count, limit)))
    return text.replace(old, new, limit)


def _split(text: str, separator: str, limit: int = -1) -> list[str]:
    if limit == 0:
        return []
    if separator:
        return text.split(separator, max(limit - 1, -1))
    return [*text[: limit - 1], text[limit - 1 :]] if 0 < limit < len(text) else list(text)


def _join(items: list[Any], separator: str = "") -> str:
    spend(len(items))
    for item in items:
        if type_of(item) is not types.STRING:
            raise EvaluationError(f"join: invalid input: {print_value(item)}")
    spend_on_text(sum(map(len, items)) + len(separator) * len(items))
    return separator.join(items)


def _translator(table: dict[int, Any]) -> Function:
    return lambda text: text.translate(table)


def _metered(function: Function) -> Function:
    def run(text: str, *arguments: Any) -> Any:
        spend_on_text(len(text))
        return function(text, *arguments)

    return run


_LOWER, _UPPER = string.ascii_lowercase, string.ascii_uppercase
_SCANNING: dict[str, Function] = {
    "string. indexOf(string) -> int": _index_of,
    "string. indexOf(string, int) -> int": _index_of,
    "string. lastIndexOf(string) -> int": str.rfind,
    "string. lastIndexOf(string, int) -> int": _last_index_of,
    "string. lowerAscii() -> string": _translator(str.maketrans(_UPPER, _LOWER)),
    "string. upperAscii() -> string": _translator(str.maketrans(_LOWER, _UPPER)),
    "string. replace(string, string) -> string": _replace,
    "string. replace(string, string, int) -> string": _replace,
    "string. split(string) -> list(string)": _split,
    "string. split(string, int) -> list(string)": _split,
    "string. substring(int) -> string": _substring,
    "string. substring(int, int) -> string": _substring,
    "string. trim() -> string": lambda text: text.strip(_SPACES),
    "strings.quote(string) -> string": lambda text: f'"{text.translate(str.maketrans(ESCAPES))}"',
}
FUNCTIONS: Library = {
    "string. contains(string) -> bool": _on_strings(str.__contains__),
    "string. startsWith(string) -> bool": _on_strings(str.startswith),
    "string. endsWith(string) -> bool": _on_strings(str.endswith),
    "string. charAt(int) -> string": lambda text, at: text[_within(at, len(text)) : at + 1],
    "list(string). join() -> string": _join,
    "list(string). join(string) -> string": _join,
    **{signature: _metered(function) for signature, function in _SCANNING.items()},
}
BEFORE_1_34: Library = {"string. lastIndexOf(string) -> int": _metered(_last_index_from_end)}
BEFORE_1_32: Library = {
    "string. indexOf(string) -> int": _metered(partial(_index_of, is_strict=True)),
    "string. indexOf(string, int) -> int": _metered(partial(_index_of, is_strict=True)),
    "string. lastIndexOf(string, int) -> int": _metered(partial(_last_index_of, is_strict=True)),
}
