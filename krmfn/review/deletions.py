"""The namespaces and the data that a plan deletes or leaves behind."""

from collections.abc import Collection, Iterator, Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding, Place
from krmfn.kube import volumes
from krmfn.kube.namespaces import namespace_of
from krmfn.render.unit import Unit
from krmfn.review import data_loss
from krmfn.review.effects import Effect
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Step
from krmfn.review.verdict import Effects, add

_DELETED = "the namespace is deleted with all its data"
_ORPHANED = "the namespace leaves Git and stays in the cluster"


def namespaces(steps: Sequence[Step], action: str) -> list[str]:
    return sorted({step.item.name for step in _namespace_steps(steps) if step.action == action})


def refusals(
    steps: Sequence[Step], pairing: Pairing, agreed: Collection[str], effects: Effects
) -> Iterator[Finding]:
    """Yields an error for each namespace that may not go, and adds an effect for each that goes."""
    members = {unit.name for unit in pairing.base.inventory.members}
    for step in _namespace_steps(steps):
        name, (why, place) = step.item.name, _cause(step.unit, pairing)
        if step.action == "delete" and name in agreed:
            effect = Effect("Deletions", f"{_DELETED}, as agreed", rules.DELETION_AGREED)
        elif step.action == "delete":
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


def add_data_losses(steps: Sequence[Step], effects: Effects) -> None:
    for step in steps:
        item, deployer, texts = step.item, step.unit.deployer, []
        data = "all its data" if item.is_a("Namespace") else volumes.data_lost_with(item)
        if step.action == "delete" and data and not item.is_a("Namespace"):
            texts.append(f"{item.kind} {item.name} is deleted, with {data}")
        elif step.leaves and data:
            texts.append(
                f"{item.kind} {item.name} moves to {step.unit.name}; "
                f"if {step.leaves.deployer} prunes it first, it goes with {data}"
            )
        elif step.before:
            options = deployer.sync_options if deployer else []
            texts += (loss.text for loss in data_loss.when_applied(step.before, item, options))
        for text in texts:
            effect = Effect("Deletions", text, rules.DATA_LOST)
            add(effects, effect, namespace_of(item) or step.unit.name, item.place())


def add_replacements(steps: Sequence[Step], effects: Effects) -> None:
    """Adds what Flux's `force` loses. `data_loss` knows Argo CD's options."""
    for step in (step for step in steps if step.action == "replace"):
        item, deployer = step.item, step.unit.deployer
        if (
            deployer
            and not deployer.is_argo
            and (data := volumes.data_lost_with(step.before or item))
        ):
            text = f"{item.kind} {item.name} is deleted and made anew, without {data}"
            effect = Effect("Deletions", f"{text}: {step.reason}", rules.DATA_LOST)
            add(effects, effect, namespace_of(item) or step.unit.name, item.place())


def _namespace_steps(steps: Sequence[Step]) -> list[Step]:
    return [step for step in steps if step.is_removal and step.item.is_a("Namespace")]


def _cause(old: Unit, pairing: Pairing) -> tuple[str, Place]:
    """Says what in the change takes a Namespace out of the unit, and where."""
    merge, path = pairing.merge, old.path
    if not merge.inventory.has_path(old):
        return f"{path} is removed or renamed", Place(path)
    if new := pairing.later(old):
        return _cause_in_unit(old, new, pairing)
    if old.deployer is None:
        return f"{path} is no longer deployed", Place(path)
    generator = old.deployer.generator
    if heir := next((unit.deployer for unit in merge.inventory.units if unit.path == path), None):
        what = "it or its ApplicationSet" if generator else "it"
        why = f"its {old.deployer.resource.kind} is replaced, because {what} is renamed"
        return why, Place(heir.place.file)
    why = "no ApplicationSet deploys it any more" if generator else f"{old.deployer} is removed"
    return why, Place(old.deployer.place.file)


def _cause_in_unit(old: Unit, new: Unit, pairing: Pairing) -> tuple[str, Place]:
    before, after = (
        {item.name: item for item in state.objects if item.is_a("Namespace")}
        for state in (pairing.base.state(old), pairing.merge.state(new))
    )
    if len(after) == 1 and after.keys().isdisjoint(before):
        name, item = after.popitem()
        tenants = (member.tenant for member in pairing.merge.members_in(new) if member.tenant)
        field = next((tenant.name_field for tenant in tenants), item.at("metadata", "name"))
        place = field.resource.place(*field.path) or Place(new.path)
        return f"{new.path} now makes the namespace {name}", place
    return f"{new.path} no longer makes its Namespace", Place(new.path)
