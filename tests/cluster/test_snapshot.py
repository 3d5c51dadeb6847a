"""`krmfn snapshot`, and that --snapshot gives the verdicts of --live."""

from pathlib import Path

import pytest
import yaml

from support import (
    CASES,
    admission_policy,
    binding,
    config,
    krmfn,
    member,
    stream,
    thing,
    workload,
    write,
)
from support.control_plane import ControlPlane
from support.git import commit, review, start
from support.gitops import files, problems, settings, statuses

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("snapshot")]

PASSWORD = "correct-horse-battery"
GUARDED = {"namespaceSelector": {"matchLabels": {"stage": "prod"}}}


def with_params(name, kind, expression, resource):
    reference = {"name": "most", "namespace": "admin", "parameterNotFoundAction": "Deny"}
    kind = {"apiVersion": "v1", "kind": kind}
    policy = admission_policy(expression, name=name, resources=[resource], paramKind=kind)
    return [policy, binding(name, paramRef=reference, matchResources=GUARDED)]


def pod(**spec):
    return thing("Pod", "a", "shop", spec={"containers": [{"name": "a", "image": "a"}], **spec})


def workbench(**spec):
    return thing("Workbench", "a", "shop", "example.com/v1", spec=spec)


STORED = [
    yaml.safe_load((CASES / "workbench-crd.yaml").read_text()),
    thing("Namespace", "admin"),
    thing(
        "Namespace",
        "shop",
        metadata={"labels": {"stage": "prod", "pod-security.kubernetes.io/enforce": "baseline"}},
    ),
    thing("ServiceAccount", "default", "shop"),
    thing("LimitRange", "a", "shop", spec={"limits": [{"type": "Container", "max": {"cpu": "1"}}]}),
    thing("PriorityClass", "high", api_version="scheduling.k8s.io/v1", value=9),
    thing("StorageClass", "a", api_version="storage.k8s.io/v1", provisioner="a.example/a")
    | {"parameters": {"restuserkey": PASSWORD}},
    thing("Node", "a", status={"allocatable": {"cpu": "400m", "memory": "8Gi"}}),
    settings("3", "most", "admin"),
    settings(PASSWORD, "unrelated", "admin"),
    thing("Secret", "most", "admin", stringData={"value": PASSWORD}),
    *with_params("by-secret", "Secret", "has(params.data)", "services"),
    *with_params(
        "few", "ConfigMap", "object.spec.replicas <= int(params.data.value)", "deployments"
    ),
]
INPUTS = {
    "few replicas": (workload(namespace="shop", replicas=3), []),
    "many replicas": (workload(namespace="shop", replicas=4), ["policy-denied"]),
    "unguarded namespace": (workload(namespace="admin", replicas=4), []),
    "host network": (pod(hostNetwork=True), ["not-admitted"]),
    "known class": (pod(priorityClassName="high"), []),
    "unknown class": (pod(priorityClassName="low"), ["not-admitted"]),
    "valid custom": (workbench(size=1), []),
    "invalid custom": (workbench(size=0), ["invalid-custom-resource"]),
    "newer field": (workload(pod={"hostnameOverride": "a"}), ["unknown-field"]),
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Of another version than the default, and with nothing that other tests have left."""
    folder = tmp_path_factory.mktemp("snapshot")
    with ControlPlane(folder, version="1.32", controllers=False) as running:
        for item in STORED:
            accepted, answer = running.create(item)
            assert accepted, answer
        running.wait_for(
            lambda: "few" in str(running.create(INPUTS["many replicas"][0], True)[1].get("message"))
        )
        running.wait_for(lambda: running.create(INPUTS["few replicas"][0], dry_run=True)[0])
        yield running


@pytest.fixture(scope="module")
def printed(server):
    done = krmfn("snapshot", "--kubeconfig", server.kubeconfig)
    assert done.code == 0, done.err
    return done.out


@pytest.fixture
def snapshot(printed):
    Path("clusters").mkdir()
    Path("clusters/prod.yaml").write_text(printed)
    return ("--snapshot", "clusters/prod.yaml")


def results(done, severity="error"):
    found = (result for result in done.json["results"] if result["severity"] == severity)
    return [result["tags"]["rule"] for result in found]


def test_it_has_a_format_and_no_secret(printed):
    document = yaml.safe_load(printed)
    assert (document["apiVersion"], document["kind"]) == ("krmfn.dev/v1alpha1", "ClusterSnapshot")
    assert document["spec"]["kubernetes"].startswith("1.32.")
    assert "Secret" not in {item["kind"] for item in document["spec"]["objects"]}
    assert [word for word in (PASSWORD, "Y29ycmVjdC1o", "127.0.0.1") if word in printed] == []


def test_it_changes_only_with_what_it_is_about(server, printed):
    assert server.create(settings(name="later", namespace="shop"))[0]
    assert server.kubectl("annotate", "namespace", "shop", "touched=yes").code == 0
    assert krmfn("snapshot", "--kubeconfig", server.kubeconfig).out == printed


@pytest.mark.parametrize("name", INPUTS)
def test_the_snapshot_the_live_cluster_and_the_server_agree(server, snapshot, name):
    manifest, expected = INPUTS[name]
    write("input.yaml", manifest)
    for command in ("validate", "simulate"):
        line = (command, "input.yaml", "--format=json")
        offline, live = (
            krmfn(*line, *flags)
            for flags in (snapshot, ("--live", "--kubeconfig", server.kubeconfig))
        )
        assert (offline.code, offline.json["results"]) == (live.code, live.json["results"])
        assert server.create(manifest, dry_run=True)[0] == (offline.code == 0)
        assert command == "simulate" or results(offline) == expected


def test_a_workload_whose_pods_are_refused_gets_a_warning(snapshot):
    large = workload(namespace="shop", container={"resources": {"limits": {"cpu": "2"}}})
    done = krmfn("validate", *snapshot, stdin=stream(large))
    assert (done.code, done.rules) == (0, ["warning pods-denied"])


def test_a_policy_that_reads_a_secret_is_a_warning(snapshot):
    service = thing("Service", "a", "shop", spec={"ports": [{"port": 80}]})
    done = krmfn("validate", *snapshot, stdin=stream(service))
    assert (done.code, done.rules) == (0, ["warning policy-not-evaluated"])


def test_capacity_takes_its_nodes(server, repo, snapshot):
    write("members/velo/member.yaml", member())
    offline = krmfn("capacity", *snapshot, "--format=json")
    live = krmfn("capacity", "--live", "--kubeconfig", server.kubeconfig, "--format=json")
    assert offline.json["allocatable"] == live.json["allocatable"]
    assert (offline.json["allocatable"]["cpu"], results(offline)) == ("400m", results(live))


def test_a_user_with_few_rights_gets_no_partial_snapshot(server):
    rule = {"apiGroups": ["apiextensions.k8s.io", "apiregistration.k8s.io"], "resources": ["*"]}
    role = thing("ClusterRole", "reader", rules=[rule | {"verbs": ["list"]}])
    assert server.create(role)[0]
    account = "--serviceaccount=default:default"
    assert (
        server.kubectl("create", "clusterrolebinding", "a", "--clusterrole=reader", account).code
        == 0
    )
    flags = ("--kubeconfig", server.kubeconfig_of("default", "default"))
    done = krmfn("snapshot", *flags)
    assert (done.code, done.out, "ValidatingAdmissionPolicy" in done.err) == (2, "", True)
    done = krmfn("validate", "--live", *flags, stdin=stream(pod(priorityClassName="low")))
    assert (done.code, "may not list" in done.err) == (0, True)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[: text.rindex("\n", 0, -9000) + 1], "is missing"),
        (lambda text: text[: text.index("  schema:\n    defaults")], "schema"),
        (lambda text: text.replace("v1alpha1", "v2", 1), "upgrade krmfn"),
        (lambda text: stream(workload()), "must hold one ClusterSnapshot"),
        (lambda text: "", "holds nothing"),
    ],
    ids=["cut short", "no schema", "later format", "other object", "empty"],
)
def test_a_damaged_one_is_refused(printed, damage, words):
    Path("damaged.yaml").write_text(damage(printed))
    done = krmfn("validate", "--snapshot", "damaged.yaml", stdin=stream(workload()))
    assert (done.code, set(done.rules), words in done.err) == (1, {"error invalid-snapshot"}, True)


@pytest.mark.usefixtures("snapshot")
def test_a_review_uses_the_one_in_the_base(printed):
    platform = config("Platform", clusters=[{"name": "prod", "snapshot": "clusters/prod.yaml"}])
    files({"platform.yaml": platform, "shop/a.yaml": INPUTS["few replicas"][0]})
    start()
    Path("clusters/prod.yaml").write_text(printed.replace('value: "3"', 'value: "9"'))
    report = review().json
    assert (report["plan"], statuses(report)) == ([], {"clusters/prod.yaml": "examined"})
    write("shop/a.yaml", INPUTS["many replicas"][0])
    assert "policy-denied" in problems(review().json)
    Path("clusters/prod.yaml").write_text(printed[:5000])
    commit()
    assert review().json["verdict"] == "reject"


def test_a_review_takes_the_flag(snapshot):
    write("shop/a.yaml", workload(namespace="shop"))
    start()
    write("shop/a.yaml", workload(namespace="shop", pod={"hostNetwork": True}))
    assert (problems(review(*snapshot).json), problems(review().json)) == (["not-admitted"], [])
