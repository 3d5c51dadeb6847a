"""A checkout of a revision in which some folders need not be on disk."""

import io
import os
from collections.abc import Collection

from krmfn.files.snapshot import Snapshot, parent
from krmfn.files.tree import HEAD_BYTES, DiskTree, Parsed
from krmfn.yaml import reader, source

Documents = dict[tuple[str, str], list[Parsed]]  # By a file's path and its blob's id.


class PartialCheckout(DiskTree):
    """Reads `folders` from the snapshot, and all else from the disk.

    They must hold no link, and be listed with all their subfolders. Checkouts that share
    `documents` parse a file once if it is the same in both.
    """

    def __init__(
        self, top: str, snapshot: Snapshot, folders: Collection[str], documents: Documents
    ) -> None:
        super().__init__(top)
        self._snapshot, self._in_snapshot, self._shared = snapshot, folders, documents
        self._subfolders: dict[str, list[str]] = {}
        for folder in folders:
            self._subfolders.setdefault(parent(folder), []).append(folder)

    def is_file(self, path: str) -> bool:
        file = self._file(path)
        return self._snapshot.is_file(file) if file else super().is_file(path)

    def is_folder(self, path: str) -> bool:
        if os.path.normpath(path) in self._in_snapshot:
            return True
        return not self._file(path) and super().is_folder(path)

    def is_link(self, path: str) -> bool:
        return not self._file(path) and super().is_link(path)

    def entries(self, folder: str) -> list[str]:
        own = os.path.normpath(folder)
        paths = self._subfolders.get(own, [])
        if own in self._in_snapshot:
            paths, names = paths + self._snapshot.inside(own), []
        else:
            names = super().entries(folder)
        return sorted(name for name in {*names, *map(os.path.basename, paths)} if name[0] != ".")

    def read(self, path: str) -> list[Parsed]:
        if not self._snapshot.is_file(file := self._file(path)):
            return super().read(path)
        if (key := (path, self._snapshot.blobs[file].id)) not in self._shared:
            documents = reader.read(source.from_stream(io.BytesIO(self._snapshot.read(file)), path))
            self._shared[key] = [(document.value, document.spot) for document in documents]
        return self._shared[key]

    def head(self, path: str) -> str:
        if not self._snapshot.is_file(file := self._file(path)):
            return super().head(path)
        return source.decode(self._snapshot.read(file)[:HEAD_BYTES], "ignore")

    def real(self, path: str) -> str:
        if not (path in self._in_snapshot or parent(path) in self._in_snapshot):
            return super().real(path)
        return os.path.normpath(os.path.join(super().real("."), path))

    def _file(self, path: str) -> str:
        """Returns the normalised path if it is directly in one of the folders."""
        path = os.path.normpath(path)
        return path if parent(path) in self._in_snapshot else ""
