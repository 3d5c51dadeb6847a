"""Findings about what does not fit now or will not fit later, and the quota that would fit it."""

from collections.abc import Iterator
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.data import Path, dig_map, dig_text, put
from krmfn.core.findings import Finding
from krmfn.kube import quota
from krmfn.kube.admission import controllers, derived, hook_runs, jobs, pod_security
from krmfn.kube.admission.forecast import Forecast, is_autoscaler, with_excess
from krmfn.kube.admission.ledger import UNLIMITED, Balance
from krmfn.kube.admission.pod import with_defaults
from krmfn.kube.admission.refusal import Refusal, RefusedError
from krmfn.kube.admission.server import APIServerState
from krmfn.kube.admission.simulation import Outcome, Simulation
from krmfn.kube.pods import Amounts, has_template
from krmfn.kube.resource import Resource

_HUGE_AMOUNT = "1e30"
# The cause of a finding about the object itself, and not about the pods that it wants.
NOT_STORED = "not stored"

_SHORTEN = f"shorten the name to {derived.LONGEST_STATEFUL_SET_NAME} characters"


class Room(NamedTuple):
    """How many more default pods fit. A default pod has one container and sets no resources."""

    pods: int | None  # None if nothing limits them.
    binding: list[tuple[str, str]]  # The quota and key of each limit that is reached first.
    refusal: str | None = None  # Why such a pod is refused regardless of usage.
    charge: Amounts = {}  # noqa: RUF012


def default_pods(server: APIServerState, namespace: str) -> Room:
    """Returns how many more default pods the namespace admits."""
    ledger = server.namespace(namespace).ledger
    metadata = {"name": "pod", "namespace": namespace}
    spec = {"containers": [{"name": "app", "image": "any"}]}
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}
    try:
        charge = server.admit_pod(Resource(pod), secured=False)
    except RefusedError as error:
        return Room(0, [], error.refusal.message)
    by_key, count = ledger.room_by_key(charge), ledger.room(charge)
    binding = sorted(key for key, times in by_key.items() if times == count)
    refusal = ledger.refusal(charge) if not (count or binding) else None
    message = refusal.message if refusal else None
    return Room(None if count == UNLIMITED else count, binding, message, charge.amounts)


def smallest_quotas(simulation: Simulation) -> dict[tuple[str, str], Amounts]:
    """Returns the values that each exceeded quota would need, by namespace and quota name."""
    full = {
        outcome.resource.namespace
        for outcome in simulation.outcomes
        if (refusal := outcome.refusal or outcome.with_volumes.refusal) and refusal.cause == "quota"
    }
    full |= {scaler.namespace for scaler in Forecast(simulation).below_minimum}
    if not full:
        return {}
    smallest, forecast = {}, Forecast(unlimited := simulation.rerun(_unlimited))
    moments: dict[str, list[Balance]] = {
        namespace: [forecast.ledger(namespace)] for namespace in full
    }
    for item, ledger in unlimited.while_running.items():
        moments.get(item.namespace, []).append(ledger)
    for namespace in sorted(full):
        for name, account in simulation.cluster.namespace(namespace).ledger.accounts.items():
            needed = _peak(moments[namespace], name)
            if any(amount > account.hard[key] for key, amount in needed.items()):
                keys = (key for key in account.hard if key in needed and needed[key].nanos)
                smallest[namespace, name] = {key: needed[key] for key in keys}
    return smallest


def _peak(ledgers: list[Balance], name: str) -> Amounts:
    """Returns the highest usage of each key of a quota."""
    usages = [ledger.accounts[name].used for ledger in ledgers if name in ledger.accounts]
    return {key: max(used[key] for used in usages if key in used) for key in usages[0]}


def _unlimited(item: Resource) -> Resource:
    hard = item.at(*quota.HARD).mapping if item.is_a("ResourceQuota") else {}
    return Resource(put(item.data, quota.HARD, dict.fromkeys(hard, _HUGE_AMOUNT))) if hard else item


def findings(simulation: Simulation) -> Iterator[Finding]:
    """Reports what is refused now, and the rollouts, scaling and runs that will not fit."""
    forecast = Forecast(simulation)
    for outcome in simulation.outcomes:
        item = outcome.resource
        if outcome.refusal:
            yield _refused(outcome, outcome.refusal)
        elif refusal := outcome.with_volumes.refusal:
            message = "a pod never starts, because its ephemeral volume is refused"
            finding = item.at().breaks(rules.NO_HEADROOM, f"{message}: {refusal.message}")
            yield with_excess(finding, refusal, outcome.admitted - outcome.with_volumes.pods)
        elif not outcome.is_idle:
            yield from _later(outcome, simulation, forecast)
        if not outcome.refusal and has_template(item):
            yield from _security_warning(item, simulation.cluster)
            if outcome.is_idle or item in simulation.while_running:
                yield from hook_runs.findings(outcome, forecast)
    yield from jobs.cron_jobs(forecast)


def _later(outcome: Outcome, simulation: Simulation, forecast: Forecast) -> Iterator[Finding]:
    item = outcome.resource
    if item.is_a("Deployment", "apps"):
        return _rollout(outcome, forecast)
    if is_autoscaler(item):
        return _autoscaling(item, forecast)
    if item.is_a("Job", "batch"):
        ledger = simulation.while_running.get(item) or forecast.ledger(item.namespace)
        return jobs.completion(item, forecast.server, ledger)
    if item.is_a("DaemonSet", "apps") and not outcome.counts_pods:
        return _daemons(item, forecast)
    return _long_name(item)


def _refused(outcome: Outcome, refusal: Refusal) -> Finding:
    item = outcome.resource
    if outcome.counts_pods and outcome.exists:
        what = f"gets {outcome.admitted} of its {outcome.wanted} pods"
        path: Path = ("spec", "replicas") if outcome.admitted else ("spec", "template", "spec")
    else:
        what, path = "is refused", refusal.field
    message = f"{item.kind} {item.name} {what}: {refusal.message}"
    if outcome.exists and refusal.cause == "invalid" and _has_long_name(item):
        finding = item.at("metadata", "name").breaks(rules.NOT_ADMITTED, message, _SHORTEN)
    else:
        finding = item.at(*path).breaks(rules.NOT_ADMITTED, message)
    finding = finding if outcome.exists else finding._replace(cause=NOT_STORED)
    return with_excess(finding, refusal, max(outcome.wanted - outcome.admitted, 1))


def _long_name(item: Resource) -> Iterator[Finding]:
    if _has_long_name(item):
        message = f"the name of StatefulSet {item.name} leaves too little room for the hash in its "
        message += "pods' label controller-revision-hash, so most templates get no pod"
        yield item.at("metadata", "name").breaks(rules.LIKELY_MISTAKE, message, _SHORTEN)


def _has_long_name(item: Resource) -> bool:
    return len(item.name) > derived.LONGEST_STATEFUL_SET_NAME and derived.is_stateful_set(item)


def _rollout(outcome: Outcome, forecast: Forecast) -> Iterator[Finding]:
    item, replicas = outcome.resource, forecast.pods(outcome)
    strategy = item.at("spec", "strategy")
    if not replicas:
        return
    if refusal := forecast.ledger(item.namespace).refusal(controllers.REPLICA_SET):
        message = f"Deployment {item.name} fits but cannot roll, "
        message += f"because a new ReplicaSet is refused: {refusal.message}"
        finding = strategy.breaks(rules.CANNOT_ROLL, message, "raise count/replicasets.apps")
        yield with_excess(finding, refusal, 1)
        return
    rolling = dig_map(strategy.value, "rollingUpdate")
    surge = _scaled(rolling.get("maxSurge"), replicas, round_up=True)
    unavailable = _scaled(rolling.get("maxUnavailable"), replicas, round_up=False)
    if strategy.mapping.get("type") == "Recreate":
        return
    started, refusal = forecast.extra_pods(item, surge)
    if started or not refusal:
        return
    if unavailable:
        message = f"Deployment {item.name} has no room for its maxSurge of {surge}, "
        message += f"so it can roll only by stopping {unavailable} of its pods first"
        finding = strategy.breaks(rules.CANNOT_ROLL, message)._replace(severity="info")
    else:
        message = f"Deployment {item.name} fits but cannot roll: maxUnavailable comes to 0, "
        message += f"and the pod for maxSurge is refused: {refusal.message}"
        finding = strategy.breaks(rules.CANNOT_ROLL, message)
    yield with_excess(finding, refusal, surge)


def _scaled(value: object, replicas: int, *, round_up: bool) -> int:
    if type(value) is int:
        return value
    share = replicas * int((dig_text(value) or "25%")[:-1][:12])
    return -(-share // 100) if round_up else share // 100


def _autoscaling(scaler: Resource, forecast: Forecast) -> Iterator[Finding]:
    """Every minimum must fit at once, and each maximum beside the other minimums."""
    if (outcome := forecast.target(scaler)) is None:
        target = scaler.at("spec", "scaleTargetRef")
        message = f"the autoscaler's target {target['name'].text} is not in the input"
        yield target.breaks(rules.ASSUMED, f"{message}, so its maximum is assumed to fit")
        return
    if scaler in forecast.below_minimum:
        goal, rule = scaler.at("spec", "minReplicas"), rules.NOT_ADMITTED
        pods, refusal = forecast.below_minimum[scaler]
    else:
        goal, rule = scaler.at("spec", "maxReplicas"), rules.NO_HEADROOM
        extra, refusal = forecast.extra_pods(outcome.resource, goal.number - forecast.pods(outcome))
        pods = forecast.pods(outcome) + extra
    if refusal:
        message = f"the autoscaler {scaler.name} can reach {pods} "
        message += f"of its {goal.key} of {goal.number}: {refusal.message}"
        yield with_excess(goal.breaks(rule, message), refusal, goal.number - pods)


def _daemons(daemon_set: Resource, forecast: Forecast) -> Iterator[Finding]:
    nodes, refusal = forecast.extra_pods(daemon_set, UNLIMITED)
    if refusal and not nodes:
        message = f"DaemonSet {daemon_set.name} gets no pod on any node: {refusal.message}"
        finding = daemon_set.at("spec", "template").breaks(rules.NO_HEADROOM, message)
        yield with_excess(finding, refusal, 1)  # The number of nodes is unknown.
    elif refusal:
        message = f"the pods of DaemonSet {daemon_set.name} are not counted"
        fix = "give `krmfn simulate` the number with --nodes"
        yield daemon_set.at().breaks(rules.ASSUMED, f"{message}; they fit on {nodes} nodes", fix)


def _security_warning(workload: Resource, server: APIServerState) -> Iterator[Finding]:
    namespace = server.namespace(workload.namespace).resource
    if not pod_security.level(namespace, "warn"):
        return
    pod = with_defaults(derived.pod_of(workload, server.api), [])
    if reason := pod_security.violation(pod, namespace, server.api, "warn"):
        yield workload.at().breaks(rules.LIKELY_MISTAKE, f"would violate {reason}")
