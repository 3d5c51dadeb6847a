"""Renders a platform repo, or one member's folder."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from krmfn.core.errors import UsageError
from krmfn.core.findings import Finding, deduplicate
from krmfn.core.settings import Settings
from krmfn.discovery.convention import discover, folder_unit
from krmfn.engine.cluster import Cluster
from krmfn.engine.evaluate import evaluate, render_findings, trace
from krmfn.engine.footprints import Footprint, totals
from krmfn.files.manifests import kustomization_in
from krmfn.files.tree import Tree
from krmfn.functions.clusters import Clusters, crds_of
from krmfn.functions.members import load_policies
from krmfn.kube.resource import Resource
from krmfn.render.renderers import render_all
from krmfn.render.unit import Progress, Rendered, Unit, tenants_of
from krmfn.tenancy import layout, omissions
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.platform_repo import PlatformRepo
from krmfn.tenancy.tenant import Tenant, on_cluster

if TYPE_CHECKING:
    from krmfn.discovery.definitions import Definitions


class Passed(NamedTuple):
    """A member with no finding, which another process has rendered and written."""

    member: str
    documents: Mapping[str, list[str]]  # By the cluster that it goes to.
    footprint: Footprint


class Build(NamedTuple):
    repo: PlatformRepo
    units: Sequence[Rendered]
    repo_findings: Sequence[Finding]  # About the Platform, the templates and the repo's top.
    is_whole_repo: bool = False
    definitions: "Definitions | None" = None
    # By their position among all members. Only `evaluate` and `in_order` count them in.
    passed: Mapping[int, Passed] = {}

    @property
    def in_order(self) -> list[Rendered | Passed]:
        rest = iter(self.units)
        positions = range(len(self.units) + len(self.passed))
        return [self.passed.get(index) or next(rest) for index in positions]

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
        return self.evaluator(cluster)(self)

    def evaluator(self, cluster: Cluster) -> "Callable[[Build], list[Finding]]":
        """Loads the policies and the clusters once, for several builds of this repo."""
        repo, policies = self.repo, load_policies(self.repo)
        crds, errors = crds_of(repo)
        clusters, shared = Clusters(repo, cluster, crds), [*self.repo_findings, *errors]

        def findings(built: Build) -> list[Finding]:
            absent = totals(one.footprint for one in built.passed.values())

            def on(name: str | None, units: Sequence[Rendered], cluster: Cluster) -> list[Finding]:
                if self.definitions:
                    cluster = cluster._replace(find_crds=partial(self.definitions.of, cluster=name))
                cluster = cluster._replace(absent=absent)
                return evaluate(units, repo.platform, policies, cluster, shared)

            return deduplicate(
                finding
                for name, units in built._together(clusters).items()
                for finding in clusters.evaluate(name, partial(on, name, units))
            )

        return findings

    def _together(self, clusters: Clusters) -> dict[str | None, list[Rendered]]:
        """Members with no single cluster join those of each one, whose capacity they share."""
        groups = self.on(clusters).clusters or {None: []}
        members = {name for name, units in groups.items() for one in units if one.unit.is_member}
        if clusters.names and None in members and len(members) > 1:
            for rendered in groups.pop(None):
                for name in clusters.names if rendered.unit.is_member else [None]:
                    groups.setdefault(name, []).append(rendered)
        return groups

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
    empty, units = find(tree, folder, settings, platform)
    return empty._replace(units=render_all(units, empty.repo, progress))


def find(
    tree: Tree, folder: str, settings: Settings, platform: Resource | None
) -> tuple[Build, list[Unit]]:
    """Returns a build with no units yet, and the units to render."""
    folder = os.path.normpath(folder)
    if not tree.is_folder(folder):
        raise UsageError(f"there is no folder {folder}")
    root = _root_if_whole_repo(tree, folder, settings)
    chosen = Platform(platform) if platform else None
    repo = PlatformRepo(tree, layout.find_root(tree, folder), settings, chosen)
    units = [folder_unit(tree, folder)] if root is None else discover(tree, root)
    findings = omissions.in_repo(repo) if root is None else omissions.in_whole_repo(repo)
    return Build(repo, [], findings, root is not None), units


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
