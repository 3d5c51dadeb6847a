"""Gives a value that was filled into a template the Member's line, for the findings about it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from krmfn.core.data import Path, dig, put, same
from krmfn.kube.resource import Cause, Field, Resource


class Filled(NamedTuple):
    path: Path  # In the object or the patch.
    origin: Field  # In the Member.
    value: Any = None  # None if it is the key at `path`.


def credited(before: Resource, after: Resource, filled: Iterable[Filled]) -> Resource:
    """Takes each value back and sets it again, this time with the Member's line as its cause."""
    data = after.data
    for path, origin, value in filled:
        if path and dig(data, *path) is not None:
            without = after.edited(put(data, path, dig(before.data, *path)))
            after = without.edited(data, Cause(origin.spot, None if value is None else path))
    return after


def credited_through_patch(before: Resource, after: Resource, filled: Sequence[Filled]) -> Resource:
    """A patch has paths of its own, so each value is looked for among what has changed."""
    landed = (
        one._replace(path=path)
        for one in filled
        for path in _landings(one, before.data, after.data, ())
    )
    return credited(before, after, landed)


def _landings(filled: Filled, before: Any, after: Any, at: Path) -> Iterator[Path]:
    if before is after:
        return
    has_key = at[-1:] == filled.path[-1:]
    is_merged = has_key and isinstance(after, dict) and isinstance(filled.value, dict)
    if has_key if filled.value is None else is_merged or same(after, filled.value):
        yield at
    elif isinstance(after, dict | list):
        for step, inner in after.items() if isinstance(after, dict) else enumerate(after):
            yield from _landings(filled, dig(before, step), inner, (*at, step))
