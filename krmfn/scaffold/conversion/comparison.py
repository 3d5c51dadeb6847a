"""Whether a Member gives a folder's objects, apart from krmfn's labels and annotations."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.data import format_path
from krmfn.core.findings import Finding, Place
from krmfn.core.words import format_list
from krmfn.kube import diff
from krmfn.kube.resource import Resource
from krmfn.scaffold.conversion.folders import Folder
from krmfn.tenancy import labels

_SECTIONS = ("labels", "annotations")
_GUARDS = {f"{name}=confirm" for name in labels.DELETION_GUARDS}


class Addition(NamedTuple):
    """A label or an annotation that krmfn sets."""

    section: str
    key: str
    replaces: bool  # Whether the object had another value.


def differences(folder: Folder, objects: Sequence[Resource]) -> Iterator[Finding]:
    before, after = ([without_own(item) for item in some] for some in (folder.objects, objects))
    places = {(item.kind, item.name): item.place() for item in (*objects, *folder.sources)}
    for old, new in diff.changed_pairs(before, after):
        item, fix = next(filter(None, (old, new))), ""
        if old and new:
            paths = [format_path(field.path) for field in diff.fields(old, new)]
            message = f"as a Member, {item.ref} would differ in {format_list(paths, 3)}"
            fix = "" if folder.is_kustomized else "write these fields out as the cluster has them"
        elif old:
            message = f"as a Member, the folder would lack {item.ref}"
        else:
            message = f"as a Member, the folder would also deploy {item.ref}"
            fix = "move the files that are not deployed out of the folder"
        place = places.get((item.kind, item.name)) or Place(folder.path)
        yield rules.NOT_CONVERTIBLE.found(message, place, fix)


def additions(folder: Folder, objects: Sequence[Resource]) -> Iterator[Addition]:
    earlier = {item.identity: item for item in folder.objects}
    for item in objects:
        for section in _SECTIONS if item.identity in earlier else ():
            old = earlier[item.identity].at("metadata", section).mapping
            for key, value in item.at("metadata", section).mapping.items():
                if old.get(key) != value:
                    yield Addition(section, key, key in old and key != labels.SYNC_OPTIONS)


def without_own(item: Resource) -> Resource:
    """Also drops a map of labels or annotations that is empty, as the API server does."""
    metadata = dict(item.at("metadata").mapping)
    for section in _SECTIONS:
        if isinstance(entries := metadata.get(section), dict):
            metadata[section] = {key: entries[key] for key in entries if not _is_own(key)}
    if item.is_a("Namespace") and labels.SYNC_OPTIONS in item.annotations:
        options = ",".join(one for one in labels.sync_options(item) if one not in _GUARDS)
        del metadata["annotations"][labels.SYNC_OPTIONS]
        metadata["annotations"] |= {labels.SYNC_OPTIONS: options} if options else {}
    kept = {key: value for key, value in metadata.items() if value or key not in _SECTIONS}
    return item.put(("metadata",), kept)


def _is_own(key: str) -> bool:
    return key == labels.MANAGED_BY or key.startswith(labels.PREFIX)
