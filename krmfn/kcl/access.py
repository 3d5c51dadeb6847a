"""What a confined program may read. All paths here are absolute, with symlinks resolved."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

INLINE = "/inline.k"
MANIFEST = "kcl.mod"

_MAX_SYMLINKS = 40


class Access(NamedTuple):
    code: Sequence[str] = ()  # Folders whose KCL files it may read.
    data: Sequence[str] = ()  # Files, and folders whose non-hidden files it may read.

    @property
    def roots(self) -> list[str]:
        return [*self.code, *self.data]

    def covers(self, path: str) -> bool:
        """Returns whether the path is inside one of the granted roots."""
        return any(is_below(path, root) for root in self.roots)

    def may_read(self, path: str) -> bool:
        """Returns whether the program may open the path."""
        if any(is_below(path, root) and not _is_hidden(path, root) for root in self.data):
            return True
        return self.covers(path) and (is_kcl(os.path.basename(path)) or is_package(path))

    def may_see(self, path: str) -> bool:
        """Returns whether the program may stat the path. That includes the roots' parents."""
        if any(is_below(root, path) for root in ("/", *self.roots)):
            return True
        return self.may_read(path) or (self.covers(path) and os.path.isdir(path))

    def resolve(self, path: str) -> str | None:
        """Resolves a path like the kernel. Returns None at a denied step, so `..` leaks nothing."""
        current, steps, links = "/", path.split("/"), 0
        while steps:
            current = os.path.normpath(os.path.join(current, steps.pop(0)))
            if self.covers(current) and os.path.islink(current) and links < _MAX_SYMLINKS:
                target, links = os.readlink(current), links + 1
                current = "/" if target.startswith("/") else os.path.dirname(current)
                steps[:0] = target.split("/")
            elif os.path.islink(current) or not self.may_see(current):
                return None
        return current


def is_below(path: str, folder: str) -> bool:
    """Returns whether the path is the folder itself or inside it."""
    return (path + "/").startswith(folder.rstrip("/") + "/")


def is_kcl(name: str) -> bool:
    return name.endswith(".k") or name in (MANIFEST, "kcl.mod.lock")


def is_package(folder: str) -> bool:
    with suppress(OSError):
        return any(map(is_kcl, os.listdir(folder)))
    return False


def package_root(folder: str) -> str:
    """Returns where KCL looks for imports: the folder of the nearest kcl.mod, or else this one."""
    above = folder
    while not os.path.isfile(os.path.join(above, MANIFEST)):
        if above == "/":
            return folder
        above = os.path.dirname(above)
    return above


def is_dedicated_folder(folder: str, base_folders: Iterable[str]) -> bool:
    """Returns whether the folder exists for the module alone, unlike a working directory."""
    bases = [os.path.realpath(base) for base in base_folders]
    if any(is_below(base, folder) for base in (*bases, os.path.realpath(os.path.expanduser("~")))):
        return False
    if parents := [base for base in bases if base != "/" and is_below(folder, base)]:
        return not all(_is_hidden(folder, base) for base in parents)
    return os.path.isfile(os.path.join(folder, MANIFEST))


def _is_hidden(path: str, root: str) -> bool:
    return "/." in path.removeprefix(root)
