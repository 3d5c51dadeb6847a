"""The ReplicaSets, pods and claims that controllers create for a workload."""

from typing import NamedTuple

from krmfn.core.data import dig
from krmfn.kube import names, pods
from krmfn.kube.admission import charges
from krmfn.kube.admission.charges import Charge
from krmfn.kube.admission.derived import revision_name
from krmfn.kube.admission.ledger import UNLIMITED, Balance
from krmfn.kube.admission.refusal import Refusal, RefusedError
from krmfn.kube.admission.server import APIServerState
from krmfn.kube.resource import Field, Resource

REPLICA_SET = charges.counted("replicasets.apps")
_REVISION = charges.counted("controllerrevisions.apps")
JOB = charges.counted("jobs.batch")
# What each controller creates before its pods.
REVISIONS = {"Deployment": REPLICA_SET, "StatefulSet": _REVISION, "DaemonSet": _REVISION}


class Started(NamedTuple):
    """How many of the pods exist, and why no more do."""

    pods: int
    refusal: Refusal | None = None


def wanted_pods(workload: Resource) -> int:
    """Returns how many pods a workload asks for. For a CronJob, those of one run."""
    spec = workload.at("spec")
    if workload.kind not in ("Job", "CronJob"):
        return 0 if spec["paused"] else max(_number(spec["replicas"], 1), 0)
    job = spec["jobTemplate"]["spec"] if workload.kind == "CronJob" else spec
    if job["suspend"] or spec["suspend"]:
        return 0
    parallelism = _number(job["parallelism"], 1)
    return max(min(parallelism, _number(job["completions"], parallelism)), 0)


def start(workload: Resource, count: int, server: APIServerState, ledger: Balance) -> Started:
    """Creates up to `count` pods of a workload, and charges them to `ledger`."""
    if count <= 0:
        return Started(0)
    templates = workload.at("spec", "volumeClaimTemplates")
    claims = [_attempt_claim(one, workload, server) for one in templates] if templates else []
    pod_attempt = _attempt_pod(workload, server)
    claim_sets = _fitting(claims, ledger, count) if claims else min(count, UNLIMITED)
    admitted = min(claim_sets, _fitting([pod_attempt], ledger, count))
    _charge(ledger, workload, pod_attempt, admitted)

    # A StatefulSet makes a pod's claims first, and keeps them if the pod is refused.
    tried = min(count, _batch_end(workload, admitted)) if claims else 0
    refusals = []
    for claim in claims:
        _charge(ledger, workload, claim, min(claim_sets, tried))
    for claim in claims if claim_sets < tried else ():
        more = _fitting([claim], ledger, tried - claim_sets)
        _charge(ledger, workload, claim, more)
        if not more:
            refusals.append(_refusal(claim, ledger))
    if admitted == count:
        return Started(count)
    is_claim_refused = claim_sets == admitted and refusals
    return Started(admitted, refusals[0] if is_claim_refused else _refusal(pod_attempt, ledger))


def start_ephemeral_claims(
    workload: Resource, count: int, server: APIServerState, ledger: Balance
) -> Started:
    """Creates the claims of the ephemeral volumes of `count` pods, and charges them to `ledger`.

    The claims are created after their pod, which cannot start without them.
    """
    started = Started(count)
    for template in _ephemeral_claims(workload) if count else ():
        claim = _attempt_claim(template, workload, server)
        created = _fitting([claim], ledger, count)
        _charge(ledger, workload, claim, created)
        if created < started.pods:
            started = Started(created, started.refusal or _refusal(claim, ledger))
    return started


def start_with_volumes(
    workload: Resource, count: int, server: APIServerState, ledger: Balance
) -> Started:
    """Like `start`, but a pod counts only if it also gets its ephemeral volumes."""
    created = start(workload, count, server, ledger)
    running = start_ephemeral_claims(workload, created.pods, server, ledger)
    return running if running.refusal else created


def would_start(workload: Resource, count: int, server: APIServerState, ledger: Balance) -> Started:
    """Like `start_with_volumes`, but it charges nothing."""
    if count <= 0 or workload.at("spec", "volumeClaimTemplates") or _ephemeral_claims(workload):
        return start_with_volumes(workload, count, server, ledger.copy())
    attempt = _attempt_pod(workload, server)
    if (fitting := _fitting([attempt], ledger, count)) == count:
        return Started(count)
    _charge(rest := ledger.copy(), workload, attempt, fitting)
    return Started(fitting, _refusal(attempt, rest))


def left_by_pod(workload: Resource, server: APIServerState) -> list[Charge]:
    """Returns what a finished pod still costs: `count/pods`, and its ephemeral volumes' claims."""
    claims = (_attempt_claim(claim, workload, server) for claim in _ephemeral_claims(workload))
    left = [claim for claim in claims if isinstance(claim, Charge)]
    if isinstance(pod := _attempt_pod(workload, server), Charge):
        left.insert(0, charges.finished(pod))
    return left


def _ephemeral_claims(workload: Resource) -> list[Field]:
    template = pods.template(workload)
    if template is None or not dig(template.value, "spec", "volumes"):
        return []
    volumes = template["spec"]["volumes"]
    return [claim for volume in volumes if (claim := volume["ephemeral"]["volumeClaimTemplate"])]


def _attempt_pod(workload: Resource, server: APIServerState) -> Charge | Refusal:
    # A DaemonSet creates its revision first, and no other controller's name can be too long for it.
    if workload.kind == "DaemonSet" and (error := names.dns_subdomain(revision_name(workload))):
        return Refusal("invalid", f"the name of its ControllerRevision, NAME-HASH, {error}")
    return server.attempt_pod(workload)


def _attempt_claim(template: Field, workload: Resource, server: APIServerState) -> Charge | Refusal:
    metadata = template["metadata"].mapping | {"name": "claim", "namespace": workload.namespace}
    claim = {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": metadata}
    try:
        return server.admit_claim(Resource({**claim, "spec": template["spec"].value}))
    except RefusedError as error:
        return error.refusal


def _fitting(attempts: list[Charge | Refusal], ledger: Balance, wanted: int) -> int:
    passed = [attempt for attempt in attempts if isinstance(attempt, Charge)]
    return min(wanted, ledger.room(*passed)) if len(passed) == len(attempts) else 0


def _charge(ledger: Balance, owner: Resource, attempt: Charge | Refusal, count: int) -> None:
    if isinstance(attempt, Charge):
        ledger.add(owner.identity, attempt, count)


def _refusal(attempt: Charge | Refusal, ledger: Balance) -> Refusal | None:
    return attempt if isinstance(attempt, Refusal) else ledger.refusal(attempt)


def _batch_end(workload: Resource, first_refused: int) -> int:
    """A parallel StatefulSet works in batches of 1, 2, 4..., and finishes the one that fails."""
    if workload.at("spec", "podManagementPolicy").text != "Parallel":
        return first_refused + 1
    return (1 << (first_refused + 1).bit_length()) - 1


def _number(field: Field, default: int) -> int:
    return field.number if type(field.value) is int else default
