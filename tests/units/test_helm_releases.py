"""A Flux HelmRelease is rendered with all that shapes its objects."""

import pytest

from support import json_patch, krmfn, thing, workload
from support.git import review, start
from support.gitops import chart, files, flux, messages, plan, reviewed, settings, statuses

pytestmark = pytest.mark.programs

VALUES = """
apiVersion: v1
kind: ConfigMap
metadata: {name: values}
data:
  json: {{ .Values.value | toJson | quote }}
"""
REPO = {"clusters/shop.yaml": flux(), **chart("web"), "web/templates/settings.yaml": VALUES}
DEFINITION = thing("CustomResourceDefinition", "a.example.com", None, "apiextensions.k8s.io/v1")


def release(template=None, **spec):
    source = {"kind": "GitRepository", "name": "flux-system"}
    spec["chart"] = {"spec": {"chart": "web", "sourceRef": source, **(template or {})}}
    return thing("HelmRelease", "web", "shop", "helm.toolkit.fluxcd.io/v2", spec=spec)


def single(name="one", kind="ConfigMap", **more):
    return {"kind": kind, "name": name, "valuesKey": "value", "targetPath": "value"} | more


def built():
    return {item["metadata"]["name"]: item for item in krmfn("build").objects}


def test_a_new_post_renderer_that_deletes_an_object_is_in_the_plan():
    patch = "{$patch: delete, apiVersion: v1, kind: ConfigMap, metadata: {name: values}}"
    changed = release(postRenderers=[{"kustomize": {"patches": [{"patch": patch}]}}])
    report = reviewed(REPO | {"shop/a.yaml": release()}, {"shop/a.yaml": changed})
    assert plan(report) == ["delete ConfigMap shop/values", "update HelmRelease shop/web"]


def test_post_renderers_run_in_turn_and_the_common_metadata_comes_last():
    first = {
        "patches": [json_patch("Deployment", ("add", "/metadata/labels", {"a": "1", "b": "1"}))],
        "images": [{"name": "shop", "newName": "second"}],
    }
    second = {"images": [{"name": "second", "newTag": "2"}]}
    renderers = [{"kustomize": first}, {"kustomize": second}]
    spec = {"postRenderers": renderers, "commonMetadata": {"labels": {"b": "2"}}}
    server = workload(name="server")
    server["spec"]["template"]["spec"]["containers"][0]["image"] = "shop:1"
    files(REPO | {"shop/a.yaml": release(**spec), "web/templates/server.yaml": server})
    server = built()["server"]
    assert server["metadata"]["labels"] == {"a": "1", "b": "2"}
    assert server["spec"]["template"]["spec"]["containers"][0]["image"] == "second:2"


@pytest.mark.parametrize(
    ("strategy", "updated"), [("combined", ["hook", "values"]), ("nohooks", ["values"])]
)
def test_post_renderers_see_no_crds_and_hooks_by_their_strategy(strategy, updated):
    label = {"kustomize": {"patches": [json_patch(".*", ("add", "/metadata/labels", {"a": "1"}))]}}
    hook = settings(name="hook", annotations={"helm.sh/hook": "pre-install"})
    files(REPO | {"web/templates/hook.yaml": hook, "web/crds/a.yaml": settings(name="crd")})
    files({"shop/a.yaml": release(postRenderers=[label], postRenderStrategy=strategy)})
    objects = built()
    assert {"crd", "hook"} < objects.keys()
    assert sorted(name for name, item in objects.items() if "labels" in item["metadata"]) == updated


def test_a_post_renderer_that_fails_is_rejected():
    patch = json_patch("ConfigMap", ("remove", "/data/absent", None))
    changed = release(postRenderers=[{"kustomize": {"patches": [patch]}}])
    report = reviewed(REPO | {"shop/a.yaml": release()}, {"shop/a.yaml": changed})
    assert report["verdict"] == "reject"
    assert "kustomize failed" in messages(report)


def test_a_changed_value_with_a_target_path_is_in_the_plan():
    base = {
        "shop/a.yaml": release(valuesFrom=[single()]),
        "shop/b.yaml": settings("a", "one", "shop"),
    }
    base["shop/0.yaml"] = settings("another namespace's", "one", "other")
    report = reviewed(REPO | base, {"shop/b.yaml": settings("b", "one", "shop")})
    assert plan(report) == ["update ConfigMap shop/one", "update ConfigMap shop/values"]
    assert report["verdict"] == "accept"


@pytest.mark.parametrize(
    ("text", "more", "expected"),
    [
        ("3", {}, "3"),
        ("'3'", {}, '"3"'),
        ("{a,b\\}\n", {"literal": True}, '"{a,b\\\\}\\n"'),
        ("x", {"valuesKey": "absent", "optional": True}, '"default"'),
    ],
)
def test_a_target_path_sets_its_value_as_helm_does(text, more, expected):
    objects = [release(valuesFrom=[single(**more)]), settings(text, "one", "shop")]
    files(REPO | {"shop/a.yaml": objects})
    assert built()["values"]["data"]["json"] == expected


@pytest.mark.parametrize(("step", "expected"), [(1, '"whole"'), (-1, '"single"')])
def test_of_two_references_the_later_wins(step, expected):
    references = [single(), single("two", targetPath="")][::step]
    holders = [settings("single", "one", "shop"), settings("value: whole", "two", "shop")]
    files(REPO | {"shop/a.yaml": [release(valuesFrom=references), *holders]})
    assert built()["values"]["data"]["json"] == expected


@pytest.mark.parametrize("text", ["hunter2", "a,hunter2"])
def test_a_single_value_from_a_secret_is_not_shown(text):
    secret = thing("Secret", "one", "shop", stringData={"value": text})
    changed = [release(valuesFrom=[single(kind="Secret")]), secret]
    files(REPO | {"shop/a.yaml": release()})
    start()
    files({"shop/a.yaml": changed})
    shown = review(form="text").out
    assert "hunter2" not in shown
    assert ("failed parsing --set" if "," in text else "ConfigMap shop/values") in shown


def test_values_files_take_the_place_of_the_charts_own():
    template = {
        "valuesFiles": ["web/values-a.yaml", "absent.yaml"],
        "ignoreMissingValuesFiles": True,
    }
    files(REPO | {"shop/a.yaml": release(template), "web/values-a.yaml": {"other": 1}})
    assert built()["values"]["data"]["json"] == "null"


def test_crds_and_the_schema_can_be_skipped():
    install = {"crds": "Skip", "disableSchemaValidation": True}
    more = {"web/crds/a.yaml": DEFINITION, "web/values.schema.json": '{"required": ["absent"]}'}
    files(REPO | more | {"shop/a.yaml": release(install=install)})
    assert sorted(built()) == ["values", "web"]


@pytest.mark.parametrize(
    ("spec", "why"),
    [
        ({"valuesFrom": [single("absent", "Secret")]}, "the values in the Secret absent"),
        ({"valuesFrom": [single()], "values": {"value": "a"}}, "both `values` and a targetPath"),
        ({"upgrade": {"preserveValues": True}}, "`upgrade.preserveValues` of the HelmRelease web"),
    ],
)
def test_a_change_to_values_that_are_not_known_is_unexamined(spec, why):
    base = {"shop/a.yaml": release(), "shop/b.yaml": settings("b", "one", "shop")}
    report = reviewed(REPO | base, {"shop/a.yaml": release(**spec)})
    assert (report["verdict"], statuses(report)) == ("attention", {"shop/a.yaml": "unexamined"})
    assert why in messages(report)


def test_values_that_stay_unknown_hold_up_no_other_change():
    spec = {"valuesFrom": [single("absent", "Secret", targetPath="password")]}
    changed = release(**spec, values={"value": "new"})
    report = reviewed(REPO | {"shop/a.yaml": release(**spec)}, {"shop/a.yaml": changed})
    assert (report["verdict"], len(plan(report))) == ("accept", 2)


def test_a_chart_that_requires_an_unknown_value_is_not_rejected():
    needy = {"web/templates/a.yaml": settings('{{ required "no password" .Values.password }}')}
    new = release(valuesFrom=[single("absent", "Secret", targetPath="password")])
    report = reviewed(REPO | needy | {"shop/b.yaml": settings()}, {"shop/a.yaml": new})
    assert report["verdict"] == "attention"
