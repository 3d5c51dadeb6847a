"""`member convert --all`: the template, the Members and their files."""

import json
import os
import shutil
from pathlib import Path

import pytest

from support import config, krmfn, program, run, thing, workload, write
from support.folders import (
    binding,
    built,
    comparable,
    convert,
    folder,
    folders,
    guards,
    on_disk,
    policy,
    skipped,
    spec_of,
    written,
)
from support.git import git, start
from support.gitops import answer, settings, units

TEAMS = ("alpha", "bravo", "charlie", "delta", "echo")
MONITORING = {"from": [{"namespaceSelector": {"matchLabels": {"role": "monitoring"}}}]}


def sibling(name, **more):
    selector = {"matchLabels": {"kubernetes.io/metadata.name": name}}
    return {"from": [{"namespaceSelector": selector}], **more}


def owners(name):
    return {"owners": [{"kind": "Group", "name": f"devs-of-{name[::-1]}"}]}


def test_members_say_only_how_they_differ_and_give_the_same_objects():
    folders()
    folder("namespaces/delta", pods="30", cpu="2", labels={"cost": "0815"})
    ports = [{"port": 80, "protocol": "TCP"}, {"port": 53, "protocol": "UDP"}]
    notes = {"kubernetes.io/description": "The till", "chat": "${namespace} #shop"}
    folder("namespaces/echo", rules=[sibling("alpha", ports=ports)], annotations=notes)
    before = comparable(written("namespaces/*/*"))
    start()
    report = convert()
    assert built() == before
    assert spec_of("alpha") == owners("alpha")
    assert spec_of("delta") == owners("delta") | {
        "quota": {"pods": "30"},
        "limits": {"default": {"cpu": "2"}},
        "labels": {"cost": "0815"},
    }
    assert spec_of("echo") == owners("echo") | {
        "description": "The till",
        "allow": [{"from": "alpha", "ports": [80, {"port": 53, "protocol": "UDP"}]}],
        "annotations": {"chat": "${namespace} #shop"},
    }
    assert sorted(os.listdir()) == [".git", "members", "templates"]
    assert report["added"]["labels"] == ["app.kubernetes.io/managed-by", "krmfn.dev/member"]
    git("add", "--all")
    assert {step["action"] for step in answer()["plan"]} == {"update"}
    assert krmfn("member", "add", "foxtrot", "--owner", "cooks").code == 0
    assert (
        krmfn("build", "members/foxtrot").one("RoleBinding")["metadata"]["name"] == "foxtrot-admin"
    )


def test_a_dry_run_prints_the_same_report_and_a_second_run_changes_nothing():
    folders()
    folder("namespaces/broken", {"quota.yaml": "a: [" + "\nkind: a\napiVersion: v1"})
    before, dry = on_disk(), krmfn("member", "convert", "--all", "--dry-run")
    assert on_disk() == before
    done = krmfn("member", "convert", "--all")
    assert (done.out, done.rules) == (dry.out, dry.rules)
    assert "converts 3 of 4 folders" in done.out
    assert done.rules == ["warning deployer-must-change", "warning yaml-syntax"]
    after = on_disk()
    assert (convert()["written"], on_disk()) == ([], after)


def test_what_no_field_can_say_is_patched():
    folders()
    quota = thing("ResourceQuota", "budget.v2", "delta", spec={"hard": {"pods": "10"}})
    options = {"argocd.argoproj.io/sync-options": "Replace=true"}
    rbac = binding("admins", "cooks", namespace="delta")
    folder("namespaces/delta", {"quota.yaml": quota, "rbac.yaml": rbac}, annotations=options)
    convert()
    done = krmfn("build", "members/delta")
    names = [done.one(kind)["metadata"]["name"] for kind in ("ResourceQuota", "RoleBinding")]
    assert (names, os.listdir("members/delta")) == (["budget.v2", "admins"], ["member.yaml"])
    assert spec_of("delta")["owners"] == [{"kind": "Group", "name": "cooks"}]
    assert done.one("Namespace")["metadata"]["annotations"]["argocd.argoproj.io/sync-options"] == (
        "Replace=true,Prune=confirm,Delete=confirm"
    )


def test_what_many_folders_have_alike_becomes_an_addon_but_never_a_secret():
    folders(*TEAMS[:4])
    for name in ("x-ray", "yankee", "zulu"):
        secret = thing("Secret", "pull", name, stringData={"key": "hunter2"})
        scraping = policy("scraping", MONITORING, namespace=name)
        folder(f"namespaces/{name}", {"more.yaml": [scraping, secret]})
    before = comparable(written("namespaces/*/*"))
    assert convert()["lowered"] == {}
    assert (spec_of("zulu")["addons"], built()) == (["scraping"], before)
    assert [item["kind"] for item in written("members/zulu/more.yaml")] == ["Secret"]


def test_manifests_keep_their_bytes_and_comments_are_not_lost():
    folders()
    app = b"\xef\xbb\xbf# ours\r\n{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\r\n"
    quota = """
        # Agreed with the cooks.
        apiVersion: v1
        kind: ResourceQuota
        metadata: {name: quota, annotations: {chat: "see #quota"}}
        spec:
          hard:
            pods: "30"  # for the import
        ---
        # The till's.
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: till}}
    """
    folder("namespaces/delta", {"quota.yaml": quota, "README.md": "Ask us.\n"})
    write("namespaces/delta/apps/b.yml", settings(namespace="delta"))
    Path("namespaces/delta/app.yaml").write_bytes(app)
    convert()
    text = Path("members/delta/member.yaml").read_text()
    assert text.startswith("# Agreed with the cooks.\napiVersion")
    assert 'pods: "30"  # for the import\n' in text
    assert Path("members/delta/app.yaml").read_bytes() == app
    assert "# The till's.\n" in Path("members/delta/quota.yaml").read_text()
    assert {"README.md", "apps"} < set(os.listdir("members/delta"))
    assert not os.path.exists("namespaces")


def test_terraform_stays_where_its_pipeline_finds_it():
    others = {"tf/main.tf": "# none\n", "tf/input.yaml": settings(), "README.md": "Ours.\n"}
    folder("namespaces/alpha", others)
    before = {path: raw for path, raw in on_disk().items() if path.endswith(tuple(others))}
    assert "3 other files" in krmfn("member", "convert", "--all").out
    assert {path: raw for path, raw in on_disk("namespaces").items() if raw} == before
    assert os.listdir("members/alpha") == ["member.yaml"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_convert_alike_however_they_were_saved(encoding):
    folders()
    before = comparable(written("namespaces/*/*"))
    for path in Path("namespaces/alpha").iterdir():
        path.write_bytes(f"# é\n{path.read_text()}".replace("\n", "\r\n").encode(encoding))
    items = list(guards("bravo").values())
    shutil.rmtree("namespaces/bravo")
    write(
        "namespaces/bravo/all.json",
        json.dumps({"apiVersion": "v1", "kind": "List", "items": items}),
    )
    assert (skipped(convert()), built()) == ({}, before)
    assert Path("members/alpha/member.yaml").read_text("utf-8").startswith("# é\n")


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        ({"namespace.yaml": None}, "not-one-namespace"),
        ({"other.yaml": thing("Namespace", "other")}, "not-one-namespace"),
        ({"key.yaml": "\0GITCRYPT\0abc"}, "folder-encrypted"),
        ({"key.yaml": thing("Secret", sops={"mac": "ENC[a]"})}, "folder-encrypted"),
        ({"a.yaml": thing("ClusterRole")}, "cluster-scoped"),
        ({"a.yaml": settings(namespace="alpha")}, "foreign-namespace"),
        ({"a.yaml": thing("ConfigMap", dta={})}, "unknown-field"),
        ({"a.yaml": settings(namespace=815)}, "field-type"),
        ({"rbac.yaml": binding("delta-admin", 815)}, "field-type"),
        ({"member.yaml": settings()}, "member-name-taken"),
        ({"apps/a.yaml": settings()}, "not-convertible"),
        ({".a.yaml": settings()}, "not-convertible"),
        ({"namespace.yaml": thing("Namespace", "No_Name")}, "invalid-name"),
    ],
)
def test_a_folder_that_cannot_convert_is_listed_and_untouched(files, rule):
    folders()
    folder("namespaces/delta", files)
    before, report = on_disk("namespaces/delta"), convert()
    assert (skipped(report), on_disk("namespaces/delta")) == ({"namespaces/delta": rule}, before)
    assert sorted(os.listdir("members")) == ["alpha", "bravo", "charlie"]
    assert report["results"][0]["file"]["path"].startswith("namespaces/delta")


def test_a_file_that_git_encrypts_is_not_moved_even_while_it_is_readable():
    folders()
    write(".gitattributes", "namespaces/*/key.yaml filter=git-crypt\n")
    write("namespaces/alpha/key.yaml", thing("Secret", stringData={"key": "hunter2"}))
    start()
    assert skipped(convert()) == {"namespaces/alpha": "folder-encrypted"}


def breaking():
    folders(*TEAMS[:3])
    folder("namespaces/delta", {"open.yaml": policy("open", MONITORING, namespace="delta")})
    folder("namespaces/echo", {"limits.yaml": None})
    folder("namespaces/kube-public")


def test_a_new_platform_makes_old_breaches_warnings_for_their_members_alone():
    breaking()
    before = comparable(written("namespaces/[a-e]*/*"))
    start()
    report = convert()
    assert report["lowered"] == {"ingress-opened": ["delta"], "limit-range-weakened": ["echo"]}
    assert (skipped(report), built()) == ({"namespaces/kube-public": "reserved-namespace"}, before)
    git("add", "--all")
    assert answer()["verdict"] == "attention"
    write("members/alpha/open.yaml", policy("open", MONITORING))
    assert "error ingress-opened" in krmfn("build").rules


def test_a_platform_that_people_wrote_is_loosened_only_on_request():
    breaking()
    text = write("platform.yaml", config("Platform", reserved=[])).read_text()
    assert skipped(convert()) == {
        "namespaces/delta": "ingress-opened",
        "namespaces/echo": "limit-range-weakened",
    }
    assert Path("platform.yaml").read_text() == text
    write("platform.yaml", f"# Ours.\n{text}  overrides:\n  - {{members: [alpha], rules: {{}}}}\n")
    text = Path("platform.yaml").read_text()
    assert [entry["member"] for entry in convert("--allow-breaches")["converted"]] == [
        "delta",
        "echo",
    ]
    assert (krmfn("build").code, Path("platform.yaml").read_text().startswith(text)) == (0, True)


def test_one_namespace_on_two_clusters_is_one_member_unless_its_manifests_differ():
    folders("alpha", "bravo", "charlie", "delta", parent="namespaces/dev")
    folders("alpha", "echo", parent="namespaces/prod")
    folder("namespaces/prod/bravo", pods="50")
    folder("namespaces/prod/charlie", {"app.yaml": settings(namespace="charlie")})
    before = {name: comparable(written(f"namespaces/{name}/*/*")) for name in ("dev", "prod")}
    start()
    convert()
    assert {name: built("--cluster", name) for name in before} == before
    assert spec_of("alpha")["namespaces"] == [{"name": "alpha", "clusters": ["dev", "prod"]}]
    assert spec_of("bravo") == owners("bravo") | {
        "namespaces": [
            {"name": "bravo", "clusters": ["dev"]},
            {"name": "bravo", "clusters": ["prod"], "quota": {"pods": "50"}},
        ]
    }
    assert {"charlie-dev", "charlie-prod"} < set(os.listdir("members"))
    git("add", "--all")
    assert {step["action"] for step in answer()["plan"]} == {"update"}


def test_one_namespace_in_two_folders_of_one_cluster_is_left():
    folders()
    folder("old/teams/alpha")
    left = {"namespaces/alpha": "member-name-taken", "old/teams/alpha": "member-name-taken"}
    assert skipped(convert()) == left


def test_the_repos_template_is_used_with_its_tiers_addons_and_parameters():
    head = {"type": "object", "required": ["centre"]}
    types = {"centre": {"type": "string"}, "port": {"type": "integer", "default": 80}}
    write("templates/team/template.yaml", config("Template", params=head | {"properties": types}))
    metadata = {"labels": {"cost": "cc-${params.centre}"}}
    objects = guards("team", rules=[{"ports": [{"port": "${params.port}"}]}], **metadata)
    write("templates/team/all.yaml", [objects[name] for name in objects if name != "rbac.yaml"])
    write(
        "templates/team/tiers/big.yaml",
        thing("ResourceQuota", "quota", spec={"hard": {"pods": "99"}}),
    )
    write("templates/team/addons/scraping/a.yaml", policy("scraping", MONITORING))
    for name, port, pods in (("alpha", 80, "10"), ("bravo", 8080, "99")):
        files = {"rbac.yaml": None, "a.yaml": policy("scraping", MONITORING, namespace=name)}
        rules = [{"ports": [{"port": port}]}]
        folder(f"old/{name}", files, pods=pods, rules=rules, labels={"cost": "cc-0815"})
    before = comparable(written("old/*/*"))
    assert (convert()["proposedTemplate"], built()) == (None, before)
    assert spec_of("alpha") == {"addons": ["scraping"], "params": {"centre": "0815"}}
    assert spec_of("bravo") == {
        "tier": "big",
        "addons": ["scraping"],
        "params": {"centre": "0815", "port": 8080},
    }


def test_plain_folders_among_the_members_convert_in_place_from_another_directory():
    folders(parent="repo/members")
    before = comparable(written("repo/members/*/*"))
    convert("--repo", "repo")
    assert (built("repo"), os.listdir("repo/members/alpha")) == (before, ["member.yaml"])


@pytest.mark.programs
def test_overlays_of_a_shared_base_convert_unless_kustomize_changes_a_workload():
    program("kustomize")
    base = guards("placeholder") | {"rbac.yaml": thing("ServiceAccount", "deployer")}
    folder("base", base | {"kustomization.yaml": {"resources": list(base)}})
    bigger = "# For the import.\n- {op: replace, path: /spec/hard/pods, value: '30'}\n"
    extras = {
        "alpha": {},
        "bravo": {"patches": [{"target": {"kind": "ResourceQuota"}, "path": "bigger.yaml"}]},
        "charlie": {"resources": ["../../base", "app.yaml"]},
        "delta": {
            "resources": ["../../base", "app.yaml"],
            "images": [{"name": "a", "newTag": "2"}],
        },
        "echo": {"configMapGenerator": [{"name": "a"}]},
    }
    for name, fields in extras.items():
        overlay = {"namespace": name, "resources": ["../../base"]} | fields
        write(f"teams/{name}/kustomization.yaml", overlay)
    write("teams/charlie/app.yaml", workload(namespace="placeholder"))
    write("teams/bravo/bigger.yaml", bigger)
    write("teams/delta/app.yaml", workload())
    old = [
        item for name in TEAMS[:3] for item in run("kustomize", "build", f"teams/{name}").objects
    ]
    shared = on_disk("base")
    assert skipped(convert()) == dict.fromkeys(("teams/delta", "teams/echo"), "not-convertible")
    assert (built(), on_disk("base")) == (comparable(old), shared)
    assert spec_of("bravo") == {"quota": {"pods": "30"}}
    assert "# For the import.\n" in Path("members/bravo/member.yaml").read_text()
    assert written("members/charlie/app.yaml") == [workload(namespace="charlie")]


@pytest.mark.programs
def test_a_base_that_has_lost_its_overlays_does_not_become_a_member():
    program("kustomize")
    folder("base", {"kustomization.yaml": {"resources": list(guards("base"))}})
    write("teams/alpha/kustomization.yaml", {"namespace": "alpha", "resources": ["../../base"]})
    convert()
    assert (convert()["written"], list(units())) == ([], ["alpha"])


def test_a_workload_that_is_not_admitted_is_no_rule_to_lower():
    restricted = {"pod-security.kubernetes.io/enforce": "restricted"}
    folder("namespaces/alpha", {"job.yaml": workload("CronJob")}, labels=restricted)
    folder("namespaces/bravo", {"twice.yaml": [settings(), settings("2")]}, labels=restricted)
    folder("namespaces/charlie", labels=restricted)
    assert (list(skipped(convert())), krmfn("build").code) == (
        ["namespaces/alpha", "namespaces/bravo"],
        0,
    )


def test_a_namespace_can_follow_on_its_second_cluster():
    folder("namespaces/dev/alpha")
    folder("namespaces/prod/alpha", {"a.yaml": thing("ConfigMap", dta={})})
    folder("namespaces/dev/bravo")
    folder("namespaces/prod/bravo", {"a.yaml": "\0GITCRYPT"})
    assert [entry["member"] for entry in convert()["converted"]] == ["alpha-dev", "bravo"]
    os.remove("namespaces/prod/bravo/a.yaml")
    assert [entry["member"] for entry in convert()["converted"]] == ["bravo-prod"]
    assert krmfn("build", "--cluster", "prod").one("Namespace")["metadata"]["name"] == "bravo"


@pytest.mark.parametrize("arguments", ["", "velo --all", "--all --repo nowhere"])
def test_it_needs_one_folder_or_all(arguments):
    assert krmfn("member", "convert", *arguments.split()).code == 2


def test_the_owners_binding_takes_a_parameter_if_each_folder_has_its_own_name_for_it():
    for name, team in zip(TEAMS, ("cooks", "bakers", "clerks"), strict=False):
        bindings = [
            binding("a", "all", "view", name),
            binding(f"admin-{team}", team, "admin", name),
        ]
        folder(f"namespaces/{name}", {"rbac.yaml": bindings})
    before = comparable(written("namespaces/*/*"))
    assert (convert()["lowered"], built()) == ({}, before)
    assert spec_of("bravo") == {
        "params": {"binding": "admin-bakers"},
        "owners": [{"kind": "Group", "name": "bakers"}],
    }
