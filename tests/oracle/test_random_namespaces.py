"""The model admits what a real control plane admits, and gives the same reasons."""

import os
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from krmfn.kube import pods
from krmfn.kube.admission.simulation import GUARDS, Simulation
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from support import stream
from support.namespaces import CLASSES, Maker
from support.recording import record

pytestmark = pytest.mark.programs

COUNT = int(os.environ.get("KRMFN_TEST_NAMESPACES", "60"))
SEED = int(os.environ.get("KRMFN_TEST_SEED", "1"))


def predict(objects):
    simulation = Simulation([Resource(item) for item in (*CLASSES, *objects)], KubeAPI())
    outcomes = [
        outcome
        for outcome in simulation.outcomes[len(CLASSES) :]
        if outcome.resource.kind not in GUARDS
    ]
    (namespace,) = simulation.cluster.namespaces.values()
    used = [pods.as_strings(account.used) for account in namespace.ledger.accounts.values()]
    return [(outcome.admitted, outcome.message) for outcome in outcomes], used


def unordered(result):
    """The server lists a container's errors in the order of a hash map."""
    outcomes, used = result
    return [
        (count, message and sorted(re.split(r", (?=spec\.)", message.strip("[]"))))
        for count, message in outcomes
    ], used


def test_both_admit_the_same(cluster):
    for item in CLASSES:
        cluster.create(item)

    def compare(index):
        """A controller may be slow or may race with itself, so a difference is recorded again."""
        for attempt, patience in enumerate((0.4, 1.5, 4)):
            objects = Maker(
                random.Random(f"{SEED}-{index}"), f"random-{SEED}-{index}-{attempt}"
            ).objects()
            ours, theirs = predict(objects), record(cluster, objects, patience)
            if unordered(ours) == unordered(theirs):
                return ours[0], None
        pairs = zip((*ours[0], ours[1]), (*theirs[0], theirs[1]), strict=True)
        lines = (
            f"o{at}\n  krmfn:  {one}\n  server: {other}"
            for at, (one, other) in enumerate(pairs)
            if one != other
        )
        return ours[0], "\n".join([*lines, stream(objects)])

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(compare, range(COUNT)))
    messages = [message for outcomes, _ in results for _, message in outcomes]
    differences = [difference for _, difference in results if difference]
    print(
        f"{COUNT} namespaces, {len(messages)} objects, {sum(map(bool, messages))} refused, "
        f"{len(differences)} differ"
    )
    assert any(messages)
    assert not all(messages)
    assert not differences, "\n=====\n".join(differences)
