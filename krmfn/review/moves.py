"""Objects that more than one unit has: those that move, and those that are shared."""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.core.data import same
from krmfn.core.findings import Finding
from krmfn.discovery.deployers import key_of
from krmfn.kube.resource import Resource
from krmfn.render.unit import Unit
from krmfn.review.deployers import sending
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Step


def joined(steps: list[Step], pairing: Pairing) -> tuple[list[Step], list[Finding]]:
    """Returns the steps with one for each object that moves, and warnings about shared ones."""
    steps = list(_without_needless_namespaces(steps, pairing))
    arrivals: dict[object, list[Step]] = {}
    for step in (step for step in steps if step.action == "create"):
        arrivals.setdefault(step.item.identity, []).append(step)
    replaced: dict[int, Step | None] = {}
    kept: dict[int, set[object]] = {}
    for step in (step for step in steps if step.is_removal):
        for arrival in arrivals.get(step.item.identity, ()):
            if pairing.may_share_cluster(step.unit, arrival.unit):
                # The new deployer takes the object over before a person can confirm its pruning.
                is_safe = step.action == "confirm" and _is_pruned(step, pairing, kept)
                replaced |= {id(step): None, id(arrival): _moved(step, arrival, is_safe)}
    findings: list[Finding] = []
    for step in (step for step in steps if id(step) not in replaced):
        if found := next(_other_owners(step, pairing), None):
            replaced[id(step)] = shared = _shared(step, *found)
            findings += _fight(shared, found[0])
    return list(filter(None, (replaced.get(id(step), step) for step in steps))), findings


def _without_needless_namespaces(steps: list[Step], pairing: Pairing) -> Iterator[Step]:
    """CreateNamespace=true does nothing where another unit has the namespace, or makes it."""
    made = {step.key for step in steps if step.is_applied and not step.is_implied}
    for step in steps:
        if step.is_implied and step.action == "create":
            if step.key in made or pairing.keepers(step.unit.cluster, step.item):
                continue
            made.add(step.key)
        yield step


def _moved(removal: Step, arrival: Step, is_safe: bool) -> Step | None:
    """Nothing orders the syncs of two deployers, so the old one may delete the object first."""
    old, step = removal.unit, arrival._replace(before=removal.item)
    if is_safe or not (removal.is_deletion and old.deployer):
        # A deployer marks the objects that are its own.
        changes = arrival.unit.deployer or not same(removal.item.data, arrival.item.data)
        reason = f"it moves here from {old.name}"
        return step._replace(action="update", reason=reason) if changes else None
    if not removal.is_race:
        rival = arrival.unit.deployer or arrival.unit.name
        reason = f"a race: {removal.reason}, unless {rival} has taken it over by then"
        removal = removal._replace(reason=reason, is_race=True)
    if removal.item.is_a("Namespace") or removal.action == "confirm":
        return removal
    return removal._replace(unit=step.unit, item=step.item, action="replace", before=removal.item)


def _is_pruned(removal: Step, pairing: Pairing, kept: dict[int, set[object]]) -> bool:
    """Whether its deployer stays, and no longer has it. `kept` remembers what each unit has."""
    if (new := pairing.later(removal.unit)) and id(new) not in kept:
        kept[id(new)] = {item.identity for item in pairing.merge.state(new).objects}
    return new is not None and removal.item.identity not in kept[id(new)]


def _other_owners(step: Step, pairing: Pairing) -> Iterator[tuple[Unit, Resource]]:
    """Yields the other deployers that have the object both before and after the merge."""
    is_sole = step.unit.is_member or not step.unit.deployer or not step.item.name
    if not is_sole and step.action in ("create", "delete") and step.item.spot:
        for unit, item in pairing.keepers(step.unit.cluster, step.item):
            if unit.deployer and key_of(unit) != key_of(step.unit):
                yield unit, item


def _shared(step: Step, other: Unit, theirs: Resource) -> Step:
    if step.is_removal:
        reason = (
            f"a race: {step.reason}, unless {other.deployer}, which has it too, applied it last"
        )
        return step._replace(reason=reason, is_race=True)
    update = step._replace(action="update", reason=f"{other.deployer} has it too", before=theirs)
    return update._replace(cause=sending.of_shared(step, other))


def _fight(step: Step, other: Unit) -> Iterator[Finding]:
    if step.before and not step.cause and not same(step.before.data, step.item.data):
        message = f"{step.unit.deployer} and {other.deployer} each deploy their own version of it"
        yield step.item.at("metadata", "name").breaks(rules.OBJECT_SHARED, message)
