"""A resource that has a capacity, and that a member's quota does not limit."""

import pytest

from krmfn.kube.pods import as_strings
from krmfn.kube.resource import Resource
from krmfn.tenancy import demand
from support import claim, config, database, krmfn, member, thing, workload, write
from support.git import review, start

GPU = "nvidia.com/gpu"
KEY = f"requests.{GPU}"


def training(gpus, kind="Deployment", **spec):
    return workload(kind, "train", container={"resources": {"limits": {GPU: gpus}}}, **spec)


def scaler(most):
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "train"}
    spec = {"scaleTargetRef": target, "maxReplicas": most}
    return thing("HorizontalPodAutoscaler", api_version="autoscaling/v2", spec=spec)


def ephemeral(size):
    template = {"spec": claim(size=size)["spec"]}
    return {"volumes": [{"name": "tmp", "ephemeral": {"volumeClaimTemplate": template}}]}


DEFAULT_GPU = thing("LimitRange", spec={"limits": [{"type": "Container", "default": {GPU: 1}}]})
WORKERS = [training(2, replicas=3)["spec"], training(4)["spec"]]
ROLLOUT = training(1, replicas=3) | {"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout"}


@pytest.mark.parametrize(
    ("objects", "key", "amount"),
    [
        ([training(8, replicas=4)], KEY, "32"),
        ([training(8, replicas=0)], KEY, None),
        ([training(2), scaler(5)], KEY, "10"),
        ([training(2, "CronJob", parallelism=3)], KEY, "6"),
        ([thing("Pod", spec=training(2)["spec"]["template"]["spec"])], KEY, "2"),
        ([ROLLOUT], KEY, "3"),
        (
            [thing("RayCluster", api_version="ray.io/v1", spec={"workerGroupSpecs": WORKERS})],
            KEY,
            "10",
        ),
        ([workload(replicas=2), DEFAULT_GPU], KEY, "2"),
        ([claim(size="1Gi"), database(replicas=3)], "requests.storage", "16Gi"),
        ([workload(replicas=2, pod=ephemeral("2Gi"))], "requests.storage", "4Gi"),
        (
            [claim(storageClassName="ssd")],
            "ssd.storageclass.storage.k8s.io/requests.storage",
            "5Gi",
        ),
        ([thing("Service", spec={"type": "LoadBalancer"})], "services.loadbalancers", "1"),
        ([training("many", replicas="x"), thing("Deployment", spec={"template": [1]})], KEY, None),
    ],
)
def test_what_manifests_ask_for(objects, key, amount):
    assert as_strings(demand.of(list(map(Resource, objects)))).get(key) == amount


@pytest.fixture
def gpus():
    write("platform.yaml", config("Platform", capacity={"cpu": "8", GPU: "4", "storage": "20Gi"}))
    write("members/shop/member.yaml", member("shop"))
    write("members/ml/member.yaml", member("ml", quota={KEY: "2"}))


@pytest.mark.programs
@pytest.mark.parametrize(
    ("name", "item", "verdict"),
    [
        ("shop", workload(), "accept"),
        ("shop", claim(), "accept"),
        ("shop", training(2), "accept"),
        ("ml", training(1), "accept"),
        ("shop", training(3), "attention"),
        ("shop", claim(size="21Gi"), "attention"),
    ],
)
def test_a_review_counts_the_manifests_beside_the_others_quotas(gpus, name, item, verdict):
    start()
    write(f"members/{name}/app.yaml", item)
    done = review()
    assert done.json["verdict"] == verdict
    assert done.rules == (["warning capacity-not-guarded"] if verdict == "attention" else [])
    if name == "shop" and item == training(2):
        assert f"{KEY} 2 → 4 of 4 (100%)" in [effect["text"] for effect in done.json["effects"]]


@pytest.mark.programs
def test_an_old_excess_spoils_only_a_change_that_adds_to_it(gpus):
    write("members/shop/app.yaml", training(3))
    start()
    write("members/ml/app.yaml", training(1))
    assert review().json["verdict"] == "accept"
    write("members/ml/member.yaml", member("ml", quota={KEY: "3"}))
    assert "6 of requests.nvidia.com/gpu, above the capacity of 4; shop asks for 3" in review().err


def test_a_scoped_quota_does_not_limit_the_other_pods(gpus):
    scoped = thing("ResourceQuota", spec={"hard": {KEY: "1"}, "scopes": ["Terminating"]})
    write("members/shop/app.yaml", [scoped, training(8)])
    assert "add up to 10 of requests.nvidia.com/gpu" in krmfn("build").err


def test_capacity_shows_a_resource_that_no_quota_has(gpus):
    write("members/shop/app.yaml", claim(size="30Gi"))
    write("members/ml/member.yaml", member("ml", quota={"persistentvolumeclaims": "0"}))
    done = krmfn("capacity")
    assert ("30Gi of 20Gi" in done.out, "0 of 4" in done.out) == (True, True)
    assert "the sum of requests.storage counts only the manifests of shop, whose" in done.err
    assert f"the sum of {KEY} leaves out ml, shop, whose use has no limit" in done.err
    assert "warning capacity-not-guarded" in done.rules
    data = krmfn("capacity", "--format", "json").json
    assert data["members"][1]["unguarded"] == {"requests.storage": "30Gi"}
    assert "requests.storage" not in data["totals"]
