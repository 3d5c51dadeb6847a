"""The files beside a Member: the folder's manifests that the template does not stand for."""

import os
import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.data import same
from krmfn.core.errors import InputError
from krmfn.core.findings import Place
from krmfn.kube import krm_annotations, namespaces, stream
from krmfn.kube.resource import Resource
from krmfn.scaffold.conversion import comments
from krmfn.scaffold.conversion.comments import Comment
from krmfn.scaffold.conversion.folders import Folder
from krmfn.tenancy import layout
from krmfn.tenancy.templates.template import MANAGED_KINDS
from krmfn.yaml import source

# What a platform gives a namespace. Other kinds are the team's, and never go into a template.
PLATFORM_KINDS = (*MANAGED_KINDS, "ServiceAccount")


class OwnFiles(NamedTuple):
    files: dict[str, bytes]  # By their path in the Member's folder.
    comments: list[Comment]  # Those of the text that goes away.


def own_files(folder: Folder, generated: Container[object]) -> OwnFiles:
    """`generated` has the identity of each object that the Member makes. Raises InputError."""
    kept: dict[str, list[Resource]] = {path: [] for path in folder.files}
    files, remarks = {}, list[Comment]()
    for item in _remaining(folder, generated):
        if item.file in kept and not (item.spot and item.spot.file):
            kept[item.file].append(item)
        else:
            name = file_name(item.kind, item.name)
            kept.setdefault(os.path.join(folder.path, name), []).append(item)
    for path, items in kept.items():
        written = [item for item in folder.sources if item.file == path]
        if items:
            text = folder.files[path] if items == written else stream.write(items).encode()
            files[os.path.relpath(path, folder.path)] = text
            staying = {id(item.spot.document) for item in items if item.spot}
            gone = {id(spot.document): spot.document for item in written if (spot := item.spot)}
            for document in (gone[key] for key in gone if key not in staying):
                remarks += comments.of_document(document)
        else:
            remarks += comments.of_file(source.from_bytes(folder.files[path], path))
    files |= {os.path.relpath(path, folder.path): raw for path, raw in folder.notes.items()}
    for name in files.keys() & {*layout.MEMBER_FILES}:
        message = "the Member's own file needs this name"
        place = Place(os.path.join(folder.path, name))
        raise InputError(rules.MEMBER_NAME_TAKEN.found(message, place, "rename the file"))
    return OwnFiles(files, remarks)


def file_name(kind: str, name: str) -> str:
    words = re.findall("[a-z0-9]+", f"{kind} {name.replace('${namespace}', '')}".lower())
    return f"{'-'.join(words)[:200]}.yaml"


def _remaining(folder: Folder, generated: Container[object]) -> Iterator[Resource]:
    """Yields the objects to write. kustomize's changes are written out for guards and RBAC.

    For a workload, that would freeze an image or a generated name that tools update. So its text
    stays, and the comparison fails.
    """
    placed = namespaces.move(folder.sources, folder.name, keep_explicit=True)
    if not folder.is_kustomized:
        pairs = zip(folder.sources, placed, strict=True)
        yield from (item for item, moved in pairs if moved.identity not in generated)
        return
    yield from (item for item in folder.sources if not krm_annotations.is_deployable(item))
    by_name = {
        (item.group, item.kind, item.name): (item, moved)
        for item, moved in zip(folder.sources, placed, strict=True)
    }
    for built in (item for item in folder.objects if item.identity not in generated):
        item, moved = by_name.get((built.group, built.kind, built.name), (None, None))
        if item is None or moved is None:
            yield from [Resource(built.data)] if built.kind in PLATFORM_KINDS else ()
        elif same(moved.data, built.data):
            yield item
        else:
            is_only_moved = same(namespaces.move([item], folder.name)[0].data, built.data)
            yield item.edited(built.data) if is_only_moved or built.kind in PLATFORM_KINDS else item
