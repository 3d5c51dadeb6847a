"""What the entries of a LimitRange mean."""

from krmfn.kube.pods import amounts
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field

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
