"""The layout of a platform repo."""

import os
from collections.abc import Callable

from krmfn.tenancy.files import Files

PLATFORM_FILES = ("platform.yaml", "platform.yml")
MEMBERS = "members"
MEMBER_FILES = ("member.yaml", "member.yml", "member.json")
EXPECTED_FILES = ("expected.yaml", "expected.txt")
RENDERED = "rendered"
RENDERED_FILE = "krmfn.yaml"


def platform_file(files: Files, folder: str) -> str | None:
    paths = (os.path.normpath(os.path.join(folder, name)) for name in PLATFORM_FILES)
    return next(filter(files.is_file, paths), None)


def is_member_folder(files: Files, folder: str) -> bool:
    return os.path.basename(os.path.dirname(files.real(folder))) == MEMBERS


def find_root(files: Files, start: str) -> str | None:
    """The nearest folder with a platform.yaml, or else the one that holds `members`.

    The search ends at the top of a Git checkout. A member's own folder is never the root, or a
    member could bring its own rules.
    """
    start = os.path.normpath(start)
    holds_members = start if files.is_folder(os.path.join(start, MEMBERS)) else None
    folder, real = start, files.real(start)
    while True:
        git = os.path.join(folder, ".git")
        is_top = files.is_folder(git) or files.is_file(git)
        if is_member_folder(files, folder) and not is_top:
            holds_members = holds_members or os.path.normpath(os.path.join(folder, "..", ".."))
        elif platform_file(files, folder):
            return folder
        above = os.path.dirname(real) or "."
        if is_top or above == real:
            return holds_members
        folder, real = os.path.normpath(os.path.join(folder, "..")), above


def rendered_file(member: str) -> str:
    return f"{RENDERED}/{member}/{RENDERED_FILE}"


def rendered_for(path: str) -> str | None:
    """The member whose generated file this is."""
    parts = path.split("/")
    return parts[1] if len(parts) == 3 and path == rendered_file(parts[1]) else None


def is_in_a_members_folder(path: str, is_file: Callable[[str], bool] | None) -> bool:
    """At any depth. With `is_file` it is a path on disk, and one beside a request counts too."""
    if is_file is None:
        return MEMBERS in path.split(os.sep)[:-1]
    folders = os.path.dirname(os.path.abspath(path))
    beside = (os.path.join(folders, name) for name in MEMBER_FILES)
    return MEMBERS in folders.split(os.sep) or any(map(is_file, beside))


def is_test_case(files: Files, folder: str) -> bool:
    return any(files.is_file(os.path.join(folder, name)) for name in EXPECTED_FILES)
