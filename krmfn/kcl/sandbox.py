"""Permanently sandboxes a Linux process with seccomp and Landlock. It needs no privileges.

The filter lets a process compute and use the descriptors that it has. A call that names a path
waits for a supervisor, because Landlock alone would let `stat` and `readlink` reach any file.
"""

import ctypes
import errno
import os
import struct
import sys
from collections.abc import Iterable

# Each call's number on x86-64 and on AArch64, for which kcl-lib is built.
_Numbers = dict[str, tuple[int, int | None]]
_ALLOWED: _Numbers = {
    "read": (0, 63),
    "write": (1, 64),
    "close": (3, 57),
    "lseek": (8, 62),
    "fstat": (5, 80),
    "getdents64": (217, 61),
    "getcwd": (79, 17),
    "sendmsg": (46, 211),
    "brk": (12, 214),
    "mmap": (9, 222),
    "munmap": (11, 215),
    "mremap": (25, 216),
    "mprotect": (10, 226),
    "madvise": (28, 233),
    "futex": (202, 98),
    "getrandom": (318, 278),
    "clock_gettime": (228, 113),
    "gettimeofday": (96, 169),
    "sched_getaffinity": (204, 123),
    "getpid": (39, 172),
    "gettid": (186, 178),
    "rt_sigreturn": (15, 139),
    "exit_group": (231, 94),
}
# Those that change something are here only so that the supervisor can say what was tried.
_SUPERVISED: _Numbers = {
    "open": (2, None),
    "openat": (257, 56),
    "stat": (4, None),
    "lstat": (6, None),
    "newfstatat": (262, 79),
    "statx": (332, 291),
    "readlink": (89, None),
    "readlinkat": (267, 78),
    "mkdir": (83, None),
    "mkdirat": (258, 34),
    "rmdir": (84, None),
    "unlink": (87, None),
    "unlinkat": (263, 35),
    "rename": (82, None),
    "renameat": (264, 38),
    "renameat2": (316, 276),
    "socket": (41, 198),
}
# The column above, the kernel's AUDIT_ARCH, and the number of seccomp(2).
_MACHINES = {"x86_64": (0, 0xC000003E, 317), "aarch64": (1, 0xC00000B7, 277)}

_LOAD, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_KILL, _REFUSE, _ASK, _ALLOW = 0x80000000, 0x50000 | errno.EACCES, 0x7FC00000, 0x7FFF0000
_SET_MODE_FILTER, _NEW_LISTENER, _SET_NO_NEW_PRIVS = 1, 8, 38
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_READ_FILE, _READ_DIR = 4, 8

_libc = ctypes.CDLL(None, use_errno=True)


def supervised_calls() -> dict[int, str]:
    return _by_number(_SUPERVISED)


def enter(readable: Iterable[str]) -> list[int]:
    """Sandboxes this process. Returns the seccomp listener and its memory, for a supervisor.

    If the kernel does not support a supervisor it returns neither, and no file can be opened.
    Raises OSError if the process is not confined.
    """
    _machine()
    if _libc.prctl(*map(ctypes.c_long, (_SET_NO_NEW_PRIVS, 1, 0, 0, 0))):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    memory = _open_memory()
    _restrict_files(readable)
    if memory is not None:
        try:
            return [_filter(_ASK, _NEW_LISTENER), memory]
        except OSError:  # Such as under gVisor, or where a container's runtime has the listener.
            os.close(memory)
    _filter(_REFUSE, 0)
    return []


def _open_memory() -> int | None:
    """Before Linux 5.5 a supervisor could not let a call go on."""
    major, minor = map(int, os.uname().release.partition("-")[0].split(".")[:2])
    try:
        return os.open("/proc/self/mem", os.O_RDONLY) if (major, minor) >= (5, 5) else None
    except OSError:
        return None


def _restrict_files(readable: Iterable[str]) -> None:
    """Landlock, where the kernel has it, also holds if a link changes after it was checked."""
    try:
        version = _call(_CREATE_RULESET, 0, 0, 1)
    except OSError:
        return
    rights = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(version, 16)) - 1
    ruleset = _call(_CREATE_RULESET, struct.pack("Q", rights), 8, 0)
    for path in readable:
        handle = os.open(path, os.O_PATH)
        allowed = _READ_FILE | _READ_DIR if os.path.isdir(path) else _READ_FILE
        _call(_ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed, handle), 0)
        os.close(handle)
    _call(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _filter(supervised: int, flags: int) -> int:
    """Any call that is not listed is refused: sockets, exec, ptrace, signals, chmod and so on."""
    _, architecture, seccomp = _machine()
    actions = dict.fromkeys(_by_number(_ALLOWED), _ALLOW)
    actions |= dict.fromkeys(_by_number(_SUPERVISED), supervised)
    steps = [(_LOAD, 0, 0, 4), (_JUMP_IF_EQUAL, 1, 0, architecture), (_RETURN, 0, 0, _KILL)]
    steps.append((_LOAD, 0, 0, 0))
    for number, action in actions.items():
        steps += [(_JUMP_IF_EQUAL, 0, 1, number), (_RETURN, 0, 0, action)]
    steps.append((_RETURN, 0, 0, _REFUSE))
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    return _call(seccomp, _SET_MODE_FILTER, flags, program)


def _by_number(calls: _Numbers) -> dict[int, str]:
    column = _machine()[0]
    return {number: name for name, row in calls.items() if (number := row[column]) is not None}


def _machine() -> tuple[int, int, int]:
    system = os.uname()
    if system.sysname != "Linux" or system.machine not in _MACHINES or sys.maxsize < 1 << 32:
        raise OSError(errno.ENOSYS, f"it is {system.sysname} on {system.machine}")
    return _MACHINES[system.machine]


def _call(*arguments: int | bytes) -> int:
    words = (ctypes.c_long(value) if isinstance(value, int) else value for value in arguments)
    if (result := int(_libc.syscall(*words))) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
