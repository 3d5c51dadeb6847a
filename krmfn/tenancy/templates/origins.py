"""Gives a value that was filled into a template the Member's line, for the findings about it."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from krmfn.core.data import Path, dig, same
from krmfn.kube.resource import Cause, Credited, Field, Resource


class Filled(NamedTuple):
    path: Path  # In the object or the patch.
    origin: Field  # In the Member.
    value: Any = None  # None if it is the key at `path`.


def credited(before: Resource, after: Resource, filled: Iterable[Filled]) -> Resource:
    """Makes the Member's line the cause of each value."""
    causes: dict[Path, Cause] = {}
    for path, origin, value in filled:
        if path and dig(after.data, *path) is not None and (spot := origin.spot):
            causes.pop(path, None)
            causes[path] = Cause(spot, None if value is None else path)
    return Credited(after, before.data, causes) if causes else after


def credited_through_patch(before: Resource, after: Resource, filled: Sequence[Filled]) -> Resource:
    """A patch has paths of its own, so each value is looked for among what has changed."""
    if not filled or before.data is after.data:
        return after
    changes = _Changes(before.data, after.data)
    landed = (one._replace(path=path) for one in filled for path in changes.landings(one))
    return credited(before, after, landed)


class _Changes:
    """Each value that a patch has made or touched, from the top down."""

    def __init__(self, before: Any, after: Any) -> None:
        self._all = list(_touched(before, after, ()))
        self._by_key: dict[Path, list[int]] = {}
        self._by_value: dict[Hashable, list[int]] = {}
        for index, (path, value) in enumerate(self._all):
            self._by_key.setdefault(path[-1:], []).append(index)
            self._by_value.setdefault(_outline(value), []).append(index)

    def landings(self, filled: Filled) -> Iterator[Path]:
        """Yields the places that have the key or the value, and none that is inside another."""
        candidates = set(self._by_key.get(filled.path[-1:], ()))
        if filled.value is not None:
            candidates.update(self._by_value.get(_outline(filled.value), ()))
        last = None
        for path, value in map(self._all.__getitem__, sorted(candidates)):
            if (last is None or path[: len(last)] != last) and _is_landing(filled, path, value):
                yield (last := path)


def _touched(before: Any, after: Any, at: Path) -> Iterator[tuple[Path, Any]]:
    if before is after:
        return
    yield at, after
    if isinstance(after, dict | list):
        for step, inner in after.items() if isinstance(after, dict) else enumerate(after):
            yield from _touched(dig(before, step), inner, (*at, step))


def _outline(value: Any) -> Hashable:
    """Equal values have the same."""
    return (type(value), len(value)) if isinstance(value, dict | list) else value


def _is_landing(filled: Filled, path: Path, value: Any) -> bool:
    has_key = path[-1:] == filled.path[-1:]
    is_merged = has_key and isinstance(value, dict) and isinstance(filled.value, dict)
    return has_key if filled.value is None else is_merged or same(value, filled.value)
