"""Whether a rule allows traffic that other policies deny."""

from collections.abc import Iterator
from itertools import product

from krmfn.kube.namespaces import NAMESPACE_NAME
from krmfn.kube.network import policy as netpol
from krmfn.kube.network import samples
from krmfn.kube.network.policy import Address, Direction, NetworkPolicy, Peer, Pod, TrafficRule


def peers_beyond_guards(
    policy: NetworkPolicy, rule: TrafficRule, direction: Direction, guards: list[NetworkPolicy]
) -> Iterator[Peer | None]:
    """Yields each peer for which the rule allows what `guards` deny. None means every peer."""
    namespace_name, allowed = policy.resource.namespace, netpol.rules_of(guards, direction)
    label_sets = samples.label_sets([policy.pods, *(guard.pods for guard in guards)])
    labels_selected = filter(policy.pods.selects, label_sets)
    selected_pods = [Pod(namespace_name, {}, labels) for labels in labels_selected]
    ports = [port for port, _ in samples.ports([rule, *allowed]) if rule.opens(port)]
    everyone: list[Peer | None] = [None]
    for peer in rule.peers or everyone:
        outsiders = _outsiders(namespace_name, [*netpol.peers_of(allowed), *filter(None, [peer])])
        others = [other for other in outsiders if peer is None or peer.includes(other)]
        attempts = product(selected_pods, others, ports)
        if not all(netpol.decide(guards, direction, *attempt).allows for attempt in attempts):
            yield peer


def _outsiders(namespace_name: str, peers: list[Peer]) -> list[Pod | Address]:
    same_namespace = netpol.only(namespace_name)
    namespaces = samples.label_sets([same_namespace, *(peer.namespaces for peer in peers)])
    pods = [
        Pod(namespace[NAMESPACE_NAME], namespace, labels)
        for namespace in namespaces
        if not same_namespace.selects(namespace)
        for labels in samples.label_sets(peer.pods for peer in peers)
    ]
    return [*pods, *samples.addresses(peers)]
