"""Reads --before: what is already applied."""

from collections.abc import Sequence
from functools import partial

from krmfn.cli.options import BeforeOptions
from krmfn.core.errors import UsageError
from krmfn.discovery.paths import read_paths
from krmfn.engine.validation import deployable
from krmfn.files.manifests import kustomization_in
from krmfn.files.tree import DiskTree
from krmfn.functions.clusters import Clusters
from krmfn.functions.context import RunContext
from krmfn.kube.before import Before
from krmfn.kube.resource import Resource
from krmfn.repo.desired_state import load_desired_state
from krmfn.repo.units import build_units
from krmfn.tenancy.platform import Platform


def read_before(options: BeforeOptions, context: RunContext, *, builds: bool) -> Before:
    """Reads it as the input is read: without `builds`, a kustomization is only its files."""
    if not options.before:
        flag = "--server-side" if options.server_side else "--prune"
        raise UsageError(f"{flag} needs --before PATH")
    tree, objects = DiskTree(), []
    build = partial(build_units, cluster=lambda: context.cluster._replace(name=""))
    for path in options.before:
        if built := build(path, context.settings, context.platform):
            cluster = context.cluster._replace(name=_cluster_in(built.repo.platform, context))
            objects += built.on(Clusters(built.repo, cluster)).objects
        elif not builds and tree.is_folder(path) and kustomization_in(tree, path):
            objects += deployable(read_paths(tree, [path]))
        else:
            objects += _expanded([path], (), context)
    return Before(objects, server_side=options.server_side)


def pruned(before: Before, items: Sequence[Resource], context: RunContext) -> Before:
    """Marks as removed what neither the items nor the context's members have."""
    wanted = _expanded([unit.path for unit in context.units], items, context)
    kept = {before.of(item, context.api) for item in wanted}
    return before.removing([item for item in before.objects if item not in kept])


def _expanded(
    paths: Sequence[str], items: Sequence[Resource], context: RunContext
) -> list[Resource]:
    plain = RunContext("files", DiskTree(), context.settings, platform=context.platform)
    choose = partial(_cluster_in, context=context)
    return load_desired_state(paths, items, plain, evaluates=False, choose=choose).objects


def _cluster_in(platform: Platform, context: RunContext) -> str:
    """An earlier version of the repo may not list the chosen cluster yet."""
    return context.cluster.name if context.cluster.name in platform.clusters else ""
