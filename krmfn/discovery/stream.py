"""Sorts a list of objects into units: members with their workloads, and the rest."""

import os
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.findings import Finding, Place
from krmfn.discovery.convention import folder_unit
from krmfn.discovery.workloads import assign_workloads, nearest, own_folder
from krmfn.files.tree import Tree
from krmfn.kube import krm_annotations
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Resource
from krmfn.render.renderers import can_run_kustomize
from krmfn.render.unit import Unit
from krmfn.tenancy import labels, layout, omissions, output_layout, unread
from krmfn.tenancy.expand import is_member
from krmfn.tenancy.platform_repo import PlatformRepo


class Discovery(NamedTuple):
    units: list[Unit]  # The last holds the objects that are no member's.
    consumed: dict[Resource, Unit | None]  # The items that give way, some to a unit's objects.
    generated: dict[str, list[Resource]]  # By member: what an earlier run made.
    findings: list[Finding]


class StreamOptions(NamedTuple):
    """How the objects arrived."""

    is_complete: bool  # Each Member among them counts, and not only the config.
    finds_rendered: bool  # So does a namespace that is already rendered.
    is_package: bool = False  # From kpt, where generated objects have files of their own.
    fills_namespaces: bool = True  # Not under kustomize, which sets them itself.
    members: Sequence[str] = ()  # Those whose folder has another name.


def discover_objects(
    items: Sequence[Resource], known: Sequence[Unit], repo: PlatformRepo, options: StreamOptions
) -> Discovery:
    """`known` are the units that are certain already: those of the paths, or of the config."""
    tree, units, findings = repo.tree, list(known), list[Finding]()
    if options.is_complete:
        units, findings = _check_kustomize(tree, units + _member_units(tree, items, known))
        findings += (finding for unit in units for finding in _unread_beside(tree, unit.member))
    consumed = _sources(tree, items, units)

    def remaining() -> list[Resource]:
        return [item for item in items if item not in consumed]

    for member in filter(None, (unit.member for unit in units)):
        repo.templates.register_template_of(member)
    in_template = cache(repo.templates.is_template_file)
    if units or not all(in_template(item.file) for item in items):  # Alone, a template is checked.
        consumed |= dict.fromkeys(item for item in remaining() if in_template(item.file))
    generated = _generated_earlier(tree, remaining(), units, options)
    consumed |= dict.fromkeys(item for objects in generated.values() for item in objects)
    units, unclear = assign_workloads(
        tree, units, remaining(), fills_namespaces=options.fills_namespaces
    )
    consumed |= dict.fromkeys(item for unit in units for item in unit.objects)

    rest = remaining()
    if options.finds_rendered:
        units += _rendered_by_cluster([item for item in rest if not in_template(item.file)], repo)
    taken = {item for unit in units for item in unit.objects}
    if unowned := [item for item in rest if item not in taken]:
        from krmfn.tenancy.templates import unfilled

        unowned, of_templates = unfilled.set_aside(unowned, tree)
        findings += of_templates
    others = Unit("", "", "manifests", False, objects=unowned)
    if units or repo.platform.has_config:
        near = next((unit.member for unit in units if options.fills_namespaces), None)
        unclear += omissions.in_repo(repo, near)
    return Discovery([*units, others], consumed, generated, findings + unclear)


def _member_units(tree: Tree, items: Sequence[Resource], known: Sequence[Unit]) -> list[Unit]:
    """A Member or a kustomization in a member's folder stands for the whole folder."""
    sources = [item for item in items if is_member(item) or krm_annotations.is_kustomization(item)]
    units, folders = [], {tree.real(unit.path) for unit in known if sources}
    for item in sources:
        folder = os.path.dirname(item.file) or "."
        if not (tree.is_file(item.file) and layout.is_member_folder(tree, folder)):
            if is_member(item):
                units.append(Unit(item.name, "", "member", member=item))
        elif tree.real(folder) not in folders and (
            is_member(item) or layout.is_platform_repo(tree, os.path.join(folder, "..", ".."))
        ):
            folders.add(tree.real(folder))
            units.append(folder_unit(tree, folder))
    return units


def _check_kustomize(tree: Tree, units: list[Unit]) -> tuple[list[Unit], list[Finding]]:
    """Where kustomize cannot run, its units are left out with a warning."""
    kept, findings = [], []
    for unit in units:
        if unit.renderer != "kustomize" or can_run_kustomize(tree):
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
        path = os.path.normpath(
            os.path.join(tree.real(os.path.dirname(file)), os.path.basename(file))
        )
        return by_path.get(nearest(path, by_path)) if tree.is_file(file) else None

    for item in items if by_path else ():
        if (unit := unit_of(item.file)) and not item.is_a("Kptfile", "kpt.dev"):
            sources[item] = unit
    return sources


def _unread_beside(tree: Tree, member: Resource | None) -> list[Finding]:
    if member is None:
        return []
    folder, name = os.path.split(member.file)
    if own_folder(tree, member) is not None:
        findings = omissions.in_member(tree, folder)
    elif name in layout.MEMBER_FILES and tree.is_file(member.file):
        findings = unread.below(tree, folder, deep=False)
    else:
        return []
    return [finding._replace(member=member.name) for finding in findings]


def _generated_earlier(
    tree: Tree, items: Sequence[Resource], units: Sequence[Unit], options: StreamOptions
) -> dict[str, list[Resource]]:
    """In a package, that includes what is left of a member that has been removed."""
    names = {*(unit.name for unit in units), *options.members}
    own_folders = (own_folder(tree, unit.member) for unit in units if unit.member)
    folders = tuple(f"{folder}/" for folder in own_folders if folder)
    generated: dict[str, list[Resource]] = {}
    for item in items:
        if options.is_package:
            name = layout.rendered_for(item.file)
            is_ours = name in names or options.is_complete
        else:
            folder, file = os.path.split(item.file)
            is_output = file == layout.RENDERED_FILE  # Of `build --out`: it has the workloads too.
            name = os.path.basename(folder) if is_output else labels.member_of(item)
            is_ours = name in names and not item.file.startswith(folders)
        if name and is_ours:
            generated.setdefault(name, []).append(item)
    return generated


def _rendered_by_cluster(items: Sequence[Resource], repo: PlatformRepo) -> list[Unit]:
    """A member's files for clusters take the place of one from before there were any."""
    written = output_layout.by_cluster(items, repo.platform)
    flat = _rendered_units(written.pop(output_layout.FLAT, ()), repo)
    units = [
        unit._replace(cluster=cluster)
        for cluster, objects in written.items()
        for unit in _rendered_units(objects, repo)
    ]
    names = {unit.name for unit in units}
    return units + [unit for unit in flat if unit.name not in names]


def _rendered_units(items: Sequence[Resource], repo: PlatformRepo) -> list[Unit]:
    """A Namespace is a member's if krmfn made it or, under a Platform, if it has a quota."""
    objects = list(filter(krm_annotations.is_deployable, items))
    namespaces = (item for item in objects if item.is_a("Namespace"))
    owners = {item.name: labels.member_of(item) or item.name for item in namespaces}
    by_member: dict[str, list[Resource]] = {}
    for item in objects:
        owner = labels.member_of(item) or owners.get(namespace_of(item), "")
        by_member.setdefault(owner, []).append(item)
    units = []
    for name, own in by_member.items():
        namespace = next((item for item in own if item.is_a("Namespace")), None)
        has_quota = repo.platform.has_config and any(item.is_a("ResourceQuota") for item in own)
        if namespace and (labels.member_of(namespace) or has_quota):
            units.append(Unit(name, "", "manifests", objects=own))
    return units
