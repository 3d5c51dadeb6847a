"""Writes a Git tree to a scratch folder, in which no path or link leads out."""

import os
from collections.abc import Collection, Iterable, Sequence

from krmfn.core.errors import InputError
from krmfn.discovery.members import platform_file
from krmfn.files.manifests import is_manifest
from krmfn.files.snapshot import Snapshot, join, parent, with_folders
from krmfn.files.tree import is_inside
from krmfn.kube.krm_annotations import KUSTOMIZATION_FILES
from krmfn.kube.resource import Resource
from krmfn.tenancy import layout
from krmfn.tenancy.platform import paths_in

PROGRAM_FILES = (".k", "kcl.mod")  # A program can import any other.


def extract(snapshot: Snapshot, paths: Iterable[str], folder: str, root: str) -> list[str]:
    """Writes the files, none executable. Returns the links that it leaves out."""
    os.makedirs(os.path.join(folder, ".git"))  # Where the search for a repo's root ends.
    os.makedirs(os.path.join(folder, root), exist_ok=True)
    safe = [path for path in paths if path not in snapshot.submodules]
    snapshot.store.preload(snapshot.blobs[path] for path in safe)
    for inner in sorted({os.path.dirname(path) for path in safe}):
        os.makedirs(os.path.join(folder, inner), exist_ok=True)
    links = [path for path in safe if path in snapshot.links]
    for path in filter(snapshot.is_file, safe):
        with open(os.path.join(folder, path), "wb") as file:
            file.write(snapshot.read(path))
    # Links come last, so that nothing is written through one.
    for path in links:
        os.symlink(os.fsdecode(snapshot.read(path)), os.path.join(folder, path))
    inside = os.path.realpath(folder)
    leaving = [path for path in links if not _leads_to(os.path.join(folder, path), inside)]
    for path in leaving:
        os.remove(os.path.join(folder, path))
    return leaving


def plain_folders(snapshot: Snapshot, paths: Sequence[str], root: str) -> set[str]:
    """Returns the members' folders that hold only manifests, with their subfolders."""
    members = layout.members_path(root)
    files: dict[str, list[str]] = {}
    for path in paths:
        if path.startswith(f"{members}/") and parent(path) != members:
            files.setdefault(path[: path.index("/", len(members) + 1)], []).append(path)
    plain = (
        path
        for own in files.values()
        if all(is_manifest(path) and snapshot.is_file(path) for path in own)
        for path in own
    )
    return with_folders(map(parent, plain)) - with_folders([members])


def needed_on_disk(
    snapshot: Snapshot, paths: Sequence[str], plain: Collection[str], root: str
) -> Sequence[str]:
    """Leaves out the `plain` folders, unless kustomize, KCL or a link may lead to them."""
    members = layout.members_path(root) + "/"
    if snapshot.links or any(
        path.endswith(PROGRAM_FILES)
        or (path.startswith(members) and path.endswith(KUSTOMIZATION_FILES))
        for path in paths
    ):
        return paths
    return [path for path in paths if parent(path) not in plain]


def needed_for_members(snapshot: Snapshot, root: str, has_members: bool) -> list[str]:
    """Returns the files that the Platform, the templates and the members may read."""
    file = platform_file(snapshot, root)
    text = snapshot.text(file) if file else ""
    if has_members:
        return snapshot.below("." if "../" in text or snapshot.links else root)
    if file is None:
        return []
    try:
        specs = [document["spec"] for document in snapshot.documents(file)]
    except InputError:
        specs = []
    entries = (
        path for spec in specs for path in paths_in(Resource({"spec": spec.data}).at("spec"))
    )
    named = tuple(f"{join(root, entry)}/" for entry in (*entries, layout.TEMPLATES))
    return [
        path
        for path in snapshot.blobs
        if path == file or path.endswith(PROGRAM_FILES) or f"{path}/".startswith(named)
    ]


def needed_of_base(
    old: Sequence[str], new: Sequence[str], changed: Collection[str], root: str
) -> list[str]:
    """Returns the base's files to write. If only Members change, the other members are skipped."""
    members = layout.members_path(root) + "/"

    def unit_of(path: str) -> str | None:
        return path.removeprefix(members).partition("/")[0] if path.startswith(members) else None

    units = set(map(unit_of, changed))
    is_kustomized = any(
        unit_of(path) and path.endswith(KUSTOMIZATION_FILES) for path in (*old, *new)
    )
    if None in units or is_kustomized:
        return list(old)
    return [path for path in old if unit_of(path) in units or not unit_of(path)]


def _leads_to(link: str, inside: str) -> bool:
    return is_inside(os.path.realpath(link), inside) and os.path.exists(link)
