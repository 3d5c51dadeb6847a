"""Reads the flags that say which cluster to model."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from krmfn.cli import console
from krmfn.cli.options import ModelOptions
from krmfn.core import rules, settings
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding
from krmfn.core.text import printable
from krmfn.core.words import format_list
from krmfn.engine.cluster import Cluster, CRDFinder
from krmfn.files.manifests import objects_in
from krmfn.files.tree import DiskTree
from krmfn.functions.context import RunContext
from krmfn.kube.api import KubeAPI
from krmfn.kube.krm_annotations import is_deployable
from krmfn.kube.resource import Resource
from krmfn.kube.schema import Schema

if TYPE_CHECKING:
    from krmfn.functions.clusters import Clusters
    from krmfn.live.client import Client


def given(
    options: ModelOptions, paths: Sequence[str] = (), client: "Client | None" = None
) -> Cluster:
    """Returns the cluster that the flags name. CRDs are also sought in the repo of `paths`."""
    sources = {"--kubernetes": options.kubernetes, "--snapshot": options.snapshot, "--live": client}
    if len(flags := [flag for flag, value in sources.items() if value is not None]) > 1:
        raise UsageError(f"{' and '.join(flags)} each say which Kubernetes it is; give one")
    crds = _crds(options.crds)
    api, name = _api(options, client).with_crds(crds), name_of(options.cluster)
    finder = _finder(paths[0], crds) if paths else None
    return Cluster(api, name=name, is_given=bool(flags), crds=crds, find_crds=finder)


def name_of(flag: str | None) -> str:
    """Returns the cluster that --cluster or the environment chooses, if any."""
    return next(filter(None, (flag, *map(os.environ.get, settings.CLUSTER_VARIABLES))), "")


def _finder(path: str, known: Sequence[Resource]) -> CRDFinder:
    """Most input has no custom kind, and then the repo is not looked at."""
    api = KubeAPI(known)

    @cache
    def near() -> CRDFinder:
        from krmfn.repo.definitions import NearbyDefinitions

        return NearbyDefinitions(path).of

    def find(objects: Sequence[Resource]) -> Sequence[Resource]:
        defined = api.with_crds(objects)
        custom = [item for item in objects if "." in item.group and is_deployable(item)]
        unknown = [item for item in custom if defined.is_namespaced(item) is None]
        return near()(unknown) if unknown else ()

    return find


def _api(options: ModelOptions, client: "Client | None") -> KubeAPI:
    if client is None and options.snapshot is None:
        return KubeAPI(schema=Schema(options.kubernetes)) if options.kubernetes else KubeAPI()
    from krmfn.config import cluster_snapshot

    if client:
        from krmfn.live.snapshot import Snapshot

        snapshot = Snapshot(client)
        if kinds := format_list(snapshot.forbidden, 20):
            console.note(printable(f"you may not list {kinds}, so the cluster's are left out"))
        return cluster_snapshot.api_of(Resource({"spec": snapshot.spec}).at("spec"))
    if not (path := options.snapshot) or not os.path.exists(path) or os.path.isdir(path):
        raise UsageError(f"there is no file {path}; write it with `krmfn snapshot`")
    return cluster_snapshot.read(objects_in(DiskTree(), path), path)


def _crds(paths: Sequence[str]) -> list[Resource]:
    if not paths:
        return []
    from krmfn.discovery.paths import read_paths

    if not (crds := KubeAPI(read_paths(DiskTree(), paths)).crds):
        raise UsageError(f"there is no CustomResourceDefinition in {', '.join(paths)}")
    return crds


def listed(context: RunContext, paths: Sequence[str]) -> "Clusters":
    """Returns the clusters of the Platform that is nearest to the paths."""
    from krmfn.functions.clusters import Clusters
    from krmfn.tenancy import layout
    from krmfn.tenancy.platform import Platform
    from krmfn.tenancy.platform_repo import PlatformRepo

    tree, start = DiskTree(), next(iter(paths), ".")
    root = layout.find_root(tree, start if tree.is_folder(start) else os.path.dirname(start))
    if not (paths or context.cluster.name):
        root = None  # A pipe is in no repo, unless it names one of the repo's clusters.
    file = None if root is None else layout.platform_file(tree, root)
    is_read = not context.platform and file and "krmfn" in tree.head(file)
    platform = None if is_read else Platform(context.platform)
    return Clusters(PlatformRepo(tree, root, context.settings, platform), context.cluster)


def chosen(context: RunContext, clusters: "Clusters") -> RunContext:
    """Returns the context with one cluster: that of --cluster, or else the Platform's first."""
    cluster = clusters.all[0]
    if clusters.errors:
        raise InputError(*clusters.errors)
    platform = clusters.platform.spec.resource if context.cluster.name else context.platform
    return context._replace(cluster=cluster._replace(is_given=True), platform=platform)


def assumptions(clusters: "Clusters") -> Iterator[Finding]:
    """For a command that answers for one cluster."""
    if len(names := clusters.names) > 1:
        message = f"this is for {names[0]}, the first of the clusters {format_list(names)}"
        yield rules.ASSUMED.found(message, None, "choose one with --cluster")
