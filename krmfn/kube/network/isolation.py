"""The NetworkPolicies of one namespace in one direction, indexed by whom they let through."""

from bisect import bisect
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from krmfn.core.data import Data
from krmfn.kube.network import samples
from krmfn.kube.network.policy import Address, Direction, NetworkPolicy, Peer, TrafficRule
from krmfn.kube.network.selector_index import SelectorIndex
from krmfn.kube.selectors import Selector

EVERY_POD = Selector()


class Grant(NamedTuple):
    """One peer of one rule. None stands for every peer."""

    pods: Selector
    rule: TrafficRule
    peer: Peer | None

    @property
    def peer_pods(self) -> Selector:
        return self.peer.pods if self.peer else EVERY_POD

    @property
    def peer_namespaces(self) -> Selector:
        return self.peer.namespaces if self.peer else Selector()


class Isolation:
    def __init__(self, policies: Iterable[NetworkPolicy], direction: Direction) -> None:
        self.policies = [policy for policy in policies if direction in policy.rules]
        self.selectors = list(dict.fromkeys(policy.pods for policy in self.policies))
        self.covers_every_pod = EVERY_POD in self.selectors
        self.covers_unlabelled_pod = any(selector.selects({}) for selector in self.selectors)
        everyone: list[Peer | None] = [None]
        self.grants = [
            Grant(policy.pods, rule, peer)
            for policy in self.policies
            for rule in policy.rules[direction]
            for peer in rule.peers or everyone
        ]
        self.for_pods = [one for one in self.grants if not (one.peer and one.peer.is_block)]
        self._namespaces = SelectorIndex(grant.peer_namespaces for grant in self.for_pods)

    def for_namespace(self, labels: Data) -> list[Grant]:
        """Returns the grants that take in some pods of the namespace with these labels."""
        return [self.for_pods[position] for position in self._namespaces.selecting(labels)]

    def for_address(self, address: Address) -> list[Grant]:
        ip = address.ip
        found = [
            grant
            for mask, grants in self._blocks.items()
            if mask.version == ip.version
            for grant in grants.get(int(ip) & int(mask), ())
            if grant.peer and grant.peer.includes(address)
        ]
        return [*self._for_everyone, *found]

    def addresses_in(self, peer: Peer | None) -> list[Address]:
        """Returns an address of each range in the peer's block that the grants treat alike."""
        if peer is None:
            return self._addresses
        if not peer.networks or (block := peer.networks[0]) is None:
            return []
        start, end = (
            bisect(self._addresses, _order(Address(block[edge])), key=_order) for edge in (0, -1)
        )
        return list(
            filter(peer.includes, [*samples.addresses([peer]), *self._addresses[start:end]])
        )

    @cached_property
    def _addresses(self) -> list[Address]:
        return sorted(
            samples.addresses(filter(None, (one.peer for one in self.grants))), key=_order
        )

    @cached_property
    def _for_everyone(self) -> list[Grant]:
        return [grant for grant in self.grants if grant.peer is None]

    @cached_property
    def _blocks(self) -> dict[Any, dict[int, list[Grant]]]:
        """By the netmask of the CIDR, and then by its first address."""
        found: dict[Any, dict[int, list[Grant]]] = {}
        for grant in self.grants:
            if grant.peer and grant.peer.networks and (block := grant.peer.networks[0]) is not None:
                found.setdefault(block.netmask, {}).setdefault(int(block[0]), []).append(grant)
        return found


def _order(address: Address) -> tuple[int, int]:
    return address.ip.version, int(address.ip)
