"""What the entries of a LimitRange mean."""

from functools import lru_cache
from typing import NamedTuple

from krmfn.kube.pods import amounts
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field, Resource

BOUNDS = ("min", "max", "maxLimitRequestRatio")
SECTIONS = ("min", "defaultRequest", "default", "max", "maxLimitRequestRatio")

Section = dict[str, tuple[Quantity, Field]]


def stored(entry: Field) -> dict[str, Section]:
    """Returns an entry's amounts as the API server stores them, with a Container's defaults."""
    sections = {
        name: {key: (amount, entry[name][key]) for key, amount in amounts(entry[name]).items()}
        for name in SECTIONS
    }
    if entry["type"].text == "Container":
        sections["default"] = sections["max"] | sections["default"]
        implied = sections["min"] | sections["default"]
        sections["defaultRequest"] = implied | sections["defaultRequest"]
    return sections


class Entry(NamedTuple):
    """An entry as admission uses it. Each of the bounds is sorted by the name of the resource."""

    type: str
    defaults: dict[str, dict[str, str]]  # A container's `requests` and `limits`.
    minimums: list[tuple[str, Quantity]]
    maximums: list[tuple[str, Quantity]]
    ratios: list[tuple[str, Quantity]]


def entries(item: Resource) -> list[Entry]:
    """The copies of a template's LimitRange share their spec, which is read once."""
    original = item.original
    return _entries(original if original.data.get("spec") is item.data.get("spec") else item)


@lru_cache(maxsize=128)
def _entries(item: Resource) -> list[Entry]:
    return [_entry(entry["type"].text, stored(entry)) for entry in item.at("spec", "limits")]


def _entry(kind: str, sections: dict[str, Section]) -> Entry:
    defaults = {
        side: {name: str(amount) for name, (amount, _) in sections[section].items()}
        for side, section in (("requests", "defaultRequest"), ("limits", "default"))
    }
    bounds = ([(name, one[0]) for name, one in sorted(sections[key].items())] for key in BOUNDS)
    return Entry(kind, defaults, *bounds)
