"""Which namespaces and clusters a member asks for, as far as its files show without rendering."""

from collections.abc import Collection

from krmfn.files.manifests import is_manifest
from krmfn.files.snapshot import Snapshot
from krmfn.render.directory import read_objects
from krmfn.render.unit import Unit
from krmfn.tenancy.expand import is_member
from krmfn.tenancy.request import Request, requests_of


def listed_requests(member: Unit, snapshot: Snapshot) -> list[Request]:
    """Returns the entries of its `namespaces`. Most members have none, and are not parsed."""
    if member.member:
        items = [member.member]
    else:
        paths = [member.path] if snapshot.is_file(member.path) else snapshot.below(member.path)
        paths = [path for path in paths if is_manifest(path) and snapshot.is_file(path)]
        listing = (path for path in paths if "namespaces" in snapshot.text(path))
        items = [item for path in listing for item in snapshot.parse(path, read_objects)[0]]
    return [one for item in filter(is_member, items) for one in requests_of(item) if one.entry]


def clusters_of(member: Unit, snapshot: Snapshot, known: Collection[str]) -> list[str]:
    """Returns those of the known clusters that it has a namespace on.

    A member that names another is not rendered, and must not seem to leave any.
    """
    requests = listed_requests(member, snapshot) if known else []
    named = {name for request in requests for name in request.clusters.texts or [""]}
    is_pinned = named and named.issubset(known)
    return [name for name in known if name in named or not is_pinned]
