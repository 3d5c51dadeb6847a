"""A chart is told the version and the APIs of the cluster that it goes to."""

import pytest

from krmfn.config import cluster_snapshot
from krmfn.kube import openapi, versions
from support import config, krmfn, require_version, stream, thing, write
from support.gitops import application, chart, files, plan, problems, reviewed, units

pytestmark = pytest.mark.programs

PROBE = """
apiVersion: v1
kind: ConfigMap
metadata: {name: probe}
data:
  version: {{ .Capabilities.KubeVersion.Version }}
  has: "
    {{- if .Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget" }}budgets {{ end }}
    {{- if .Capabilities.APIVersions.Has "networking.k8s.io/v1/ServiceCIDR" }}ranges {{ end }}
    {{- if .Capabilities.APIVersions.Has "example.com/v1/Widget" }}widgets {{ end }}
    {{- if .Capabilities.APIVersions.Has "example.com/v2" }}unserved {{ end }}"
"""
BUDGET = """
{{ $isNew := .Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget" }}
apiVersion: policy/{{ if $isNew }}v1{{ else }}v1beta1{{ end }}
kind: PodDisruptionBudget
metadata: {name: web}
spec: {maxUnavailable: 1}
"""
OLD = {"platform.yaml": config("Platform", clusters=[{"name": "in-cluster", "kubernetes": "1.30"}])}
WIDGETS = thing(
    "CustomResourceDefinition",
    "widgets.example.com",
    None,
    "apiextensions.k8s.io/v1",
    spec={
        "group": "example.com",
        "scope": "Namespaced",
        "names": {"kind": "Widget", "plural": "widgets"},
        "versions": [
            {
                "name": name,
                "served": name == "v1",
                "storage": name == "v1",
                "schema": {"openAPIV3Schema": {"type": "object"}},
            }
            for name in ("v1", "v2")
        ],
    },
)


def probe(folder="shop", **fields):
    return chart(folder, **fields) | {f"{folder}/templates/probe.yaml": PROBE}


def told(*flags):
    probes = (one for one in krmfn("build", *flags).objects if one["metadata"]["name"] == "probe")
    return [" ".join((one["data"]["version"], *one["data"]["has"].split())) for one in probes]


def test_a_chart_that_asks_for_a_kind_or_a_version_is_accepted():
    base = {"apps/shop.yaml": application(), **chart(kubeVersion="<1.32.0-0"), **OLD}
    report = reviewed(base, {"shop/templates/budget.yaml": BUDGET})
    assert (report["verdict"], plan(report)) == ("accept", ["create PodDisruptionBudget shop/web"])


def test_a_chart_that_needs_a_later_version_is_rejected():
    base = {"apps/shop.yaml": application(), **chart()}
    report = reviewed(base, chart(kubeVersion=">=1.32.0-0"), "--kubernetes", "1.31")
    assert (report["verdict"], problems(report)) == ("reject", ["render-failed"])


def test_both_revisions_are_rendered_for_the_clusters_of_the_base():
    newer = config("Platform", clusters=[{"name": "in-cluster", "kubernetes": "1.34"}])
    change = {"platform.yaml": newer, "shop/values.yaml": {"value": "new"}, "crds/a.yaml": WIDGETS}
    report = reviewed({"apps/shop.yaml": application(), **probe(), **OLD}, change)
    assert [step for step in plan(report) if "ConfigMap" in step] == [
        "update ConfigMap shop/shop-shop"
    ]


@pytest.mark.parametrize(
    ("more", "flags", "expected"),
    [
        ({}, [], "v1.34.3 budgets ranges"),
        (OLD, ["--kubernetes=1.33"], "v1.33.4 budgets ranges"),
        ({**OLD, "crds/a.yaml": WIDGETS}, [], "v1.30.3 budgets widgets"),
        ({**OLD, "docs/a.yaml": WIDGETS}, [], "v1.30.3 budgets"),
        ({**OLD, "docs/a.yaml": WIDGETS}, ["--crds=docs"], "v1.30.3 budgets widgets"),
    ],
)
def test_the_version_and_the_apis_are_those_of_the_modelled_cluster(more, flags, expected):
    files({"apps/shop.yaml": application(), **probe(), **more})
    assert told(*flags) == [expected]


@pytest.mark.parametrize(("held", "has"), [([WIDGETS], "budgets widgets"), ([], "budgets")])
def test_a_snapshot_alone_says_which_crds_there_are(held, has):
    schema = {name: versions.load("1.31")[name] for name in openapi.SECTIONS}
    spec = {"kubernetes": "1.31.9+k3s1", "nodes": {"count": 1, "allocatable": {}}, "unknown": []}
    text = cluster_snapshot.as_text(spec | {"featureGates": {}, "objects": held, "schema": schema})
    files(
        {"apps/shop.yaml": application(), **probe(), "crds/a.yaml": WIDGETS, "cluster.yaml": text}
    )
    assert told("--snapshot=cluster.yaml") == [f"v1.31.9 {has}"]


def test_each_cluster_gets_its_own_and_a_unit_for_all_gets_the_oldest():
    listed = [{"name": "new", "kubernetes": "1.33"}, {"name": "old", "kubernetes": "1.31"}]
    files({"platform.yaml": config("Platform", clusters=listed), **probe()})
    assert told() == ["v1.31.4 budgets"]
    for name in ("new", "old"):
        one = application(name, path="shop", helm={"releaseName": "shop"})
        one["spec"]["destination"] = {"name": name, "namespace": "shop"}
        write(f"apps/{name}.yaml", one)
    assert sorted(told()) == ["v1.31.4 budgets", "v1.33.4 budgets ranges"]
    assert "on old" in krmfn("simulate", ".").out  # It leaves out one that gets the same objects.


@pytest.mark.parametrize("renderer", ["helm", "kustomize"])
@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ({"kubeVersion": "v1.29.1"}, "v1.29.1 budgets"),
        ({"apiVersions": ["example.com/v1/Widget"]}, "v1.30.3 widgets"),
    ],
)
def test_what_an_application_names_wins(renderer, own, expected):
    files({"apps/shop.yaml": application(**{renderer: own}), **OLD})
    if renderer == "kustomize":
        require_version("kustomize", 5, 3)
        write("shop/kustomization.yaml", {"helmCharts": [{"name": "web", "releaseName": "web"}]})
    files(probe("shop" if renderer == "helm" else "shop/charts/web"))
    assert told() == [expected]


def test_the_error_of_an_inflated_chart_does_not_list_the_apis():
    require_version("kustomize", 5, 3)
    files(chart("shop/charts/web", kubeVersion="<1.20.0"))
    write("shop/kustomization.yaml", {"helmCharts": [{"name": "web", "releaseName": "web"}]})
    said = krmfn("build").err
    assert "incompatible with Kubernetes v1.34.3" in said
    assert "--api-versions" not in said


def test_units_follows_a_chart_of_applications_for_the_platforms_cluster():
    root = chart("root", kubeVersion="<1.32.0-0") | {"root/templates/a.yaml": stream(application())}
    files({"apps/root.yaml": application("root"), **root, **chart(), **OLD})
    assert units()["shop"]["deployedBy"] == "Argo CD Application argocd/shop"


@pytest.mark.parametrize("command", ["validate", "simulate", "capacity"])
def test_other_commands_render_for_the_version_that_they_are_given(command):
    files({"apps/shop.yaml": application(), **chart(kubeVersion=">=1.32.0-0"), **OLD})
    said = [krmfn(command, ".", f"--kubernetes={version}") for version in ("1.31", "1.32")]
    assert ["requires kubeVersion" in done.out + done.err for done in said] == [True, False]
