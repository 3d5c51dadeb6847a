"""A quick pass over an object that answers only whether each single field is in order.

Most objects pass, and then neither `Decoder` nor `fields.check` has anything to report. The two
run only on the others, to say what is wrong. A struct's tables are compiled when it is first met.
"""

from collections.abc import Callable
from typing import Any

from krmfn.core.data import Data, Path
from krmfn.kube import gates
from krmfn.kube.checks import fields
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.types import LEAVES, Part
from krmfn.kube.resource import Field, Resource
from krmfn.kube.schema import Schema

Test = Callable[[Any], bool]

_MISSING: tuple[object, ...] = (None, "", [])


class _Struct:
    """What one struct may hold. Without `checks`, only its types count.

    The values of the `skipped` fields are not looked into.
    """

    __slots__ = ("checks", "is_part", "name", "needed", "schema", "steps", "table", "watched")

    def __init__(
        self, name: str, schema: Schema, checks: Checks | None, skipped: tuple[str, ...]
    ) -> None:
        self.name, self.schema, self.checks = name, schema, checks
        self.steps: dict[str, _Step] = dict.fromkeys(skipped, (LEAVES["any"][1], None, None))
        self.table = fields.table_of(name, schema, checks) if checks else fields.Table({}, {}, {})
        self.needed = (*self.table.needed, *self.table.refused_zeros)
        # A struct is of further use if it has a check of its own, or one of the watched fields.
        self.is_part = checks is not None and (
            name in checks.structs
            or name in checks.contextual
            or schema.gates["StrictIPCIDRValidation"]
        )
        keyed = (key for key, _ in schema.keyed_lists.get(name, ()))
        self.watched = frozenset((*keyed, *gates.switched_off(name, schema)) if checks else ())

    def passes(self, value: Data, path: Path, resource: Resource, parts: list[Part]) -> bool:
        for key in self.needed:
            if value.get(key) in _MISSING:
                return False
        if self.is_part or not self.watched.isdisjoint(value):
            parts.append((self.name, Field(resource, path, value)))
        steps = self.steps
        for key, item in value.items():
            test, struct, entries = steps.get(key) or self._step(key)
            if test:
                is_in_order = test(item)
            elif struct:
                is_in_order = type(item) is dict and struct.passes(
                    item, (*path, key), resource, parts
                )
            elif entries:
                is_in_order = entries.all_pass(item, (*path, key), resource, parts)
            else:
                is_in_order = type(item) is str
            if not is_in_order and (item is not None or key not in steps):
                return False
        return True

    def all_pass(self, value: Any, path: Path, resource: Resource, parts: list[Part]) -> bool:
        if type(value) is not list:
            return False
        for index, item in enumerate(value):
            if type(item) is not dict or not self.passes(item, (*path, index), resource, parts):
                return False
        return True

    def _step(self, key: str) -> "_Step":
        kind, structs = self.schema.structs[self.name].get(key), self.schema.structs
        if kind is None:
            return _never, None, None  # It is not kept, as there is no end to unknown fields.
        step: _Step
        if allowed := self.table.allowed.get(key):
            has_type, admits = _type_test(kind), allowed.admits
            step = (lambda value: has_type(value) and admits(value)), None, None
        elif kind in structs:
            step = None, _compiled(kind, self.schema, self.checks), None
        elif kind[0] == "[" and kind[2:] in structs:
            step = None, None, _compiled(kind[2:], self.schema, self.checks)
        else:
            step = None if kind == "string" else _type_test(kind), None, None
        self.steps[key] = step
        return step


# A test of the value, the struct that it is, or the struct of its entries. A plain string has none.
_Step = tuple[Test | None, _Struct | None, _Struct | None]


def parts_of(
    resource: Resource, struct: str, schema: Schema, checks: Checks, known_valid: object = None
) -> list[Part] | None:
    """Returns the structs that need further checks, or None if any field may be at fault.

    It skips a spec that is `known_valid`.
    """
    data, parts = resource.data, list[Part]()
    skipped: tuple[str, ...] = ()
    if known_valid is not None and data.get("spec") is known_valid:
        skipped += ("spec",)
    if "status" in data:  # The server decodes it, and then drops it.
        skipped += ("status",)
        if not _compiled(struct, schema, None).passes({"status": data["status"]}, (), resource, []):
            return None
    root = _compiled(struct, schema, checks, skipped)
    return parts if root.passes(data, (), resource, parts) else None


def _compiled(
    name: str, schema: Schema, checks: Checks | None, skipped: tuple[str, ...] = ()
) -> _Struct:
    key = (name, id(checks), skipped)
    if (struct := schema.field_rules.get(key)) is None:
        struct = schema.field_rules[key] = _Struct(name, schema, checks, skipped)
    return struct


def _type_test(kind: str) -> Test:
    """Passes only leaves, and lists and maps of them that hold no null."""
    if kind in LEAVES:
        return LEAVES[kind][1]
    if kind == "{}string":
        return _is_map_of_strings
    if kind[0] not in "[{" or (inner := _type_test(kind[2:])) is _never:
        return _never
    if kind[0] == "[":
        return lambda value: type(value) is list and None not in value and all(map(inner, value))
    return lambda value: type(value) is dict and all(map(inner, value.values()))


def _is_map_of_strings(value: Any) -> bool:
    return type(value) is dict and {str}.issuperset(map(type, value.values()))


def _never(_: Any) -> bool:
    return False
