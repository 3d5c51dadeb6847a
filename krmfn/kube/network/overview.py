"""Who can reach whom. Namespaces that all policies treat alike form one group."""

import json
from typing import NamedTuple

from krmfn.kube.network import samples
from krmfn.kube.network.policy import EGRESS, INGRESS, NAMESPACE_NAME, peers_of, rules_of
from krmfn.kube.network.reach import Network, open_ports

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
    return [Group(group, _allowed_sources(group, groups, network)) for group in groups]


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
    for name in (*sorted({*network.labels, *network.policies, *named}), ANY_OTHER):
        labels = network.namespace_labels(name)
        resources = (policy.resource for policy in network.policies.get(name, ()))
        specs = sorted(json.dumps(item.data.get("spec"), sort_keys=True) for item in resources)
        matching = (selector for selector in selectors if selector.selects(labels))
        groups.setdefault((*specs, *matching), []).append(name)
    return list(groups.values())


def _allowed_sources(
    group: list[str], groups: list[list[str]], network: Network
) -> list[AllowedSources]:
    target = group[0]
    policies = [policy for policy in network.policies.get(target, ()) if INGRESS in policy.rules]
    rules = rules_of(policies, INGRESS)
    peers = peers_of(rules)
    selects_all_pods = any(not policy.pods.requirements for policy in policies)
    is_closed = selects_all_pods and all(rule.peers for rule in rules)
    ways = {tuple(open_ports(network.attempts(target, target))): [ITSELF]}
    for others in groups:
        source = others[-1]
        labels = network.namespace_labels(source)
        is_denied = is_closed and not any(peer.namespaces.selects(labels) for peer in peers)
        if source == target or is_denied:
            continue
        ways.setdefault(tuple(open_ports(network.attempts(source, target))), []).extend(others)
    everyone = 1 + sum(len(others) for others in groups if others != [target])
    ways = {ports: [EVERYONE] if len(names) == everyone else names for ports, names in ways.items()}
    for peer in (peer for peer in peers if peer.is_block):
        inside = filter(peer.includes, samples.addresses([peer]))
        attempts = (attempt for address in inside for attempt in network.attempts(address, target))
        block = peer.field["ipBlock"]
        cidrs = " except ".join([block["cidr"].text, *block["except"].texts])
        ways.setdefault(tuple(open_ports(attempts)), []).append(cidrs)
    ways.pop((), None)
    return [AllowedSources(list(dict.fromkeys(ways[ports])), list(ports)) for ports in ways]
