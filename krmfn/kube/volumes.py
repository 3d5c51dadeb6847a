"""Which objects hold data that cannot be restored from manifests."""

from collections.abc import Iterable

from krmfn.core.words import format_list
from krmfn.kube.resource import Resource

CLAIM = "PersistentVolumeClaim"

_SNAPSHOTS = "snapshot.storage.k8s.io"
# What a claim's older field `dataSource` can name.
DATA_SOURCES = (("", CLAIM), (_SNAPSHOTS, "VolumeSnapshot"))
_HOLDERS = (
    ("", CLAIM),
    ("", "PersistentVolume"),
    (_SNAPSHOTS, "VolumeSnapshot"),
    (_SNAPSHOTS, "VolumeSnapshotContent"),
)


def data_lost_with(item: Resource) -> str:
    """Describes what deleting the object loses, such as `its data (5Gi)`. Empty if nothing."""
    if (item.group, item.kind) in _HOLDERS:
        spec = item.at("spec")
        size = spec["resources"]["requests"]["storage"] or spec["capacity"]["storage"]
        return f"its data ({size.value})" if size else "its data"
    if not deletes_claims(item, "whenDeleted"):
        return ""
    if pods := ordinals(item):
        return f"the data in {claims_of(item, pods)}"
    # Scaled to zero, it still owns the claims that its pods had.
    return "" if deletes_claims(item, "whenScaled") else f"the data in {claims_of(item, None)}"


def all_data_in(items: Iterable[Resource]) -> list[str]:
    """Names the claims and snapshots of these objects, regardless of retention policies."""
    return [
        claims_of(item, ordinals(item)) if has_claims(item) else item.name
        for item in items
        if has_claims(item) or (item.group, item.kind) in _HOLDERS
    ]


def has_claims(item: Resource) -> bool:
    return item.is_a("StatefulSet", "apps") and bool(item.at("spec", "volumeClaimTemplates"))


def deletes_claims(item: Resource, event: str) -> bool:
    """Whether it is a StatefulSet that deletes its claims `whenDeleted`, or `whenScaled`."""
    policy = item.at("spec", "persistentVolumeClaimRetentionPolicy", event)
    return has_claims(item) and policy.text == "Delete"


def ordinals(stateful_set: Resource) -> range:
    spec = stateful_set.at("spec")
    start = spec["ordinals"]["start"].number
    return range(start, start + spec["replicas"].number_or(1))


def claims_of(stateful_set: Resource, pods: range | None) -> str:
    """Names the claims of these pods, such as `data-db-0 to data-db-2`, or else `data-db-*`."""
    ends = dict.fromkeys((pods[0], pods[-1]) if pods else ("*",))
    templates = stateful_set.at("spec", "volumeClaimTemplates")
    starts = (f"{template['metadata']['name'].text}-{stateful_set.name}" for template in templates)
    return format_list([" to ".join(f"{start}-{end}" for end in ends) for start in starts])
