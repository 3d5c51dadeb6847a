from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from krmfn.kube import versions
from krmfn.kube.admission.policy_evaluator import PolicyEvaluator
from krmfn.kube.admission.simulation import Simulation
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.defaults import defaulted
from krmfn.kube.resource import Resource
from krmfn.kube.schema import Schema
from support import thing, workload
from support.damage import DEFINITION

VERSION = KubeAPI().version
CRON_JOB = Resource(workload("CronJob", namespace="shop"))
QUOTA = Resource(thing("ResourceQuota", "q", "shop", spec={"hard": {"count/cronjobs.batch": "5"}}))
OBJECTS = [
    QUOTA,
    CRON_JOB,
    Resource(workload(name="new-field", namespace="shop", pod={"hostUsers": False})),
    Resource(workload(name="new-value", namespace="shop", pod={"dnsPolicy": "Default"})),
]
EXPECTED = {
    VERSION: {
        "rules": [],
        "admitted": [1, 1, 1, 1],
        "used": ["count/cronjobs.batch"],
        "concurrencyPolicy": "Allow",
    },
    "1.20": {
        "rules": ["quota-key-limits-nothing", "unserved-kind", "unknown-field", "invalid-value"],
        "admitted": [1, 0, 0, 0],
        "used": [],
        "concurrencyPolicy": None,
    },
}


def api_of(version):
    """A fresh API. The older one lacks a kind, a field and an enum value."""
    snapshot = dict(versions.load(VERSION))
    if version != VERSION:
        snapshot["version"] = f"{version}.0"
        del snapshot["kinds"]["batch/v1 CronJob"]
        del snapshot["types"]["core.v1.PodSpec"]["hostUsers"]
        snapshot["enums"]["core.v1.PodSpec"]["dnsPolicy"].remove("Default")
    return KubeAPI(schema=Schema(snapshot))


def evaluate(api):
    simulation = Simulation(OBJECTS, api)
    return {
        "rules": [finding.rule.id for item in OBJECTS for finding in objects.check(item, api)],
        "admitted": [outcome.admitted for outcome in simulation.outcomes],
        "used": list(simulation.cluster.namespace("shop").ledger.accounts["q"].used),
        "concurrencyPolicy": defaulted(CRON_JOB, api)["spec"].get("concurrencyPolicy"),
    }


def crd(**spec):
    return Resource(DEFINITION | {"spec": DEFINITION["spec"] | spec})


def workbench(**spec):
    return Resource(thing("Workbench", api_version="example.com/v1", spec=spec))


@pytest.mark.parametrize("order", [(VERSION, "1.20"), ("1.20", VERSION)])
def test_two_versions_give_their_own_results_in_either_order(order):
    apis = [api_of(version) for version in order]
    assert [evaluate(api) for api in apis * 2] == [EXPECTED[version] for version in order * 2]
    assert evaluate(KubeAPI()) == EXPECTED[VERSION]


def test_two_versions_give_their_own_results_on_two_threads():
    barrier = Barrier(2)

    def repeat(version):
        api = api_of(version)
        barrier.wait()
        return [evaluate(api) for _ in range(50)]

    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(repeat, EXPECTED))
    assert results == [[expected] * 50 for expected in EXPECTED.values()]


def test_a_finding_names_the_version_of_its_api():
    (finding,) = objects.check(CRON_JOB, api_of("1.20"))
    assert finding.message.startswith("Kubernetes 1.20 does not serve CronJob")


def test_adding_crds_keeps_the_version_and_leaves_the_original_alone():
    api = api_of("1.20")
    extended = api.with_crds([*OBJECTS, crd()])
    assert api.with_crds(OBJECTS) is api
    assert (extended.version, len(extended.crds), api.crds) == ("1.20", 1, [])
    assert (extended.plural(workbench()), api.plural(workbench())) == ("workbenches", None)
    assert (extended.is_namespaced(workbench()), api.is_namespaced(workbench())) == (True, None)


def test_a_later_crd_replaces_an_earlier_one_of_the_same_kind():
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    strict = KubeAPI([crd()])
    assert objects.check(workbench(size=0), strict)
    lax = strict.with_crds(
        [crd(scope="Cluster", versions=[{"name": "v1", "served": True, "schema": schema}])]
    )
    assert not objects.check(workbench(size=0), lax)
    assert not PolicyEvaluator(lax).request(workbench()).is_namespaced
    assert objects.check(workbench(size=0), strict)
