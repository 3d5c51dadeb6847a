"""Runs I/O-bound work on a pool of threads."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_ordered(
    work: Callable[[Item], Result], entries: Iterable[Item], at_once: int = 6
) -> Iterator[Result]:
    """Yields `work(entry)` for each entry, in order. A failure or Ctrl-C cancels the rest."""
    pool = ThreadPoolExecutor(at_once)
    try:
        yield from pool.map(work, entries)
    finally:
        pool.shutdown(cancel_futures=True)
