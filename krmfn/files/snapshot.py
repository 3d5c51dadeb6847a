"""The files of one revision of a repo. No path or link leads out of it."""

import bisect
import io
import posixpath
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

from krmfn.yaml import lenient, source

Result = TypeVar("Result")

_MAX_LINKS = 40  # As in Linux.


class Blob(NamedTuple):
    id: str  # Files with the same id have the same content.
    kind: Literal["file", "link", "submodule"] = "file"


Blobs = dict[str, Blob]


class Store:
    """Content by id, and what was parsed from it. Revisions share one, so nothing is read twice."""

    def __init__(self, load: Callable[[set[str]], Mapping[str, bytes]]) -> None:
        self._load = load
        self._contents: dict[str, bytes] = {}
        self.parsed: dict[Hashable, Any] = {}

    def copy(self) -> "Store":
        other = Store(self._load)
        other._contents, other.parsed = dict(self._contents), dict(self.parsed)
        return other

    def preload(self, blobs: Iterable[Blob]) -> None:
        if missing := {blob.id for blob in blobs if blob.id not in self._contents}:
            self._contents.update(self._load(missing))

    def read(self, blob: Blob) -> bytes:
        if blob.id not in self._contents:
            self.preload([blob])
        return self._contents[blob.id]


class Snapshot:
    """Paths are normalised and start at the top, which is ".". `label` names a file in findings."""

    def __init__(self, blobs: Blobs, store: Store, label: Callable[[str], str] = str) -> None:
        self.blobs, self.store, self.label = blobs, store, label
        self._paths = sorted(blobs)
        self.links = {path for path, blob in blobs.items() if blob.kind == "link"}
        self.submodules = {path for path, blob in blobs.items() if blob.kind == "submodule"}

    @cached_property
    def folders(self) -> set[str]:
        found = {"."}
        for path in self._paths:
            while (path := path.rpartition("/")[0]) and path not in found:
                found.add(path)
        return found

    def is_file(self, path: str) -> bool:
        return path in self.blobs and self.blobs[path].kind == "file"

    def is_folder(self, path: str) -> bool:
        return path in self.folders

    def below(self, folder: str) -> list[str]:
        """Returns every file, link and submodule below a folder, sorted."""
        if folder == ".":
            return self._paths
        start, end = (bisect.bisect_left(self._paths, folder + sign) for sign in "/0")
        return self._paths[start:end]

    def inside(self, folder: str) -> list[str]:
        """As `below`, without what is in subfolders."""
        start = 0 if folder == "." else len(folder) + 1
        return [path for path in self.below(folder) if path.find("/", start) < 0]

    def resolve(self, path: str, passed: set[str] | None = None) -> str | None:
        """Returns the path with links followed, or None if it leads out or in a circle.

        `passed` gets each link on the way. A path into a submodule gives the submodule.
        """
        if path.startswith("/"):
            return None
        rest, done, hops = path.split("/")[::-1], list[str](), 0
        while rest:
            name = rest.pop()
            if name == "..":
                if not done:
                    return None
                done.pop()
            elif name not in ("", "."):
                here = "/".join((*done, name))
                if here in self.submodules:
                    return here
                if here not in self.links:
                    done.append(name)
                    continue
                target, hops = self.text(here), hops + 1
                if passed is not None:
                    passed.add(here)
                if target.startswith("/") or hops > _MAX_LINKS:
                    return None
                rest += target.split("/")[::-1]
        return "/".join(done) or "."

    def read(self, path: str) -> bytes:
        return self.store.read(self.blobs[path])

    def text(self, path: str) -> str:
        return source.decode(self.read(path), "replace")

    def source(self, path: str) -> source.Source:
        """Raises InputError if the file is not text, or is too large."""
        return source.from_stream(io.BytesIO(self.read(path)), self.label(path))

    def parse(self, path: str, parser: Callable[["Snapshot", str], Result]) -> Result:
        """Returns `parser(self, path)`, which must depend on that one file alone."""
        key = (parser, path, self.blobs[path].id)
        if key not in self.store.parsed:
            self.store.parsed[key] = parser(self, path)
        result: Result = self.store.parsed[key]
        return result

    def documents(self, path: str) -> list[lenient.Value]:
        """Returns a file's documents as Go programs read them. Raises InputError."""
        return self.parse(path, _documents)


def _documents(snapshot: Snapshot, path: str) -> list[lenient.Value]:
    return [value for value in lenient.documents(snapshot.source(path)) if value.data is not None]


def join(folder: str, *paths: str) -> str:
    return posixpath.normpath(posixpath.join(folder, *paths))


def parent(path: str) -> str:
    return path.rpartition("/")[0] or "."


def ancestors(path: str) -> Iterable[str]:
    """Yields the folders above a path, nearest first."""
    while path != ".":
        yield (path := parent(path))


def with_folders(paths: Iterable[str]) -> set[str]:
    return {folder for path in paths for folder in (path, *ancestors(path))}


def relative(path: str, folder: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{folder}")
