"""Flux, beside what the real `flux` builds."""

import os

import pytest
import yaml

from krmfn.render.flux_kustomization import substitute
from support import essence, json_patch, krmfn, run, thing, workload, write
from support.git import review
from support.gitops import chart, files, flux, messages, namespace, plan, reviewed, settings, units

pytestmark = pytest.mark.programs

DISABLED = {"kustomize.toolkit.fluxcd.io/substitute": "disabled"}
FORMS = (
    "${A} $A $$ $${A} ${#A} ${A^} ${A^^} ${B,} ${B,,} ${A:1} ${A:1:3} ${A#*.} ${A##*.} ${A%.*} "
    "${A%%.*} ${N:=d} ${N:-d} ${N=d} ${A:=d} ${N:=${B}} ${A/./-} ${A//./-} ${A/#a/x} "
    "${A/%e/x} ${N}|"
)


def test_variables_are_replaced_as_flux_replaces_them():
    variables = {"A": "app.eu.example", "B": "BIG"}
    real = run("flux", "envsubst", stdin=FORMS + "\n", env=os.environ | variables).out
    assert substitute(FORMS, variables).split() == real.split()


@pytest.mark.parametrize("has_kustomization", [True, False])
def test_the_objects_are_those_that_flux_builds(has_kustomization):
    options = flux(
        targetNamespace="shop",
        namePrefix="x-",
        images=[{"name": "a", "newTag": "2"}],
        patches=[json_patch("Deployment", ("add", "/spec/paused", True))],
        components=["../extra"],
        postBuild={"substitute": {"APP": "web", "SIZE": "2"}},
    )
    files(
        {
            "clusters/shop.yaml": options,
            "shop/web.yaml": workload(name="${APP}", replicas="${SIZE}"),
            "shop/deep/kustomization.yaml": {"resources": ["listed.yaml"]},
            "shop/deep/listed.yaml": settings("${ZONE:=eu}", "listed"),
            "shop/deep/unlisted.yaml": settings(name="unlisted"),
            "shop/more/script.yml": settings("${APP}", "script", annotations=DISABLED),
            "extra/kustomization.yaml": {"kind": "Component", "resources": ["a.yaml"]},
            "extra/a.yaml": settings(name="extra"),
        }
    )
    if has_kustomization:
        write("shop/kustomization.yaml", {"resources": ["web.yaml", "deep"], "namespace": "old"})
    flags = ("--path=shop", "--kustomization-file=clusters/shop.yaml", "--dry-run")
    real = run("flux", "build", "kustomization", "shop", *flags).objects
    real = [item for item in real if item]
    assert len(real) == (3 if has_kustomization else 4)
    assert essence(krmfn("build").objects) == essence(real)


def test_a_changed_variable_changes_the_objects_that_use_it():
    options = flux(postBuild={"substituteFrom": [{"kind": "ConfigMap", "name": "vars"}]})
    base = {"clusters/shop.yaml": options, "clusters/vars.yaml": settings(name="vars")}
    base |= {"shop/a.yaml": settings("is-${value}", "a"), "shop/b.yaml": settings(name="b")}
    report = reviewed(base, {"clusters/vars.yaml": settings("2", "vars")})
    assert "update ConfigMap default/a" in plan(report)
    assert "update ConfigMap default/b" not in plan(report)


def test_a_variable_from_the_cluster_is_no_error():
    options = flux(postBuild={"substituteFrom": [{"kind": "Secret", "name": "vars"}]})
    base = {"clusters/shop.yaml": options, "shop/a.yaml": settings()}
    report = reviewed(base, {"shop/web.yaml": workload(replicas="${SIZE}")})
    assert report["verdict"] == "accept"
    assert any("Secret vars" in text for text in report["assumptions"])


@pytest.mark.parametrize(
    ("spec", "labels", "action"),
    [
        ({}, {}, "delete"),
        ({"prune": False}, {}, "orphan"),
        ({"suspend": True}, {}, "orphan"),
        ({}, {"kustomize.toolkit.fluxcd.io/prune": "disabled"}, "orphan"),
    ],
)
def test_pruning(spec, labels, action):
    base = {"clusters/shop.yaml": flux(**spec), "shop/a.yaml": settings()}
    report = reviewed(base | {"shop/n.yaml": namespace(labels=labels)}, {"shop/n.yaml": None})
    assert plan(report) == [f"{action} Namespace /shop"]


@pytest.mark.parametrize(("policy", "action"), [("MirrorPrune", "delete"), ("Orphan", "orphan")])
def test_the_objects_go_with_their_kustomization_by_its_policy(policy, action):
    base = {
        "clusters/prod/root.yaml": flux("root", path="clusters/prod"),
        "clusters/prod/shop.yaml": flux(deletionPolicy=policy),
        "shop/n.yaml": namespace(),
    }
    report = reviewed(base, {"clusters/prod/shop.yaml": None})
    assert plan(report) == sorted(
        [f"{action} Namespace /shop", "delete Kustomization flux-system/shop"]
    )


@pytest.mark.parametrize(
    ("copies", "path", "folder"),
    [
        ({"apps/**": ""}, "prod", "apps/prod"),
        ({"apps/prod/**": ""}, ".", "apps/prod"),
        ({"apps/base/**": "base/", "apps/prod/**": "prod/"}, "prod", "apps/prod"),
        ({"apps/prod/": ""}, "prod", "apps/prod"),
        ({"**": ""}, "apps/prod", "apps/prod"),
        ({"apps/prod/**": "prod/"}, ".", None),
        ({"apps/prod/**": "live/"}, "live", None),
        ({"apps/base/**": "", "apps/prod/**": ""}, ".", None),
        ({"apps/prod/*.yaml": ""}, ".", None),
    ],
)
def test_an_artifact_is_followed_if_it_is_a_plain_copy_of_this_repo(copies, path, folder):
    copy = [{"from": f"@repo/{old}", "to": f"@artifact/{new}"} for old, new in copies.items()]
    spec = {
        "sources": [{"alias": "repo", "kind": "GitRepository", "name": "flux-system"}],
        "artifacts": [{"name": "apps", "copy": copy}],
    }
    version = "source.extensions.fluxcd.io/v1beta1"
    generator = thing("ArtifactGenerator", "all", "flux-system", version, spec=spec)
    shop = flux(path=path, sourceRef={"kind": "ExternalArtifact", "name": "apps"})
    files({"clusters/a.yaml": [generator, shop], "apps/prod/a.yaml": settings()})
    assert (units()["shop"]["path"] or None) == folder


def release(kind, name, **values):
    template = {"spec": {"chart": name, "sourceRef": {"kind": kind, "name": "flux-system"}}}
    spec = {"chart": template, "values": values}
    return thing("HelmRelease", "web", "shop", "helm.toolkit.fluxcd.io/v2", spec=spec)


def test_a_helm_release_with_a_local_chart_is_a_unit():
    base = {"clusters/shop.yaml": flux(), **chart("charts/web")}
    base["shop/web.yaml"] = release("GitRepository", "./charts/web")
    report = reviewed(base, {"shop/web.yaml": release("GitRepository", "./charts/web", value="a")})
    assert plan(report) == ["update ConfigMap shop/web-web", "update HelmRelease shop/web"]
    assert units()["web"]["deployedBy"] == "Flux HelmRelease shop/web"


def test_a_helm_release_with_a_remote_chart_is_an_object_and_the_report_says_so():
    base = {"clusters/shop.yaml": flux(), "shop/web.yaml": release("HelmRepository", "web")}
    report = reviewed(base, {"shop/web.yaml": release("HelmRepository", "web", value="a")})
    assert (report["verdict"], plan(report)) == ("accept", ["update HelmRelease shop/web"])
    assert "not rendered: the chart of the HelmRelease web" in messages(report)


def test_what_sourceignore_lists_is_not_deployed():
    files({"clusters/shop.yaml": flux(), "shop/a.yaml": settings(), "shop/x/b.yaml": "a: b"})
    write(".sourceignore", "x/\n")
    assert [item["kind"] for item in yaml.safe_load_all(krmfn("build").out)] == ["ConfigMap"]


def test_a_variable_from_a_secret_is_not_shown():
    options = flux(postBuild={"substituteFrom": [{"kind": "Secret", "name": "a"}]})
    base = {"clusters/a.yaml": [options, thing("Secret", stringData={"KEY": "hunter2"})]}
    reviewed(base | {"shop/a.yaml": settings()}, {"shop/a.yaml": settings("key=${KEY}")})
    assert "key=(hidden)" in review(form="text").out
