"""A tree of files: a folder on disk, or the files of a kpt package."""

import os
from collections.abc import Iterable
from typing import Any, Protocol

from krmfn.core.errors import UsageError
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource
from krmfn.yaml import reader, source
from krmfn.yaml.document import NodeRef

Parsed = tuple[Any, NodeRef | None]  # A document's value, and its position in the text.

_HEAD_BYTES = 1 << 16


class Tree(Protocol):
    """Paths start at the top of the tree, whatever the working directory is."""

    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def entries(self, folder: str) -> list[str]:
        """Returns the names in a folder, sorted, without the hidden ones."""

    def read(self, path: str) -> list[Parsed]:
        """Returns the documents of a file. Raises InputError if it is not YAML."""

    def head(self, path: str) -> str:
        """Returns the start of a file, to tell quickly whether it is worth parsing."""

    def label(self, path: str) -> str:
        """Returns the name that findings give the file."""

    def real(self, path: str) -> str:
        """Returns the canonical path, with links resolved."""

    def on_disk(self, path: str) -> str:
        """Returns the path to hand to another program."""


class DiskTree:
    """The files below `top`, each parsed once. To see later changes, make a new tree.

    A tree with a `label` is a built-in or fetched template: nothing outside it exists, and the
    label stands for `top` in findings.
    """

    def __init__(self, top: str = "", label: str = "", *, placeholders: bool = False) -> None:
        self.placeholders = placeholders
        self._top, self._label = top, label
        self._documents: dict[str, list[Parsed]] = {}
        self._real_paths: dict[str, str] = {}
        self._folders: set[str] = set()

    def is_file(self, path: str) -> bool:
        return os.path.isfile(self.on_disk(path)) and self._is_visible(path)

    def is_folder(self, path: str) -> bool:
        if path not in self._folders and os.path.isdir(self.on_disk(path) or "."):
            self._folders.add(path)
        return path in self._folders and self._is_visible(path)

    def entries(self, folder: str) -> list[str]:
        try:
            names = os.listdir(self.on_disk(folder) or ".")
        except OSError as error:
            raise UsageError(f"cannot read {folder}: {error.strerror}") from None
        return sorted(name for name in names if name[0] != ".")

    def read(self, path: str) -> list[Parsed]:
        if path not in self._documents:
            file, name = self.on_disk(path), self.label(path)
            documents = reader.read(source.from_file(file, name, placeholders=self.placeholders))
            self._documents[path] = [(document.value, document.spot) for document in documents]
        return self._documents[path]

    def head(self, path: str) -> str:
        try:
            with open(self.on_disk(path), "rb", buffering=0) as file:
                raw = file.read(_HEAD_BYTES)
        except OSError:
            return ""
        return source.decode(raw, "ignore")

    def label(self, path: str) -> str:
        return self._label + os.path.normpath(path) if self._label else path

    def real(self, path: str) -> str:
        if path not in self._real_paths:
            self._real_paths[path] = path if "\0" in path else os.path.realpath(self.on_disk(path))
        return self._real_paths[path]

    def on_disk(self, path: str) -> str:
        return os.path.join(self._top, path) if self._top else path

    def _is_visible(self, path: str) -> bool:
        return not self._label or is_inside(os.path.normpath(path), ".")


class PackageTree:
    """The files that the items of a kpt package came from."""

    def __init__(self, items: Iterable[Resource] = ()) -> None:
        self._files: dict[str, list[Resource]] = {}
        self._folders: dict[str, set[str]] = {".": set()}
        for item in items:
            if not krm_annotations.annotation(item, krm_annotations.PATH):
                continue
            path = self.real(item.file)
            self._files.setdefault(path, []).append(item)
            while path not in (".", os.sep):
                folder = self.real(os.path.dirname(path))
                self._folders.setdefault(folder, set()).add(os.path.basename(path))
                path = folder

    def is_file(self, path: str) -> bool:
        return self.real(path) in self._files

    def is_folder(self, path: str) -> bool:
        return self.real(path) in self._folders

    def entries(self, folder: str) -> list[str]:
        return sorted(name for name in self._folders[self.real(folder)] if name[:1] != ".")

    def read(self, path: str) -> list[Parsed]:
        items = self._files[self.real(path)]
        return [(krm_annotations.stripped(item).data, item.spot) for item in items]

    def head(self, path: str) -> str:
        return repr([item.data for item in self._files[self.real(path)]])

    def label(self, path: str) -> str:
        return path

    def real(self, path: str) -> str:
        return os.path.normpath(path)

    def on_disk(self, path: str) -> str:
        return path


def is_inside(path: str, folder: str) -> bool:
    """Both paths must be of one form: both real, or both normalised and relative to one folder."""
    if folder in ("", "."):
        return not (os.path.isabs(path) or path.split(os.sep, maxsplit=1)[0] == "..")
    return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)
