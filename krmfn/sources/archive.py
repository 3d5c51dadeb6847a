"""Packs folders, and safely unpacks untrusted archives."""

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

FileMap = dict[str, bytes]  # Each file's content, by its path. It has no links, modes or times.
LINK_SUFFIX = ".krmfn-link"

_Entries = Iterator[tuple[str, bool, IO[bytes] | None]]  # The name, is it special, the content.
_RAISE_LIMITS = f"if that is intended, raise {limits.SIZE.variable} or {limits.FILES.variable}"


def digest(content: bytes) -> str:
    """Returns the content's digest, as `sha256:HEX`."""
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def verify(content: bytes, expected: str, what: str) -> bytes:
    """Returns the content if it has the expected digest. Raises SourceError otherwise."""
    if (actual := digest(content)) != expected:
        fix = "find out who changed it, before you trust the new digest"
        raise SourceError(f"{what} has the digest {actual}, not {expected}", fix)
    return content


def read(folder: str, *, hidden: bool = True) -> FileMap:
    """Reads all files below a folder. Raises SourceError for a symlink."""
    files = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if hidden or name[0] != "."]
        for name in (name for name in (*names, *folders) if hidden or name[0] != "."):
            path = os.path.join(parent, name)
            if os.path.islink(path):
                raise SourceError(f"{path} is a link", "put the file itself there")
            if os.path.isfile(path):
                with open(path, "rb") as file:
                    files[os.path.relpath(path, folder)] = file.read()
    return files


def pack(files: FileMap) -> bytes:
    """Returns a reproducible tar archive: the same files always give the same bytes."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.PAX_FORMAT) as archive:
        for path, content in sorted(files.items()):
            entry = tarfile.TarInfo(path)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def unpack(content: bytes, *, skips_links: bool = False) -> FileMap:
    """Unpacks a tar or zip archive in memory. Raises SourceError, also for a link or a device.

    With `skips_links`, a link becomes an empty file whose name ends in LINK_SUFFIX, and is an error
    only if its folder is used.
    """
    files, remaining = {}, limits.SIZE.value()
    entries = _zip_entries if content.startswith(b"PK\x03\x04") else _tar_entries
    try:
        for count, (name, is_special, file) in enumerate(entries(content), 1):
            if is_special and not skips_links:
                raise not_a_file(name)
            if is_special:
                files[safe_path(name) + LINK_SUFFIX] = b""
            elif file:
                files[safe_path(name)] = body = file.read(remaining + 1)
                remaining -= len(body)
            if remaining < 0 or count > limits.FILES.value():
                raise SourceError("the unpacked archive is too large", _RAISE_LIMITS)
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError):
        raise SourceError("the content is not a readable tar or zip archive") from None
    return files


def safe_path(name: str) -> str:
    """Returns the normalized path. Raises SourceError if it would leave the source's folder."""
    path = os.path.normpath(name)
    if os.path.isabs(path) or path == "." or ".." in name.split("/") or "\0" in path:
        fix = "have the source published again without it"
        raise SourceError(f'the path "{name}" leads out of the source', fix)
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
