"""Checks that a schema is structural: each part has a type, and no condition has one."""

from krmfn.core import patterns
from krmfn.kube.checks.definitions.keywords import must_be
from krmfn.kube.custom.faults import Faults, Site
from krmfn.kube.custom.node import (
    EMBEDDED,
    INT_OR_STRING,
    KEEPS_UNKNOWN,
    LIST_KEYS,
    LIST_TYPE,
    MAP_TYPE,
    RULES,
    Node,
)

# What a condition may not have, and what it must be instead.
_NOT_IN_CONDITIONS = {
    **dict.fromkeys(("type", "title", "description", LIST_KEYS, RULES), "empty"),
    **dict.fromkeys(("additionalProperties", "default", LIST_TYPE, MAP_TYPE), "undefined"),
    **dict.fromkeys(("nullable", KEEPS_UNKNOWN, EMBEDDED, INT_OR_STRING), "false"),
}
_NOT_KEPT = {"example", "externalDocs"}
_INT_OR_STRING = [{"type": "integer"}, {"type": "string"}]


def faults(root: Node) -> Faults:
    yield from _part(root)
    if "additionalProperties" in root.keywords:
        yield root.site.child("additionalProperties").forbidden("must not be used at the root")
    if root.type not in ("", "object"):
        yield root.site.child("type").invalid(root.type, "must be object at the root")
    if metadata := root.properties.get("metadata"):
        others = metadata.keywords.keys() - {"type", "default", "properties", *_NOT_KEPT}
        if others or metadata.properties.keys() - {"name", "generateName"}:
            limit = "must not specify anything other than name and generateName"
            yield metadata.site.forbidden(f"{limit}, but metadata is implicitly specified")
    for condition in root.conditions():
        yield from _undeclared(condition, root, root.site)


def _part(node: Node) -> Faults:
    site, is_int_or_string = node.site, INT_OR_STRING in node.keywords
    if node.type == "array" and not node.items:
        yield site.child("items").required("must be specified")
    if node.is_embedded and node.type != "object":
        yield must_be(node, "type", f"must be object if {EMBEDDED} is true")
    elif not (node.types or node.keeps_unknown):
        where = "array items" if node.parent and node is node.parent.items else "object fields"
        where = f"for specified {where}" if node.parent else "at the root"
        yield site.child("type").required(f"must not be empty {where}")
    for key in (KEEPS_UNKNOWN, EMBEDDED) if is_int_or_string else ():
        if node.keywords.get(key):
            yield site.child(key).invalid(True, f"must be false if {INT_OR_STRING} is true")
    if node.is_resource:
        yield from _resource(node)
    # Only here may conditions have types: they spell out an int-or-string.
    holders = [node, *node.branches.get("allOf", ())[:1]]
    allowed = [one for holder in holders if _spells_out(holder) for one in holder.branches["anyOf"]]
    yield from _values(node, allowed)
    for part in node.parts():
        yield from _part(part)


def _resource(node: Node) -> Faults:
    for key, wanted in (("apiVersion", "string"), ("kind", "string"), ("metadata", "object")):
        if (field := node.properties.get(key)) and field.type != wanted:
            yield field.site.child("type").invalid(field.type, f"must be {wanted}")
    if node.is_embedded and "additionalProperties" in node.keywords:
        detail = f"must not be used if {EMBEDDED} is set"
        yield node.site.child("additionalProperties").forbidden(detail)
    if node.is_embedded and not (node.keeps_unknown or node.properties):
        detail = f"must not be empty if {EMBEDDED} is true without {KEEPS_UNKNOWN}"
        yield node.site.child("properties").required(detail)


def _spells_out(node: Node) -> bool:
    branches = [branch.keywords for branch in node.branches.get("anyOf", ())]
    return [{key: one[key] for key in one.keys() - _NOT_KEPT} for one in branches] == _INT_OR_STRING


def _values(node: Node, allowed: list[Node]) -> Faults:
    if (pattern := node.keywords.get("pattern")) and (error := patterns.syntax_error(pattern)):
        detail = f"must be a valid regular expression, but isn't: {error}"
        yield node.site.child("pattern").invalid(pattern, detail)
    for condition in node.conditions():
        if condition not in allowed:
            yield from _condition(condition, allowed)


def _condition(node: Node, allowed: list[Node]) -> Faults:
    for key, value in node.keywords.items():
        if key in _NOT_IN_CONDITIONS and (key, value) != ("additionalProperties", False):
            detail = f"must be {_NOT_IN_CONDITIONS[key]} to be structural"
            yield node.site.child(key).forbidden(detail)
    if metadata := node.properties.get("metadata"):
        yield metadata.site.forbidden("must not be specified in a nested context")
    yield from _values(node, allowed)
    for part in node.parts():
        if part is not node.additional:
            yield from _condition(part, allowed)


def _undeclared(condition: Node, node: Node | None, site: Site) -> Faults:
    """Finds what a condition of the root is about, but the schema does not have."""
    if node is None:
        yield site.required(f"because it is defined in {condition.site.name}")
        return
    for inner in condition.conditions():
        yield from _undeclared(inner, node, site)
    if condition.items:
        yield from _undeclared(condition.items, node.items, site.child("items"))
    for key, field in condition.properties.items():
        yield from _undeclared(field, node.properties.get(key), site.child("properties").entry(key))
