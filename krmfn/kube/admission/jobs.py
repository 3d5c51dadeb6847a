"""Findings about the runs of CronJobs, and about what finished Jobs and pods leave in a quota."""

from collections.abc import Iterator
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube.admission import controllers, derived, schedule
from krmfn.kube.admission.charges import Charge
from krmfn.kube.admission.controllers import Started
from krmfn.kube.admission.forecast import Forecast, with_excess
from krmfn.kube.admission.ledger import Balance
from krmfn.kube.admission.refusal import Refusal, RefusedError
from krmfn.kube.admission.server import APIServerState, validate
from krmfn.kube.resource import Field, Resource

# The cause of a finding that needs a run to fail or a later sync, or that clears as Jobs end.
OCCASIONAL = "occasional"

_SUCCEEDED, _FAILED = "successfulJobsHistoryLimit", "failedJobsHistoryLimit"


class _History(NamedTuple):
    """The finished Jobs that one limit of a CronJob keeps."""

    jobs: int
    pods: int


def cron_jobs(forecast: Forecast) -> Iterator[Finding]:
    """Reports each CronJob whose run does not fit, at once or beside the finished runs of all."""
    by_namespace: dict[str, list[Resource]] = {}
    for item in filter(controllers.wanted_pods, forecast.stored("CronJob", "batch")):
        if finding := _first_run(item, forecast):
            yield finding
        else:
            by_namespace.setdefault(item.namespace, []).append(item)
    for namespace, running in by_namespace.items():
        if (ledger := forecast.ledger(namespace)).accounts:
            yield from _later_runs(running, forecast.server, ledger.copy())


def completion(job: Resource, server: APIServerState, ledger: Balance) -> Iterator[Finding]:
    """Reports a Job that stalls, because its own finished pods fill the quota."""
    running, total = controllers.wanted_pods(job), _completions(job.at("spec"))
    if not 0 < running < total:
        return
    left = controllers.left_by_pod(job, server)
    more, refusal = _charge(ledger.copy(), job, left, total - running)
    if refusal:
        message = f"Job {job.name} gets {running + more} of its {total} completions, "
        message += f"because its finished pods stay: {refusal.message}"
        finding = job.at("spec", "completions").breaks(rules.NO_HEADROOM, message)
        yield with_excess(finding, refusal, total - running - more)


def _first_run(cron_job: Resource, forecast: Forecast) -> Finding | None:
    server, template = forecast.server, cron_job.at("spec", "jobTemplate")
    try:
        validate(job := derived.job_of(cron_job), server.api)
        server.enforce_policies(job)
    except RefusedError as error:
        message = f"CronJob {cron_job.name} never runs, because its Job is refused: {error}"
        is_about_name = error.refusal.field == ("metadata", "name")
        field = cron_job.at(*(() if is_about_name else template.path), *error.refusal.field)
        return with_excess(field.breaks(rules.NOT_ADMITTED, message), error.refusal, 1)
    wanted, (started, refusal) = _run(cron_job, server, forecast.ledger(cron_job.namespace).copy())
    if not refusal:
        return None
    message = f"a run of CronJob {cron_job.name} gets {started} of its {wanted} pods"
    finding = template.breaks(rules.NO_HEADROOM, f"{message}: {refusal.message}")
    return with_excess(finding, refusal, wanted - started)


def _later_runs(
    items: list[Resource], server: APIServerState, ledger: Balance
) -> Iterator[Finding]:
    """A Job is removed only after a later one has finished, so a run needs room beside them all."""
    left = {item: controllers.left_by_pod(item, server) for item in items}
    waiting, excess = dict.fromkeys(items), 0
    # Those that stay for good come first, so that only they make a finding certain.
    lasting = [item for item in items if not _time_to_live(item).is_set]
    expiring = [item for item in items if _time_to_live(item).is_set]
    for owners, limit in ((lasting, _SUCCEEDED), (expiring, _SUCCEEDED), (items, _FAILED)):
        for item in owners:
            jobs, pods = _history(item, limit)
            excess += jobs - _charge(ledger, item, [controllers.JOB], jobs).pods
            excess += pods - _charge(ledger, item, left[item], pods).pods
        for item in waiting.copy() if owners else ():
            wanted, (started, refusal) = _run(item, server, ledger.copy())
            if refusal:
                del waiting[item]
                finding = _blocked(item, limit, refusal, is_certain=owners is lasting)
                yield with_excess(finding, refusal, excess + wanted - started)


def _blocked(cron_job: Resource, limit: str, refusal: Refusal, *, is_certain: bool) -> Finding:
    effect = "stops running" if is_certain else "misses runs"
    when = "after a failed run" if limit == _FAILED else "after its first runs"
    message = f"CronJob {cron_job.name} {effect} {when}, "
    message += f"because the finished Jobs that are kept leave no room: {refusal.message}"
    fix = f"lower {limit}, set a short ttlSecondsAfterFinished, or raise the quota"
    finding = cron_job.at("spec", limit).breaks(rules.NO_HEADROOM, message, fix)
    return finding if is_certain else finding._replace(cause=OCCASIONAL)


def _run(cron_job: Resource, server: APIServerState, ledger: Balance) -> tuple[int, Started]:
    """Returns how many pods one run needs from start to end, and how many it gets."""
    at_once = controllers.wanted_pods(cron_job)
    total = _completions(cron_job.at("spec", "jobTemplate", "spec"))
    if refusal := ledger.refusal(controllers.JOB):
        return at_once, Started(0, refusal)
    first = controllers.start_with_volumes(cron_job, at_once, server, ledger)
    if first.refusal or total <= at_once:
        return at_once, first
    left = controllers.left_by_pod(cron_job, server)
    more, refusal = _charge(ledger, cron_job, left, total - at_once)
    return total, Started(at_once + more, refusal)


def _history(cron_job: Resource, limit: str) -> _History:
    spec = cron_job.at("spec")
    job, ttl = spec["jobTemplate"]["spec"], _time_to_live(cron_job)
    succeeded, failed = spec[_SUCCEEDED].number_or(3), spec[_FAILED].number_or(1)
    if ttl.is_set:
        unexpired = schedule.runs_within(spec["schedule"].text, ttl.number)
        succeeded = min(succeeded, unexpired)
        failed = min(failed, unexpired - succeeded)
    if limit == _SUCCEEDED:
        return _History(succeeded, succeeded * _completions(job))
    # With OnFailure a pod restarts in place, and is deleted when the Job gives up.
    is_replaced = job["template"]["spec"]["restartPolicy"].text == "Never"
    retries = job["backoffLimit"] if job["backoffLimit"].is_set else job["backoffLimitPerIndex"]
    return _History(failed, failed * (retries.number_or(6) + 1) if is_replaced else 0)


def _completions(job: Field) -> int:
    return job["completions"].number_or(job["parallelism"].number_or(1))


def _time_to_live(cron_job: Resource) -> Field:
    return cron_job.at("spec", "jobTemplate", "spec", "ttlSecondsAfterFinished")


def _charge(ledger: Balance, owner: Resource, together: list[Charge], count: int) -> Started:
    """Charges as many as fit."""
    fitting = min(count, ledger.room(*together))
    for charge in together:
        ledger.add(owner.identity, charge, fitting)
    if fitting == count:
        return Started(count)
    # Claims that fit only one at a time are refused after the first.
    rest = ledger.copy()
    for charge in together:
        if refusal := rest.refusal(charge):
            return Started(fitting, refusal)
        rest.add(owner.identity, charge)
    return Started(count)
