"""Packs a folder, and unpacks an archive that nobody has vouched for."""

import hashlib
import io
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from krmfn.core import limits
from krmfn.sources.failure import SourceError

FileMap = dict[str, bytes]  # Each file by its path. It has no links, modes or times.

LINK_MARK = ".krmfn-link"

_Entries = Iterator[tuple[str, bool, IO[bytes] | None]]  # The name, is it special, the content.
_TOO_LARGE = f"if that is meant, raise {limits.SIZE.variable} or {limits.FILES.variable}"


def digest(content: bytes) -> str:
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def verified(content: bytes, wanted: str, what: str) -> bytes:
    if (found := digest(content)) != wanted:
        fix = "find out who changed it, before you trust the new digest"
        raise SourceError(f"{what} has the digest {found}, not {wanted}", fix)
    return content


def read(folder: str, *, hidden: bool = True) -> FileMap:
    tree = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if hidden or name[0] != "."]
        for name in (name for name in (*names, *folders) if hidden or name[0] != "."):
            path = os.path.join(parent, name)
            if os.path.islink(path):
                raise SourceError(f"{path} is a link", "put the file itself there")
            if os.path.isfile(path):
                with open(path, "rb") as file:
                    tree[os.path.relpath(path, folder)] = file.read()
    return tree


def packed(tree: FileMap) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.PAX_FORMAT) as archive:
        for path, content in sorted(tree.items()):
            entry = tarfile.TarInfo(path)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def unpacked(content: bytes, *, skips_links: bool = False) -> FileMap:
    """A link is an error. With `skips_links` it leaves a mark, and is one only if it is used."""
    tree, room = {}, limits.SIZE.value()
    entries = _zip_entries if content.startswith(b"PK\x03\x04") else _tar_entries
    try:
        for count, (name, is_special, file) in enumerate(entries(content), 1):
            if is_special and not skips_links:
                raise not_a_file(name)
            if is_special:
                tree[safe_path(name) + LINK_MARK] = b""
            elif file:
                tree[safe_path(name)] = body = file.read(room + 1)
                room -= len(body)
            if room < 0 or count > limits.FILES.value():
                raise SourceError("the archive unpacks to too much", _TOO_LARGE)
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError):
        raise SourceError("the content is no readable tar or zip archive") from None
    return tree


def safe_path(name: str) -> str:
    path = os.path.normpath(name)
    if os.path.isabs(path) or path == "." or ".." in name.split("/") or "\0" in path:
        raise SourceError(f'the path "{name}" leads out of the source', "have it published anew")
    return path


def not_a_file(name: str) -> SourceError:
    return SourceError(f'"{name}" is a link or a device', "publish the source with plain files")


def _tar_entries(content: bytes) -> _Entries:
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        for entry in archive:
            file = archive.extractfile(entry) if entry.isfile() else None
            yield entry.name, not (entry.isfile() or entry.isdir()), file


def _zip_entries(content: bytes) -> _Entries:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for entry in archive.infolist():
            file = None if entry.is_dir() else archive.open(entry)
            yield entry.filename, stat.S_ISLNK(entry.external_attr >> 16), file
