"""Options that several commands share, and how a command's options are filled in.

A command's options are a NamedTuple with one field for each flag. A field whose default is
itself a NamedTuple is a group of flags.
"""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

_Options = TypeVar("_Options", bound=NamedTuple)


class Output(NamedTuple):
    format: str = "text"
    command: str = ""  # For the title of a report.


class ClusterOptions(NamedTuple):
    kubeconfig: str | None = None
    context: str | None = None


def fill(defaults: _Options, values: Mapping[str, object]) -> _Options:
    """Returns `defaults` with each field, in groups too, replaced by the value of its name."""
    return defaults._make(
        fill(default, values) if hasattr(default, "_fields") else values.get(name, default)
        for name, default in zip(defaults._fields, defaults, strict=True)
    )
