"""Checks of single fields: the schema's choices and required fields, and a table of constraints."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from krmfn.core.data import Data
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks.constraints import Constraint
from krmfn.kube.checks.wording import Findings, invalid, required, unsupported
from krmfn.kube.resource import Field, Resource
from krmfn.kube.schema import Schema


class Context(NamedTuple):
    """What a check may need besides the object."""

    api: KubeAPI
    old: Resource | None = None  # In an update, the stored object.


class Checks(NamedTuple):
    """One family's checks. `structs` and `contextual` go by a struct's full name."""

    structs: Mapping[str, Callable[[Field], Findings]] = {}
    contextual: Mapping[str, Callable[[Field, Context], Findings]] = {}
    # Structs, their fields, and the constraint on each of those fields or on each of its entries.
    constraints: Sequence[tuple[str, str, Constraint]] = ()
    # Where the schema and the server's own checks disagree on a struct's required fields.
    also_required: Mapping[str, str] = {}
    not_required: Mapping[str, str] = {}
    by_hand: Sequence[str] = ()  # Structs whose choices and required fields have fuller messages.
    never_empty: str = ""  # An empty string mostly means "not set". For these fields it does not.


def combined(families: Sequence[Checks]) -> Checks:
    return Checks(
        {name: check for family in families for name, check in family.structs.items()},
        {name: check for family in families for name, check in family.contextual.items()},
        [row for family in families for row in family.constraints],
        {name: keys for family in families for name, keys in family.also_required.items()},
        {name: keys for family in families for name, keys in family.not_required.items()},
        [name for family in families for name in family.by_hand],
        " ".join(family.never_empty for family in families),
    )


def check(struct: str, part: Field, schema: Schema, checks: Checks) -> Findings:
    """Checks the required fields and the values of a struct whose fields have the right types."""
    if (found := schema.field_rules.get((struct, id(checks)))) is None:
        found = schema.field_rules[struct, id(checks)] = _rules_of(struct, schema, checks)
    needed, choices, constraints = found
    values = part.mapping
    is_core_source = part.path[-1:] == ("dataSource",) and not values.get("apiGroup")
    if is_core_source and values.get("kind") != "PersistentVolumeClaim":
        needed = []  # The API server drops such a dataSource.
    for key in needed:
        if values.get(key) in (None, "", []):
            kind, constraint = schema.structs[struct][key], constraints.get(key)
            # The server cannot tell a missing number or boolean from 0 or false.
            if kind not in ("int32", "int64", "boolean") or (constraint and constraint(0)):
                yield required(part[key])
    for key in [key for key in values if key in choices or key in constraints]:
        value = values[key]
        if value is None or (
            value == "" and (key in needed or key not in checks.never_empty.split())
        ):
            continue
        for field in part[key] if type(value) is list else [part[key]]:
            is_null_string = field.value is None and "int" not in schema.structs[struct][key]
            entry = "" if is_null_string else field.value
            if key in choices:
                if entry not in choices[key]:
                    yield unsupported(field, choices[key])
            elif entry is not None and (error := constraints[key](entry)):
                yield invalid(field, error)


def _rules_of(
    struct: str, schema: Schema, checks: Checks
) -> tuple[list[str], Data, dict[str, Constraint]]:
    """Returns the required fields, the choices of each enum field, and the constraints."""
    name = struct.rpartition(".")[2]
    if name in checks.by_hand:
        return [], {}, {}
    fields = schema.structs[struct]
    listed = [*schema.required.get(struct, ()), *checks.also_required.get(name, "").split()]
    exempt = checks.not_required.get(name, "").split()
    needed = [key for key in listed if key in fields and key not in exempt]
    rows = (row for row in checks.constraints if name in row[0].split())
    constraints = {key: constraint for _, keys, constraint in rows for key in keys.split()}
    return needed, schema.enums.get(struct, {}), constraints
