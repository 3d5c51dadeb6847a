"""Tells which clusters the folders are for, where that matters to their Members."""

import os
from collections.abc import Collection, Container, Sequence

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Place
from krmfn.scaffold.conversion.folders import Folder
from krmfn.tenancy import output_layout
from krmfn.tenancy.platform import Platform


def pinned(folders: Sequence[Folder], unread: Collection[str], platform: Platform) -> list[Folder]:
    """Returns them with the clusters that their Members must name, which are often none.

    `unread` are the paths of the folders that could not be read.
    """
    by_name: dict[str, list[str]] = {}
    for name, path in (
        *((folder.name, folder.path) for folder in folders),
        *((os.path.basename(path), path) for path in unread),
    ):
        by_name.setdefault(name, []).append(path)
    names = {folder.name for folder in folders}
    twins = [paths for name, paths in by_name.items() if len(paths) > 1 and name in names]
    homes = set(filter(None, map(_home_of_clusters, twins)))

    def clusters_of(folder: Folder) -> tuple[str, ...]:
        parts = _parts(folder.path)
        listed = [part for part in parts if part in platform.clusters]
        inferred = [part for index, part in enumerate(parts) if parts[:index] in homes]
        return folder.clusters or tuple(listed[-1:] or inferred[-1:])

    placed = [folder._replace(clusters=clusters_of(folder)) for folder in folders]
    # Where the old path leads to the output, whatever reads it there chooses the cluster.
    moving = {folder.clusters for folder in placed if folder.clusters and not folder.use.forward}
    matters = platform.clusters or twins or len(moving) > 1
    return placed if matters else [folder._replace(clusters=()) for folder in folders]


def names_in(folders: Sequence[Folder]) -> list[str]:
    """Leaves out what cannot name a cluster, such as the address of one that has no name."""
    names = {cluster for folder in folders for cluster in folder.clusters}
    return sorted(name for name in names if not output_layout.why_no_folder(name))


def listed(folder: Folder, known: Container[str]) -> Folder:
    """Raises InputError unless the Platform will have the folder's clusters."""
    if missing := [name for name in folder.clusters if name not in known]:
        message = f"it is for the cluster {missing[0]}, which the Platform does not list"
        fix = "add it to the Platform's `clusters`"
        raise InputError(rules.UNKNOWN_CLUSTER.found(message, Place(folder.path), fix))
    return folder


def _home_of_clusters(paths: Sequence[str]) -> tuple[str, ...] | None:
    """One namespace in several folders is on several clusters. This finds the folder of those."""
    split = list(map(_parts, paths))
    columns = zip(*split, strict=False)
    differing = [index for index, column in enumerate(columns) if len(set(column)) > 1]
    is_parallel = len(differing) == 1 and len(set(map(len, split))) == 1
    return split[0][: differing[0]] if is_parallel else None


def _parts(path: str) -> tuple[str, ...]:
    return (os.curdir, *path.split(os.sep))
