"""Finds and reads the manifests in a tree."""

import os
from collections.abc import Callable, Iterable

from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.files.tree import Tree
from krmfn.kube import krm_annotations, stream
from krmfn.kube.resource import Resource

MANIFEST_ENDINGS = (".yaml", ".yml", ".json")


def is_manifest(path: str) -> bool:
    return path.lower().endswith(MANIFEST_ENDINGS)


def objects_in(tree: Tree, path: str) -> list[Resource]:
    """Raises InputError if the file holds anything but objects."""
    return [item for value, spot in tree.read(path) for item in stream.unwrap(value, spot)]


def read_files(tree: Tree, paths: Iterable[str]) -> tuple[list[Resource], list[Finding]]:
    """Returns the objects of the files that can be read, and the errors of the others."""
    items: list[Resource] = []
    findings: list[Finding] = []
    for path in paths:
        try:
            items += objects_in(tree, path)
        except InputError as error:
            findings += error.findings
    return items, findings


def manifests_below(
    tree: Tree, folder: str, skip: Callable[[str], bool] | None = None, above: tuple[str, ...] = ()
) -> list[str]:
    """Returns every YAML and JSON file, except in the folders that `skip` accepts.

    A link back to a folder above is not followed.
    """
    paths = []
    for name in tree.entries(folder):
        path = os.path.join(folder, name)
        if not tree.is_folder(path):
            if is_manifest(name):
                paths.append(path)
        elif (real := tree.real(path)) not in above and not (skip and skip(path)):
            paths += manifests_below(tree, path, skip, (*above, tree.real(folder), real))
    return paths


def kustomization_in(tree: Tree, folder: str) -> str | None:
    prefix = os.path.join(folder, "")
    for name in krm_annotations.KUSTOMIZATION_FILES:
        if tree.is_file(prefix + name):
            return prefix + name
    return None
