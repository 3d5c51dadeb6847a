"""One ResourceQuota and its usage. Any number of identical objects is charged at once."""

from typing import Self

from krmfn.core.data import dig_map
from krmfn.kube import pods, quota
from krmfn.kube.admission.charges import Charge
from krmfn.kube.api import KubeAPI
from krmfn.kube.pods import Amounts
from krmfn.kube.quantity import LARGEST_BINARY, ZERO, Quantity
from krmfn.kube.resource import Resource

_KIBI = 1024 * 10**9
# What a term does to the style of a sum, which the server stores as text after each object. The
# sum keeps its first term's style while it is a whole number of Ki, and is decimal from then on.
_DECIMAL, _WHOLE_BINARY, _WHOLE_DECIMAL, _OTHER = range(4)


class QuotaUsage:
    """`used` has only the keys that count something."""

    __slots__ = ("_scopes", "_terms", "hard", "resource", "used")

    def __init__(self, resource: Resource, api: KubeAPI) -> None:
        self.resource = resource
        spec = dig_map(resource.data, "spec")
        self.hard = pods.amounts_in(spec.get("hard"))
        self.used = {key: ZERO for key in sorted(self.hard) if quota.is_counted(key, api)}
        self._scopes = _scopes_of(resource) if spec.keys() != {"hard"} else []
        self._terms: dict[tuple[str, int], int] = {}  # How many of each sort a key has.

    def copy(self, *, is_empty: bool = False) -> Self:
        other = object.__new__(type(self))
        other.resource, other.hard, other._scopes = self.resource, self.hard, self._scopes
        other.used = dict.fromkeys(self.used, ZERO) if is_empty else self.used.copy()
        other._terms = {} if is_empty else self._terms.copy()
        return other

    def covers(self, charge: Charge) -> bool:
        """Returns whether the charge is in all of the quota's scopes."""
        return all(
            scope in charge.scopes and _matches(charge.scopes[scope], operator, values)
            for scope, operator, values in self._scopes
        )

    def share(self, charge: Charge) -> Amounts:
        """Returns what the charge adds to this quota. Only those keys can refuse it."""
        used, amounts = self.used, charge.amounts
        if used.keys().isdisjoint(amounts) or (self._scopes and not self.covers(charge)):
            return {}
        return {key: amount for key, amount in amounts.items() if key in used and amount.nanos}

    def room(self, share: Amounts) -> dict[str, int]:
        """Returns how many more times the share fits, for each key."""
        hard, used = self.hard, self.used
        return {
            key: max((hard[key].nanos - used[key].nanos) // amount.nanos, 0)
            for key, amount in share.items()
        }

    def add(self, charge: Charge, count: int) -> None:
        used, terms = self.used, self._terms
        for key, amount in self.share(charge).items():
            before = used[key]
            total = before.nanos + amount.nanos * count
            sort = _sort_of(amount) if total < LARGEST_BINARY else _OTHER
            if sort == _OTHER or terms.get((key, _OTHER)):
                used[key] = _sum_through_text(before, amount, count)
            elif sort == _DECIMAL:
                used[key] = Quantity(total)
            else:
                used[key] = Quantity(total, before.style if before.nanos else amount.style)
            terms[key, sort] = terms.get((key, sort), 0) + 1

    def take_back(self, charge: Charge, count: int) -> bool:
        """Undoes an `add`. Returns False if only adding up the others again can tell the result."""
        terms = self._terms
        for key, amount in self.share(charge).items():
            if terms.get((key, _OTHER)):
                return False
            terms[key, _sort_of(amount)] -= 1
            is_binary = terms.get((key, _WHOLE_BINARY)) and not terms.get((key, _DECIMAL))
            if is_binary and terms.get((key, _WHOLE_DECIMAL)):
                return False
            rest = self.used[key].nanos - amount.nanos * count
            self.used[key] = Quantity(rest, "binary" if is_binary else "decimal")
        return True


def _sort_of(amount: Quantity) -> int:
    if amount.nanos < 0 or amount.style == "exponent":
        return _OTHER
    if amount.nanos % _KIBI:
        return _DECIMAL
    return _WHOLE_BINARY if amount.style == "binary" else _WHOLE_DECIMAL


def _sum_through_text(total: Quantity, amount: Quantity, count: int) -> Quantity:
    for times in (1, min(count - 1, 1), count - 2):
        if times > 0:
            total = Quantity.parse(str(total + amount.times(times))) or ZERO
    return total


def _scopes_of(resource: Resource) -> list[tuple[str, str, list[str]]]:
    spec = resource.at("spec")
    return [(scope, "Exists", list[str]()) for scope in spec["scopes"].texts] + [
        (entry["scopeName"].text, entry["operator"].text, entry["values"].texts)
        for entry in spec["scopeSelector"]["matchExpressions"]
    ]


def _matches(actual: list[str] | None, operator: str, values: list[str]) -> bool:
    if operator in ("In", "NotIn"):
        return any(value in values for value in actual or ()) == (operator == "In")
    return (actual is not None) == (operator == "Exists")
