"""Resource limits. Each has an environment variable, which works where flags cannot be passed."""

import os
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Place


class Limit(NamedTuple):
    variable: str
    default: int
    unit: str

    def value(self, default: int | None = None) -> int:
        """Returns the variable's value, or the default. Raises UsageError if it is malformed."""
        text = os.environ.get(self.variable)
        if not text:
            return self.default if default is None else default
        if not (text.isascii() and text.isdigit() and len(text) < 19):
            raise UsageError(f"{self.variable} must be a whole number of {self.unit}")
        return int(text)

    def exceeded(self, what: str, place: Place | None) -> InputError:
        """Returns the error to raise. `what` starts the message, such as "the input is"."""
        message = f"{what} more than {self.value():,} {self.unit}"
        fix = f"if that is intended, set {self.variable} to a larger number"
        return InputError(rules.INPUT_LIMIT.found(message, place, fix))


SIZE = Limit("KRMFN_MAX_BYTES", 64 * 1024 * 1024, "bytes")
VALUES = Limit("KRMFN_MAX_VALUES", 3_000_000, "values")
DEPTH = Limit("KRMFN_MAX_DEPTH", 200, "levels")
COPIES = Limit("KRMFN_MAX_COPIED_NODES", 100_000, "nodes")
REVIEW_SIZE = Limit("KRMFN_MAX_REVIEW_BYTES", 8 * 1024 * 1024, "bytes")
FILES = Limit("KRMFN_MAX_FILES", 10_000, "files")
PROCESSES = Limit("KRMFN_MAX_PROCESSES", 8, "processes")
FETCH_TIME = Limit("KRMFN_FETCH_SECONDS", 60, "seconds")
RETRY_TIME = Limit("KRMFN_RETRY_SECONDS", 120, "seconds")
KCL_TIME = Limit("KRMFN_KCL_SECONDS", 10, "seconds")
KCL_MEMORY = Limit("KRMFN_KCL_MEGABYTES", 1024, "megabytes")
CACHE_SIZE = Limit("KRMFN_CACHE_MEGABYTES", 256, "megabytes")

OF_INPUT = (SIZE, VALUES, DEPTH, COPIES, FILES)  # These decide whether a file can be read.


class CopyBudget:
    """Counts what aliases or JSON Patch `copy` add, which can grow exponentially."""

    def __init__(self, what: str) -> None:
        self._what = what
        self._nodes, self._size, self._depth = COPIES.value(), SIZE.value(), DEPTH.value()

    def copy(self, value: object, depth: int, place: Place | None) -> object:
        """Returns a deep copy of `value`, to be inserted `depth` levels down. Raises InputError."""
        self._nodes -= 1
        if self._nodes < 0:
            raise COPIES.exceeded(f"{self._what} add", place)
        if isinstance(value, str):
            self._size -= len(value)
            if self._size < 0:
                raise SIZE.exceeded(f"{self._what} add", place)
        elif isinstance(value, dict | list):
            if depth >= self._depth:
                raise DEPTH.exceeded(f"{self._what} nest the data", place)
            if isinstance(value, list):
                return [self.copy(item, depth + 1, place) for item in value]
            self._size -= sum(map(len, value))
            return {key: self.copy(item, depth + 1, place) for key, item in value.items()}
        return value
