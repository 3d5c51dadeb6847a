"""Calls KCL in a child process, because it can read the environment, loop for ever or crash."""

import contextlib
import json
import os
import signal
import subprocess
import sys

from krmfn.core import extras, limits
from krmfn.core.data import Data
from krmfn.kcl.access import Access

ENVIRONMENT = "KRMFN_KCL_ENV"

# Trusted and confined programs never share a child, nor does a fork with its parent. A child ends
# when its stdin closes.
_idle_workers: dict[tuple[int, bool], list[subprocess.Popen[str]]] = {}


class CrashError(Exception):
    def __init__(self, message: str, fix: str) -> None:
        super().__init__(message)
        self.fix = fix


def allowed_environment() -> dict[str, str]:
    """Returns the variables that KRMFN_KCL_ENV passes on to trusted programs."""
    names = os.environ.get(ENVIRONMENT, "").replace(",", " ").split()
    return {name: os.environ[name] for name in names if name in os.environ}


def call(name: str, arguments: Data, access: Access | None, seconds: int) -> Data:
    """Calls a method of the runtime, confined to `access` unless that is None.

    Raises CrashError if it crashes or runs for more than `seconds`. An error in the program is the
    response's `err_message`.
    """
    confines = access is not None
    idle = _idle_workers.setdefault((os.getpid(), confines), [])
    try:
        child = idle.pop()
    except IndexError:
        child = _start_worker(confines)
    assert child.stdin
    assert child.stdout
    with contextlib.suppress(BrokenPipeError):
        print(json.dumps([name, arguments, access, seconds or 1]), file=child.stdin, flush=True)
    line = child.stdout.readline()
    if not line.endswith("\n"):
        child.communicate()
        raise _crash_error(child.returncode, seconds)
    idle.append(child)
    response: Data = json.loads(line)
    if "returncode" in response:
        raise _crash_error(response["returncode"], seconds)
    return response


def command(function: str, *arguments: object) -> list[str]:
    """Returns a command that calls a function of this package in an isolated Python.

    That Python imports nothing from the working directory.
    """
    paths = [path for path in sys.path if path and path != os.getcwd()]
    paths.append(os.path.dirname(os.path.dirname(os.path.dirname(__file__))))
    module, _, name = function.partition(".")
    start = (
        "import json, sys; sys.path[:], *arguments = json.loads(sys.argv[1]); "
        f"from krmfn.kcl.{module} import {name}; {name}(*arguments)"
    )
    return [sys.executable, "-I", "-c", start, json.dumps([paths, *arguments])]


def _crash_error(returncode: int, seconds: int) -> CrashError:
    time, memory = limits.KCL_TIME, limits.KCL_MEMORY
    if returncode == -signal.SIGALRM:
        message = f"the program ran for more than {seconds} seconds"
        return CrashError(message, f"if that is intended, raise {time.variable}")
    message = f"the program crashed, or needed more than {memory.value()} megabytes"
    return CrashError(message, f"look for endless recursion, or raise {memory.variable}")


def _start_worker(confines: bool) -> subprocess.Popen[str]:
    extras.require("kcl", "KCL")
    return subprocess.Popen(
        command("worker.serve", limits.KCL_MEMORY.value(), confines),
        env={"TZ": ""} if confines else allowed_environment(),  # UTC, which needs no file.
        cwd=os.sep,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="ascii",
    )
