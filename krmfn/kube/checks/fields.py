"""Checks of single fields: the schema's choices and required fields, and a table of constraints."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from krmfn.core.findings import Finding
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks.constraints import Constraint
from krmfn.kube.checks.wording import Findings, required, unmet, unsupported
from krmfn.kube.resource import Field, Resource
from krmfn.kube.schema import Schema

_ZERO = {"string": "", "int32": 0, "int64": 0, "int-or-string": 0}


class Context(NamedTuple):
    """What a check may need besides the object."""

    api: KubeAPI
    old: Resource | None = None  # In an update, the stored object.

    def is_unchanged(self, field: Field) -> bool:
        """Returns whether this is an update that leaves the field as it was."""
        return self.old is not None and self.old.at(*field.path).value == field.value


Contextual = Callable[[Field, Context], Findings]
# Gets a finding and the struct that it was found in. It returns None to withdraw the finding.
Revision = Callable[[Finding, Field, Context], Finding | None]


class Checks(NamedTuple):
    """One family's checks. `structs` and `contextual` go by a struct's full name."""

    structs: Mapping[str, Callable[[Field], Findings]] = {}
    contextual: Mapping[str, Contextual] = {}
    # Structs, their fields, and the constraint on each of those fields or on each of its entries.
    constraints: Sequence[tuple[str, str, Constraint]] = ()
    # Where the schema and the server's own checks disagree on a struct's required fields.
    also_required: Mapping[str, str] = {}
    not_required: Mapping[str, str] = {}
    by_hand: Sequence[str] = ()  # Structs whose choices and required fields have fuller messages.
    # An empty string mostly means "not set". For these, as `field` or `Struct.field`, it does not.
    never_empty: str = ""
    # Structs, their fields, and the choices in the server's order. No choices means no check.
    choices: Sequence[tuple[str, str, str]] = ()
    # Fields that the server checks as 0 or "" when they are missing.
    zero_if_missing: Mapping[str, str] = {}
    why_required: Mapping[str, str] = {}  # The server's detail, by `Struct.field`.
    # For a struct that the server treats differently in some places.
    revisions: Sequence[Revision] = ()


def without_unset(field: Field) -> object:
    """Returns the value without the nulls and empty lists, which stand for unset fields."""
    if type(field.value) is dict:
        return {entry.key: without_unset(entry) for entry in field if entry.value not in (None, [])}
    return list(map(without_unset, field)) if type(field.value) is list else field.value


def combined(families: Sequence[Checks]) -> Checks:
    """Merges the tables. The revisions of each family apply to the findings of all."""
    return Checks(
        {name: check for family in families for name, check in family.structs.items()},
        {name: check for family in families for name, check in family.contextual.items()},
        [row for family in families for row in family.constraints],
        {name: keys for family in families for name, keys in family.also_required.items()},
        {name: keys for family in families for name, keys in family.not_required.items()},
        [name for family in families for name in family.by_hand],
        " ".join(family.never_empty for family in families),
        [row for family in families for row in family.choices],
        {name: keys for family in families for name, keys in family.zero_if_missing.items()},
        {name: detail for family in families for name, detail in family.why_required.items()},
        [revision for family in families for revision in family.revisions],
    )


def revised(
    findings: Iterable[Finding], part: Field, context: Context, checks: Checks
) -> list[Finding]:
    """Returns the findings about a struct as the revisions leave them."""
    kept = list(findings)
    for revise in checks.revisions if kept else ():
        kept = [new for finding in kept if (new := revise(finding, part, context)) is not None]
    return kept


class _Allowed(NamedTuple):
    """What one field, or each of its entries, may hold."""

    constraint: Constraint | None
    choices: Sequence[str]
    may_be_empty: bool
    zero: Any  # What null stands for in a list.

    def admits(self, value: Any) -> bool:
        """Whether `check` has nothing against a value of the right type that holds no null."""
        if type(value) is list:
            return all(_is_allowed(entry, self) for entry in value)
        is_allowed = not self.constraint(value) if self.constraint else value in self.choices
        return is_allowed or (value == "" and self.may_be_empty)


class Table(NamedTuple):
    """The checks of one struct's fields."""

    needed: dict[str, str]  # With the detail of each.
    zeros: dict[str, Any]
    allowed: dict[str, _Allowed]

    @property
    def refused_zeros(self) -> list[str]:
        """The fields that are refused as 0 or "" when they are missing."""
        rules = ((key, zero, self.allowed.get(key)) for key, zero in self.zeros.items())
        return [key for key, zero, rule in rules if not (rule and _is_allowed(zero, rule))]


def table_of(struct: str, schema: Schema, checks: Checks) -> Table:
    if (table := schema.field_rules.get((struct, id(checks)))) is None:
        table = schema.field_rules[struct, id(checks)] = _table_of(struct, schema, checks)
    return table


def check(struct: str, part: Field, context: Context, checks: Checks) -> list[Finding]:
    """Checks the required fields and the values of a struct whose fields have the right types."""
    needed, zeros, allowed = table_of(struct, context.api.schema, checks)
    values, findings = part.value, []
    for key, detail in needed.items():
        if values.get(key) in (None, "", []):
            findings.append(required(part[key], detail))
    for key, zero in zeros.items():
        if values.get(key) is None:
            findings += _refusals(part[key], zero, allowed[key])
    for key, value in values.items() if allowed else ():
        if value is None or (rule := allowed.get(key)) is None:
            continue
        if type(value) is list:
            for entry in part[key]:
                findings += _refusals(entry, entry.value if entry.is_set else rule.zero, rule)
        elif not rule.admits(value):
            findings += _refusals(part[key], value, rule)
    return findings


def _is_allowed(value: Any, rule: _Allowed) -> bool:
    return not rule.constraint(value) if rule.constraint else value in rule.choices


def _refusals(field: Field, value: Any, rule: _Allowed) -> Findings:
    if value is None:
        return
    if rule.constraint:
        yield from unmet(field, rule.constraint(value), value)
    elif value not in rule.choices:
        yield unsupported(field, rule.choices)


def _table_of(struct: str, schema: Schema, checks: Checks) -> Table:
    name, types = struct.rpartition(".")[2], schema.structs[struct]
    if name in checks.by_hand:
        return Table({}, {}, {})
    constraints = _by_field(checks.constraints, name)
    choices = _choices(schema.enums.get(struct, {}), _by_field(checks.choices, name))
    zeroed = [key for key in checks.zero_if_missing.get(name, "").split() if key in types]
    exempt = [*checks.not_required.get(name, "").split(), *zeroed]
    published = [key for key in schema.required.get(struct, ()) if key not in exempt]
    needed = {
        key: checks.why_required.get(f"{name}.{key}", "")
        for key in (*published, *checks.also_required.get(name, "").split())
        if key in types and _shows_when_missing(types[key], constraints.get(key))
    }
    never_empty = checks.never_empty.split()
    allowed = {}
    for key in types.keys() & (constraints | choices).keys():
        is_listed = key in never_empty or f"{name}.{key}" in never_empty
        may_be_empty = key not in zeroed and (key in needed or not is_listed)
        zero = _ZERO.get(types[key].removeprefix("[]"))
        allowed[key] = _Allowed(constraints.get(key), choices.get(key, ()), may_be_empty, zero)
    return Table(needed, {key: _ZERO[types[key]] for key in zeroed}, allowed)


def _choices(published: Mapping[str, list[str]], listed: dict[str, str]) -> dict[str, list[str]]:
    """What a schema publishes decides, as its server may be newer. The table gives the order."""
    choices = dict(published)
    for key, text in listed.items():
        order = text.split()
        known = choices.get(key, order)
        choices[key] = [word for word in dict.fromkeys([*order, *known]) if word in known]
    return {key: words for key, words in choices.items() if listed.get(key, words)}


def _by_field(rows: Iterable[tuple[str, str, Any]], struct: str) -> dict[str, Any]:
    own = (row for row in rows if struct in row[0] and struct in row[0].split())
    return {key: row[2] for row in own for key in row[1].split()}


def _shows_when_missing(kind: str, constraint: Constraint | None) -> bool:
    """The server cannot tell a missing number or boolean from 0 or false."""
    return kind not in ("int32", "int64", "boolean") or bool(constraint and constraint(0))
