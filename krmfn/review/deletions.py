"""The namespaces and the data that a plan deletes or leaves behind."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from krmfn.core import rules
from krmfn.core.findings import Finding, Place
from krmfn.kube import volumes
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Resource
from krmfn.render.unit import Deployer, Rendered, Unit, tenants_of
from krmfn.review import data_loss
from krmfn.review.effects import Effect
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Step
from krmfn.review.side import Side
from krmfn.review.verdict import Effects, add

_DELETED = "the namespace is deleted with all its data"
_ORPHANED = "the namespace leaves Git and stays in the cluster"


def namespaces(steps: Sequence[Step], *actions: str) -> list[str]:
    return sorted({step.item.name for step in _namespace_steps(steps) if step.action in actions})


def refusals(
    steps: Sequence[Step], pairing: Pairing, agreed: Collection[str], effects: Effects
) -> Iterator[Finding]:
    """Yields an error for each namespace that may not go, and adds an effect for each that goes."""
    members = {unit.name for unit in pairing.base.inventory.members}
    causes = _Causes(pairing)
    for step in _namespace_steps(steps):
        name, (why, place) = step.item.name, causes.of(step)
        if step.is_deletion and name in agreed:
            effect = Effect("Deletions", f"{_DELETED}, as agreed", rules.DELETION_AGREED)
        elif step.is_deletion:
            effect = Effect("Deletions", _DELETED, rules.NAMESPACE_DELETED)
            message = f"the namespace {name} would be deleted with all its data: {why}"
            yield rules.NAMESPACE_DELETED.found(message, place)._replace(member=name)
        else:
            rule = rules.NAMESPACE_ORPHANED
            if (step.unit.is_member or name in members) and name not in agreed:
                rule = rule._replace(severity="error")
                message = f"the namespace {name} would stay in the cluster, unmanaged: {why}"
                yield rule.found(message, place)._replace(
                    member=name, rule=rules.NAMESPACE_ORPHANED
                )
            effect = Effect("Deletions", f"{_ORPHANED}: {step.reason}", rule)
        add(effects, effect, name, place)


def reuses(steps: Sequence[Step], retired: Collection[str]) -> Iterator[Finding]:
    for step in steps:
        if step.action == "create" and step.item.is_a("Namespace") and step.item.name in retired:
            message = f"{step.item.name} is retired, and may still be in the cluster with its data"
            finding = step.item.at("metadata", "name").breaks(rules.NAMESPACE_REUSED, message)
            yield finding._replace(member=step.item.name if step.unit.is_member else "")


def add_data_losses(steps: Sequence[Step], effects: Effects) -> None:
    for step in steps:
        item = step.item
        if step.is_deletion and (data := volumes.data_lost_with(item)):
            _add_loss(f"{item.kind} {item.name} is deleted, with {data}", step, effects)
        for loss in _when_applied(step):
            _add_loss(loss.text, step, effects)


def add_replacements(steps: Sequence[Step], effects: Effects) -> None:
    """Adds the losses that an object's own annotations do not show: by Flux, or in a race."""
    for step in (step for step in steps if step.action == "replace"):
        item = step.item
        if (data := volumes.data_lost_with(step.before or item)) and not _when_applied(step):
            text = f"{item.kind} {item.name} is deleted and made anew, without {data}"
            _add_loss(f"{text}: {step.reason}", step, effects)


def _when_applied(step: Step) -> list[data_loss.Loss]:
    if step.before is None or step.has_no_effect:
        return []
    return list(data_loss.when_applied(step.before, step.item, step.unit.deployer))


def _add_loss(text: str, step: Step, effects: Effects) -> None:
    effect = Effect("Deletions", text, rules.DATA_LOST)
    add(effects, effect, namespace_of(step.item) or step.unit.name, step.item.place())


def _namespace_steps(steps: Sequence[Step]) -> list[Step]:
    return [step for step in steps if step.is_removal and step.item.is_a("Namespace")]


class _Causes:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._by_unit: dict[tuple[Side, int], dict[object, Resource]] = {}

    def of(self, step: Step) -> tuple[str, Place]:
        """Says what in the change takes a Namespace out of the unit, and where."""
        pairing = self._pairing
        merge, old, path = pairing.merge, step.unit, step.unit.path
        members = merge.members_in(old) if path in merge.inventory.context.members else []
        if not (members or merge.inventory.has_path(old)):
            return f"{path} is removed or renamed", Place(path)
        if new := pairing.later(old):
            is_kept = step.item.identity in self._namespaces(merge, new)
            if is_kept and new.deployer:
                return step.reason, Place(new.deployer.place.file)
            tenants = tenants_of([*pairing.base.members_in(old), *members])
            if members and any(tenant.is_listed for tenant in tenants):
                return _no_longer_asked_for(step, members[0])
            return self._in_unit(old, new)
        if old.built_for and members and not any(one.deployed(old.built_for) for one in members):
            return _no_longer_asked_for(step, members[0])
        if old.deployer is None:
            return f"{path} is no longer deployed", Place(path)
        generator = old.deployer.generator
        if heir := self._deployers.get(path):
            what = "it or its ApplicationSet" if generator else "it"
            why = f"its {old.deployer.resource.kind} is replaced, because {what} is renamed"
            return why, Place(heir.place.file)
        why = "no ApplicationSet deploys it any more" if generator else f"{old.deployer} is removed"
        return why, Place(old.deployer.place.file)

    def _in_unit(self, old: Unit, new: Unit) -> tuple[str, Place]:
        pairing = self._pairing
        before, after = self._namespaces(pairing.base, old), self._namespaces(pairing.merge, new)
        if len(after) == 1 and after.keys().isdisjoint(before):
            (item,) = after.values()
            tenants = tenants_of(pairing.merge.members_in(new))
            field = next((tenant.name_field for tenant in tenants), item.at("metadata", "name"))
            place = field.resource.place(*field.path) or Place(new.path)
            return f"{new.path} now makes the namespace {item.name}", place
        return f"{new.path} no longer makes its Namespace", Place(new.path)

    def _namespaces(self, side: Side, unit: Unit) -> dict[object, Resource]:
        if (key := (side, id(unit))) not in self._by_unit:
            objects = side.state(unit).objects
            self._by_unit[key] = {item.identity: item for item in objects if item.is_a("Namespace")}
        return self._by_unit[key]

    @cached_property
    def _deployers(self) -> dict[str, Deployer | None]:
        """For each path, that of the merge's first unit there."""
        return {unit.path: unit.deployer for unit in reversed(self._pairing.merge.inventory.units)}


def _no_longer_asked_for(step: Step, member: Rendered) -> tuple[str, Place]:
    where = f" on {step.unit.built_for}" if step.unit.built_for else ""
    requests = (tenant.request for tenant in member.tenants if tenant.request)
    place = next((request.member.place("spec", "namespaces") for request in requests), None)
    return f"{member.member} no longer asks for it{where}", place or Place(member.unit.path)
