"""Label selectors, from a LabelSelector object or from text such as `app=shop,tier!=db`."""

import re
from typing import NamedTuple

from krmfn.core.data import Data
from krmfn.kube.resource import Field

_WORD = r"[^\s,()=!<>]"
_TERM = (
    rf"\s*(?:!\s*(?P<absent>{_WORD}+)|(?P<key>{_WORD}+)"
    rf"(?:\s*(?P<sign>==|=|!=)\s*(?P<value>{_WORD}*)|\s*(?P<order>[<>])\s*(?P<bound>[0-9]+)"
    r"|\s+(?P<set>in|notin)\s*\((?P<values>[^()]*)\))?)\s*(?:,(?=.)|$)"
)


class Requirement(NamedTuple):
    key: str
    operator: str  # In, NotIn, Exists, DoesNotExist; from text also > and <
    values: frozenset[str] = frozenset()

    def holds_for(self, labels: Data) -> bool:
        value = labels.get(self.key)
        if self.operator in ("In", "NotIn"):
            return (isinstance(value, str) and value in self.values) == (self.operator == "In")
        if self.operator in ("<", ">"):
            if not re.fullmatch(r"-?[0-9]{1,19}", str(value)):
                return False
            number, bound = int(str(value)), int(min(self.values))
            return number < bound if self.operator == "<" else number > bound
        return (self.key in labels) == (self.operator == "Exists")


class Selector(NamedTuple):
    """A label selector. With no requirements it selects everything."""

    requirements: tuple[Requirement, ...] = ()

    def selects(self, labels: Data) -> bool:
        return all(requirement.holds_for(labels) for requirement in self.requirements)


def from_field(selector: Field) -> Selector:
    """Reads a LabelSelector object."""
    labels = [
        Requirement(label.key, "In", frozenset([label.text])) for label in selector["matchLabels"]
    ]
    expressions = [
        Requirement(entry["key"].text, entry["operator"].text, frozenset(entry["values"].texts))
        for entry in selector["matchExpressions"]
    ]
    return Selector((*labels, *expressions))


def from_text(text: str) -> Selector:
    """Parses kubectl's selector syntax. Raises ValueError."""
    requirements, position = [], 0
    while text[position:].strip():
        term = re.compile(_TERM).match(text, position)
        if not term:
            raise ValueError(f'cannot read "{text[position:].strip()}"')
        requirements.append(_requirement(term))
        position = term.end()
    return Selector(tuple(requirements))


def _requirement(term: re.Match[str]) -> Requirement:
    if term["absent"]:
        return Requirement(term["absent"], "DoesNotExist")
    if term["order"]:
        return Requirement(term["key"], term["order"], frozenset([term["bound"][:19]]))
    if not (term["sign"] or term["set"]):
        return Requirement(term["key"], "Exists")
    operator = "NotIn" if term["sign"] == "!=" or term["set"] == "notin" else "In"
    values = [term["value"]] if term["sign"] else term["values"].split(",")
    return Requirement(term["key"], operator, frozenset(value.strip() for value in values))
