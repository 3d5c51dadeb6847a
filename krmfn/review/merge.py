"""Reviews what merging the working tree into a base would give."""

import os
import shutil
import tempfile
from collections.abc import Collection, Iterable
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Place
from krmfn.core.settings import Settings
from krmfn.discovery.inventory import Inventory, Setting
from krmfn.discovery.members import has_members
from krmfn.engine.cluster import Cluster
from krmfn.files.snapshot import Snapshot, Store
from krmfn.files.tree import DiskTree, is_inside
from krmfn.functions.clusters import Clusters, crds_of
from krmfn.render.remote import Fetcher
from krmfn.render.unit import Progress, tenants_of
from krmfn.repo.working_tree import origin_of
from krmfn.review.checkout import extract, needed_for_members, needed_of_base
from krmfn.review.comparison import Comparison
from krmfn.review.destinations import Destinations
from krmfn.review.git import Git
from krmfn.review.outcome import outcome
from krmfn.review.revision import Revision
from krmfn.review.severities import weighed
from krmfn.review.verdict import Review
from krmfn.tenancy import layout


class Request(NamedTuple):
    folder: str
    base: str
    may_delete: Collection[str] = ()  # The namespaces that may go.
    fetches: bool = False


def review(
    request: Request, cluster: Cluster, settings: Settings, progress: Progress | None = None
) -> Review:
    """The checkout is left as it is."""
    with tempfile.TemporaryDirectory(prefix="krmfn-") as scratch:
        git = Git(request.folder, scratch)
        commit, root, store = git.commit(request.base), git.root, Store(git.contents)
        try:
            old, new = (Snapshot(git.files(tree), store) for tree in (commit, git.merge(commit)))
        except InputError as conflict:
            return Review(conflict.findings)
        changed = {path for path, _ in old.blobs.items() ^ new.blobs.items()}

        is_platform_repo = has_members(old, root) or has_members(new, root)
        old_paths, new_paths = (
            needed_for_members(one, root, is_platform_repo) for one in (old, new)
        )
        if not (has_links := bool(old.links or new.links)):
            old_paths = needed_of_base(old_paths, new_paths, changed, root)
        before = _revision(old, old_paths, os.path.join(scratch, "base"), root, settings)
        after = _revision(new, new_paths, os.path.join(scratch, "merge"), root, settings)
        _copy_platform(before, after)

        origin = origin_of(request.folder, request.base)
        fetcher = Fetcher(settings) if request.fetches else None
        setting = Setting(root, origin, before.platform, {}, fetcher, progress, cluster.name)
        # The base's untouched members were not written out, and are the same as the merge's.
        touched = {path for path in changed if is_inside(path, layout.members_path(root))}
        same = [
            unit for unit in after.units if not any(is_inside(path, unit.path) for path in touched)
        ]
        members = {
            (unit.path, unit.name): unit for unit in (*(() if has_links else same), *before.units)
        }
        base = Inventory(old, setting, list(members.values()))
        merge = Inventory(
            new, setting, after.units, base, None if after.platform_errors else after.platform
        )
        # The base's snapshots count, so that no change can loosen its own check.
        clusters = Clusters(before.repo, cluster, crds_of(after.under(before.platform))[0])
        comparison = Comparison(before, after, changed, (base, merge), progress)
        destinations = Destinations(clusters, base, merge)
        result = outcome(comparison, destinations, request.may_delete, git.untracked)
        everyone = tenants_of([*comparison.old, *comparison.new, *comparison.unaffected])
        return weighed(result, before.platform, everyone)


def _revision(
    snapshot: Snapshot, paths: Iterable[str], top: str, root: str, settings: Settings
) -> Revision:
    own = (layout.MEMBERS, layout.TEMPLATES, *layout.PLATFORM_FILES)
    folders = [os.path.normpath(os.path.join(root, name)) for name in own]
    errors = [
        rules.OUTSIDE_REPO.found("this link leads out of the repo, or nowhere", Place(link))
        for link in extract(snapshot, paths, top, root)
        if any(is_inside(link, folder) for folder in folders)
    ]
    return Revision(DiskTree(top), root, settings, errors)


def _copy_platform(before: Revision, after: Revision) -> None:
    """A kustomization that calls krmfn finds the Platform on disk, and must find the base's."""
    if after.platform_file:
        os.remove(after.tree.on_disk(after.platform_file))
    if (file := before.platform_file) and not before.platform_errors:
        shutil.copyfile(before.tree.on_disk(file), after.tree.on_disk(file))
