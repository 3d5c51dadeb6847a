"""Sorts a list of objects into units: members with their workloads, and the rest."""

import os
from collections.abc import Container, Sequence
from functools import cache
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.findings import Finding, Place
from krmfn.discovery.convention import folder_unit
from krmfn.files.tree import Tree
from krmfn.kube import krm_annotations, namespaces
from krmfn.kube.api import KubeAPI
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Resource
from krmfn.render.unit import Unit
from krmfn.tenancy import labels, layout, omissions, unread
from krmfn.tenancy.expand import is_member
from krmfn.tenancy.platform_repo import PlatformRepo


class Discovery(NamedTuple):
    units: list[Unit]  # The last holds the objects that are no member's.
    consumed: dict[Resource, Unit | None]  # Sources of a unit, and files of a template.
    generated: dict[str, list[Resource]]  # By member: what an earlier run made.
    findings: list[Finding]


class Options(NamedTuple):
    """How the objects arrived."""

    is_complete: bool  # Each Member among them counts, and not only the config.
    finds_rendered: bool  # So does a namespace that is already rendered.
    is_package: bool = False  # From kpt, where generated objects have files of their own.
    fills_namespaces: bool = True  # Not under kustomize, which sets them itself.


def discover_objects(
    items: Sequence[Resource], known: Sequence[Unit], repo: PlatformRepo, options: Options
) -> Discovery:
    """`known` are the units that are certain already: those of the paths, or of the config."""
    tree = repo.tree
    units, findings = (
        _member_units(tree, items, known) if options.is_complete else (list(known), [])
    )
    consumed = _sources(tree, items, units)
    for unit in units:
        if unit.member:
            repo.templates.note(unit.member)
            findings += _unread_beside(tree, unit.member) if options.is_complete else ()

    rest = [item for item in items if item not in consumed]
    in_template = cache(repo.templates.holds)
    template_files = [item for item in rest if in_template(item.file)]
    if units or len(template_files) < len(rest):  # On their own, they are what is to be checked.
        consumed |= dict.fromkeys(template_files)
    generated = _generated_earlier(
        tree, [item for item in rest if item not in consumed], units, options
    )
    replaced = {item for objects in generated.values() for item in objects}

    rest = [item for item in rest if item not in consumed and item not in replaced]
    workloads, unclear = _assign_workloads(tree, units, rest, options)
    units = [
        unit._replace(objects=workloads[index]) if index in workloads else unit
        for index, unit in enumerate(units)
    ]
    consumed |= dict.fromkeys(item for objects in workloads.values() for item in objects)

    rest = [item for item in rest if item not in consumed]
    deployed = [
        item
        for item in (rest if options.finds_rendered else ())
        if krm_annotations.is_deployable(item) and not in_template(item.file)
    ]
    units += (arrived := _rendered_units(deployed, repo))
    taken = {item for unit in arrived for item in unit.objects}
    others = Unit("", "", "manifests", False, objects=[item for item in rest if item not in taken])
    if units or repo.platform.is_given:
        near = next((unit.member for unit in units if options.fills_namespaces), None)
        unclear += omissions.in_repo(repo, near)
    return Discovery([*units, others], consumed, generated, findings + unclear)


def own_folder(tree: Tree, member: Resource) -> str | None:
    """Returns the Member's folder if all below it is the member's."""
    folder = os.path.dirname(member.file)
    is_own = tree.is_file(member.file) and (
        os.path.basename(tree.real(folder)) == member.name or layout.is_member_folder(tree, folder)
    )
    return folder if is_own else None


def _member_units(
    tree: Tree, items: Sequence[Resource], known: Sequence[Unit]
) -> tuple[list[Unit], list[Finding]]:
    """A Member or a kustomization in a member's folder stands for the whole folder."""
    units = list(known)
    folders = {tree.real(unit.path) for unit in known}
    for item in items:
        if not (is_member(item) or krm_annotations.is_kustomization(item)):
            continue
        folder = os.path.dirname(item.file) or "."
        if not (tree.is_file(item.file) and layout.is_member_folder(tree, folder)):
            if is_member(item):
                units.append(Unit(item.name, "", "member", member=item))
        elif tree.real(folder) not in folders and (
            is_member(item) or layout.is_platform_repo(tree, os.path.join(folder, "..", ".."))
        ):
            folders.add(tree.real(folder))
            units.append(folder_unit(tree, folder))
    if any(unit.renderer == "kustomize" for unit in units):
        from krmfn.render import kustomize

        if not kustomize.is_available(tree):
            return _without_kustomize(tree, units)
    return units, []


def _without_kustomize(tree: Tree, units: list[Unit]) -> tuple[list[Unit], list[Finding]]:
    kept, findings = [], []
    for unit in units:
        if unit.renderer != "kustomize":
            kept.append(unit)
        elif layout.has_member_file(tree, unit.path):
            kept.append(unit._replace(renderer="member"))
        else:
            message = f"cannot check {unit.name}: it is in the kustomize form, and was not built"
            fix = "run `krmfn build` in the repo, with kustomize on the PATH"
            warning = rules.CANNOT_JUDGE.found(message, Place(unit.path), fix)
            findings.append(warning._replace(member=unit.name))
    return kept, findings


def _sources(
    tree: Tree, items: Sequence[Resource], units: list[Unit]
) -> dict[Resource, Unit | None]:
    """Returns the items that a unit holds already, or will read from its folder."""
    sources: dict[Resource, Unit | None] = {unit.member: unit for unit in units if unit.member}
    by_path = {tree.real(unit.path): unit for unit in units if unit.path} if items else {}

    @cache
    def unit_of(file: str) -> Unit | None:
        path = os.path.join(tree.real(os.path.dirname(file)), os.path.basename(file))
        return (
            by_path.get(_nearest(os.path.normpath(path), by_path)) if tree.is_file(file) else None
        )

    for item in items if by_path else ():
        if (unit := unit_of(item.file)) and not item.is_a("Kptfile", "kpt.dev"):
            sources[item] = unit
    return sources


def _unread_beside(tree: Tree, member: Resource) -> list[Finding]:
    folder, name = os.path.split(member.file)
    if own_folder(tree, member) is not None:
        findings = omissions.in_member(tree, folder)
    elif name in layout.MEMBER_FILES and tree.is_file(member.file):
        findings = unread.below(tree, folder, deep=False)
    else:
        return []
    return [finding._replace(member=member.name) for finding in findings]


def _generated_earlier(
    tree: Tree, items: Sequence[Resource], units: Sequence[Unit], options: Options
) -> dict[str, list[Resource]]:
    """In a package, that includes what is left of a member that has been removed."""
    names = {unit.name for unit in units}
    own_folders = (own_folder(tree, unit.member) for unit in units if unit.member)
    folders = tuple(f"{folder}/" for folder in own_folders if folder)
    generated: dict[str, list[Resource]] = {}
    for item in items:
        if options.is_package:
            name = layout.rendered_for(item.file)
            is_ours = name in names or options.is_complete
        else:
            name = labels.member_of(item)
            is_ours = name in names and not item.file.startswith(folders)
        if name and is_ours:
            generated.setdefault(name, []).append(item)
    return generated


def _assign_workloads(
    tree: Tree, units: Sequence[Unit], items: Sequence[Resource], options: Options
) -> tuple[dict[int, list[Resource]], list[Finding]]:
    """Returns the workloads by the index of their unit: by folder, or else by namespace."""
    if not (units and items):
        return {}, []
    members = {index: unit.member for index, unit in enumerate(units) if unit.member}
    by_name = {unit.name: index for index, unit in enumerate(units)}
    own_folders = {index: own_folder(tree, member) for index, member in members.items()}
    below = {folder: index for index, folder in own_folders.items() if folder is not None}
    beside = {
        os.path.dirname(member.file): index
        for index, member in members.items()
        if os.path.basename(member.file) in layout.MEMBER_FILES
    }
    is_file, api = cache(tree.is_file), KubeAPI(items)

    def is_near(item: Resource, index: int) -> bool:
        """They are in one folder, or one of them came in a stream."""
        file = members[index].file if index in members else None
        if not is_file(item.file) or (file and not is_file(file)):
            return True
        return file is not None and os.path.dirname(file) == os.path.dirname(item.file)

    workloads: dict[int, list[Resource]] = {}
    findings = []
    for item in items:
        if krm_annotations.is_kustomization(item) or item.is_a("Kptfile", "kpt.dev"):
            continue
        folder = os.path.dirname(item.file) if is_file(item.file) else None
        owners = [] if folder is None else [below.get(_nearest(folder, below))]
        if krm_annotations.is_deployable(item) and item.kind:
            owners += (
                None if folder is None else beside.get(folder),
                by_name.get(namespace_of(item)),
            )
            if options.fills_namespaces and set(owners) == {None} and _lacks_namespace(item, api):
                owners = [index for index in range(len(units)) if is_near(item, index)]
                if len(owners) > 1:
                    message = f"{item.ref} has no namespace, so it is checked as no member's"
                    findings.append(
                        item.at().breaks(rules.CANNOT_JUDGE, message, "set its namespace")
                    )
                    continue
        if (owner := next((index for index in owners if index is not None), None)) is not None:
            workloads.setdefault(owner, []).append(item)
    return workloads, findings


def _nearest(path: str, known: Container[str]) -> str:
    """Returns the path itself or the nearest folder above it that is known, or else the top."""
    while path not in known and path not in ("", os.sep):
        path = os.path.dirname(path)
    return path


def _lacks_namespace(item: Resource, api: KubeAPI) -> bool:
    """A ClusterRoleBinding counts, because beside a Member it asks for rights."""
    if item.is_a("ClusterRoleBinding", namespaces.RBAC):
        return True
    return not item.namespace and api.is_namespaced(item) is not False


def _rendered_units(items: Sequence[Resource], repo: PlatformRepo) -> list[Unit]:
    """A Namespace is a member's if krmfn made it or, under a Platform, if it has a quota."""
    by_namespace: dict[str, list[Resource]] = {}
    for item in items:
        name = item.name if item.is_a("Namespace") else labels.member_of(item) or item.namespace
        by_namespace.setdefault(name, []).append(item)
    units = []
    for name, objects in by_namespace.items():
        namespace = next((item for item in objects if item.is_a("Namespace")), None)
        has_quota = repo.platform.is_given and any(item.is_a("ResourceQuota") for item in objects)
        if namespace and (labels.member_of(namespace) or has_quota):
            units.append(Unit(name, "", "manifests", objects=objects))
    return units
