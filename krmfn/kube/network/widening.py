"""Whether a rule allows traffic that other policies deny."""

from collections.abc import Collection, Iterable, Iterator

from krmfn.kube.network import bits, samples
from krmfn.kube.network import policy as netpol
from krmfn.kube.network.isolation import EVERY_POD, Grant, Isolation
from krmfn.kube.network.policy import Direction, NetworkPolicy, Peer, TrafficRule
from krmfn.kube.network.port_samples import PortSamples
from krmfn.kube.network.selector_index import SelectorIndex


def peers_beyond_guards(
    policy: NetworkPolicy, rule: TrafficRule, direction: Direction, guards: list[NetworkPolicy]
) -> Iterator[Peer | None]:
    return Guards(guards, direction).peers_beyond(policy, rule)


class Guards:
    """A rule is compared only with those of their rules that can be about the same pods."""

    def __init__(self, policies: Iterable[NetworkPolicy], direction: Direction) -> None:
        self._own = own = Isolation(policies, direction)
        self._terms = {_terms(grant) for grant in own.grants}
        self._isolated = SelectorIndex(own.selectors)
        self._pods = SelectorIndex(grant.pods for grant in own.for_pods)
        self._peer_pods = SelectorIndex(grant.peer_pods for grant in own.for_pods)
        self._peer_namespaces = SelectorIndex(grant.peer_namespaces for grant in own.for_pods)

    def peers_beyond(self, policy: NetworkPolicy, rule: TrafficRule) -> Iterator[Peer | None]:
        """Yields each peer for which the rule allows what they deny. None means every peer."""
        everyone: list[Peer | None] = [None]
        for peer in rule.peers or everyone:
            grant = Grant(policy.pods, rule, peer)
            if _terms(grant) not in self._terms and self._denies(grant, policy.resource.namespace):
                yield peer

    def _denies(self, grant: Grant, namespace: str) -> bool:
        peer = grant.peer
        if peer is None or peer.is_block:
            addresses = self._own.addresses_in(peer)
            if any(self._misses(grant, self._own.for_address(one)) for one in addresses):
                return True
        if peer and (peer.is_block or peer.namespaces == netpol.only(namespace)):
            return False
        positions = (
            self._pods.overlapping(grant.pods)
            & self._peer_pods.overlapping(grant.peer_pods)
            & self._peer_namespaces.overlapping(grant.peer_namespaces)
        )
        near = [self._own.for_pods[position] for position in bits.members(positions)]
        return any(self._misses(grant, own) for own in _for_each_outsider(grant, near, namespace))

    def _misses(self, grant: Grant, granted: list[Grant]) -> bool:
        """Whether the grant has a guarded pod and a port that none of the `granted` has."""
        isolated = [EVERY_POD]
        if not self._own.covers_every_pod:
            positions = bits.members(self._isolated.overlapping(grant.pods))
            isolated = [self._own.selectors[position] for position in positions]
        guarded, index = SelectorIndex(isolated), SelectorIndex(one.pods for one in granted)
        label_sets = samples.label_sets([grant.pods, *isolated, *index.selectors])
        for labels in filter(grant.pods.selects, label_sets):
            if guarded.selecting(labels):
                rules = {granted[position].rule for position in index.selecting(labels)}
                if _opens_more(grant.rule, rules):
                    return True
        return False


def _opens_more(rule: TrafficRule, others: Collection[TrafficRule]) -> bool:
    """A name may stand for any number, so only that name or all of its protocol covers it."""
    ports = PortSamples(samples.ports([rule, *others]))
    closed = ~ports.opened_by(others)
    names = set(samples.port_names([rule])).difference(samples.port_names(others))
    opened = (ports.opened_by([rule]), *(ports.of_protocol(protocol) for protocol, _ in names))
    return any(own & closed for own in opened)


def _terms(grant: Grant) -> object:
    """Two grants with the same terms allow the same."""
    blocks = tuple(grant.peer.networks) if grant.peer and grant.peer.is_block else None
    whom = grant.peer and (grant.peer_namespaces, grant.peer_pods, blocks)
    return grant.pods, whom, repr(grant.rule.ports)


def _for_each_outsider(grant: Grant, near: list[Grant], namespace: str) -> Iterator[list[Grant]]:
    """For each kind of pod in another namespace that the grant takes in, yields those that do."""
    own, namespaces = netpol.only(namespace), SelectorIndex(one.peer_namespaces for one in near)
    for labels in samples.label_sets([own, grant.peer_namespaces, *namespaces.selectors]):
        if grant.peer_namespaces.selects(labels) and not own.selects(labels):
            there = [near[position] for position in namespaces.selecting(labels)]
            pods = SelectorIndex(one.peer_pods for one in there)
            label_sets = samples.label_sets([grant.peer_pods, *pods.selectors])
            for pod in filter(grant.peer_pods.selects, label_sets):
                yield [there[position] for position in pods.selecting(pod)]
