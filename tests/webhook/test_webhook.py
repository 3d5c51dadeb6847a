"""The webhook, under its own service account, called by a real API server."""

import base64
import http.client
import json
import shutil
import ssl

import pytest
from hypothesis import given
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families

from support import (
    MODULES,
    admission_policy,
    config,
    kcl_run,
    krmfn,
    member,
    operator,
    remotes,
    stream,
    thing,
    workload,
    write,
)
from support.attempts import ATTEMPTS, HUSH, Outside, showing
from support.control_plane import ControlPlane

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("webhook")]

RBAC = "rbac.authorization.k8s.io"
SIDECAR = {"name": "logs", "image": "logs:1"}
NO_STRANGERS = (
    "request.userInfo.username != 'stranger' "
    "&& (oldObject == null || oldObject.data == object.data)"
)


def pod(name="nginx", namespace="default", image="nginx:1.14.2", **metadata):
    return thing(
        "Pod",
        name,
        namespace,
        metadata=metadata,
        spec={"containers": [{"name": "a", "image": image}]},
    )


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """The cluster, in which the user `velo` may do anything, and the webhook's port."""
    folder = tmp_path_factory.mktemp("hooked")
    steps = [
        {"kind": "SetLabels", "spec": {"labels": {"a": "b"}, "target": {"kind": "Secret"}}},
        {
            "kind": "InjectSidecar",
            "spec": {"container": SIDECAR, "target": {"labelSelector": "logs"}},
        },
    ]
    sealed = admission_policy(NO_STRANGERS, resources=["configmaps"])
    sealed["spec"]["matchConstraints"]["objectSelector"] = {"matchLabels": {"sealed": "yes"}}
    configs = write(folder / "functions.yaml", [config("Pipeline", steps=steps), sealed])
    write(folder / "repo/platform.yaml", config("Platform", rules={"no-latest-tag": True}))
    flags = (f"--config={configs}", f"--repo={folder / 'repo'}")
    with ControlPlane(folder) as cluster:
        hooks = operator.install(cluster, *flags)
        krmfn(
            "apply",
            "--wait",
            "--kubeconfig",
            cluster.kubeconfig,
            stdin=stream(member(template="builtin:member")),
        )
        users = ("--user=velo", "--user=stranger")
        cluster.kubectl(
            "create", "clusterrolebinding", "all", "--clusterrole=cluster-admin", *users
        )
        with operator.webhook(cluster, *flags) as (_, port):
            operator.register(cluster, hooks, port)
            cluster.wait_for(
                lambda: "labels" in cluster.create(thing("Secret"), True)[1].get("metadata", ())
            )
            cluster.wait_for(lambda: not cluster.create(member("default"), True)[0])
            yield cluster, port
    assert "Traceback" not in (folder / "webhook.log").read_text()


@pytest.fixture
def cluster(served):
    return served[0]


def call(port, authority, method, path, body=None, **headers):
    context = ssl.create_default_context(cafile=authority)
    connection = http.client.HTTPSConnection("127.0.0.1", port, context=context)
    connection.request(method, path, body, headers)
    with connection.getresponse() as response:
        answer = response.status, response.read()
    connection.close()
    return answer


def as_member(cluster, *arguments, item=None):
    """The error, or nothing if the dry run passes."""
    flags = ("--as=velo", "--namespace=velo", "--dry-run=server")
    return cluster.kubectl(*arguments, *flags, stdin=stream(item) if item else "").err


def test_a_kcl_run_in_the_cluster_annotates_a_pod_and_another_refuses_one(cluster, registry):
    address = f"{registry[0]}/hooked/set-annotation:1.0.0"
    krmfn("push", MODULES / "set-annotation", address)
    only_pods = {"resourceRules": [{"kinds": ["Pod"]}]}
    annotate = kcl_run(
        address, "set-annotation", params={"annotations": {"managed-by": "kcl-operator"}}
    )
    check = kcl_run(
        (MODULES / "non-root/main.k").read_text(), "non-root", matchConstraints=only_pods
    )
    try:
        assert cluster.kubectl("apply", "-f", "-", stdin=stream(annotate)).code == 0
        cluster.wait_for(lambda: "annotations" in cluster.create(pod(), True)[1]["metadata"])
        cluster.create(pod(annotations={"app": "nginx"}))
        stored = cluster.get("Pod", "nginx", "default")["metadata"]["annotations"]
        assert stored == {"app": "nginx", "managed-by": "kcl-operator"}
        assert cluster.create(check)[0]
        cluster.wait_for(
            lambda: "set runAsNonRoot for a" in cluster.create(pod("b"), True)[1].get("message", "")
        )
        assert cluster.create(pod("b", "kube-system"), True)[0]
    finally:
        cluster.kubectl("delete", "kclruns", "--all")
        cluster.wait_for(
            lambda: (
                "annotations"
                not in cluster.create(pod("b"), True)[1].get("metadata", ["annotations"])
            )
        )
    assert cluster.kubectl(
        "api-resources", "--api-group=krm.kcl.dev", "--namespaced=false", "-oname"
    ).out


def test_a_config_that_cannot_work_is_refused_on_admission(cluster):
    assert "kcl-failed" in cluster.create(kcl_run("x = ("), True)[1]["message"]
    assert (
        "quota-key-locked"
        in cluster.create(member("a", quota={"services.nodeports": 1}), True)[1]["message"]
    )
    assert cluster.create(member("a"), True)[0]


def test_no_member_takes_the_namespace_that_it_runs_in(cluster):
    repo = write("repo/platform.yaml", config("Platform", reserved=["a, b"])).parent
    with operator.webhook(cluster, "--namespace=elsewhere", f"--repo={repo}") as (_, port):
        own, other = (
            json.loads(call(port, cluster.folder / "tls.crt", "POST", "/validate", body)[1])
            for body in (json.dumps(operator.review(member(name))) for name in ("elsewhere", "a"))
        )
    assert "[reserved-namespace]" in own["response"]["status"]["message"]
    assert other["response"]["allowed"]
    assert "[entry-matches-nothing]" in str(other["response"]["warnings"])
    assert "using " in (cluster.folder / "webhook.log").read_text()


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_a_kcl_run_is_confined_on_admission(cluster, attempt, tmp_path):
    outside = Outside(tmp_path)
    said = cluster.create(kcl_run(outside.program(attempt)), True)[1]["message"]
    assert ("kcl-confined" in said or attempt == "abs", outside.was_reached(said)) == (True, False)


def test_a_stored_kcl_run_cannot_read_the_accounts_token(cluster):
    account = cluster.folder / f"{operator.HOME}.krmfn-webhook"
    code = showing(f'file.read("{account}") if option("items") else ""')
    only = {"resourceRules": [{"kinds": ["ConfigMap"]}]}
    try:
        assert cluster.create(kcl_run(code, "reader", matchConstraints=only))[0]
        said = cluster.wait_for(lambda: cluster.create(thing("ConfigMap"), True)[1].get("message"))
        assert (f"may not read {account}" in said, "--trust-kcl" in said) == (True, True), said
    finally:
        cluster.kubectl("delete", "kclruns", "--all")
        cluster.wait_for(lambda: cluster.create(thing("ConfigMap"), True)[0])


@pytest.mark.parametrize("route", ["--config", "--trust-kcl"])
def test_a_program_that_the_webhook_is_told_to_trust_keeps_its_rights(cluster, route, tmp_path):
    outside = Outside(tmp_path / "outside")
    only = {"resourceRules": [{"kinds": ["ConfigMap"]}]}
    read = f'file.read("{outside.folder}/token") if option("items") else ""'
    program = kcl_run(showing(read), "reader", matchConstraints=only)
    if route == "--config":
        route = f"--config={write('run.yaml', program)}"
    else:
        assert cluster.create(program)[0]
    try:
        with operator.webhook(cluster, route) as (_, port):

            def answer(path, item):
                body = json.dumps(operator.review(item))
                return json.loads(call(port, cluster.folder / "tls.crt", "POST", path, body)[1])

            patch = answer("/mutate", thing("ConfigMap", "a", "default"))["response"]["patch"]
            assert HUSH in base64.b64decode(patch).decode()
            # One that is only sent to the port is stored by nobody.
            answer("/validate", kcl_run(outside.program("write")))
            assert not outside.was_reached()
    finally:
        cluster.kubectl("delete", "kclruns", "--all")
        cluster.wait_for(lambda: cluster.create(thing("ConfigMap"), True)[0])


def test_the_configured_mutators_and_a_pod_that_exists(cluster):
    _, made = cluster.create(pod("logged", labels={"logs": "on"}), True)
    assert [one["name"] for one in made["spec"]["containers"]] == ["a", "logs"]
    cluster.create(pod("later"))
    assert cluster.kubectl("label", "pod", "later", "logs=on").code == 0


def test_a_policy_sees_the_user_and_the_old_object(cluster):
    sealed = thing("ConfigMap", "sealed", metadata={"labels": {"sealed": "yes"}}, data={"a": "1"})
    assert (
        "denied" in cluster.kubectl("create", "--as=stranger", "-f", "-", stdin=stream(sealed)).err
    )
    assert cluster.create(sealed)[0]
    assert (
        "denied"
        in cluster.kubectl("patch", "configmap", "sealed", "-p", '{"data": {"a": "2"}}').err
    )


def merge(kind, name, **body):
    return ("patch", kind, name, "--type=merge", "-p", json.dumps(body))


def limits(cpu):
    sections = {"default": "250m", "defaultRequest": "50m", "max": cpu}
    return [
        {
            "type": "Container",
            **{key: {"cpu": one, "memory": "64Mi"} for key, one in sections.items()},
        }
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        ("delete", "quota", "member"),
        ("delete", "limitrange", "member"),
        ("delete", "networkpolicies", "--all"),
        ("delete", "namespace", "velo"),
        ("label", "quota", "member", "krmfn.dev/member-"),
        ("label", "namespace", "velo", "krmfn.dev/member-"),
        ("label", "namespace", "velo", "pod-security.kubernetes.io/enforce=privileged"),
        merge("quota", "member", spec={"hard": {"pods": "11"}}),
        merge("quota", "member", spec={"hard": {"pods": None}}),
        (*merge("quota", "member", status={"hard": {"pods": "99"}}), "--subresource=status"),
        merge("limitrange", "member", spec={"limits": limits("2")}),
        ("create", "rolebinding", "up", "--clusterrole=admin", "--user=friend"),
        ("run", "a", "--image=nginx:latest"),
        ("run", "a", "--image=nginx", "--annotations=config.kubernetes.io/local-config=true"),
    ],
    ids=" ".join,
)
def test_a_member_cannot_remove_or_loosen_its_guards(cluster, arguments):
    assert '"validate.krmfn.dev" denied' in as_member(cluster, *arguments)
    assert cluster.kubectl(*arguments, "--namespace=velo", "--dry-run=server").code == 0


def test_it_can_tighten_them_and_do_its_work(cluster):
    def policy(peer):
        return thing("NetworkPolicy", spec={"podSelector": {}, "ingress": [{"from": [peer]}]})

    assert as_member(cluster, *merge("quota", "member", spec={"hard": {"pods": "5"}})) == ""
    assert as_member(cluster, *merge("limitrange", "member", spec={"limits": limits("500m")})) == ""
    assert as_member(cluster, "label", "namespace", "velo", "team=velo") == ""
    assert as_member(cluster, "run", "a", "--image=nginx:1") == ""
    assert as_member(cluster, "create", "-f", "-", item=policy({"podSelector": {}})) == ""
    assert "denied" in as_member(
        cluster, "create", "-f", "-", item=policy({"namespaceSelector": {}})
    )


def test_a_malformed_or_huge_request_and_the_metrics(served):
    cluster, port = served

    def answer(*request, **headers):
        return call(port, cluster.folder / "tls.crt", *request, **headers)

    assert answer("POST", "/validate", b"[" * 100_000)[0] == 400
    assert answer("POST", "/validate", **{"Content-Length": "9000000"})[0] == 413
    assert (answer("GET", "/healthz")[0], answer("GET", "/readyz")[0], answer("GET", "/")[0]) == (
        200,
        200,
        404,
    )
    assert answer("POST", "/validate", **{"Transfer-Encoding": "chunked"})[0] == 411
    assert answer("POST", "/validate", **{"Content-Length": "many"})[0] == 400
    assert (answer("POST", "/healthz")[0], answer("PUT", "/validate")[0]) == (404, 501)
    families = text_string_to_metric_families(answer("GET", "/metrics")[1].decode())
    series = [(sample.name, sample.labels) for family in families for sample in family.samples]
    assert (
        "krmfn_admission_requests_total",
        {"webhook": "validate", "outcome": "malformed"},
    ) in series
    assert (
        "krmfn_admission_duration_seconds_bucket",
        {"webhook": "mutate", "le": "+Inf"},
    ) in series


def test_a_review_of_several_megabytes_is_answered(served):
    cluster, port = served
    body = json.dumps(operator.review(pod())) + " " * 3_000_000
    _, answer = call(port, cluster.folder / "tls.crt", "POST", "/validate?timeout=10s", body)
    assert json.loads(answer)["response"]["allowed"]


def test_a_denial_names_the_field_once(cluster):
    with operator.webhook(cluster, f"--config={write('v.yaml', config('Validate'))}") as (_, port):
        body = json.dumps(operator.review(pod(image="")))
        _, answer = call(port, cluster.folder / "tls.crt", "POST", "/validate", body)
    assert json.loads(answer)["response"]["status"]["message"].count("containers[0].image") == 1


def _damaged(value, draw):
    if isinstance(value, dict | list) and value and draw(st.integers(0, 5)):
        key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        copy = value.copy()
        copy[key] = _damaged(value[key], draw)
        return copy
    return draw(
        st.sampled_from([None, True, -1, 1.5, "", "\ud800", "a/b", [], [None], {}, {"a": []}])
    )


SAMPLES = [
    pod(namespace="velo", labels={"logs": "on"}),
    workload(namespace="velo"),
    thing(
        "NetworkPolicy",
        "a",
        "velo",
        spec={"podSelector": {}, "ingress": [{"from": [{"podSelector": {}}]}]},
    ),
    *krmfn(stdin=stream(member())).objects,
    member(quota={"pods": 1}),
]


@given(st.data())
def test_any_review_gets_a_verdict_or_is_malformed(served, data):
    cluster, port = served
    item, path = (
        data.draw(st.sampled_from(SAMPLES)),
        data.draw(st.sampled_from(["/mutate", "/validate"])),
    )
    asked = operator.review(
        item, data.draw(st.sampled_from(["CREATE", "UPDATE", "DELETE"])), old=item
    )
    key = data.draw(st.sampled_from(["object", "object", "oldObject", *asked["request"]]))
    asked["request"][key] = _damaged(asked["request"][key], data.draw)
    status, body = call(port, cluster.folder / "tls.crt", "POST", path, json.dumps(asked))
    assert status == 400 or json.loads(body)["response"]["uid"] == asked["request"]["uid"], body


def test_it_takes_a_new_certificate_and_answers_what_has_begun_before_it_ends(cluster, tmp_path):
    first, second = (remotes.certificate(tmp_path, name) for name in ("first", "second"))
    with operator.webhook(cluster, tls=first) as (process, port):
        assert call(port, first[0], "GET", "/healthz")[0] == 200
        trusted = shutil.copy(first[0], tmp_path / "trusted.crt")
        shutil.copy(second[0], first[0])
        assert call(port, trusted, "GET", "/healthz")[0] == 200  # The new key is still missing.
        shutil.copy(second[1], first[1])
        context = ssl.create_default_context(cafile=second[0])
        connection = http.client.HTTPSConnection("127.0.0.1", port, context=context)
        body = json.dumps(operator.review(pod())).encode()
        connection.request("POST", "/validate", body[:9], {"Content-Length": str(len(body))})
        process.terminate()
        cluster.wait_for(lambda: not remotes.is_listening(port))
        connection.send(body[9:])
        assert json.load(connection.getresponse())["response"]["allowed"] is True
        assert process.wait(30) == 0


def test_with_the_webhook_down_the_cluster_can_still_be_repaired(cluster):
    authority = f"--ca-bundle={cluster.folder / 'tls.crt'}"
    hooks = krmfn("manifests", "--image=a", authority).objects[-2:]
    for hook in hooks:
        hook["metadata"]["name"] = "down"
    operator.register(cluster, hooks, remotes.free_port())
    try:
        cluster.wait_for(lambda: not cluster.create(thing("ConfigMap"), True)[0])
        for namespace in ("kube-system", operator.HOME):
            assert cluster.create(thing("ConfigMap", "a", namespace), True)[0]
        assert cluster.create(thing("ClusterRole"), True)[0]
    finally:
        for hook in hooks:
            assert cluster.kubectl("delete", hook["kind"], "down").code == 0
        cluster.wait_for(lambda: cluster.create(thing("ConfigMap"), True)[0])
