"""`reach` agrees with network-config-analyzer, which shares no code with it."""

import os
import random
import re
from ipaddress import ip_address
from itertools import permutations

import pytest

from krmfn.kube.network.policy import Address
from krmfn.kube.network.reach import Reach
from krmfn.kube.network.topology import Network
from krmfn.kube.resource import Resource
from support import run, thing, workload, write

pytestmark = pytest.mark.programs

COUNT = int(os.environ.get("KRMFN_TEST_NETWORKS", "12"))
SEED = int(os.environ.get("KRMFN_TEST_SEED", "1"))
LABELS = {"tier": ["web", "db"], "team": ["red", "blue"]}
NAMESPACES = ["a", "b", "c"]
ADDRESSES = ["10.0.0.1", "10.1.0.1", "10.1.2.3", "192.0.2.1"]
BLOCKS = [
    {"cidr": "10.0.0.0/8"},
    {"cidr": "10.0.0.0/8", "except": ["10.1.0.0/16"]},
    {"cidr": "10.1.2.0/24"},
    {"cidr": "0.0.0.0/0"},
]
PORTS = [
    {"port": 80},
    {"port": 53, "protocol": "UDP"},
    {"port": 80, "endPort": 90},
    {"protocol": "SCTP"},
    {"port": "http"},
]
PROBES = [
    ("TCP", 79),
    ("TCP", 80),
    ("TCP", 90),
    ("TCP", 91),
    ("TCP", 8080),
    ("UDP", 53),
    ("UDP", 80),
    ("SCTP", 9),
]


def some_network(chance):
    def labels():
        return {
            key: chance.choice(values) for key, values in LABELS.items() if chance.random() < 0.7
        }

    def selector(known=LABELS, operators=("In", "NotIn", "Exists", "DoesNotExist")):
        key, operator = (
            chance.choice(list(known)),
            chance.choice(operators),
        )
        expression = {"key": key, "operator": operator}
        expression |= {"values": [chance.choice(known[key])]} if operator.endswith("In") else {}
        return chance.choice(
            [
                {},
                {"matchLabels": {key: chance.choice(known[key])}},
                {"matchExpressions": [expression]},
            ]
        )

    def rule(peers):
        pods, namespaces = (
            {"podSelector": selector()},
            {"namespaceSelector": selector(LABELS | {"kubernetes.io/metadata.name": NAMESPACES})},
        )
        # The analyser applies a pod's Exists only in the policy's own namespace, which is wrong.
        both = namespaces | {"podSelector": selector(operators=("In", "NotIn"))}
        chosen = chance.sample(
            [pods, namespaces, both, {"ipBlock": chance.choice(BLOCKS)}],
            chance.choice([0, 1, 1, 2]),
        )
        return {peers: chosen, "ports": chance.sample(PORTS, chance.choice([0, 1, 2]))}

    objects = [thing("Namespace", name, metadata={"labels": labels()}) for name in NAMESPACES]
    for index in range(6):
        ports = {
            "ports": [{"name": "http", "containerPort": chance.choice([80, 8080])}]
            * chance.choice([0, 1, 1])
        }
        objects.append(workload(name=f"w{index}", namespace=NAMESPACES[index % 3], container=ports))
        objects[-1]["spec"]["template"]["metadata"]["labels"] |= labels()
    for index in range(chance.randint(2, 6)):
        spec = {"podSelector": selector()}
        for key, peers in (("ingress", "from"), ("egress", "to")):
            spec |= (
                {key: [rule(peers) for _ in range(chance.randint(1, 2))]}
                if chance.random() < 0.6
                else {}
            )
        spec |= chance.choice([{}, {"policyTypes": ["Ingress", "Egress"]}])
        objects.append(thing("NetworkPolicy", f"p{index}", chance.choice(NAMESPACES), spec=spec))
    return objects


def analysed(objects):
    """Each line of the analyser's answer, as (source, target, connections)."""
    write("all.yaml", objects)
    done = run("nca", "--connectivity", "-r", "all.yaml", "--output_format", "txt_no_fw_rules")
    assert done.code == 0, done.out + done.err
    return re.findall(r"(?m)^(\S+?)(?:\[\w+\])? => (\S+?)(?:\[\w+\])? : (.*)$", done.out)


def is_named(text, name):
    if "/" in name or not text[0].isdigit():
        return text == name
    ranges = ([ip_address(end) for end in part.split("-")] for part in text.split(","))
    return any(ends[0] <= ip_address(name) <= ends[-1] for ends in ranges)


def permits(connections, protocol, number):
    if connections == "All connections":
        return True
    for protocols, ports in re.findall(
        r"\{protocols:([A-Za-z, ]+?)(?:,dst_ports:([-\d,]+))?\}", connections
    ):
        spans = [[int(end) for end in span.split("-")] for span in (ports or "1-65535").split(",")]
        if protocol in re.split(", ?", protocols) and any(
            span[0] <= number <= span[-1] for span in spans
        ):
            return True
    return False


@pytest.mark.parametrize("index", range(COUNT))
def test_both_allow_the_same_connections(index):
    objects = some_network(random.Random(f"{SEED}-{index}"))
    lines, network = analysed(objects), Network([Resource(item) for item in objects])
    ends = {f"{item.namespace}/{item.name}": network.pod_of(item) for item in network.workloads}
    ends |= {text: Address(ip_address(text)) for text in ADDRESSES}
    ours, theirs = set(), set()
    for source, target in (pair for pair in permutations(ends, 2) if "/" in "".join(pair)):
        connections = [
            text
            for client, server, text in lines
            if is_named(client, source) and is_named(server, target)
        ]
        for protocol, number in PROBES:
            if Reach(network).traffic(ends[source], ends[target], number, protocol).open_ports():
                ours.add((source, target, protocol, number))
            if any(permits(text, protocol, number) for text in connections):
                theirs.add((source, target, protocol, number))
    assert ours == theirs
