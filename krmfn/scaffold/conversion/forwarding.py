"""Leaves at a folder's old path what leads to its Member's output, so no deployer must change."""

import os
from collections.abc import Iterator, Sequence

from krmfn.core.data import put
from krmfn.core.transaction import Changes, Link
from krmfn.files.tree import Tree
from krmfn.kube import stream
from krmfn.kube.krm_annotations import KUSTOMIZATION_FILES
from krmfn.render.kustomization import INCLUDES
from krmfn.scaffold.conversion.folders import Folder
from krmfn.scaffold.conversion.members import NewMember
from krmfn.scaffold.conversion.proof import Proven
from krmfn.tenancy import layout
from krmfn.tenancy.platform_repo import PlatformRepo
from krmfn.tenancy.tenant import on_cluster
from krmfn.yaml import writer

_HEAD = {"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization"}


def kept(folder: Folder) -> Folder:
    """Returns it with its path forwarded, for a deployer that the repo does not name."""
    forward = folder.use.forward or ("kustomization" if folder.is_kustomized else "link")
    return folder._replace(use=folder.use._replace(forward=forward))


def is_forwarded(folder: Folder, member: NewMember) -> bool:
    """A folder that becomes the Member's has no room for that. Only its includers can change."""
    return bool(folder.use.includers if folder.path == member.path else folder.use.forward)


def changes(members: Sequence[Proven], repo: PlatformRepo) -> Changes:
    """Includes the output of all the members, as `krmfn build --out` writes it."""
    if not any(is_forwarded(one, member) for member, _ in members for one in member.folders):
        return {}
    root, clusters = repo.root or ".", list(repo.platform.clusters) or [""]
    files: dict[str, bytes | Link] = {}
    moves: dict[str, dict[str, str]] = {}  # For each kustomization, its folders that move.
    for member, rendered in members:
        outputs = {
            cluster: os.path.normpath(
                os.path.join(root, layout.rendered_file(member.name, cluster))
            )
            for cluster in clusters
            if on_cluster(rendered.tenants, cluster)
        }
        files |= {
            path: stream.write(rendered.deployed(one)).encode() for one, path in outputs.items()
        }
        for folder in (folder for folder in member.folders if is_forwarded(folder, member)):
            output = outputs[(*folder.clusters, *outputs)[0]]
            files |= dict(_forward(folder, member, output))
            for includer in folder.use.includers if folder.path == member.path else ():
                moves.setdefault(includer, {})[folder.path] = os.path.dirname(output)
    return files | {path: _relisted(repo.tree, path, moved) for path, moved in moves.items()}


def _forward(folder: Folder, member: NewMember, output: str) -> Iterator[tuple[str, bytes | Link]]:
    if folder.use.forward == "link":
        link = os.path.join(folder.path, layout.RENDERED_FILE)
        yield link, Link(os.path.relpath(output, folder.path))
        return
    published = os.path.dirname(output)
    yield os.path.join(published, KUSTOMIZATION_FILES[0]), _listing(layout.RENDERED_FILE)
    if folder.path != member.path:
        note = f"# The objects come from {os.path.relpath(member.file, folder.path)}.\n"
        text = note.encode() + _listing(os.path.relpath(published, folder.path))
        yield os.path.join(folder.path, KUSTOMIZATION_FILES[0]), text


def _listing(entry: str) -> bytes:
    return writer.write(_HEAD | {"resources": [entry]}, None).encode()


def _relisted(tree: Tree, path: str, moved: dict[str, str]) -> bytes:
    """Returns a kustomization's text with the new paths of its folders."""
    folder, item = os.path.dirname(path) or ".", stream.as_resource(*tree.read(path)[0])
    data = item.data
    for entry in (entry for key in INCLUDES for entry in item.at(key)):
        if new := moved.get(os.path.normpath(os.path.join(folder, entry.text))):
            data = put(data, entry.path, os.path.relpath(new, folder))
    return writer.write(data, item.spot).encode()
