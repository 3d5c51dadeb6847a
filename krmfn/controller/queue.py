"""A work queue of names. A name is queued once, and only one worker has it at a time."""

import heapq
import threading
import time

_FIRST_BACKOFF = 0.25
_MAX_BACKOFF = 300.0


class WorkQueue:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._ready: dict[str, None] = {}
        self._delayed: list[tuple[float, str]] = []  # A heap, which may hold superseded entries.
        self._due: dict[str, float] = {}  # The time of each name's current entry in the heap.
        self._processing: set[str] = set()
        self._failures: dict[str, int] = {}

    def add(self, name: str) -> None:
        with self._changed:
            self._ready[name] = None
            self._changed.notify()

    def take(self, seconds: float) -> str | None:
        """Returns the next name, or None after at most `seconds`. Call `done` for each name."""
        with self._changed:
            if (name := self._next()) is None:
                self._changed.wait(seconds)
                name = self._next()
            return name

    def done(self, name: str, *, failed: bool) -> None:
        """Releases the name. After a failure it is requeued, with exponential backoff per name."""
        with self._changed:
            self._processing.remove(name)
            failures = self._failures.pop(name, 0)
            if failed:
                self._failures[name] = failures + 1
                backoff = min(_FIRST_BACKOFF * 2 ** min(failures, 20), _MAX_BACKOFF)
                self._due[name] = time.monotonic() + backoff
                heapq.heappush(self._delayed, (self._due[name], name))
            self._changed.notify()

    def _next(self) -> str | None:
        while self._delayed and self._delayed[0][0] <= time.monotonic():
            due, delayed = heapq.heappop(self._delayed)
            if self._due.get(delayed) == due:
                del self._due[delayed]
                self._ready[delayed] = None
        name = next((name for name in self._ready if name not in self._processing), None)
        if name is not None:
            del self._ready[name]
            self._processing.add(name)
        return name
