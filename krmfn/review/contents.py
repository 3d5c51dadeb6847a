"""What goes with a deleted Namespace or CustomResourceDefinition, whoever deploys it."""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.discovery.definitions import KIND as CRD
from krmfn.kube.resource import Resource
from krmfn.render.unit import Unit
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Step


def with_contents(steps: list[Step], pairing: Pairing) -> list[Step]:
    """No option saves an object from that, and no new one can be created there."""
    doomed: dict[object, Step] = {}
    for holder in (step for step in steps if step.is_deletion):
        for unit, item in _contents(holder, pairing):
            what = "namespace" if holder.item.is_a("Namespace") else "definition"
            wait = " once that is confirmed" if holder.action == "confirm" else ""
            race = "a race: " if holder.is_race else ""
            step = holder._replace(
                unit=unit, item=item, reason=f"{race}its {what} is deleted{wait}"
            )
            doomed[step.key] = step
    for step in steps:
        if step.action == "delete" or (step.is_deletion and _action(step, doomed) == "confirm"):
            doomed.pop(step.key, None)
    gone = {
        (step.unit.cluster, step.item.name)
        for step in steps
        if step.item.is_a("Namespace") and step.action == "delete"
        if not (step.is_race or step.is_assumed)
    }
    kept = (step for step in steps if step.key not in doomed or step.action == "create")
    return [*(_in_deleted_namespace(step, gone) for step in kept), *doomed.values()]


def _action(step: Step, doomed: dict[object, Step]) -> str:
    return doomed[step.key].action if step.key in doomed else ""


def _contents(holder: Step, pairing: Pairing) -> Iterator[tuple[Unit, Resource]]:
    cluster, item = holder.unit.cluster, holder.item
    if item.is_a("Namespace"):
        yield from pairing.earlier.get((cluster, item.name), ())
        yield from pairing.neighbours(cluster, item.name, {item.identity})
    elif item.kind == CRD and holder.unit.deployer:
        kind, group = item.at("spec", "names", "kind").text, item.at("spec", "group").text
        changed = (old for old, _ in pairing.changed if old and old.cluster == cluster)
        states = [*map(pairing.base.state, changed), *pairing.mentioning(cluster, kind, group)]
        for state in states:
            yield from ((state.unit, one) for one in state.objects if one.is_a(kind, group))


def _in_deleted_namespace(step: Step, gone: set[tuple[str | None, str]]) -> Step:
    unit, name = step.unit, step.item.namespace
    options = unit.deployer.sync_options if unit.deployer else []
    is_made_again = name == unit.namespace and "CreateNamespace=true" in options
    if step.action != "create" or (unit.cluster, name) not in gone or is_made_again:
        return step
    message = f'namespaces "{name}" not found: the merge deletes it'
    fix = "keep the namespace, or put the object in another"
    return step._replace(cause=step.item.at("metadata").breaks(rules.SYNC_REFUSED, message, fix))
