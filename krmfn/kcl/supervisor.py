"""Makes one call in a confined process of its own, and answers that process's system calls.

The process has one thread and shares no memory, so a path cannot change once it has been read.
"""

import errno
import fcntl
import json
import os
import select
import signal
import socket
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from krmfn.kcl import sandbox
from krmfn.kcl.access import INLINE, Access, is_kcl

_RECEIVE, _SEND, _CONTINUE = 0xC0502100, 0xC0182101, 1  # See seccomp_unotify(2).
_REQUEST, _RESPONSE = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")
_WORKING_DIRECTORY = -100 & 0xFFFFFFFF
_LONGEST_PATH = 4096
_WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_CHANGES = {"mkdir": "create", "rmdir": "delete", "unlink": "delete", "rename": "move"}


class _DeniedError(Exception):
    """Says what the program tried to do."""


def run(work: Callable[[], Any], access: Access, seconds: int) -> Any:
    """Returns the result of `work`, or a mapping with `denied`, `unconfined` or `returncode`."""
    parent_end, child_end = socket.socketpair()
    if (child := os.fork()) == 0:
        _run_confined(work, access, seconds, child_end)
    child_end.close()
    with parent_end:
        _, handles, _, _ = socket.recv_fds(parent_end, 1, 2)
        try:
            if handles:
                text = _supervise(parent_end, handles[0], handles[1], access)
            else:
                with parent_end.makefile("rb") as file:
                    text = file.read()
        except _DeniedError as denial:
            os.kill(child, signal.SIGKILL)
            return {"denied": str(denial)}
        finally:
            for handle in handles:
                os.close(handle)
            parent_end.close()
            code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return {"returncode": code} if code else json.loads(text) | {"has_files": bool(handles)}


def _run_confined(
    work: Callable[[], Any], access: Access, seconds: int, channel: socket.socket
) -> NoReturn:
    try:
        os.dup2(2, 0)
        os.closerange(3, channel.fileno())
        signal.alarm(seconds)
        try:
            handles = sandbox.enter(access.roots)
        except OSError as error:
            channel.sendall(b" " + json.dumps({"unconfined": error.strerror}).encode())
            os._exit(0)
        socket.send_fds(channel, [b" "], handles)
        for handle in handles:
            os.close(handle)
        unsent = memoryview(json.dumps(work()).encode())
        while unsent:
            unsent = unsent[os.write(channel.fileno(), unsent) :]
        os._exit(0)
    finally:
        os._exit(1)


def _supervise(channel: socket.socket, listener: int, memory: int, access: Access) -> bytes:
    """Answers system calls until the process ends, and returns what it wrote."""
    watched = select.poll()
    chunks: list[bytes] = []
    for handle in (channel.fileno(), listener):
        watched.register(handle, select.POLLIN)
    names = sandbox.supervised_calls()
    while True:
        for handle, events in watched.poll():
            if handle == channel.fileno():
                if not (chunk := channel.recv(1 << 20)):
                    return b"".join(chunks)
                chunks.append(chunk)
            elif events & select.POLLIN:
                with suppress(FileNotFoundError):  # Its time ran out during the call.
                    request = fcntl.ioctl(handle, _RECEIVE, bytes(_REQUEST.size))
                    key, _, _, number, _, _, *arguments = _REQUEST.unpack(request)
                    error = _check_syscall(names[number], arguments, memory, access)
                    flags = 0 if error else _CONTINUE
                    fcntl.ioctl(handle, _SEND, _RESPONSE.pack(key, 0, -error, flags))


def _check_syscall(call: str, arguments: list[int], memory: int, access: Access) -> int:
    """Returns 0 to allow the call, or an errno. Raises _DeniedError."""
    if call == "socket":
        raise _DeniedError("use the network")
    has_folder = call.endswith(("at", "at2", "statx")) and call not in ("stat", "lstat")
    folder, address, flags = (arguments if has_folder else [_WORKING_DIRECTORY, *arguments])[:3]
    try:
        path = os.fsdecode(os.pread(memory, _LONGEST_PATH, address).partition(b"\0")[0])
    except (OSError, OverflowError):
        return errno.EFAULT
    opens = call.startswith("open")
    if change := "write" if opens and flags & _WRITES else _CHANGES.get(call.partition("at")[0]):
        raise _DeniedError(f"{change} {path}")
    if not path:  # It is about a descriptor that the process has.
        return 0
    if folder & 0xFFFFFFFF != _WORKING_DIRECTORY and not path.startswith("/"):
        return errno.EACCES
    real = access.resolve(path)
    if real and (access.may_read(real) or not opens):
        return 0
    if path == INLINE or (not opens and _is_routine(call, path, access)):
        return errno.ENOENT
    raise _DeniedError(f"{'read' if opens else 'look for'} {path}")


def _is_routine(call: str, path: str, access: Access) -> bool:
    """KCL resolves each path before it uses it, and tries several places for an import."""
    is_near = not path.startswith("/") or access.covers(os.path.normpath(path))
    return call.startswith("readlink") or is_near or is_kcl(os.path.basename(path))
