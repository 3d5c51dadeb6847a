"""Who can reach whom. Namespaces that all policies treat alike form one group."""

import json
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from krmfn.kube.network import bits, samples
from krmfn.kube.network.isolation import Isolation
from krmfn.kube.network.policy import EGRESS, INGRESS, NAMESPACE_NAME, peers_of, rules_of
from krmfn.kube.network.reach import Reach
from krmfn.kube.network.selector_index import SelectorIndex
from krmfn.kube.network.topology import Network
from krmfn.kube.selectors import Selector

ITSELF = "(its own namespace)"
EVERYONE = "(every namespace)"
ANY_OTHER = "(any other namespace)"


class AllowedSources(NamedTuple):
    """Sources that can reach a group on the same ports."""

    sources: list[str]  # Namespaces, or an ipBlock.
    ports: list[str]


class Group(NamedTuple):
    namespaces: list[str]
    ways_in: list[AllowedSources]


def overview(network: Network) -> list[Group]:
    """Returns the groups of namespaces, each with the traffic that it accepts."""
    groups = _equivalent_namespaces(network)
    sources = _Sources(groups, Reach(network))
    return [Group(group, sources.allowed(position)) for position, group in enumerate(groups)]


def _equivalent_namespaces(network: Network) -> list[list[str]]:
    policies = [policy for listed in network.policies.values() for policy in listed]
    selectors = {
        peer.namespaces: None
        for peer in peers_of(rules_of(policies, INGRESS) + rules_of(policies, EGRESS))
        if peer.field["namespaceSelector"].is_set
    }
    terms = (term for selector in selectors for term in selector.requirements)
    named = {name for term in terms if term.key == NAMESPACE_NAME for name in term.values}
    groups: dict[object, list[str]] = {}
    index = SelectorIndex(selectors)
    for name in (*sorted({*network.labels, *network.policies, *named}), ANY_OTHER):
        labels = network.namespace_labels(name)
        resources = (policy.resource for policy in network.policies.get(name, ()))
        specs = sorted(json.dumps(item.data.get("spec"), sort_keys=True) for item in resources)
        groups.setdefault((*specs, *index.selecting(labels)), []).append(name)
    return list(groups.values())


class _Sources:
    """Tries one of each set of groups that a target cannot tell apart. Such sets are bits."""

    def __init__(self, groups: list[list[str]], reach: Reach) -> None:
        self._groups, self._reach = groups, reach
        entering = (reach.isolation(group[0], INGRESS) for group in groups)
        admitted = (grant.peer_namespaces for own in entering for grant in own.for_pods)
        self._selected = dict.fromkeys(admitted, 0)
        index = SelectorIndex(self._selected)
        self._free = 0  # Those in which a pod with no labels may connect to anything.
        self._isolated: dict[Hashable, int] = {}  # By the pods whose egress is restricted.
        self._granting: dict[Selector, dict[Hashable, int]] = {}  # By where and what they may.
        for position, group in enumerate(groups):
            own, leaving = 1 << position, reach.isolation(group[-1], EGRESS)
            for match in index.selecting(reach.network.namespace_labels(group[-1])):
                self._selected[index.selectors[match]] |= own
            self._free |= 0 if leaving.covers_unlabelled_pod else own
            _add(self._isolated, leaving.covers_every_pod or frozenset(leaving.selectors), own)
            for grant in leaving.for_pods:
                terms = grant.pods, grant.peer_pods, repr(grant.rule.ports)
                _add(self._granting.setdefault(grant.peer_namespaces, {}), terms, own)
        self._destinations = SelectorIndex(self._granting)

    def allowed(self, position: int) -> list[AllowedSources]:
        group, target = self._groups[position], self._groups[position][0]
        others = bits.first(len(self._groups)) & ~(0 if group[1:] else 1 << position)
        inside = tuple(self._reach.open_ports(target, target))
        found = {inside: 0}
        for alike in sorted(filter(None, self._alike(target, others)), key=bits.lowest):
            ports = tuple(self._reach.open_ports(self._groups[bits.lowest(alike)][-1], target))
            found[ports] = found.get(ports, 0) | alike
        ways = {
            ports: [EVERYONE]
            if ports == inside and groups == others
            else [*([ITSELF] if ports == inside else ()), *self._names(groups)]
            for ports, groups in found.items()
            if ports
        }
        for cidrs, ports in self._blocks(target):
            ways.setdefault(ports, []).append(cidrs)
        ways.pop((), None)
        return [AllowedSources(list(dict.fromkeys(ways[ports])), list(ports)) for ports in ways]

    def _names(self, groups: int) -> Iterator[str]:
        return (name for position in bits.members(groups) for name in self._groups[position])

    def _alike(self, target: str, others: int) -> list[int]:
        """Splits the groups that may reach the target into sets that do so on the same ports."""
        entering = self._reach.isolation(target, INGRESS)
        selected = {self._selected[grant.peer_namespaces] for grant in entering.for_pods}
        unhindered = 0 if entering.covers_unlabelled_pod else others & self._free
        rest = others & ~unhindered & _admitted(entering, selected)
        if rest.bit_count() <= len(self._isolated):
            return [unhindered, *(1 << position for position in bits.members(rest))]
        traits = [*selected, *self._isolated.values()]
        for match in self._destinations.selecting(self._reach.network.namespace_labels(target)):
            traits += self._granting[self._destinations.selectors[match]].values()
        return [unhindered, *_split(rest, traits)]

    def _blocks(self, target: str) -> Iterator[tuple[str, tuple[str, ...]]]:
        for grant in self._reach.isolation(target, INGRESS).grants:
            if (peer := grant.peer) and peer.is_block:
                block = peer.field["ipBlock"]
                inside = filter(peer.includes, samples.addresses([peer]))
                ports = self._reach.open_to_any(inside, target)
                yield " except ".join([block["cidr"].text, *block["except"].texts]), tuple(ports)


def _add(sets: dict[Hashable, int], key: Hashable, more: int) -> None:
    sets[key] = sets.get(key, 0) | more


def _admitted(entering: Isolation, selected: Iterable[int]) -> int:
    found = 0 if entering.covers_every_pod else ~0
    for groups in selected:
        found |= groups
    return found


def _split(whole: int, traits: Iterable[int]) -> list[int]:
    """Returns the parts of `whole` whose members have the same traits."""
    parts, singles = [whole], 0
    for trait in {trait & whole for trait in traits} - {0, whole}:
        if trait.bit_count() == 1:
            singles |= trait
        else:
            parts = [half for part in parts for half in (part & trait, part & ~trait) if half]
    return [*(part & ~singles for part in parts), *(1 << one for one in bits.members(singles))]
