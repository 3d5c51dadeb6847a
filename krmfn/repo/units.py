"""The units of a repo on disk, for every command but `review`."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from krmfn.core.errors import UsageError
from krmfn.core.findings import Finding
from krmfn.core.settings import Settings
from krmfn.discovery import convention
from krmfn.engine.cluster import ANY_CLUSTER, Cluster
from krmfn.files.manifests import kustomization_in
from krmfn.files.tree import DiskTree, is_inside
from krmfn.functions.clusters import Clusters, crds_of
from krmfn.kube.api import KubeAPI
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Resource
from krmfn.render.renderers import render, render_all, render_neighbours
from krmfn.render.unit import Progress, Rendered, Unit, tenants_of
from krmfn.repo.build import Build
from krmfn.tenancy import layout, omissions
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.platform_repo import PlatformRepo, read_platform
from krmfn.tenancy.tenant import Tenant, on_cluster

if TYPE_CHECKING:  # A repo of members needs no deployers, which take long to import.
    from krmfn.discovery.definitions import Definitions
    from krmfn.discovery.inventory import Inventory


def inventory(
    folder: str,
    platform: Platform | None = None,
    fetches: Settings | None = None,
    progress: Progress | None = None,
    cluster: Callable[[], Cluster] = lambda: ANY_CLUSTER,
) -> "Inventory":
    """With no `platform`, the folder's own is read. `fetches` allows remote bases and charts.

    `cluster` gives the one that the caller chose. It is asked only if a chart is rendered.
    """
    from krmfn.discovery import members
    from krmfn.discovery.inventory import Inventory, Setting
    from krmfn.files.snapshot import join
    from krmfn.render.remote import Fetcher
    from krmfn.repo.working_tree import origin_of, snapshot_of

    if not os.path.isdir(folder):
        raise UsageError(f"there is no folder {folder}")
    (snapshot, root), tree, own = snapshot_of(folder), DiskTree(), []
    if has_members := members.has_members(snapshot, root):
        own = [
            unit._replace(path=join(root, os.path.relpath(unit.path, folder)))
            for unit in convention.discover(tree, folder)
        ]
    if platform is None:
        is_own = has_members or members.platform_file(snapshot, root)
        file = layout.platform_file(tree, folder) if is_own else None
        platform = Platform(read_platform(tree, file) if file else None)
    fetcher = Fetcher(fetches) if fetches else None
    setting = Setting(root, origin_of(folder), platform, {}, fetcher, progress)

    @cache
    def clusters() -> Clusters:
        repo = PlatformRepo(tree, folder, Settings(), platform)
        return Clusters(repo, cluster(), crds_of(repo)[0])

    return Inventory(snapshot, setting._replace(api_of=lambda name: clusters().api_of(name)), own)


def build_units(
    folder: str,
    settings: Settings,
    config: Resource | None = None,
    progress: Progress | None = None,
    *,
    cluster: Callable[[], Cluster] = lambda: ANY_CLUSTER,
    takes_any_folder: bool = False,
) -> Build | None:
    """Returns None for what is read in other ways: members, Members, and plain folders of files.

    A folder counts if it is the top of a checkout or has a Platform, or with `takes_any_folder`.
    """
    tree, folder = DiskTree(), os.path.normpath(folder)
    if not tree.is_folder(folder) or layout.is_member_folder(tree, folder):
        return None
    file = layout.platform_file(tree, folder)
    if config is None and file and "krmfn" in tree.head(file):
        config = read_platform(tree, file)
    lists_units = bool(config and config.at("spec", "units"))
    is_top = takes_any_folder or file or os.path.exists(os.path.join(folder, ".git"))
    if not (lists_units or (is_top and not _is_for_members(tree, folder))):
        return None
    from krmfn.discovery.definitions import Definitions

    platform = Platform(config)
    found = inventory(folder, platform, None, progress, cluster)
    configs = set(found.context.mentioning("krmfn.dev/v1alpha1"))
    has_configs = any(
        found.snapshot.label(path) != file for path in configs if is_inside(path, found.root)
    )
    if not (lists_units or (found.units and not has_configs)):
        return None
    repo = PlatformRepo(tree, folder, settings, platform)
    clusters: dict[str, str | None] = {}  # None for a member that goes to several.
    for unit in found.units:
        path = found.snapshot.label(unit.path)
        clusters[path] = unit.cluster if clusters.get(path, unit.cluster) == unit.cluster else None
    own = convention.discover(tree, folder) if found.members else []
    own = [unit._replace(cluster=clusters.get(unit.path)) for unit in own]
    others = [
        unit for unit in found.units if unit.sources and unit.path not in found.context.members
    ]
    definitions = Definitions(found)
    rendered = [*render_all(own, repo, progress), *_render(found, others, definitions)]
    findings = [*(omissions.in_whole_repo(repo) if own else ()), *found.context.findings]
    return Build(repo, rendered, findings, is_whole_repo=True, definitions=definitions)


def _is_for_members(tree: DiskTree, folder: str) -> bool:
    is_one = layout.has_member_file(tree, folder) or kustomization_in(tree, folder)
    is_many = tree.is_folder(layout.members_path(folder)) or layout.holds_members(tree, folder)
    return bool(is_one or is_many)


def _render(
    found: "Inventory", units: Sequence[Unit], definitions: "Definitions"
) -> Iterator[Rendered]:
    from krmfn.render.deployed import as_member, deployed, is_encrypted
    from krmfn.render.tracing import tracer

    jobs = found.jobs
    jobs.run_all(job for unit in units for job in jobs.of(unit))
    for unit in units:
        api = KubeAPI(definitions.of(jobs.objects(unit), unit.cluster))
        state = deployed(unit, [jobs.output(job) for job in jobs.of(unit)], api)
        objects = [item for item in state.objects if not is_encrypted(item)]
        state = state._replace(objects=objects, findings=[*state.findings, *state.notes])
        plain = Rendered(unit._replace(objects=objects), (), state.findings)
        yield (as_member(state) if unit.is_member else plain)._replace(trace=tracer(state, jobs))


def tolerant(built: Build) -> Build:
    """For questions about a whole repo, which an old fault in one unit should not stop."""

    def lowered(findings: Sequence[Finding]) -> list[Finding]:
        return [
            one._replace(severity="warning") if one.severity == "error" else one for one in findings
        ]

    units = [
        one if one.unit.is_member else one._replace(findings=lowered(one.findings))
        for one in built.units
    ]
    return built._replace(units=units)


def build_members(root: str, settings: Settings, progress: Progress | None = None) -> Build:
    """Renders all members of a repo for a summary, so with kustomize only where that is needed."""
    repo = PlatformRepo(DiskTree(), root, settings)
    if repo.platform.spec["units"] and (built := build_units(root, settings, None, progress)):
        return built._replace(units=[one for one in built.units if one.unit.is_member])
    units = convention.discover(repo.tree, root)
    kustomized = [unit for unit in units if unit.renderer == "kustomize"]
    quick = {
        one.unit.path: one for one in render_neighbours(kustomized, repo, progress) if one.tenants
    }
    return Build(repo, [quick.get(unit.path) or render(unit, repo) for unit in units], ())


def by_cluster(built: Build, clusters: Clusters) -> dict[str, Build]:
    """Splits a build by the clusters that it goes to. One that nothing names has the empty name."""
    found: dict[str, list[Rendered]] = {name: [] for name in clusters.names}
    for destination, units in built.on(clusters).clusters.items():
        for name in (cluster.name for cluster in clusters.of(destination)):
            own = (one._replace(tenants=on_cluster(one.tenants, name)) for one in units)
            found.setdefault(name or destination or "", []).extend(own)
    return {name: built._replace(units=units) for name, units in found.items()}


def namespaces(built: Build) -> dict[str, Tenant]:
    """Returns the members' and each other namespace with a quota, under names that differ."""
    from krmfn.render.deployed import tenant_of

    found = []
    for cluster, units in built.clusters.items():
        own = tenants_of(units)
        by_name: dict[str, dict[object, Resource]] = {}
        for item in (item for one in units if not one.unit.is_member for item in one.unit.objects):
            by_name.setdefault(namespace_of(item), {})[item.identity] = item
        for name, items in by_name.items():
            if any(item.is_a("ResourceQuota") for item in items.values()):
                own.append(tenant_of(name, items.values()))
        found += [(cluster or ", ".join(tenant.clusters), tenant) for tenant in own]
    counts = Counter(tenant.name for _, tenant in found)
    return {
        f"{tenant.name} ({cluster})" if cluster and counts[tenant.name] > 1 else tenant.name: tenant
        for cluster, tenant in found
    }
