"""Applies objects in order, each settling before the next."""

from collections.abc import Sequence
from typing import NamedTuple

from krmfn.core.data import Path
from krmfn.kube import pods, schema
from krmfn.kube.admission import charges, controllers
from krmfn.kube.admission.cluster import Cluster, Namespace, validate
from krmfn.kube.admission.ledger import Ledger
from krmfn.kube.admission.refusal import RefusedError
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks.networking import NODE_PORTS
from krmfn.kube.checks.types import Walk
from krmfn.kube.checks.wording import invalid
from krmfn.kube.entries import with_entries
from krmfn.kube.resource import Resource

GUARDS = ("Namespace", "ResourceQuota", "LimitRange")

_IN_EVERY_NAMESPACE = {"ServiceAccount": ["default"], "ConfigMap": ["kube-root-ca.crt"]}
_KEEP_PODS = ("Deployment", "ReplicaSet", "StatefulSet", "ReplicationController", "Job")


class Outcome(NamedTuple):
    """A controller wants its pods. Any other object wants 1, which is itself."""

    resource: Resource
    wanted: int
    admitted: int
    message: str | None = None
    field: Path = ()
    counts_pods: bool = False
    exists: bool = True
    stuck_claim: str | None = None  # Why an admitted pod's ephemeral volume cannot be made.


class Simulation:
    """`nodes` is how many pods a DaemonSet wants; with None it counts as one object."""

    def __init__(
        self,
        resources: Sequence[Resource],
        definitions: KubeAPI,
        *,
        nodes: int | None = None,
        namespace: str = "default",
        is_partial: bool = False,
        existing: Sequence[Resource] = (),
    ) -> None:
        self.cluster = Cluster(definitions, is_partial=is_partial)
        self.nodes = nodes
        self._scopes = schema.Scopes(definitions.resources)
        self.existing = existing
        self._yet_to_come = {item.name for item in resources if item.is_a("Namespace")}
        self._applied: dict[tuple[str, ...], Resource] = {}
        for item in existing:
            self._assume(item)
        self.outcomes = [self._apply(self._placed(item, namespace)) for item in resources]

    def _assume(self, item: Resource) -> None:
        """It is in the cluster, whatever admission would say of it now."""
        self.cluster.gate.add(item)
        if not item.namespace:
            self._place_cluster_wide(item)
        elif item.name not in _IN_EVERY_NAMESPACE.get(item.kind, ()):
            home = self.cluster.namespace(item.namespace)
            home.ledger.add(item.identity, charges.of(item, self._plural(item)))
            self._applied[item.identity] = item
            _put_in_force(item, home)

    def _place_cluster_wide(self, item: Resource) -> None:
        if item.is_a("Namespace"):
            self._yet_to_come.discard(item.name)
            self.cluster.namespace(item.name).resource = item
        else:
            self.cluster.classes[item.kind, item.name] = item

    def _plural(self, item: Resource) -> str:
        return schema.plural(item) or self.cluster.definitions.plural(item) or ""

    def _placed(self, item: Resource, namespace: str) -> Resource:
        is_namespaced = self._scopes.is_namespaced(item) is not False
        if is_namespaced == bool(item.namespace) or not item.at("metadata").mapping:
            return item
        return with_entries(
            item, ("metadata",), {"namespace": namespace if is_namespaced else None}
        )

    def _apply(self, item: Resource) -> Outcome:
        is_workload = pods.template(item) is not None
        counts_pods = is_workload and (
            item.kind in _KEEP_PODS or (item.kind == "DaemonSet" and self.nodes is not None)
        )
        wanted = (
            1
            if not counts_pods
            else controllers.wanted_pods(item)
            if item.kind in _KEEP_PODS
            else self.nodes or 0
        )
        outcome = Outcome(item, wanted, 0, counts_pods=counts_pods)
        try:
            self._create(item)
        except RefusedError as refusal:
            return outcome._replace(message=str(refusal), field=refusal.field, exists=False)
        if not is_workload:
            return outcome._replace(admitted=1)
        ledger = self.cluster.namespace(item.namespace).ledger
        started = self._settle(item, wanted, ledger) if counts_pods else controllers.Started(1)
        running = started.pods if counts_pods or item.kind == "Pod" else 0
        stuck = controllers.start_ephemeral_claims(item, running, self.cluster, ledger)
        return outcome._replace(admitted=started.pods, message=started.reason, stuck_claim=stuck)

    def _settle(self, item: Resource, wanted: int, ledger: Ledger) -> controllers.Started:
        needs = {
            "Deployment": controllers.REPLICA_SET,
            "StatefulSet": controllers.REVISION,
            "DaemonSet": controllers.REVISION,
        }
        if item.kind in needs and not item.at("spec", "paused"):
            if reason := ledger.refusal(needs[item.kind]):
                return controllers.Started(0, reason if wanted else None)
            ledger.add(item.identity, needs[item.kind])
        return controllers.start(item, wanted, self.cluster, ledger)

    def _create(self, item: Resource) -> None:
        """An object that is already there is replaced, as `kubectl apply` would."""
        if item.namespace in self._yet_to_come and item.namespace != "default":
            raise RefusedError(
                f'namespaces "{item.namespace}" not found', ("metadata", "namespace")
            )
        if not item.is_a("Pod") or not _is_decodable(item):
            validate(item, self.cluster.definitions)
        if not (item.is_a("Pod") or item.is_a("PersistentVolumeClaim")):
            self.cluster.enforce_policies(item)  # Those two get their defaults first.
        if item.is_a("Namespace") or not item.namespace:
            self._place_cluster_wide(item)
        else:
            self._store(item, self.cluster.namespace(item.namespace))
        self.cluster.gate.add(item)

    def _store(self, item: Resource, home: Namespace) -> None:
        if item.is_a("Pod"):
            charge = self.cluster.admit_pod(item)
        elif item.is_a("PersistentVolumeClaim"):
            charge = self.cluster.admit_claim(item)
        else:
            charge = charges.of(item, self._plural(item))
        node_ports = self._node_ports(item)
        is_there = item.name and (
            item.identity in self._applied or item.name in _IN_EVERY_NAMESPACE.get(item.kind, ())
        )
        ledger = home.ledger.copy(without=item.identity) if is_there else home.ledger
        if reason := ledger.refusal(charge):
            raise RefusedError(reason)
        ledger.add(item.identity, charge)
        home.ledger, self._applied[item.identity] = ledger, item
        self.cluster.node_ports |= dict.fromkeys(node_ports, item.identity)

        _put_in_force(item, home)
        if (
            item.is_a("Service")
            and item.at("spec", "selector")
            and item.at("spec", "type").text != "ExternalName"
        ):
            for made in map(charges.counted, ("endpoints", "endpointslices.discovery.k8s.io")):
                ledger.add(item.identity, made, min(ledger.room(made), 1))

    def _node_ports(self, item: Resource) -> list[int]:
        """Those that a Service names itself."""
        is_open = item.is_a("Service") and item.at("spec", "type").text in (
            "NodePort",
            "LoadBalancer",
        )
        fields = [
            port["nodePort"] for port in item.at("spec", "ports") if is_open and port["nodePort"]
        ]
        for field in fields:
            if field.number not in NODE_PORTS:
                detail = (
                    "is not in the valid range. The range of valid ports is "
                    f"{NODE_PORTS[0]}-{NODE_PORTS[-1]}"
                )
            elif self.cluster.node_ports.get(field.number, item.identity) != item.identity:
                detail = "is already allocated"
            else:
                continue
            raise RefusedError(invalid(field, f"provided port {detail}").message, field.path)
        return [field.number for field in fields]


def _put_in_force(item: Resource, home: Namespace) -> None:
    if item.is_a("ResourceQuota"):
        home.ledger.open(item)
    elif item.is_a("LimitRange"):
        home.limit_ranges[item.name] = item
    elif item.is_a("ServiceAccount"):
        home.service_accounts.add(item.name)


def _is_decodable(item: Resource) -> bool:
    """A pod is validated after its defaults are filled in, but must be read first."""
    walk = Walk(item)
    walk.visit(item.data, schema.type_of(item) or "any", ())
    return not walk.findings and schema.type_of(item) is not None
