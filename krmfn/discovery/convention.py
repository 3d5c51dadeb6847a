"""The units of a platform repo: each folder of a member, and each Member in a file beside them."""

import os

from krmfn.files.manifests import is_manifest, kustomization_in, read_files
from krmfn.files.tree import Tree
from krmfn.kube import krm_annotations
from krmfn.render.unit import Unit
from krmfn.tenancy import layout
from krmfn.tenancy.expand import is_member


def discover(tree: Tree, root: str) -> list[Unit]:
    """Returns the units of the repo at `root`. Nothing inside a member's folder is read."""
    members = layout.members_path(root)
    units, prefix = [], os.path.join(members, "")
    for name in tree.entries(members) if tree.is_folder(members) else ():
        path = prefix + name
        if tree.is_folder(path):
            units.append(folder_unit(tree, path, name))
        elif is_manifest(name) and name not in krm_annotations.KUSTOMIZATION_FILES:
            units += _file_units(tree, path)
    return units


def folder_unit(tree: Tree, folder: str, name: str = "") -> Unit:
    name = name or os.path.basename(os.path.abspath(tree.on_disk(folder)))
    return Unit(name, folder, "kustomize" if kustomization_in(tree, folder) else "member")


def _file_units(tree: Tree, path: str) -> list[Unit]:
    items, _ = read_files(tree, [path])
    members = list(filter(is_member, items))
    if len(members) > 1 and len(members) == len(items):
        return [Unit(member.name, path, "member", member=member) for member in members]
    # Rendering reads the file, and reports whatever is wrong with it.
    return [Unit(members[0].name if len(members) == 1 else os.path.basename(path), path, "member")]
