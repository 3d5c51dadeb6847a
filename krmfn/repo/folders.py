"""Renders the folders under members/, each in its own form."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from krmfn.config import schemas
from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource
from krmfn.repo import inputs
from krmfn.repo.inputs import DISK
from krmfn.tenancy import layout, omissions, workloads
from krmfn.tenancy.expand import expand
from krmfn.tenancy.files import kustomization_in
from krmfn.tenancy.library import TemplateLoader
from krmfn.tenancy.tenant import Tenant

if TYPE_CHECKING:
    from krmfn.repo.kustomize import Kustomized

Progress = Callable[[int, int], None]  # Done, and in all.


class Folder(NamedTuple):
    """`name` is the folder's, or for a request with no folder of its own, the member's."""

    path: str
    name: str
    member: Tenant | None  # None if it cannot be rendered.
    findings: list[Finding]
    built: "Kustomized | None" = None


def render(
    paths: Sequence[str], library: TemplateLoader, progress: Progress | None = None
) -> list[Folder]:
    plain = [path for path in paths if kustomization_in(DISK, path)]
    built = _built_in_parallel(plain, library.root, progress) if plain else {}
    return [folder for path in paths for folder in _rendered(path, built.get(path), library)]


def _built_in_parallel(
    folders: list[str], root: str | None, progress: Progress | None
) -> "dict[str, Kustomized | InputError]":
    from krmfn.core import parallel
    from krmfn.repo.kustomize import Kustomized

    def attempt(folder: str) -> Kustomized | InputError:
        try:
            return Kustomized(folder, root, files)
        except InputError as error:
            return error

    files, built = inputs.Cached(), {}
    results = parallel.each(attempt, folders, os.cpu_count() or 1)
    for folder, result in zip(folders, results, strict=True):
        built[folder] = result
        if progress:
            progress(len(built), len(folders))
    return built


def _rendered(
    path: str, built: "Kustomized | InputError | None", library: TemplateLoader
) -> list[Folder]:
    name, is_folder = os.path.basename(os.path.abspath(path)), os.path.isdir(path)
    outcomes: Sequence[tuple[Tenant | None, list[Finding]]]
    try:
        if isinstance(built, InputError):
            raise built
        outcomes = (
            [built.member(library)] if built else _expanded(path, library, is_folder=is_folder)
        )
    except InputError as error:
        built, outcomes = None, [(None, list(error.findings))]
    folders, left_out = [], omissions.in_member(DISK, path) if is_folder else []
    for member, findings in outcomes:
        misnamed = []
        if member and member.name != name and is_folder and layout.is_member_folder(DISK, path):
            message = f"the folder is named {name}, but its namespace is {member.name}"
            misnamed = [
                member.name_field.breaks(rules.MEMBER_FOLDER, message)._replace(severity="warning")
            ]
        tagged = [
            found._replace(member=member.name if member else name)
            for found in (*findings, *misnamed, *left_out)
        ]
        folders.append(
            Folder(path, member.name if member and not is_folder else name, member, tagged, built)
        )
    return folders


def _expanded(
    path: str, library: TemplateLoader, *, is_folder: bool
) -> list[tuple[Tenant | None, list[Finding]]]:
    """A member's folder, or a file of requests directly under `members`."""
    files = inputs.member_files(path, library.root or path) if is_folder else [path]
    items, findings = inputs.read_files(map(os.path.normpath, files))
    if findings:
        raise InputError(*findings)
    requests = list(filter(inputs.is_request, items))
    others = [item for item in items if item not in requests and not library.holds(item.file)]
    if is_folder and len(requests) > 1:
        message = f"a second Member is in the folder; the first is at {requests[0].place()}"
        raise InputError(requests[1].at().breaks(rules.MEMBER_FOLDER, message))
    if others and len(requests) != 1:
        raise InputError(*_ownerless(others))
    if not requests:
        empty = rules.NO_MEMBER_IN_FOLDER.found(
            "there is no Member or kustomization here", Place(path)
        )
        return [(None, [empty if files else empty._replace(severity="warning")])]

    outcomes = []
    for request in requests:
        member, found = expand(request, library)
        if member and others:
            member = member._replace(objects=member.objects + workloads.moved_in(others, request))
        outcomes.append((member, found))
    return outcomes


def _ownerless(items: list[Resource]) -> list[Finding]:
    misspelt = [
        found for item in items if krm_annotations.is_ours(item) for found in schemas.check(item)
    ]
    message = f"{items[0].ref} belongs to no single Member"
    fix = "put it beside a member.yaml, in a folder under members/"
    return misspelt or [items[0].at().breaks(rules.NO_MEMBER_IN_FOLDER, message, fix)]
