"""Renders units, each with its own renderer."""

import os
from collections.abc import Sequence

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.files.tree import DiskTree, Tree
from krmfn.render import baseline, member
from krmfn.render.unit import Progress, Rendered, Unit
from krmfn.tenancy import layout, omissions
from krmfn.tenancy.platform_repo import PlatformRepo
from krmfn.tenancy.templates.kustomization import MEMBER_FIELDS, KustomizationReader
from krmfn.tenancy.tenant import Tenant


def render(unit: Unit, repo: PlatformRepo) -> Rendered:
    """Returns the unit's objects, or the findings that say why there are none."""
    if not unit.is_member:
        return Rendered(unit)
    try:
        rendered = _render(unit, repo)
    except InputError as error:
        rendered = Rendered(unit, (), error.findings)
    findings = [*rendered.findings, *_check_folder(rendered, repo)]
    name = rendered.member
    return rendered._replace(findings=[finding._replace(member=name) for finding in findings])


def render_all(
    units: Sequence[Unit], repo: PlatformRepo, progress: Progress | None = None
) -> list[Rendered]:
    """Keeps the order. The units that wait for kustomize are rendered side by side."""
    slow = {index: unit for index, unit in enumerate(units) if unit.renderer == "kustomize"}
    done: dict[int, Rendered] = {}
    if slow:
        from krmfn.core import parallel

        results = parallel.map_ordered(
            lambda unit: render(unit, repo), slow.values(), os.cpu_count() or 1
        )
        for index, rendered in zip(slow, results, strict=True):
            done[index] = rendered
            if progress:
                progress(len(done), len(slow))
    return [done.get(index) or render(unit, repo) for index, unit in enumerate(units)]


def render_neighbours(
    units: Sequence[Unit], repo: PlatformRepo, progress: Progress | None = None
) -> list[Rendered]:
    """Renders units that are not checked, for their share of the cluster alone.

    A kustomization that is as simple as a template is read like one, which saves a process each.
    """
    quick = [_render_in_process(unit, repo) for unit in units]
    rest = [unit for unit, rendered in zip(units, quick, strict=True) if not rendered]
    slow = iter(render_all(rest, repo, progress))
    return [rendered or next(slow)._replace(findings=()) for rendered in quick]


def can_run_kustomize(tree: Tree) -> bool:
    import shutil

    return isinstance(tree, DiskTree) and any(map(shutil.which, ("kustomize", "kubectl")))


def _render(unit: Unit, repo: PlatformRepo) -> Rendered:
    if unit.renderer == "member":
        return member.render(unit, repo)
    if unit.renderer == "manifests":
        return baseline.render(unit, repo)
    from krmfn.render import kustomize

    return kustomize.render(unit, repo)


def _check_folder(rendered: Rendered, repo: PlatformRepo) -> list[Finding]:
    unit, name = rendered.unit, rendered.member
    if not (unit.path and repo.tree.is_folder(unit.path)):
        return []
    files = {item.file for tenant in rendered.tenants for item in tenant.workloads}
    files.update(tenant.request.member.file for tenant in rendered.tenants if tenant.request)
    findings = omissions.in_member(repo.tree, unit.path, files if unit.renderer == "member" else ())
    if name != unit.name and layout.is_member_folder(repo.tree, unit.path):
        first = rendered.tenants[0]
        what = "Member" if first.is_listed else "namespace"
        message = f"the folder is named {unit.name}, but its {what} is {name}"
        misnamed = first.member_field.breaks(rules.MEMBER_FOLDER, message)
        findings.insert(0, misnamed._replace(severity="warning"))
    return findings


def _render_in_process(unit: Unit, repo: PlatformRepo) -> Rendered | None:
    try:
        if unit.renderer == "member":
            return member.render(unit, repo)._replace(findings=())
        objects = KustomizationReader(repo.tree, MEMBER_FIELDS).read(unit.path)
    except InputError:
        return None
    namespaces = [item for item in objects if item.is_a("Namespace")]
    if len(namespaces) != 1:
        return None
    name = namespaces[0].at("metadata", "name")
    return Rendered(unit, [Tenant(name.text, name, objects, None)])
