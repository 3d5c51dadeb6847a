"""Pods, workloads and storage are checked as each version's API server checks them."""

from random import Random

import pytest

from krmfn.core.data import put
from krmfn.kube import versions
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource
from krmfn.kube.schema import Schema
from support import damage, thing, workload
from support.sound_workloads import sound

APIS = {version: KubeAPI(schema=Schema(version)) for version in versions.BUNDLED}
APP_ARMOR = "container.apparmor.security.beta.kubernetes.io/app"
HOST_PROCESS = {"securityContext": {"windowsOptions": {"hostProcess": True}}}
SCALE_IO = {"gateway": "https://a.invalid", "system": "a", "volumeName": "a"}


def found(manifest, version="1.34", old=None):
    findings = objects.check(Resource(manifest), APIS[version], old=old and Resource(old))
    return [(finding.severity, finding.message) for finding in findings]


def annotated(value):
    return put(workload(), ("spec", "template", "metadata", "annotations", APP_ARMOR), value)


def with_volume(**source):
    return workload(pod={"volumes": [{"name": "data", **source}]})


def pinned(value):
    term = {"matchExpressions": [{"key": "zone", "operator": "In", "values": [value]}]}
    needed = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}
    return workload(pod={"affinity": {"nodeAffinity": needed}})


def autoscaler(metrics):
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "a"}
    spec = {"maxReplicas": 2, "scaleTargetRef": target}
    manifest = thing("HorizontalPodAutoscaler", api_version="autoscaling/v1", spec=spec)
    key = "autoscaling.alpha.kubernetes.io/metrics"
    return put(manifest, ("metadata", "annotations", key), metrics)


@pytest.mark.parametrize(
    ("good", "bad", "ending"),
    [
        (annotated("runtime/default"), annotated("default"), 'profile name: "default"'),
        (
            workload(container=HOST_PROCESS, pod={"hostNetwork": True}),
            workload(container=HOST_PROCESS),
            "hostNetwork must be true if pod contains any hostProcess containers",
        ),
        (
            with_volume(scaleIO=SCALE_IO),
            with_volume(scaleIO=SCALE_IO | {"gateway": ""}),
            "scaleIO.gateway: Required value",
        ),
        (
            autoscaler("not JSON, and so ignored"),
            autoscaler('[{"type": "Pods"}]'),
            "must populate information for the given metric source",
        ),
    ],
    ids=["apparmor", "host-process", "volume", "autoscaler"],
)
def test_a_fault_is_told_in_the_servers_words(good, bad, ending):
    ((severity, message),) = found(bad)
    assert (found(good), severity, message[-len(ending) :]) == ([], "error", ending)


def test_a_stateful_set_whose_pods_will_be_refused_is_a_warning_where_it_is_stored():
    manifest = workload("StatefulSet", container={"name": "App"})
    ((older, message),), ((newer, _),) = found(manifest, "1.33"), found(manifest)
    assert (older, newer) == ("warning", "error")
    assert message.startswith("Kubernetes 1.33 stores the StatefulSet, but refuses its pods")


def test_an_update_may_keep_a_fault_that_an_older_server_let_in():
    assert found(pinned("a b"), "1.32") == found(pinned("c d"), old=pinned("a b")) == []
    assert [severity for severity, _ in found(pinned("a b"), old=pinned("a"))] == ["error"]


def test_an_update_skips_what_only_a_new_pod_may_not_have():
    container = {"name": "app", "image": "a"}
    spec = {"containers": [container], "ephemeralContainers": [container | {"name": "debug"}]}
    pod = thing("Pod", spec=spec)
    assert found(pod) == [("error", "spec.ephemeralContainers: Forbidden: cannot be set on create")]
    assert found(pod, old=pod) == []


@pytest.mark.parametrize("version", APIS)
def test_any_damage_gives_findings_and_no_exception(version):
    random, manifests, refused = Random(damage.SEED), sound(APIS[version]), 0
    for _ in range(600):
        old = new = random.choices(manifests, [len(str(one)) for one in manifests])[0]
        for _ in range(3):
            path = random.choice(list(damage.paths(new)))
            new = put(new, path, random.choice([None, 0, -1, "", "é/", [], [None], [{}], {}]))
        refused += bool(found(new, version, random.choice([None, old, new])))
    assert refused > 300
