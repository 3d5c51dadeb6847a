"""Checks a value against the OpenAPI keywords of its schema."""

from typing import Any

from krmfn.core import patterns
from krmfn.core.data import Data
from krmfn.kube.checks.wording import quoted
from krmfn.kube.custom.bounds import enum_faults, is_whole, number_faults
from krmfn.kube.custom.faults import Fault, Site
from krmfn.kube.custom.node import Node
from krmfn.kube.custom.past import Past
from krmfn.kube.formats import TESTS, WITH_NAMES

_TYPE_NAMES = {
    bool: "boolean",
    dict: "object",
    float: "number",
    int: "integer",
    list: "array",
    str: "string",
    type(None): "null",
}
_GO_TYPES = {int: "int64", float: "float64"}
# How many of the server's own validators look at a value of each type, and count as matches.
_MATCHES = {bool: 4, dict: 5, str: 5, float: 6, int: 6, list: 6}


class Validator:
    """Collects the faults.

    For a default, the server overlooks int-or-string, and keeps formats that it does not know.
    """

    def __init__(self, minor: int, *, is_for_default: bool = False) -> None:
        self.faults: list[Fault] = []
        self._matches = 0  # Of alternatives that all fail, the one with the most is reported.
        self._minor = minor
        self._is_for_default = is_for_default
        self._formats = WITH_NAMES if minor + is_for_default > 34 else TESTS

    def check(self, value: Any, node: Node, site: Site, past: Past | None = None) -> None:
        start, kind = len(self.faults), type(value)
        self._type(value, node, site)
        if value is not None:
            self._matches += _MATCHES.get(kind, 0)
            self._conditions(value, node, site)
        if kind is str:
            self._text(value, node, site)
        elif kind is dict:
            self._mapping(value, node, site, past)
        elif kind is list:
            self._list(value, node, site, past)
        elif kind in _GO_TYPES:
            self.faults += number_faults(value, node, site)
        if "enum" in node.keywords:
            self.faults += enum_faults(value, node.keywords["enum"], site)
        if past and len(self.faults) > start and past.is_unchanged:
            del self.faults[start:]

    def _type(self, value: Any, node: Node, site: Site) -> None:
        types, found = node.types, _TYPE_NAMES.get(type(value), "")
        has_format = node.format in self._formats
        if self._is_for_default:
            types, has_format = tuple(filter(None, [node.type])), bool(node.format)
        if value is None:
            fits = node.is_nullable or not types
        elif not (types or has_format):
            return
        elif has_format and type(value) in (str, list):
            # Even a list passes for a string that has a format.
            fits = found in types or {"integer", "number"}.isdisjoint(types)
        else:
            is_integer = type(value) is float and is_whole(value) and "integer" in types
            fits = found in types or is_integer or (found == "integer" and "number" in types)
            if has_format and node.keywords["format"] != _GO_TYPES.get(type(value)):
                types, found = (node.keywords["format"],), _GO_TYPES.get(type(value), "")
        self._matches += fits + (value is not None)
        if not fits:
            self.faults.append(site.mistyped(found, ",".join(types)))

    def _text(self, text: str, node: Node, site: Site) -> None:
        keywords = node.keywords
        if len(text) > keywords.get("maxLength", len(text)):
            self.faults.append(site.too_long(keywords["maxLength"], self._minor))
        elif len(text) < keywords.get("minLength", 0):
            self.faults.append(site.should(text, f"be at least {keywords['minLength']} chars long"))
        elif pattern := keywords.get("pattern"):
            if error := patterns.syntax_error(pattern):
                self.faults.append(site.unchecked(f"its pattern is unusable: {error}"))
            elif not patterns.search(pattern, text):
                self.faults.append(site.should(text, f"match '{pattern}'"))
        if test := self._formats.get(node.format):
            self._matches += 1
            if not test(text):
                self.faults.append(site.mistyped(text, keywords["format"]))

    def _list(self, items: list[Any], node: Node, site: Site, past: Past | None) -> None:
        if node.items:
            for index, item in enumerate(items):
                self.check(item, node.items, site.entry(index), past and past.at(index))
        self._size(len(items), "Items", node, site)

    def _mapping(self, value: Data, node: Node, site: Site, past: Past | None) -> None:
        self._size(len(value), "Properties", node, site)
        for key, item in value.items():
            if child := node.child(key):
                name = f"{site.name}.{key}" if site.name or child is node.additional else key
                self.check(item, child, Site((*site.path, key), name), past and past.at(key))
            elif node.keywords.get("additionalProperties") is False:
                detail = f"{site.name}.{key} in body is a forbidden property"
                self.faults.append(Site((*site.path, key), site.name).invalid(key, detail))
        self.faults += (site.child(key).required() for key in node.required if key not in value)

    def _size(self, size: int, noun: str, node: Node, site: Site) -> None:
        least, most = node.keywords.get(f"min{noun}", 0), node.keywords.get(f"max{noun}", size)
        if size < least:
            self.faults.append(site.should(size, f"have at least {least} {noun.lower()}"))
        if size > most:
            self.faults.append(site.too_many(size, most, self._minor))

    def _conditions(self, value: Any, node: Node, site: Site) -> None:
        for keyword, branches in node.branches.items():
            trials = [self._trial(value, branch, site) for branch in branches]
            passed = [trial for trial in trials if not trial.faults]
            if demand := _unmet(keyword, len(passed), len(trials)):
                self._refuse(site, demand)
            if keyword != "allOf":
                closest = passed[:1] or [max(trials, key=lambda trial: trial._matches)]
                trials = [] if demand and passed else closest
            for trial in trials:
                self.faults += trial.faults
                self._matches += trial._matches
        if node.negated and not self._trial(value, node.negated, site).faults:
            self._refuse(site, "not validate the schema (not)")

    def _trial(self, value: Any, branch: Node, site: Site) -> "Validator":
        trial = Validator(self._minor, is_for_default=self._is_for_default)
        trial.check(value, branch, site)
        return trial

    def _refuse(self, site: Site, demand: str) -> None:
        self.faults.append(Site(site.path).invalid("", f"{quoted(site.name)} must {demand}"))


def _unmet(keyword: str, passed: int, count: int) -> str | None:
    if keyword == "anyOf" and not passed:
        return "validate at least one schema (anyOf)"
    if keyword == "oneOf" and passed != 1:
        found = f"{passed} valid alternatives" if passed else "none valid"
        return f"validate one and only one schema (oneOf). Found {found}"
    if keyword == "allOf" and passed != count:
        return f"validate all the schemas (allOf){'' if passed else '. None validated'}"
    return None
