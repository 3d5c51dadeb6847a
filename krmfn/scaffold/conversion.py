"""Turns a folder in the plain kustomize form into a Member with the same objects."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.data import Data, same
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding, Place, refused
from krmfn.kube import krm_annotations, quota
from krmfn.kube.patches import rfc6902
from krmfn.kube.resource import Field, Resource
from krmfn.repo import inputs
from krmfn.repo.inputs import DISK
from krmfn.repo.kustomize import Kustomized
from krmfn.scaffold import requests
from krmfn.tenancy import labels, layout, workloads
from krmfn.tenancy.expand import expand
from krmfn.tenancy.files import kustomization_in, objects_in
from krmfn.tenancy.library import TemplateLoader
from krmfn.tenancy.tenant import Tenant
from krmfn.yaml import source, writer


class Conversion(NamedTuple):
    path: str
    text: str
    obsolete: list[str]  # The kustomization and its patch files.
    member: Tenant


def convert(folder: str, library: TemplateLoader) -> Conversion:
    """Raises InputError unless the Member is proved to give the folder's objects."""
    path, kustomization = (
        os.path.join(folder, layout.MEMBER_FILES[0]),
        kustomization_in(DISK, folder),
    )
    if kustomization is None or os.path.lexists(path):
        raise UsageError(
            f"{path} exists already"
            if os.path.lexists(path)
            else f"there is no kustomization in {folder}"
        )
    built = Kustomized(folder, library.root, DISK)
    old, faults = built.member(library)
    if refused(faults):
        raise InputError(*map(built.traced, faults))
    if len(built.templates) != 1:
        raise InputError(
            rules.NOT_CONVERTIBLE.found("a Member has exactly one template", Place(kustomization))
        )

    patch_files = sorted(
        filter(os.path.isfile, krm_annotations.patch_files(objects_in(DISK, kustomization)))
    )
    obsolete = [kustomization, *patch_files]
    spec: Data = {"template": os.path.relpath(built.templates[0], folder), **_fields(old)}

    def rendered(comments: str = "") -> tuple[str, Resource, Tenant]:
        text = requests.text(old.name, spec, library.root or ".", comments)
        request = requests.parsed(text, path)
        member, findings = expand(request, library)
        if member is None or refused(findings):
            raise InputError(*findings)
        return text, request, member

    _, request, draft = rendered()
    template = os.path.basename(DISK.real(built.templates[0]))
    generated = {item.identity for item in draft.objects}
    wanted = [
        labels.marked(item, request, template) if item.identity in generated else item
        for item in old.objects
    ]
    spec["patches"] = list(_patches(draft.objects, wanted))
    text, request, member = rendered("".join(map(_comments, obsolete)))

    kept = (
        file
        for file in inputs.member_files(folder, library.root or folder)
        if os.path.normpath(file) not in obsolete
    )
    own, unreadable = inputs.read_files(kept)
    member = member._replace(objects=member.objects + workloads.moved_in(own, request))
    if differences := [*unreadable, *_differences(wanted, member.deployed, kustomization)]:
        raise InputError(*differences)
    return Conversion(path, text, obsolete, member)


def _fields(old: Tenant) -> Data:
    """What differs from the template and has a field of its own."""
    spec: Data = {}
    quotas, ranges, namespaces = (
        [
            [item for item in objects if item.is_a(kind)]
            for objects in (old.baseline or [], old.objects)
        ]
        for kind in ("ResourceQuota", "LimitRange", "Namespace")
    )
    if list(map(len, quotas)) == [1, 1]:
        spec["quota"] = _changed(*(items[0].at(*quota.HARD) for items in quotas))
    entries = [
        [
            one
            for item in items
            for one in item.at("spec", "limits")
            if one["type"].text == "Container"
        ]
        for items in ranges
    ]
    if list(map(len, entries)) == [1, 1]:
        (before,), (after,) = entries
        spec["limits"] = {
            part.key: changed for part in after if (changed := _changed(before[part.key], part))
        }
    for key in ("labels", "annotations") if list(map(len, namespaces)) == [1, 1] else ():
        spec[key] = _changed(*(items[0].at("metadata", key) for items in namespaces))
        spec[key].pop(labels.SYNC_OPTIONS, None)  # A patch joins it with the deletion guard.
    return spec


def _changed(before: Field, after: Field) -> Data:
    return {
        entry.key: entry.value for entry in after if not same(before[entry.key].value, entry.value)
    }


def _patches(have: list[Resource], want: list[Resource]) -> Iterator[Data]:
    wanted = {item.identity: item for item in want}
    for item in have:
        other = wanted.get(item.identity)
        patch = rfc6902.between(item.data, other.data) if other else {"$patch": "delete"}
        if patch:
            target = {"kind": item.kind, "name": item.name.replace(".", r"\.")}
            yield {"target": target, "patch": writer.write(patch, None)}


def _differences(want: list[Resource], have: list[Resource], file: str) -> Iterator[Finding]:
    wanted, got = ({item.identity: item for item in items} for items in (want, have))
    for identity, item in (wanted | got).items():
        if identity not in got or identity not in wanted:
            message = (
                "as a Member, the folder would "
                f"{'lack' if identity in wanted else 'also deploy'} {item.ref}"
            )
        elif not same(wanted[identity].data, item.data):
            paths = (
                operation["path"] for operation in rfc6902.between(item.data, wanted[identity].data)
            )
            message = f"as a Member, {item.ref} would differ in {', '.join(paths)}"
        else:
            continue
        yield rules.NOT_CONVERTIBLE.found(message, Place(file))


def _comments(path: str) -> str:
    """They are all that a removed file holds beyond its objects."""
    found = re.findall(r"(?m)(?:^|[ \t])(# .*|#$)", source.from_file(path).text)
    return "".join(f"{comment.rstrip()}\n" for comment in found)
