"""The units that the Platform lists."""

from collections.abc import Iterator, Sequence

from krmfn.core.globs import double_star
from krmfn.discovery import inference
from krmfn.files.manifests import is_manifest
from krmfn.files.snapshot import Snapshot, ancestors, join
from krmfn.kube.resource import Field
from krmfn.render import kustomization
from krmfn.render.helm import CHART_FILE
from krmfn.render.source import Directory, Kustomize, Source
from krmfn.render.unit import Unit


def entries_by_folder(entries: Field, snapshot: Snapshot, root: str) -> dict[str, Field]:
    """Returns the first entry that matches each folder. A folder inside a unit is no other unit."""
    found: dict[str, Field] = {}
    for entry in entries:
        matches = double_star(join(root, entry["path"].text))
        for folder in sorted(filter(matches, snapshot.folders)):
            if not any(found.get(above) is entry for above in ancestors(folder)):
                found.setdefault(folder, entry)
    return found


def units(folders: Sequence[str], snapshot: Snapshot) -> list[Unit]:
    every = set(folders)
    sources = (source for folder in folders for source in _source(folder, every, snapshot))
    return inference.units(list(sources))


def with_entry(unit: Unit, entry: Field) -> Unit:
    removal = entry["onRemoval"].text
    return unit._replace(
        cluster=entry["cluster"].text or unit.cluster,
        is_member=unit.is_member or bool(entry["member"]),
        on_removal=removal or (None if unit.deployer else "delete"),
    )


def _source(folder: str, folders: set[str], snapshot: Snapshot) -> Iterator[Source]:
    if kustomization.file_in(snapshot, folder):
        yield Kustomize(folder)
    elif snapshot.is_file(join(folder, CHART_FILE)):
        yield inference.chart_source(folder)
    elif files := [
        path
        for path in snapshot.below(folder)
        if is_manifest(path)
        and next(filter(folders.__contains__, ancestors(path))) == folder
        and (not snapshot.is_file(path) or snapshot.parse(path, inference.is_object_file))
    ]:
        yield Directory(folder, files=files)
