"""Which samples of ports and of their names a rule opens, found without trying each."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from krmfn.kube.network import bits
from krmfn.kube.network.policy import EGRESS, PROTOCOLS, Direction, Port, TrafficRule
from krmfn.kube.network.samples import LAST_PORT


class PortSamples:
    """`ranges` are in the order of `samples.ports`. The answers are their positions, as bits."""

    def __init__(self, ranges: Sequence[tuple[Port, int]]) -> None:
        self._starts = [_order(port.protocol, port.number) for port, _ in ranges]
        positions: dict[tuple[str, str], list[int]] = {}
        for position, (port, _) in enumerate(ranges):
            for name in port.names:
                positions.setdefault((port.protocol, name), []).append(position)
        self._by_name = {key: bits.of(own) for key, own in positions.items()}
        self.named = bits.of([position for own in positions.values() for position in own])

    def opened_by(self, rules: Iterable[TrafficRule]) -> int:
        found = 0
        for rule in rules:
            if not rule.ports:
                return bits.first(len(self._starts))
            for protocol, first, last in rule.ports:
                if first is None or type(first) is int:
                    low, high = (1, LAST_PORT) if first is None else (first, last or first)
                    found |= self._between(protocol, low, high)
                else:
                    found |= self._by_name.get((protocol, str(first)), 0)
        return found

    def of_protocol(self, protocol: str) -> int:
        return self._between(protocol, 1, LAST_PORT)

    def _between(self, protocol: str, low: int, high: int) -> int:
        start = bisect_left(self._starts, _order(protocol, low))
        end = bisect_right(self._starts, _order(protocol, high))
        return bits.first(end) & ~bits.first(start)


class NameSamples:
    """The names that a pod with unknown ports may give to one of the `free` ports.

    A name gets through if both sides have it, or if one has it and the other has any such port.
    So each name is three samples, one for each of these ways, whatever the number of ports.
    """

    def __init__(self, names: Sequence[tuple[str, str]], ports: PortSamples, free: int) -> None:
        self._names, self._ports = names, ports
        self._positions = {name: position for position, name in enumerate(names)}
        self._protocols = [
            (
                free & ports.of_protocol(protocol),
                bits.of([position for position, name in enumerate(names) if name[0] == protocol]),
            )
            for protocol in PROTOCOLS
        ]
        self.all = bits.first(3 * len(names))

    def opened_by(self, rule: TrafficRule | None, direction: Direction) -> int:
        """None is for a pod that no policy isolates."""
        keys = (entry[:2] for entry in (rule.ports if rule else ()) if type(entry[1]) is str)
        named = bits.of([self._positions[key] for key in keys if key in self._positions])
        named &= self._with_a_port_in(~0)
        numbered = self._with_a_port_in(self._ports.opened_by([rule]) if rule else ~0)
        second, third = (named, numbered) if direction == EGRESS else (numbered, named)
        return named | second << len(self._names) | third << 2 * len(self._names)

    def names_in(self, found: int) -> set[tuple[str, str]]:
        return {self._names[position % len(self._names)] for position in bits.members(found)}

    def _with_a_port_in(self, ports: int) -> int:
        return sum(names for free, names in self._protocols if free & ports)


def _order(protocol: str, number: int) -> tuple[int, int]:
    return PROTOCOLS.index(protocol) if protocol in PROTOCOLS else -1, number
