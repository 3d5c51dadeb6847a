"""Reviews what merging the working tree into a base would give."""

import os
import shutil
import tempfile
from collections.abc import Collection

from krmfn.core.errors import InputError, UsageError
from krmfn.core.settings import Settings
from krmfn.files.tree import DiskTree
from krmfn.kube.api import KubeAPI
from krmfn.render.renderers import Progress
from krmfn.review.checkout import extract, needed_of_base
from krmfn.review.comparison import Comparison
from krmfn.review.git import Git
from krmfn.review.revision import Revision
from krmfn.review.summary import summarise
from krmfn.review.verdict import Review
from krmfn.tenancy import layout


def review(
    folder: str,
    base: str,
    may_delete: Collection[str],
    api: KubeAPI,
    settings: Settings,
    progress: Progress | None = None,
) -> Review:
    """`may_delete` names the namespaces that may go. The checkout is left as it is."""
    with tempfile.TemporaryDirectory(prefix="krmfn-") as scratch:
        git = Git(folder, scratch)
        commit = git.commit(base)
        try:
            old, new = git.files(commit), git.files(git.merge(commit))
        except InputError as conflict:
            return Review(conflict.findings)
        changed = {path for path in old | new if old.get(path) != new.get(path)}
        links = [path for path, blob in (*old.items(), *new.items()) if blob.is_link]
        old = old if links else needed_of_base(old, new, changed, git.root)
        contents = git.contents({blob.id for blob in (*old.values(), *new.values())})
        tops = os.path.join(scratch, "base"), os.path.join(scratch, "merge")
        before, after = (
            Revision(DiskTree(top), git.root, settings, extract(blobs, contents, top, git.root))
            for blobs, top in zip((old, new), tops, strict=True)
        )
        if not any(revision.units or revision.platform_file for revision in (before, after)):
            lacks = f"{layout.MEMBERS}/ or platform.yaml"
            raise UsageError(f"{folder} is no platform repo: it has no {lacks}")
        _copy_platform(before, after)
        return summarise(Comparison(before, after, changed, links, api, progress), may_delete)


def _copy_platform(before: Revision, after: Revision) -> None:
    """A kustomization that calls krmfn finds the Platform on disk, and must find the base's."""
    if after.platform_file:
        os.remove(after.tree.on_disk(after.platform_file))
    if (file := before.platform_file) and not before.platform_errors:
        shutil.copyfile(before.tree.on_disk(file), after.tree.on_disk(file))
