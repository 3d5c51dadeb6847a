"""A tree of files: a folder on disk, or the files of a kpt package."""

import os
from collections.abc import Iterable, Iterator
from typing import Any, Literal, Protocol

from krmfn.core.errors import UsageError
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource
from krmfn.yaml import reader, source
from krmfn.yaml.document import NodeRef

Parsed = tuple[Any, NodeRef | None]  # A document's value, and its position in the text.

HEAD_BYTES = 1 << 16
_BINARY = getattr(os, "O_BINARY", 0)


class Tree(Protocol):
    """Paths start at the top of the tree, whatever the working directory is."""

    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def is_link(self, path: str) -> bool: ...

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
    """The files below `top`, listed and parsed once. To see later changes, make a new tree.

    A tree with a `label` is a built-in or fetched template: nothing outside it exists, and the
    label stands for `top` in findings.
    """

    def __init__(self, top: str = "", label: str = "", *, placeholders: bool = False) -> None:
        self.placeholders = placeholders
        self._top, self._label = top, label
        self._documents: dict[str, list[Parsed]] = {}
        self._real_paths: dict[str, str] = {}
        self._folders: set[str] = set()
        self._entries: dict[str, list[str]] = {}
        # The plain files and folders that a listing has shown. These need no system call.
        self._listed: dict[str, Literal["file", "folder"]] = {}

    def is_file(self, path: str) -> bool:
        kind = self._listed.get(path)
        is_file = kind == "file" if kind else _is_file(self.on_disk(path))
        return is_file and self._is_visible(path)

    def is_folder(self, path: str) -> bool:
        if kind := self._listed.get(path):
            return kind == "folder" and self._is_visible(path)
        if path not in self._folders and os.path.isdir(self.on_disk(path) or "."):
            self._folders.add(path)
        return path in self._folders and self._is_visible(path)

    def is_link(self, path: str) -> bool:
        return path not in self._listed and os.path.islink(self.on_disk(path))

    def entries(self, folder: str) -> list[str]:
        if folder not in self._entries:
            try:
                self._entries[folder] = self._list(folder)
            except OSError as error:
                raise UsageError(f"cannot read {folder}: {error.strerror}") from None
        return list(self._entries[folder])

    def read(self, path: str) -> list[Parsed]:
        if path not in self._documents:
            file, name = self.on_disk(path), self.label(path)
            documents = reader.read(source.from_file(file, name, placeholders=self.placeholders))
            self._documents[path] = [(document.value, document.spot) for document in documents]
        return self._documents[path]

    def head(self, path: str) -> str:
        try:
            descriptor = os.open(self.on_disk(path), os.O_RDONLY | _BINARY)
            try:
                raw = os.read(descriptor, HEAD_BYTES)
            finally:
                os.close(descriptor)
        except OSError:
            return ""
        return source.decode(raw, "ignore")

    def label(self, path: str) -> str:
        return self._label + os.path.normpath(path) if self._label else path

    def real(self, path: str) -> str:
        if path not in self._real_paths:
            if path in self._listed:
                folder, name = os.path.split(path)
                real = os.path.join(self.real(folder), name)
            else:
                real = path if "\0" in path else os.path.realpath(self.on_disk(path))
            self._real_paths[path] = real
        return self._real_paths[path]

    def on_disk(self, path: str) -> str:
        return os.path.join(self._top, path) if self._top else path

    def forget_listings(self) -> None:
        """For whoever adds or removes a file."""
        self._entries, self._listed = {}, {}

    def forget_documents(self) -> None:
        """Memory that is used again is quicker than new memory."""
        self._documents = {}

    def _list(self, folder: str) -> list[str]:
        names, prefix = [], os.path.join(folder, "")
        with os.scandir(self.on_disk(folder) or ".") as entries:
            for entry in entries:
                if (name := entry.name)[0] == ".":
                    continue
                names.append(name)
                if entry.is_file(follow_symlinks=False):
                    self._listed[prefix + name] = "file"
                elif entry.is_dir(follow_symlinks=False):
                    self._listed[prefix + name] = "folder"
        return sorted(names)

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

    def is_link(self, path: str) -> bool:
        return os.path.islink(path)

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


def _is_file(path: str) -> bool:
    """Most paths that are asked about do not exist, which `access` tells without an exception."""
    try:
        return os.access(path, os.F_OK) and os.path.isfile(path)
    except ValueError:
        return False


def paths_in(tree: Tree, folder: str) -> list[tuple[str, str]]:
    """Returns the name and the normalised path of each entry of a folder."""
    start = os.path.normpath(folder)
    prefix = "" if start == "." else os.path.join(start, "")
    return [(name, prefix + name) for name in tree.entries(folder)]


def folders_around(path: str) -> Iterator[str]:
    """Yields each normalised folder that a normalised path is inside, starting with itself."""
    while True:
        yield path
        parent, separator, name = path.rpartition(os.sep)
        if name in ("", "."):
            return
        if not separator:
            yield from () if name == ".." else (".",)
            return
        path = parent or os.sep


def is_inside(path: str, folder: str) -> bool:
    """Both paths must be of one form: both real, or both normalised and relative to one folder."""
    if folder in ("", "."):
        return not (os.path.isabs(path) or path.split(os.sep, maxsplit=1)[0] == "..")
    return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)
