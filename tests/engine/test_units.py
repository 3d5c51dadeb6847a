"""A member's folder is one unit with one verdict, wherever it lies and whoever asks."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from krmfn.core.settings import Settings
from krmfn.engine.cluster import Cluster
from krmfn.files.tree import DiskTree
from krmfn.kube.api import KubeAPI
from krmfn.repo.build import build
from support import config, json_patch, kcl_run, krmfn, member, program, thing, workload, write
from support.repos import TEMPLATE

SERVICE = config("WebService", "shop", image="shop:1", port=8080)


def kustomize_member():
    patch = json_patch("ResourceQuota", ("replace", "/spec/hard/services.nodeports", "3"))
    write(
        "members/shop/kustomization.yaml",
        {"namespace": "shop", "components": [TEMPLATE], "patches": [patch]},
    )


@pytest.mark.parametrize("command", ["build", "validate", "generate", "simulate"])
def test_two_members_in_one_folder_are_refused(repo, command):
    write("members/shop/member.yaml", [member(name, template=TEMPLATE) for name in ("shop", "b")])
    done = krmfn(command, "members/shop")
    assert (done.code, done.rules) == (1, ["error member-folder"])


@pytest.mark.programs
def test_validate_builds_a_member_in_the_kustomize_form(repo):
    program("kustomize")
    kustomize_member()
    assert krmfn("validate", "members/shop").rules == ["error quota-key-locked"]


def test_without_kustomize_validate_says_what_it_did_not_check(repo):
    kustomize_member()
    done = krmfn("validate", "members/shop", env=os.environ | {"PATH": ""})
    assert (done.code, done.rules) == (0, ["warning cannot-judge"])


def test_another_repo_may_have_an_application_named_members():
    write("apps/members/api/app.yaml", workload(namespace="crm"))
    write("apps/members/api/kustomization.yaml", {"resources": ["app.yaml"]})
    done = krmfn("validate", "--strict", ".")
    assert (done.code, done.rules) == (0, [])


@pytest.mark.parametrize("top", [".git/HEAD", ".git"], ids=["clone", "worktree"])
def test_a_checkout_may_lie_below_a_folder_named_members(top):
    write(f"members/alice/app/{top}", "")
    write("members/alice/app/service.yaml", SERVICE)
    done = krmfn("generate", "service.yaml", cwd="members/alice/app")
    assert sorted(item["kind"] for item in done.objects) == ["Deployment", "Service"]


def test_a_submodule_in_a_members_folder_is_still_the_members():
    write(".git/HEAD", "")
    write("members/alice/app/.git", "gitdir: ../../../.git/modules/app")
    write("members/alice/app/run.yaml", kcl_run("items = []"))
    assert krmfn("generate", "members/alice/app/run.yaml").rules == ["error config-not-run"]


@pytest.mark.parametrize(
    ("settings", "rule"),
    [
        ({"rules": {"required-labels": {"Namespace": ["team"]}}}, "required-labels"),
        ({"capacity": {"cpu": "1500m"}}, "over-capacity"),
    ],
)
def test_member_add_refuses_what_build_would(repo, settings, rule):
    write("platform.yaml", config("Platform", **settings))
    write("members/velo/member.yaml", member(template=TEMPLATE, labels={"team": "velo"}))
    assert krmfn("build").code == 0
    done = krmfn("member", "add", "shop")
    assert (done.code, done.rules, Path("members/shop").exists()) == (1, [f"error {rule}"], False)


def test_two_members_cannot_name_one_node_port(repo):
    write("platform.yaml", config("Platform", locked=[]))
    for name in ("cafe", "velo"):
        spec = {"type": "NodePort", "ports": [{"port": 80, "nodePort": 30080}]}
        quota = {"services.nodeports": "1"}
        write(
            f"members/{name}/member.yaml",
            [member(name, template=TEMPLATE, quota=quota), thing("Service", spec=spec)],
        )
    results = krmfn("build", "--format=json").json["results"]
    assert [(found["tags"]["rule"], found["tags"]["member"]) for found in results] == [
        ("not-admitted", "cafe"),
        ("not-admitted", "velo"),
    ]


def test_two_repos_are_evaluated_side_by_side_in_one_process(tmp_path):
    for ceiling in ("1", "3"):
        write(f"{ceiling}/platform.yaml", config("Platform", ceilings={"requests.cpu": ceiling}))
        write(f"{ceiling}/members/velo/member.yaml", member(quota={"requests.cpu": "2"}))

    def places(top):
        findings = build(DiskTree(str(tmp_path / top)), ".", Settings()).evaluate(
            Cluster(KubeAPI())
        )
        return [(finding.rule.id, finding.place.file) for finding in findings]

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(places, "13" * 8))
    assert answers == [[("quota-above-ceiling", "members/velo/member.yaml")], []] * 8


def test_validate_checks_both_the_sources_and_the_output_of_build(repo):
    shutil.rmtree("apps")
    write("members/velo/member.yaml", [member(template=TEMPLATE), workload()])
    assert krmfn("build", "--out=rendered").code == 0
    assert krmfn("validate", ".").rules == []
    output = Path("rendered/velo/krmfn.yaml")
    output.write_text(output.read_text().replace('nodeports: "0"', 'nodeports: "1"'))
    write(
        "members/velo/member.yaml",
        member(template=TEMPLATE, quota={"requests.cpu": "5", "limits.cpu": "5"}),
    )
    assert krmfn("validate", ".").rules == ["error quota-above-ceiling", "error quota-key-locked"]


def test_the_output_of_a_misnamed_folder_is_not_a_second_member(repo):
    shutil.rmtree("apps")
    write("members/bikes/member.yaml", member(template=TEMPLATE))
    assert krmfn("build", "--out=rendered").rules == ["warning member-folder"]
    assert krmfn("validate", ".").rules == ["warning member-folder"]
