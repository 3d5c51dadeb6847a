"""Reads the files and folders that a command is given."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding
from krmfn.discovery import convention
from krmfn.discovery.workloads import own_folder
from krmfn.files.manifests import is_manifest, manifests_below, read_files
from krmfn.files.tree import Tree
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource
from krmfn.render.member import member_files
from krmfn.render.unit import Unit
from krmfn.tenancy import layout, unread
from krmfn.tenancy.expand import is_member


class PathContents(NamedTuple):
    """What some paths hold: the members of a platform repo as units, and the rest as objects."""

    units: Sequence[Unit] = ()
    items: Sequence[Resource] = ()
    is_whole_repo: bool = False


def discover_paths(tree: Tree, paths: Iterable[str]) -> PathContents:
    """Raises InputError with the errors of all files outside the units that cannot be read."""
    units: dict[tuple[str, str], Unit] = {}
    roots, files = [], []

    def take_units(folder: str) -> bool:
        above, root = (os.path.normpath(os.path.join(folder, up)) for up in ("..", "../.."))
        if layout.holds_members(tree, folder) and layout.is_platform_repo(tree, above):
            roots.append(above)
            taken = convention.discover(tree, above)
        elif layout.is_member_folder(tree, folder) and layout.is_platform_repo(tree, root):
            taken = [convention.folder_unit(tree, os.path.normpath(folder))]
        else:
            return False
        units.update({(tree.real(unit.path), unit.name): unit for unit in taken})
        return True

    for path in _existing(tree, paths):
        if not tree.is_folder(path):
            files.append(path)
        elif not take_units(path):
            files += manifests_below(tree, path, skip=take_units)
    items = _read(tree, files)
    return PathContents(list(units.values()), items + _workloads(tree, items, files), bool(roots))


def read_paths(tree: Tree, paths: Iterable[str]) -> list[Resource]:
    """Returns the objects as they are written. Raises InputError for files that cannot be read."""
    files = (
        file
        for path in _existing(tree, paths)
        for file in (manifests_below(tree, path) if tree.is_folder(path) else [path])
    )
    return _read(tree, files)


def misnamed_files(tree: Tree, paths: Iterable[str], known: Iterable[Finding]) -> list[Finding]:
    """Reports the manifests that were not read for their names, unless `known` does already."""
    places = {finding.place for finding in known}
    folders = filter(tree.is_folder, paths)
    findings = (finding for folder in folders for finding in unread.below(tree, folder))
    return [finding for finding in findings if finding.place not in places]


def _existing(tree: Tree, paths: Iterable[str]) -> Iterable[str]:
    for path in map(os.path.normpath, paths):
        if not os.path.exists(tree.on_disk(path)):
            raise UsageError(f"there is no file or folder {path}")
        yield path


def _read(tree: Tree, files: Iterable[str]) -> list[Resource]:
    """Reads each file once. A JSON patch is a list and no object, which is no error."""
    by_real_path: dict[str, str] = {}
    for file in files:
        by_real_path.setdefault(tree.real(file), os.path.normpath(file))
    items, findings = read_files(tree, by_real_path.values())
    patches = krm_annotations.patch_files(items)
    lists = (finding for finding in findings if finding.rule is rules.NOT_AN_OBJECT)
    allowed = {finding for finding in lists if finding.place and finding.place.file in patches}
    if errors := [finding for finding in findings if finding not in allowed]:
        raise InputError(*errors)
    return items


def _workloads(tree: Tree, items: list[Resource], files: list[str]) -> list[Resource]:
    """Returns the objects that lie with a Member outside a repo, and were not named."""
    members = list(filter(is_member, items))
    seen = set(map(tree.real, files)) if members else set()
    workloads: list[Resource] = []
    for member in members:
        folder, name = os.path.split(member.file)
        has_folder = own_folder(tree, member) is not None
        if has_folder:
            beside = member_files(tree, folder, layout.find_root(tree, folder) or folder)
        elif name in layout.MEMBER_FILES:
            paths = (os.path.join(folder, entry) for entry in tree.entries(folder))
            beside = [path for path in paths if is_manifest(path) and tree.is_file(path)]
        else:
            continue
        objects, errors = read_files(tree, [path for path in beside if tree.real(path) not in seen])
        seen.update(map(tree.real, beside))
        if not has_folder:  # The folder may hold any other YAML too.
            objects = [
                item for item in objects if item.kind and krm_annotations.is_deployable(item)
            ]
            errors = [finding for finding in errors if finding.rule is not rules.NOT_AN_OBJECT]
        if errors:
            raise InputError(*errors)
        workloads += objects
    return workloads
