"""All connections between two endpoints, judged a rule at a time and not one by one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from krmfn.kube.network import bits, boxes, samples
from krmfn.kube.network import policy as netpol
from krmfn.kube.network.isolation import EVERY_POD, Grant
from krmfn.kube.network.policy import EGRESS, INGRESS, Address, Decision, Pod, Port
from krmfn.kube.network.port_samples import PortSamples
from krmfn.kube.network.selector_index import SelectorIndex
from krmfn.kube.selectors import Selector


class Attempt(NamedTuple):
    """A connection from one sample to another."""

    source: Pod | Address
    target: Pod | Address
    port: Port
    egress: Decision
    ingress: Decision

    @property
    def succeeds(self) -> bool:
        return self.egress.allows and self.ingress.allows


class Side(NamedTuple):
    """One end, with the policies that guard it against the other."""

    samples: Sequence[Pod | Address]
    policies: Sequence[netpol.NetworkPolicy]
    isolated: Sequence[Selector]
    grants: Sequence[Grant]


class Traffic:
    """`ranges` has the first port and the last number of each sample, by protocol and number."""

    def __init__(self, source: Side, target: Side, ranges: Sequence[tuple[Port, int]]) -> None:
        self._source, self._target, self.ranges = source, target, ranges
        self._ports = PortSamples(ranges)
        self._all = (
            bits.first(len(source.samples)),
            bits.first(len(target.samples)),
            bits.first(len(ranges)),
        )
        # The ports that assume a name, which a pod with unknown ports may or may not give them.
        is_unknown = isinstance(server := target.samples[0], Pod) and server.named_ports is None
        self._by_name = self._ports.named if is_unknown else 0
        sources, targets = _selected(source, target), _selected(target, source)
        self._leaving = self._allowed(source, sources, targets)
        entering = self._allowed(target, targets, sources)
        self._entering = boxes.region((other, own, ports) for own, other, ports in entering)

    def open_ports(self) -> list[str]:
        """Returns texts such as `80/TCP`, `8000-9000/TCP` and `metrics/TCP`, or `all`."""
        passed = boxes.extent(self._leaving, self._entering, self._all, boxes.PORTS)
        numbered = [self.ranges[position] for position in bits.members(passed & ~self._by_name)]
        by_name = [self.ranges[position][0] for position in bits.members(passed & self._by_name)]
        return _in_words(numbered, by_name)

    def simplest(self) -> Attempt:
        """Returns the first of the attempts that get furthest, if possible with no assumed name."""
        everything, numbered = self._all, (*self._all[:2], self._all[2] & ~self._by_name)
        anywhere = boxes.region([everything])
        stages = (
            (self._leaving, self._entering),
            (self._leaving, anywhere),
            ([everything], anywhere),
        )
        firsts = (boxes.first(*stage, box) for stage in stages for box in (numbered, everything))
        source, target, position = next(filter(None, firsts))
        client, server = self._source.samples[source], self._target.samples[target]
        port = self.ranges[position][0]
        egress = netpol.decide(self._source.policies, EGRESS, client, server, port)
        ingress = netpol.decide(self._target.policies, INGRESS, server, client, port)
        return Attempt(client, server, port, egress, ingress)

    def _allowed(
        self, side: Side, own: dict[Selector, int], others: dict[Selector, int]
    ) -> list[boxes.Box]:
        """Returns boxes whose first axis is the side's own."""
        free = own[EVERY_POD]
        for selector in side.isolated:
            free &= ~own[selector]
        rules = {grant.rule for grant in side.grants}
        ports = {rule: self._ports.opened_by([rule]) for rule in rules}
        granted = {(own[one.pods], others[one.peer_pods], ports[one.rule]) for one in side.grants}
        return [(free, others[EVERY_POD], self._all[boxes.PORTS]), *granted]


def _selected(side: Side, other: Side) -> dict[Selector, int]:
    """Returns the samples of a side for each selector that either side has about them."""
    about = (*side.isolated, *(one.pods for one in side.grants))
    found = dict.fromkeys((EVERY_POD, *about, *(one.peer_pods for one in other.grants)), 0)
    index = SelectorIndex(found)
    for position, sample in enumerate(side.samples):
        if isinstance(sample, Address):  # The grants are those that take it in.
            return dict.fromkeys(found, 1)
        for match in index.selecting(sample.labels):
            found[index.selectors[match]] |= 1 << position
    return found


def _in_words(numbered: Sequence[tuple[Port, int]], by_name: Iterable[Port]) -> list[str]:
    spans: list[tuple[str, int, int]] = []
    for protocol, first, last in sorted((*port[:2], last) for port, last in numbered):
        joins = spans and spans[-1][0] == protocol and spans[-1][2] + 1 == first
        spans.append((protocol, spans.pop()[1] if joins else first, last))
    if sum(span[1:] == (1, samples.LAST_PORT) for span in spans) == len(netpol.PROTOCOLS):
        return ["all"]
    is_open = {port[:2] for port, _ in numbered}
    named = {f"{min(port.names)}/{port.protocol}" for port in by_name if port[:2] not in is_open}
    return [
        f"{first}-{last}/{protocol}" if last > first else f"{first}/{protocol}"
        for protocol, first, last in spans
    ] + sorted(named)
