"""The functions Member and Platform: discover the members among the items, render and evaluate."""

from collections.abc import Sequence
from typing import NamedTuple

from krmfn.core.findings import Finding, deduplicate
from krmfn.discovery.stream import Discovery, StreamOptions, discover_objects
from krmfn.engine.cluster import Cluster
from krmfn.engine.evaluate import Policy, evaluate
from krmfn.functions import placement
from krmfn.functions.clusters import Clusters, crds_of, unchosen
from krmfn.functions.mutators import check_quota, raise_on_errors
from krmfn.functions.nearest_platform import find_platform_repo
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations
from krmfn.kube.patches import engine
from krmfn.kube.resource import Resource
from krmfn.render.renderers import render, render_all
from krmfn.render.unit import Rendered, Unit, tenants_of
from krmfn.tenancy import labels, omissions
from krmfn.tenancy.expand import is_member, with_quota
from krmfn.tenancy.platform_repo import PlatformRepo
from krmfn.tenancy.tenant import by_namespace, on_cluster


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

        def findings_of(members: list[Rendered]) -> list[Finding]:
            def on(cluster: Cluster) -> list[Finding]:
                cluster = cluster._replace(api=cluster.api.with_crds(items))
                return evaluate([*members, rest], repo.platform, policies, cluster, shared)

            return clusters.evaluate(None, on)

        if not (self.resource_list.mode == "validate" and self.discovery.generated):
            return findings_of(self.members)
        # What an earlier run generated is checked as later functions have left it.
        generated = findings_of(list(map(self._as_generated, self.members)))
        if self.resource_list.context.route != "files":
            return generated
        # On disk it may be stale, so the sources count too.
        findings = findings_of(self.members)
        known = {finding._replace(place=None) for finding in findings}
        return findings + [
            finding for finding in generated if finding._replace(place=None) not in known
        ]

    def answer(self, findings: Sequence[Finding]) -> ResourceList:
        is_package = self.resource_list.context.route == "kpt"
        place = placement.in_package if is_package else placement.in_stream
        cluster = self.resource_list.context.cluster.name
        members = [one._replace(tenants=on_cluster(one.tenants, cluster)) for one in self.members]
        if not (cluster or self.resource_list.mode == "validate"):
            findings = [*findings, *unchosen(tenants_of(members))]
        items = place(self.resource_list.items, self.discovery, members)
        return self.resource_list.answer(items, findings)

    def _as_generated(self, rendered: Rendered) -> Rendered:
        if not (rendered.tenants and (objects := self.discovery.generated.get(rendered.member))):
            return rendered
        shares = by_namespace(objects, [tenant.name for tenant in rendered.tenants])
        # A generated file has copies of the workloads, and a stream does not.
        copied = {item.identity for item in objects}
        tenants = [
            tenant._replace(
                objects=share + [item for item in tenant.workloads if item.identity not in copied]
            )
            for tenant in rendered.tenants
            if (share := shares[tenant.name])
        ]
        return rendered._replace(tenants=tenants, trace=None)


def member(resource_list: ResourceList) -> ResourceList:
    config = resource_list.spec.resource
    if resource_list.mode == "mutate":
        return _mutate(resource_list, config)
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
    if not (repo.platform.spec["rules"] or repo.platform.spec["policies"]):
        return []
    from krmfn.functions.policies import OptionalRules, PolicySet

    return [OptionalRules(repo.platform), PolicySet(repo)]


def _mutate(resource_list: ResourceList, config: Resource) -> ResourceList:
    """Applies the Member's quota and patches to the objects in its namespace or in none."""
    spec = config.at("spec")
    warnings = raise_on_errors(check_quota(spec["quota"], resource_list.context.api))
    chosen = [
        item
        for item in filter(krm_annotations.is_deployable, resource_list.items)
        if item.namespace in ("", config.name)
        and (labels.member_of(item) or config.name) == config.name
    ]
    changed = with_quota(chosen, spec["quota"]) if spec["quota"] else chosen
    changed, findings = engine.apply_all(changed, spec["patches"], config.name)
    by_origin = {item.original: item for item in changed}
    items = (
        by_origin.get(item.original) if item in chosen else item for item in resource_list.items
    )
    return resource_list.answer(filter(None, items), warnings + findings)
