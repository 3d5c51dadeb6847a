"""Checks the keywords of one schema: what Kubernetes leaves out of OpenAPI, and what it adds."""

import re
from itertools import pairwise

from krmfn.kube.custom import field_paths
from krmfn.kube.custom.faults import Fault, Faults
from krmfn.kube.custom.node import (
    EMBEDDED,
    ENVELOPE,
    KEEPS_UNKNOWN,
    LIST_KEYS,
    LIST_TYPE,
    MAP_TYPE,
    Node,
    Rule,
)

_TYPES = ("array", "boolean", "integer", "number", "object", "string")
_UNSUPPORTED = ("id", "additionalItems", "patternProperties", "definitions", "dependencies", "$ref")
_CHOICES = {
    "type": _TYPES,
    MAP_TYPE: ("atomic", "granular"),
    LIST_TYPE: ("atomic", "set", "map"),
}
_REASONS = ("FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired")


def is_unreadable(node: Node) -> bool:
    """Whether the server gives up on the schema's structure."""
    keywords = node.keywords
    has_unsupported = any(keywords.get(key) for key in (*_UNSUPPORTED, "$schema"))
    is_tuple = type(keywords.get("items")) is list and keywords["items"]
    is_denied = keywords.get(KEEPS_UNKNOWN) is False
    return bool(has_unsupported or "additionalItems" in keywords or is_tuple or is_denied)


def faults(node: Node, minor: int) -> Faults:
    keywords, site = node.keywords, node.site
    yield from _unsupported(node)
    for key, choices in _CHOICES.items():
        if key in keywords and keywords[key] not in choices:
            yield site.child(key).unsupported(keywords[key], choices)
    for key, wanted in ((MAP_TYPE, "object"), (LIST_TYPE, "array")):
        if key in keywords and node.type != wanted:
            yield must_be(node, "type", f"must be {wanted} if {key} is specified")
    if "default" in keywords or node.is_embedded:
        yield from _in_metadata(node)
    if node.list_keys and node.list_type != "map":
        yield must_be(node, LIST_TYPE, f"must be map if {LIST_KEYS} is non-empty")
    if node.list_type in ("set", "map") and node.type == "array":
        yield from _items(node)
    for rule in node.rules:
        yield from _rule(rule, node, minor)


def must_be(node: Node, keyword: str, detail: str) -> Fault:
    """The keyword is missing, or has another value."""
    site = node.site.child(keyword)
    is_set = keyword in node.keywords
    return site.invalid(node.keywords[keyword], detail) if is_set else site.required(detail)


def _unsupported(node: Node) -> Faults:
    keywords, site = node.keywords, node.site
    for key in _UNSUPPORTED:
        if key in keywords:
            yield site.child(key).forbidden(f"{key} is not supported")
    if keywords.get(KEEPS_UNKNOWN) is False:
        yield site.child(KEEPS_UNKNOWN).invalid(False, "must be true or undefined")
    if node.is_nullable and node.parent is None:
        yield site.child("nullable").forbidden("nullable cannot be true at the root")
    if node.type == "null":
        yield site.child("type").forbidden(
            "type cannot be set to null, use nullable as an alternative"
        )
    if type(keywords.get("items")) is list and keywords["items"]:
        yield site.child("items").forbidden("items must be a schema object and not an array")
    if "uniqueItems" in keywords:
        detail = "uniqueItems cannot be set to true since the runtime complexity becomes quadratic"
        yield site.child("uniqueItems").forbidden(detail)
    if node.properties and keywords.get("additionalProperties", True) is not True:
        detail = "additionalProperties and properties are mutual exclusive"
        yield site.child("additionalProperties").forbidden(detail)


def _in_metadata(node: Node) -> Faults:
    """Checks a schema that may be in the apiVersion, the kind or the metadata of a resource."""
    is_inside, is_in_map, where = False, False, ""
    for child, parent in pairwise(node.lineage()):
        key = child.site.path[-1]
        if parent.is_resource and key in ENVELOPE and parent.properties.get(str(key)) is child:
            is_inside = True
            if is_in_map:
                where = "inside additionalProperties applying to object metadata"
            elif parent.parent is None:
                where = f"in top-level {key}"
        is_in_map |= child is parent.additional
    if where and "default" in node.keywords:
        yield node.site.child("default").forbidden(f"must not be set {where}")
    if is_inside and node.is_embedded:
        yield node.site.child(EMBEDDED).forbidden("must not be used inside of resource meta")


def _items(node: Node) -> Faults:
    """Checks the items of a set or a map list."""
    items, condition = node.items, f"{LIST_TYPE} is {node.list_type}"
    if node.list_type == "map" and not node.list_keys:
        yield node.site.child(LIST_KEYS).required(f"must not be empty if {condition}")
    if items is None:
        if node.list_type == "map":
            yield node.site.child("items").required(f"must have a schema if {condition}")
        return
    if items.is_nullable:
        yield items.site.child("nullable").forbidden(f"cannot be nullable when {condition}")
    atomic = f"must be atomic as item of a list with {LIST_TYPE}=set"
    if node.list_type == "map" and items.type == "object":
        yield from _keys(node, items)
    elif node.list_type == "map":
        detail = f"must be object if parent array's {condition}"
        yield items.site.child("type").invalid(items.type, detail)
    elif items.type == "array" and items.list_type not in (None, "atomic"):
        yield items.site.child(LIST_TYPE).invalid(items.list_type, atomic)
    elif items.type == "object" and items.keywords.get(MAP_TYPE) != "atomic":
        yield items.site.child(MAP_TYPE).invalid(items.list_type, atomic)


def _keys(node: Node, items: Node) -> Faults:
    keys, site = node.list_keys, node.site.child(LIST_KEYS)
    if len(set(keys)) < len(keys):
        yield site.invalid(keys, "must not contain duplicate entries")
    for key in keys:
        if (field := items.properties.get(key)) is None:
            yield site.invalid(keys, "entries must all be names of item properties")
            continue
        if field.type in ("array", "object"):
            detail = f"must be a scalar type if parent array's {LIST_TYPE} is map"
            yield field.site.child("type").invalid(items.type, detail)
        since = f"this property is in {LIST_KEYS}, so it"
        if key not in items.required and field.default is None:
            detail = f"{since} must have a default or be a required property"
            yield field.site.child("default").required(detail)
        if field.is_nullable:
            yield field.site.child("nullable").forbidden(f"{since} cannot be nullable")


def _rule(rule: Rule, node: Node, minor: int) -> Faults:
    def invalid(key: str, value: str, detail: str) -> Fault:
        return rule.site.child(key).invalid(value, detail if minor >= 34 else f"{key} {detail}")

    if not rule.text.strip():
        yield rule.site.child("rule").required("rule is not specified")
    elif rule.message.isspace():
        yield invalid("message", rule.message, "must be non-empty if specified")
    elif re.search("[\n\r]", rule.message.strip()):
        yield invalid("message", rule.message, "must not contain line breaks")
    elif re.search("[\n\r]", rule.text.strip()) and not rule.message:
        detail = "message must be specified if rule contains line breaks"
        yield rule.site.child("message").required(detail)
    if rule.message_expression.isspace():
        detail = "messageExpression must be non-empty if specified"
        yield rule.site.child("messageExpression").required(detail)
    if rule.reason not in (None, *_REASONS):
        yield rule.site.child("reason").unsupported(rule.reason, _REASONS)
    if re.search("[\n\r]", rule.field_path):
        yield invalid("fieldPath", rule.field_path, "must not contain line breaks")
    try:
        field_paths.follow(rule.field_path, node)
    except ValueError:
        if not any(map(is_unreadable, node.walk())):
            yield invalid("fieldPath", rule.field_path, "must be a valid path")
