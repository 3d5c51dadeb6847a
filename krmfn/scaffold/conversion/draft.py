"""The repo as it would be, so that the engine can render it before anything is written."""

import os

from krmfn.core.transaction import Changes
from krmfn.files.tree import DiskTree, Parsed
from krmfn.yaml import reader, source


class Draft(DiskTree):
    """The files on disk, with changes laid over them. Their paths must be normalised."""

    def __init__(self, changes: Changes) -> None:
        super().__init__()
        self._written = {path: raw for path, raw in changes.items() if isinstance(raw, bytes)}
        self._removed = {path for path, raw in changes.items() if raw is None}
        self._parsed: dict[str, list[Parsed]] = {}
        self._names: dict[str, set[str]] = {}
        for path in self._written:
            folder, name = os.path.split(path)
            while name:
                self._names.setdefault(folder or ".", set()).add(name)
                folder, name = os.path.split(folder)

    def is_file(self, path: str) -> bool:
        path = os.path.normpath(path)
        return path in self._written or (path not in self._removed and super().is_file(path))

    def is_folder(self, path: str) -> bool:
        return os.path.normpath(path) in self._names or super().is_folder(path)

    def entries(self, folder: str) -> list[str]:
        folder = os.path.normpath(folder)
        old = super().entries(folder) if super().is_folder(folder) else []
        new = (name for name in self._names.get(folder, ()) if name[0] != ".")
        kept = (one for one in old if os.path.normpath(f"{folder}/{one}") not in self._removed)
        return sorted({*kept, *new})

    def read(self, path: str) -> list[Parsed]:
        if (raw := self._written.get(os.path.normpath(path))) is None:
            return super().read(path)
        if path not in self._parsed:
            documents = reader.read(source.from_bytes(raw, path))
            self._parsed[path] = [(document.value, document.spot) for document in documents]
        return self._parsed[path]

    def head(self, path: str) -> str:
        raw = self._written.get(os.path.normpath(path))
        return super().head(path) if raw is None else source.decode(raw, "ignore")
