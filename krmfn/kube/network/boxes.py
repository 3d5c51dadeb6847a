"""Sets of connections. What a rule allows is a box: some sources, some targets and some ports."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from krmfn.kube.network import bits

SOURCES, TARGETS, PORTS = AXES = range(3)

Box = tuple[int, int, int]  # For each axis, a set of samples.


class Region(NamedTuple):
    """A union of boxes, as a tree in which a search skips each part whose bounds it misses."""

    bounds: Box
    parts: Sequence["Region"] = ()


def region(boxes: Iterable[Box]) -> Region:
    # Boxes of one shape stay together, since a wide one would blur the bounds of narrow ones.
    ordered = sorted({*boxes} or {(0, 0, 0)}, key=lambda box: (*map(int.bit_count, box), box))
    level = list(map(Region, ordered))
    while len(level) > 1:
        level = [_joined(level[start : start + 2]) for start in range(0, len(level), 2)]
    return level[0]


def _joined(parts: Sequence[Region]) -> Region:
    one, other = parts[0].bounds, parts[-1].bounds
    return Region((one[0] | other[0], one[1] | other[1], one[2] | other[2]), parts)


def _common(one: Box, other: Box) -> Box:
    return one[0] & other[0], one[1] & other[1], one[2] & other[2]


def extent(boxes: Iterable[Box], other: Region, within: Box, axis: int) -> int:
    """Returns the samples of one axis that take part in a connection which all three have."""
    found = 0
    for box in boxes:
        wanted, pending = _common(box, within), [other]
        while pending:
            bounds, parts = pending.pop()
            if all(common := _common(wanted, bounds)) and common[axis] & ~found:
                pending += parts
                found |= 0 if parts else common[axis]
    return found


def first(boxes: Sequence[Box], other: Region, within: Box) -> list[int] | None:
    """Returns the source, target and port of the first connection that all three have."""
    narrowed = list(within)
    for axis in AXES:
        if not (found := extent(boxes, other, (narrowed[0], narrowed[1], narrowed[2]), axis)):
            return None
        narrowed[axis] = found & -found
    return list(map(bits.lowest, narrowed))
