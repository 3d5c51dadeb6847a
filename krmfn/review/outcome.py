"""Puts a review together: the plan, the facts, the members' verdict and the changed files."""

from collections.abc import Collection, Iterator, Sequence

from krmfn.core.findings import Finding, deduplicate
from krmfn.kube import diff, secrets
from krmfn.kube.api import KubeAPI
from krmfn.render.deployed import as_member
from krmfn.render.unit import tenants_of
from krmfn.review import declared, deletions, facts, namespaces
from krmfn.review.accounting import Accounts
from krmfn.review.comparison import Comparison
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Step, plan
from krmfn.review.side import Side
from krmfn.review.summary import summarise
from krmfn.review.verdict import Change, Effects, Review

_ASSUMED_DELETION = "what leaves Git is deleted, as the repo does not say who deploys it"


def outcome(
    comparison: Comparison, api: KubeAPI, may_delete: Collection[str], untracked: Collection[str]
) -> Review:
    changed, (before, after) = comparison.changed, comparison.inventories.values()
    base = Side(before, [*comparison.unaffected, *comparison.old], api)
    merge = Side(after, [*comparison.unaffected, *comparison.new], api)
    pairing = Pairing(base, merge, changed, untracked)
    steps = plan(pairing)
    deletes = deletions.namespaces(steps, "delete")
    effects: Effects = {}
    agreed = {*may_delete, *comparison.platform.spec["retire"].texts}
    findings = list(deletions.refusals(steps, pairing, agreed, effects))

    # The members' folder has its own comparison, which knows their templates.
    of_members = summarise(comparison, deletes)
    effects |= of_members.effects
    rest = _beyond_members(steps, comparison)
    findings += [*of_members.findings, *_of_units(rest, pairing, comparison, api, effects)]
    accounts = Accounts(pairing, steps, changed, untracked)
    # A variable or a value that comes from a Secret can end up in any kind of object.
    hidden = before.context.secrets | after.context.secrets
    diffs = {secrets.hider(hidden)(text): names for text, names in _diffs(rest).items()}
    return of_members._replace(
        findings=secrets.without(deduplicate([*findings, *accounts.findings]), hidden),
        members=of_members.members | dict(_declared_members(pairing, steps)),
        effects=effects,
        diffs=of_members.diffs | diffs,
        plan=steps,
        files=accounts.files,
        orphans=deletions.namespaces(steps, "orphan"),
        assumptions=list(dict.fromkeys(_assumptions(pairing, steps))),
    )


def _beyond_members(steps: Sequence[Step], comparison: Comparison) -> list[Step]:
    """Leaves out what a member does by itself. What an overlay does to its objects stays."""
    before, after = (
        {item.identity: item.data for tenant in tenants_of(side) for item in tenant.deployed}
        for side in (comparison.old, comparison.new)
    )

    def is_members_own(step: Step) -> bool:
        identity = step.item.identity
        if step.is_removal:
            return identity in before and identity not in after
        return after.get(identity) == step.item.data != before.get(identity)

    in_other_units = (step for step in steps if step.unit.sources or not step.unit.is_member)
    return [step for step in in_other_units if not is_members_own(step)]


def _of_units(
    steps: Sequence[Step], pairing: Pairing, comparison: Comparison, api: KubeAPI, effects: Effects
) -> Iterator[Finding]:
    """Yields the findings about units outside the members' folder, and adds their effects."""
    steps = [step for step in steps if not pairing.is_bystander(step.unit)]
    yield from facts.of_rendering(pairing)
    yield from facts.of_releases(steps, pairing)
    yield from declared.findings(pairing, comparison, api)
    undeclared = [step for step in steps if not declared.is_declared(step.unit)]
    yield from facts.of_objects(undeclared, pairing, api)
    deletions.add_data_losses(steps, effects)
    namespaces.add_cluster_access(steps, effects)
    for change in namespaces.changes(steps, pairing):
        change.add_effects(effects)
        if not change.is_members:
            yield from change.weakened_guards()
            yield from change.admission(api)


def _declared_members(pairing: Pairing, steps: Sequence[Step]) -> Iterator[tuple[str, Change]]:
    affected = {id(step.unit) for step in steps}
    for pair in pairing.changed:
        if declared.is_declared(pair.unit) and not affected.isdisjoint(map(id, pair)):
            tenants = tenants_of([as_member(state) for state in pairing.states(pair) if state])
            name = tenants[-1].name if tenants else pair.unit.name
            yield name, "changed" if all(pair) else "added" if pair.new else "removed"


def _diffs(steps: Sequence[Step]) -> dict[str, list[str]]:
    """Returns each diff with the units that have it."""
    by_unit: dict[tuple[str, str | None], list[diff.Pair]] = {}
    for step in steps:
        if step.item.spot and not (step.before and step.before.data == step.item.data):
            pair = (step.item, None) if step.is_removal else (step.before, step.item)
            by_unit.setdefault((step.unit.name, step.unit.cluster), []).append(pair)
    diffs: dict[str, list[str]] = {}
    for (name, _), pairs in by_unit.items():
        diffs.setdefault(diff.text(pairs), []).append(name)
    return diffs


def _assumptions(pairing: Pairing, steps: Sequence[Step]) -> Iterator[str]:
    if any(step.is_assumed for step in steps):
        yield _ASSUMED_DELETION
    if any(unit and unit.deployer for pair in pairing.changed for unit in pair):
        yield from pairing.merge.inventory.context.origin.assumed.values()
    for pair in pairing.changed:
        yield from pair.unit.assumptions
    changed = set(map(id, pairing.changed))
    for pair in (*pairing.unreferenced, *pairing.bystanders):
        if id(pair) in changed:
            yield f"{pair.unit.path} is deployed, though no deployer in the repo names it"
