"""Writes a Git tree to a scratch folder, in which no path or link leads out."""

import os
from collections.abc import Collection, Mapping

from krmfn.core import rules
from krmfn.core.findings import Finding, Place
from krmfn.files.tree import is_inside
from krmfn.kube.krm_annotations import KUSTOMIZATION_FILES
from krmfn.review.git import Blobs
from krmfn.tenancy import layout


def extract(tree: Blobs, contents: Mapping[str, bytes], folder: str, root: str) -> list[Finding]:
    """Writes the files, none executable. Returns an error for each link that it leaves out."""
    os.makedirs(os.path.join(folder, ".git"))  # Where the search for a repo's root ends.
    os.makedirs(os.path.join(folder, root), exist_ok=True)
    unsafe = {"..", ".git", ""}
    safe = {path: blob for path, blob in tree.items() if unsafe.isdisjoint(path.split("/"))}
    for parent in sorted({os.path.dirname(path) for path in safe}):
        os.makedirs(os.path.join(folder, parent), exist_ok=True)
    links = [path for path, blob in safe.items() if blob.is_link]
    for path, blob in safe.items():
        if not blob.is_link:
            with open(os.path.join(folder, path), "wb") as file:
                file.write(contents[blob.id])
    # Links come last, so that nothing is written through one.
    for path in links:
        os.symlink(os.fsdecode(contents[safe[path].id]), os.path.join(folder, path))
    inside = os.path.realpath(os.path.join(folder, root))
    leaving = [path for path in links if not _leads_to(os.path.join(folder, path), inside)]
    for path in leaving:
        os.remove(os.path.join(folder, path))
    message = "this link leads out of the repo, or nowhere"
    return [rules.OUTSIDE_REPO.found(message, Place(path)) for path in leaving]


def needed_of_base(old: Blobs, new: Blobs, changed: Collection[str], root: str) -> Blobs:
    """Returns the base's files to write. If only Members change, the other members are skipped."""
    members = layout.members_path(root) + "/"

    def unit_of(path: str) -> str | None:
        return path.removeprefix(members).partition("/")[0] if path.startswith(members) else None

    units = set(map(unit_of, changed))
    is_kustomized = any(unit_of(path) and path.endswith(KUSTOMIZATION_FILES) for path in old | new)
    if None in units or is_kustomized:
        return old
    return {path: blob for path, blob in old.items() if unit_of(path) in units or not unit_of(path)}


def _leads_to(link: str, inside: str) -> bool:
    return is_inside(os.path.realpath(link), inside) and os.path.exists(link)
