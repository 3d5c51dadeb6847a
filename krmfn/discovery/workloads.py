"""Decides which of the other objects are a member's workloads."""

import os
from collections.abc import Container, Sequence
from functools import cache

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.files.tree import Tree
from krmfn.kube import krm_annotations, namespaces
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.render.unit import Unit
from krmfn.tenancy import layout
from krmfn.tenancy.request import requests_of


def own_folder(tree: Tree, member: Resource) -> str | None:
    """Returns the Member's folder if all below it is the member's."""
    folder = os.path.dirname(member.file)
    if not tree.is_file(member.file):
        return None
    is_named = os.path.basename(tree.real(folder)) == member.name
    return folder if is_named or layout.is_member_folder(tree, folder) else None


def assign_workloads(
    tree: Tree, units: Sequence[Unit], items: Sequence[Resource], *, fills_namespaces: bool
) -> tuple[list[Unit], list[Finding]]:
    """Returns the units with their workloads, which are known by folder, or else by namespace."""
    # A unit is known by its index here, because two may be alike in all else.
    members = {index: unit.member for index, unit in enumerate(units) if unit.member}
    by_name = {name: index for index, unit in enumerate(units) for name in _namespaces(unit)}
    below = {own_folder(tree, member): index for index, member in members.items()}
    beside = {
        os.path.dirname(member.file): index
        for index, member in members.items()
        if os.path.basename(member.file) in layout.MEMBER_FILES
    }
    is_file, api = cache(tree.is_file), KubeAPI(items)

    def is_near(item: Resource, member: Resource | None) -> bool:
        if not is_file(item.file) or (member and not is_file(member.file)):
            return True  # A stream has no folders to tell them apart.
        return member is not None and os.path.dirname(member.file) == os.path.dirname(item.file)

    def candidates(item: Resource) -> list[int]:
        folder = os.path.dirname(item.file)
        if is_file(item.file) and (above := nearest(folder, below)) in below:
            return [below[above]]
        if not (krm_annotations.is_deployable(item) and item.kind):
            return []
        if is_file(item.file) and folder in beside:
            return [beside[folder]]
        if (namespace := namespaces.namespace_of(item)) in by_name:
            return [by_name[namespace]]
        if fills_namespaces and _lacks_namespace(item, api):
            return [index for index, unit in enumerate(units) if is_near(item, unit.member)]
        return []

    workloads: list[list[Resource]] = [[] for _ in units]
    findings = []
    for item in items if units else ():
        is_index = krm_annotations.is_kustomization(item) or item.is_a("Kptfile", "kpt.dev")
        if len(owners := [] if is_index else candidates(item)) == 1:
            workloads[owners[0]].append(item)
        elif owners:
            message = f"{item.ref} has no namespace, so it is checked as no member's"
            findings.append(item.at().breaks(rules.CANNOT_JUDGE, message, "set its namespace"))
    pairs = zip(units, workloads, strict=True)
    return [unit._replace(objects=objects) for unit, objects in pairs], findings


def _namespaces(unit: Unit) -> list[str]:
    """Returns those that are known before the unit is rendered."""
    requests = requests_of(unit.member) if unit.member else ()
    return [request.namespace.text for request in requests] or [unit.name]


def nearest(path: str, known: Container[str | None]) -> str:
    """Returns the path itself or the nearest folder above it that is known, or else the top."""
    while path not in known and path not in ("", os.sep):
        path = os.path.dirname(path)
    return path


def _lacks_namespace(item: Resource, api: KubeAPI) -> bool:
    """A ClusterRoleBinding counts, because beside a Member it asks for rights."""
    if item.is_a("ClusterRoleBinding", namespaces.RBAC):
        return True
    return not item.namespace and api.is_namespaced(item) is not False
