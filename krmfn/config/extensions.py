"""Entry points of installed packages. The lookup is slow, so it runs only for unknown names."""

from functools import cache
from typing import Any

from krmfn.core.errors import UsageError

FUNCTIONS = "krmfn.functions"
RULES = "krmfn.rules"


@cache
def names(group: str) -> list[str]:
    """Returns the sorted names that are registered in an entry point group."""
    from importlib.metadata import entry_points

    return sorted(entry_points(group=group).names)


@cache
def load(group: str, name: str) -> Any:
    """Imports an entry point. Raises UsageError if that fails or two packages register it."""
    from importlib.metadata import entry_points

    first, *others = entry_points(group=group, name=name)
    if others:
        raise UsageError(f"both {first.value} and {others[0].value} register {name}; remove one")
    try:
        return first.load()
    except Exception as error:
        raise UsageError(f"cannot load {name} from {first.value}: {error!r}") from None
