"""Keeps two workers from both finding a name free, and both taking it."""

import threading
from collections.abc import Hashable, Iterator, Set
from contextlib import contextmanager


class Locks:
    def __init__(self) -> None:
        self._held: set[Hashable] = set()
        self._released = threading.Condition()

    @contextmanager
    def holding(self, keys: Set[Hashable]) -> Iterator[None]:
        """Waits until all of them are free, so there is no deadlock."""
        with self._released:
            self._released.wait_for(lambda: self._held.isdisjoint(keys))
            self._held |= keys
        try:
            yield
        finally:
            with self._released:
                self._held -= keys
                self._released.notify_all()
