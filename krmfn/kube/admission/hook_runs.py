"""Findings about hooks that fit at first, but not when they run beside the workloads."""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube import hooks
from krmfn.kube.admission import controllers, waves
from krmfn.kube.admission.forecast import Forecast, with_excess
from krmfn.kube.admission.jobs import OCCASIONAL
from krmfn.kube.admission.refusal import Refusal
from krmfn.kube.admission.simulation import Outcome
from krmfn.kube.resource import Resource


def findings(outcome: Outcome, forecast: Forecast) -> Iterator[Finding]:
    item = outcome.resource
    if not (outcome.admitted and waves.ends(item)):
        return
    what, phases = f"{item.kind} {item.name}".rstrip(), hooks.phases(item)
    # Helm runs its hooks one at a time anyway.
    if outcome.waited_for and hooks.HELM_HOOK not in item.annotations:
        message = f"{what} starts only when another Job of its wave has finished"
        fix = "give it a wave of its own, or raise the quota"
        yield _no_room(item, message, outcome.waited_for, fix)
    if not hooks.is_made_anew(item) or phases == ("PostDelete",):
        return
    if not (refusal := _beside_the_workloads(item, forecast)):
        return
    if outcome.is_idle:
        message = f"the hook {what} is no part of a good sync, and has no room beside the workloads"
        yield _no_room(item, message, refusal)._replace(severity="info")
    else:
        message = f"the hook {what} fits only in the first sync, and will stop the next one"
        yield _no_room(item, f"{message}, where it runs beside what is already there", refusal)


def _beside_the_workloads(hook: Resource, forecast: Forecast) -> Refusal | None:
    """A hook with a name makes way for its next run. One pod at a time is enough to finish."""
    idle = forecast.idle_ledger(hook.namespace)
    ledger = idle.without(hook.identity) if hook.name else idle.copy()
    if hook.kind == "Job" and (refusal := ledger.refusal(controllers.JOB)):
        return refusal
    return controllers.start_with_volumes(hook, 1, forecast.server, ledger).refusal


def _no_room(item: Resource, message: str, refusal: Refusal, fix: str = "") -> Finding:
    finding = item.at("spec").breaks(rules.NO_HEADROOM, f"{message}: {refusal.message}", fix)
    return with_excess(finding, refusal, 1)._replace(cause=OCCASIONAL)
