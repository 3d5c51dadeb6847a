"""Renders a platform repo, or one member's folder."""

import os
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from krmfn.core.errors import UsageError
from krmfn.core.findings import Finding, deduplicate
from krmfn.core.settings import Settings
from krmfn.discovery.convention import discover, folder_unit
from krmfn.engine.cluster import Cluster
from krmfn.engine.evaluate import evaluate, render_findings, trace
from krmfn.files.manifests import kustomization_in
from krmfn.files.tree import Tree
from krmfn.functions.clusters import Clusters, crds_of
from krmfn.functions.members import load_policies
from krmfn.kube.resource import Resource
from krmfn.render.renderers import render_all
from krmfn.render.unit import Progress, Rendered, tenants_of
from krmfn.tenancy import layout, omissions
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.platform_repo import PlatformRepo
from krmfn.tenancy.tenant import Tenant, on_cluster

if TYPE_CHECKING:
    from krmfn.discovery.definitions import Definitions


class Build(NamedTuple):
    repo: PlatformRepo
    units: Sequence[Rendered]
    repo_findings: Sequence[Finding]  # About the Platform, the templates and the repo's top.
    is_whole_repo: bool = False
    definitions: "Definitions | None" = None

    @property
    def tenants(self) -> list[Tenant]:
        return tenants_of(self.units)

    @property
    def render_findings(self) -> list[Finding]:
        return trace(self.units, render_findings(self.units, self.repo_findings))

    @property
    def objects(self) -> list[Resource]:
        return [
            item
            for one in self.units
            for item in (one.deployed() if one.unit.is_member else one.unit.objects)
        ]

    @property
    def clusters(self) -> dict[str | None, list[Rendered]]:
        found: dict[str | None, list[Rendered]] = {}
        for rendered in self.units:
            found.setdefault(rendered.unit.cluster, []).append(rendered)
        return found

    def evaluate(self, cluster: Cluster) -> list[Finding]:
        """The members of one cluster share its capacity and its names."""
        repo, policies = self.repo, load_policies(self.repo)
        crds, errors = crds_of(repo)
        clusters, shared = Clusters(repo, cluster, crds), [*self.repo_findings, *errors]

        def on(name: str | None, units: Sequence[Rendered], cluster: Cluster) -> list[Finding]:
            if self.definitions:
                cluster = cluster._replace(find_crds=partial(self.definitions.of, cluster=name))
            return evaluate(units, repo.platform, policies, cluster, shared)

        return deduplicate(
            finding
            for name, units in (self.on(clusters).clusters or {None: []}).items()
            for finding in clusters.evaluate(name, partial(on, name, units))
        )

    def on(self, clusters: Clusters) -> "Build":
        """Leaves out the units and namespaces of other clusters than the chosen one.

        Findings stay: a member may have nothing here only because it misspells the cluster.
        """
        chosen = [
            rendered._replace(tenants=tenants)
            for rendered in self.units
            if clusters.is_chosen(rendered.unit.cluster)
            if (tenants := on_cluster(rendered.tenants, clusters.given.name))
            or not rendered.tenants
            or rendered.findings
        ]
        return self._replace(units=chosen)


def build(
    tree: Tree,
    folder: str,
    settings: Settings,
    platform: Resource | None = None,
    progress: Progress | None = None,
) -> Build:
    """`platform` takes the place of the repo's own. Raises UsageError for any other folder."""
    folder = os.path.normpath(folder)
    if not tree.is_folder(folder):
        raise UsageError(f"there is no folder {folder}")
    root = _root_if_whole_repo(tree, folder, settings)
    chosen = Platform(platform) if platform else None
    repo = PlatformRepo(tree, layout.find_root(tree, folder), settings, chosen)
    units = [folder_unit(tree, folder)] if root is None else discover(tree, root)
    rendered = render_all(units, repo, progress)
    findings = omissions.in_repo(repo) if root is None else omissions.in_whole_repo(repo)
    return Build(repo, rendered, findings, root is not None)


def is_repo_or_member(tree: Tree, folder: str) -> bool:
    is_member = tree.is_folder(folder) and layout.is_member_folder(tree, folder)
    return is_member or tree.is_folder(layout.members_path(folder))


def _root_if_whole_repo(tree: Tree, folder: str, settings: Settings) -> str | None:
    """Returns None if `folder` is one member's."""
    if layout.is_member_folder(tree, folder):
        return None
    if tree.is_folder(layout.members_path(folder)):
        return folder
    if layout.holds_members(tree, folder):
        return os.path.normpath(os.path.join(folder, ".."))
    if layout.has_member_file(tree, folder) or kustomization_in(tree, folder):
        return None
    if layout.platform_file(tree, folder):
        return folder
    misnamed = omissions.in_repo(PlatformRepo(tree, folder, settings))
    raise UsageError(
        f"{folder} is no platform repo and no member: it has no {layout.MEMBERS}/ or member.yaml"
        + "".join(f"; {finding.place}: {finding.fix}" for finding in misnamed)
    )
