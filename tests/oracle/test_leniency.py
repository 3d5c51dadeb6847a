"""An object that was stored under looser rules can be updated exactly if the server allows it."""

import os
from collections import Counter
from random import Random

import pytest

from krmfn.core.data import dig, drop, put
from krmfn.core.findings import has_errors
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource
from krmfn.kube.schema import Schema
from support import damage, thing

pytestmark = pytest.mark.programs

COUNT = int(os.environ.get("KRMFN_TEST_MANIFESTS", "1500")) // 75
SELECTOR = {"matchExpressions": [{"key": "a", "operator": "In", "values": ["b"]}]}
NAMED = {
    f"{manifest['kind']} {Resource(manifest).name}": manifest
    for manifest in damage.manifests("sound-kinds.yaml")
} | {
    "PodDisruptionBudget a": thing(
        "PodDisruptionBudget", api_version="policy/v1", spec={"selector": SELECTOR}
    ),
    "CSIStorageCapacity a": thing(
        "CSIStorageCapacity",
        api_version="storage.k8s.io/v1",
        storageClassName="a",
        nodeTopology=SELECTOR,
    ),
}
# For each sound object, the parts that get damaged.
PARTS = {
    "CSIStorageCapacity a": ["nodeTopology"],
    "CertificateSigningRequest Any Name": ["spec.usages."],
    "ClusterRole example:monitor": ["aggregationRule", "rules"],
    "EndpointSlice four": ["endpoints", "ports"],
    "Endpoints outside": ["subsets"],
    "Ingress shop": ["spec"],
    "Namespace team": ["metadata.labels."],
    "NetworkPolicy shop": ["spec"],
    "PodDisruptionBudget a": ["spec"],
    "PriorityClass high": ["value", "preemptionPolicy"],
}
IMMUTABLE = ("CSIStorageCapacity a", "CertificateSigningRequest Any Name", "PriorityClass high")
VERSION = ("metadata", "resourceVersion")
UNREADABLE = {"field-type", "unknown-field"}


def broken(sound, parts, random, api):
    """The object with damage in one of the parts, which the server could still read."""
    starts = tuple(f"{sound['kind']} {part}" for part in parts)
    while True:
        label, item = damage.damaged(random, [sound])
        if label.startswith(starts):
            broken_rules = {error.rule.id for error in damage.errors(item, api)}
            if broken_rules and broken_rules.isdisjoint(UNREADABLE):
                return label, item


def updates(server, name, random, api):
    """Yields a description, both objects, and the server's answer."""
    is_created, stored = server.create(put(NAMED[name], ("metadata", "name"), "lenient"))
    assert is_created, stored
    key, path = server.etcd_key(stored), f"{server.collection(stored)}/lenient"
    sound = drop(drop(stored, ("metadata", "managedFields")), VERSION)
    for _ in range(COUNT):
        first, item = broken(sound, PARTS[name], random, api)
        server.plant(key, item)
        old = server.request("GET", path)[1]
        changes = [("kept", put(old, ("metadata", "annotations", "touched"), "yes"))]
        if name not in IMMUTABLE:
            changes.append(broken(sound, PARTS[name], random, api))
        for then, change in changes:
            new = put(change, VERSION, dig(old, *VERSION))
            yield (
                f"{first}, then {then}",
                old,
                new,
                server.request("PUT", f"{path}?dryRun=All", new),
            )
    server.plant(key, sound)
    server.request("DELETE", path)


@pytest.mark.parametrize("version", ["1.32", "1.34"])
def test_both_forgive_the_same_damage(api_servers, version):
    server, api = api_servers(version), KubeAPI(schema=Schema(version))
    random, verdicts, differences = Random(damage.SEED), Counter(), []
    for name in PARTS:
        for label, old, new, (status, answer) in updates(server, name, random, api):
            verdicts[status < 300] += 1
            if (status < 300) == has_errors(objects.check(Resource(new), api, old=Resource(old))):
                differences.append(f"{label}: {answer.get('message', 'accepted')}"[:300])
    print(verdicts)
    assert min(verdicts[True], verdicts[False]) > COUNT
    assert not differences, "\n".join(differences)
