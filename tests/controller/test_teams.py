"""The controller for Members with several namespaces, in the cluster `prod` of two."""

import shutil

import pytest
import yaml

from support import ROOT, claim, config, krmfn, member, operator, thing, write
from support.control_plane import ControlPlane
from support.open_kinds import define
from support.operator import readiness

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("controller")]

TEMPLATE = "templates/member"
OPTIONS = "templates/options"
KEEP = {"annotations": {"krmfn.dev/keep-namespace": "true"}}
DELETE = {"deletionPolicy": "Delete"}
OWNERS = [{"kind": "Group", "name": "devs"}]


@pytest.fixture(scope="module")
def platform(tmp_path_factory):
    folder = tmp_path_factory.mktemp("platform")
    shutil.copytree(ROOT / TEMPLATE, folder / TEMPLATE)
    shutil.copytree(ROOT / TEMPLATE, folder / OPTIONS)
    params = {"type": "object", "properties": {"centre": {"type": "string", "default": "none"}}}
    write(folder / OPTIONS / "template.yaml", config("Template", "options", params=params))
    card = thing("ConfigMap", "${member}", "argocd", metadata=KEEP, data={"a": "${params.centre}"})
    write(folder / OPTIONS / "addons/card/card.yaml", card)
    write(folder / OPTIONS / "addons/disk/claim.yaml", claim())
    clusters = [{"name": "dev", "capacity": {"cpu": 1}}, {"name": "prod", "capacity": {"cpu": 100}}]
    overrides = [
        {"members": ["ml-*"], "ceilings": {"requests.cpu": 200}},
        {"members": ["lax-*"], "severities": {"quota-above-ceiling": "warning"}},
        {"members": ["strict-*"], "severities": {"member-expired": "error"}},
    ]
    settings = {"clusters": clusters, "ceilings": {"requests.cpu": 3}, "overrides": overrides}
    write(folder / "platform.yaml", config("Platform", **settings))
    return folder


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, platform):
    """With no controllers of its own, a deleted namespace stays, and is seen to be terminating."""
    with ControlPlane(tmp_path_factory.mktemp("teams"), controllers=False) as running:
        operator.install(running, f"--repo={platform}", "--cluster=prod")
        running.create(thing("Namespace", "argocd"))
        yield running
        assert "Traceback" not in (running.folder / "controller.log").read_text()


@pytest.fixture(scope="class")
def running(cluster, platform):
    with operator.controller(cluster, f"--repo={platform}", "--cluster=prod"):
        yield


def submit(cluster, name, *entries, **spec):
    entries = [{"name": entry} if isinstance(entry, str) else entry for entry in entries]
    spec = {"template": TEMPLATE, **({"namespaces": entries} if entries else {}), **spec}
    path = f"/apis/krmfn.dev/v1alpha1/members/{name}?fieldManager=test&fieldValidation=Strict"
    code, answer = cluster.request(
        "PATCH", path, member(name, **spec), "application/apply-patch+yaml"
    )
    assert code < 300, answer


def ask(cluster, name, *entries, becomes="Applied", **spec):
    """Returns the status, with the message of its condition."""
    submit(cluster, name, *entries, **spec)
    cluster.wait_for(lambda: readiness(cluster, name))
    status = cluster.get("Member", name)["status"]
    assert status["conditions"][0]["reason"] == becomes, status
    return status | {"message": status["conditions"][0]["message"]}


def fate(cluster, name):
    if (namespace := cluster.get("Namespace", name)) is None:
        return "absent"
    if "deletionTimestamp" in namespace["metadata"]:
        return "deleted"
    return "guarded" if cluster.get("ResourceQuota", "member", name) else "bare"


def project(cluster, namespace):
    path = f"/apis/argoproj.io/v1alpha1/namespaces/argocd/appprojects/member-{namespace}"
    code, answer = cluster.request("GET", path)
    return answer if code == 200 else None


def cpu(amount, name):
    return {"name": name, "quota": {"requests.cpu": amount, "limits.cpu": amount}}


def delete(cluster, item):
    path = f"{cluster.collection(item)}/{item['metadata']['name']}"
    assert cluster.request("DELETE", path)[0] < 300


@pytest.mark.usefixtures("running")
class TestWhileItRuns:
    def test_it_makes_the_namespaces_of_its_own_cluster(self, cluster):
        entries = [
            {"name": "velo-dev", "clusters": ["dev"]},
            {"name": "velo-shop", "clusters": ["dev"], "tier": "small"},
            cpu(2, "velo-shop") | {"clusters": ["prod"]},
            "velo-tools",
        ]
        status = ask(cluster, "velo", *entries)
        assert [(one["name"], one["quota"]["requests.cpu"]) for one in status["namespaces"]] == [
            ("velo-shop", "2"),
            ("velo-tools", "1"),
        ]
        assert (status["quota"]["requests.cpu"], status["template"]) == ("3", "member")
        assert [fate(cluster, name) for name in ("velo", "velo-dev")] == ["absent", "absent"]
        delete(cluster, thing("ResourceQuota", "member", "velo-tools"))
        cluster.wait_for(lambda: fate(cluster, "velo-tools") == "guarded")
        assert ask(cluster, "away", {"name": "away", "clusters": ["dev"]})["namespaces"] == []

    def test_ceilings_and_the_capacity_hold_for_the_sum(self, cluster):
        refused = ask(cluster, "sum", cpu(2, "sum-a"), cpu(2, "sum-b"), becomes="Refused")
        assert "sum-a has 2, sum-b has 2" in refused["message"]
        ask(cluster, "ml-sum", cpu(60, "ml-a"), cpu(60, "ml-b"), becomes="NoCapacity")
        assert {fate(cluster, name) for name in ("sum-a", "ml-a")} == {"absent"}
        ask(cluster, "ml-sum", cpu(2, "ml-a"), cpu(2, "ml-b"))

    def test_an_entrys_policy_decides_what_its_removal_does(self, cluster):
        ask(cluster, "parts", "parts-a", "parts-kept", {"name": "parts-gone", **DELETE})
        status = ask(cluster, "parts", "parts-a")
        assert (fate(cluster, "parts-kept"), fate(cluster, "parts-gone")) == ("guarded", "deleted")
        assert status["kept"] == ["parts-kept"]
        assert ask(cluster, "parts", "parts-a", "parts-kept")["kept"] == []

    def test_and_what_the_members_deletion_does(self, cluster):
        ask(cluster, "whole", "whole-left", {"name": "whole-kept"}, "whole-gone")
        ask(
            cluster,
            "whole",
            {"name": "whole-kept", "deletionPolicy": "Keep"},
            "whole-gone",
            **DELETE,
        )
        delete(cluster, member("whole"))
        cluster.wait_for(lambda: cluster.get("Member", "whole") is None)
        fates = [fate(cluster, f"whole-{end}") for end in ("left", "kept", "gone")]
        assert fates == ["guarded", "guarded", "deleted"]

    def test_a_faulty_edit_deletes_nothing(self, cluster):
        ask(cluster, "slip", "slip-a", "slip-b", **DELETE)
        for entries in (
            [cpu(9, "slip-a")],
            ["slip-a", {"name": "slip-b", "clusters": ["prdo"]}],
            ["slip-a", cpu(9, "slip-b") | {"clusters": ["dev"]}],  # Only `dev` would refuse it.
        ):
            ask(cluster, "slip", *entries, becomes="Refused", **DELETE)
            assert fate(cluster, "slip-b") == "guarded"
        assert ask(cluster, "slip", "slip-a", "slpi-b", **DELETE)["kept"] == ["slip-b"]

    def test_a_change_to_keep_counts_at_once(self, cluster):
        ask(cluster, "doubt", "doubt-a", "doubt-b", {"name": "doubt-c", **DELETE}, **DELETE)
        ask(cluster, "doubt", "doubt-a", {"name": "doubt-c", **DELETE})
        ask(cluster, "doubt", cpu(9, "doubt-a"), "doubt-c", becomes="Refused")
        assert ask(cluster, "doubt", "doubt-a")["kept"] == ["doubt-b", "doubt-c"]

    def test_a_first_list_of_namespaces_does_not_delete_the_members_own(self, cluster):
        ask(cluster, "grown", **DELETE)
        assert ask(cluster, "grown", "grown-prod", **DELETE)["kept"] == ["grown"]

    def test_a_namespace_that_is_not_its_own_is_not_taken(self, cluster):
        offered = {"annotations": {"krmfn.dev/ownership": "adopted"}}
        cluster.create(thing("Namespace", "handed", metadata=offered))
        cluster.create(thing("Namespace", "unclaimed"))
        applied = offered | {"labels": {"krmfn.dev/set": "shop"}}
        cluster.create(thing("Namespace", "applied", metadata=applied))
        ask(cluster, "first", "handed", "first-a")
        ask(cluster, "second", "second-a", owners=OWNERS)
        for name in ("handed", "first-a", "unclaimed", "applied", operator.HOME, "kube-system"):
            reason = "Refused" if "system" in name else "NamespaceNotOwned"
            ask(cluster, "second", "second-a", name, becomes=reason, owners=OWNERS, **DELETE)
            assert cluster.get("RoleBinding", "owner", name) is None
        delete(cluster, thing("ResourceQuota", "member", "second-a"))
        cluster.wait_for(lambda: fate(cluster, "second-a") == "guarded")
        ask(cluster, "second", "first-a", becomes="NamespaceNotOwned", **DELETE)
        delete(cluster, member("second"))
        cluster.wait_for(lambda: cluster.get("Member", "second") is None)
        assert fate(cluster, "first-a") == "guarded"

    def test_of_members_that_ask_at_once_one_gets_the_namespace(self, cluster):
        rivals = [f"rival-{number}" for number in range(4)]
        for name in rivals:
            submit(cluster, name, "prize")
        cluster.wait_for(lambda: all(readiness(cluster, name) for name in rivals))
        (winner,) = (name for name in rivals if readiness(cluster, name) == "Applied")
        assert cluster.get("Namespace", "prize")["metadata"]["labels"]["krmfn.dev/member"] == winner

    def test_a_kept_namespace_can_be_handed_over_without_its_old_owners(self, cluster):
        ask(cluster, "giver", "giver-a", "gift", owners=OWNERS)
        ask(cluster, "giver", "giver-a", owners=OWNERS)
        waiting = ask(cluster, "taker", "gift", becomes="NamespaceNotOwned")
        assert "label it krmfn.dev/member=taker" in waiting["message"]
        cluster.kubectl("label", "namespace", "gift", "krmfn.dev/member=taker", "--overwrite")
        cluster.wait_for(lambda: readiness(cluster, "taker") == "Applied")
        assert (fate(cluster, "gift"), cluster.get("RoleBinding", "owner", "gift")) == (
            "guarded",
            None,
        )

    def test_a_namespace_that_is_being_deleted_holds_up_no_repair_of_another(self, cluster):
        ask(cluster, "stuck", "stuck-a", "stuck-b")
        delete(cluster, thing("Namespace", "stuck-a"))
        cluster.wait_for(lambda: readiness(cluster, "stuck") == "NamespaceTerminating")
        delete(cluster, thing("ResourceQuota", "member", "stuck-b"))
        cluster.wait_for(lambda: fate(cluster, "stuck-b") == "guarded")

    def test_severities_bend_a_rule_and_a_past_date_deletes_nothing(self, cluster):
        assert "[quota-above-ceiling]" in ask(cluster, "lax-a", cpu(4, "lax-a"))["message"]
        assert "2020-03-01" in ask(cluster, "old", expires="2020-03-01", **DELETE)["message"]
        ask(cluster, "strict-old", **DELETE)
        ask(cluster, "strict-old", becomes="Refused", expires="2020-03-01", **DELETE)
        assert {fate(cluster, name) for name in ("lax-a", "old", "strict-old")} == {"guarded"}

    def test_an_add_on_in_another_namespace_is_applied_repaired_and_pruned(self, cluster):
        entries = ["apps-a", "apps-kept", {"name": "apps-gone", **DELETE}]
        spec = {"addons": ["appproject"], "params": {"sourceRepos": ["https://git.example/a"]}}
        unserved = ask(cluster, "apps", *entries, becomes="Failed", **spec)
        assert "does not serve AppProject" in unserved["message"]
        assert fate(cluster, "apps-gone") == "guarded"
        define(cluster, "argoproj.io/v1alpha1", "AppProject")
        cluster.wait_for(lambda: readiness(cluster, "apps") == "Applied")
        assert project(cluster, "apps-a")["spec"]["sourceRepos"] == ["https://git.example/a"]
        delete(cluster, project(cluster, "apps-a"))
        cluster.wait_for(lambda: project(cluster, "apps-a"))
        ask(cluster, "apps", "apps-a")
        left = [bool(project(cluster, f"apps-{end}")) for end in ("a", "kept", "gone")]
        assert left == [False, True, False]

    def test_what_siblings_share_stays_until_the_last_goes(self, cluster):
        spec = {"template": OPTIONS, "addons": ["card"], "params": {"centre": "0815"}, **DELETE}
        ask(cluster, "cards", "cards-a", "cards-b", **spec)
        made = cluster.get("ConfigMap", "cards", "argocd")
        ask(cluster, "cards", "cards-b", **spec)
        assert (
            cluster.get("ConfigMap", "cards", "argocd")["metadata"]["uid"]
            == made["metadata"]["uid"]
        )
        assert made["data"] == {"a": "0815"}
        delete(cluster, member("cards"))
        cluster.wait_for(lambda: cluster.get("Member", "cards") is None)
        assert cluster.get("ConfigMap", "cards", "argocd") is None

    def test_someone_elses_object_is_not_taken_and_data_is_not_pruned(self, cluster):
        cluster.create(thing("ConfigMap", "settings", "argocd", data={"a": "theirs"}))
        spec = {"template": OPTIONS, "addons": ["card", "disk"]}
        ask(cluster, "settings", becomes="ObjectNotOwned", **spec)
        ask(cluster, "settings", template=OPTIONS)
        cluster.wait_for(lambda: "would delete its data" in str(cluster.get("Member", "settings")))
        assert cluster.get("ConfigMap", "settings", "argocd")["data"] == {"a": "theirs"}
        stored = cluster.get("PersistentVolumeClaim", "orders", "settings")
        assert "deletionTimestamp" not in stored["metadata"]

    def test_a_missing_right_is_named_and_holds_up_no_guard(self, cluster, platform):
        write(platform / OPTIONS / "addons/late/account.yaml", thing("ServiceAccount", "ci"))
        submit(cluster, "late", template=OPTIONS, addons=["late"])
        cluster.wait_for(lambda: readiness(cluster, "late") == "MissingRights")
        message = cluster.get("Member", "late")["status"]["conditions"][0]["message"]
        assert ('cannot list resource "serviceaccounts"' in message, fate(cluster, "late")) == (
            True,
            "guarded",
        )
        operator.install(cluster, f"--repo={platform}", "--cluster=prod")
        cluster.wait_for(lambda: cluster.get("ServiceAccount", "ci", "late"))


def test_params_and_dates_are_stored_as_written(cluster):
    spec = """
      expires: 2027-03-01
      params: {centre: "0815", replicas: 3, deep: {list: [1.5, true, {a: b}], nothing: null}}
      namespaces: [{name: a, clusters: [dev], params: {b: "${member}"}, addons: [c]}]
    """
    request = f"apiVersion: krmfn.dev/v1alpha1\nkind: Member\nmetadata: {{name: a}}\nspec:{spec}"
    stored = cluster.kubectl("create", "--dry-run=server", "-o", "json", "-f", "-", stdin=request)
    assert stored.json["spec"] == yaml.safe_load(spec) | {"expires": "2027-03-01"}


def test_it_finds_its_namespaces_after_a_restart(cluster, platform):
    with operator.controller(cluster, f"--repo={platform}", "--cluster=prod"):
        ask(cluster, "again", "again-a", "again-kept", {"name": "again-gone", **DELETE})
        ask(cluster, "hasty", "hasty-a", "hasty-b", **DELETE)
    submit(cluster, "hasty", "hasty-a", {"name": "hasty-b", "deletionPolicy": "Keep"}, **DELETE)
    submit(cluster, "hasty", "hasty-a", **DELETE)
    delete(cluster, thing("ResourceQuota", "member", "again-a"))
    submit(cluster, "again", "again-a")
    with operator.controller(cluster, f"--repo={platform}", "--cluster=prod"):
        assert ask(cluster, "again", "again-a")["kept"] == ["again-kept"]
        assert ask(cluster, "hasty", "hasty-a", **DELETE)["kept"] == ["hasty-b"]
    fates = [fate(cluster, f"again-{end}") for end in ("a", "kept", "gone")]
    assert fates == ["guarded", "guarded", "deleted"]


def test_it_must_know_its_cluster(cluster, platform):
    for command in (
        ("controller", f"--kubeconfig={cluster.kubeconfig}"),
        ("manifests", "--image=a"),
    ):
        unnamed = krmfn(*command, f"--repo={platform}")
        assert (unnamed.code, "name this one with --cluster" in unnamed.err) == (2, True)
    assert (
        "no cluster 'prdo'"
        in krmfn("manifests", "--image=a", f"--repo={platform}", "--cluster=prdo").err
    )
    for name in ("krmfn-controller", "krmfn-webhook"):
        pod = cluster.get("Deployment", name, operator.HOME)["spec"]["template"]["spec"]
        assert "--cluster=prod" in pod["containers"][0]["args"]
