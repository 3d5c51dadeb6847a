"""Each bundled version of Kubernetes gives its own verdicts."""

import json

import pytest

from krmfn.core.findings import has_errors
from krmfn.kube import versions
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.resource import Resource
from krmfn.kube.schema import Schema
from support import CASES, thing, workload

APIS = {version: KubeAPI(schema=Schema(version)) for version in versions.BUNDLED}
RECORDED = list(map(json.loads, (CASES / "versions.jsonl").read_text().splitlines()))


def check(manifest, version):
    return objects.check(Resource(manifest), APIS[version])


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: case["name"])
def test_the_verdicts_are_the_recorded_ones(case):
    found = {version: not has_errors(check(case["object"], version)) for version in APIS}
    assert found == case["valid"]


@pytest.mark.parametrize(
    ("version", "api_version", "kind", "ending", "fix"),
    [
        ("1.34", "batch/v1beta1", "CronJob", "removed in 1.25", "use apiVersion batch/v1"),
        ("1.30", "extensions/v1beta1", "Ingress", "in 1.22", "use apiVersion networking.k8s.io/v1"),
        ("1.31", "autoscaling/v2beta2", "HorizontalPodAutoscaler", "1.26", "autoscaling/v2"),
        ("1.34", "policy/v1beta1", "PodSecurityPolicy", "in 1.25", "the Namespace's labels"),
        ("1.32", "flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema", "1.32", "k8s.io/v1"),
        ("1.30", "networking.k8s.io/v1", "ServiceCIDR", "served from 1.33", "if it is newer"),
        ("1.33", "resource.k8s.io/v1", "DeviceClass", "served from 1.34", "if it is newer"),
    ],
)
def test_a_kind_that_is_not_served_comes_with_its_history(version, api_version, kind, ending, fix):
    (finding,) = check(thing(kind, api_version=api_version), version)
    assert (finding.rule.id, finding.severity) == ("unserved-kind", "error")
    assert (finding.message[-len(ending) :], finding.fix[-len(fix) :]) == (ending, fix)


def test_a_deprecated_kind_is_named_with_its_replacement():
    old = "flowcontrol.apiserver.k8s.io/v1beta3"
    level = thing("PriorityLevelConfiguration", api_version=old)
    level["spec"] = {"type": "Limited", "limited": {"limitResponse": {"type": "Reject"}}}
    (finding,) = check(level, "1.31")
    assert (finding.rule.id, finding.severity) == ("deprecated-api", "warning")
    assert finding.message.endswith("1.32; use apiVersion flowcontrol.apiserver.k8s.io/v1")
    assert check(thing("Endpoints"), "1.32") == []
    assert "EndpointSlice" in check(thing("Endpoints"), "1.33")[0].message


def test_a_field_is_unknown_then_dropped_then_checked():
    wrong = workload(pod={"resources": {"requests": {"cpu": "2"}, "limits": {"cpu": "1"}}})
    found = [{finding.rule.id for finding in check(wrong, version)} for version in APIS]
    unknown, dropped = {"unknown-field"}, {"field-dropped"}
    assert found == [unknown, unknown, dropped, dropped, {"invalid-value"}]


def test_a_dropped_field_must_still_have_its_type():
    findings = check(workload(pod={"hostUsers": "no"}), "1.30")
    assert sorted(finding.rule.id for finding in findings) == ["field-dropped", "field-type"]


def test_an_image_volume_is_dropped_with_its_mounts():
    volume, mount = {"name": "model", "image": {}}, {"name": "model", "mountPath": "/model"}
    manifest = workload(container={"volumeMounts": [mount]}, pod={"volumes": [volume]})
    assert [finding.rule.id for finding in check(manifest, "1.34")] == ["field-dropped"]


@pytest.mark.parametrize(
    ("ports", "expected"),
    [
        ([{"containerPort": 80}, {"containerPort": 80, "protocol": "TCP"}], ["duplicate-entry"]),
        ([{"containerPort": 53}, {"containerPort": 53, "protocol": "UDP"}], []),
    ],
)
def test_two_entries_with_one_key_get_a_warning(ports, expected):
    findings = check(workload(container={"ports": ports}), "1.34")
    assert [finding.rule.id for finding in findings] == expected


def test_a_field_of_a_later_version_is_unknown_whatever_it_holds():
    endpoint = {"addresses": ["192.0.2.1"], "hints": {"forNodes": True}}
    item = thing("EndpointSlice", api_version="discovery.k8s.io/v1", addressType="IPv4")
    findings = check(item | {"endpoints": [endpoint]}, "1.30")
    assert [finding.rule.id for finding in findings] == ["unknown-field"]
