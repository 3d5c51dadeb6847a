"""Keeps results between runs, each under a digest of all that it was made from.

Nothing here raises: an entry that is damaged, or cannot be written, costs only time.
"""

import glob
import hashlib
import json
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache

from krmfn.core import bundled, limits

VARIABLE = "KRMFN_CACHE_DIR"
RESULTS = "results"

_ENTRY = re.compile(r"[0-9a-f]{64}(?:\.\w+)?")  # With an ending, it is still being written.
_BLOCK = 4096  # The least that a file takes of a disk.


def directory() -> str:
    """Returns the folder for results and for fetched sources."""
    shared = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.abspath(os.environ.get(VARIABLE) or os.path.join(shared, "krmfn"))


def is_among(paths: Iterable[str], top: str) -> bool:
    """Whether one of a checkout's files is in the cache, or is a link or submodule on the way."""
    from pathlib import Path

    def real(path: Path) -> Path:
        return Path(os.path.realpath(path))  # `resolve` raises for a circle of links.

    def in_checkout(places: Iterable[Path]) -> list[str]:
        inside = (place.relative_to(top) for place in places if place.is_relative_to(top))
        return ["".join(f"{part}/" for part in place.parts).casefold() for place in inside]

    results = Path(directory(), RESULTS)
    steps = in_checkout(real(one.parent) / one.name for one in (results, *results.parents))
    folders = tuple(in_checkout(map(real, (results, results.parent))))
    names = (f"{path}/".casefold() for path in paths) if steps or folders else ()
    return any(name in steps or name.startswith(folders) for name in names)


@contextmanager
def moved_to(folder: str) -> Iterator[None]:
    """Has this process, and each krmfn that it starts, use another folder for a while."""
    usual, os.environ[VARIABLE] = directory(), folder
    try:
        yield
    finally:
        os.environ[VARIABLE] = usual


class Results:
    """A key is plain data. krmfn's own code, its libraries and its limits are added to each."""

    def __init__(self, *, is_on: bool) -> None:
        self.folder = os.path.join(directory(), RESULTS)
        self._most = limits.CACHE_SIZE.value() << 20 if is_on else 0

    def __bool__(self) -> bool:
        return bool(self._most)

    def get(self, key: object) -> bytes | None:
        if not self:
            return None
        name = _name(key)
        try:
            with open(path := os.path.join(self.folder, name), "rb", opener=_open_plain) as file:
                stored = file.read(min(self._most, os.fstat(file.fileno()).st_size)) or b""
        except OSError:
            return None
        checksum, _, content = stored.partition(b"\n")
        if checksum != _checksum(name, content):
            return None
        with suppress(OSError):
            os.utime(path)
        return content

    def put(self, key: object, content: bytes) -> None:
        if len(content) >= self._most:
            return
        name = _name(key)
        with suppress(OSError):
            os.makedirs(self.folder, 0o700, exist_ok=True)
            with suppress(FileExistsError), open(f"{self.folder}/.gitignore", "x") as ignore:
                ignore.write("*\n")
            # The draft removes itself if the disk is full.
            with tempfile.NamedTemporaryFile(dir=self.folder, prefix=f"{name}.") as draft:
                draft.writelines((_checksum(name, content), b"\n", content))
                draft.flush()
                os.replace(draft.name, os.path.join(self.folder, name))

    def trim(self) -> None:
        """Removes the entries that were used longest ago, until the rest fit."""
        found = []
        with suppress(OSError):
            for entry in os.scandir(self.folder) if self else ():
                if _ENTRY.fullmatch(entry.name):
                    with suppress(OSError):  # Another run may have removed it.
                        status = entry.stat(follow_symlinks=False)
                        found.append((status.st_mtime_ns, status.st_size, entry.path))
        total = 0
        for _, size, path in sorted(found, reverse=True):
            if (total := total + max(size, _BLOCK)) > self._most:
                with suppress(OSError):
                    os.remove(path)


NO_RESULTS = Results(is_on=False)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _name(key: object) -> str:
    bounds = [limit.value() for limit in limits.OF_INPUT]
    return digest(json.dumps([_installation(), bounds, key]).encode())


def _checksum(name: str, content: bytes) -> bytes:
    """It covers the name, so that an entry is of no use under another."""
    return digest(name.encode() + content).encode()


def _open_plain(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0))  # A named pipe would never end.


@cache
def _installation() -> str:
    """A version number stays the same from one commit to the next, so the files count."""
    total = hashlib.sha256(sys.version.encode())
    for top in (bundled.PACKAGE, bundled.TEMPLATES, bundled.CATALOG):
        for folder, folders, names in os.walk(top):
            folders[:] = sorted(set(folders) - {"__pycache__"})
            for name in sorted(names):
                with open(os.path.join(folder, name), "rb", buffering=0) as file:
                    total.update(os.fsencode(name) + file.read())
    libraries = (name for path in sys.path for name in glob.glob("*.dist-info", root_dir=path))
    total.update(ascii(sorted(libraries)).encode())
    return total.hexdigest()
