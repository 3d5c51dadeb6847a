"""Evaluates the affected members before and after the merge, and says what is new."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import chain

from krmfn.core import rules
from krmfn.core.findings import Finding, deduplicate
from krmfn.core.words import format_list
from krmfn.engine.cluster import ANY_CLUSTER, Cluster
from krmfn.engine.evaluate import evaluate
from krmfn.functions.clusters import Clusters, naming_clusters
from krmfn.functions.policies import OptionalRules
from krmfn.kube.before import Before
from krmfn.render.unit import tenants_of
from krmfn.review import applying
from krmfn.review.baseline import FindingBaseline, as_old
from krmfn.review.comparison import Comparison
from krmfn.review.destinations import Destinations
from krmfn.review.members import undeployable
from krmfn.review.plan import Step
from krmfn.review.revision import Revision
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.tenant import on_cluster

# `build` only warns of these. Argo CD makes an Application of each folder, so it must be right.
_ERRORS_IN_A_REVIEW = (rules.MEMBER_FOLDER, rules.NO_MEMBER_IN_FOLDER)


class MemberFindings:
    """`steps` are the members' own. They say how each object is applied, and which are deleted.

    `clusters` are those that the members are built for, or else one with no name.
    """

    def __init__(
        self, comparison: Comparison, destinations: Destinations, steps: Sequence[Step]
    ) -> None:
        units = (unit for inventory in comparison.inventories.values() for unit in inventory.units)
        goes_to = {unit.built_for: unit.cluster for unit in units if unit.built_for}
        if goes_to:
            names = [*destinations.names, *filter(None, (step.unit.built_for for step in steps))]
            goes_to = {name: goes_to.get(name, name) for name in names or goes_to}
        else:
            named = {step.unit.cluster for step in steps}
            goes_to = {"": named.pop() if len(named) == 1 else None}
        self.clusters = list(goes_to)
        self._each = {
            name: _OnCluster(comparison, destinations, steps, name, destination)
            for name, destination in goes_to.items()
        }

    def findings(self, changed_members: Collection[str]) -> dict[str, list[Finding]]:
        """Returns each cluster's findings. One that only some of them have names those."""
        found = {name: one.findings(changed_members) for name, one in self._each.items()}
        plain = deduplicate(chain(*found.values()))
        named = dict(zip(plain, naming_clusters(found), strict=True))
        return {name: [named[finding] for finding in own] for name, own in found.items()}

    def platform_effects(self) -> tuple[list[Finding], list[Finding]]:
        """Returns the findings that the proposed Platform adds, and those that it removes."""
        gained, lost = zip(*(one.platform_effects() for one in self._each.values()), strict=True)
        return list(chain(*gained)), list(chain(*lost))


class _OnCluster:
    def __init__(
        self,
        comparison: Comparison,
        destinations: Destinations,
        steps: Sequence[Step],
        name: str,
        destination: str | None,
    ) -> None:
        self._comparison, self._destinations = comparison, destinations
        self._name, self._destination = name, destination
        self._steps = [step for step in steps if step.unit.built_for in ("", name)]
        self._found = self._evaluate(comparison.after, comparison.member_platform)
        self._merged, self._built = self._baseline(self._found, comparison.after), set(self._found)

    def findings(self, changed_members: Collection[str]) -> list[Finding]:
        """Returns the findings after the merge. Those that the base has too are information."""
        comparison = self._comparison
        new = set(self._merged.new_since(self._in_the_base()))
        concerned = {"", *(rendered.unit.name for rendered in comparison.new)}
        concerned.update(tenant.member for tenant in tenants_of(comparison.new))
        findings, old_errors = [], []
        for finding in self._merged.findings:
            if finding in new or self._hides_the_change(finding):
                findings.append(finding)
            elif finding.member in concerned:
                findings.append(as_old(finding))
                if finding.severity == "error" and finding in self._built:
                    old_errors.append(finding)
        # With no members, these only report what could not be loaded after the merge.
        for policy in (OptionalRules(comparison.after.platform), comparison.proposed_policies):
            findings += (error for error in policy((), ANY_CLUSTER) if error not in self._built)
        findings += self._snapshot_errors()
        return [*findings, *_not_built(old_errors, changed_members)]

    def platform_effects(self) -> tuple[list[Finding], list[Finding]]:
        after = self._comparison.after
        destinations = self._destinations.under(after.repo)
        found = self._evaluate(after, after.platform, destinations)
        later = self._baseline(found, after, destinations)
        return later.new_since(self._merged), self._merged.new_since(later)

    def _in_the_base(self) -> FindingBaseline:
        comparison, base = self._comparison, self._comparison.before
        is_same = (
            comparison.renders_alike
            and not self._steps
            and base.repo_findings == comparison.after.repo_findings
        )
        found = self._found if is_same else self._evaluate(base, comparison.member_platform)
        return self._baseline(found, base)

    def _snapshot_errors(self) -> list[Finding]:
        """The merge's snapshots are not used yet, but must be readable."""
        comparison, repo = self._comparison, self._comparison.after.repo
        paths = map(repo.policy_path, repo.platform.paths)
        if not (comparison.platform_changes or any(map(comparison.touches, paths))):
            return []
        clusters = Clusters(repo, ANY_CLUSTER)
        return clusters.errors if clusters.all else []

    def _evaluate(
        self, revision: Revision, platform: Platform, destinations: Destinations | None = None
    ) -> list[Finding]:
        """Returns the findings that `build` gives too."""
        comparison, is_base = self._comparison, revision is self._comparison.before
        units, name = comparison.old if is_base else comparison.new, self._name
        policies = (OptionalRules(platform), comparison.policies)
        earlier = [item for rendered in comparison.old for item in rendered.deployed(name)]
        before = Before(earlier) if is_base else applying.before(self._steps, earlier)
        neighbours = tenants_of(comparison.unaffected)

        def on(cluster: Cluster) -> list[Finding]:
            cluster = cluster._replace(name=name or cluster.name, tenants=neighbours, before=before)
            return evaluate(units, platform, policies, cluster, revision.repo_findings)

        found = (destinations or self._destinations).evaluate(self._destination, (), on, name)
        return applying.all_weighed(found, self._steps)

    def _baseline(
        self, built: list[Finding], revision: Revision, destinations: Destinations | None = None
    ) -> FindingBaseline:
        """Adds what only a review finds in the revision."""
        comparison, name = self._comparison, self._name
        units = comparison.old if revision is comparison.before else comparison.new
        everyone, destinations = (
            [*comparison.unaffected, *units],
            destinations or self._destinations,
        )
        strict = (
            finding._replace(severity="error") if finding.rule in _ERRORS_IN_A_REVIEW else finding
            for finding in built
        )
        findings = [
            *revision.errors,
            *strict,
            *undeployable(everyone, comparison.inventories[revision], destinations.name_of),
        ]
        return FindingBaseline(findings, on_cluster(tenants_of(everyone), name))

    def _hides_the_change(self, finding: Finding) -> bool:
        """An old error counts as new if it keeps krmfn from examining what has changed."""
        # A broken policy or snapshot stops every member's change, but not its own repair.
        is_broken = (
            finding.rule in (rules.POLICY_NOT_EVALUATED, rules.INVALID_SNAPSHOT)
            and finding.severity == "error"
        )
        touched, unrendered = self._touched
        return (
            finding in self._comparison.after.platform_errors
            or finding.member in unrendered
            or (is_broken and bool(touched) and (not finding.member or finding.member in touched))
        )

    @cached_property
    def _touched(self) -> tuple[set[str], set[str]]:
        """The members whose own files change, and those of them that have no objects."""
        own = [one for one in self._comparison.new if self._comparison.touches(one.unit.path)]
        return {one.unit.name for one in own}, {one.unit.name for one in own if not one.tenants}


def _not_built(old_errors: Sequence[Finding], members: Collection[str]) -> Iterator[Finding]:
    """An error of no single member keeps `build --out` from writing any."""
    blocked: dict[Finding, list[str]] = {}
    first_error = {finding.member: finding for finding in reversed(old_errors)}
    for name in members:
        if error := first_error.get(name) or first_error.get(""):
            blocked.setdefault(error, []).append(name)
    for error, names in blocked.items():
        message = (
            f"`krmfn build` does not publish this change to {format_list(names)}: "
            f"the base's error {error.rule.id} is still there"
        )
        warning = rules.CHANGE_NOT_BUILT.found(message, error.place)
        yield warning._replace(member=names[0] if len(names) == 1 else "")
