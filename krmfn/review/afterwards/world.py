"""The objects of one cluster at one time, indexed for the questions that the checks ask."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from krmfn.kube import calls, offers, pods, services
from krmfn.kube.calls import Call
from krmfn.kube.needs import Identity
from krmfn.kube.network.policy import NetworkPolicy, Port
from krmfn.kube.network.topology import Network
from krmfn.kube.offers import Offer
from krmfn.kube.resource import Field, Resource
from krmfn.kube.selectors import Selector

# A namespace, alone or with the key and the value of a label.
_Key = tuple[str, ...]


class Target(NamedTuple):
    workload: Resource
    port: Port  # Its pods' own.

    def __str__(self) -> str:
        return f"the port {self.port.number} of {self.workload.kind} {self.workload.name}"


class World:
    def __init__(self, objects: Iterable[Resource]) -> None:
        self.objects = {item.identity: item for item in objects}
        self.services = [item for item in self.objects.values() if item.is_a("Service")]
        self.workloads = [item for item in self.objects.values() if pods.any_template(item)]
        self.network = Network(list(self.objects.values()))
        self.pods = {item: self.network.pod_of(item) for item in self.workloads}

    def offers(self, identity: Identity) -> list[Offer]:
        patterns = offers.patterns(identity)
        return [offer for pattern in patterns for offer in self.offered.get(pattern, ())]

    @cached_property
    def offered(self) -> dict[Identity, list[Offer]]:
        found: dict[Identity, list[Offer]] = {}
        for offer in (offer for item in self.objects.values() for offer in offers.of(item)):
            found.setdefault(offer.identity, []).append(offer)
        return found

    @cached_property
    def calls(self) -> list[tuple[Resource, Call]]:
        find = self.objects.get
        return [(item, call) for item in self.workloads for call in calls.of(item, find)]

    def selected(self, namespace: str, selector: Selector) -> list[Resource]:
        """Returns the workloads whose pods it selects."""
        keys = self._rarest_term(namespace, selector)
        candidates = (item for key in keys for item in self._workloads.get(key, ()))
        return [item for item in candidates if selector.selects(self.pods[item].labels)]

    def behind(self, service: Resource) -> list[Resource]:
        selector = services.selector(service)
        return [] if selector is None else self.selected(service.namespace, selector)

    def policies(self, workload: Resource) -> list[NetworkPolicy]:
        """Returns the NetworkPolicies that select its pods. Most plugins spare a node's network."""
        if (pods.any_template(workload) or workload.at())["spec"]["hostNetwork"]:
            return []
        candidates = (one for key in self._keys(workload) for one in self._policies.get(key, ()))
        return [one for one in candidates if one.pods.selects(self.pods[workload].labels)]

    def targets(self, ports: Iterable[Field]) -> Iterator[Target]:
        """Yields what these ports of Services lead to."""
        for port in ports:
            for workload in self.behind(port.resource):
                if number := services.target_number(port, workload):
                    own, named = (services.protocol(port), number), self.pods[workload].named_ports
                    names = (
                        name for (kind, name), one in (named or {}).items() if (kind, one) == own
                    )
                    yield Target(workload, Port(*own, frozenset(names)))

    @cached_property
    def _workloads(self) -> dict[_Key, list[Resource]]:
        found: dict[_Key, list[Resource]] = {}
        for item in self.workloads:
            for key in self._keys(item):
                found.setdefault(key, []).append(item)
        return found

    @cached_property
    def _policies(self) -> dict[_Key, list[NetworkPolicy]]:
        found: dict[_Key, list[NetworkPolicy]] = {}
        for namespace, policies in self.network.policies.items():
            for policy in policies:
                for key in self._rarest_term(namespace, policy.pods):
                    found.setdefault(key, []).append(policy)
        return found

    def _rarest_term(self, namespace: str, selector: Selector) -> list[_Key]:
        """Returns keys of which each selected workload has one, and few others have any."""
        choices: list[list[_Key]] = [
            [(namespace, term.key, value) for value in sorted(term.values)]
            for term in selector.requirements
            if term.operator == "In"
        ]
        choices.append([(namespace,)])
        return min(choices, key=lambda keys: sum(len(self._workloads.get(key, ())) for key in keys))

    def _keys(self, workload: Resource) -> list[_Key]:
        namespace, labels = workload.namespace, self.pods[workload].labels
        return [(namespace,), *((namespace, key, str(value)) for key, value in labels.items())]
