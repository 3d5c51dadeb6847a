"""Renders and evaluates the units that a change affects, before and after the merge."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.engine.cluster import Cluster
from krmfn.engine.evaluate import Policy, evaluate
from krmfn.files.tree import is_inside
from krmfn.kube.api import KubeAPI
from krmfn.render.renderers import Progress, render_all, render_neighbours
from krmfn.render.unit import Rendered, tenants_of
from krmfn.review.baseline import FindingBaseline
from krmfn.review.deletions import undeployable
from krmfn.review.revision import Revision
from krmfn.tenancy.platform import Platform

if TYPE_CHECKING:
    from krmfn.functions.policies import PolicySet

# `build` only warns of these. Argo CD makes an Application of each folder, so it must be right.
_ERRORS_IN_A_REVIEW = (rules.MEMBER_FOLDER, rules.NO_MEMBER_IN_FOLDER)


class Comparison:
    """The base's Platform holds for both revisions, so no change can loosen its own check."""

    def __init__(
        self, before: Revision, after: Revision, changed: Collection[str], api: KubeAPI
    ) -> None:
        self.before, self.after, self.changed, self._api = before, after, changed, api
        self.platform = before.platform
        self.platform_changes = before.platform.spec.value != after.platform.spec.value
        self.policies = _policy_set(before, fetches=True)
        self.proposed_policies = _policy_set(after, fetches=False)  # Loaded, and never run.
        self.old: list[Rendered] = []
        self.new: list[Rendered] = []
        self.unaffected: list[Rendered] = []

    def render(self, links: Collection[str], progress: Progress | None) -> None:
        """Only what the change affects is rendered twice."""
        before, after = self.before, self.after
        old_paths, new_paths = ({unit.path for unit in side.units} for side in (before, after))
        affected = after.affected_units(self.changed, links) | (old_paths - new_paths)
        if self.platform_changes:
            affected |= new_paths
        merged = after.under(self.platform)
        self.old = render_all(
            [unit for unit in before.units if unit.path in affected], before.repo, progress
        )
        self.new = render_all(
            [unit for unit in after.units if unit.path in affected], merged, progress
        )
        others = [unit for unit in after.units if unit.path not in affected]
        self.unaffected = render_neighbours(others, merged, progress)

    def touches(self, path: str) -> bool:
        return any(is_inside(changed, path) for changed in self.changed)

    def findings(self, changed_members: Collection[str]) -> list[Finding]:
        """Returns the findings after the merge. Those that the base has too are information."""
        base = self._baseline(
            self.before, self.old, self._evaluate(self.before, self.old, self.platform)
        )
        new = set(self._merged.new_since(base))
        old = {
            finding
            for finding in self._merged.findings
            if finding.severity != "info"
            and finding not in new
            and not self._hides_the_change(finding)
        }
        findings = [
            finding._replace(severity="info", message=f"{finding.message} (already in the base)")
            if finding in old
            else finding
            for finding in self._merged.findings
        ]
        unloadable = self.proposed_policies((), ()) if self.proposed_policies else ()
        findings += (finding for finding in unloadable if finding not in self._merged.findings)
        if self.platform_changes:
            findings += (
                finding
                for finding in self._under_new_platform.new_since(self._merged)
                if _is_unusable_rule(finding)
            )
        old_errors = [
            finding for finding in self._built if finding in old and finding.severity == "error"
        ]
        return [*findings, *_not_built(old_errors, changed_members)]

    def verdict_changes(self) -> tuple[list[Finding], list[Finding]]:
        """Returns the findings that the proposed Platform adds, and those that it removes."""
        later = self._under_new_platform
        return later.new_since(self._merged), self._merged.new_since(later)

    @cached_property
    def _built(self) -> list[Finding]:
        """What `build` would find after the merge."""
        return self._evaluate(self.after, self.new, self.platform)

    @cached_property
    def _merged(self) -> FindingBaseline:
        return self._baseline(self.after, self.new, self._built)

    @cached_property
    def _under_new_platform(self) -> FindingBaseline:
        return self._baseline(
            self.after, self.new, self._evaluate(self.after, self.new, self.after.platform)
        )

    def _evaluate(
        self, revision: Revision, units: Sequence[Rendered], platform: Platform
    ) -> list[Finding]:
        policies: list[Policy] = []
        if platform.spec["rules"]:
            from krmfn.functions.policies import OptionalRules

            policies.append(OptionalRules(platform))
        if self.policies:
            policies.append(self.policies)
        cluster = Cluster(self._api, tenants_of(self.unaffected))
        return evaluate(units, platform, policies, cluster, revision.repo_findings)

    def _baseline(
        self, revision: Revision, units: Sequence[Rendered], built: list[Finding]
    ) -> FindingBaseline:
        findings = [
            *revision.errors,
            *(
                finding._replace(severity="error")
                if finding.rule in _ERRORS_IN_A_REVIEW
                else finding
                for finding in built
            ),
            *undeployable([*self.unaffected, *units], revision.applications),
        ]
        return FindingBaseline(findings, tenants_of(units))

    def _hides_the_change(self, finding: Finding) -> bool:
        """An old error counts as new if it keeps krmfn from examining what has changed."""
        if finding in self.after.platform_errors:
            return True
        # A policy that cannot run stops every member's change, but not its own repair.
        is_broken_policy = (
            finding.rule is rules.POLICY_NOT_EVALUATED and finding.severity == "error"
        )
        return any(
            self.touches(rendered.unit.path)
            for rendered in self.new
            if (rendered.tenant is None and finding.member == rendered.unit.name)
            or (is_broken_policy and finding.member in ("", rendered.unit.name))
        )


def _policy_set(revision: Revision, *, fetches: bool) -> "PolicySet | None":
    spec = revision.platform.spec
    if not (spec["policies"] or spec["rules"]):
        return None
    from krmfn.functions.policies import PolicySet

    return PolicySet(revision.repo, fetches=fetches)


def _is_unusable_rule(finding: Finding) -> bool:
    return finding.rule is rules.POLICY_NOT_EVALUATED and not finding.member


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
