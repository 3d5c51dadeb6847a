"""A change to what a deployer reads, and krmfn does not follow, is never accepted."""

import pytest

from support import json_patch, thing
from support.gitops import (
    URL,
    application,
    application_set,
    chart,
    flux,
    messages,
    reviewed,
    settings,
    statuses,
)

pytestmark = pytest.mark.programs

OTHER = "https://git.example/other.git"
SHOP = {"shop/a.yaml": settings("${value}")}
WRAPPER = {"dependencies": [{"name": "db", "version": "1.0.0", "repository": "https://c.example"}]}


def of_flux(kind, group, name="flux-system", **spec):
    return thing(kind, name, "flux-system", f"{group}/v1", spec=spec)


def substituting(kind, name="vars", **spec):
    return flux(postBuild={"substituteFrom": [{"kind": kind, "name": name}]}, **spec)


def in_another_unit(*objects):
    """The unit `config` deploys the objects, and its kustomization is the file that changes."""
    return SHOP | {"config/a.yaml": list(objects), "clusters/config.yaml": flux("config")}


def patching(kind, path, value):
    return {"resources": ["a.yaml"], "patches": [json_patch(kind, ("add", path, value))]}


def with_values_elsewhere(revision, helm):
    one = application(helm=helm)
    values = {"repoURL": OTHER, "targetRevision": revision, "ref": "values"}
    one["spec"]["sources"] = [one["spec"].pop("source"), values]
    return one


def sealed(name, text, **template):
    spec = {"encryptedData": {"value": text}, "template": template}
    return thing("SealedSecret", name, "flux-system", "bitnami.com/v1alpha1", spec=spec)


def generator(folder):
    copy = [{"from": f"@repo/{folder}/*.yaml", "to": "@artifact/"}]
    artifacts = [{"name": "apps", "copy": copy}]
    return of_flux("ArtifactGenerator", "source.extensions.fluxcd.io", artifacts=artifacts)


REPOSITORY = of_flux("GitRepository", "source.toolkit.fluxcd.io", url=URL)
ROOT = {"clusters/root.yaml": flux("root", path="clusters"), "clusters/shop.yaml": flux()}
CLUSTER = {"labels": {"argocd.argoproj.io/secret-type": "cluster"}}

# The other files, the file that changes, its content for `a` and then `b`, and part of the reason.
CASES = {
    "another unreadable Secret": (
        SHOP | ROOT,
        "clusters/shop.yaml",
        lambda word: substituting("Secret", word),
        "the variables of the Secret",
    ),
    "variables that another unit patches": (
        in_another_unit(settings("0", "vars", "flux-system"))
        | {"clusters/shop.yaml": substituting("ConfigMap")},
        "config/kustomization.yaml",
        lambda word: patching("ConfigMap", "/data/value", word),
        "makes of the ConfigMap vars",
    ),
    "variables that an operator makes": (
        SHOP | ROOT | {"clusters/shop.yaml": substituting("Secret")},
        "clusters/vars.yaml",
        lambda word: sealed("vars", word),
        "makes of the SealedSecret vars",
    ),
    "variables for another repo": (
        ROOT
        | {
            "clusters/shop.yaml": substituting(
                "ConfigMap", sourceRef={"kind": "Bucket", "name": "b"}
            )
        },
        "clusters/vars.yaml",
        lambda word: settings(word, "vars", "flux-system"),
        "in the Bucket b",
    ),
    "variables for a remote base": (
        ROOT | {"shop/kustomization.yaml": {"resources": [f"{OTHER}//base"]}},
        "clusters/shop.yaml",
        lambda word: flux(postBuild={"substitute": {"value": word}}),
        "the remote base",
    ),
    "a source that another unit patches": (
        in_another_unit(REPOSITORY) | {"clusters/shop.yaml": flux()},
        "config/kustomization.yaml",
        lambda word: patching("GitRepository", "/spec/ref", {"branch": word}),
        "makes of the GitRepository flux-system",
    ),
    "what a source ignores": (
        SHOP | ROOT,
        "clusters/source.yaml",
        lambda word: REPOSITORY | {"spec": {"url": URL, "ignore": f"{word}.yaml"}},
        "`ignore` of the GitRepository",
    ),
    "the branch of a FluxInstance": (
        SHOP | ROOT,
        "clusters/instance.yaml",
        lambda word: of_flux("FluxInstance", "fluxcd.controlplane.io", "flux", sync={"ref": word}),
        "`sync.ref` of the FluxInstance",
    ),
    "the copies in an artifact": (
        ROOT | {"clusters/shop.yaml": flux(sourceRef={"kind": "ExternalArtifact", "name": "apps"})},
        "clusters/generator.yaml",
        generator,
        "in the ExternalArtifact apps",
    ),
    "the revision of a values file": (
        chart(),
        "apps/shop.yaml",
        lambda word: with_values_elsewhere(word, {"valueFiles": ["$values/a.yaml"]}),
        "the values file $values/a.yaml",
    ),
    "the revision of a file parameter": (
        chart(),
        "apps/shop.yaml",
        lambda word: with_values_elsewhere(
            word, {"fileParameters": [{"name": "a", "path": "$values/a.txt"}]}
        ),
        "the values file $values/a.txt",
    ),
    "a file parameter of a dependency": (
        chart(**WRAPPER)
        | {"apps/a.yaml": application(helm={"fileParameters": [{"name": "db.a", "path": "/a"}]})},
        "a",
        str,
        "the chart db",
    ),
    "the release name of a dependency": (
        {"shop/Chart.yaml": chart(**WRAPPER)["shop/Chart.yaml"]},
        "apps/shop.yaml",
        lambda word: application(helm={"releaseName": word}),
        "the chart db",
    ),
    "inline values of a dependency under kustomize": (
        chart("shop/charts/web", **WRAPPER) | {"apps/shop.yaml": application()},
        "shop/kustomization.yaml",
        lambda word: {
            "helmCharts": [{"name": "web", "releaseName": "a", "valuesInline": {"db": {"a": word}}}]
        },
        "the chart db",
    ),
    "the path in an OCI image": (
        SHOP,
        "apps/shop.yaml",
        lambda word: application(url="oci://r.example/all", path=word),
        "`path` of the Application shop",
    ),
    "a variable of Jsonnet": (
        {"shop/a.jsonnet": "{}"},
        "apps/shop.yaml",
        lambda word: application(directory={"jsonnet": {"extVars": [{"name": word}]}}),
        "`jsonnet` of the Application shop",
    ),
    "a plugin's own file": (
        SHOP | {"apps/shop.yaml": application(plugin={"name": "envsubst"})},
        "shop/settings.env",
        str,
        "the Argo CD plugin of shop may read it",
    ),
    "a cluster that an operator makes": (
        SHOP | {"apps/set.yaml": application_set({"clusters": {}}, name="shop")},
        "shop/cluster.yaml",
        lambda word: sealed("edge", word, metadata=CLUSTER),
        "the cluster in the SealedSecret edge",
    ),
}


@pytest.mark.parametrize(("others", "path", "content", "why"), CASES.values(), ids=CASES)
def test_the_change_is_unexamined(others, path, content, why):
    report = reviewed(others | {path: content("a")}, {path: content("b")})
    assert (report["verdict"], statuses(report)) == ("attention", {path: "unexamined"})
    assert any(why in line and "not rendered:" not in line for line in messages(report).split("\n"))


@pytest.mark.parametrize(
    ("namespace", "path", "value"),
    [("flux-system", "/metadata/labels", {"a": "b"}), ("other", "/data/value", "b")],
)
def test_a_change_that_flux_does_not_read_is_accepted(namespace, path, value):
    base = in_another_unit(settings("0", "vars", namespace))
    base["clusters/shop.yaml"] = substituting("ConfigMap")
    base["config/kustomization.yaml"] = {"resources": ["a.yaml"]}
    report = reviewed(base, {"config/kustomization.yaml": patching("ConfigMap", path, value)})
    assert (report["verdict"], len(report["plan"])) == ("accept", 1)


def test_a_kubeconfig_in_a_config_map_names_another_cluster():
    moved = flux(kubeConfig={"configMapRef": {"name": "edge"}})
    report = reviewed(SHOP | ROOT, {"clusters/shop.yaml": moved})
    assert ("create", "edge") in [(step["action"], step["cluster"]) for step in report["plan"]]
