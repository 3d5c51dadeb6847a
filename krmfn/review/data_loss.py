"""The data that a merge would delete: in claims, in snapshots, and with a StatefulSet."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.data import format_path
from krmfn.files.manifests import manifests_below, read_files
from krmfn.files.tree import Tree
from krmfn.kube import volumes
from krmfn.kube.api import BUNDLED_API
from krmfn.kube.before import Before
from krmfn.kube.resource import Resource
from krmfn.render.unit import Rendered
from krmfn.review.revision import Revision
from krmfn.tenancy.labels import is_hook, sync_options

_MUTABLE_WHEN_BOUND = (
    ("spec", "resources", "requests", "storage"),
    ("spec", "volumeAttributesClassName"),
)


class Loss(NamedTuple):
    item: Resource  # Where to look.
    text: str


def of_member(
    base: Revision, old: Rendered | None, merge: Revision, new: Rendered, options: Collection[str]
) -> Iterator[Loss]:
    """`options` are the sync options of its Application."""
    if new.tenant is None:  # Argo CD leaves what it has deployed.
        return
    if old and old.tenant is None:
        # The cluster has what the unit rendered before it broke, and only its files show that.
        yield from _losses(_as_written(base.tree, old), _as_written(merge.tree, new), options)
    else:
        before = old.tenant.deployed if old and old.tenant else []
        yield from _losses(before, new.tenant.deployed, options)


def _as_written(tree: Tree, rendered: Rendered) -> list[Resource]:
    folder = rendered.unit.path
    return read_files(tree, manifests_below(tree, folder) if tree.is_folder(folder) else ())[0]


def _losses(
    before: Sequence[Resource], after: Sequence[Resource], shared_options: Collection[str]
) -> Iterator[Loss]:
    """Yields what a sync from `before` to `after` deletes. `shared_options` are the app's."""
    old, new = ({item.identity: item for item in items} for items in (before, after))
    for identity, item in old.items():
        data = identity not in new and not is_never_pruned(item) and volumes.data_lost_with(item)
        if data:
            yield Loss(item, f"{item.kind} {item.name} is deleted, with {data}")
    for identity, item in new.items():
        yield from when_applied(old.get(identity), item, shared_options)


def when_applied(
    earlier: Resource | None, item: Resource, shared_options: Collection[str]
) -> Iterator[Loss]:
    # The live object's retention policy counts first, and the new one's from then on.
    data = (earlier and volumes.data_lost_with(earlier)) or volumes.data_lost_with(item)
    data = data or ("all its data" if item.is_a("Namespace") else "")
    if data and (why := _why_deleted(earlier, item, shared_options)):
        yield Loss(item, f"{item.kind} {item.name} is deleted at sync, with {data}: {why}")
    elif earlier and (claims := _scaled_away(earlier, item)):
        yield Loss(item, f"StatefulSet {item.name} scales down, and deletes the data in {claims}")


def is_never_pruned(live: Resource) -> bool:
    """Argo CD reads this from the object in the cluster, so it must be merged beforehand."""
    return "Prune=false" in sync_options(live)


def _why_deleted(old: Resource | None, new: Resource, shared_options: Collection[str]) -> str:
    """Argo CD takes a sync option from either object. Force on the Application has no effect."""
    options = {*sync_options(new), *(sync_options(old) if old else ())}
    if is_hook(new):
        return "it is a hook"
    if new.is_a("Namespace"):  # Argo CD never replaces one.
        return ""
    if "Force=true" in options and "Replace=true" in {*options, *shared_options}:
        return "Force=true with Replace=true recreates it on every sync"
    if old and "Force=true" in options and (fields := _immutable_changes(old, new)):
        return f"{', '.join(fields)} cannot change, so Force=true recreates it"
    if (owners := _owners(new)) and owners != (_owners(old) if old else set()):
        return "the garbage collector deletes it when its owner is gone"
    return ""


def _owners(item: Resource) -> set[str]:
    return {owner["uid"].text for owner in item.at("metadata", "ownerReferences")}


def _immutable_changes(old: Resource, new: Resource) -> list[str]:
    """Returns the fields whose change the server refuses, or may. A claim is taken to be bound."""
    if not BUNDLED_API.plural(new):  # A snapshot, whose definition the repo seldom has.
        return ["spec.source"] * (old.at("spec", "source").value != new.at("spec", "source").value)
    paths = [
        finding.field
        for finding in Before([old]).check(new, BUNDLED_API)
        if finding.rule is rules.UPDATE_REFUSED
        or (finding.rule is rules.NEEDS_LIVE_STATE and finding.field not in _MUTABLE_WHEN_BOUND)
    ]
    return [*dict.fromkeys(format_path(path[:2]) for path in paths if path[:1] == ("spec",))]


def _scaled_away(old: Resource, new: Resource) -> str:
    """Taking `replicas` out of a manifest resets it to 1."""
    if not (volumes.deletes_claims(new, "whenScaled") and volumes.has_claims(old)):
        return ""
    then, now = volumes.ordinals(old), volumes.ordinals(new)
    below = range(then.start, min(then.stop, now.start))
    above = range(max(then.start, now.stop), then.stop)
    return ", ".join(volumes.claims_of(old, gone) for gone in (below, above) if gone)
