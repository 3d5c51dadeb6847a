"""Reviews what merging the working tree into a base would give."""

import os
import shutil
import tempfile
from collections.abc import Collection
from contextlib import ExitStack
from copy import deepcopy
from typing import NamedTuple

from krmfn.core import cache
from krmfn.core.errors import InputError
from krmfn.core.settings import Settings
from krmfn.discovery.inventory import Inventory, Setting
from krmfn.discovery.members import has_members
from krmfn.engine.cluster import Cluster
from krmfn.files.partial_checkout import Documents
from krmfn.files.snapshot import Store, with_folders
from krmfn.files.tree import DiskTree
from krmfn.functions.clusters import Clusters, crds_of
from krmfn.render.remote import Fetcher
from krmfn.render.unit import Progress, tenants_of
from krmfn.repo.working_tree import origin_of
from krmfn.review.checkout import needed_for_members, needed_of_base
from krmfn.review.comparison import Comparison
from krmfn.review.destinations import Destinations
from krmfn.review.git import Git
from krmfn.review.narrowing import Narrowing
from krmfn.review.outcome import outcome
from krmfn.review.revision import Revision, check_out
from krmfn.review.severities import weighed
from krmfn.review.verdict import Review
from krmfn.tenancy.platform import Platform


class Request(NamedTuple):
    folder: str
    base: str
    may_delete: Collection[str] = ()  # The namespaces that may go.
    fetches: bool = False
    uses_cache: bool = True


def review(
    request: Request, cluster: Cluster, settings: Settings, progress: Progress | None = None
) -> Review:
    """The checkout is left as it is."""
    with tempfile.TemporaryDirectory(prefix="krmfn-") as scratch, ExitStack() as stack:
        git = Git(request.folder, scratch)
        try:
            old, new = git.revisions(git.commit(request.base))
        except InputError as conflict:
            return Review(conflict.findings)
        if cache.is_among((old.keys() | new.keys()) - git.untracked, git.top):
            # The request may have planted an entry, or a source.
            stack.enter_context(cache.moved_to(os.path.join(scratch, "cache")))
        results = cache.Results(is_on=request.uses_cache)
        stack.callback(results.trim)

        root, origin = git.root, origin_of(request.folder, request.base)
        fetcher = Fetcher(settings) if request.fetches else None
        setting = Setting(root, origin, Platform(), {}, fetcher, progress, cluster.name, results)
        narrowing = Narrowing(old, new, Store(git.contents), root)
        narrowing.leave_out(setting, cluster, settings)
        while True:
            top = tempfile.mkdtemp(dir=scratch)
            comparison, clusters = _compare(narrowing, top, setting, cluster, settings)
            destinations = Destinations(clusters, *comparison.inventories.values())
            result = outcome(comparison, destinations, request.may_delete, git.untracked)
            if not narrowing.take_in(comparison):
                everyone = tenants_of([*comparison.old, *comparison.new, *comparison.unaffected])
                return weighed(result, clusters.platform, everyone)


def _compare(
    narrowing: Narrowing, top: str, setting: Setting, cluster: Cluster, settings: Settings
) -> tuple[Comparison, Clusters]:
    """Writes the two revisions below `top`, finds their units, and renders their members."""
    (old, new), changed, root = narrowing.revisions(), narrowing.changed, setting.root
    is_platform_repo = has_members(old, root) or has_members(new, root)
    old_paths, new_paths = (needed_for_members(one, root, is_platform_repo) for one in (old, new))
    if not (has_links := bool(old.links or new.links)):
        old_paths = needed_of_base(old_paths, new_paths, changed, root)
    documents: Documents = {}
    before = check_out(old, old_paths, os.path.join(top, "base"), root, settings, documents)
    after = check_out(new, new_paths, os.path.join(top, "merge"), root, settings, documents)
    _copy_platform(before, after)
    # The base's snapshots count, so that no change can loosen its own check.
    crds, totals = crds_of(after.under(before.platform))[0], narrowing.totals
    clusters = Clusters(before.repo, cluster._replace(absent=totals), crds)

    origin, absent = deepcopy(setting.origin), len(narrowing.absent)
    setting = setting._replace(
        origin=origin, platform=before.platform, absent=absent, api_of=clusters.api_of
    )
    # The base's untouched members were not written out, and are the same as the merge's.
    touched = with_folders(changed)
    same = [] if has_links else [unit for unit in after.units if unit.path not in touched]
    members = {(unit.path, unit.name): unit for unit in (*same, *before.units)}
    base = Inventory(old, setting, list(members.values()))
    own = None if after.platform_errors else after.platform
    merge = Inventory(new, setting, after.units, base, own)
    return Comparison(before, after, changed, (base, merge), totals, setting.progress), clusters


def _copy_platform(before: Revision, after: Revision) -> None:
    """A kustomization that calls krmfn finds the Platform on disk, and must find the base's."""
    if after.platform_file:
        os.remove(after.tree.on_disk(after.platform_file))
    if (file := before.platform_file) and not before.platform_errors:
        shutil.copyfile(before.tree.on_disk(file), after.tree.on_disk(file))
    if isinstance(after.tree, DiskTree):
        after.tree.forget_listings()
