"""Predicts what the API server would admit, and how much quota that would use."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.findings import Finding, deduplicate
from krmfn.kube.admission import headroom
from krmfn.kube.admission.simulation import GUARDS, Outcome, Simulation
from krmfn.kube.admission.usage import QuotaUsage
from krmfn.kube.checks import objects as object_checks
from krmfn.kube.pods import Amounts
from krmfn.kube.resource import Resource
from krmfn.tenancy import fit
from krmfn.tenancy.tenant import Tenant


class NamespaceUsage(NamedTuple):
    quotas: dict[str, QuotaUsage]
    room: headroom.Room
    smallest_quotas: dict[str, Amounts]  # By quota: the least that would admit everything.


class Prediction(NamedTuple):
    version: str  # Of Kubernetes.
    outcomes: Sequence[Outcome]
    namespaces: dict[str, NamespaceUsage]
    findings: list[Finding]


def predict(simulation: Simulation, tenants: Sequence[Tenant] = ()) -> Prediction:
    cluster, api, before = simulation.cluster, simulation.api, simulation.before
    check = before.check if before else object_checks.check
    checked = (found for outcome in simulation.outcomes for found in check(outcome.resource, api))
    findings = [
        *headroom.findings(simulation),
        *(finding for finding in checked if finding.severity != "error"),
        *cluster.policy_findings,
        *_check_missing_guards(simulation),
        *(finding for tenant in tenants for finding in fit.ineffective_raises(tenant)),
    ]
    smallest = headroom.smallest_quotas(simulation)
    usage = {
        name: NamespaceUsage(
            state.ledger.accounts,
            headroom.default_pods(cluster, name),
            {quota: hard for (owner, quota), hard in smallest.items() if owner == name},
        )
        for name, state in cluster.namespaces.items()
    }
    return Prediction(api.version, simulation.outcomes, usage, deduplicate(findings))


def _check_missing_guards(simulation: Simulation) -> Iterator[Finding]:
    """Reports pods that may have been admitted only because a guard is missing or comes later."""
    first_workloads: dict[str, Resource] = {}
    for outcome in simulation.outcomes:
        item = outcome.resource
        if item.kind in GUARDS[1:] and item.namespace in first_workloads:
            workload = first_workloads[item.namespace]
            earlier = f"{workload.kind} {workload.name}"
            message = f"{item.ref} comes after {earlier}, and does not apply to its pods"
            yield item.at().breaks(rules.ASSUMED, message, "put it before the workload")
        elif outcome.admitted and (outcome.counts_pods or item.kind == "Pod"):
            first_workloads.setdefault(item.namespace, item)
    for name, workload in first_workloads.items():
        state = simulation.cluster.namespace(name)
        if not (state.resource.data or state.ledger.accounts or state.limit_ranges):
            message = f"the namespace {name} is not in the input, and is assumed to have no guards"
            fix = "add its Member, or its quota and LimitRange"
            yield workload.at().breaks(rules.ASSUMED, message, fix)
