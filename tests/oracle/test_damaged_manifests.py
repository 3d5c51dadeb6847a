"""An error means that the API server would refuse, and nothing else does."""

import os
import random

import pytest

from krmfn.core.findings import has_errors
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource
from support import thing
from support.damage import DEFINITION, SOUND, damaged

pytestmark = pytest.mark.programs

COUNT = int(os.environ.get("KRMFN_TEST_MANIFESTS", "1500"))
SEED = int(os.environ.get("KRMFN_TEST_SEED", "1"))
API = KubeAPI([Resource(DEFINITION)])
# The server refuses these for what is in the cluster, which is the business of `simulate`.
ADMISSION = ("error looking up service account", "no PriorityClass", "pod rejected", 'namespaces "')


@pytest.fixture(scope="module")
def server(cluster):
    cluster.create(DEFINITION)
    cluster.wait_for(lambda: cluster.create(SOUND[-1], dry_run=True)[0])
    return cluster


def errors(manifest):
    findings = objects.check(Resource(manifest), API)
    return [finding.message for finding in findings if has_errors([finding])]


@pytest.mark.parametrize("manifest", SOUND, ids=lambda manifest: manifest["kind"])
def test_both_take_the_sound_manifest(server, manifest):
    accepted, answer = server.create(manifest, dry_run=True)
    assert (accepted, errors(manifest)) == (True, []), answer


def test_both_refuse_the_same_damage(server):
    generator, differences, verdicts = random.Random(SEED), {}, []
    for _ in range(COUNT):
        damage, manifest = damaged(generator)
        accepted, answer = server.create(manifest, dry_run=True)
        if any(reason in answer.get("message", "") for reason in ADMISSION):
            continue
        if damage == "Service spec.ports.0.nodePort = '-1'":
            accepted, answer = server.create(manifest)  # A dry run allocates no node port.
        verdicts.append(accepted)
        if accepted == bool(ours := errors(manifest)):
            differences[damage] = f"krmfn: {ours[0]}" if ours else f"server: {answer['message']}"
    print(f"{len(verdicts)} manifests, {verdicts.count(False)} refused, {len(differences)} differ")
    assert set(verdicts) == {True, False}
    assert not differences, "\n".join(
        f"{key}\n    {text[:260]}" for key, text in sorted(differences.items())
    )


@pytest.mark.parametrize("number", [-1, 70000])
def test_a_node_port_that_no_range_can_hold(server, number):
    spec = {"type": "NodePort", "ports": [{"port": 80, "nodePort": number}]}
    manifest = thing("Service", "no-such-port", spec=spec)
    assert (server.create(manifest)[0], len(errors(manifest))) == (False, 1)
