"""Reads the files and folders that a command is given."""

import os
from collections.abc import Iterable

from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding, Place
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource
from krmfn.tenancy import layout, unread, workloads
from krmfn.tenancy.files import (
    MANIFEST_ENDINGS,
    Disk,
    Parsed,
    is_inside,
    manifests_below,
    objects_in,
)

DISK = Disk()


class Cached(Disk):
    """For one pass over many folders that share templates."""

    def __init__(self) -> None:
        super().__init__()
        self._documents: dict[str, list[Parsed]] = {}

    def read(self, path: str) -> list[Parsed]:
        if path not in self._documents:
            self._documents[path] = super().read(path)
        return self._documents[path]


def read_paths(paths: Iterable[str], *, with_workloads: bool) -> list[Resource]:
    """Each file once. Raises InputError with the faults of all files that cannot be read."""
    files: dict[str, str] = {}
    for path in map(os.path.normpath, paths):
        if not os.path.exists(path):
            raise UsageError(f"there is no file or folder {path}")
        for file in manifests_below(DISK, path) if os.path.isdir(path) else [path]:
            files.setdefault(os.path.realpath(file), os.path.normpath(file))
    items, findings = read_files(files.values())
    patches = krm_annotations.patch_files(
        items
    )  # A JSON patch is a list, and no fault of the input.
    findings = [
        found
        for found in findings
        if found.rule is not rules.NOT_AN_OBJECT
        or not found.place
        or found.place.file not in patches
    ]
    for request in [item for item in items if with_workloads and is_request(item)]:
        beside = [file for file in _beside(request) if os.path.realpath(file) not in files]
        files |= {os.path.realpath(file): file for file in beside}
        more, faults = read_files(beside)
        if workloads.own_folder(request) is None:
            more = [item for item in more if item.kind and krm_annotations.is_deployable(item)]
            faults = [found for found in faults if found.rule is not rules.NOT_AN_OBJECT]
        items, findings = items + more, findings + faults
    if findings:
        raise InputError(*findings)
    return items


def left_out(paths: Iterable[str], known: Iterable[Finding]) -> list[Finding]:
    """Of the misnamed manifests that `read_paths` passes over, those with no finding yet."""
    places = {found.place for found in known}
    findings = (
        found for path in paths if os.path.isdir(path) for found in unread.below(DISK, path)
    )
    return [found for found in findings if found.place not in places]


def read_files(files: Iterable[str]) -> tuple[list[Resource], list[Finding]]:
    items: list[Resource] = []
    findings: list[Finding] = []
    for file in files:
        try:
            items += objects_in(DISK, file)
        except InputError as error:
            findings += error.findings
    return items, findings


def is_request(item: Resource) -> bool:
    return item.kind == "Member" and krm_annotations.is_ours(item)


def member_files(folder: str, root: str) -> list[str]:
    """The manifests below a member's folder. Raises InputError for a link that leaves the repo."""
    found = []
    for entry in sorted(os.scandir(folder or "."), key=lambda entry: entry.name):
        path = os.path.join(folder, entry.name)
        if entry.name.startswith("."):
            continue
        if entry.is_symlink() and not (
            entry.is_file() and is_inside(DISK.real(path), DISK.real(root))
        ):
            message = "a link in a member's folder must lead to a file inside the repo"
            raise InputError(rules.OUTSIDE_REPO.found(message, Place(path)))
        if entry.is_dir():
            found += member_files(path, root)
        elif entry.name.lower().endswith(MANIFEST_ENDINGS):
            found.append(path)
    return found


def _beside(request: Resource) -> list[str]:
    folder = workloads.own_folder(request)
    if folder is not None:
        return member_files(folder, layout.find_root(DISK, folder) or folder)
    folder, name = os.path.split(request.file)
    if name not in layout.MEMBER_FILES:
        return []
    paths = (os.path.join(folder, entry) for entry in DISK.entries(folder))
    return [
        path for path in paths if path.lower().endswith(MANIFEST_ENDINGS) and os.path.isfile(path)
    ]
