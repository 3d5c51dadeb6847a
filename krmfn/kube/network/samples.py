"""Finite samples of labels, ports and addresses that represent all possible ones.

Rules cannot distinguish what they do not mention, so one sample of each class is enough.
"""

from collections.abc import Iterable
from itertools import pairwise

from krmfn.core.data import Data
from krmfn.kube.namespaces import NAMESPACE_NAME
from krmfn.kube.network import bits
from krmfn.kube.network.policy import PROTOCOLS, Address, Peer, Pod, Port, TrafficRule
from krmfn.kube.network.selector_index import SelectorIndex
from krmfn.kube.selectors import Requirement, Selector

OTHER = "(another)"  # No selector can name it.
LAST_PORT = 65535

# Unrelated selectors combine exponentially. The combinations with the fewest labels matter, and
# are kept. Beyond them, each selector still has a sample of its own.
_MAX_LABEL_SETS = 256


def label_sets(selectors: Iterable[Selector]) -> list[Data]:
    """Returns labels for each combination of selectors that can match together, fewest first."""
    distinct = [selector for selector in dict.fromkeys(selectors) if selector.requirements]
    by_key: dict[str, dict[int, Selector]] = {}
    for position, selector in enumerate(distinct):
        for key, part in _by_key(selector).items():
            by_key.setdefault(key, {})[position] = part
    samples: dict[int, Data] = {bits.first(len(distinct)): {}}  # By the selectors that may match.
    is_cut = False
    for key, parts in sorted(by_key.items()):
        samples = _with_key(samples, key, parts)
        is_cut = is_cut or len(samples) == _MAX_LABEL_SETS
    if is_cut:
        index = SelectorIndex(distinct)
        for labels in sorted(map(_fewest_labels, distinct), key=len):
            samples.setdefault(bits.of(index.selecting(labels)), labels)
    return list(samples.values())


def _by_key(selector: Selector) -> dict[str, Selector]:
    terms: dict[str, list[Requirement]] = {}
    for term in selector.requirements:
        terms.setdefault(term.key, []).append(term)
    return {key: Selector(tuple(own)) for key, own in sorted(terms.items())}


def _choices(key: str, parts: Iterable[Selector]) -> list[Data]:
    """Every namespace has its name as a label. Any other label may be absent."""
    mentioned = {value for part in parts for term in part.requirements for value in term.values}
    absent: list[Data] = [] if key == NAMESPACE_NAME else [{}]
    return [*absent, *({key: value} for value in (*sorted(mentioned), OTHER))]


def _with_key(samples: dict[int, Data], key: str, parts: dict[int, Selector]) -> dict[int, Data]:
    """Returns the samples with each choice for one more label. `parts` are about that label."""
    positions, index = list(parts), SelectorIndex(parts.values())
    indifferent = ~bits.of(positions)
    by_size: dict[int, list[tuple[int, Data]]] = {}
    for choice in _choices(key, parts.values()):
        passing = indifferent | bits.of([positions[match] for match in index.selecting(choice)])
        by_size.setdefault(len(choice), []).append((passing, choice))
    steps = [(size, matching, labels) for matching, labels in samples.items() for size in by_size]
    grown: dict[int, Data] = {}
    for size, matching, labels in sorted(steps, key=lambda step: step[0] + len(step[2])):
        for passing, choice in by_size[size]:
            if matching & passing not in grown:
                grown[matching & passing] = labels | choice
                if len(grown) == _MAX_LABEL_SETS:
                    return grown
    return grown


def _fewest_labels(selector: Selector) -> Data:
    """Returns labels that it selects, if there are any."""
    labels: Data = {}
    for key, part in _by_key(selector).items():
        labels |= next(filter(part.selects, _choices(key, [part])), {key: OTHER})
    return labels


def ports(
    rules: Iterable[TrafficRule], target: Pod | Address | None = None, also: Iterable[int] = ()
) -> list[tuple[Port, int]]:
    """Returns the first port and the last number of each range that the rules treat alike.

    A port has names only where the target is known to give it some.
    """
    entries = [entry for rule in rules for entry in rule.ports]
    known = (isinstance(target, Pod) and target.named_ports) or {}
    single = [*known.values(), *also]
    names: dict[tuple[str, int], list[str]] = {}
    for (protocol, name), number in known.items():
        names.setdefault((protocol, number), []).append(name)
    ranges = []
    for protocol in PROTOCOLS:
        of_protocol = ((first, last) for kind, first, last in entries if kind == protocol)
        spans = [(first, last or first) for first, last in of_protocol if type(first) is int]
        spans += ((number, number) for number in single)
        cuts = {cut for first, last in spans for cut in (first, last + 1) if 1 <= cut <= LAST_PORT}
        for first, following in pairwise(sorted({1, *cuts, LAST_PORT + 1})):
            port = Port(protocol, first, frozenset(names.get((protocol, first), ())))
            ranges.append((port, following - 1))
    return ranges


def port_names(rules: Iterable[TrafficRule]) -> list[tuple[str, str]]:
    """Returns the protocol and the name of each port that the rules open by name."""
    entries = {entry[:2] for rule in rules for entry in rule.ports if type(entry[1]) is str}
    return [entry for protocol in PROTOCOLS for entry in sorted(entries) if entry[0] == protocol]


def addresses(peers: Iterable[Peer]) -> list[Address]:
    """Returns the first address of each range that the peers treat alike."""
    from ipaddress import ip_address

    firsts = [ip_address("0.0.0.0"), ip_address("::")]
    for network in (block for peer in peers for block in peer.networks if block is not None):
        firsts.append(network[0])
        if int(network[-1]) + 1 < 2**network.max_prefixlen:
            firsts.append(network[-1] + 1)
    return list(map(Address, dict.fromkeys(firsts)))
