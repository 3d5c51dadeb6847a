"""Compiles the expressions of a policy or a webhook, as the server does before it stores them."""

from collections.abc import Collection, Generator

from krmfn.core.findings import Finding
from krmfn.kube import names
from krmfn.kube.cel.admission import MATCH_CONDITION, Role, Scope, explain
from krmfn.kube.cel.environment import Program
from krmfn.kube.cel.errors import CompileError
from krmfn.kube.checks.wording import Findings, duplicates, invalid, required, too_many, unmet
from krmfn.kube.resource import Field

NOT_COMPILED = "not compiled"  # The cause of such a finding.

_MAX_CONDITIONS = 64


def compile_field(
    field: Field, role: Role, scope: Scope, stored: Collection[str], *, trims: bool = False
) -> Generator[Finding, None, Program | None]:
    """An expression among `stored` was there before the update, and gets the newest libraries."""
    text = field.text.strip() if trims else field.text
    try:
        return scope.compile(text, role, is_stored=text in stored)
    except CompileError as error:
        # Each problem is followed by lines that quote the expression and point into it.
        lines = (line for line in explain(error).splitlines() if not line.startswith(" | "))
        finding = invalid(field, "; ".join(lines), text)
        yield finding._replace(fix="correct the expression", cause=NOT_COMPILED)
        return None


def texts_of(entries: Field, key: str = "expression") -> set[str]:
    return {entry[key].text for entry in entries}


def match_conditions(conditions: Field, scope: Scope, stored: Collection[str]) -> Findings:
    if len(conditions.value or ()) > _MAX_CONDITIONS:
        yield too_many(conditions, _MAX_CONDITIONS)
    for condition in conditions:
        name, expression = condition["name"], condition["expression"]
        if expression.text.strip():
            yield from compile_field(expression, MATCH_CONDITION, scope, stored, trims=True)
        else:
            yield required(expression)
        yield from unmet(name, names.qualified_name(name.text)) if name else [required(name)]
    yield from duplicates(condition["name"] for condition in conditions)
