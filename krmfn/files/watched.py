"""Tells whether something that read one revision would have found the same in another."""

import os
from collections.abc import Collection

from krmfn.files.snapshot import Snapshot, parent
from krmfn.files.tree import Parsed, Tree


class WatchedTree:
    """`tree` is a checkout of one of the revisions, and neither may have a link."""

    def __init__(self, tree: Tree, changed: Collection[str], old: Snapshot, new: Snapshot) -> None:
        self.saw_a_change = False
        self._tree = tree
        folders = old.folders ^ new.folders
        files = (path for path in changed if (path in old.blobs) != (path in new.blobs))
        self._changed = {*changed, *folders}
        self._listed_otherwise = {*folders, *map(parent, (*folders, *files))}

    def is_file(self, path: str) -> bool:
        return self._tree.is_file(self._seen(path, self._changed))

    def is_folder(self, path: str) -> bool:
        return self._tree.is_folder(self._seen(path, self._changed))

    def is_link(self, path: str) -> bool:
        return self._tree.is_link(path)

    def entries(self, folder: str) -> list[str]:
        return self._tree.entries(self._seen(folder, self._listed_otherwise))

    def read(self, path: str) -> list[Parsed]:
        return self._tree.read(self._seen(path, self._changed))

    def head(self, path: str) -> str:
        return self._tree.head(self._seen(path, self._changed))

    def label(self, path: str) -> str:
        return self._tree.label(path)

    def real(self, path: str) -> str:
        return self._tree.real(path)

    def on_disk(self, path: str) -> str:
        self.saw_a_change = True  # Another program can read anything.
        return self._tree.on_disk(path)

    def _seen(self, path: str, differing: Collection[str]) -> str:
        normal = os.path.normpath(path)
        if normal in differing or normal.startswith(("/", "..")):
            self.saw_a_change = True
        return path
