"""An object gets the API server's defaults, and exactly the empty fields that Go writes."""

import copy
import json
from random import Random

import pytest

from krmfn.core.data import dig, put
from krmfn.kube import versions
from krmfn.kube.api import KubeAPI
from krmfn.kube.defaults import assigned, created, defaulted, stored
from krmfn.kube.resource import Resource
from krmfn.kube.schema import Schema
from support import damage, thing, workload
from support.sound_workloads import sound
from support.valid_objects import seeds

APIS = {version: KubeAPI(schema=Schema(version)) for version in versions.BUNDLED}
CONTAINER = ("spec", "template", "spec", "containers", 0)


def after(step, manifest, *path, version="1.34"):
    return dig(step(Resource(manifest), APIS[version]), *path)


def pod(container=None, **spec):
    containers = [{"name": "app", "image": "a", **(container or {})}]
    return thing("Pod", spec={"containers": containers, **spec})


def test_a_deployment_in_full():
    container = {
        "name": "app",
        "image": "a",
        "imagePullPolicy": "Always",
        "resources": {},
        "terminationMessagePath": "/dev/termination-log",
        "terminationMessagePolicy": "File",
    }
    template = {
        "containers": [container],
        "dnsPolicy": "ClusterFirst",
        "restartPolicy": "Always",
        "schedulerName": "default-scheduler",
        "securityContext": {},
        "terminationGracePeriodSeconds": 30,
    }
    rolling = {"maxSurge": "25%", "maxUnavailable": "25%"}
    assert after(defaulted, workload(), "spec") == {
        "progressDeadlineSeconds": 600,
        "replicas": 1,
        "revisionHistoryLimit": 10,
        "selector": {"matchLabels": {"app": "fill"}},
        "strategy": {"type": "RollingUpdate", "rollingUpdate": rolling},
        "template": {"metadata": {"labels": {"app": "fill"}}, "spec": template},
    }


@pytest.mark.parametrize(
    ("image", "policy"),
    [
        ("shop:latest", "Always"),
        ("images.example:5000/shop", "Always"),
        ("shop:1", "IfNotPresent"),
        (f"shop@sha256:{'a' * 64}", "IfNotPresent"),
        ("Shop", "IfNotPresent"),
    ],
)
def test_the_pull_policy_follows_the_tag(image, policy):
    manifest = workload(container={"image": image})
    assert after(defaulted, manifest, *CONTAINER, "imagePullPolicy") == policy


def test_a_zero_stays_only_where_the_server_tells_it_from_none():
    spec = after(defaulted, workload(replicas=0, minReadySeconds=0, paused=False), "spec")
    assert {"replicas", "minReadySeconds", "paused"} & spec.keys() == {"replicas"}
    assert spec["replicas"] == 0


def test_limits_imply_requests_in_a_pod_but_not_in_a_template():
    container, limits = {"resources": {"limits": {"cpu": 0.5}}}, {"cpu": "500m"}
    in_pod = after(defaulted, pod(container), "spec", "containers", 0, "resources")
    in_template = after(defaulted, workload(container=container), *CONTAINER, "resources")
    assert (in_pod, in_template) == ({"limits": limits, "requests": limits}, {"limits": limits})


def test_a_job_has_defaults_that_its_template_has_not():
    assert after(defaulted, workload("Job"), "spec", "backoffLimit") == 6
    assert list(after(defaulted, workload("CronJob"), "spec", "jobTemplate", "spec")) == [
        "template"
    ]


def test_string_data_overrides_data():
    secret = thing("Secret", data={"a": "eA==", "b": "eA=="}, stringData={"a": "y"})
    assert after(defaulted, secret, "data") == {"a": "eQ==", "b": "eA=="}
    assert after(defaulted, secret, "stringData") is None


def test_an_older_server_writes_a_null_creation_time():
    found = [after(defaulted, workload(), "spec", "template", "metadata", version=v) for v in APIS]
    assert ["creationTimestamp" in metadata for metadata in found] == [True] * 4 + [False]


def test_a_field_is_kept_only_while_its_gate_is_on():
    found = [after(defaulted, pod(hostUsers=False), "spec", "hostUsers", version=v) for v in APIS]
    assert found == [None, None, None, False, False]


def test_a_new_pod_gets_an_account_with_its_token_and_tolerations():
    spec = after(created, pod(), "spec")
    assert spec["serviceAccountName"] == "default"
    assert spec["containers"][0]["volumeMounts"][0]["name"] == spec["volumes"][0]["name"]
    assert [entry["tolerationSeconds"] for entry in spec["tolerations"]] == [300, 300]


def test_what_only_a_cluster_can_choose_is_marked():
    ports = [{"port": 80}, {"port": 81, "nodePort": assigned.NODE_PORTS[0]}]
    service = thing("Service", spec={"type": "NodePort", "ports": ports})
    assert set(assigned.paths(after(created, service), service)) == {
        ("metadata", "creationTimestamp"),
        ("metadata", "uid"),
        ("spec", "clusterIP"),
        ("spec", "clusterIPs", 0),
        ("spec", "ports", 0, "nodePort"),
    }


def test_storage_forgets_an_empty_list():
    role = thing("Role", api_version="rbac.authorization.k8s.io/v1", rules=[])
    assert (after(defaulted, role)["rules"], after(stored, role)["rules"]) == ([], None)


def test_an_autoscaler_of_version_1_is_stored_with_a_target():
    spec = {"maxReplicas": 2, "scaleTargetRef": {"kind": "Deployment", "name": "a"}}
    autoscaler = thing("HorizontalPodAutoscaler", api_version="autoscaling/v1", spec=spec)
    assert after(stored, after(created, autoscaler), "spec", "targetCPUUtilizationPercentage") == 80


@pytest.mark.parametrize("version", APIS)
def test_any_input_gives_json_and_is_left_alone(version):
    api, random = APIS[version], Random(damage.SEED)
    manifests = [*seeds(api.schema), *sound(api)]
    for manifest in random.choices(manifests, k=1000):
        path = random.choice(list(damage.paths(manifest)))
        given = put(manifest, path, random.choice([None, 1, "", "a", True, [], [None], {}]))
        untouched = copy.deepcopy(given)
        json.dumps(stored(Resource(created(Resource(given), api)), api))
        assert given == untouched
