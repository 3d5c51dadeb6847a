"""Which samples of ports a rule opens, found without trying each."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from krmfn.kube.network import bits
from krmfn.kube.network.policy import PROTOCOLS, Port, TrafficRule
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
                    start = bisect_left(self._starts, _order(protocol, low))
                    end = bisect_right(self._starts, _order(protocol, high))
                    found |= bits.first(end) & ~bits.first(start)
                else:
                    found |= self._by_name.get((protocol, str(first)), 0)
        return found


def _order(protocol: str, number: int) -> tuple[int, int]:
    return PROTOCOLS.index(protocol) if protocol in PROTOCOLS else -1, number
