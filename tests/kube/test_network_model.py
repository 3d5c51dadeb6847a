"""The model judges whole sets of connections. These tests try each connection by itself."""

import random
from ipaddress import ip_address
from itertools import product

import pytest

from krmfn.kube.network import overview, samples, widening
from krmfn.kube.network import policy as netpol
from krmfn.kube.network.policy import EGRESS, INGRESS, Address, Pod, Port
from krmfn.kube.network.reach import Reach
from krmfn.kube.network.selector_index import SelectorIndex
from krmfn.kube.network.topology import Network
from krmfn.kube.resource import Resource
from krmfn.kube.selectors import Selector, from_field, from_text
from support import thing
from support.random_policies import NAMESPACES, some_network, some_policy, some_selector

LABELS = [
    {key: value for key, value in (("app", app), ("tier", tier)) if value}
    for app, tier in product(("", "x", "y", "z", "other"), ("", "web", "db", "other"))
]
NUMBERS = [("TCP", 1), ("TCP", 80), ("TCP", 81), ("TCP", 82), ("UDP", 1), ("UDP", 53), ("SCTP", 1)]
CLOSED = {"podSelector": {}, "policyTypes": ["Ingress", "Egress"]}
ADDRESSES = [
    Address(ip_address(text))
    for text in ("1.1.1.1", "10.0.0.1", "10.1.0.1", "10.1.2.3", "fd00::1", "2001:db8::1")
]


def network_of(objects):
    return Network(list(map(Resource, objects)))


def pods_in(network, name):
    return [Pod(name, network.namespace_labels(name), labels) for labels in LABELS]


def connects(network, client, server, port):
    return all(
        isinstance(own, Address)
        or netpol.decide(network.policies.get(own.namespace, ()), way, own, other, port).allows
        for way, own, other in ((EGRESS, client, server), (INGRESS, server, client))
    )


@pytest.mark.parametrize("seed", range(25))
def test_a_port_is_open_if_one_pair_of_pods_connects_on_it(seed):
    chance = random.Random(seed)
    network = network_of(some_network(chance))
    for protocol, number in NUMBERS:
        ends = [chance.choice(NAMESPACES), chance.choice(["a", "b", "c", *ADDRESSES[1:3]])]
        chance.shuffle(ends)
        pairs = product(*(pods_in(network, end) if type(end) is str else [end] for end in ends))
        is_open = any(connects(network, *pair, Port(protocol, number)) for pair in pairs)
        traffic = Reach(network).traffic(*ends, number, protocol)
        assert (f"{number}/{protocol}" in traffic.open_ports()) == is_open
        attempt = traffic.simplest()
        assert attempt.succeeds == bool(traffic.open_ports())
        assert (attempt.succeeds and not attempt.port.names) == is_open


@pytest.mark.parametrize("seed", range(40))
def test_a_name_is_listed_if_it_opens_a_port_that_is_closed_by_its_number(seed):
    chance = random.Random(seed)
    policies = [some_policy(chance, name) for name in "aabb"]
    network = network_of([*policies, *(policy | {"spec": CLOSED} for policy in policies[1:3])])
    pairs = list(product(pods_in(network, "a"), pods_in(network, "b")))

    def is_open(number, *names):
        return any(
            connects(network, *pair, Port("TCP", number, frozenset(names))) for pair in pairs
        )

    closed = [number for number in (1, 80, 81, 82) if not is_open(number)]
    names = [f"{name}/TCP" for name in ("admin", "http") if any(is_open(n, name) for n in closed)]
    ports = Reach(network).traffic("a", "b").open_ports()
    assert [port for port in ports if port[0] in "ah" and port != "all"] == names


@pytest.mark.parametrize("seed", range(25))
def test_the_overview_says_of_each_pair_what_a_question_about_it_does(seed):
    network = network_of(some_network(random.Random(seed)))
    for group, source in product(overview.overview(network), (*NAMESPACES, overview.ANY_OTHER)):
        target = group.namespaces[0]
        names = {overview.ITSELF if source == target else source, overview.EVERYONE}
        listed = [way.ports for way in group.ways_in if names.intersection(way.sources)]
        ports = Reach(network).traffic(source, target).open_ports()
        assert listed == ([ports] if ports else [])


@pytest.mark.parametrize("seed", range(40))
def test_a_rule_goes_beyond_the_guards_if_they_deny_one_of_its_connections(seed):
    chance = random.Random(seed)
    direction = chance.choice([INGRESS, EGRESS])
    policies = netpol.parse_policies(Resource(some_policy(chance, "a")) for _ in range(6))
    guards = [policy for policy in policies[:4] if direction in policy.rules]
    namespaces = [
        {"kubernetes.io/metadata.name": name} | ({"team": team} if team else {})
        for name, team in product((*NAMESPACES[1:], "other"), ("", "red", "blue", "other"))
    ]
    others = [*(Pod("", *labels) for labels in product(namespaces, LABELS)), *ADDRESSES]
    peers = netpol.peers_of(netpol.rules_of(policies, direction))
    others = {tuple(peer.includes(other) for peer in peers): other for other in others}.values()
    names = (frozenset(), frozenset(["http"]), frozenset(["admin"]))
    ports = [Port(*number, name) for number, name in product(NUMBERS, names)]
    for policy in policies[3:]:
        own = [Pod("a", {}, labels) for labels in LABELS if policy.pods.selects(labels)]
        for rule in policy.rules.get(direction, ()):
            denied = [
                other
                for other in others
                if not all(
                    netpol.decide(guards, direction, pod, other, port).allows
                    for pod, port in product(own, filter(rule.opens, ports))
                )
            ]
            expected = [peer for peer in rule.peers if any(map(peer.includes, denied))]
            expected += [None] if denied and not rule.peers else []
            assert list(widening.peers_beyond_guards(policy, rule, direction, guards)) == expected


@pytest.mark.parametrize("seed", range(20))
def test_the_index_and_the_samples_miss_no_selector(seed):
    chance = random.Random(seed)
    selectors = [from_field(Resource(some_selector(chance)).at()) for _ in range(8)]
    index = SelectorIndex(selectors)
    for labels in LABELS:
        selecting = [number for number, one in enumerate(selectors) if one.selects(labels)]
        assert index.selecting(labels) == selecting
        for one, other in product(selecting, repeat=2):
            assert index.overlapping(selectors[one]) >> other & 1
    sampled = [tuple(index.selecting(labels)) for labels in samples.label_sets(selectors)]
    assert sorted(sampled) == sorted({tuple(index.selecting(labels)) for labels in LABELS})


def test_each_of_very_many_selectors_has_a_sample():
    selectors = [from_text(f"app=app-{number},tier") for number in range(400)]
    index = SelectorIndex(selectors)
    selected = {one for labels in samples.label_sets(selectors) for one in index.selecting(labels)}
    assert len(selected) == 400


def policy_for_each_service(number):
    pods, callers = ({"matchLabels": {"app": f"app-{each}"}} for each in (number, number + 1))
    rule = {"from": [{"podSelector": callers}], "ports": [{"port": 8000 + 2 * number}]}
    spec = {"podSelector": pods if number else {}, "ingress": [rule]}
    return thing("NetworkPolicy", f"app-{number}", "shop", spec=spec)


def namespace_for_each_team(number):
    neighbour = {"matchLabels": {"kubernetes.io/metadata.name": f"team-{number + 1}"}}
    rule = {"from": [{"namespaceSelector": neighbour}], "ports": [{"port": 80}]}
    return thing(
        "NetworkPolicy", "a", f"team-{number}", spec={"podSelector": {}, "ingress": [rule]}
    )


@pytest.mark.parametrize("make", [policy_for_each_service, namespace_for_each_team])
def test_ten_times_the_policies_are_matched_ten_times_as_often(make, monkeypatch):
    calls, selects = [], Selector.selects
    monkeypatch.setattr(Selector, "selects", lambda *given: calls.append(1) or selects(*given))
    counts = []
    for count in (20, 200):
        calls.clear()
        overview.overview(network_of(map(make, range(count))))
        counts.append(len(calls))
    assert counts[1] < 11 * counts[0]
