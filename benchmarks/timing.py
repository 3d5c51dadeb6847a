"""Whole processes by the wall clock. Sides run in turns, so a busy machine slows them alike."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

# A process inherits the peak memory of the one that starts it, so a small one must do that.
_LAUNCHER = """
import os, sys
_, status, used = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", used.ru_utime + used.ru_stime, used.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Run(NamedTuple):
    seconds: float
    output: str  # Both streams.
    megabytes: float = 0  # Only `usage` measures it.


Job = Callable[[], Run]


def run(*command: str | Path, stdin: Path | None = None, code: int = 0) -> Run:
    with tempfile.TemporaryFile() as output, open(stdin or os.devnull, "rb") as given:
        started, folder = time.perf_counter(), stdin and stdin.parent
        process = subprocess.Popen(command, cwd=folder, stdin=given, stdout=output, stderr=output)
        process.wait()
        seconds = time.perf_counter() - started
        output.seek(0)
        text = output.read().decode()
    require(process.returncode == code, f"{command} ended with {process.returncode}: {text[-500:]}")
    return Run(seconds, text)


def usage(*command: str | Path, code: int = 0) -> Run:
    """Gives the CPU time, children included, and the peak memory of the largest process."""
    done = run(sys.executable, "-S", "-c", _LAUNCHER, *command, code=code)
    output, seconds, kilobytes = done.output.rsplit(maxsplit=2)
    return Run(float(seconds), f"{output}\n", float(kilobytes) / 1024)


def one_after_another(runs: Sequence[Run]) -> Run:
    return Run(sum(one.seconds for one in runs), "---\n".join(one.output for one in runs))


def in_turns(first: Job, second: Job, rounds: int) -> tuple[Run, Run]:
    """Each side's median."""
    pairs = [(first(), second()) for _ in range(rounds)]
    one, other = (
        side[0]._replace(seconds=statistics.median(each.seconds for each in side))
        for side in zip(*pairs, strict=True)
    )
    return one, other


def require(holds: bool, complaint: str) -> None:
    if not holds:
        raise SystemExit(f"the work was not done: {complaint}")


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def head(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|")
