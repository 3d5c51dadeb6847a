"""--live, and `krmfn check`."""

import shutil

import pytest

from krmfn.kube import openapi, schema
from krmfn.live.client import Client
from support import config, krmfn, member, stream, thing, workload, write
from support.git import review, start

pytestmark = pytest.mark.programs


@pytest.fixture
def running(live, name):
    """A repo with one member, in whose namespace six pods run."""
    write(f"members/{name}/member.yaml", member(name))
    assert krmfn("apply", ".", "--wait").code == 0
    live.create(workload(namespace=name, replicas=6))
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    live.create(thing("PersistentVolumeClaim", "orders", name, spec=claim))
    live.wait_for(lambda: live.get("Deployment", "fill", name)["status"].get("replicas") == 6)
    return live


def test_simulate_counts_what_runs_but_not_what_is_replaced(running, name):
    def simulated(app):
        return krmfn("simulate", "--live", "--format=json", "-n", name, stdin=stream(app)).json

    assert simulated(workload(name="more", replicas=5))["objects"][0]["admitted"] == 2
    assert simulated(workload(replicas=12))["objects"][0]["admitted"] == 8
    (quota,) = simulated(thing("ConfigMap"))["quotas"]
    assert quota["used"] == running.get("ResourceQuota", "member", name)["status"]["used"]


def test_review_shows_a_quota_below_what_runs_and_what_a_deletion_destroys(running, name):
    start()
    write(f"members/{name}/member.yaml", member(name, quota={"limits.cpu": "1", "pods": "7"}))
    below = [
        one["text"]
        for one in review("--live").json["effects"]
        if one["rule"] == "quota-below-usage"
    ]
    assert below == ["limits.cpu of 1 is below the 1500m in use now"]
    shutil.rmtree("members")
    assert "1 PersistentVolumeClaim (orders), 6 Pod" in review("--live", form="terminal").out


def test_capacity_takes_the_nodes_that_take_pods(running, name):
    write("platform.yaml", config("Platform", capacity={"cpu": "100"}))
    status = {"allocatable": {"cpu": "400m", "memory": "8Gi"}}
    nodes = [thing("Node", f"{name}-{number}", status=status) for number in range(2)]
    nodes.append(thing("Node", f"{name}-off", status=status, spec={"unschedulable": True}))
    try:
        for node in nodes:
            running.create(node)
        done = krmfn("capacity", "--live", "--format=json")
    finally:
        running.kubectl("delete", "nodes", "--all")
    assert (done.code, done.json["allocatable"]) == (1, {"cpu": "800m", "memory": "16Gi"})
    assert done.json["members"][0]["used"]["pods"] == "6"


def test_the_bundled_schema_is_what_the_server_says(live):
    client = Client()
    custom = client.all_of("apiextensions.k8s.io/v1", "CustomResourceDefinition")
    made = openapi.snapshot(client.get, {one.at("spec", "group").text for one in custom})
    assert made["types"] == schema.BUNDLED.structs


def test_check_finds_what_is_missing_changed_or_added(running, name):
    def errors():
        return [rule for rule in krmfn("check").rules if rule.startswith("error")]

    assert errors() == []
    running.kubectl(
        "patch", "quota", "member", "-n", name, "-p", '{"spec": {"hard": {"pods": "99"}}}'
    )
    assert (errors(), "/spec/hard/pods" in krmfn("check").err) == (["error member-drifted"], True)
    krmfn("apply", ".", "--force-conflicts")
    running.create(thing("NetworkPolicy", "open", name, spec={"podSelector": {}, "ingress": [{}]}))
    running.kubectl("delete", "limitrange", "member", "-n", name)
    assert errors() == ["error ingress-opened", "error member-missing"]
    shutil.rmtree(f"members/{name}")
    assert f"the repo has no member {name}" in krmfn("check").err
