"""A program's output has no file or line. This finds a finding's value in the program's input."""

from collections.abc import Callable, Collection

from krmfn.core.findings import Finding
from krmfn.files.manifests import is_manifest
from krmfn.render.deployed import Deployed
from krmfn.render.directory import read_objects
from krmfn.render.jobs import Jobs


def tracer(
    state: Deployed, jobs: Jobs, changed: Collection[str] = ()
) -> Callable[[Finding], Finding]:
    """The `changed` files are searched first. kustomize may have added to an object's name."""
    files = jobs.snapshot

    def trace(finding: Finding) -> Finding:
        built = next((item for item in state.objects if item.ref == finding.resource), None)
        if built is None or (finding.place and finding.place.line):
            return finding
        value, kind = built.at(*finding.field).value, built.kind.encode()
        for path in sorted(jobs.reads([state.unit]), key=lambda path: (path not in changed, path)):
            if is_manifest(path) and files.is_file(path) and kind in files.read(path):
                for item in files.parse(path, read_objects)[0]:
                    is_origin = item.kind == built.kind and item.name in built.name
                    if is_origin and item.at(*finding.field).value == value:
                        return finding._replace(place=item.place(*finding.field) or finding.place)
        return finding

    return trace
