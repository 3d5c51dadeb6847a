"""Whether one endpoint can connect to another, and which rule decides."""

from collections.abc import Iterable, Sequence

from krmfn.kube.network import samples
from krmfn.kube.network.isolation import EVERY_POD, Grant, Isolation
from krmfn.kube.network.policy import EGRESS, INGRESS, Address, Direction, Pod
from krmfn.kube.network.topology import Network
from krmfn.kube.network.traffic import Side, Traffic, has_unknown_ports

# A namespace's name stands for any pod in it.
End = str | Pod | Address


class Reach:
    def __init__(self, network: Network) -> None:
        self.network = network
        self._isolations: dict[tuple[str, Direction], Isolation] = {}

    def isolation(self, end: End, direction: Direction) -> Isolation:
        if isinstance(end, Address):
            return Isolation((), direction)
        key = (end if isinstance(end, str) else end.namespace, direction)
        if key not in self._isolations:
            self._isolations[key] = Isolation(self.network.policies.get(key[0], ()), direction)
        return self._isolations[key]

    def traffic(
        self, source: End, target: End, port: int | str | None = None, protocol: str | None = None
    ) -> Traffic:
        """Returns the connections on every port, or on one given by number or by name."""
        client, server = self._sides(source, target, has_every_policy=True)
        rules = {grant.rule for grant in (*client.grants, *server.grants)}
        ranges = samples.ports(rules, server.samples[0], [port] if isinstance(port, int) else [])
        if isinstance(port, str) and isinstance(target, str):
            ranges = [(first._replace(names=frozenset([port])), last) for first, last in ranges]
        ranges = [
            (first, last)
            for first, last in ranges
            if protocol in (None, first.protocol) and port in (None, first.number, *first.names)
        ]
        may_name = has_unknown_ports(server) and not isinstance(port, str)
        return Traffic(client, server, ranges, samples.port_names(rules) if may_name else ())

    def open_ports(self, source: str, target: str) -> list[str]:
        """For two namespaces. It passes over the policies that only explain a denial."""
        ends = self.isolation(source, EGRESS), self.isolation(target, INGRESS)
        if not any(end.covers_unlabelled_pod for end in ends):
            return ["all"]
        return _open_ports(*self._sides(source, target, has_every_policy=False))

    def open_to_any(self, addresses: Iterable[Address], target: str) -> list[str]:
        """Returns the ports that are open to at least one of the addresses."""
        sources, entering = list(addresses), self.isolation(target, INGRESS)
        if not (sources and entering.covers_unlabelled_pod):
            return ["all"] if sources else []
        grants = [grant for source in sources for grant in entering.for_address(source)]
        server = self._side(target, entering, grants, (), has_every_policy=False)
        return _open_ports(Side(sources[:1], (), (), ()), server)

    def _sides(self, source: End, target: End, *, has_every_policy: bool) -> tuple[Side, Side]:
        leaving, entering = self.isolation(source, EGRESS), self.isolation(target, INGRESS)
        outgoing, incoming = self._grants(leaving, target), self._grants(entering, source)
        return (
            self._side(source, leaving, outgoing, incoming, has_every_policy=has_every_policy),
            self._side(target, entering, incoming, outgoing, has_every_policy=has_every_policy),
        )

    def _side(
        self,
        end: End,
        own: Isolation,
        grants: Sequence[Grant],
        others: Sequence[Grant],
        *,
        has_every_policy: bool,
    ) -> Side:
        isolated = own.selectors
        if own.covers_every_pod and not has_every_policy:
            isolated = [EVERY_POD, *(grant.pods for grant in grants)]
        if not isinstance(end, str):
            return Side([end], own.policies, isolated, grants)
        labels = self.network.namespace_labels(end)
        label_sets = samples.label_sets([*isolated, *(grant.peer_pods for grant in others)])
        return Side([Pod(end, labels, one) for one in label_sets], own.policies, isolated, grants)

    def _grants(self, isolation: Isolation, other: End) -> list[Grant]:
        if isinstance(other, Address):
            return isolation.for_address(other)
        if isinstance(other, Pod):
            return isolation.for_namespace(other.namespace_labels)
        return isolation.for_namespace(self.network.namespace_labels(other))


def _open_ports(client: Side, server: Side) -> list[str]:
    rules = {grant.rule for grant in (*client.grants, *server.grants)}
    return Traffic(client, server, samples.ports(rules), samples.port_names(rules)).open_ports()
