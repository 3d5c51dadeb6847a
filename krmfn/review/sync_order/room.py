"""Where a sync stops, because its pods meet the guards and the pods of the sync before."""

from collections.abc import Iterable, Iterator, Sequence

from krmfn.core.findings import Finding, has_errors
from krmfn.kube import hooks
from krmfn.kube.admission import waves
from krmfn.kube.admission.simulation import GUARDS, Outcome, Simulation
from krmfn.kube.api import BUNDLED_API
from krmfn.kube.before import Before
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource
from krmfn.review.sync_order.deadlocks import named, stopped
from krmfn.review.sync_order.requirements import starts_pods
from krmfn.review.sync_order.run import Run
from krmfn.review.sync_order.schedule import ARGO_CD, Task
from krmfn.tenancy import fit

_OF_GUARDS = ("quota", "unspecified resources", "limit range", "pod security")


def findings(run: Run) -> Iterator[Finding]:
    """What would not fit in an empty namespace either is left to the rule `not-admitted`."""
    awaited = {task.item: task for task in reversed(run.schedule.tasks) if _may_stop(task, run)}
    names = dict.fromkeys(item.namespace for item in awaited) if run.present else ()
    own = [task.item for task in run.schedule.tasks]
    inside: dict[str, list[Resource]] = {}
    for item in (*own, *run.present.values()) if names else ():
        inside.setdefault(item.namespace, []).append(item)
    beside = (run.around.bearing_on(run.unit, name, inside[name]) for name in names)
    others = [item for owned in beside for _, item in owned]
    if not names or not any(item.kind in GUARDS for item in (*others, *run.present.values())):
        return
    own, others, present = map(_valid, (dict.fromkeys(own), others, run.present.values()))
    stuck = [one for one in _refused(own, others, present) if one.resource in awaited]
    anew = _simulated(fit.in_apply_order([*others, *own]), None) if stuck else []
    never_fit = {outcome.resource for outcome in anew if outcome.refusal}
    for outcome in (outcome for outcome in stuck if outcome.resource not in never_fit):
        item = outcome.resource
        message = f"{run.schedule.runner} waits for {named(item)} in {awaited[item].when}, "
        message += f"when the namespace is still as it was: {outcome.message}"
        fix = "first merge a change that makes room for it, or ask for less"
        yield stopped(item.at("spec"), message, fix, "room")


def _may_stop(task: Task, run: Run) -> bool:
    """The simulation knows Argo CD's waves, which agree with Helm's only in the first phase."""
    is_known = run.schedule.runner == ARGO_CD or task.turn[0] == 0
    return is_known and task.is_awaited and starts_pods(task.item)


def _refused(
    own: Sequence[Resource], others: Sequence[Resource], present: Sequence[Resource]
) -> Iterator[Outcome]:
    """What leaves Git is pruned in the phase Sync, so only PreSync is sure to meet it."""
    kept = {item.identity for item in own}
    early = [item for item in own if hooks.position(item).phase == "PreSync"]
    outcomes = _simulated(own, [*others, *(item for item in present if item.identity in kept)])
    if early and any(item.identity not in kept for item in present):
        outcomes = [*_simulated(early, [*others, *present]), *outcomes]
    for outcome in outcomes:
        goes_on = outcome.admitted and waves.ends(outcome.resource)  # With fewer pods at a time.
        if outcome.refusal and outcome.refusal.cause in _OF_GUARDS and not goes_on:
            yield outcome


def _simulated(items: Sequence[Resource], earlier: Sequence[Resource] | None) -> list[Outcome]:
    before = None if earlier is None else Before(earlier)
    return Simulation(items, BUNDLED_API, is_partial=True, before=before).outcomes


def _valid(items: Iterable[Resource]) -> list[Resource]:
    built_in = (item for item in items if BUNDLED_API.schema.type_of(item))
    return [item for item in built_in if not has_errors(objects.check(item, BUNDLED_API))]
