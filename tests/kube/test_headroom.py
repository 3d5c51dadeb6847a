import pytest

from krmfn.kube.admission import headroom
from krmfn.kube.admission.simulation import Simulation
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from support import claim, thing, workload

EPHEMERAL = {"name": "tmp", "ephemeral": {"volumeClaimTemplate": {"spec": claim()["spec"]}}}
RESTRICTED = {"labels": {"pod-security.kubernetes.io/enforce": "restricted"}}
MAX_CPU = {"limits": [{"type": "Container", "max": {"cpu": "1"}}]}
AUTOSCALER = {
    "maxReplicas": 9,
    "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "fill"},
}


def quota(hard):
    return thing("ResourceQuota", spec={"hard": hard})


def simulate(*items):
    return Simulation(list(map(Resource, items)), KubeAPI())


@pytest.mark.parametrize(
    ("items", "rule", "excess"),
    [
        ([quota({"pods": 2}), workload(replicas=5)], "not-admitted", ("quota", 3)),
        ([quota({"pods": 2}), workload(replicas=3)], "not-admitted", ("quota", 1)),
        ([quota({"requests.storage": "1Gi"}), claim()], "not-admitted", ("quota", 1)),
        ([quota({"cpu": 1}), workload(replicas=2)], "not-admitted", ("unspecified resources", 2)),
        (
            [
                thing("LimitRange", spec=MAX_CPU),
                workload(container={"resources": {"limits": {"cpu": 2}}}),
            ],
            "not-admitted",
            ("limit range", 1),
        ),
        (
            [thing("Namespace", "default", metadata=RESTRICTED), workload(replicas=4)],
            "not-admitted",
            ("pod security", 4),
        ),
        ([workload(pod={"serviceAccountName": "b"})], "not-admitted", ("missing object", 1)),
        ([workload(replicas=-1)], "not-admitted", ("invalid", 1)),
        ([quota({"pods": 2}), workload(replicas=2)], "cannot-roll", ("quota", 1)),
        ([quota({"count/replicasets.apps": 1}), workload()], "cannot-roll", ("quota", 1)),
        ([quota({"pods": 1}), workload("CronJob", parallelism=3)], "no-headroom", ("quota", 2)),
        ([quota({"pods": 0}), workload("DaemonSet")], "no-headroom", ("quota", 1)),
        (
            [
                quota({"persistentvolumeclaims": 1}),
                workload(replicas=4, pod={"volumes": [EPHEMERAL]}),
            ],
            "no-headroom",
            ("quota", 3),
        ),
        (
            [
                quota({"pods": 4}),
                workload(),
                thing("HorizontalPodAutoscaler", api_version="autoscaling/v2", spec=AUTOSCALER),
            ],
            "no-headroom",
            ("quota", 5),
        ),
    ],
)
def test_a_finding_says_why_and_how_many_do_not_fit(items, rule, excess):
    (finding,) = headroom.findings(simulate(*items))
    assert (finding.rule.id, finding.excess) == (rule, excess)


def test_a_larger_quota_is_suggested_only_if_one_is_exceeded():
    needed = headroom.smallest_quotas(simulate(quota({"pods": 2}), workload(replicas=5)))
    assert str(needed["default", "a"]["pods"]) == "5"
    assert not headroom.smallest_quotas(simulate(quota({"cpu": 1}), workload()))
