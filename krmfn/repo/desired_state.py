"""What some paths would deploy, whatever their form."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from krmfn.config import schemas
from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.discovery.paths import discover_paths, misnamed_files
from krmfn.engine.cluster import Cluster
from krmfn.engine.evaluate import render_findings, require_rendered
from krmfn.engine.validation import deployable
from krmfn.files.manifests import kustomization_in
from krmfn.functions import default
from krmfn.functions.clusters import Clusters
from krmfn.functions.context import RunContext
from krmfn.functions.members import Expansion, expand_items
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource
from krmfn.render.unit import tenants_of
from krmfn.repo.build import build, is_repo_or_member
from krmfn.repo.units import build_units, tolerant
from krmfn.tenancy import fit, omissions
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.tenant import Tenant, by_member, on_cluster

# Takes the input's Platform, and returns the name of one of its clusters, or "" for all.
ChooseCluster = Callable[[Platform], str]


class DesiredState(NamedTuple):
    objects: list[Resource]
    tenants: list[Tenant]
    findings: list[Finding]  # The files that were not read, and the verdict if it was asked for.
    members: list[str]  # Also those that have no namespace in the chosen cluster.


class Builds:
    """Builds each folder once, for a caller that asks about each cluster in turn."""

    def __init__(self, context: RunContext) -> None:
        tree, settings, platform = context.tree, context.settings, context.platform
        self.of_members = cache(lambda path: build(tree, path, settings, platform))
        self.of_units = cache(
            lambda path: build_units(path, settings, platform, cluster=lambda: context.cluster)
        )


def load_desired_state(
    paths: Sequence[str],
    piped: Sequence[Resource],
    context: RunContext,
    *,
    evaluates: bool,
    choose: ChooseCluster | None = None,
    builds: Builds | None = None,
) -> DesiredState:
    """The folders that are built come first, then the files in their order. Raises InputError.

    It is for the cluster that `choose` names, or else for the context's.
    """
    tree, result, files = context.tree, DesiredState([], [], [], []), []
    choose = choose or (lambda _: context.cluster.name)
    for path in paths:
        if is_repo_or_member(tree, path):
            built = (builds or Builds(context)).of_members(path)
            require_rendered(built.render_findings)
            result.members.extend(by_member(built.tenants))
            cluster = context.cluster._replace(name=choose(built.repo.platform))
            tenants = built.on(Clusters(built.repo, cluster)).tenants
            result.tenants.extend(tenants)
            result.objects.extend(
                item for tenant in tenants for item in fit.in_apply_order(tenant.objects)
            )
            result.findings.extend(
                built.evaluate(cluster)
                if evaluates
                else omissions.only_omissions(built.render_findings)
            )
        elif tree.is_folder(path) and kustomization_in(tree, path):
            from krmfn.render import kustomize
            from krmfn.render.kustomize_scan import Scan

            result.objects.extend(kustomize.build(tree, path, Scan(tree, path, None)))
        else:
            files.append(path)
    rest = _of_files(files, piped, context, choose, evaluates=evaluates)
    findings = [*result.findings, *rest.findings]
    findings += misnamed_files(tree, files, findings)
    objects, tenants = result.objects + rest.objects, result.tenants + rest.tenants
    return DesiredState(objects, tenants, findings, result.members + rest.members)


def of_units(
    paths: Sequence[str], context: RunContext, builds: Builds | None = None
) -> DesiredState | None:
    """Returns what the units of a repo deploy, if the one path is a repo that has no members."""
    if len(paths) != 1 or not (built := (builds or Builds(context)).of_units(paths[0])):
        return None
    built = built.on(Clusters(built.repo, context.cluster))
    findings = tolerant(built).render_findings
    require_rendered(findings)
    # Without --cluster, the clusters are not told apart, so each object is kept once.
    objects = {item.identity: item for item in built.objects}
    ordered, members = fit.in_apply_order(list(objects.values())), list(by_member(built.tenants))
    return DesiredState(ordered, built.tenants, findings, members)


def on_each_cluster(
    paths: Sequence[str], context: RunContext, clusters: Iterable[Cluster]
) -> Iterator[tuple[RunContext, DesiredState]]:
    builds = Builds(context)
    for here in (context._replace(cluster=cluster) for cluster in clusters):
        loaded = of_units(paths, here, builds)
        yield here, loaded or load_desired_state(paths, (), here, evaluates=False, builds=builds)


def _of_files(
    files: Sequence[str],
    piped: Sequence[Resource],
    context: RunContext,
    choose: ChooseCluster,
    *,
    evaluates: bool,
) -> DesiredState:
    units, items, _ = discover_paths(context.tree, files)
    context = context._replace(route="files" if files else "pipe", units=units)
    resource_list = default.run_embedded_configs(ResourceList([*items, *piped], context=context))
    expansion = expand_items(resource_list, finds_rendered=False)
    rendering = render_findings(expansion.members, expansion.discovery.findings)
    configs = filter(krm_annotations.is_krmfn_kind, expansion.others)
    invalid = (finding for config in configs for finding in schemas.check(config))
    require_rendered([*resource_list.results, *rendering, *invalid])
    platform = expansion.repo.platform
    name = choose(platform)
    if evaluates:
        # Objects that were built elsewhere come with no Platform that could know the cluster.
        findings = _on(expansion, name if platform.has_config else "").evaluate()
        findings += default.configs_not_run(expansion.others, resource_list)
    else:
        findings = omissions.only_omissions(rendering)
    answer, tenants = _on(expansion, name).answer(findings), tenants_of(expansion.members)
    results = [found for found in answer.results if found.rule is not rules.CLUSTER_NOT_CHOSEN]
    return DesiredState(
        deployable(answer.items), on_cluster(tenants, name), results, list(by_member(tenants))
    )


def _on(expansion: Expansion, cluster: str) -> Expansion:
    context = expansion.resource_list.context
    context = context._replace(cluster=context.cluster._replace(name=cluster))
    return expansion._replace(resource_list=expansion.resource_list._replace(context=context))
