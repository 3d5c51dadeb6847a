"""Finite samples of labels, ports and addresses that represent all possible ones.

Rules cannot distinguish what they do not mention, so one sample of each class is enough.
"""

from collections.abc import Iterable
from itertools import pairwise

from krmfn.core.data import Data
from krmfn.kube.namespaces import NAMESPACE_NAME
from krmfn.kube.network.policy import PROTOCOLS, Address, Peer, Pod, Port, TrafficRule
from krmfn.kube.selectors import Selector

OTHER = "(another)"  # No selector can name it.
LAST_PORT = 65535

# Unrelated selectors combine exponentially. Those with the fewest labels matter, and are kept.
_MAX_LABEL_SETS = 256


def label_sets(selectors: Iterable[Selector]) -> list[Data]:
    """Returns labels for each combination of selectors that can match together, fewest first."""
    distinct = list(dict.fromkeys(selectors))
    values: dict[str, set[str]] = {}
    for selector in distinct:
        for requirement in selector.requirements:
            values.setdefault(requirement.key, set()).update(requirement.values)
    samples: dict[frozenset[Selector], Data] = {frozenset(distinct): {}}
    for key, mentioned in sorted(values.items()):
        # Every namespace has its name as a label. Any other label may be absent.
        choices: list[Data] = [] if key == NAMESPACE_NAME else [{}]
        choices += ({key: value} for value in (*sorted(mentioned), OTHER))
        grown = [
            (matching, labels | choice)
            for matching, labels in samples.items()
            for choice in choices
        ]
        samples = {}
        for matching, labels in sorted(grown, key=lambda pair: len(pair[1])):
            if len(samples) < _MAX_LABEL_SETS:
                remaining = (selector for selector in matching if _holds(selector, key, labels))
                samples.setdefault(frozenset(remaining), labels)
    return list(samples.values())


def _holds(selector: Selector, key: str, labels: Data) -> bool:
    return all(term.holds_for(labels) for term in selector.requirements if term.key == key)


def ports(
    rules: Iterable[TrafficRule], target: Pod | Address | None = None, also: Iterable[int] = ()
) -> list[tuple[Port, int]]:
    """Returns the first port and the last number of each range that the rules treat alike."""
    entries = [entry for rule in rules for entry in rule.ports]
    known = {} if isinstance(target, Address) else target.named_ports if target else None
    single = [*(known or {}).values(), *also]
    ranges = []
    for protocol in PROTOCOLS:
        of_protocol = [(first, last) for kind, first, last in entries if kind == protocol]
        spans = [(first, last or first) for first, last in of_protocol if type(first) is int]
        spans += ((number, number) for number in single)
        cuts = {cut for first, last in spans for cut in (first, last + 1) if 1 <= cut <= LAST_PORT}
        mentioned = sorted({name for name, _ in of_protocol if type(name) is str})
        for first, next_first in pairwise(sorted({1, *cuts, LAST_PORT + 1})):
            if known is None:
                namings = [[], *([name] for name in mentioned)]
            else:
                namings = [[key[1] for key in known if (key[0], known[key]) == (protocol, first)]]
            last = next_first - 1
            ranges += [(Port(protocol, first, frozenset(names)), last) for names in namings]
    return ranges


def addresses(peers: Iterable[Peer]) -> list[Address]:
    """Returns the first address of each range that the peers treat alike."""
    from ipaddress import ip_address

    firsts = [ip_address("0.0.0.0"), ip_address("::")]
    for network in (block for peer in peers for block in peer.networks if block is not None):
        firsts.append(network[0])
        if int(network[-1]) + 1 < 2**network.max_prefixlen:
            firsts.append(network[-1] + 1)
    return list(map(Address, dict.fromkeys(firsts)))
