"""Findings in the API server's own form: `spec.replicas: Invalid value: -1: must be ...`."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from krmfn.core import rules
from krmfn.core.data import format_path
from krmfn.core.findings import Finding
from krmfn.core.suggest import closest
from krmfn.kube.names import Problem
from krmfn.kube.resource import Field

Findings = Iterator[Finding]

NULL = object()  # As a `value`, the server's `null`. None stands for the field's own value.
OMITTED = object()  # As a `value`, for where the server prints none.

_LONGEST_VALUE = 300
_ESCAPES = dict(zip('\a\b\f\n\r\t\v\\"', 'abfnrtv\\"', strict=True))


def invalid(field: Field, detail: str, value: Any = None, path: str = "") -> Finding:
    """Returns an `Invalid value` finding.

    `value` and `path` replace the field's own, for where the API server prints different ones.
    A `Problem` is put in the server's words.
    """
    detail = detail.causes[0] if isinstance(detail, Problem) else detail
    return _refused(field, path, "Invalid value", _shown(field, value), detail)


def unmet(field: Field, problem: str | None, value: Any = None, path: str = "") -> Findings:
    """Yields an `Invalid value` for each cause in what a constraint has returned."""
    if problem:
        for cause in problem.causes if isinstance(problem, Problem) else [problem]:
            yield invalid(field, cause, value, path)


def required(field: Field, detail: str = "", path: str = "") -> Finding:
    message = f"{path or format_path(field.path)}: Required value{detail and ': '}{detail}"
    return field.breaks(rules.REQUIRED_FIELD, message)


def forbidden(field: Field, detail: str, path: str = "") -> Finding:
    return _refused(field, path, "Forbidden", detail)


def not_found(field: Field, value: Any = None, path: str = "") -> Finding:
    return _refused(field, path, "Not found", _shown(field, value))


def duplicate(field: Field, value: Any = None, path: str = "", detail: str = "") -> Finding:
    return _refused(field, path, "Duplicate value", _shown(field, value), detail)


def too_long(field: Field, most: int, path: str = "") -> Finding:
    return _refused(field, path, "Too long", f"may not be more than {_counted(most, 'byte')}")


def too_many(field: Field, most: int, count: int | None = None, path: str = "") -> Finding:
    """`count` replaces the length of the field's list or mapping."""
    count = len(field.value) if count is None else count
    detail = f"must have at most {_counted(most, 'item')}"
    return _refused(field, path, "Too many", str(count), detail)


def at_most(field: Field, most: int) -> Findings:
    """Limits the length of a list or a mapping."""
    if isinstance(field.value, list | dict) and len(field.value) > most:
        yield too_many(field, most)


def unsupported(field: Field, choices: Iterable[str], value: Any = None, path: str = "") -> Finding:
    """An empty choice is not listed beside others."""
    choices = list(choices)
    choices = [choice for choice in choices if choice] or choices
    listed = f"supported values: {', '.join(map(quoted, choices))}" if choices else ""
    shown = _shown(field, "" if value is None and not field.is_set else value)
    finding = _refused(field, path, "Unsupported value", shown, listed)
    return with_closest(finding, field.text, choices)


def with_closest(finding: Finding, written: str, choices: Iterable[str]) -> Finding:
    """Returns the finding with the most similar choice as its fix, if there is one."""
    suggestion = closest(written, choices)
    return finding._replace(fix=f'write "{suggestion}"') if suggestion else finding


def duplicates(fields: Iterable[Field]) -> Findings:
    seen = set()
    for field in fields:
        if field.text in seen:
            yield duplicate(field)
        elif field.text:
            seen.add(field.text)


def one_of(parent: Field, keys: Iterable[str], what: str, *, optional: bool = False) -> Findings:
    """Requires exactly one of the keys to be set, or at most one if `optional`."""
    chosen = [key for key in keys if parent[key].value not in (None, "")]
    if not chosen and not optional:
        yield required(parent, f"must specify a {what}")
    for key in chosen[1:]:
        yield forbidden(parent[key], f"may not specify more than 1 {what}")


def mistake(field: Field, message: str, fix: str = "") -> Finding:
    """Returns a finding for a value that the API server accepts but that is likely wrong."""
    return field.breaks(rules.LIKELY_MISTAKE, message, fix)


def unless(doubt: str, refusal: Finding) -> Finding:
    """Returns a refusal as a warning, with the case in which it does not happen."""
    message = f"{refusal.message} (unless {doubt})"
    return refusal._replace(rule=rules.NEEDS_LIVE_STATE, severity="warning", message=message)


def quoted(text: str) -> str:
    """Quotes a string as Go's `%q` does."""
    return f'"{"".join(map(_escaped, text))}"'


def _escaped(character: str) -> str:
    if character in _ESCAPES:
        return f"\\{_ESCAPES[character]}"
    if character.isprintable():
        return character
    code = ord(character)
    if code < 0x80:
        return f"\\x{code:02x}"
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"


def _shown(field: Field, value: Any) -> str:
    """Prints a value as Kubernetes 1.34 does. A mapping that is passed in keeps its order."""
    if value is OMITTED:
        return ""
    is_own = value is None
    value = field.value if is_own else None if value is NULL else value
    if isinstance(value, str):
        return quoted(value[:_LONGEST_VALUE])[:_LONGEST_VALUE]
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=is_own)
    for character in "<>&":
        text = text.replace(character, f"\\u{ord(character):04x}")
    return text[:_LONGEST_VALUE]


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _refused(field: Field, path: str, *parts: str) -> Finding:
    message = ": ".join([path or format_path(field.path), *filter(None, parts)])
    return field.breaks(rules.INVALID_VALUE, message)
