"""A line on the terminal that says what a long run is doing.

A timer's signal draws it, since a process with threads cannot fork. A child has no timer, and so
never draws. The line is the signal's handler, which is how the rest of the program finds it.
"""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType

_STDERR = 2
_DELAY, _INTERVAL = 1.0, 0.2  # In seconds.
_BAR = 20

# The phase is that of the first of these on the stack, so no step has to announce itself.
_PHASES = {
    "live.readiness": "waiting for the cluster",
    "live": "asking the cluster",
    "pull_request": "asking the Git host",
    "sources.resolver": "fetching",
    "sources.oci": "asking the registry",
    "report": "writing",
    "review.presentation": "writing",
    "yaml.writer": "writing",
    "repo.output": "writing",
    "repo.cases": "testing",
    "review.git": "reading from Git",
    "review.survey": "reading members",
    "repo.shares": "building",
    "render": "rendering",
    "engine": "checking",
    "kcl": "running KCL",
    "discovery": "reading",
    "review.outcome": "planning",
    "scaffold.conversion": "converting",
    "kube.patches": "patching",
    "yaml": "reading",
    "kube.admission": "simulating",
    "kube.network": "tracing connections",
    "files": "reading",
}


class _Line:
    def __init__(self) -> None:
        self.done = self.total = self.pauses = 0
        self.started = self.last_output = time.monotonic()
        self._process, self._drawn = os.getpid(), 0

    def __call__(self, _: int, frame: FrameType | None) -> None:
        now = time.monotonic()
        if self.pauses or now < self.last_output + _DELAY or not _is_in_foreground():
            return
        parts, done, total = [_phase(frame)], self.done, self.total
        if done < total:
            parts += (("█" * (_BAR * done // total)).ljust(_BAR, "░"), f"{done} of {total},")
        self._draw(f"{' '.join(parts)} {int(now - self.started)} s")

    def clear(self) -> None:
        if self._drawn and os.getpid() == self._process:
            self._drawn += len("^C")  # The terminal may have echoed it.
            self._draw("")

    def _draw(self, text: str) -> None:
        with suppress(OSError):  # A terminal that has gone must not end the run.
            width = (os.get_terminal_size(_STDERR).columns or 80) - 1  # A full line would wrap.
            padded, self._drawn = text.ljust(self._drawn)[:width], len(text)
            os.write(_STDERR, (f"\r{padded}" if text else f"\r{padded}\r").encode())


@contextmanager
def shown() -> Iterator[None]:
    """Shows the line, if stderr is a terminal, whenever nothing has been printed for a second."""
    if not os.isatty(_STDERR):
        yield
        return
    import signal

    earlier = signal.signal(signal.SIGALRM, line := _Line())
    signal.setitimer(signal.ITIMER_REAL, _DELAY, _INTERVAL)
    try:
        yield
    finally:
        stop()
        line.clear()
        signal.signal(signal.SIGALRM, earlier)


def stop() -> None:
    """Ends it for the rest of the run."""
    if line := _line():
        import signal

        line.pauses += 1
        signal.setitimer(signal.ITIMER_REAL, 0)
        line.clear()


@contextmanager
def paused() -> Iterator[None]:
    """Leaves the terminal to the caller, to print or to wait for input. The clock stops."""
    if (line := _line()) is None:
        yield
        return
    line.pauses += 1
    began = time.monotonic()
    line.clear()
    try:
        yield
    finally:
        line.last_output = time.monotonic()
        line.started += line.last_output - began
        line.pauses -= 1


def counter() -> Callable[[int, int], None]:
    """Returns a callback for how many are done, and of how many. Until all are, there is a bar."""
    line = _line()

    def count(done: int, total: int) -> None:
        if line:
            line.done, line.total = done, total

    return count


def _line() -> _Line | None:
    if not os.isatty(_STDERR):
        return None
    import signal

    handler = signal.getsignal(signal.SIGALRM)
    return handler if isinstance(handler, _Line) else None


def _phase(frame: FrameType | None) -> str:
    modules = set()
    while frame:
        modules.add(f"{frame.f_globals.get('__name__')}.")
        frame = frame.f_back
    for package, name in _PHASES.items():
        if any(module.startswith(f"krmfn.{package}.") for module in modules):
            return name
    return "working"


def _is_in_foreground() -> bool:
    """A job in the background would draw over the shell's prompt."""
    try:
        return os.tcgetpgrp(_STDERR) == os.getpgrp()
    except OSError:  # The terminal has no job control for this process.
        return True
