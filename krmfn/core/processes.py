"""Spreads work that keeps a core busy over all cores.

A forked child sees all that its parent has loaded, so only results are copied. multiprocessing
would take longer to import than a run on a few hundred members.
"""

import os
import sys
from collections.abc import Callable, Sequence, Sized
from contextlib import ExitStack, closing
from contextvars import ContextVar
from typing import Any, BinaryIO, NoReturn, TypeVar

from krmfn.core import limits, rules
from krmfn.core.findings import Rule

Item = TypeVar("Item")
Result = TypeVar("Result")

_IS_SPLIT = ContextVar("is_split", default=False)


def map_shares(
    work: Callable[[Sequence[Item]], Result], items: Sequence[Item], least: int
) -> list[Result]:
    """Splits `items` in order into shares of at least `least`, and returns `work` of each share.

    There is always one share. `work` must have no effect that matters, and a result that can be
    pickled. The share of a child that fails is done again here, so errors are raised as usual.
    """
    size, shares = len(items), count(items, least)
    first, *rest = (items[size * at // shares : size * (at + 1) // shares] for at in range(shares))
    with ExitStack() as stack:
        if rest:  # The cores are all taken, so `work` does not split its share again.
            stack.callback(_IS_SPLIT.reset, _IS_SPLIT.set(True))
        children = [stack.enter_context(closing(_Child(work, share))) for share in rest]
        return [work(first), *(child.result() for child in children)]


def count(items: Sized, least: int) -> int:
    """Returns how many shares `map_shares` makes."""
    return max(1, min(_cores(), len(items) // least)) if _can_fork() else 1


class _Child:
    def __init__(self, work: Callable[[Any], Any], share: Sequence[object]) -> None:
        self._work, self._share = work, share
        reader, writer = os.pipe()
        self._pipe = open(reader, "rb")  # noqa: SIM115
        with open(writer, "wb") as pipe:
            try:
                self._id = os.fork()
            except OSError:
                self._id = -1
            if self._id == 0:
                self._pipe.close()
                self._serve(pipe)

    def result(self) -> Any:
        import pickle

        try:
            return pickle.load(self._pipe)
        except (EOFError, pickle.UnpicklingError):
            return self._work(self._share)

    def close(self) -> None:
        import signal

        self._pipe.close()
        if self._id > 0:
            os.kill(self._id, signal.SIGKILL)
            os.waitpid(self._id, 0)

    def _serve(self, pipe: BinaryIO) -> NoReturn:
        try:
            import pickle

            pickler = pickle.Pickler(pipe, pickle.HIGHEST_PROTOCOL)
            pickler.dispatch_table = {Rule: _by_id}
            pickler.dump(self._work(self._share))
            pipe.flush()
        finally:
            os._exit(0)


def _by_id(rule: Rule) -> Any:
    """Rules are compared by identity, so a copy of a registered one will not do."""
    is_registered = rules.BY_ID.get(rule.id) is rule
    return (_registered, (rule.id,)) if is_registered else rule.__reduce_ex__(2)


def _registered(name: str) -> Rule:
    return rules.BY_ID[name]


def _cores() -> int:
    return min(limits.PROCESSES.value(), len(os.sched_getaffinity(0)))


def _can_fork() -> bool:
    """A child would lack the other threads, and wait for ever on a lock that one of them holds."""
    threading = sys.modules.get("threading")
    has_threads = threading and threading.active_count() > 1
    return sys.platform == "linux" and not (has_threads or _IS_SPLIT.get())
