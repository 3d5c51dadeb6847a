"""What is reviewed is the merge, and the checkout is left as it is."""

import os
import shutil
from pathlib import Path

import pytest

from support import config, json_patch, krmfn, member, program, thing, write
from support.git import commit, git, plain_repo, review, start

pytestmark = pytest.mark.programs

TEMPLATE = "../../templates/member"


def request(name="velo", **spec):
    write(f"members/{name}/member.yaml", member(name, template=TEMPLATE, **spec))


@pytest.fixture
def shops(repo):
    shutil.rmtree("apps")
    request()
    request("cafe")


def land(change):
    git("switch", "main")
    change()
    commit()
    git("switch", "request")


def test_new_and_unstaged_files_count_and_nothing_is_touched(shops):
    start()
    land(lambda: request("choir"))
    request("school")
    request(quota={"pods": 11})
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    assert review().json["members"] == [
        {"name": "school", "change": "added"},
        {"name": "velo", "change": "changed"},
    ]
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


def test_capacity_counts_what_landed_meanwhile(shops):
    start()
    request("school", quota={"requests.cpu": 3, "limits.cpu": 3})
    commit()
    assert review().json["verdict"] == "accept"
    land(lambda: request("choir", quota={"requests.cpu": 4, "limits.cpu": 4}))
    assert review().rules == ["error over-capacity"]


def test_a_conflict_names_the_file_and_the_way_out(shops):
    start()
    land(lambda: request(quota={"pods": 11}))
    request(quota={"pods": 12})
    done = review()
    assert (done.code, done.json["verdict"], done.rules) == (1, "reject", ["error merge-conflict"])
    assert done.err.startswith("members/velo/member.yaml")


def test_an_unknown_ref_and_a_shallow_clone_get_a_way_out(shops, tmp_path):
    assert "not in a Git checkout" in review().err
    start()
    commit()
    land(lambda: request("choir"))
    assert 'did you mean "main"' in krmfn("review", "--base", "mian").err
    git("clone", "--depth=1", "--no-single-branch", tmp_path.as_uri(), ".shallow")
    assert 'did you mean "origin/main"' in review(cwd=".shallow").err
    done = krmfn("review", "--base", "origin/main", cwd=".shallow")
    assert (done.code, "fetch-depth: 0" in done.err) == (2, True)


def test_the_repo_may_be_a_folder_of_the_checkout():
    program("kustomize")
    plain_repo("infra")
    start()
    shutil.rmtree("infra/members/velo")
    for done in (review("infra"), review(cwd="infra")):
        assert done.json["deletes"] == ["velo"]
        assert done.json["results"][0]["file"]["path"] == "infra/members/velo"


def test_a_request_cannot_bring_its_own_exception_or_retirement(shops):
    start()
    waiver = {"member": "velo", "rule": "quota-key-locked", "reason": "mine", "until": "2999-01-01"}
    write("platform.yaml", config("Platform", exceptions=[waiver], retire=["cafe"]))
    request(quota={"services.nodeports": 1})
    shutil.rmtree("members/cafe")
    assert review().rules == [
        "error namespace-deleted",
        "error quota-key-locked",
        "warning platform-changed",
    ]
    assert "error namespace-deleted" not in review("--allow-delete", "cafe").rules


@pytest.mark.parametrize(
    ("cpu", "verdict"), [("6", "attention"), ("5", "attention"), ("6001m", "reject")]
)
def test_an_old_fault_blocks_only_if_it_gets_worse(shops, cpu, verdict):
    request(quota={"requests.cpu": "6", "limits.cpu": 8})
    start()
    request(quota={"requests.cpu": cpu, "limits.cpu": 8, "pods": 11})
    assert review().json["verdict"] == verdict


def test_a_broken_member_blocks_no_other_but_hides_no_change_of_its_own(shops):
    write("members/cafe/broken.yaml", "a: [")
    start()
    request("school")
    write("README.md", "A change outside members/ may reach everyone.")
    assert review().json["verdict"] == "accept"
    write("members/cafe/more.yaml", thing("ClusterRole"))
    assert review().rules == ["error yaml-syntax"]


def test_an_old_foreign_object_cannot_be_changed(shops):
    write("members/cafe/role.yaml", thing("ClusterRole"))
    start()
    write(
        "members/cafe/role.yaml",
        thing("ClusterRole", rules=[{"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}]),
    )
    assert review().rules == ["error cluster-scoped"]


def test_a_platform_that_is_broken_must_be_mended(shops):
    write("platform.yaml", config("Platform", celings={}))
    start()
    assert review().json["verdict"] == "reject"
    write("platform.yaml", config("Platform", ceilings={}))
    assert review().rules == ["warning platform-changed"]


@pytest.mark.parametrize(
    "link",
    ["members/velo/host.yaml", "members/host", "templates/member/limitrange.yaml", "platform.yaml"],
)
def test_no_link_leads_out_of_the_repo(shops, link, tmp_path_factory):
    outside = write(
        tmp_path_factory.mktemp("host") / "secret.yaml", thing("ConfigMap", data={"a": "hunter2"})
    )
    start()
    Path(link).unlink(missing_ok=True)
    Path(link).symlink_to(outside)
    done = review(form="terminal")
    assert (done.code, "[outside-repo]" in done.out, "hunter2" in done.out) == (1, True, False)


def test_only_the_folders_that_the_change_reaches_are_built(tmp_path_factory):
    tools = tmp_path_factory.mktemp("tools")
    write(
        tools / "kustomize",
        f'#!/bin/sh\necho "${{2##*/}}" >> {tools}/log\nexec {program("kustomize")} "$@"\n',
    ).chmod(0o755)

    def built():
        (tools / "log").write_text("")
        done = review(env=os.environ | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"})
        return sorted((tools / "log").read_text().split()), [
            one["text"] for one in done.json["effects"] if one["section"] == "Capacity"
        ]

    plain_repo()
    start()
    patches = [json_patch("ResourceQuota", ("replace", "/spec/hard/requests.cpu", "2"))]
    write(
        "members/gemeinde/kustomization.yaml",
        {"namespace": "gemeinde", "components": [TEMPLATE], "patches": patches},
    )
    write("README.md", "Reaches nobody.")
    assert built() == (["gemeinde"] * 2, ["requests.cpu 3 → 4 of 8 (50%)"])
    write("templates/member/notes.txt", "Reaches all.")
    assert built()[0] == ["gemeinde", "gemeinde", "velo", "velo"]
