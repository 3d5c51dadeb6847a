"""Runs an external program for a fetch, with a timeout."""

import os
import signal
import subprocess
from typing import Any


def run(
    command: list[str], seconds: int, stdin: bytes = b"", **options: Any
) -> subprocess.CompletedProcess[bytes]:
    """Runs the command. After `seconds` it kills the process group and raises TimeoutError."""
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,  # So that its children can be ended with it.
        **options,
    ) as process:
        try:
            out, err = process.communicate(stdin, seconds)
        except BaseException as error:
            os.killpg(process.pid, signal.SIGKILL)
            if isinstance(error, subprocess.TimeoutExpired):
                raise TimeoutError from None
            raise
    return subprocess.CompletedProcess(command, process.returncode, out, err)
