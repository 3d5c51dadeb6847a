"""Writes files atomically."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress

from krmfn.core.errors import UsageError


def write(path: str, text: str, *, executable: bool = False) -> None:
    """Replaces the file in one step, and creates its folders. Raises UsageError."""
    write_all({path: text}, executable=executable)


def write_all(files: Mapping[str, str], *, executable: bool = False) -> None:
    """Replaces no file until all are written beside their places. Raises UsageError."""
    new_folders = {folder for path in files for folder in _missing_parents(path)}
    temporaries: dict[str, str] = {}
    try:
        for path, text in files.items():
            folder, name = os.path.split(path)
            temporaries[path] = temporary = os.path.join(folder, f".{name}.{os.getpid()}")
            os.makedirs(folder or ".", exist_ok=True)
            flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
            with open(os.open(temporary, flags, 0o777 if executable else 0o666), "wb") as file:
                file.write(text.encode(errors="replace"))
        for path, temporary in temporaries.items():
            os.replace(temporary, path)
    except BaseException as error:  # Ctrl-C too.
        _roll_back(temporaries.values(), new_folders)
        if isinstance(error, OSError):
            raise UsageError(f"cannot write {path}: {error.strerror}") from None
        raise


def create(files: Mapping[str, str]) -> None:
    """Creates all the files or none. Raises UsageError if one of them exists already."""
    if existing := [path for path in files if os.path.lexists(path)]:
        raise UsageError(f"nothing is written, so as not to overwrite {', '.join(existing)}")
    new_folders = {folder for path in files for folder in _missing_parents(path)}
    try:
        for path, text in files.items():
            write(path, text)
    except BaseException:
        _roll_back(files, new_folders)
        raise


def _missing_parents(path: str) -> list[str]:
    folder = os.path.dirname(path)
    return [folder, *_missing_parents(folder)] if folder and not os.path.lexists(folder) else []


def _roll_back(files: Iterable[str], folders: Iterable[str]) -> None:
    for path in files:
        with suppress(OSError):
            os.remove(path)
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            os.rmdir(folder)
