"""Rows as CSV, for a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from krmfn.core.text import escape_ci_commands, printable

# A spreadsheet skips spaces before a formula, and some take the full-width signs for one too.
# Where the list separator is a semicolon, a cell also starts after each of those.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[-=+@\uff0b\uff0d\uff1d\uff20])""")


def dump(rows: Iterable[Sequence[str]]) -> str:
    """Each row is one line, as control characters are escaped. No cell is read as a formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_as_text, row) for row in rows)
    return escape_ci_commands(text.getvalue())


def _as_text(cell: str) -> str:
    return _FORMULA.sub(r"\1'", printable(cell))
