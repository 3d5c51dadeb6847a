"""`init` with --cluster, and in a folder whose Platform lists clusters."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

from support import ROOT, config, krmfn, member, write
from support.git import commit, review, start

HOME = "https://kubernetes.default.svc"
URL = "https://git.example/team/own.git"
TEMPLATE = "../../templates/member"
CLUSTERS = [{"name": "dev", "server": HOME}, {"name": "prod"}]
FLAGS = ("--cluster", f"dev={HOME}", "--cluster", "prod")


def files(top="."):
    paths = (path for path in Path(top).rglob("*") if path.is_file())
    return {str(path.relative_to(top)): path.read_text() for path in paths}


def list_clusters():
    path = Path("platform.yaml")
    path.write_text(f"{path.read_text()}  clusters: {CLUSTERS}\n")


def team(name, **namespaces):
    entries = [{"name": key, "clusters": [on]} for key, on in namespaces.items()]
    write(f"members/{name}/member.yaml", member(name, template=TEMPLATE, namespaces=entries))


@pytest.mark.parametrize("deploy", ["branch", "plugin"])
def test_the_flags_and_a_platform_give_the_same_repo(deploy):
    done = krmfn("init", "new", *FLAGS, "--deploy", deploy)
    assert "`argocd cluster list` has prod\n" in done.err
    new = files("new")
    assert yaml.safe_load(new["platform.yaml"])["spec"]["clusters"] == CLUSTERS
    own = write("own/platform.yaml", yaml.safe_load(new["platform.yaml"])).read_text()
    assert krmfn("init", "own", "--deploy", deploy).code == 0
    assert files("own") == new | {"platform.yaml": own}
    assert krmfn("init", "own").err.startswith("wrote nothing")


def test_a_template_of_ones_own_gets_no_file_and_the_editors_schema_is_for_it(repo):
    write("platform.yaml", config("Platform", clusters=CLUSTERS))
    params = {"type": "object", "properties": {"centre": {"type": "string"}}}
    write("templates/member/template.yaml", config("Template", "member", params=params))
    write("CODEOWNERS", "mine")
    before, template = files(), files("templates")
    assert krmfn("init").code == 0
    assert (files().items() >= before.items(), files("templates")) == (True, template)
    assert '"centre"' in krmfn("schema", "Member").out == files()[".krmfn/member.schema.json"]


@pytest.mark.parametrize("deploy", ["branch", "plugin"])
def test_an_application_set_that_nobody_edited_is_renewed_in_its_place(deploy, tmp_path_factory):
    choices, fresh = ("--deploy", deploy, "--repo-url", URL), tmp_path_factory.mktemp("fresh")
    krmfn("init", fresh, *FLAGS, *choices)
    krmfn("init", *choices)
    platform = Path("platform.yaml").read_text()
    for clusters in ([{"name": "other"}], CLUSTERS):
        write("platform.yaml", f"{platform}  clusters: {json.dumps(clusters)}\n")
        before, done = files(), krmfn("init")
        assert "kubectl apply -f apps/members.yaml" in done.err
    assert files() == before | {"apps/members.yaml": files(fresh)["apps/members.yaml"]}


@pytest.mark.parametrize("deploy", ["branch", "plugin"])
def test_an_edited_application_set_gets_the_new_one_beside_it(deploy, tmp_path_factory):
    krmfn("init", "--ci=gitlab", "--deploy", deploy, "--repo-url", URL)
    write("apps/members.yaml", files()["apps/members.yaml"] + "# Ours.\n")
    Path("CODEOWNERS").unlink()
    list_clusters()
    before, done = files(), krmfn("init")
    assert "mv apps/members.yaml.new apps/members.yaml" in done.err
    assert "preserveResourcesOnDeletion" not in done.err
    krmfn(
        "init",
        fresh := tmp_path_factory.mktemp("fresh"),
        *FLAGS,
        "--deploy",
        deploy,
        "--repo-url",
        URL,
    )
    assert files() == before | {"apps/members.yaml.new": files(fresh)["apps/members.yaml"]}
    assert krmfn("init").err.startswith("wrote nothing")
    write("apps/members.yaml.new", "edited")
    assert (krmfn("init").code, files()["apps/members.yaml.new"]) == (2, "edited")


def test_the_project_keeps_members_out_of_what_the_platform_reserves():
    write("platform.yaml", config("Platform", clusters=CLUSTERS[1:], reserved=["ops-*", "a}, b"]))
    krmfn("init")
    project = next(yaml.safe_load_all(files()["apps/members.yaml"]))["spec"]
    names = ["argocd", "default", "kube-*", "krmfn-system", "ops-*"]
    assert [entry["name"] for entry in project["clusterResourceBlacklist"]] == names
    assert project["destinations"] == [{"name": "prod", "namespace": f"!{{{','.join(names)}}}"}]


def test_it_warns_where_a_renamed_application_would_take_its_objects_along():
    shutil.copytree(ROOT / "tests/scaffold/repo-0.1", ".", dirs_exist_ok=True)
    list_clusters()
    path = Path("apps/members.yaml")
    path.write_text(path.read_text().replace("OnDeletion: true", "OnDeletion: false"))
    assert "first set preserveResourcesOnDeletion" in krmfn("init").err


@pytest.mark.parametrize(
    "flags",
    [
        "--cluster ../up",
        "--cluster =https://a.example",
        "--cluster a_.b",
        "--cluster a --cluster a",
        "--cluster a_b --cluster a-b",
        "--cluster a=a.example",
        "--cluster a=https://*",
        "--cluster a=https://me:secret@a.example",
        "--cluster a=https://a.example --cluster b=https://a.example/",
        "--cluster a --workflow-only",
    ],
)
def test_a_cluster_that_argo_cd_could_not_tell_from_others_is_refused(flags):
    done = krmfn("init", *flags.split())
    assert (done.code, files(), "secret" in done.err) == (2, {}, False)


def test_a_platforms_own_clusters_are_checked_and_never_replaced():
    write("platform.yaml", config("Platform", clusters=[{"name": "a", "server": "https://*"}]))
    assert krmfn("init").err.startswith("platform.yaml:8: error")
    assert "drop --cluster" in krmfn("init", "--cluster=b").err
    assert list(files()) == ["platform.yaml"]


@pytest.mark.programs
@pytest.mark.parametrize("deploy", ["branch", "plugin"])
def test_each_member_has_an_application_of_its_own_on_each_cluster(deploy):
    krmfn("init", "--cluster=c", "--cluster=b-c=https://[::1]:6443", "--deploy", deploy)
    start()
    team("a-b", first="c")
    team("a", second="b-c")
    commit()
    report = review().json
    assert (report["verdict"], report["results"]) == ("accept", [])
    steps = (step for step in report["plan"] if step["kind"] == "Namespace")
    assert {(step["name"], step["cluster"], step["unit"]) for step in steps} == {
        ("first", "c", "member-a-b.c"),
        ("second", "b-c", "member-a.b-c"),
    }


@pytest.mark.programs
def test_the_appproject_addon_is_refused_until_the_manuals_two_edits_permit_it():
    krmfn("init", *FLAGS)
    start()
    entries = [{"name": "velo", "clusters": ["dev"]}]
    params = {"sourceRepos": [URL]}
    asked = member(template=TEMPLATE, addons=["appproject"], params=params, namespaces=entries)
    write("members/velo/member.yaml", asked)
    assert "[sync-refused]" in review(form="text").out
    path = Path("apps/members.yaml")
    opened = path.read_text().replace("!{argocd,", "!{", 1)
    path.write_text(opened.replace("    - {group: argoproj.io, kind: AppProject}\n", ""))
    report = review().json
    assert report["verdict"] == "accept"
    assert {step["action"] for step in report["plan"] if step["namespace"] == "argocd"} == {
        "create",
        "update",
    }
