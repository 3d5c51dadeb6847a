"""Calls the child process. KCL can read the environment, loop for ever and crash."""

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

# Trusted and confined programs never share a child. A child ends when its stdin closes.
_idle: dict[bool, list[subprocess.Popen[str]]] = {False: [], True: []}


class CrashError(Exception):
    def __init__(self, message: str, fix: str) -> None:
        super().__init__(message)
        self.fix = fix


def allowed_environment() -> dict[str, str]:
    names = os.environ.get(ENVIRONMENT, "").replace(",", " ").split()
    return {name: os.environ[name] for name in names if name in os.environ}


def call(name: str, arguments: Data, access: Access | None, seconds: int) -> Data:
    """With `access` it is confined to that. Raises CrashError.

    A fault of the program is the answer's `err_message`.
    """
    confines = access is not None
    try:
        child = _idle[confines].pop()
    except IndexError:
        child = _started(confines)
    assert child.stdin
    assert child.stdout
    with contextlib.suppress(BrokenPipeError):
        print(json.dumps([name, arguments, access, seconds or 1]), file=child.stdin, flush=True)
    line = child.stdout.readline()
    if not line.endswith("\n"):
        child.communicate()
        raise _crash(child.returncode, seconds)
    _idle[confines].append(child)
    answer: Data = json.loads(line)
    if "returncode" in answer:
        raise _crash(answer["returncode"], seconds)
    return answer


def command(function: str, *arguments: object) -> list[str]:
    """Calls a function of this package in a Python that imports nothing from where it starts."""
    paths = [path for path in sys.path if path and path != os.getcwd()]
    paths.append(os.path.dirname(os.path.dirname(os.path.dirname(__file__))))
    module, _, name = function.partition(".")
    start = (
        "import json, sys; sys.path[:], *arguments = json.loads(sys.argv[1]); "
        f"from krmfn.kcl.{module} import {name}; {name}(*arguments)"
    )
    return [sys.executable, "-I", "-c", start, json.dumps([paths, *arguments])]


def _crash(returncode: int, seconds: int) -> CrashError:
    time, memory = limits.KCL_TIME, limits.KCL_MEMORY
    if returncode == -signal.SIGALRM:
        message = f"the program ran for more than {seconds} seconds"
        return CrashError(message, f"if that is meant, raise {time.variable}")
    message = f"the program crashed, or needed more than {memory.value()} megabytes"
    return CrashError(message, f"look for endless recursion, or raise {memory.variable}")


def _started(confines: bool) -> subprocess.Popen[str]:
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
