"""A program's output has no file or line. This finds a finding's value in the program's input."""

from collections.abc import Iterable

from krmfn.core.findings import Finding
from krmfn.files.manifests import is_manifest
from krmfn.files.snapshot import Snapshot
from krmfn.kube.resource import Resource
from krmfn.render.directory import read_objects


def traced(finding: Finding, built: Resource, snapshot: Snapshot, paths: Iterable[str]) -> Finding:
    """Takes the first of `paths` that has it. kustomize may have added to the object's name."""
    if finding.place and finding.place.line:
        return finding
    value, kind = built.at(*finding.field).value, built.kind.encode()
    for path in paths:
        if is_manifest(path) and snapshot.is_file(path) and kind in snapshot.read(path):
            for item in snapshot.parse(path, read_objects)[0]:
                is_origin = item.kind == built.kind and item.name in built.name
                if is_origin and item.at(*finding.field).value == value:
                    return finding._replace(place=item.place(*finding.field) or finding.place)
    return finding
