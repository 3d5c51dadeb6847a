"""The data that a merge would delete: in claims, in snapshots, and with a StatefulSet."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.data import format_path
from krmfn.files.manifests import manifests_below, read_files
from krmfn.files.tree import Tree
from krmfn.kube import hooks, volumes
from krmfn.kube.api import BUNDLED_API
from krmfn.kube.before import Before
from krmfn.kube.resource import Resource
from krmfn.render.unit import Deployer, Rendered
from krmfn.review.deployers import argocd, flux
from krmfn.review.plan import Step
from krmfn.review.revision import Revision
from krmfn.tenancy.labels import sync_options

_MUTABLE_WHEN_BOUND = (
    ("spec", "resources", "requests", "storage"),
    ("spec", "volumeAttributesClassName"),
)


class Loss(NamedTuple):
    item: Resource  # Where to look.
    text: str


def of_member(
    base: Revision,
    old: Rendered | None,
    merge: Revision,
    new: Rendered,
    steps: Sequence[Step],
    cluster: str,
) -> Iterator[Loss]:
    """`steps` are its own, and say what its deployer leaves in place."""
    if not new.tenants:  # Argo CD leaves what it has deployed.
        return
    if old and not old.tenants:
        # The cluster has what the unit rendered before it broke, and only its files show that.
        yield from _losses(_as_written(base.tree, old), _as_written(merge.tree, new), steps)
    else:
        yield from _losses(old.deployed(cluster) if old else [], new.deployed(cluster), steps)


def _as_written(tree: Tree, rendered: Rendered) -> list[Resource]:
    folder = rendered.unit.path
    return read_files(tree, manifests_below(tree, folder) if tree.is_folder(folder) else ())[0]


def _losses(
    before: Sequence[Resource], after: Sequence[Resource], steps: Sequence[Step]
) -> Iterator[Loss]:
    """Yields what a sync from `before` to `after` deletes."""
    deployer = next((step.unit.deployer for step in steps), None)
    orphans = {step.item.identity for step in steps if step.action == "orphan"}
    old, new = ({item.identity: item for item in items} for items in (before, after))
    for identity, item in old.items():
        is_kept = identity in new or identity in orphans or is_never_pruned(item)
        if not is_kept and (data := volumes.data_lost_with(item)):
            yield Loss(item, f"{item.kind} {item.name} is deleted, with {data}")
    for identity, item in new.items():
        yield from when_applied(old.get(identity), item, deployer)


def when_applied(
    earlier: Resource | None, item: Resource, deployer: Deployer | None
) -> Iterator[Loss]:
    # The live object's retention policy counts first, and the new one's from then on.
    data = (earlier and volumes.data_lost_with(earlier)) or volumes.data_lost_with(item)
    data = data or ("all its data" if item.is_a("Namespace") else "")
    if data and (why := _why_deleted(earlier, item, deployer)):
        yield Loss(item, f"{item.kind} {item.name} is deleted at sync, with {data}: {why}")
    elif earlier and (claims := _scaled_away(earlier, item)):
        yield Loss(item, f"StatefulSet {item.name} scales down, and deletes the data in {claims}")


def is_never_pruned(live: Resource) -> bool:
    """Argo CD reads this from the object in the cluster, so it must be merged beforehand."""
    return "Prune=false" in sync_options(live)


def _why_deleted(old: Resource | None, new: Resource, deployer: Deployer | None) -> str:
    is_argo = deployer is None or deployer.is_argo
    if hooks.is_hook(new) and (is_argo or (deployer and flux.is_release(deployer))):
        return "it is a hook"
    if new.is_a("Namespace"):  # Argo CD never replaces one.
        return ""
    if is_argo and argocd.is_forced([old, new]):
        if argocd.is_replaced([old, new], deployer):
            return "Force=true with Replace=true recreates it on every sync"
        if old and (fields := _immutable_changes(old, new)):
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
