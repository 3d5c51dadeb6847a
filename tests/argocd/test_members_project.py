"""The AppProject that `init` writes stops what got past the review, and 0.1 repos move into it."""

import re
import shutil
from pathlib import Path

import pytest

from support import ROOT, krmfn, member, run, thing, write
from support.argocd_status import key_of
from support.git import commit, git
from support.gitops import application, namespace, settings
from support.golden_path import actions, changes

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("argocd")]

RESERVED = ("argocd", "default", "kube-system", "kube-new", "krmfn-system")
OLD_URL = "https://git.example/team/platform.git"
ARGO = "argoproj.io/v1alpha1"


def refusals(deployed):
    """Why each Application's first sync failed, if it did."""
    applications = deployed.argo.settle(attempts=1)
    return {name: app.failures for name, app in applications.items() if app.failures}


def deployed_changes(before, deployed):
    found = changes(before, deployed.objects())
    return {
        name: found[name] for name in found if not name.startswith("Application/argocd/member-")
    }


def test_what_is_pushed_to_the_deploy_branch_stays_out_unless_it_is_a_members(deployed):
    deployed.init()
    deployed.roll_out()
    before = deployed.objects()
    forbidden = [
        *(namespace(name, labels={"taken": "yes"}) for name in RESERVED),
        *(settings(namespace=name) for name in RESERVED),
        thing("ClusterRole", "everything", rules=[]),
        thing("PriorityClass", "first", api_version="scheduling.k8s.io/v1", value=1),
        thing("Application", "own", "plain", ARGO, spec=application(url=deployed.url)["spec"]),
        thing("ApplicationSet", "own", "plain", ARGO, spec={}),
        thing("AppProject", "own", "plain", ARGO, spec={}),
    ]
    git("fetch", "origin")
    git("switch", "deploy")
    write("rendered/plain/krmfn.yaml", [namespace("plain"), settings(namespace="plain")])
    write("rendered/greedy/krmfn.yaml", [namespace("greedy"), *forbidden])
    write("rendered/nowhere/krmfn.yaml", settings())
    commit()
    git("push", "origin", "deploy")

    refused = refusals(deployed)
    assert refused.keys() == {"member-greedy"}
    assert refused["member-greedy"].keys() == set(map(key_of, forbidden))
    assert all("is not permitted in project" in why for why in refused["member-greedy"].values())
    assert "InvalidSpecError" in deployed.argo.applications()["member-nowhere"].conditions
    assert deployed_changes(before, deployed) == dict.fromkeys(
        ("Namespace//plain", "ConfigMap/plain/settings"), "create"
    )


def test_no_other_repo_and_no_other_cluster(deployed):
    deployed.init()
    deployed.roll_out()
    server = deployed.argo.address  # To Argo CD, another address is another cluster.
    label = {"labels": {"argocd.argoproj.io/secret-type": "cluster"}}
    cluster = {"name": "other", "server": server, "config": "{}"}
    deployed.argo.create(thing("Secret", "other", "argocd", metadata=label, stringData=cluster))
    other_repo = application("other-repo", url=deployed.argo.new_repo("other")[1])
    other_cluster = application("other-cluster", url=deployed.url)
    other_cluster["spec"]["destination"]["server"] = server
    for item in (other_repo, other_cluster):
        item["spec"]["project"] = "members"
        assert deployed.argo.create(item)[0]
    why = {name: app.conditions["InvalidSpecError"] for name, app in deployed.argo.settle().items()}
    assert "is not permitted in project 'members'" in why["other-repo"]
    assert "allowed destinations in project 'members'" in why["other-cluster"]
    assert deployed.argo.kubectl("delete", "secret", "other", "--namespace=argocd").code == 0


@pytest.mark.parametrize(("deploy", "code"), [("branch", 1), ("plugin", 0)])
def test_a_folder_that_is_pushed_past_the_review_does_not_reach_a_neighbour(deployed, deploy, code):
    """The project cannot tell members apart. `krmfn build` does, on both routes."""
    velo, cafe = f"velo-{deploy}", f"cafe-{deploy}"
    deployed.init("--deploy", deploy)
    for name in (velo, cafe):
        krmfn("member", "add", name)
    deployed.roll_out()
    before = deployed.objects()
    write(f"members/{velo}/app.yaml", settings(namespace=cafe))
    assert deployed.push() == code
    conditions = deployed.argo.settle()[f"member-{velo}"].conditions
    assert ("[foreign-namespace]" in conditions.get("ComparisonError", "")) == (deploy == "plugin")
    assert changes(before, deployed.objects()) == {}


@pytest.mark.parametrize("deploy", ["branch", "plugin"])
def test_a_push_that_also_lifts_the_platforms_rules_does_not_get_kube_system(deployed, deploy):
    deployed.init("--deploy", deploy)
    deployed.roll_out()
    before = deployed.objects()
    write(
        "platform.yaml", re.sub("reserved: .*", "reserved: []", Path("platform.yaml").read_text())
    )
    taker = member("kube-system", template="../../templates/member")
    write("members/kube-system/member.yaml", taker)
    assert deployed.push() == 0
    refused = refusals(deployed)["member-kube-system"]
    assert {"Namespace//kube-system", "NetworkPolicy/kube-system/member"} <= refused.keys()
    assert deployed_changes(before, deployed) == {}


def test_the_manuals_steps_move_an_old_repo_into_the_project_and_keep_every_object(deployed):
    shutil.copytree(ROOT / "tests/scaffold/repo-0.1", ".", dirs_exist_ok=True)
    old = Path("apps/members.yaml")
    old.write_text(old.read_text().replace(OLD_URL, deployed.url))
    krmfn("member", "add", "veteran")
    write("members/veteran/app.yaml", settings())
    assert deployed.roll_out()["member-veteran"].spec["project"] == "default"

    manual = (ROOT / "docs/upgrading.md").read_text("utf-8")
    steps = re.search(r"(?s)into their project\n.*?```shell\n(.*?)```", manual)[1]
    assert run("sh", "-e", "-c", steps.replace(OLD_URL, deployed.url)).code == 0
    assert actions(deployed.merge()) == {
        "AppProject/argocd/members": "create",
        "ApplicationSet/argocd/members": "update",
        "Application/argocd/member-veteran": "update",
    }
    assert deployed.argo.applications()["member-veteran"].spec["project"] == "members"
    write("members/veteran/app.yaml", settings("2"))
    assert actions(deployed.merge()) == {"ConfigMap/veteran/settings": "update"}
