"""What the server never tells: what comes later and will not fit, and what would make room."""

from collections.abc import Iterator
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.data import put
from krmfn.core.findings import Finding
from krmfn.kube import quota
from krmfn.kube.admission import controllers, pod_security
from krmfn.kube.admission.charges import Charge
from krmfn.kube.admission.cluster import Cluster
from krmfn.kube.admission.ledger import UNLIMITED, Ledger
from krmfn.kube.admission.pod import completed
from krmfn.kube.admission.refusal import RefusedError
from krmfn.kube.admission.simulation import Outcome, Simulation
from krmfn.kube.pods import Amounts, template
from krmfn.kube.resource import Field, Resource

_BOUNDLESS = "1e30"


class Room(NamedTuple):
    """For pods with one container that states no resources."""

    pods: int | None  # None if nothing limits them.
    binding: list[tuple[str, str]]  # By quota and key.
    refusal: str | None = None  # Why such a pod is refused whatever is used.
    charge: Amounts = {}  # noqa: RUF012


def default_pods(cluster: Cluster, namespace: str, ledger: Ledger | None = None) -> Room:
    ledger = ledger or cluster.namespace(namespace).ledger
    spec = {"containers": [{"name": "app", "image": "any"}]}
    pod = {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": "pod", "namespace": namespace},
        "spec": spec,
    }
    try:
        charge = cluster.admit_pod(Resource(pod), secured=False)
    except RefusedError as refusal:
        return Room(0, [], str(refusal))
    by_key, count = ledger.room_by_key(charge), ledger.room(charge)
    binding = sorted(key for key, times in by_key.items() if times == count)
    refusal_text = ledger.refusal(charge) if not (count or binding) else None
    return Room(None if count == UNLIMITED else count, binding, refusal_text, charge.amounts)


def smallest_quotas(simulation: Simulation) -> dict[tuple[str, str], Amounts]:
    """By namespace and name, for those that are too small: what each key would have to be."""
    full = {
        one.resource.namespace
        for one in simulation.outcomes
        if "exceeded quota" in (one.message or one.stuck_claim or "")
    }
    if not full:
        return {}
    resources = [_lifted(one.resource) for one in simulation.outcomes]
    existing = list(map(_lifted, simulation.existing))
    roomy = Simulation(
        resources, simulation.cluster.definitions, nodes=simulation.nodes, existing=existing
    )
    smallest = {}
    for namespace in sorted(full):
        for name, account in simulation.cluster.namespace(namespace).ledger.accounts.items():
            needed = roomy.cluster.namespace(namespace).ledger.accounts[name].used
            if any(amount > account.hard[key] for key, amount in needed.items()):
                smallest[namespace, name] = {
                    key: needed[key] for key in account.hard if key in needed and needed[key].nanos
                }
    return smallest


def _lifted(item: Resource) -> Resource:
    hard = item.at(*quota.HARD).mapping if item.is_a("ResourceQuota") else {}
    return Resource(put(item.data, quota.HARD, dict.fromkeys(hard, _BOUNDLESS))) if hard else item


def findings(simulation: Simulation) -> Iterator[Finding]:
    """What is refused now, and then what will be later."""
    running = {one.resource.identity: one for one in simulation.outcomes if one.exists}
    for outcome in simulation.outcomes:
        item = outcome.resource
        if outcome.message:
            yield _refused(outcome)
        elif outcome.stuck_claim:
            message = (
                f"a pod never starts, for its ephemeral volume is refused: {outcome.stuck_claim}"
            )
            yield item.at().breaks(rules.NO_HEADROOM, message)
        elif item.is_a("Deployment", "apps"):
            yield from _rollout(outcome, simulation.cluster)
        elif item.is_a("HorizontalPodAutoscaler", "autoscaling"):
            yield from _autoscaling(item, running, simulation.cluster)
        elif item.is_a("CronJob", "batch"):
            yield from _cron_run(item, simulation.cluster)
        elif item.is_a("DaemonSet", "apps") and not outcome.counts_pods:
            yield from _daemons(item, simulation.cluster)
        if not outcome.message and template(item) is not None:
            yield from _security_warning(item, simulation.cluster)


def _refused(outcome: Outcome) -> Finding:
    item = outcome.resource
    if not (outcome.counts_pods and outcome.exists):
        return item.at(*outcome.field).breaks(
            rules.NOT_ADMITTED, f"{item.kind} {item.name} is refused: {outcome.message}"
        )
    message = (
        f"{item.kind} {item.name} gets {outcome.admitted} of its {outcome.wanted} pods: "
        f"{outcome.message}"
    )
    field = item.at("spec", "replicas") if outcome.admitted else item.at("spec", "template", "spec")
    return field.breaks(rules.NOT_ADMITTED, message)._replace(
        excess=("pods", outcome.wanted - outcome.admitted)
    )


def _more(
    workload: Resource, count: int, cluster: Cluster, first: Charge | None = None
) -> controllers.Started:
    """How many further pods would start, after the object `first`. Nothing is charged."""
    ledger = cluster.namespace(workload.namespace).ledger.copy()
    if first and (reason := ledger.refusal(first)):
        return controllers.Started(0, reason)
    return controllers.start(workload, count, cluster, ledger)


def _rollout(outcome: Outcome, cluster: Cluster) -> Iterator[Finding]:
    item, replicas = outcome.resource, outcome.admitted
    strategy = item.at("spec", "strategy")
    if not replicas:
        return
    if reason := cluster.namespace(item.namespace).ledger.refusal(controllers.REPLICA_SET):
        message = (
            f"Deployment {item.name} fits but cannot roll, for a new ReplicaSet is refused: "
            f"{reason}"
        )
        yield strategy.breaks(rules.CANNOT_ROLL, message, "raise count/replicasets.apps")
        return
    surge = _of_replicas(strategy["rollingUpdate"]["maxSurge"], replicas, round_up=True)
    unavailable = _of_replicas(
        strategy["rollingUpdate"]["maxUnavailable"], replicas, round_up=False
    )
    if (
        strategy["type"].text == "Recreate"
        or not surge
        or (extra := _more(item, surge, cluster)).pods
    ):
        return
    if unavailable:
        message = (
            f"Deployment {item.name} has no room for its maxSurge of {surge}, so it can roll "
            f"only by stopping {unavailable} of its pods first"
        )
        yield strategy.breaks(rules.CANNOT_ROLL, message)._replace(severity="info")
    else:
        message = (
            f"Deployment {item.name} fits but cannot roll: maxUnavailable comes to 0, and the "
            f"pod for maxSurge is refused: {extra.reason}"
        )
        yield strategy.breaks(rules.CANNOT_ROLL, message)


def _of_replicas(field: Field, replicas: int, *, round_up: bool) -> int:
    if type(field.value) is int:
        return field.number
    share = replicas * int((field.text or "25%")[:-1][:12])
    return -(-share // 100) if round_up else share // 100


def _autoscaling(
    scaler: Resource, running: dict[tuple[str, str, str, str], Outcome], cluster: Cluster
) -> Iterator[Finding]:
    target, most = scaler.at("spec", "scaleTargetRef"), scaler.at("spec", "maxReplicas")
    group = target["apiVersion"].text.rpartition("/")[0]
    outcome = running.get((group, target["kind"].text, scaler.namespace, target["name"].text))
    if outcome is None or not outcome.counts_pods:
        message = (
            f"the autoscaler's target {target['name'].text} is not in the input, so its maximum "
            "is taken to fit"
        )
        yield target.breaks(rules.ASSUMED, message)
    elif (extra := _more(outcome.resource, most.number - outcome.admitted, cluster)).reason:
        message = (
            f"the autoscaler {scaler.name} can reach {outcome.admitted + extra.pods} of its "
            f"maxReplicas of {most.number}: {extra.reason}"
        )
        yield most.breaks(rules.NO_HEADROOM, message)


def _cron_run(cron_job: Resource, cluster: Cluster) -> Iterator[Finding]:
    wanted = controllers.wanted_pods(cron_job)
    if wanted and (run := _more(cron_job, wanted, cluster, controllers.JOB)).reason:
        message = (
            f"a run of CronJob {cron_job.name} gets {run.pods} of its {wanted} pods: {run.reason}"
        )
        yield cron_job.at("spec", "jobTemplate").breaks(rules.NO_HEADROOM, message)


def _daemons(daemon_set: Resource, cluster: Cluster) -> Iterator[Finding]:
    room = _more(daemon_set, UNLIMITED, cluster)
    if not room.pods:
        message = f"DaemonSet {daemon_set.name} gets no pod on any node: {room.reason}"
        yield daemon_set.at("spec", "template").breaks(rules.NO_HEADROOM, message)
    elif room.reason:
        message = (
            f"the pods of DaemonSet {daemon_set.name} are not counted; they fit on {room.pods} "
            "nodes"
        )
        yield daemon_set.at().breaks(
            rules.ASSUMED, message, "give `krmfn simulate` the number with --nodes"
        )


def _security_warning(workload: Resource, cluster: Cluster) -> Iterator[Finding]:
    pod = completed(controllers.pod_of(workload), [])
    if reason := pod_security.violation(
        pod, cluster.namespace(workload.namespace).resource, "warn"
    ):
        yield workload.at().breaks(rules.LIKELY_MISTAKE, f"would violate {reason}")
