"""Converts a folder in the kustomize form to a Member that gives the same objects."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.data import Data, same
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding, Place, has_errors
from krmfn.discovery.convention import folder_unit
from krmfn.engine.evaluate import trace
from krmfn.files.manifests import kustomization_in, objects_in, read_files
from krmfn.kube import krm_annotations, quota
from krmfn.kube.patches import rfc6902
from krmfn.kube.resource import Field, Resource
from krmfn.render.kustomize_scan import Scan
from krmfn.render.member import member_files
from krmfn.render.renderers import render
from krmfn.render.workloads import with_workloads
from krmfn.scaffold import member_file
from krmfn.tenancy import labels, layout
from krmfn.tenancy.expand import expand
from krmfn.tenancy.platform_repo import PlatformRepo
from krmfn.tenancy.request import requests_of
from krmfn.tenancy.tenant import Tenant
from krmfn.yaml import source, writer


class Conversion(NamedTuple):
    path: str
    text: str
    obsolete: list[str]  # The kustomization and its patch files.
    tenant: Tenant


def convert(repo: PlatformRepo, name: str) -> Conversion:
    """Raises InputError unless the Member gives exactly the folder's objects."""
    tree, root = repo.tree, repo.root or "."
    folder = layout.members_path(root, name)
    path = os.path.join(folder, layout.MEMBER_FILES[0])
    kustomization = kustomization_in(tree, folder)
    if os.path.lexists(path):
        raise UsageError(f"{path} exists already")
    if kustomization is None:
        raise UsageError(f"there is no kustomization in {folder}")
    built = render(folder_unit(tree, folder), repo)
    if (old := next(iter(built.tenants), None)) is None or has_errors(built.findings):
        raise InputError(*trace([built], built.findings))
    templates = list(Scan(tree, folder, root).templates)
    if len(templates) != 1:
        message = "a Member has exactly one template"
        raise InputError(rules.NOT_CONVERTIBLE.found(message, Place(kustomization)))

    patches = krm_annotations.patch_files(objects_in(tree, kustomization))
    obsolete = [kustomization, *sorted(filter(tree.is_file, patches))]
    spec: Data = {"template": os.path.relpath(templates[0], folder), **_fields(old)}

    def expand_spec(comments: str = "") -> tuple[str, Resource, Tenant]:
        text = member_file.text(old.name, spec, root, comments)
        member = member_file.parse(text, path)
        tenants, findings = expand(member, repo.templates)
        if not tenants or has_errors(findings):
            raise InputError(*findings)
        return text, member, tenants[0]

    _, member, draft = expand_spec()
    template = os.path.basename(tree.real(templates[0]))
    request = requests_of(member)[0]
    generated = {item.identity for item in draft.objects}
    wanted = [
        labels.with_member_labels(item, request, template) if item.identity in generated else item
        for item in old.objects
    ]
    spec["patches"] = list(_patches(draft.objects, wanted))
    text, _, tenant = expand_spec("".join(map(_comments, obsolete)))

    kept = (file for file in member_files(tree, folder, root) if file not in obsolete)
    workloads, unreadable = read_files(tree, kept)
    tenant = with_workloads(tenant, workloads)
    if differences := [*unreadable, *_differences(wanted, tenant.deployed, kustomization)]:
        raise InputError(*differences)
    return Conversion(path, text, obsolete, tenant)


def _fields(old: Tenant) -> Data:
    """Returns the differences from the template that a Member has a field for."""
    spec: Data = {}

    def pair(kind: str, parts: Callable[[Resource], Iterable[Field]]) -> list[Field]:
        """Returns a part before and after, or nothing unless each side has exactly one."""
        before, after = (
            [part for item in objects if item.is_a(kind) for part in parts(item)]
            for objects in (old.baseline or [], old.objects)
        )
        return before + after if len(before) == len(after) == 1 else []

    if hard := pair("ResourceQuota", lambda item: [item.at(*quota.HARD)]):
        spec["quota"] = _changed(*hard)
    if limits := pair("LimitRange", _container_limits):
        changes = {part.key: _changed(limits[0][part.key], part) for part in limits[1]}
        spec["limits"] = {key: change for key, change in changes.items() if change}
    if metadata := pair("Namespace", lambda item: [item.at("metadata")]):
        for key in ("labels", "annotations"):
            spec[key] = _changed(metadata[0][key], metadata[1][key])
            spec[key].pop(labels.SYNC_OPTIONS, None)  # A patch joins it with the deletion guard.
    return spec


def _container_limits(item: Resource) -> list[Field]:
    return [entry for entry in item.at("spec", "limits") if entry["type"].text == "Container"]


def _changed(before: Field, after: Field) -> Data:
    return {new.key: new.value for new in after if not same(before[new.key].value, new.value)}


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
            verb = "lack" if identity in wanted else "also deploy"
            message = f"as a Member, the folder would {verb} {item.ref}"
        elif not same(wanted[identity].data, item.data):
            patch = rfc6902.between(item.data, wanted[identity].data)
            paths = ", ".join(operation["path"] for operation in patch)
            message = f"as a Member, {item.ref} would differ in {paths}"
        else:
            continue
        yield rules.NOT_CONVERTIBLE.found(message, Place(file))


def _comments(path: str) -> str:
    """Returns the comments of a file that will be removed, so that they are not lost."""
    comments = re.findall(r"(?m)(?:^|[ \t])(# .*|#$)", source.from_file(path).text)
    return "".join(f"{comment.rstrip()}\n" for comment in comments)
