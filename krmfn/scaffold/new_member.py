"""Adds a member to a platform repo, unless `build` would refuse it."""

import os
from collections.abc import Sequence

from krmfn.core import atomic, rules
from krmfn.core.data import Data, show
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding, has_errors
from krmfn.discovery.convention import discover
from krmfn.discovery.members import cannot_expand, stock_deployers
from krmfn.engine.cluster import Cluster
from krmfn.kube import names
from krmfn.kube.api import KubeAPI
from krmfn.render.renderers import render, render_neighbours
from krmfn.render.unit import Unit, tenants_of
from krmfn.repo.build import Build
from krmfn.repo.units import inventory
from krmfn.scaffold import member_file, typed_values
from krmfn.tenancy import layout, omissions
from krmfn.tenancy.platform_repo import PlatformRepo
from krmfn.tenancy.tenant import Tenant


def add(
    repo: PlatformRepo,
    name: str,
    template: str | None,
    spec: Data,
    params: Sequence[tuple[str, str]] = (),
) -> tuple[str, list[Finding]]:
    """Writes the Member's file, and returns its path and the warnings. Raises InputError."""
    if problem := names.dns_label(name):
        what = "member" if spec.get("namespaces") else "namespace"
        raise InputError(rules.INVALID_NAME.found(f"the {what} {show(name)} {problem}"))
    root = repo.root or "."
    folder = layout.members_path(root, name)
    if os.path.lexists(folder):
        raise UsageError(f"{folder} exists already; edit it, or choose another name")
    path = os.path.join(folder, layout.MEMBER_FILES[0])
    location = member_file.template_for(folder, repo.templates, template)
    spec = {"description": None, "template": location, **spec}
    if params:
        spec["params"] = typed_values.params(params, _parameters(repo, name, spec, path))
    text = member_file.schema_line(root) + member_file.text(name, spec)
    rendered = render(Unit(name, "", "member", member=member_file.parse(text, path)), repo)
    others = tenants_of(render_neighbours(discover(repo.tree, root), repo))
    findings = Build(repo, [rendered], omissions.in_repo(repo)).evaluate(Cluster(KubeAPI(), others))
    if not rendered.tenants or has_errors(findings):
        raise InputError(*(_without_place(finding, path) for finding in findings))
    atomic.create({path: text})
    return path, findings + _argo_warnings(repo, name, rendered.tenants[0])


def _parameters(repo: PlatformRepo, name: str, spec: Data, path: str) -> Data:
    """Returns the schema of the Member's `params`. An unknown add-on is for rendering to report."""
    member = member_file.parse(member_file.text(name, spec), path)
    template = repo.templates.load(repo.templates.locate(member), member.at("spec", "template"))
    return template.parameters(one for one in spec.get("addons", ()) if one in template.addons)


def _argo_warnings(repo: PlatformRepo, folder_name: str, tenant: Tenant) -> list[Finding]:
    """Warns if an ApplicationSet would hand the new Member to an Argo CD with no plugin."""
    found = inventory(repo.tree.on_disk(repo.root or "."), repo.platform)
    path = layout.members_path(found.root, folder_name)
    deployers = stock_deployers(found).get(path, ())
    errors = (cannot_expand(deployer, path, tenant.name_field) for deployer in deployers)
    return [error._replace(severity="warning") for error in errors]


def _without_place(finding: Finding, unwritten: str) -> Finding:
    is_unwritten = finding.place and finding.place.file == unwritten
    return finding._replace(place=None) if is_unwritten else finding
