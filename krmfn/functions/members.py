"""The functions Member and Platform: discover the members among the items, render and evaluate."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from krmfn.core.findings import Finding, deduplicate
from krmfn.discovery.stream import Discovery, StreamOptions, discover_objects
from krmfn.engine.cluster import Cluster
from krmfn.engine.evaluate import Policy, evaluate
from krmfn.functions import placement
from krmfn.functions.clusters import Clusters, crds_of, unchosen
from krmfn.functions.nearest_platform import find_platform_repo
from krmfn.functions.resource_list import ResourceList
from krmfn.kube.resource import Resource
from krmfn.render.renderers import render, render_all
from krmfn.render.unit import Rendered, Unit, tenants_of
from krmfn.tenancy import kept, omissions
from krmfn.tenancy.expand import is_member
from krmfn.tenancy.output_layout import FLAT, by_cluster
from krmfn.tenancy.platform_repo import PlatformRepo
from krmfn.tenancy.tenant import on_cluster


class Expansion(NamedTuple):
    """The items of a ResourceList, rendered."""

    resource_list: ResourceList
    repo: PlatformRepo
    discovery: Discovery
    members: list[Rendered]
    others: Sequence[Resource]

    def evaluate(self, others: Sequence[Resource] = ()) -> list[Finding]:
        """Evaluates the members, and validates `others` too."""
        rest = Rendered(self.discovery.units[-1]._replace(objects=others))
        repo, context, items = self.repo, self.resource_list.context, self.resource_list.items
        policies = load_policies(repo)
        # Under kustomize and kpt, the Platform's files may be out of reach.
        crds, errors = crds_of(repo) if context.route == "files" else ([], [])
        clusters, shared = (
            Clusters(repo, context.cluster, crds),
            [*self.discovery.findings, *errors],
        )

        def findings_of(*, as_generated: bool) -> list[Finding]:
            def on(cluster: Cluster) -> list[Finding]:
                cluster = cluster._replace(api=cluster.api.with_crds(items))
                return [
                    finding
                    for members in self._together(cluster.name, as_generated=as_generated)
                    for finding in evaluate(
                        [*members, rest], repo.platform, policies, cluster, shared
                    )
                ]

            return clusters.evaluate(None, on)

        if not (self.resource_list.mode == "validate" and self.discovery.generated):
            return findings_of(as_generated=False)
        # What an earlier run generated is checked as later functions have left it.
        generated = findings_of(as_generated=True)
        if self.resource_list.context.route != "files":
            return generated
        # On disk it may be stale, so the sources count too.
        findings = findings_of(as_generated=False)
        known = {finding._replace(place=None) for finding in findings}
        return findings + [
            finding for finding in generated if finding._replace(place=None) not in known
        ]

    def answer(self, findings: Sequence[Finding]) -> ResourceList:
        given, platform = self.resource_list, self.repo.platform
        cluster, is_package = given.context.cluster.name, given.context.route == "kpt"
        members = [one._replace(tenants=on_cluster(one.tenants, cluster)) for one in self.members]
        if is_package:
            items, old = placement.in_package(
                given.items, self.discovery, self.members, platform, cluster
            )
        else:
            items, old = placement.in_stream(given.items, self.discovery, members), []
        is_by_cluster = cluster or (is_package and platform.clusters)
        mixed = () if is_by_cluster or given.mode == "validate" else unchosen(tenants_of(members))
        return given.answer(items, [*findings, *mixed, *old])

    def _together(self, cluster: str, *, as_generated: bool) -> Iterator[list[Rendered]]:
        """Yields the members on a cluster, and apart from them those of each unlisted cluster.

        A unit has a cluster if it is the output for one, which may lie far from its Platform.
        """
        own = [one for one in self.members if one.unit.cluster in (None, cluster)]
        yield [self._as_generated(one, cluster) for one in own] if as_generated else own
        named = {one.unit.cluster for one in self.members if one.unit.cluster}
        for name in sorted(named - self.repo.platform.clusters.keys()):
            yield [one for one in self.members if one.unit.cluster == name]

    def _as_generated(self, rendered: Rendered, cluster: str) -> Rendered:
        """Takes the member's file for this cluster, or else what was generated for none."""
        written = by_cluster(self.discovery.generated.get(rendered.member, ()), self.repo.platform)
        if cluster in written:
            rendered = rendered._replace(tenants=on_cluster(rendered.tenants, cluster))
        if not (rendered.tenants and (objects := written.get(cluster) or written.get(FLAT))):
            return rendered
        # A generated file has copies of the workloads, and a stream does not.
        copied = {item.identity for item in objects}
        tenants = [
            tenant._replace(
                objects=tenant.objects
                + [item for item in tenant.workloads if item.identity not in copied]
            )
            for tenant in kept.shared_out(objects, rendered.tenants)
            if tenant.objects
        ]
        return rendered._replace(tenants=tenants, trace=None)


def member(resource_list: ResourceList) -> ResourceList:
    config = resource_list.spec.resource
    if resource_list.mode == "mutate":
        from krmfn.functions.member_mutation import mutate

        return mutate(resource_list, config)
    expansion = expand_items(resource_list, config)
    return expansion.answer(expansion.evaluate())


def platform(resource_list: ResourceList) -> ResourceList:
    context = resource_list.context._replace(platform=resource_list.config)
    expansion = expand_items(resource_list._replace(context=context))
    return expansion.answer(expansion.evaluate())


def expand_items(
    resource_list: ResourceList, only: Resource | None = None, *, finds_rendered: bool = True
) -> Expansion:
    """Renders every member among the items, or `only` this Member with its workloads.

    With `finds_rendered`, a namespace that arrives already rendered counts as a member too.
    """
    context, items, known = resource_list.context, resource_list.items, resource_list.context.units
    copies = []
    if only:
        known = [Unit(only.name, "", "member", member=only)]
        # An orchestrator also lists the config among the items.
        copies = [item for item in items if is_member(item) and item.name == only.name]
        items = [item for item in items if item not in copies]
    near = [only] if only else list(filter(is_member, items))
    repo = find_platform_repo(context, near or ([] if known else items[:1]), items)
    is_complete, route = only is None, context.route
    options = StreamOptions(
        is_complete, is_complete and finds_rendered, route == "kpt", route != "kustomize"
    )
    discovery = discover_objects(items, known, repo, options)
    members = render_all(discovery.units[:-1], repo)
    # Only rendering tells a misnamed folder's member, and so which output is its own.
    misnamed = [one.member for one in members if one.member != one.unit.name]
    if misnamed:
        discovery = discover_objects(items, known, repo, options._replace(members=misnamed))
        members = _render_changed(discovery.units[:-1], members, repo)
    discovery.consumed.update(dict.fromkeys(copies))
    if context.is_whole_repo:
        findings = deduplicate([*discovery.findings, *omissions.in_whole_repo(repo)])
        discovery = discovery._replace(findings=findings)
    return Expansion(resource_list, repo, discovery, members, discovery.units[-1].objects)


def _render_changed(
    units: Sequence[Unit], earlier: Sequence[Rendered], repo: PlatformRepo
) -> list[Rendered]:
    """Takes each unit that is as it was from `earlier`, so that kustomize does not run again."""
    by_path = {(rendered.unit.path, rendered.unit.name): rendered for rendered in earlier}
    pairs = ((unit, by_path.get((unit.path, unit.name))) for unit in units)
    return [old if old and old.unit == unit else render(unit, repo) for unit, old in pairs]


def load_policies(repo: PlatformRepo) -> list[Policy]:
    """Returns the Platform's `rules` and `policies`. Most have none, and save the import."""
    if not (repo.platform.has_rules or repo.platform.spec["policies"]):
        return []
    from krmfn.functions.policies import OptionalRules, PolicySet

    return [OptionalRules(repo.platform), PolicySet(repo)]
