"""Simulates applying objects in order. Controllers finish with each before the next.

Where annotations ask for it, the order is that of a sync's phases and waves.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from krmfn.core.data import dig_map, same
from krmfn.kube import hooks, order, pods
from krmfn.kube.admission import charges, controllers, waves
from krmfn.kube.admission.ledger import Balance, Ledger, Owner
from krmfn.kube.admission.refusal import Refusal, RefusedError
from krmfn.kube.admission.server import APIServerState, NamespaceState, refuse, validate
from krmfn.kube.api import KubeAPI
from krmfn.kube.before import Before
from krmfn.kube.checks.node_ports import NODE_PORTS, PORT_ALLOCATED, explicit_node_ports
from krmfn.kube.checks.types import Decoder
from krmfn.kube.checks.wording import invalid
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Resource

GUARDS = ("Namespace", "ResourceQuota", "LimitRange")

_POD_CONTROLLERS = ("Deployment", "ReplicaSet", "StatefulSet", "ReplicationController", "Job")
_ENDPOINTS = (charges.counted("endpoints"), charges.counted("endpointslices.discovery.k8s.io"))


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
    waited_for: Refusal | None = None  # Why a Job started only after the others of its wave.
    is_idle: bool = False  # A hook that no good sync runs. It is judged alone, and not charged.

    @property
    def message(self) -> str | None:
        return self.refusal.message if self.refusal else None

    @property
    def lacks_room(self) -> bool:
        return self.exists and self.refusal is not None and self.refusal.cause == "quota"


class Simulation:
    """Applies `resources` on top of `existing`, and keeps an outcome for each.

    `existing` are objects as a cluster has them, and `before` manifests that were applied earlier.
    `nodes` is how many pods a DaemonSet wants; with None it counts as one object. With
    `is_partial`, the caller has validated the objects and run the policies on them. Without
    `in_waves`, the deployer ignores hooks and waves, as kubectl does. With `are_valid`, the caller
    has also found no error in them.
    """

    def __init__(  # noqa: PLR0913
        self,
        resources: Sequence[Resource],
        api: KubeAPI,
        *,
        nodes: int | None = None,
        namespace: str = "default",
        is_partial: bool = False,
        are_valid: bool = False,
        existing: Sequence[Resource] = (),
        before: Before | None = None,
        in_waves: bool = True,
    ) -> None:
        self.api, self.nodes, self._existing, self._is_partial = api, nodes, existing, is_partial
        self.cluster = server = APIServerState(api, is_partial=is_partial)
        placed = [(item, server.in_namespace(item, namespace)) for item in resources]
        items = [item for _, item in placed]
        server.valid.update(items if are_valid else ())
        before = before and before.changed(lambda old: server.in_namespace(old, namespace), placed)
        self._in_waves = in_waves and any(map(hooks.is_ordered, items))
        if before and self._in_waves:
            kept = (old for old in before.objects if not hooks.is_made_anew(old))
            before = Before(kept, server_side=before.server_side, replaced=before.replaced)
        earlier = before.objects if before else []
        server.load(map(namespace_of, (*earlier, *items)), existing)
        self.before: Before | None = None
        self._pending_namespaces: set[str] = set()
        # For each Job or Pod that has finished, its namespace's balance while it ran.
        self.while_running: dict[Resource, Balance] = {}
        self._earlier = {item: self._apply(item) for item in sorted(earlier, key=order.stage)}
        self.before = before
        there = {name for name, state in server.namespaces.items() if state.resource.data}
        self._pending_namespaces = {item.name for item in items if item.is_a("Namespace")} - there
        self.outcomes = self._sync(items) if self._in_waves else list(map(self._apply, items))

    def rerun(self, change: Callable[[Resource], Resource]) -> "Simulation":
        """Returns the simulation with each object changed, those that were there before too."""
        state, before = self.api.state, self.before
        existing = [*(state.around(self.cluster.namespaces) if state else ()), *self._existing]
        changed = [(outcome.resource, change(outcome.resource)) for outcome in self.outcomes]
        return Simulation(
            [item for _, item in changed],
            self.api,
            nodes=self.nodes,
            existing=list(map(change, existing)),
            before=before and before.changed(change, changed),
            in_waves=self._in_waves,
        )

    def _sync(self, items: Sequence[Resource]) -> list[Outcome]:
        """A wave starts when the Jobs of the one before have finished. Hooks are deleted last."""
        self._finish(filter(waves.ends, self._earlier))
        outcomes: dict[Resource, Outcome] = {}
        in_order = waves.of(items, is_update=self.before is not None)
        for wave in in_order:
            # Nothing waits for the last wave, so a plain Job in it may run on.
            awaited = wave if wave is not in_order[-1] else filter(hooks.is_ordered, wave)
            for item, outcome in self._wave(wave, list(filter(waves.ends, awaited))).items():
                if item not in outcomes or not outcomes[item].refusal:
                    outcomes[item] = outcome
        self._delete(item for item in outcomes if "HookSucceeded" in hooks.delete_policies(item))
        return [*outcomes.values(), *(self._alone(item) for item in items if item not in outcomes)]

    def _wave(
        self, items: Sequence[Resource], ending: Sequence[Resource]
    ) -> dict[Resource, Outcome]:
        """Controllers try again until there is room: a workload may shrink, or a Job finish."""
        outcomes = {item: self._apply(item) for item in items}
        for item in items if self.before else ():
            if outcomes[item].lacks_room:
                outcomes[item] = self._apply(item)
        self._finish(ending)
        for item in ending if len(ending) > 1 else ():
            if (first := outcomes[item]).lacks_room:
                outcomes[item] = self._apply(item)._replace(waited_for=first.refusal)
                self._finish([item])
        return outcomes

    def _finish(self, items: Iterable[Resource]) -> None:
        ended = list(items)
        names = dict.fromkeys(item.namespace for item in ended)
        balances = {name: self.cluster.namespace(name).ledger.copy() for name in names}
        self.while_running |= {item: balances[item.namespace] for item in ended}
        for namespace, owners in self._by_namespace(ended).items():
            namespace.ledger.finish_pods_of(owners)
        self._delete(filter(waves.expires_at_once, ended))

    def _delete(self, items: Iterable[Resource]) -> None:
        for namespace, owners in self._by_namespace(items).items():
            namespace.ledger.remove(owners)

    def _by_namespace(self, items: Iterable[Resource]) -> dict[NamespaceState, set[Owner]]:
        found: dict[NamespaceState, set[Owner]] = {}
        for item in (item for item in items if item.namespace):
            found.setdefault(self.cluster.namespace(item.namespace), set()).add(item.identity)
        return found

    def _alone(self, item: Resource) -> Outcome:
        ledgers = {namespace: namespace.ledger for namespace in self._by_namespace([item])}
        for namespace, ledger in ledgers.items():
            namespace.ledger = ledger.emptied()
        outcome = self._apply(item)
        for namespace, ledger in ledgers.items():
            namespace.ledger = ledger
        return outcome._replace(is_idle=True)

    def _apply(self, item: Resource) -> Outcome:
        old = self.before.of(item, self.api) if self.before else None
        if old and same(old.data, item.data) and self._earlier[old].exists:
            return self._earlier[old]._replace(resource=item)  # Nothing is sent.
        is_workload = pods.has_template(item)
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
        if self.before:
            refuse(self.before.check_keys(item, self.api))
        if update := self.before and self.before.update(item, self.api):
            refuse(update.findings)
            self.cluster.enforce_policies(item, update)
        elif not self._is_partial:
            if not item.is_a("Pod") or not _is_decodable(item, self.api):
                validate(item, self.api)
                self.cluster.valid.add(item)
            if not (item.is_a("Pod") or item.is_a("PersistentVolumeClaim")):
                self.cluster.enforce_policies(item)  # Those two get their defaults first.
        if item.is_a("Namespace"):
            self._pending_namespaces.discard(item.name)
        elif item.is_a("PriorityClass", "scheduling.k8s.io"):
            self.cluster.check_default_priority(item)
        elif item.namespace and not (update and item.is_a("Pod")):  # A pod's charge is fixed.
            self._charge(item, self.cluster.namespace(item.namespace), is_update=bool(update))
        self.cluster.store(item)

    def _charge(self, item: Resource, namespace: NamespaceState, *, is_update: bool) -> None:
        if item.is_a("Pod"):
            charge = self.cluster.admit_pod(item)
        elif item.is_a("PersistentVolumeClaim"):
            charge = self.cluster.admit_claim(item, secured=not (is_update or self._is_partial))
        else:
            charge = charges.of(item, self.api.plural(item) or "")
        node_ports = self._node_ports(item) if item.kind == "Service" else []
        ledger, owner = namespace.ledger, item.identity
        exists = item.name and owner in namespace.stored
        if refusal := (ledger.without(owner) if exists else ledger).refusal(charge):
            raise RefusedError(*refusal)
        if exists:
            ledger.remove([owner])
        ledger.add(owner, charge)
        if not item.is_a("Service"):
            return
        self.cluster.node_ports |= dict.fromkeys(node_ports, owner)
        spec = dig_map(item.data, "spec")
        if spec.get("selector") and spec.get("type") != "ExternalName":
            for endpoints in _ENDPOINTS:
                if not ledger.refusal(endpoints):
                    ledger.add(owner, endpoints)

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


def _is_decodable(item: Resource, api: KubeAPI) -> bool:
    """A pod is validated after its defaults are filled in, but it must be decoded first."""
    decoder, struct = Decoder(item, api.schema), api.schema.type_of(item)
    decoder.visit(item.data, struct or "any", ())
    return struct is not None and not decoder.findings
