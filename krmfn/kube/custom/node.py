"""One part of a definition's schema. Its children are read when they are first needed."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from krmfn.core.data import Data, dig, dig_text
from krmfn.kube.custom.faults import Site

ENVELOPE = ("apiVersion", "kind", "metadata")
COMBINATORS = ("allOf", "anyOf", "oneOf")

EMBEDDED = "x-kubernetes-embedded-resource"
INT_OR_STRING = "x-kubernetes-int-or-string"
KEEPS_UNKNOWN = "x-kubernetes-preserve-unknown-fields"
LIST_KEYS = "x-kubernetes-list-map-keys"
LIST_TYPE = "x-kubernetes-list-type"
MAP_TYPE = "x-kubernetes-map-type"
RULES = "x-kubernetes-validations"

_ANY = (bool, dict, float, int, list, str)
_TYPES: dict[str, tuple[type, ...]] = {
    keyword: types
    for keywords, types in {
        f"$ref $schema description format id pattern title type {LIST_TYPE} {MAP_TYPE}": (str,),
        "exclusiveMaximum exclusiveMinimum nullable uniqueItems": (bool,),
        f"{EMBEDDED} {INT_OR_STRING} {KEEPS_UNKNOWN}": (bool,),
        "maxItems maxLength maxProperties minItems minLength minProperties": (int,),
        "maximum minimum multipleOf": (int, float),
        f"allOf anyOf enum oneOf required {LIST_KEYS} {RULES}": (list,),
        "definitions dependencies externalDocs not patternProperties properties": (dict,),
        "additionalItems additionalProperties": (bool, dict),
        "default example items": _ANY,
    }.items()
    for keyword in keywords.split()
}
# For the other keywords, an empty value is as good as none.
_SET_WHEN_EMPTY = frozenset(
    f"""
    $ref additionalItems additionalProperties default dependencies example externalDocs items not
    maxItems maxLength maxProperties maximum minItems minLength minProperties minimum multipleOf
    {KEEPS_UNKNOWN} {LIST_TYPE} {MAP_TYPE}
    """.split()
)


class Rule:
    """An entry of `x-kubernetes-validations`."""

    def __init__(self, written: Any, site: Site) -> None:
        self.site = site
        self.text = dig_text(written, "rule")
        self.message = dig_text(written, "message")
        self.message_expression = dig_text(written, "messageExpression")
        self.field_path = dig_text(written, "fieldPath")
        self.reason = dig(written, "reason")
        self.is_old_optional = dig(written, "optionalOldSelf")
        self.title = (self.message or self.text).strip()


def entries(value: Any) -> Iterable[tuple[Any, Any]]:
    """The keys and values of a mapping, or the indexes and items of a list."""
    return value.items() if type(value) is dict else enumerate(value if type(value) is list else ())


class Node:
    """`keywords` has those that are set. It leaves out what is unknown or has the wrong type."""

    def __init__(self, schema: Any, site: Site, parent: "Node | None" = None) -> None:
        self.written: Data = schema if type(schema) is dict else {}
        self.site = site
        self.parent = parent
        self.keywords = keywords = {
            keyword: value
            for keyword, value in self.written.items()
            if type(value) in _TYPES.get(keyword, ()) and (value or keyword in _SET_WHEN_EMPTY)
        }
        self.type: str = keywords.get("type", "")
        self.types: tuple[str, ...] = (self.type,) if self.type else ()
        if INT_OR_STRING in keywords:
            self.types = ("integer", "string")
        self.format: str = keywords.get("format", "").replace("-", "")
        self.default = keywords.get("default")
        self.is_nullable = "nullable" in keywords
        self.is_embedded = EMBEDDED in keywords
        self.keeps_unknown: bool = keywords.get(KEEPS_UNKNOWN, False)
        self.list_type: str | None = keywords.get(LIST_TYPE)

    @property
    def is_resource(self) -> bool:
        """Whether its values have an apiVersion, a kind and metadata without saying so."""
        return self.is_embedded or self.parent is None

    @cached_property
    def properties(self) -> dict[str, "Node"]:
        site = self.site.child("properties")
        declared = self.keywords.get("properties", {})
        return {key: Node(schema, site.entry(key), self) for key, schema in declared.items()}

    @cached_property
    def additional(self) -> "Node | None":
        """The schema of a map's values."""
        return self._single("additionalProperties")

    @cached_property
    def items(self) -> "Node | None":
        return self._single("items")

    @cached_property
    def negated(self) -> "Node | None":
        return self._single("not")

    @cached_property
    def branches(self) -> dict[str, list["Node"]]:
        """The schemas under each of the combinators that it has."""
        return {
            keyword: [
                Node(schema, self.site.child(keyword).entry(index), self)
                for index, schema in enumerate(self.keywords[keyword])
            ]
            for keyword in COMBINATORS
            if keyword in self.keywords
        }

    @cached_property
    def defaulted(self) -> dict[str, "Node"]:
        """The properties that have a default."""
        return {key: child for key, child in self.properties.items() if child.default is not None}

    @cached_property
    def required(self) -> list[str]:
        return self._texts("required")

    @cached_property
    def list_keys(self) -> list[str]:
        return self._texts(LIST_KEYS)

    @cached_property
    def rules(self) -> list[Rule]:
        site, written = self.site.child(RULES), self.keywords.get(RULES, ())
        return [Rule(rule, site.entry(index)) for index, rule in enumerate(written)]

    @cached_property
    def has_rules(self) -> bool:
        """Whether it or any part of it has CEL rules."""
        return RULES in self.keywords or any(part.has_rules for part in self.parts())

    def parts(self) -> Iterator["Node"]:
        """The schemas of what its values hold."""
        if "properties" in self.keywords:
            yield from self.properties.values()
        if "additionalProperties" in self.keywords and self.additional:
            yield self.additional
        if "items" in self.keywords and self.items:
            yield self.items

    def conditions(self) -> Iterator["Node"]:
        """The schemas under `allOf`, `anyOf`, `oneOf` and `not`."""
        if not self.keywords.keys().isdisjoint((*COMBINATORS, "not")):
            yield from (branch for branches in self.branches.values() for branch in branches)
            if self.negated:
                yield self.negated

    def child(self, step: str | int) -> "Node | None":
        """The schema of a value's field or item."""
        return self.properties.get(step, self.additional) if isinstance(step, str) else self.items

    def step(self, site: Site, step: str | int) -> Site:
        """Names a value's field or item, with the keys of a map in brackets."""
        is_field = isinstance(step, str) and step in self.properties
        return site.child(str(step)) if is_field else site.entry(step)

    def lineage(self) -> Iterator["Node"]:
        """Itself, its parent, and so on up to the root."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def walk(self) -> Iterator["Node"]:
        """Itself, and every schema in it."""
        yield self
        for child in (*self.parts(), *self.conditions()):
            yield from child.walk()

    def _single(self, keyword: str) -> "Node | None":
        schema = self.keywords.get(keyword)
        return Node(schema, self.site.child(keyword), self) if type(schema) is dict else None

    def _texts(self, keyword: str) -> list[str]:
        return [text if type(text) is str else "" for text in self.keywords.get(keyword, ())]
