"""Matches the entries of a new list with those of the old one, so that their comments are kept."""

from collections.abc import Callable, Hashable
from typing import Any

from krmfn.core.data import dig_text


def align(old: list[Any], new: list[Any], known: dict[int, int | None]) -> list[int | None]:
    """Returns the old index, or None, for each new entry. `known` holds the certain matches."""
    matches = dict(known)
    for key_of in (id, repr, lambda entry: dig_text(entry, "name")):
        if len(matches) < len(new):
            _pair_by(key_of, old, new, matches)
    # An unmatched entry was changed in place if the slot after its predecessor is still free.
    taken, slot = set(matches.values()), 0
    for index in range(len(new)):
        if index not in matches and slot < len(old) and slot not in taken:
            matches[index] = slot
            taken.add(slot)
        if (match := matches.get(index)) is not None:
            slot = match + 1
    return [matches.get(index) for index in range(len(new))]


def _pair_by(
    key_of: Callable[[Any], Any], old: list[Any], new: list[Any], matches: dict[int, int | None]
) -> None:
    taken = set(matches.values())
    free: dict[Hashable, list[int]] = {}
    for index in reversed(range(len(old))):
        if index not in taken and (key := key_of(old[index])):
            free.setdefault(key, []).append(index)
    for index, value in enumerate(new):
        if free and index not in matches and (candidates := free.get(key_of(value))):
            matches[index] = candidates.pop()
