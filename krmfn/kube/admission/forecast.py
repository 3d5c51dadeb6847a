"""The namespaces of a simulation once every autoscaler has raised its target to its minimum."""

from functools import cached_property

from krmfn.core.findings import Finding
from krmfn.kube.admission import controllers, waves
from krmfn.kube.admission.controllers import Started
from krmfn.kube.admission.ledger import Ledger, Owner
from krmfn.kube.admission.refusal import Refusal
from krmfn.kube.admission.simulation import Outcome, Simulation
from krmfn.kube.resource import Resource


class Forecast:
    """What may happen later is judged on top of this. The simulation itself stays as it is."""

    def __init__(self, simulation: Simulation) -> None:
        self.server = simulation.cluster
        # For each autoscaler whose minimum does not fit, the pods that its target gets.
        self.below_minimum: dict[Resource, Started] = {}
        self._outcomes = {
            outcome.resource.identity: outcome
            for outcome in simulation.outcomes
            if outcome.exists and not outcome.is_idle
        }
        self._pods: dict[Resource, int] = {}
        self._ledgers: dict[str, Ledger] = {}
        self._idle_ledgers: dict[str, Ledger] = {}
        for outcome in self._outcomes.values():
            if is_autoscaler(outcome.resource):
                self._scale_to_minimum(outcome.resource)

    def ledger(self, namespace: str) -> Ledger:
        return self._ledgers.get(namespace) or self.server.namespace(namespace).ledger

    def idle_ledger(self, namespace: str) -> Ledger:
        """Returns the ledger between two syncs, when every Job has finished."""
        if namespace not in self._idle_ledgers:
            ledger = self._idle_ledgers[namespace] = self.ledger(namespace).fork()
            ledger.finish_pods_of(self._ending.get(namespace, ()))
        return self._idle_ledgers[namespace]

    @cached_property
    def _ending(self) -> dict[str, list[Owner]]:
        by_namespace: dict[str, list[Owner]] = {}
        for owner, outcome in self._outcomes.items():
            if waves.ends(outcome.resource):
                by_namespace.setdefault(outcome.resource.namespace, []).append(owner)
        return by_namespace

    def stored(self, kind: str, group: str) -> list[Resource]:
        items = (outcome.resource for outcome in self._outcomes.values())
        return [item for item in items if item.is_a(kind, group)]

    def target(self, scaler: Resource) -> Outcome | None:
        """Returns the workload that an autoscaler scales, if it is in the input."""
        target = scaler.at("spec", "scaleTargetRef")
        group = target["apiVersion"].text.rpartition("/")[0]
        identity = (group, target["kind"].text, scaler.namespace, target["name"].text)
        outcome = self._outcomes.get(identity)
        return outcome if outcome and outcome.counts_pods else None

    def pods(self, outcome: Outcome) -> int:
        return self._pods.get(outcome.resource, outcome.admitted)

    def extra_pods(self, workload: Resource, count: int) -> Started:
        """Returns how many more pods would start. Nothing is charged."""
        return controllers.would_start(
            workload, count, self.server, self.ledger(workload.namespace)
        )

    def _scale_to_minimum(self, scaler: Resource) -> None:
        target = self.target(scaler)
        # An autoscaler leaves a target of no replicas alone. A refused one has its own finding.
        if target is None or not target.wanted or target.refusal:
            return
        workload, pods = target.resource, self.pods(target)
        if (missing := scaler.at("spec", "minReplicas").number_or(1) - pods) <= 0:
            return
        if scaler.namespace not in self._ledgers:
            self._ledgers[scaler.namespace] = self.ledger(scaler.namespace).fork()
        ledger = self._ledgers[scaler.namespace]
        started, refusal = controllers.start_with_volumes(workload, missing, self.server, ledger)
        self._pods[workload] = pods + started
        if refusal:
            self.below_minimum[scaler] = Started(pods + started, refusal)


def is_autoscaler(item: Resource) -> bool:
    return item.is_a("HorizontalPodAutoscaler", "autoscaling")


def with_excess(finding: Finding, refusal: Refusal, count: int) -> Finding:
    """Records how many pods or objects do not fit, so that a review can tell better from worse."""
    return finding._replace(excess=(refusal.cause, count))
