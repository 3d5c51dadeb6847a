"""What is wrong with a definition or a custom resource, in the words of each server version."""

import json
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from krmfn.core import rules
from krmfn.core.data import Path, format_path
from krmfn.core.findings import Finding, Rule
from krmfn.kube.checks.wording import OMITTED, quoted, with_closest
from krmfn.kube.resource import Field, Resource

GO_TYPES = {
    bool: "bool",
    dict: "map[string]interface {}",
    float: "float64",
    int: "int64",
    list: "[]interface {}",
    str: "string",
    type(None): "<nil>",
}

_LONGEST_VALUE = 300
_UNCHECKED = "Not checked"
_STOPS_RULES = ("Required value", "Too long", "Too many", "Unsupported value")


class Site(NamedTuple):
    """A field: where it is, and its name in the server's messages, which may differ."""

    path: Path = ()
    name: str = ""

    @staticmethod
    def of(field: Field) -> "Site":
        return Site(field.path, format_path(field.path))

    def child(self, key: str, alias: str = "") -> "Site":
        return Site((*self.path, key), f"{self.name}{self.name and '.'}{alias or key}")

    def entry(self, key: str | int) -> "Site":
        return Site((*self.path, key), f"{self.name}[{key}]")

    def invalid(self, value: Any, detail: str) -> "Fault":
        return Fault(self, "Invalid value", value, detail)

    def should(self, value: Any, demand: str) -> "Fault":
        return self.invalid(value, f"{self.name} in body should {demand}")

    def mistyped(self, found: str, wanted: str) -> "Fault":
        detail = f"{self.name} in body must be of type {wanted}: {_print(found)}"
        return self.invalid(found, detail)._replace(is_mistyped=True)

    def unchecked(self, why: str) -> "Fault":
        """Not the server's: it stands for what krmfn could not examine."""
        return Fault(self, _UNCHECKED, OMITTED, why)

    def required(self, detail: str = "") -> "Fault":
        return Fault(self, "Required value", OMITTED, detail)

    def forbidden(self, detail: str) -> "Fault":
        return Fault(self, "Forbidden", OMITTED, detail)

    def duplicate(self, value: Any) -> "Fault":
        return Fault(self, "Duplicate value", value)

    def unsupported(self, value: Any, choices: Iterable[str]) -> "Fault":
        choices = tuple(choices)
        detail = f"supported values: {', '.join(map(quoted, choices))}"
        return Fault(self, "Unsupported value", value, detail, choices)

    def too_long(self, most: int, minor: int) -> "Fault":
        limit = f"longer than {most}" if minor < 32 else f"more than {_count(most, 'byte', minor)}"
        return Fault(self, "Too long", OMITTED, f"may not be {limit}")

    def too_many(self, count: int, most: int, minor: int) -> "Fault":
        return Fault(self, "Too many", count, f"must have at most {_count(most, 'item', minor)}")


class Fault(NamedTuple):
    site: Site
    reason: str
    value: Any
    detail: str = ""
    choices: tuple[str, ...] = ()
    is_mistyped: bool = False

    @property
    def is_unchecked(self) -> bool:
        return self.reason == _UNCHECKED

    @property
    def stops_rules(self) -> bool:
        """Rules rely on types and sizes, so the server runs none on a value with such a fault."""
        return self.is_mistyped or self.reason in _STOPS_RULES

    def text(self, minor: int) -> str:
        value = "" if self.value is OMITTED else _print(self.value)[:_LONGEST_VALUE]
        if self.value is None and minor < 34:
            value = '"null"'
        return ": ".join(filter(None, (self.site.name or "<nil>", self.reason, value, self.detail)))

    def under(self, parent: Site) -> "Fault":
        """Returns this fault of a value that is itself a field."""
        joint = "" if self.site.name.startswith((".", "[")) else "."
        name = joint.join(filter(None, (parent.name, self.site.name)))
        return self._replace(site=Site(parent.path + self.site.path, name))

    def dotted(self) -> "Fault":
        """In some messages the server puts a dot even before a bracket."""
        name = self.site.name
        return self._replace(site=Site(self.site.path, f".{name}")) if name[:1] == "[" else self

    def finding(self, resource: Resource, rule: Rule, minor: int) -> Finding:
        field = resource.at(*self.site.path)
        if self.is_unchecked:
            message = f"cannot check {self.site.name or resource.kind}: {self.detail}"
            fix = "correct the definition, or check it with `kubectl apply --dry-run=server`"
            return field.breaks(rules.UNKNOWN_KIND, message, fix)
        rule = rules.REQUIRED_FIELD if self.reason == "Required value" else rule
        finding = field.breaks(rule, self.text(minor))
        is_misspelt = self.choices and type(self.value) is str
        return with_closest(finding, self.value, self.choices) if is_misspelt else finding


Faults = Iterator[Fault]


def print_number(number: float) -> str:
    """Prints as Go's `%v` does."""
    if type(number) is int:
        return str(number)
    exact = Decimal(repr(number)).normalize()
    if -4 <= exact.adjusted() < 6:
        return f"{exact:f}"
    digits, _, exponent = f"{exact:e}".partition("e")
    return f"{digits}e{int(exponent):+03}"


def print_json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    return text.translate({ord(mark): f"\\u{ord(mark):04x}" for mark in "<>&"})


def _count(count: int, noun: str, minor: int) -> str:
    return f"{count} {noun}{'s' * (count != 1 or minor < 34)}"


def _print(value: Any) -> str:
    if type(value) is str:
        return quoted(value[:_LONGEST_VALUE])
    # Before 1.34 the server prints lists and maps in Go's syntax, which helps nobody.
    return print_number(value) if type(value) is float else print_json(value)
