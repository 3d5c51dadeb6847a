"""Spreads work that keeps a core busy over all cores.

A forked child sees all that its parent has loaded, so only results are copied. multiprocessing
would take longer to import than a run on a few hundred members.
"""

import os
import sys
from collections.abc import Callable, Sequence, Sized
from contextlib import ExitStack, closing, suppress
from contextvars import ContextVar
from typing import Any, BinaryIO, NoReturn, TypeVar

from krmfn.core import limits, rules
from krmfn.core.findings import Rule

Item = TypeVar("Item")
Result = TypeVar("Result")

_SHARES_FOR_A_PROCESS = 16  # A core that is slowed down then takes fewer.
_MOST_SHARES = 256  # Each is named by one byte.
_IS_SPLIT = ContextVar("is_split", default=False)


def map_shares(
    work: Callable[[Sequence[Item]], Result], items: Sequence[Item], least: int
) -> list[Result]:
    """Splits `items` in order, and returns `work` of each share. A process gets `least` or more.

    There is always one share. `work` must have no effect that matters, and a result that can be
    pickled. A share that fails is done again here, in its turn, so errors are raised as usual.
    """
    if (processes := count(items, least)) == 1:
        return [work(items)]
    import pickle

    size = len(items)
    total = min(size, processes * _SHARES_FOR_A_PROCESS, _MOST_SHARES)
    shares = [items[size * at // total : size * (at + 1) // total] for at in range(total)]
    reader, writer = os.pipe()
    with open(writer, "wb") as queue:
        queue.write(bytes(range(total)))

    def take_shares() -> dict[int, Result]:
        done = {}
        with suppress(Exception):
            while taken := os.read(reader, 1):
                done[taken[0]] = work(shares[taken[0]])
        return done

    with ExitStack() as stack:
        stack.callback(os.close, reader)
        stack.callback(_IS_SPLIT.reset, _IS_SPLIT.set(True))  # No core is left for `work` to use.
        children = [stack.enter_context(closing(_Child(take_shares))) for _ in range(processes - 1)]
        done = take_shares()
        for child in children:
            with suppress(EOFError, pickle.UnpicklingError):  # The child has died.
                done |= pickle.load(child.results)
        return [done[at] if at in done else work(share) for at, share in enumerate(shares)]


def count(items: Sized, least: int) -> int:
    """Returns how many processes `map_shares` uses."""
    if len(items) < 2 * least or not _can_fork():
        return 1
    return max(1, min(len(items) // least, limits.PROCESSES.value(), len(os.sched_getaffinity(0))))


class _Child:
    def __init__(self, work: Callable[[], object]) -> None:
        reader, writer = os.pipe()
        self.results = open(reader, "rb")  # noqa: SIM115
        with open(writer, "wb") as pipe:
            try:
                self._id = os.fork()
            except OSError:
                self._id = -1
            if self._id == 0:
                self.results.close()
                _serve(work, pipe)

    def close(self) -> None:
        import signal

        self.results.close()
        if self._id > 0:
            with suppress(OSError):  # If the caller ignores SIGCHLD, the child may be gone.
                os.kill(self._id, signal.SIGKILL)
                os.waitpid(self._id, 0)


def _serve(work: Callable[[], object], pipe: BinaryIO) -> NoReturn:
    try:
        import pickle

        pickler = pickle.Pickler(pipe, pickle.HIGHEST_PROTOCOL)
        pickler.dispatch_table = {Rule: _by_id}
        pickler.dump(work())
        pipe.flush()
    finally:
        os._exit(0)


def _by_id(rule: Rule) -> Any:
    """Rules are compared by identity, so a copy of a registered one will not do."""
    is_registered = rules.BY_ID.get(rule.id) is rule
    return (_registered, (rule.id,)) if is_registered else rule.__reduce_ex__(2)


def _registered(name: str) -> Rule:
    return rules.BY_ID[name]


def _can_fork() -> bool:
    """A child would lack the other threads, and wait for ever on a lock that one of them holds."""
    threading = sys.modules.get("threading")
    has_threads = threading and threading.active_count() > 1
    return sys.platform == "linux" and not (has_threads or _IS_SPLIT.get())
