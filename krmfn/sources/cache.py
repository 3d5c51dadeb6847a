"""A content-addressed cache of fetched files, with the last result for each address.

trees/HASH/ holds the files, and is hashed again whenever it is used. names/HASH is one line: the
commit or digest of an address, and the hash of its files.
"""

import hashlib
import os
import shutil
import tempfile

from krmfn.core import atomic
from krmfn.core.cache import VARIABLE, directory
from krmfn.core.errors import UsageError
from krmfn.sources import archive
from krmfn.sources.address import Address
from krmfn.sources.failure import SourceError


def find(address: Address) -> tuple[str, str] | None:
    """Returns the commit or digest and the cached folder, or None if it is missing or corrupt."""
    try:
        with open(_name_file(address), encoding="ascii") as file:
            pin, content_hash = file.read().split()
        folder = os.path.join(directory(), "trees", content_hash)
        return (pin, folder) if _hash(archive.read(folder)) == content_hash else None
    except (OSError, ValueError, SourceError):
        return None


def store(address: Address, pin: str, files: archive.FileMap) -> str:
    """Stores the files under the address and under its pinned form. Returns their folder."""
    content_hash = _hash(files)
    folder = os.path.join(directory(), "trees", content_hash)
    try:
        if not os.path.isdir(folder) or _hash(archive.read(folder)) != content_hash:
            _write(files, folder)
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        raise SourceError("the source has a file and a folder with the same name") from None
    except OSError as error:
        message = f"cannot write the cache {directory()}: {error.strerror}; set {VARIABLE}"
        raise UsageError(message) from None
    for alias in {address, address._replace(version=pin)}:
        atomic.write(_name_file(alias), f"{pin} {content_hash}\n")
    return folder


def _write(files: archive.FileMap, folder: str) -> None:
    os.makedirs(os.path.dirname(folder), exist_ok=True)
    with tempfile.TemporaryDirectory(dir=os.path.dirname(folder), prefix=".") as scratch:
        draft = os.path.join(scratch, "tree")
        os.mkdir(draft)
        for path, content in files.items():
            os.makedirs(os.path.join(draft, os.path.dirname(path)), exist_ok=True)
            with open(os.path.join(draft, path), "wb") as file:
                file.write(content)
        shutil.rmtree(folder, ignore_errors=True)
        try:
            os.rename(draft, folder)
        except OSError:
            if not os.path.isdir(folder):  # Otherwise another run has stored the same.
                raise


def _hash(files: archive.FileMap) -> str:
    total = hashlib.sha256()
    for path, content in sorted(files.items()):
        total.update(os.fsencode(path) + b"\0" + hashlib.sha256(content).digest())
    return total.hexdigest()


def _name_file(address: Address) -> str:
    key = hashlib.sha256(str(address._replace(inner="")).encode()).hexdigest()
    return os.path.join(directory(), "names", key)
