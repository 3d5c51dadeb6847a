"""Puts a review together: the plan, the facts, the members' verdict and the changed files."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial

from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.core.findings import Finding, Place, deduplicate
from krmfn.kube import secrets
from krmfn.kube.namespaces import namespace_of
from krmfn.render.deployed import as_member
from krmfn.render.unit import tenants_of
from krmfn.review import afterwards, applying, declared, deletions, facts, namespaces, sync_order
from krmfn.review.accounting import Accounts
from krmfn.review.applying import Refusals
from krmfn.review.comparison import Comparison
from krmfn.review.destinations import Destinations
from krmfn.review.holdups import with_holdups
from krmfn.review.member_findings import MemberFindings
from krmfn.review.pairing import Pairing
from krmfn.review.plan import DELETIONS, Step
from krmfn.review.planner import plan
from krmfn.review.side import Side
from krmfn.review.summary import summarise
from krmfn.review.verdict import Change, Effects, Review

_ASSUMED_DELETION = "what leaves Git is deleted, as the repo does not say who deploys it"


def outcome(
    comparison: Comparison,
    destinations: Destinations,
    may_delete: Collection[str],
    untracked: Collection[str],
) -> Review:
    changed, (before, after) = comparison.changed, comparison.inventories.values()
    base = Side(before, [*comparison.unaffected, *comparison.old], destinations)
    merge = Side(after, [*comparison.unaffected, *comparison.new], destinations)
    pairing = Pairing(base, merge, changed, untracked)
    steps, findings = plan(pairing)
    destinations.add_classes(
        (step.unit.cluster, step.item) for step in steps if not step.is_removal
    )
    deletes = deletions.namespaces(steps, *DELETIONS)
    effects: Effects = {}
    retired = comparison.platform.spec["retire"].texts
    findings += deletions.refusals(steps, pairing, {*may_delete, *retired}, effects)
    findings += deletions.reuses(steps, retired)

    # The members' folder has its own comparison, which knows their templates.
    rest = _beyond_members(steps, comparison)
    beyond = set(map(id, rest))
    own = [step for step in steps if id(step) not in beyond]
    evaluated = MemberFindings(comparison, destinations, own)
    of_members, by_cluster = summarise(comparison, evaluated, own, steps, pairing)
    effects |= of_members.effects
    deployed = [step for step in rest if not pairing.is_bystander(step.unit)]
    of_declared = list(declared.findings(pairing, comparison, destinations, deployed))
    refusals = Refusals(of_declared)
    for cluster, found in by_cluster.items():
        refusals.add(found, cluster)
    findings += [
        *of_members.findings,
        *_stale_output(merge, of_members.members),
        *facts.of_rendering(pairing),
        *facts.of_releases(deployed, pairing),
        *of_declared,
        *facts.once_for_each_kind(_of_objects(deployed, pairing, destinations, refusals)),
        *_of_namespaces(deployed, pairing, destinations, effects, refusals),
    ]
    for unit, found in sync_order.findings(steps, pairing):
        refusals.add(found, unit)
        findings += found
    steps = [_concluded(step, destinations, refusals) for step in steps]
    steps, notes = applying.without_idle(with_holdups(steps, pairing))
    findings += [*notes, *applying.rebindings(steps)]
    findings += afterwards.findings(steps, pairing)
    deletions.add_replacements(steps, effects)
    accounts = Accounts(pairing, steps, changed, untracked)
    # A variable or a value that comes from a Secret can end up in any kind of object.
    hidden = before.context.secrets | after.context.secrets
    hide = secrets.hider(hidden)
    return of_members._replace(
        findings=secrets.without(deduplicate([*findings, *accounts.findings]), hidden),
        members=of_members.members | dict(_declared_members(pairing, steps)),
        deletes=deletes,
        effects=effects,
        plan=[step._replace(reason=hide(step.reason)) for step in steps],
        files=accounts.files,
        hidden=hidden,
        orphans=deletions.namespaces(steps, "orphan"),
        assumptions=list(dict.fromkeys(_assumptions(pairing, steps))),
    )


def _beyond_members(steps: Sequence[Step], comparison: Comparison) -> list[Step]:
    """Leaves out what a member does by itself. What an overlay does to its objects stays."""
    sides = (comparison.old, comparison.new)

    @cache
    def objects_on(cluster: str) -> list[dict[object, Data]]:
        return [
            {item.identity: item.data for one in side for item in one.deployed(cluster)}
            for side in sides
        ]

    def is_members_own(step: Step) -> bool:
        identity, (before, after) = step.item.identity, objects_on(step.unit.built_for)
        if step.is_removal:
            return identity in before and identity not in after
        return after.get(identity) == step.item.data != before.get(identity)

    in_other_units = (step for step in steps if step.unit.sources or not step.unit.is_member)
    return [step for step in in_other_units if not is_members_own(step)]


def _stale_output(merge: Side, members: Collection[str]) -> Iterator[Finding]:
    """Where the repo deploys output that is committed, a member's change must renew it."""
    inventory = merge.inventory
    files = inventory.reads(inventory.units) if members else ()
    for path, member in sorted(inventory.committed(files).items()):
        is_checked = member.name in members and merge.snapshot.is_file(path)
        if is_checked and not merge.is_current(path, member):
            message = f"this file is deployed, and lacks the change to {member.name}"
            yield rules.STALE_OUTPUT.found(message, Place(path))._replace(member=member.name)


def _of_objects(
    steps: Sequence[Step], pairing: Pairing, destinations: Destinations, refusals: Refusals
) -> Iterator[Finding]:
    by_unit: dict[int, list[Step]] = {}
    for step in (step for step in steps if not declared.is_declared(step.unit)):
        by_unit.setdefault(id(step.unit), []).append(step)
    for own in by_unit.values():
        names, unit = (namespace_of(step.item) for step in own), own[0].unit
        on = partial(facts.of_objects, own, pairing)
        findings = destinations.evaluate(unit.cluster, names, on)
        refusals.add(findings, unit)
        yield from findings


def _of_namespaces(
    steps: Sequence[Step],
    pairing: Pairing,
    destinations: Destinations,
    effects: Effects,
    refusals: Refusals,
) -> Iterator[Finding]:
    """Yields the findings about guards and workloads, and adds the effects of the steps."""
    deletions.add_data_losses(steps, effects)
    namespaces.add_cluster_access(steps, effects)
    for change in namespaces.changes(steps, pairing):
        change.add_effects(effects)
        if not change.is_members:
            yield from change.weakened_guards()
            found = destinations.evaluate(change.cluster, [change.name], change.admission)
            for unit in change.units:
                refusals.add(found, unit)
            yield from found


def _concluded(step: Step, destinations: Destinations, refusals: Refusals) -> Step:
    if applying.is_forced(step):
        step = applying.as_replaced(step, destinations.api(step.unit.cluster, [step.item]))
    return refusals.applied_to(step)


def _declared_members(pairing: Pairing, steps: Sequence[Step]) -> Iterator[tuple[str, Change]]:
    affected = {id(step.unit) for step in steps}
    for pair in pairing.changed:
        if declared.is_declared(pair.unit) and not affected.isdisjoint(map(id, pair)):
            tenants = tenants_of([as_member(state) for state in pairing.states(pair) if state])
            name = tenants[-1].name if tenants else pair.unit.name
            yield name, "changed" if all(pair) else "added" if pair.new else "removed"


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
