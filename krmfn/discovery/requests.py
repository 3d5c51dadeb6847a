"""Which namespaces and clusters a member asks for, as far as its files show without rendering."""

from collections.abc import Collection

from krmfn.files.manifests import is_manifest
from krmfn.files.snapshot import Snapshot
from krmfn.render.directory import read_objects
from krmfn.render.unit import Unit
from krmfn.tenancy.expand import is_member
from krmfn.tenancy.request import NamespaceRequest, requests_of


def listed_requests(member: Unit, snapshot: Snapshot) -> list[NamespaceRequest] | None:
    """Returns the entries of its `namespaces`, or None if its file cannot be parsed.

    Most members have none, and are not parsed.
    """
    items = [member.member] if member.member else []
    paths = [member.path] if snapshot.is_file(member.path) else snapshot.below(member.path)
    for path in () if items else filter(snapshot.is_file, filter(is_manifest, paths)):
        if "namespaces" in (text := snapshot.text(path)) and "Member" in text:
            objects, errors = snapshot.parse(path, read_objects)
            if errors:
                return None
            items += objects
    return [one for item in filter(is_member, items) for one in requests_of(item) if one.entry]


def clusters_of(member: Unit, snapshot: Snapshot, known: Collection[str]) -> list[str] | None:
    """Returns the known clusters that it has a namespace on, or None if it names any other."""
    requests = listed_requests(member, snapshot) if known else []
    if requests is None or any(
        name not in known for one in requests for name in one.clusters.texts
    ):
        return None
    return [name for name in known if not requests or any(one.goes_to(name) for one in requests)]
