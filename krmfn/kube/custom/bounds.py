"""The keywords that limit a number, and `enum`."""

from typing import Any

from krmfn.core.data import same
from krmfn.kube.custom.faults import Faults, Site, print_json, print_number
from krmfn.kube.custom.node import Node

_LARGEST_EXACT = 2**53 - 1


def number_faults(number: float, node: Node, site: Site) -> Faults:
    keywords = node.keywords
    if "multipleOf" in keywords:
        factor = _like(number, keywords["multipleOf"])
        if factor <= 0:
            declared = f"factor MultipleOf declared for {site.name}"
            yield site.invalid(factor, f"{declared} must be positive: {print_number(factor)}")
        elif not _is_multiple(number, factor):
            yield site.should(number, f"be a multiple of {print_number(factor)}")
    for keyword, relation in (("minimum", "greater"), ("maximum", "less")):
        if keyword in keywords:
            bound = _like(number, keywords[keyword])
            is_exclusive = f"exclusive{keyword.title()}" in keywords
            is_beyond = number < bound if keyword == "minimum" else number > bound
            if is_beyond or (is_exclusive and number == bound):
                wanted = f"{relation} than{'' if is_exclusive else ' or equal to'}"
                yield site.should(number, f"be {wanted} {print_number(bound)}")


def enum_faults(value: Any, choices: list[Any], site: Site) -> Faults:
    """Null is never among the choices, and a fraction is cut to compare it with a whole number."""
    whole = _like(0, value) if type(value) is float else value
    if value is None or not any(same(whole if type(one) is int else value, one) for one in choices):
        listed = (choice if type(choice) is str else print_json(choice) for choice in choices)
        yield site.unsupported(value, listed)


def is_whole(number: float) -> bool:
    """Allows for a rounding error above a positive number."""
    if not abs(number) <= _LARGEST_EXACT:
        return False
    return number == int(number) or (number > 1 and number % 1 / (2 * number) < 1e-9)


def _like(number: float, bound: float) -> float:
    """The server holds a bound as a fraction, and cuts it to compare it with a whole number."""
    bound = float(max(-(10**308), min(bound, 10**308)))
    if type(number) is float:
        return bound
    return int(bound) if abs(bound) < 2**63 else -(2**63)


def _is_multiple(number: float, factor: float) -> bool:
    if type(number) is int:
        return number % factor == 0
    return is_whole(1 / factor * number if factor < 1 else number / factor)
