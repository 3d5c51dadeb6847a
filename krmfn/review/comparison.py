"""Renders and evaluates the units that a change affects, before and after the merge."""

from collections.abc import Collection, Iterator, Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.discovery.inventory import Inventory
from krmfn.engine.cluster import Cluster
from krmfn.engine.evaluate import evaluate
from krmfn.files.tree import is_inside
from krmfn.functions.policies import OptionalRules, PolicySet
from krmfn.kube.api import KubeAPI
from krmfn.render.renderers import render_all, render_neighbours
from krmfn.render.unit import Progress, Rendered, tenants_of
from krmfn.review.baseline import FindingBaseline, as_old
from krmfn.review.members import undeployable
from krmfn.review.revision import Revision
from krmfn.tenancy.platform import Platform

# `build` only warns of these. Argo CD makes an Application of each folder, so it must be right.
_ERRORS_IN_A_REVIEW = (rules.MEMBER_FOLDER, rules.NO_MEMBER_IN_FOLDER)


class Comparison:
    """The base's Platform holds for both revisions, so no change can loosen its own check."""

    def __init__(
        self,
        before: Revision,
        after: Revision,
        changed: Collection[str],
        inventories: Sequence[Inventory],
        api: KubeAPI,
        progress: Progress | None,
    ) -> None:
        self.before, self.after, self.changed = before, after, changed
        self.inventories = dict(zip((before, after), inventories, strict=True))
        links = [path for inventory in inventories for path in inventory.snapshot.links]
        self.platform = before.platform
        self.platform_changes = before.platform.spec.value != after.platform.spec.value
        self.policies = PolicySet(before.repo)
        self.proposed_policies = PolicySet(after.repo, fetches=False)  # Loaded, and never run.

        # Only what the change affects is rendered twice.
        paths = {unit.path for unit in after.units}
        skipped = set() if self.platform_changes else paths - after.affected_units(changed, links)
        old = [unit for unit in before.units if unit.path not in skipped]
        new = [unit for unit in after.units if unit.path not in skipped]
        others = [unit for unit in after.units if unit.path in skipped]
        self.merged_repo = after.under(self.platform)
        self.old = render_all(old, before.repo, progress)
        self.new = render_all(new, self.merged_repo, progress)
        self.unaffected = render_neighbours(others, self.merged_repo, progress)
        self._cluster = Cluster(api, tenants_of(self.unaffected))
        self._merged, self._built = self._evaluate(after, self.new, self.platform)

    def touches(self, path: str) -> bool:
        real = self.inventories[self.after].snapshot.resolve(path) or path
        return any(is_inside(changed, path) or is_inside(changed, real) for changed in self.changed)

    def findings(self, changed_members: Collection[str]) -> list[Finding]:
        """Returns the findings after the merge. Those that the base has too are information."""
        new = set(self._merged.new_since(self._evaluate(self.before, self.old, self.platform)[0]))
        concerned = {"", *(rendered.unit.name for rendered in self.new)}
        concerned.update(tenant.name for tenant in tenants_of(self.new))
        findings, old_errors = [], []
        for finding in self._merged.findings:
            if finding in new or self._hides_the_change(finding):
                findings.append(finding)
            elif finding.member in concerned:
                findings.append(as_old(finding))
                if finding.severity == "error" and finding in self._built:
                    old_errors.append(finding)
        # With no members, these only report what could not be loaded after the merge.
        for policy in (OptionalRules(self.after.platform), self.proposed_policies):
            findings += (error for error in policy((), ()) if error not in self._built)
        return [*findings, *_not_built(old_errors, changed_members)]

    def platform_effects(self) -> tuple[list[Finding], list[Finding]]:
        """Returns the findings that the proposed Platform adds, and those that it removes."""
        later, _ = self._evaluate(self.after, self.new, self.after.platform)
        return later.new_since(self._merged), self._merged.new_since(later)

    def _evaluate(
        self, revision: Revision, units: Sequence[Rendered], platform: Platform
    ) -> tuple[FindingBaseline, set[Finding]]:
        """Returns all findings, and those of them that `build` gives too."""
        policies, everyone = (OptionalRules(platform), self.policies), [*self.unaffected, *units]
        built = evaluate(units, platform, policies, self._cluster, revision.repo_findings)
        strict = (
            finding._replace(severity="error") if finding.rule in _ERRORS_IN_A_REVIEW else finding
            for finding in built
        )
        findings = [*revision.errors, *strict, *undeployable(everyone, self.inventories[revision])]
        return FindingBaseline(findings, tenants_of(everyone)), set(built)

    def _hides_the_change(self, finding: Finding) -> bool:
        """An old error counts as new if it keeps krmfn from examining what has changed."""
        # A policy that cannot run stops every member's change, but not its own repair.
        is_broken = finding.rule is rules.POLICY_NOT_EVALUATED and finding.severity == "error"
        return finding in self.after.platform_errors or any(
            self.touches(unit.path)
            for unit, tenant, *_ in self.new
            if (tenant is None and finding.member == unit.name)
            or (is_broken and finding.member in ("", unit.name))
        )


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
