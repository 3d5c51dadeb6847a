"""Turns a comparison of the members into a review: who changes, and with what effects."""

import os
from collections.abc import Collection, Sequence
from itertools import chain

from krmfn.core import rules
from krmfn.core.findings import Finding, Place, Rule, deduplicate
from krmfn.core.words import format_list
from krmfn.files.tree import is_inside
from krmfn.kube import diff
from krmfn.render.unit import Rendered
from krmfn.review import lost_guards
from krmfn.review.checkout import PROGRAM_FILES
from krmfn.review.cluster_change import ClusterChange
from krmfn.review.comparison import Comparison
from krmfn.review.effects import Effect
from krmfn.review.member_findings import MemberFindings
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Step
from krmfn.review.verdict import Affected, Change, Review


def summarise(
    comparison: Comparison,
    evaluated: MemberFindings,
    steps: Sequence[Step],
    plan: Sequence[Step],
    pairing: Pairing,
) -> tuple[Review, dict[str, list[Finding]]]:
    """`steps` are those of the `plan` that are the members' own.

    It also returns the findings by the cluster that the members are built for.
    """
    summary = _Summary(comparison)
    clusters = [
        ClusterChange(comparison, name, steps, plan, pairing) for name in evaluated.clusters
    ]
    members = summary.members(clusters)
    changes = {cluster: list(cluster.pairs(members)) for cluster in clusters}
    for cluster, own in changes.items():
        cluster.add_effects(summary.effects, own)
    summary.policy_changes()
    for cluster in clusters:
        cluster.add_data_losses(summary.effects, members)
    summary.template_changes(members)
    summary.platform_change(evaluated, steps)
    summary.application_changes()
    for cluster in clusters:
        cluster.add_capacity(summary.effects)
    changed = [one for one in comparison.new if one.tenants and one.unit.name in members]
    by_cluster = evaluated.findings([rendered.member for rendered in changed])
    findings = deduplicate(chain(*by_cluster.values()))
    pairs = [(old, new) for own in changes.values() for old, new in own if old]
    findings += [found for pair in pairs for found in lost_guards.findings(*pair, comparison)]
    return Review(findings, members, effects=summary.effects, changed=pairs), by_cluster


class _Summary:
    """Each method adds the effects of one kind of change."""

    def __init__(self, comparison: Comparison) -> None:
        self.effects: dict[Effect, Affected] = {}
        self._comparison = comparison
        self._before, self._after = comparison.before, comparison.after
        self._old = {rendered.unit.name: rendered for rendered in comparison.old}
        self._new = {rendered.unit.name: rendered for rendered in comparison.new}

    def members(self, clusters: Sequence[ClusterChange]) -> dict[str, Change]:
        """Returns how each member changes."""
        old, new = self._old, self._new
        changes: dict[str, Change] = {}
        for name in sorted(old | new):
            if name not in old or name not in new:
                changes[name] = "added" if name in new else "removed"
            elif any(
                diff.changed_pairs(old[name].deployed(one.name), new[name].deployed(one.name))
                for one in clusters
            ):
                changes[name] = "changed"
        return changes

    def template_changes(self, members: dict[str, Change]) -> None:
        comparison = self._comparison
        repos = (self._before.repo, comparison.merged_repo)
        indirect = [
            name
            for name, change in members.items()
            if change == "changed" and not comparison.touches(self._new[name].unit.path)
        ]
        if files := self._changed_in([path for repo in repos for path in repo.templates.allowed]):
            users = [
                name
                for name, rendered in self._new.items()
                if name in members and (name in indirect or self._has_changed_template(rendered))
            ]
            text = f"a template changes ({format_list(files, 3)})"
            self._note(text, rules.TEMPLATE_CHANGED, users, files[0])
        elif indirect:
            text = "files that members share change"
            self._note(text, rules.TEMPLATE_CHANGED, indirect, min(comparison.changed))

    def policy_changes(self) -> None:
        comparison = self._comparison
        folders = [*comparison.policies.paths, *comparison.proposed_policies.paths]
        programs = (path for path in comparison.changed if path.endswith(PROGRAM_FILES))
        if files := self._changed_in([*folders, *programs] if folders else []):
            text = f"a policy changes ({format_list(files, 3)})"
            self._note(text, rules.PLATFORM_CHANGED, sorted(self._new), files[0])

    def platform_change(self, evaluated: MemberFindings, steps: Sequence[Step]) -> None:
        """It affects the members to whom the new Platform gives other findings or clusters."""
        before, after = self._before, self._after
        if not (self._comparison.platform_changes or before.platform_errors):
            return
        old, new = before.platform.spec.mapping, after.platform.spec.mapping
        fields = ", ".join(key for key in old | new if old.get(key) != new.get(key))
        gained, lost = evaluated.platform_effects()
        text = f"the Platform changes ({fields or 'it could not be read before'})"
        if broken := sorted({finding.rule.id for finding in gained if finding.severity == "error"}):
            text += f", and after the merge refuses {', '.join(broken)}"
        clusters = before.platform.clusters.keys() ^ after.platform.clusters.keys()
        moved = {step.unit.path for step in steps if step.unit.built_for in clusters}
        names = {one.member for one in self._new.values() if one.unit.path in moved}
        members = sorted(names.union(finding.member for finding in (*gained, *lost)) - {""})
        file = after.platform_file or before.platform_file
        self._note(text, rules.PLATFORM_CHANGED, members, file)

    def application_changes(self) -> None:
        inventories = self._comparison.inventories.values()
        old, new = (inventory.context.sets for inventory in inventories)
        for key, item in (old | new).items() if any(one.members for one in inventories) else ():
            if key not in old or key not in new or old[key].data != new[key].data:
                paths = {
                    unit.path
                    for inventory in inventories
                    for unit in inventory.units
                    if unit.deployer and unit.deployer.generator is inventory.context.sets.get(key)
                }
                deployed = sorted(unit.name for unit in self._after.units if unit.path in paths)
                text = f"the ApplicationSet {item.name} changes"
                self._note(text, rules.APPLICATIONSET_CHANGED, deployed, item.file)

    def _changed_in(self, folders: Collection[str]) -> list[str]:
        return sorted(
            path
            for path in self._comparison.changed
            if any(is_inside(path, folder) for folder in folders)
        )

    def _has_changed_template(self, rendered: Rendered) -> bool:
        return any(
            self._comparison.touches(os.path.dirname(item.file))
            for tenant in rendered.tenants
            for item in tenant.baseline or ()
            if item.file
        )

    def _note(self, text: str, rule: Rule, members: list[str], file: str | None) -> None:
        place = Place(file) if file else None
        self.effects[Effect("Platform", text, rule)] = Affected(members, place)
