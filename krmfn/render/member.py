"""Renders a Member, and the workloads that belong to it."""

import os

from krmfn.config import schemas
from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place
from krmfn.files.manifests import is_manifest, read_files
from krmfn.files.tree import Tree, is_inside, paths_in
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource
from krmfn.render.unit import Rendered, Unit
from krmfn.render.workloads import distribute
from krmfn.tenancy import layout
from krmfn.tenancy.expand import expand, is_member
from krmfn.tenancy.platform_repo import PlatformRepo


def render(unit: Unit, repo: PlatformRepo) -> Rendered:
    member, workloads = (unit.member, []) if unit.member else _read(unit.path, repo)
    tenants, findings = expand(member, repo.templates)
    if any(finding.rule is rules.UNKNOWN_CLUSTER for finding in findings):
        return Rendered(unit, (), findings)  # Or a misspelt name would take it off its cluster.
    if not (workloads or unit.objects):
        return Rendered(unit, tenants, findings)
    folder = os.path.dirname(member.file)
    tenants, strays = distribute(tenants, [*workloads, *unit.objects], folder)
    return Rendered(unit, tenants, findings + strays)


def member_files(tree: Tree, folder: str, root: str) -> list[str]:
    """Returns the manifests below a member's folder. Raises InputError for an unsafe link."""
    paths = []
    for name, path in paths_in(tree, folder):
        if tree.is_link(path) and not (
            tree.is_file(path) and is_inside(tree.real(path), tree.real(root))
        ):
            message = "a link in a member's folder must lead to a file inside the repo"
            raise InputError(rules.OUTSIDE_REPO.found(message, Place(path)))
        if tree.is_folder(path):
            paths += member_files(tree, path, root)
        elif is_manifest(name):
            paths.append(path)
    return paths


def _read(path: str, repo: PlatformRepo) -> tuple[Resource, list[Resource]]:
    """Returns the one Member of a folder or file, and the objects beside it."""
    tree = repo.tree
    files = member_files(tree, path, repo.root or path) if tree.is_folder(path) else [path]
    items, findings = read_files(tree, files)
    if findings:
        raise InputError(*findings)
    members = list(filter(is_member, items))
    others = [
        item for item in items if not (is_member(item) or krm_annotations.is_kustomization(item))
    ]
    if of_templates := set(filter(repo.templates.is_template_file, {one.file for one in others})):
        others = [item for item in others if item.file not in of_templates]
    if len(members) == 1:
        return members[0], others
    if members and tree.is_folder(path):
        message = f"a second Member is in the folder; the first is at {members[0].place()}"
        raise InputError(members[1].at().breaks(rules.MEMBER_FOLDER, message))
    if others:
        raise InputError(*_without_member(others))
    empty = rules.NO_MEMBER_IN_FOLDER.found("there is no Member or kustomization here", Place(path))
    raise InputError(empty if files else empty._replace(severity="warning"))


def _without_member(items: list[Resource]) -> list[Finding]:
    """A misspelt Member is the likely cause, and the better message."""
    ours = filter(krm_annotations.is_krmfn_kind, items)
    misspelt = [finding for item in ours for finding in schemas.check(item)]
    message = f"{items[0].ref} belongs to no single Member"
    fix = f"put it beside a member.yaml, in a folder under {layout.MEMBERS}/"
    return misspelt or [items[0].at().breaks(rules.NO_MEMBER_IN_FOLDER, message, fix)]
