"""The difference between two sets of objects, without the values of Secrets."""

import difflib
from collections.abc import Iterator, Sequence
from itertools import takewhile, zip_longest
from typing import Any, NamedTuple

from krmfn.core.data import Data, Path, dig_text, same
from krmfn.core.processes import map_shares
from krmfn.core.text import printable
from krmfn.kube.resource import Resource
from krmfn.kube.secrets import redacted
from krmfn.yaml import writer

Pair = tuple[Resource | None, Resource | None]

_SHARE = 1000  # Pairs. Fewer are compared in less time than it takes to fork.


class Difference(NamedTuple):
    """One field that differs. None stands for a missing value."""

    path: Path  # An entry of a list goes by its name, where all of them have one.
    old: Any
    new: Any


def changed_pairs(before: Sequence[Resource], after: Sequence[Resource]) -> list[Pair]:
    """Returns (before, after) for each object that differs. None stands for a missing one."""
    earlier, later = ({item.identity: item for item in items} for items in (before, after))
    pairs = ((earlier.get(identity), later.get(identity)) for identity in earlier | later)
    return [(old, new) for old, new in pairs if not (old and new and same(old.data, new.data))]


def text(pairs: Sequence[Pair]) -> str:
    """Returns a unified diff of the pairs, with the values of Secrets redacted."""
    return "\n".join(map_shares(_text, pairs, _SHARE))


def _text(pairs: Sequence[Pair]) -> str:
    lines = []
    for old, new in pairs:
        hunks = list(difflib.unified_diff(_lines(old, None), _lines(new, old), lineterm="", n=2))
        lines.append(printable(f"@@ {(new or old or Resource({})).ref} @@"))
        lines += ("  ..." if line.startswith("@@") else line for line in hunks[3:])
    return "\n".join(lines)


def fields(old: Resource, new: Resource) -> list[Difference]:
    """Returns the fields that differ, with the values of Secrets redacted."""
    return list(_differences(redacted(old.data), redacted(new.data, old.data), ()))


def _differences(old: Any, new: Any, path: Path) -> Iterator[Difference]:
    if same(old, new):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), (*path, key))
    elif isinstance(old, list) and isinstance(new, list):
        yield from _list_differences(old, new, path)
    else:
        yield Difference(path, old, new)


def _list_differences(old: list[Any], new: list[Any], path: Path) -> Iterator[Difference]:
    earlier, later = _by_name(old), _by_name(new)
    shared = ([name for name in a if name in b] for a, b in ((earlier, later), (later, earlier)))
    if earlier and later and next(shared) == next(shared):
        yield from _differences(earlier, later, path)
    elif len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _differences(*pair, (*path, index))
    else:
        # What both start and end with did not change.
        start = _shared_start(old, new)
        end = _shared_start(old[start:][::-1], new[start:][::-1])
        gone, added = (side[start : len(side) - end] for side in (old, new))
        for index, pair in enumerate(zip_longest(gone, added), start):
            yield from _differences(*pair, (*path, index))


def _by_name(entries: list[Any]) -> Data:
    """Returns nothing unless each entry has a name of its own."""
    named = {dig_text(entry, "name"): entry for entry in entries}
    return named if len(named) == len(entries) and "" not in named else {}


def _shared_start(old: list[Any], new: list[Any]) -> int:
    return len(list(takewhile(bool, map(same, old, new))))


def _lines(item: Resource | None, earlier: Resource | None) -> list[str]:
    if item is None:
        return []
    data = redacted(item.data, earlier.data if earlier else None)
    return writer.write(_sorted(data), None).splitlines()


def _sorted(value: Any) -> Any:
    """Sorts keys, because a Member and a kustomization render them in different orders."""
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    return list(map(_sorted, value)) if isinstance(value, list) else value
