"""Findings in the API server's own form: `spec.replicas: Invalid value: -1: must be ...`."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from krmfn.core import rules
from krmfn.core.data import format_path
from krmfn.core.findings import Finding
from krmfn.core.suggest import closest
from krmfn.kube.resource import Field

Findings = Iterator[Finding]


def invalid(field: Field, detail: str, value: Any = None, path: str = "") -> Finding:
    """Returns an `Invalid value` finding.

    `value` and `path` replace the field's own, for where the API server prints different ones.
    """
    value = field.value if value is None else value
    shown = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return _invalid_value(field, f"Invalid value: {shown[:300]}: {detail}", path)


def required(field: Field, detail: str = "", path: str = "") -> Finding:
    message = f"{path or format_path(field.path)}: Required value{detail and ': '}{detail}"
    return field.breaks(rules.REQUIRED_FIELD, message)


def forbidden(field: Field, detail: str) -> Finding:
    return _invalid_value(field, f"Forbidden: {detail}")


def not_found(field: Field) -> Finding:
    return _invalid_value(field, f"Not found: {json.dumps(field.value)}")


def unsupported(field: Field, choices: Iterable[str]) -> Finding:
    choices = [choice for choice in choices if choice]
    listed = ", ".join(map(json.dumps, choices))
    text = f"Unsupported value: {json.dumps(field.value)}: supported values: {listed}"
    return with_closest(_invalid_value(field, text), field.text, choices)


def with_closest(finding: Finding, written: str, choices: Iterable[str]) -> Finding:
    """Returns the finding with the most similar choice as its fix, if there is one."""
    suggestion = closest(written, choices)
    return finding._replace(fix=f'write "{suggestion}"') if suggestion else finding


def duplicates(fields: Iterable[Field]) -> Findings:
    seen = set()
    for field in fields:
        if field.text in seen:
            yield _invalid_value(field, f"Duplicate value: {json.dumps(field.value)}")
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


def _invalid_value(field: Field, text: str, path: str = "") -> Finding:
    return field.breaks(rules.INVALID_VALUE, f"{path or format_path(field.path)}: {text}")
