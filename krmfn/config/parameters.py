"""Checks a Member's `params` against the schemas of its template and add-ons."""

from collections.abc import Iterable, Iterator, Sequence

from krmfn.config import parameter_schema, schemas
from krmfn.core import rules
from krmfn.core.data import Data, dig_text, format_path
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, deduplicate
from krmfn.core.suggest import did_you_mean
from krmfn.core.words import format_list
from krmfn.kube.resource import Field


def combined(in_force: Sequence[Data], other_names: Iterable[str] = ()) -> Data:
    """Returns one schema for all. `other_names` are known, and not checked."""
    schema: Data = {"type": "object", "properties": {name: {} for name in other_names}}
    return parameter_schema.closed(schema | ({"allOf": list(in_force)} if in_force else {}))


def values(given: Field, schema: Data, template: str) -> Data:
    """Returns the values with the defaults. Raises InputError at the Member's lines."""
    completed: Data = parameter_schema.with_defaults(given.mapping, schema)
    if not (violations := schemas.violations_of(schema, completed)):
        return completed
    member = given.resource.put(given.path, completed)
    findings = [
        finding
        for violation in violations
        for finding in _explain(member.at(*given.path, *violation.path), violation, template)
    ]
    # A misspelt name is not reported as missing too, unless that is all there is to say.
    findings = findings or [given.breaks(rules.INVALID_PARAMETER, violations[0].message)]
    findings.sort(key=lambda finding: (finding.place and finding.place.line) or 0)
    raise InputError(*deduplicate(findings))


def _explain(field: Field, violation: schemas.Violation, template: str) -> Iterator[Finding]:
    from krmfn.config.violations import describe

    known = violation.schema.get("properties", {}) if violation.keyword else {}
    for wrong, message, fix in describe(field, violation, {}):
        if wrong is field:
            yield wrong.breaks(rules.INVALID_PARAMETER, message, fix)
        elif violation.keyword == "required":
            about = dig_text(known, wrong.key, "description")
            missing = f"{message}, and the template {template} needs it"
            yield wrong.breaks(rules.INVALID_PARAMETER, missing, f"set it. {about}".strip(". "))
        else:
            name, hint = format_path(wrong.path[2:]), did_you_mean(wrong.key, known)
            choices = f"use {format_list(list(known))}" if known else "remove it; there are none"
            unknown = f'the template {template} has no parameter "{name}"{hint}'
            yield wrong.breaks(rules.INVALID_PARAMETER, unknown, choices)
