"""Turns a comparison of the members into a review: who changes, and with what effects."""

import os
from collections.abc import Collection, Iterable, Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding, Place, Rule
from krmfn.core.words import format_list
from krmfn.files.tree import is_inside
from krmfn.kube import diff, volumes
from krmfn.kube.pods import Amounts, added
from krmfn.render.unit import Rendered, tenants_of
from krmfn.review import data_loss, effects
from krmfn.review.comparison import Comparison
from krmfn.review.effects import Effect
from krmfn.review.member_findings import MemberFindings
from krmfn.review.members import makes_no_namespace
from krmfn.review.plan import Step
from krmfn.review.verdict import Affected, Change, Review
from krmfn.tenancy import budget, guards
from krmfn.tenancy.tenant import Tenant


def summarise(
    comparison: Comparison, evaluated: MemberFindings, steps: Sequence[Step], deletes: Sequence[str]
) -> Review:
    """`steps` are the members' own, and `deletes` the namespaces that the merge deletes."""
    summary = _Summary(comparison)
    members = summary.members(steps)
    summary.policy_changes()
    summary.data_losses(members, steps, deletes)
    summary.template_changes(members)
    summary.platform_change(evaluated)
    summary.application_changes()
    summary.capacity()
    old = {tenant.name: tenant for tenant in tenants_of(comparison.old)}
    changed = tenants_of([rendered for rendered in comparison.new if rendered.unit.name in members])
    findings = evaluated.findings([tenant.name for tenant in changed])
    pairs = [(old[tenant.name], tenant) for tenant in changed if tenant.name in old]
    findings += [found for pair in pairs for found in _dropped_guards(*pair, comparison, findings)]
    return Review(findings, members, deletes, summary.effects, pairs)


def _dropped_guards(
    before: Tenant, after: Tenant, comparison: Comparison, known: Sequence[Finding]
) -> list[Finding]:
    """A member that leaves out one of its templates breaches none of those that it keeps."""
    has_error = any(found.severity == "error" and found.member == after.name for found in known)
    kept = {item.file for item in after.baseline or ()}
    dropped = [item for item in before.baseline or () if item.file not in kept]
    if has_error or not dropped or comparison.touches(os.path.dirname(dropped[0].file)):
        return []
    kinds = {item.kind for item in dropped} - {item.kind for item in after.baseline or ()}
    lost = after._replace(baseline=[item for item in dropped if item.kind in kinds])
    return [
        rules.GUARD_WEAKENED.found(found.message, found.place)._replace(member=after.name)
        for found in guards.weakened(lost)
    ]


class _Summary:
    """Each method adds the effects of one kind of change."""

    def __init__(self, comparison: Comparison) -> None:
        self.effects: dict[Effect, Affected] = {}
        self._comparison = comparison
        self._before, self._after = comparison.before, comparison.after
        self._old = {rendered.unit.name: rendered for rendered in comparison.old}
        self._new = {rendered.unit.name: rendered for rendered in comparison.new}

    def members(self, steps: Sequence[Step]) -> dict[str, Change]:
        """Returns how each member changes."""
        orphans = {step.item.identity for step in steps if step.action == "orphan"}
        old, new = self._old, self._new
        changes: dict[str, Change] = {}
        for name in sorted(old | new):
            before, after = (
                next(iter(units[name].tenants), None) if name in units else None
                for units in (old, new)
            )
            objects = (tenant.deployed if tenant else [] for tenant in (before, after))
            pairs = diff.changed_pairs(*objects)
            if name not in old or name not in new:
                changes[name] = "added" if name in new else "removed"
            elif pairs:
                changes[name] = "changed"
            if pairs and after:
                same_namespace = before if before and before.name == after.name else None
                for effect in dict.fromkeys(effects.between(same_namespace, after, orphans)):
                    self._add(effect, name, after.name_field.resource.place())
        return changes

    def data_losses(
        self, members: Collection[str], steps: Sequence[Step], deletes: Collection[str]
    ) -> None:
        for tenant in tenants_of(self._comparison.old):
            if tenant.name in deletes and (held := volumes.all_data_in(tenant.deployed)):
                self._add(Effect("Deletions", f"its data is in {format_list(held)}"), tenant.name)
        by_path: dict[str, list[Step]] = {}
        for step in steps:
            by_path.setdefault(step.unit.path, []).append(step)
        for name, new in self._new.items():
            if name in members and name not in deletes:  # Only a member that changes is synced.
                own, old = by_path.get(new.unit.path, []), self._old.get(name)
                losses = data_loss.of_member(self._before, old, self._after, new, own)
                for item, text in losses:
                    self._add(Effect("Deletions", text, rules.DATA_LOST), name, item.place())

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
        # A program can import any other.
        programs = (path for path in comparison.changed if path.endswith((".k", "kcl.mod")))
        if files := self._changed_in([*folders, *programs] if folders else []):
            text = f"a policy changes ({format_list(files, 3)})"
            self._note(text, rules.PLATFORM_CHANGED, sorted(self._new), files[0])

    def platform_change(self, evaluated: MemberFindings) -> None:
        """It affects the members to whom the new Platform gives other findings."""
        before, after = self._before, self._after
        if not (self._comparison.platform_changes or before.platform_errors):
            return
        old, new = before.platform.spec.mapping, after.platform.spec.mapping
        fields = ", ".join(key for key in old | new if old.get(key) != new.get(key))
        gained, lost = evaluated.platform_effects()
        text = f"the Platform changes ({fields or 'it could not be read before'})"
        if broken := sorted({finding.rule.id for finding in gained if finding.severity == "error"}):
            text += f", and after the merge refuses {', '.join(broken)}"
        members = sorted({finding.member for finding in (*gained, *lost)} - {""})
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

    def capacity(self) -> None:
        comparison = self._comparison
        if not comparison.platform.spec["capacity"]:
            return
        # A unit that fails to render keeps in the cluster what it had, so its quota is unchanged.
        failed = {
            rendered.unit.path
            for rendered in (*comparison.old, *comparison.new)
            if not rendered.tenants and not makes_no_namespace(rendered)
        }
        units = (*comparison.old, *comparison.new)
        constant = [rendered for rendered in units if rendered.unit.path in failed]
        rest = _granted([*comparison.unaffected, *constant])
        before, after = (
            added(rest, _granted(rendered for rendered in side if rendered.unit.path not in failed))
            for side in (comparison.old, comparison.new)
        )
        for load in budget.loads(after, comparison.platform):
            if before.get(load.key) != load.total and load.available.nanos:
                share = load.total.nanos * 100 // load.available.nanos
                change = f"{before.get(load.key, 0)} → {load.total}"
                text = f"{load.key} {change} of {load.available} ({share}%)"
                self.effects[Effect("Capacity", text)] = Affected([])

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

    def _add(self, effect: Effect, member: str, place: Place | None = None) -> None:
        self.effects.setdefault(effect, Affected([], place)).members.append(member)

    def _note(self, text: str, rule: Rule, members: list[str], file: str | None) -> None:
        place = Place(file) if file else None
        self.effects[Effect("Platform", text, rule)] = Affected(members, place)


def _granted(units: Iterable[Rendered]) -> Amounts:
    return added(*map(budget.hard_limits, tenants_of(units)))
