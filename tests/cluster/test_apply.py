import base64
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from krmfn.live import client
from support import CASES, MODULES, kcl_run, krmfn, member, remotes, stream, thing, workload, write

pytestmark = pytest.mark.programs

RBAC = "rbac.authorization.k8s.io"


def send(command, items, *flags):
    return krmfn(command, *flags, stdin=stream(items))


def definition(group):
    schema = {"type": "object", "properties": {"size": {"type": "integer"}}}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    names = {"kind": "Bike", "plural": "bikes"}
    spec = {"group": group, "scope": "Namespaced", "names": names, "versions": [version]}
    return thing(
        "CustomResourceDefinition", f"bikes.{group}", None, "apiextensions.k8s.io/v1", spec=spec
    )


def test_the_lab_gives_the_eight_of_twelve_pods_that_simulate_foretold(live, name):
    write("members/a/member.yaml", member(name))
    Path("members/a").rename(f"members/{name}")
    assert krmfn("apply", ".", "--wait").code == 0
    fill = [workload(namespace=name, replicas=12)]
    (foretold,) = send("simulate", fill, "--live", "--format=json").json["objects"]
    assert foretold["admitted"] == 8

    assert send("apply", fill, "-n", name).code == 0
    pods = f"/api/v1/namespaces/{name}/pods"
    live.wait_for(lambda: "ReplicaFailure" in str(live.get("Deployment", "fill", name)["status"]))
    live.wait_for(lambda: len(live.request("GET", pods)[1]["items"]) == 8)
    waited = send("apply", fill, "-n", name, "--wait", "--timeout=1")
    assert (waited.rules, "0 of its 12 pods are ready" in waited.err) == (["error not-ready"], True)
    assert "exceeded quota: member" in waited.err
    assert krmfn("check", "--format=json").json["members"] == [
        {"name": name, "namespace": name, "inPlace": True, "asWritten": True, "holds": True}
    ]


def test_a_repo_of_plain_kustomize_folders(live):
    shutil.copytree(CASES / "platform", "repo")
    assert (
        krmfn("diff", "repo").code,
        krmfn("apply", "repo").code,
        krmfn("diff", "repo").code,
    ) == (1, 0, 0)
    assert live.get("ResourceQuota", "member", "velo")["spec"]["hard"]["requests.cpu"] == "2"
    assert krmfn("delete", "repo", "--yes", "--wait").code == 0


def test_any_kind_goes_after_what_it_needs(live, name):
    group = f"{name}.example"
    pod = thing(
        "Pod", spec={"containers": [{"name": "a", "image": "a"}], "serviceAccountName": "own"}
    )
    items = [pod, thing("Bike", api_version=f"{group}/v1", size=1), thing("ServiceAccount", "own")]
    done = send("apply", [*items, definition(group), member(name)])
    assert done.code == 0, done.err
    kinds = [line.split()[0] for line in done.out.splitlines()]
    assert kinds[-3:] == ["ServiceAccount", "Pod", "Bike"]
    assert (
        live.get("Pod", "a", name)["spec"]["containers"][0]["resources"]["limits"]["cpu"] == "250m"
    )
    again = send("apply", [*items, definition(group), member(name)], "--format=json")
    assert {one["action"] for one in again.json["objects"]} == {"unchanged"}

    bike = [thing("Bike", namespace=name, api_version=f"{group}/v1", size="large")]
    assert (send("validate", bike).code, send("validate", bike, "--live").code) == (0, 1)
    assert "1 Bike" in send("delete", [definition(group)]).err


@pytest.mark.parametrize(
    "faulty",
    [
        workload(replicas="two"),
        thing("Nothing", api_version="absent.example/v1"),
        thing("ConfigMap", "first"),
        thing("ClusterRole", "../namespaces/a"),
        thing("ConfigMap", "", metadata={"generateName": "a-"}),
        member("other", quota={"services.nodeports": "1"}),
    ],
)
def test_one_fault_and_nothing_is_written(live, name, faulty):
    done = send(
        "apply", [thing("Namespace", name), thing("ConfigMap", "first"), faulty], "-n", name
    )
    assert (done.code, done.out, live.get("Namespace", name)) == (1, "", None), done.err


def test_a_dry_run_and_a_diff_write_nothing_and_hide_secrets(live, name):
    def secret(value):
        return [thing("Namespace", name), thing("Secret", stringData={"key": value, "same": "🚲"})]

    assert send("apply", secret("old-hush"), "--dry-run").out.endswith("created (dry run)\n")
    assert "old-hush" not in send("diff", secret("old-hush")).out
    assert live.get("Namespace", name) is None
    send("apply", secret("old-hush"))
    live.kubectl("apply", "-n", name, "-f", "-", stdin=stream(secret("old-hush")[1]))
    assert base64.b64decode(live.get("Secret", "a", name)["data"]["same"]).decode() == "🚲"
    done = send("diff", secret("new-hush"))
    assert (done.code, "+  key: (hidden, changed)" in done.out) == (1, True), done.out
    assert not any(text in done.out for text in ("hush", "aHVzaA", "LWh1c2g"))


def test_what_the_server_rewrites_is_no_difference(live, name):
    items = [member(name, quota={"requests.cpu": "2000m"})]
    send("apply", items)
    assert (send("diff", items).code, send("diff", items).out) == (0, "")


def test_a_conflict_names_the_field_and_who_has_it(live, name):
    items = [thing("Namespace", name), thing("ConfigMap", data={"a": "1"})]
    send("apply", items)
    live.kubectl("patch", "configmap", "a", "-n", name, "-p", '{"data": {"a": "2"}}')
    done = send("apply", items)
    assert (done.rules, '"kubectl-patch"' in done.err, ".data.a" in done.err) == (
        ["error field-conflict"],
        True,
        True,
    )
    assert send("diff", items).code == 1
    assert send("apply", items, "--force-conflicts").code == 0
    assert live.get("ConfigMap", "a", name)["data"] == {"a": "1"}


def test_prune_takes_only_what_this_set_applied(live, name):
    service = thing("Service", spec={"selector": {"a": "b"}, "ports": [{"port": 80}]})
    base = [thing("Namespace", name), service]
    send("apply", [*base, thing("ConfigMap", "old"), thing("ClusterRole", name)])
    send("apply", [thing("ConfigMap", "other-set")], "-n", name, "--set", "other")
    live.create(thing("ConfigMap", "copied", name, metadata={"labels": {"krmfn.dev/set": name}}))
    assert f"@@ ConfigMap {name}/old @@" in send("diff", base, "--prune").out
    pruned = [line for line in send("apply", base, "--prune").out.splitlines() if "pruned" in line]
    assert pruned == [f"ConfigMap {name}/old pruned", f"ClusterRole {name} pruned"]
    assert send("apply", [service], "-n", name, "--prune").rules == []
    assert [bool(live.get("ConfigMap", each, name)) for each in ("old", "other-set", "copied")] == [
        False,
        True,
        True,
    ]


def test_with_few_rights(live, name):
    rule = {"apiGroups": [""], "resources": ["configmaps"], "verbs": ["*"]}
    bound = {
        "roleRef": {"apiGroup": RBAC, "kind": "Role", "name": "a"},
        "subjects": [{"kind": "ServiceAccount", "name": "a", "namespace": name}],
    }
    setup = [thing("ServiceAccount"), thing("Role", rules=[rule]), thing("RoleBinding", **bound)]
    assert send("apply", [thing("Namespace", name), *setup], "--set=setup").code == 0
    own = f"--kubeconfig={live.kubeconfig_of(name, 'a')}"
    done = send("apply", [thing("ConfigMap"), thing("Secret")], own)
    assert (done.rules, '"secrets"' in done.err, done.out) == (["error missing-rights"], True, "")
    send("apply", [thing("ConfigMap"), thing("ConfigMap", "old")], own)
    assert f"{name}/old pruned" in send("apply", [thing("ConfigMap")], own, "--prune").out


def test_a_second_run_finishes_an_interrupted_one(live, name):
    names = [f"{name}-{number}" for number in range(25)]
    write("all.yaml", [member(each) for each in names])
    command = [sys.executable, "-m", "krmfn", "apply", "all.yaml"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as first:
        first.stdout.readline()
        first.kill()
    assert {line.split()[-1] for line in krmfn("apply", "all.yaml").out.splitlines()} == {
        "created",
        "unchanged",
    }
    assert krmfn("diff", "all.yaml").code == 0


def test_a_list_comes_in_pages(live, name, monkeypatch):
    send(
        "apply", [thing("Namespace", name), *(thing("Secret", f"s{number}") for number in range(5))]
    )
    monkeypatch.setattr(client, "PAGE", 2)
    assert len(client.Client().all_of("v1", "Secret", name)) == 5


def test_a_kcl_run_is_applied_as_what_it_makes(live, name):
    params = {"name": "app", "containers": {"nginx": {"image": "nginx"}}}
    write("app.yaml", kcl_run(MODULES / "web-service", params=params))
    assert krmfn("apply", "-f", "app.yaml", "-n", name, "--create-namespace").code == 0
    assert live.get("Deployment", "app", name)


def test_a_cluster_that_cannot_be_used(live):
    text = live.kubeconfig.read_text()
    port = text.split("127.0.0.1:")[1].split()[0]
    faulty = {
        "Connection refused": text.replace(port, str(remotes.free_port())),
        "does not accept the credentials": text.replace("token: ", "token: x"),
        "certificate verify failed": text.replace("certificate-authority", "unused"),
        "cannot use the kubeconfig": "a: [",
    }
    for says, content in faulty.items():
        done = send("apply", [thing("ConfigMap")], "--kubeconfig", write("config", content))
        assert (done.code, done.err.count("\n"), says in done.err) == (2, 1, True), done.err
    assert send("apply", [thing("ConfigMap")], "--context=absent").code == 2


def test_a_namespace_is_never_pruned(live, name):
    send("apply", [thing("Namespace", name), thing("ClusterRole", name)])
    done = send("apply", [thing("ClusterRole", name)], "--set", name, "--prune")
    assert done.rules == ["warning not-deleted"]
    assert "deletionTimestamp" not in live.get("Namespace", name)["metadata"]
    assert send("apply", [thing("ClusterRole", name)], "--prune").code == 2
