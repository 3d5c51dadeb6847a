"""How Go prints and compares the values of a template."""

from decimal import Decimal
from typing import Any


class TemplateError(Exception):
    """Go would fail too."""


class UnsupportedError(Exception):
    """Go may well succeed, with something that this package lacks."""


class _Missing:
    """What a key that a map lacks evaluates to. Unlike nil, it has fields: all are missing."""

    def __bool__(self) -> bool:
        return False


MISSING: Any = _Missing()


def from_json(value: Any) -> Any:
    """Go reads every JSON number as a float."""
    if isinstance(value, dict):
        return {key: from_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(from_json, value))
    return float(value) if type(value) is int else value


def to_json(value: Any) -> Any:
    """Sorts keys and writes whole floats as integers, as Go's encoder does."""
    if isinstance(value, dict):
        return {key: to_json(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return list(map(to_json, value))
    return int(value) if type(value) is float and value.is_integer() else value


def text_of(value: Any) -> str:
    """Formats like `%v`."""
    if isinstance(value, dict):
        return f"map[{' '.join(f'{key}:{text_of(value[key])}' for key in sorted(value))}]"
    if isinstance(value, list):
        return f"[{' '.join(map(text_of, value))}]"
    if isinstance(value, float):
        number = Decimal(repr(value)).normalize()
        if -4 <= number.adjusted() < 6:
            return f"{number:f}"
        return f"{number.scaleb(-number.adjusted()):f}e{number.adjusted():+03d}"
    if isinstance(value, bool):
        return str(value).lower()
    return "<nil>" if value is None else str(value)


def comparable(left: Any, right: Any) -> tuple[Any, Any]:
    if left is not None and right is not None and type(left) is not type(right):
        raise TemplateError("incompatible types for comparison")
    return left, right
