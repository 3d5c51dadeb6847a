"""What an update tells the user: the line and the fix, and what only the cluster knows."""

import pytest
import yaml

from krmfn.core.data import put
from krmfn.kube import updates
from krmfn.kube.api import BUNDLED_API, KubeAPI
from krmfn.kube.resource import Resource
from krmfn.kube.schema import Schema
from krmfn.kube.state import ClusterState
from support import CASES, claim, krmfn, thing, workload, write

IMAGE = ("spec", "template", "spec", "containers", 0, "image")
ENV = (*IMAGE[:-1], "env")
CUSTOM = KubeAPI(map(Resource, yaml.safe_load_all((CASES / "updates-crds.yaml").read_text())))


def apply(old, new, api=BUNDLED_API, **options):
    return updates.apply(Resource(new), Resource(old), api, **options)


def outcome(old, new, api=BUNDLED_API, **options):
    return [f"{one.severity} {one.rule.id}" for one in apply(old, new, api, **options).findings]


def service(**spec):
    return thing("Service", spec={"ports": [{"port": 80}], **spec})


def test_a_refusal_is_at_the_field_that_changed_and_names_its_old_value():
    job = put(workload("Job"), IMAGE, "report:1")
    write("old.yaml", job)
    lines = write("new.yaml", put(job, IMAGE, "report:2")).read_text().splitlines()
    done = krmfn("validate", "new.yaml", "--before", "old.yaml")
    assert "report:2" in lines[int(done.err.split(":")[1]) - 1]
    assert 'keep spec.template.spec.containers[0].image at "report:1"' in done.err


def test_the_fix_for_a_default_is_to_leave_the_field_out():
    new = workload("StatefulSet", podManagementPolicy="Parallel")
    (finding,) = apply(workload("StatefulSet"), new).findings
    assert finding.fix.startswith("leave out spec.podManagementPolicy")


@pytest.mark.parametrize("key", ["data", "stringData"])
def test_neither_value_of_an_immutable_secret_is_shown(key):
    old, new = (thing("Secret", immutable=True, **{key: {"a": a}}) for a in ("b2xk", "bmV3"))
    (finding,) = apply(old, new).findings
    assert finding.message == "data: Forbidden: field is immutable when `immutable` is set"
    assert finding.fix.startswith("keep data.a as it was")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (claim(), claim(size="9Gi")),
        (claim(), claim(storageClassName="fast")),
        (claim(), claim(volumeName="disk")),
        (claim(), claim(volumeAttributesClassName="gold")),
        (service(), service(clusterIP="10.96.0.9")),
        (service(), service(ipFamilies=["IPv6"])),
        (service(clusterIP="None"), service(clusterIP="None", selector={"app": "a"})),
        (
            workload("Job", suspend=True),
            workload("Job", suspend=True, pod={"nodeSelector": {"a": "b"}}),
        ),
        (service(), put(service(), ("metadata", "resourceVersion"), "7")),
    ],
)
def test_what_the_cluster_decides_is_a_warning(old, new):
    assert set(outcome(old, new)) == {"warning needs-live-state"}


def test_only_a_single_stack_policy_releases_the_second_family():
    old = service(clusterIP="None")
    assert outcome(old, service(clusterIP="None", ipFamilies=["IPv4"])) == ["error update-refused"]
    assert outcome(old, service(clusterIP="None", ipFamilyPolicy="SingleStack")) == []


def test_an_external_name_cannot_gain_a_wrong_traffic_policy():
    old = service(type="ExternalName", externalName="db.example")
    assert outcome(service(), old) == []
    assert outcome(old, put(old, ("spec", "internalTrafficPolicy"), "")) == ["error invalid-value"]


def test_no_message_shows_a_stand_in():
    (finding,) = apply(service(), service(clusterIP="None")).findings
    assert finding.fix.startswith("leave out spec.clusterIP,")
    (finding,) = apply(service(ipFamilies=["IPv4"]), service(ipFamilies=["IPv6"])).findings
    assert (finding.severity, "10.96" in finding.message) == ("error", False)


@pytest.mark.parametrize(
    ("allows", "expected"), [(False, "error update-refused"), (True, "warning needs-live-state")]
)
def test_a_known_class_decides_whether_a_claim_can_grow(allows, expected):
    known = thing(
        "StorageClass", "fast", api_version="storage.k8s.io/v1", allowVolumeExpansion=allows
    )
    api = BUNDLED_API.with_state(ClusterState([Resource(known)]))
    old, new = (claim(size=size, storageClassName="fast") for size in ("5Gi", "9Gi"))
    assert outcome(old, new, api) == [expected]


def test_mending_an_object_that_was_never_valid_is_not_refused():
    broken = put(workload(), ("spec", "selector", "matchLabels"), {"app": "other"})
    assert outcome(broken, workload()) == ["warning needs-live-state"]
    assert outcome(broken, put(broken, IMAGE, "other:2")) == ["error invalid-value"]


def test_an_update_that_could_not_be_created_passes_with_a_remark():
    ports = [{"port": 80, "nodePort": 30080}]
    old, new = (service(type=kind, ports=ports) for kind in ("NodePort", "ClusterIP"))
    assert outcome(old, new) == ["info invalid-value"]


def test_an_unknown_field_is_refused_as_in_a_new_object():
    assert outcome(workload(), workload(replica=2)) == ["error unknown-field"]


def test_an_unknown_kind_is_not_judged():
    old, new = (thing("Lathe", api_version="example.com/v1", spec={"a": a}) for a in (1, 2))
    assert outcome(old, new) == ["warning unknown-kind"]


def test_entries_with_one_key_that_are_apart_break_kubectls_patch():
    def with_env(value):
        return put(workload(), ENV, [{"name": name, "value": value + name} for name in "ABA"])

    (finding,) = (
        one for one in apply(with_env("a"), with_env("b")).findings if one.severity == "error"
    )
    assert "The order in patch list doesn't match $setElementOrder list" in finding.message
    finding, *_ = apply(workload(), with_env("a"), server_side=True).findings
    assert finding.message.endswith('containers[0].env: duplicate entries for key [name="A"]')


@pytest.mark.parametrize(
    ("version", "expected"), [("1.30", ["error update-refused"]), ("1.34", [])]
)
def test_what_is_mutable_depends_on_the_version(version, expected):
    new = workload("StatefulSet", serviceName="db", revisionHistoryLimit=3)
    api = KubeAPI(schema=Schema(version))
    assert outcome(workload("StatefulSet", serviceName="db"), new, api) == expected


def test_an_unchanged_custom_object_is_sent_only_by_server_side_apply():
    queue = thing(
        "Queue", api_version="updates.example.com/v1", spec={"owner": "a", "revision": 500}
    )
    assert outcome(queue, queue, CUSTOM) == []
    assert outcome(queue, queue, CUSTOM, server_side=True) == ["error update-refused"]


def test_an_object_from_a_removed_version_is_still_there():
    old = put(
        workload(),
        ("spec", "selector", "matchExpressions"),
        [{"key": "a", "operator": "DoesNotExist"}],
    )
    assert outcome(old | {"apiVersion": "apps/v1beta2"}, workload()) == ["error update-refused"]


def test_server_side_apply_cannot_empty_a_map_of_a_custom_object():
    old, new = (
        thing("Network", api_version="updates.example.com/v1", spec={"tags": tags})
        for tags in ({"owner": "sales"}, {})
    )
    assert outcome(old, new, CUSTOM) == []
    (finding,) = apply(old, new, CUSTOM, server_side=True).findings
    assert finding.message.endswith('spec.tags in body must be of type object: "null"')


def test_admission_sees_a_new_generation_only_for_a_new_spec():
    labelled = put(workload(), ("metadata", "labels"), {"a": "b"})
    news = (apply(workload(), new).new for new in (labelled, workload(replicas=3)))
    assert [new.at("metadata", "generation").value for new in news] == [1, 2]


@pytest.mark.parametrize("server_side", [False, True])
@pytest.mark.parametrize(
    "spec", [None, 5, [], {"ports": 5}, {"ports": [5], "type": 5}, {"template": []}]
)
@pytest.mark.parametrize("item", [service(), workload(), workload("Job"), claim(), thing("Pod")])
def test_a_malformed_side_gives_findings(item, spec, server_side):
    malformed = item | {"spec": spec}
    assert "error" in {
        one.severity for one in apply(item, malformed, server_side=server_side).findings
    }
    assert "error update-refused" not in outcome(malformed, item, server_side=server_side)
