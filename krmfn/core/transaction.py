"""Writes and removes many files as one step, which a failure or a signal undoes."""

import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from krmfn.core.errors import UsageError

_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")


class Link(NamedTuple):
    target: str


Changes = Mapping[str, bytes | Link | None]  # By path. None removes the file.


def apply(changes: Changes, top: str) -> None:
    """Makes all changes below the folder `top`, or none. Raises UsageError.

    Old files wait in a hidden folder until all is done, so undoing needs no room on the disk.
    Folders that become empty are removed.
    """
    path = top
    with _deferred_signals() as check_signals:
        try:
            with ExitStack() as undo:
                aside = tempfile.mkdtemp(prefix=".krmfn-undo-", dir=top)
                undo.callback(os.rmdir, aside)
                # Removals come last, so that even a process that is killed loses nothing.
                for number, path in enumerate(sorted(changes, key=lambda at: changes[at] is None)):
                    _change(path, changes[path], os.path.join(aside, str(number)), undo)
                    check_signals()
                undo.pop_all()
        except OSError as error:
            raise UsageError(
                f"cannot change {path}: {error.strerror}; nothing is changed"
            ) from None
        shutil.rmtree(aside, ignore_errors=True)
        for folder in sorted({os.path.dirname(path) for path in changes}, reverse=True):
            with suppress(OSError):
                os.removedirs(folder)


def _change(path: str, content: bytes | Link | None, aside: str, undo: ExitStack) -> None:
    if os.path.islink(path) or os.path.isfile(path):
        os.rename(path, aside)
        undo.callback(os.rename, aside, path)
    if content is None:
        return
    _make_folder(os.path.dirname(path), undo)
    if isinstance(content, Link):
        os.symlink(content.target, path)
        undo.callback(os.remove, path)
        return
    with open(path, "xb") as file:
        undo.callback(os.remove, path)
        file.write(content)


def _make_folder(folder: str, undo: ExitStack) -> None:
    if folder and not os.path.isdir(folder):
        _make_folder(os.path.dirname(folder), undo)
        os.mkdir(folder)
        undo.callback(os.rmdir, folder)


@contextmanager
def _deferred_signals() -> Iterator[Callable[[], None]]:
    """Yields a check that raises KeyboardInterrupt. No signal cuts into a step, or its undoing."""
    received: list[int] = []

    def check() -> None:
        if received:
            raise KeyboardInterrupt

    with ExitStack() as handlers:
        is_main = threading.current_thread() is threading.main_thread()
        for number in (getattr(signal, name, None) for name in _SIGNALS if is_main):
            if number and signal.getsignal(number) != signal.SIG_IGN:
                earlier = signal.signal(number, lambda number, _: received.append(number))
                handlers.callback(signal.signal, number, earlier)
        yield check
