"""Where templates are read from: the disk, or under kpt the items of the package."""

import os
from collections.abc import Iterable
from typing import Any, Protocol

from krmfn.core.errors import UsageError
from krmfn.kube import krm_annotations, stream
from krmfn.kube.resource import Resource
from krmfn.yaml import reader, source
from krmfn.yaml.document import Spot

MANIFEST_ENDINGS = (".yaml", ".yml", ".json")

Parsed = tuple[Any, Spot | None]

_HEAD_BYTES = 1 << 16


class Files(Protocol):
    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def entries(self, folder: str) -> list[str]:
        """The names in a folder, sorted, without the hidden ones."""

    def read(self, path: str) -> list[Parsed]:
        """The documents of a file."""

    def head(self, path: str) -> str:
        """The ASCII at the start of a file, to tell quickly whether it is worth parsing."""

    def label(self, path: str) -> str:
        """What a finding calls the file."""

    def real(self, path: str) -> str:
        """One spelling for each file."""


class Disk:
    """With `home`, nothing outside it is there, and `label` stands for it in findings."""

    def __init__(self, home: str = "", label: str = "") -> None:
        self._home, self._label = home, label

    def is_file(self, path: str) -> bool:
        return os.path.isfile(path) and self._holds(path)

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path or ".") and self._holds(path)

    def entries(self, folder: str) -> list[str]:
        try:
            return sorted(name for name in os.listdir(folder or ".") if not name.startswith("."))
        except OSError as error:
            raise UsageError(f"cannot read {folder}: {error.strerror}") from None

    def read(self, path: str) -> list[Parsed]:
        documents = reader.read(source.from_file(path, self.label(path)))
        return [(each.value, each.spot) for each in documents]

    def head(self, path: str) -> str:
        try:
            with open(path, "rb", buffering=0) as file:
                return file.read(_HEAD_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
        except OSError:
            return ""

    def label(self, path: str) -> str:
        return self._label + path.removeprefix(self._home)

    def real(self, path: str) -> str:
        return os.path.realpath(path) if "\0" not in path else path

    def _holds(self, path: str) -> bool:
        return not self._home or is_inside(os.path.normpath(path), self._home)


class Package:
    """The files that a kpt package's items came from."""

    def __init__(self, items: Iterable[Resource]) -> None:
        self._files: dict[str, list[Resource]] = {}
        self._folders: dict[str, set[str]] = {".": set()}
        for item in items:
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
        return [
            (krm_annotations.stripped(item).data, item.spot)
            for item in self._files[self.real(path)]
        ]

    def head(self, path: str) -> str:
        return repr([item.data for item in self._files[self.real(path)]])

    def label(self, path: str) -> str:
        return path

    def real(self, path: str) -> str:
        return os.path.normpath(path)


def objects_in(files: Files, path: str) -> list[Resource]:
    return [item for value, spot in files.read(path) for item in stream.unwrap(value, spot)]


def manifests_below(files: Files, folder: str, above: tuple[str, ...] = ()) -> list[str]:
    """Every YAML and JSON file. A link back to a folder above is not followed."""
    found = []
    for name in files.entries(folder):
        path = os.path.join(folder, name)
        if name.lower().endswith(MANIFEST_ENDINGS) and not files.is_folder(path):
            found.append(path)
        elif files.is_folder(path) and (real := files.real(path)) not in above:
            found += manifests_below(files, path, (*above, files.real(folder), real))
    return found


def kustomization_in(files: Files, folder: str) -> str | None:
    paths = (os.path.join(folder, name) for name in krm_annotations.KUSTOMIZATION_FILES)
    return next(filter(files.is_file, paths), None)


def is_inside(path: str, folder: str) -> bool:
    """For two paths that are spelt alike: both real, or both normal and from one place."""
    if folder in ("", "."):
        return not (os.path.isabs(path) or path.split(os.sep, maxsplit=1)[0] == "..")
    return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)
