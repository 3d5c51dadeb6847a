"""Tables and bars, for a terminal or a log.

Written by hand: a library would add 30 to 240 ms to a 140 ms start.
"""

from collections.abc import Sequence

from krmfn.core.text import printable
from krmfn.kube.quantity import Quantity

_BAR_WIDTH = 20


def table(rows: Sequence[Sequence[str]], indent: str = "") -> list[str]:
    """Returns one line for each row, with the columns aligned."""
    cells = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def bar(used: Quantity, limit: Quantity) -> str:
    """Returns a bar that is full only if nothing is left, and empty only if nothing is used."""
    if limit.nanos <= 0:
        return ("█" if used.nanos else "·") * _BAR_WIDTH + "     "
    filled = min(max(used.nanos * _BAR_WIDTH // limit.nanos, used.nanos > 0), _BAR_WIDTH)
    return f"{'█' * filled}{'░' * (_BAR_WIDTH - filled)} {used.nanos * 100 // limit.nanos:3}%"
