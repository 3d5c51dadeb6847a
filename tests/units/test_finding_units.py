"""`krmfn units`: the four sources of units, and which URLs mean this repo."""

import os

import pytest

from support import config, krmfn, member, thing, write
from support.git import git, start
from support.gitops import (
    URL,
    application,
    application_set,
    chart,
    directories,
    files,
    flux,
    namespace,
    settings,
    units,
)

pytestmark = pytest.mark.programs


def test_with_no_deployer_each_top_kustomization_chart_and_plain_folder_is_a_unit():
    files(
        {
            "web/base/kustomization.yaml": {"resources": ["settings.yaml"]},
            "web/base/settings.yaml": settings(),
            "web/overlays/prod/kustomization.yaml": {"resources": ["../../base"]},
            "parts/tls/kustomization.yaml": {"kind": "Component"},
            **chart("charts/shop"),
            **chart("charts/helpers", type="library"),
            "plain/kiosk/namespace.yaml": namespace("kiosk"),
            "plain/kiosk/main.tf": "resource {}",
            "docs/example.yaml": settings(),
            ".hidden/settings.yaml": settings(),
            "skaffold.yaml": {"apiVersion": "skaffold/v4", "kind": "Config"},
            "ansible/vars.yaml": {"kind": "worker"},
        }
    )
    assert [list(unit.values()) for unit in units().values()] == [
        ["kiosk", "plain/kiosk", "directory", None, None],
        ["shop", "charts/shop", "helm", None, None],
        ["prod", "web/overlays/prod", "kustomize", "prod", None],
    ]


def test_the_text_has_a_row_for_each_unit_and_what_was_assumed():
    files({"apps/shop.yaml": application(), "shop/settings.yaml": settings()})
    lines = [" ".join(line.split()) for line in krmfn("units").out.splitlines()]
    assert lines[1] == "shop shop directory in-cluster Argo CD Application argocd/shop"
    assert lines[-1] == f"{URL} is this repo, which has its path shop"


def test_a_folder_that_no_deployer_names_is_not_deployed():
    files({"apps/shop.yaml": application(), "shop/a.yaml": settings(), "old/a.yaml": settings()})
    answer = krmfn("units", "--format", "json").json
    assert [unit["path"] for unit in answer["units"]] == ["shop"]
    assert [unit["path"] for unit in answer["unreferenced"]] == ["old", "apps/shop.yaml"]


def test_one_stray_application_does_not_hide_a_repo_that_is_deployed_from_elsewhere():
    files({f"teams/{name}/namespace.yaml": namespace(name) for name in "abcde"})
    files({"apps/shop.yaml": application(), "shop/a.yaml": settings()})
    assert sorted(units()) == [*"abcde", "shop"]


def test_applications_count_as_kustomize_renders_them():
    files({"base/shop.yaml": application(), "shop/a.yaml": settings()})
    write("base/kustomization.yaml", {"resources": ["shop.yaml"]})
    write("base/unlisted.yaml", application("old", path="shop"))
    write("argocd/kustomization.yaml", {"resources": ["../base"], "nameSuffix": "-prod"})
    assert list(units()) == ["shop-prod"]


def test_roots_with_the_same_application_are_different_clusters():
    files({f"clusters/{name}/shop.yaml": application() for name in ("east", "west")})
    write("shop/a.yaml", settings())
    found = krmfn("units", "--format", "json").json["units"]
    assert [unit["cluster"] for unit in found] == ["east", "west"]


@pytest.mark.parametrize(
    ("url", "path"),
    [
        ("git@git.example:Platform", "shop"),
        ("ssh://git@git.example:22/platform.git/", "shop"),
        ("https://mirror.example/someone/platform", "shop"),
        ("${gitops_repo}", "shop"),
        ("https://git.example/other.git", None),
    ],
)
def test_a_url_means_this_repo_by_its_remotes_or_its_paths(url, path):
    files({"apps/a.yaml": application("a", path="shop"), "apps/b.yaml": application(url=url)})
    write("shop/a.yaml", settings())
    start()
    git("remote", "add", "origin", URL)
    assert units()["shop"]["path"] == path


def test_another_revision_is_not_this_one():
    files({"apps/a.yaml": application(targetRevision="v1.2"), "shop/a.yaml": settings()})
    assert [unit["path"] for unit in units().values() if unit["deployedBy"]] == [None]


@pytest.mark.parametrize("kind", ["pullRequest", "scmProvider", "plugin"])
def test_a_generator_that_needs_the_network_is_named(kind):
    write("apps/set.yaml", application_set({kind: {"a": "b"}}, directories("teams/*")))
    write("teams/velo/a.yaml", settings())
    assert list(units()) == ["velo"]
    assert f"its {kind} generator needs the network" in krmfn("units").err


def test_flux_starts_from_the_folder_that_it_was_bootstrapped_in():
    write("clusters/prod/flux-system/gotk-sync.yaml", "# Written by the bootstrap.\n")
    files({"clusters/prod/shop.yaml": flux(), "shop/deep/a.yaml": settings()})
    assert [list(unit.values())[1:] for unit in units().values()] == [
        ["clusters/prod", "kustomize", "prod", "Flux Kustomization flux-system/flux-system"],
        ["shop", "kustomize", "prod", "Flux Kustomization flux-system/shop"],
    ]


def test_the_platform_wins_and_members_are_units(repo):
    entry = {"path": "live/*", "cluster": "live"}
    write("platform.yaml", config("Platform", units=[entry], ignore=["examples/**"]))
    files({"live/a/x.yaml": namespace("a"), "live/a/deep/y.yaml": settings()})
    files({"examples/b/x.yaml": namespace("b"), "members/velo/member.yaml": member()})
    found = {name: (unit["renderer"], unit["cluster"]) for name, unit in units().items()}
    assert found == {"a": ("directory", "live"), "member-velo": ("member", "in-cluster")}


def test_another_tools_platform_yaml_and_members_folder_are_plain_files():
    files({"platform.yaml": thing("Platform", api_version="example.com/v1")})
    assert list(units()) == ["."]


def test_git_is_not_needed_and_installed_packages_are_passed_over():
    files({"shop/a.yaml": settings(), "env/pyvenv.cfg": "", "env/lib/a.yaml": settings()})
    done = krmfn("units", "--format", "json", env=os.environ | {"PATH": ""})
    assert [unit["name"] for unit in done.json["units"]] == ["shop"]


def test_a_clusters_secret_gives_its_server_a_name():
    labels, server = {"argocd.argoproj.io/secret-type": "cluster"}, "https://east.example"
    secret = thing(
        "Secret", metadata={"labels": labels}, stringData={"name": "east", "server": server}
    )
    shop = application()
    shop["spec"]["destination"]["server"] = server
    files({"apps/a.yaml": [shop, secret], "shop/a.yaml": settings()})
    assert units()["shop"]["cluster"] == "east"
