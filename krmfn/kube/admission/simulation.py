"""Simulates applying objects in order. Controllers finish with each before the next."""

from collections.abc import Sequence
from typing import NamedTuple

from krmfn.kube import pods
from krmfn.kube.admission import charges, controllers
from krmfn.kube.admission.ledger import Ledger
from krmfn.kube.admission.refusal import Refusal, RefusedError
from krmfn.kube.admission.server import APIServerState, NamespaceState, validate
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks.node_ports import NODE_PORTS, PORT_ALLOCATED, explicit_node_ports
from krmfn.kube.checks.types import Decoder
from krmfn.kube.checks.wording import invalid
from krmfn.kube.entries import with_entries
from krmfn.kube.namespaces import IN_EVERY_NAMESPACE
from krmfn.kube.resource import Resource

GUARDS = ("Namespace", "ResourceQuota", "LimitRange")

_POD_CONTROLLERS = ("Deployment", "ReplicaSet", "StatefulSet", "ReplicationController", "Job")


class Outcome(NamedTuple):
    """What became of one object. It counts pods for a controller, and else the object itself."""

    resource: Resource
    wanted: int
    admitted: int
    refusal: Refusal | None = None
    counts_pods: bool = False
    exists: bool = True
    # How many of the admitted pods get their ephemeral volumes, and why no more do.
    with_volumes: controllers.Started = controllers.Started(0)

    @property
    def message(self) -> str | None:
        return self.refusal.message if self.refusal else None


class Simulation:
    """Applies `resources` on top of `existing`, and keeps an outcome for each.

    `nodes` is how many pods a DaemonSet wants; with None it counts as one object.
    """

    def __init__(
        self,
        resources: Sequence[Resource],
        api: KubeAPI,
        *,
        nodes: int | None = None,
        namespace: str = "default",
        is_partial: bool = False,
        existing: Sequence[Resource] = (),
    ) -> None:
        self.api = api
        self.cluster = APIServerState(api, is_partial=is_partial)
        self.nodes = nodes
        self.existing = existing
        self._pending_namespaces = {item.name for item in resources if item.is_a("Namespace")}
        self._applied: dict[tuple[str, ...], Resource] = {}
        for item in existing:
            self._add_existing(item)
        self.outcomes = [self._apply(self._with_namespace(item, namespace)) for item in resources]

    def _add_existing(self, item: Resource) -> None:
        """Stores an object that is already in the cluster, without admission."""
        self.cluster.policy_evaluator.add(item)
        if not item.namespace:
            self._store_cluster_scoped(item)
        elif (item.kind, item.name) not in IN_EVERY_NAMESPACE:
            namespace = self.cluster.namespace(item.namespace)
            namespace.ledger.add(item.identity, charges.of(item, self.api.plural(item) or ""))
            self._applied[item.identity] = item
            _register(item, namespace)

    def _store_cluster_scoped(self, item: Resource) -> None:
        if item.is_a("Namespace"):
            self._pending_namespaces.discard(item.name)
            self.cluster.namespace(item.name).resource = item
        else:
            self.cluster.classes[item.kind, item.name] = item

    def _with_namespace(self, item: Resource, namespace: str) -> Resource:
        is_namespaced = self.api.is_namespaced(item) is not False
        if is_namespaced == bool(item.namespace) or not item.at("metadata").mapping:
            return item
        entries = {"namespace": namespace if is_namespaced else None}
        return with_entries(item, ("metadata",), entries)

    def _apply(self, item: Resource) -> Outcome:
        is_workload = pods.template(item) is not None
        if is_workload and item.kind in _POD_CONTROLLERS:
            wanted, counts_pods = controllers.wanted_pods(item), True
        elif is_workload and item.kind == "DaemonSet" and self.nodes is not None:
            wanted, counts_pods = self.nodes, True
        else:
            wanted, counts_pods = 1, False
        outcome = Outcome(item, wanted, 0, counts_pods=counts_pods)
        try:
            self._create(item)
        except RefusedError as error:
            return outcome._replace(refusal=error.refusal, exists=False)
        if not is_workload:
            return outcome._replace(admitted=1)
        ledger = self.cluster.namespace(item.namespace).ledger
        started = controllers.Started(1)
        if counts_pods:
            started = self._run_controller(item, wanted, ledger)
        running = started.pods if counts_pods or item.kind == "Pod" else 0
        volumes = controllers.start_ephemeral_claims(item, running, self.cluster, ledger)
        return Outcome(item, wanted, *started, counts_pods, with_volumes=volumes)

    def _run_controller(self, item: Resource, wanted: int, ledger: Ledger) -> controllers.Started:
        revision = controllers.REVISIONS.get(item.kind)
        if revision and not item.at("spec", "paused"):
            if refusal := ledger.refusal(revision):
                return controllers.Started(0, refusal if wanted else None)
            ledger.add(item.identity, revision)
        return controllers.start(item, wanted, self.cluster, ledger)

    def _create(self, item: Resource) -> None:
        """An object that is already there is replaced, as `kubectl apply` would."""
        if item.namespace in self._pending_namespaces and item.namespace != "default":
            message = f'namespaces "{item.namespace}" not found'
            raise RefusedError("missing object", message, ("metadata", "namespace"))
        if not item.is_a("Pod") or not _is_decodable(item, self.api):
            validate(item, self.api)
        if not (item.is_a("Pod") or item.is_a("PersistentVolumeClaim")):
            self.cluster.enforce_policies(item)  # Those two get their defaults first.
        if item.is_a("Namespace") or not item.namespace:
            self._store_cluster_scoped(item)
        else:
            self._store(item, self.cluster.namespace(item.namespace))
        self.cluster.policy_evaluator.add(item)

    def _store(self, item: Resource, namespace: NamespaceState) -> None:
        if item.is_a("Pod"):
            charge = self.cluster.admit_pod(item)
        elif item.is_a("PersistentVolumeClaim"):
            charge = self.cluster.admit_claim(item)
        else:
            charge = charges.of(item, self.api.plural(item) or "")
        node_ports = self._node_ports(item)
        is_built_in = (item.kind, item.name) in IN_EVERY_NAMESPACE
        exists = item.name and (item.identity in self._applied or is_built_in)
        ledger = namespace.ledger.copy(without=item.identity) if exists else namespace.ledger
        if refusal := ledger.refusal(charge):
            raise RefusedError(*refusal)
        ledger.add(item.identity, charge)
        namespace.ledger, self._applied[item.identity] = ledger, item
        self.cluster.node_ports |= dict.fromkeys(node_ports, item.identity)

        _register(item, namespace)
        spec = item.at("spec")
        if item.is_a("Service") and spec["selector"] and spec["type"].text != "ExternalName":
            for endpoints in map(charges.counted, ("endpoints", "endpointslices.discovery.k8s.io")):
                ledger.add(item.identity, endpoints, min(ledger.room(endpoints), 1))

    def _node_ports(self, item: Resource) -> list[int]:
        """Returns the node ports that a Service sets. Raises RefusedError if one is unavailable."""
        fields = explicit_node_ports(item)
        for field in fields:
            if field.number not in NODE_PORTS:
                valid = f"The range of valid ports is {NODE_PORTS[0]}-{NODE_PORTS[-1]}"
                detail = f"provided port is not in the valid range. {valid}"
            elif self.cluster.node_ports.get(field.number, item.identity) != item.identity:
                detail = PORT_ALLOCATED
            else:
                continue
            raise RefusedError("node port", invalid(field, detail).message, field.path)
        return [field.number for field in fields]


def _register(item: Resource, namespace: NamespaceState) -> None:
    if item.is_a("ResourceQuota"):
        namespace.ledger.open(item)
    elif item.is_a("LimitRange"):
        namespace.limit_ranges[item.name] = item
    elif item.is_a("ServiceAccount"):
        namespace.service_accounts.add(item.name)


def _is_decodable(item: Resource, api: KubeAPI) -> bool:
    """A pod is validated after its defaults are filled in, but it must be decoded first."""
    decoder, struct = Decoder(item, api.schema), api.schema.type_of(item)
    decoder.visit(item.data, struct or "any", ())
    return struct is not None and not decoder.findings
