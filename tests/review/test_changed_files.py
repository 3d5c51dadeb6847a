"""Every changed file is examined, unrelated or unexamined, and the last is never accepted."""

import json
import os
import textwrap

import pytest
import yaml

from support import krmfn, member, write
from support.git import commit, git, plain_repo, start
from support.gitops import (
    answer,
    application,
    application_set,
    chart,
    files,
    namespace,
    plan,
    problems,
    reviewed,
    settings,
    statuses,
)

pytestmark = pytest.mark.programs

BASE = {
    "apps/shop.yaml": application(),
    "shop/kustomization.yaml": {"resources": ["a.yaml"]},
    "shop/a.yaml": settings(),
}


def committed(change, base=BASE):
    files(base)
    start()
    files(change)
    commit()
    return answer()


def test_the_schemas_for_an_editor_hold_no_objects():
    report = committed({".krmfn/member.schema.json": krmfn("schema", "Member").out})
    assert statuses(report) == {".krmfn/member.schema.json": "unrelated"}


def test_docs_terraform_and_pipelines_give_a_quiet_accept():
    names = ("README.md", "shop/main.tf", "renovate.json", ".github/workflows/a.yaml")
    report = committed(dict.fromkeys(names, "a: b") | {"docs/example.yaml": settings()})
    assert set(statuses(report).values()) == {"unrelated"}
    assert (report["verdict"], report["plan"], report["results"]) == ("accept", [], [])


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("shop/unlisted.yaml", settings(name="b")),
        ("elsewhere/a.yaml", namespace()),
        ("requests/member.yaml", member()),
        ("deploy/values-prod.yaml", "a: b"),
        ("helmfile.yaml", "releases: []"),
        ("main.jsonnet", "{}"),
        ("shop/a.yaml.j2", settings()),
    ],
)
def test_what_may_be_deployed_and_is_not_read_is_unexamined(path, content):
    report = committed({path: content})
    assert (report["verdict"], statuses(report)) == ("attention", {path: "unexamined"})


LAYOUTS = {
    "carriage returns": lambda data: yaml.safe_dump(data).replace("\n", "\r"),
    "indented": lambda data: textwrap.indent(yaml.safe_dump(data), "  "),
    "flow style": lambda data: yaml.safe_dump(data, default_flow_style=True),
    "one line of JSON": lambda data: json.dumps(data, separators=(",", ":")),
    "spacious JSON": lambda data: json.dumps(data, indent=8, separators=(",", " : ")),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_manifests_and_deployers_are_found_in_any_layout(layout):
    saved = LAYOUTS[layout]
    change = {"apps/web.yaml": saved(application("web")), "web/a.yaml": saved(settings())}
    report = committed(change | {"elsewhere/a.yaml": saved(namespace())})
    assert plan(report) == ["create Application argocd/web", "create ConfigMap web/settings"]
    assert statuses(report)["elsewhere/a.yaml"] == "unexamined"


def test_a_tools_settings_are_no_manifest():
    change = {
        "tool.yaml": {"example": settings()},
        ".lint.yml": "apiVersion: a.example/v1\nkind: A",
    }
    assert statuses(committed(change)) == dict.fromkeys(change, "unrelated")


def test_a_charts_other_values_count_only_where_a_deployer_names_them():
    helm = {"valueFiles": ["values-prod.yaml"]}
    base = chart() | {"apps/shop.yaml": application(helm=helm), "shop/values-prod.yaml": "value: a"}
    report = committed({f"shop/values-{name}.yaml": "value: b" for name in ("prod", "test")}, base)
    assert statuses(report) == {
        "shop/values-prod.yaml": "examined",
        "shop/values-test.yaml": "unexamined",
    }


def test_a_generator_that_krmfn_cannot_follow_is_unexamined_when_it_changes():
    old, new = ({"apps/set.yaml": application_set({"pullRequest": {"a": one}})} for one in "ab")
    assert statuses(committed(new, BASE | old)) == {"apps/set.yaml": "unexamined"}


@pytest.mark.parametrize("last", ["apps/shop.yaml", "shop/kustomization.yaml"])
def test_what_only_a_plugin_can_render_is_unexamined_and_no_error(last):
    wanted = {
        "apps/shop.yaml": application(plugin={"name": "helm-first"}),
        "shop/kustomization.yaml": {"resources": ["a.yaml", "from-the-plugin.yaml"]},
    }
    report = committed({last: wanted.pop(last)}, BASE | wanted)
    assert (report["verdict"], statuses(report)) == ("attention", {last: "unexamined"})


def test_a_change_to_a_unit_that_was_broken_before_is_unexamined():
    base = BASE | {"shop/kustomization.yaml": {"resources": ["a.yaml", "absent.yaml"]}}
    assert problems(committed({"shop/a.yaml": settings("2")}, base)) == ["file-unexamined"]


@pytest.mark.parametrize("path", [".github/CODEOWNERS", ".krmfn/publish.sh", ".gitlab-ci.yml"])
def test_what_decides_how_changes_are_reviewed_needs_attention(path):
    report = committed({path: "nothing"}, BASE | {path: "krmfn review"})
    assert problems(report) == ["review-changed"]


def test_a_submodule_is_unexamined():
    files(BASE)
    start()
    git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    os.mkdir("vendor")
    git("commit", "--message", "submodule")
    assert statuses(answer()) == {"vendor": "unexamined"}


def test_a_change_through_a_link_reaches_the_unit():
    files(
        {"apps/shop.yaml": application(), "shared/a.yaml": settings(), "shop/b.yaml": namespace()}
    )
    os.symlink("../shared/a.yaml", "shop/a.yaml")
    report = reviewed({}, {"shared/a.yaml": settings("2")})
    assert [(step["unit"], step["action"]) for step in report["plan"]] == [("shop", "update")]


@pytest.mark.parametrize("has_members", [True, False])
def test_an_untracked_file_that_nothing_reads_has_no_effect(has_members):
    plain_repo() if has_members else files(BASE)
    start()
    files({"out.yaml": namespace(), "env/pyvenv.cfg": "", "env/lib/a.yaml": application("b")})
    os.symlink("/usr/bin/env", "python")
    git("init", "clone")
    report = answer()
    assert (report["verdict"], report["plan"], report["files"]) == ("accept", [], [])


def test_a_folder_is_reviewed_with_what_it_reads_from_above():
    overlay = {"clusters/prod/kustomization.yaml": {"resources": ["../../shop"]}}
    files({path: BASE[path] for path in BASE if path.startswith("shop")} | overlay)
    start()
    files({"shop/a.yaml": settings("2"), "clusters/test/a.yaml": namespace()})
    commit()
    report = krmfn("review", "clusters/prod", "--base", "main", "--format", "json").json
    assert (statuses(report), len(report["plan"])) == ({"shop/a.yaml": "examined"}, 1)


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("members/velo/.argocd-source.yaml", {"kustomize": {"namePrefix": "x-"}}),
        ("members/velo/unlisted.yaml", settings()),
        ("namespaces/cafe/a.yaml", namespace("cafe")),
        ("rendered/velo/krmfn.yaml", namespace("velo")),
    ],
)
def test_nothing_passes_a_platform_repos_rules_unseen(path, content):
    plain_repo()
    start()
    write(path, content)
    commit()
    report = answer()
    assert (report["verdict"] != "accept", statuses(report)) == (True, {path: "unexamined"})
