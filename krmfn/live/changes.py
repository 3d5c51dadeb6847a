"""What the steps of a plan would change, and what they must keep."""

from collections.abc import Iterable

from krmfn.core.findings import Finding
from krmfn.kube.resource import Resource
from krmfn.live import ownership
from krmfn.live.plan import Plan, Step
from krmfn.live.pruning import not_pruned


def changed_objects(steps: Iterable[Step]) -> list[tuple[Resource | None, Resource | None]]:
    """Returns each object that would change, as it is now and as it would be."""
    pairs = []
    for step in steps:
        before = _comparable(step.live)
        after = None if step.action == "pruned" else _comparable(step.result or step.item)
        if not (before and after and before.data == after.data):
            pairs.append((before, after))
    return pairs


def keep_data(plan: Plan) -> tuple[list[Step], list[Finding]]:
    """Returns the steps with nothing pruned that holds data, and a finding for each such object."""
    holders, fix = plan.data, "to delete the data, pass --yes"
    steps = [step._replace(action="kept") if step.item in holders else step for step in plan.steps]
    return steps, [not_pruned(item, "it holds data", fix) for item in holders]


def _comparable(item: Resource | None) -> Resource | None:
    """Drops krmfn's own labels, so that an object that another tool deployed can be compared."""
    return item and Resource(ownership.without_tracking(ownership.without_server_fields(item)))
