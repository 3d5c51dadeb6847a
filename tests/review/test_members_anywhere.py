"""A Platform's rules hold for a member wherever it lives, and however it is deployed."""

import os
import shutil

import pytest

from support import CASES, config, json_patch, member, thing, workload, write
from support.git import plain_repo, start
from support.gitops import (
    URL,
    answer,
    application_set,
    files,
    messages,
    namespace,
    problems,
    quota,
    reviewed,
    statuses,
)

pytestmark = pytest.mark.programs


def platform(**spec):
    entry = {"path": "live/*", "member": True, **spec.pop("entry", {})}
    return {"platform.yaml": config("Platform", units=[entry], **spec)}


def shop(*components):
    own = {"namespace": "shop", "resources": ["a.yaml"], "components": list(components)}
    return {"live/shop/kustomization.yaml": own, "live/shop/a.yaml": namespace()}


QUOTA = {
    "quota/kustomization.yaml": {"kind": "Component", "resources": ["a.yaml"]},
    "quota/a.yaml": quota(),
}


def test_dropping_the_component_with_the_quota_is_an_error():
    report = reviewed(platform() | QUOTA | shop("../../quota"), shop())
    assert (report["verdict"], report["members"]) == (
        "reject",
        [{"name": "shop", "change": "changed"}],
    )
    assert "the base's ResourceQuota budget is removed" in messages(report)


@pytest.mark.parametrize(
    ("added", "rules"),
    [
        (workload(), []),
        (quota(pods="50"), ["quota-above-ceiling"]),
        (thing("ClusterRole"), ["cluster-scoped"]),
    ],
)
def test_a_new_member_gets_the_platforms_rules(added, rules):
    own = (
        [namespace(), added] if added["kind"] == "ResourceQuota" else [namespace(), quota(), added]
    )
    report = reviewed(platform(ceilings={"pods": "20"}), {"live/shop/a.yaml": own})
    assert problems(report) == rules


def test_the_members_of_a_cluster_share_its_capacity():
    base = platform(capacity={"pods": "15"}) | {"live/a/a.yaml": [namespace("a"), quota()]}
    assert reviewed(base, {"live/b/a.yaml": [namespace("b"), quota()]})["verdict"] == "reject"


@pytest.mark.parametrize(("retire", "verdict"), [([], "reject"), (["shop"], "attention")])
def test_a_member_may_only_be_orphaned_by_agreement(retire, verdict):
    base = platform(entry={"onRemoval": "keep"}, retire=retire) | {"live/shop/a.yaml": namespace()}
    report = reviewed(base, {"live/shop/a.yaml": None})
    assert (report["verdict"], report["orphans"]) == (verdict, ["shop"])


def test_a_change_cannot_ignore_itself():
    base = platform() | {"live/shop/a.yaml": namespace()}
    change = {"platform.yaml": config("Platform", ignore=["live/**"]), "live/shop/a.yaml": None}
    assert reviewed(base, change)["deletes"] == ["shop"]


def own_kustomization(**fields):
    own = {"namespace": "velo", "components": ["../../templates/member"]}
    return {"members/velo/kustomization.yaml": own | fields}


def test_a_shared_base_beside_the_template_is_checked_like_the_members_own_files():
    plain_repo()
    base = {
        "bases/web/kustomization.yaml": {"resources": ["a.yaml"]},
        "bases/web/a.yaml": workload(),
    }
    change = own_kustomization(resources=["../../bases/web"])
    assert reviewed(base | own_kustomization(), change)["verdict"] == "accept"
    write("bases/web/a.yaml", thing("ClusterRole"))
    report = answer()
    assert ("cluster-scoped" in problems(report), statuses(report)["bases/web/a.yaml"]) == (
        True,
        "examined",
    )


def test_leaving_out_one_of_two_templates_needs_attention(repo):
    shutil.rmtree("templates")
    files({f"templates/{path}": content for path, content in QUOTA.items()})
    files({"templates/member/a.yaml": namespace("velo")})
    write("templates/member/kustomization.yaml", {"kind": "Component", "resources": ["a.yaml"]})
    both = own_kustomization(components=["../../templates/member", "../../templates/quota"])
    write("platform.yaml", config("Platform"))
    assert problems(reviewed(both, own_kustomization())) == ["guard-weakened"]


def test_a_member_that_an_overlay_drops_is_deleted(repo):
    shutil.rmtree("apps")
    base = own_kustomization() | {
        "clusters/prod/kustomization.yaml": {"resources": ["../../members/velo"]}
    }
    report = reviewed(base, {"clusters/prod/kustomization.yaml": {"resources": []}})
    assert report["deletes"] == ["velo"]


def test_a_files_generator_hands_a_member_to_stock_argo_cd(repo):
    generator = {"git": {"repoURL": URL, "files": [{"path": "**/member.yaml"}]}}
    base = {"apps/members.yaml": application_set(generator)}
    report = reviewed(base, {"members/velo/member.yaml": member()})
    assert "stock-argo-cannot-expand" in problems(report)


def test_members_behind_a_link_are_checked(repo):
    shutil.rmtree("apps")
    kustomization = {"namespace": "velo", "components": ["../../../templates/member"]}
    write("config/teams/velo/kustomization.yaml", kustomization | {"resources": ["a.yaml"]})
    write("config/teams/velo/a.yaml", workload())
    os.symlink("config/teams", "members")
    start()
    write(
        "config/teams/velo/a.yaml", workload(container={"resources": {"limits": {"memory": "4i"}}})
    )
    assert "invalid-quantity" in problems(answer())


def test_an_overlay_cannot_hide_its_patch_behind_a_members_change(repo):
    shutil.rmtree("apps")
    overlay = {"resources": ["../../members/velo"]}
    patch = json_patch("ResourceQuota", ("remove", "/spec/hard/pods"))
    base = own_kustomization() | {"clusters/prod/kustomization.yaml": overlay}
    change = own_kustomization(resources=["a.yaml"]) | {"members/velo/a.yaml": thing("ConfigMap")}
    change["clusters/prod/kustomization.yaml"] = overlay | {"patches": [patch]}
    assert problems(reviewed(base, change)) == ["guard-weakened"]


def test_an_overlays_patch_to_an_expanded_member_is_unexamined(repo):
    shutil.rmtree("apps")
    overlay = {"resources": ["../../members/velo"]}
    base = {"members/velo/member.yaml": member(), "clusters/prod/kustomization.yaml": overlay}
    change = {"clusters/prod/kustomization.yaml": overlay | {"namespace": "other"}}
    assert statuses(reviewed(base, change)) == dict.fromkeys(change, "unexamined")


def test_crds_may_go_together_with_their_entry():
    base = platform(crds=["crds"]) | {"crds/a.yaml": (CASES / "workbench-crd.yaml").read_text()}
    assert problems(reviewed(base, {"crds/a.yaml": None})) == ["invalid-platform"]
    files(platform())
    assert problems(answer()) == ["platform-changed"]
