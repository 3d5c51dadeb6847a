"""All connections between two endpoints, judged a rule at a time and not one by one."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from krmfn.kube.network import bits, boxes, samples
from krmfn.kube.network import policy as netpol
from krmfn.kube.network.isolation import EVERY_POD, Grant
from krmfn.kube.network.policy import (
    EGRESS,
    INGRESS,
    PROTOCOLS,
    Address,
    Decision,
    Direction,
    Pod,
    Port,
    TrafficRule,
)
from krmfn.kube.network.port_samples import NameSamples, PortSamples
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


class _Allowed(NamedTuple):
    leaving: Sequence[boxes.Box]
    entering: boxes.Region
    everything: boxes.Box


_Opened = Callable[[TrafficRule | None, Direction], int]  # None is for a pod that is not isolated.


class Traffic:
    """`ranges` has the first port and the last number of each sample, by protocol and number.

    A target with unknown ports may also give any of them one of the `names`.
    """

    def __init__(
        self,
        source: Side,
        target: Side,
        ranges: Sequence[tuple[Port, int]],
        names: Sequence[tuple[str, str]] = (),
    ) -> None:
        self._source, self._target, self.ranges, self._names = source, target, ranges, names
        self._ports, self._every_port = PortSamples(ranges), bits.first(len(ranges))
        self._sources, self._targets = _selected(source, target), _selected(target, source)
        self._is_unknown = has_unknown_ports(target)
        self._by_number = self._allowed(
            lambda rule, _: self._ports.opened_by([rule]) if rule else self._every_port,
            self._every_port,
        )

    def open_ports(self) -> list[str]:
        """Returns texts such as `80/TCP`, `8000-9000/TCP` and `metrics/TCP`, or `all`."""
        passed = boxes.extent(*self._by_number, boxes.PORTS)
        assumed = self._ports.named if self._is_unknown else 0
        numbered = [self.ranges[position] for position in bits.members(passed & ~assumed)]
        by_name = (self.ranges[position][0] for position in bits.members(passed & assumed))
        named = {(port.protocol, min(port.names)) for port in by_name}
        if self._names:
            names = NameSamples(self._names, self._ports, ~passed)
            allowed = self._allowed(names.opened_by, names.all)
            named |= names.names_in(boxes.extent(*allowed, boxes.PORTS))
        return _in_words(numbered, named)

    def simplest(self) -> Attempt:
        """Returns the first of the attempts that get furthest, if possible with no assumed name."""
        names = NameSamples(self._names, self._ports, ~0)
        by_number, by_name = self._by_number, self._allowed(names.opened_by, names.all)
        for numbers, named in ((by_number, by_name), map(_egress_alone, (by_number, by_name))):
            if found := boxes.first(*numbers):
                return self._attempt(*found)
            if found := boxes.first(*named):
                return self._with_each_name(*found[:2]).simplest()
        return self._attempt(0, 0, 0)

    def _attempt(self, source: int, target: int, position: int) -> Attempt:
        client, server = self._source.samples[source], self._target.samples[target]
        port = self.ranges[position][0]
        egress = netpol.decide(self._source.policies, EGRESS, client, server, port)
        ingress = netpol.decide(self._target.policies, INGRESS, server, client, port)
        return Attempt(client, server, port, egress, ingress)

    def _with_each_name(self, source: int, target: int) -> "Traffic":
        """Returns that of two samples, with each name on the first port that each side opens."""
        pair, (leaving, entering, _) = (1 << source, 1 << target, self._every_port), self._by_number
        opened = (
            self._every_port,
            boxes.extent(leaving, boxes.region([pair]), pair, boxes.PORTS),
            boxes.extent([pair], entering, pair, boxes.PORTS),
        )
        shares = (ports & self._ports.of_protocol(one) for ports in opened for one in PROTOCOLS)
        firsts = (self.ranges[first] for first in sorted({*map(bits.lowest, filter(None, shares))}))
        ranges = [
            (port._replace(names=frozenset([name])), last)
            for port, last in firsts
            for protocol, name in self._names
            if protocol == port.protocol
        ]
        client = self._source._replace(samples=[self._source.samples[source]])
        return Traffic(
            client, self._target._replace(samples=[self._target.samples[target]]), ranges
        )

    def _allowed(self, opened_by: _Opened, every_port: int) -> _Allowed:
        sources, targets = self._sources, self._targets
        leaving = _boxes(self._source, sources, targets, lambda rule: opened_by(rule, EGRESS))
        entering = _boxes(self._target, targets, sources, lambda rule: opened_by(rule, INGRESS))
        region = boxes.region((other, own, ports) for own, other, ports in entering)
        return _Allowed(leaving, region, (sources[EVERY_POD], targets[EVERY_POD], every_port))


def has_unknown_ports(target: Side) -> bool:
    return isinstance(server := target.samples[0], Pod) and server.named_ports is None


def _egress_alone(allowed: _Allowed) -> _Allowed:
    return allowed._replace(entering=boxes.region([allowed.everything]))


def _boxes(
    side: Side,
    own: dict[Selector, int],
    others: dict[Selector, int],
    opened_by: Callable[[TrafficRule | None], int],
) -> list[boxes.Box]:
    """Returns what the side allows. The first axis is its own."""
    free = own[EVERY_POD]
    for selector in side.isolated:
        free &= ~own[selector]
    ports = {rule: opened_by(rule) for rule in {grant.rule for grant in side.grants}}
    granted = {(own[one.pods], others[one.peer_pods], ports[one.rule]) for one in side.grants}
    return [(free, others[EVERY_POD], opened_by(None)), *granted]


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


def _in_words(numbered: Sequence[tuple[Port, int]], named: Iterable[tuple[str, str]]) -> list[str]:
    spans: list[tuple[str, int, int]] = []
    for protocol, first, last in sorted((*port[:2], last) for port, last in numbered):
        joins = spans and spans[-1][0] == protocol and spans[-1][2] + 1 == first
        spans.append((protocol, spans.pop()[1] if joins else first, last))
    if sum(span[1:] == (1, samples.LAST_PORT) for span in spans) == len(PROTOCOLS):
        return ["all"]
    return [
        f"{first}-{last}/{protocol}" if last > first else f"{first}/{protocol}"
        for protocol, first, last in spans
    ] + sorted(f"{name}/{protocol}" for protocol, name in named)
