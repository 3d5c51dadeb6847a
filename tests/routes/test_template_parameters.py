"""Parameters, add-ons and kept objects on each route, and in output that is checked again."""

import json
from pathlib import Path

import pytest
import yaml

from support import config, essence, krmfn, member, run, stream, thing, write
from support.git import commit, git
from support.templates import COMPONENT, FOLDER, KEEP, MEMBER, build, notes, request, template

PARAMS = {"pods": {"type": "integer", "maximum": 20}}
QUOTA = thing("ResourceQuota", spec={"hard": {"pods": "${params.pods}"}})
ASKED = {"params": {"pods": 7}, "addons": ["register"]}
SIBLINGS = [{"name": "dev"}, {"name": "prod", "params": {"pods": 9}}]
KUSTOMIZATION = "members/velo/kustomization.yaml"


@pytest.fixture(autouse=True)
def repo():
    template(QUOTA, params=PARAMS, required=["pods"], patches=[])
    write("platform.yaml", config("Platform", locked=["pods"]))
    entry = thing("ConfigMap", "of-${namespace}", "shared", metadata=KEEP, data={"a": "${member}"})
    write(f"{FOLDER}/addons/register/entry.yaml", entry)


def recorded(objects, **annotations):
    objects[0]["metadata"]["annotations"] |= {f"krmfn.dev/{k}": v for k, v in annotations.items()}


@pytest.mark.parametrize(
    ("forge", "rules"),
    [
        (lambda objects: None, []),
        (lambda objects: objects[1]["spec"]["hard"].update(pods=8), ["quota-key-locked"]),
        (lambda objects: objects[2]["data"].update(a="cafe"), ["foreign-namespace"]),
        (lambda objects: objects[2]["metadata"].update(namespace="argocd"), ["foreign-namespace"]),
        (lambda objects: objects.pop(), ["foreign-namespace"]),
        (lambda objects: recorded(objects, addons="[]"), ["foreign-namespace"]),
        (lambda objects: recorded(objects, addons='["../.."]'), ["template-lacks-part"]),
        (lambda objects: recorded(objects, params='{"pods": 99}'), ["invalid-parameter"]),
        (lambda objects: recorded(objects, params='{"pods": NaN}'), ["invalid-config"]),
        (lambda objects: recorded(objects, params='{"\\ud800": 1}'), ["invalid-config"]),
        (lambda objects: recorded(objects, template="other"), ["foreign-namespace"]),
    ],
)
def test_rendered_output_is_checked_with_its_parameters_and_forging_them_gains_nothing(
    forge, rules
):
    objects = build(**ASKED).objects
    forge(objects)
    write("out/all.yaml", objects)
    done = krmfn("validate", "out")
    assert (done.code, {f"error {rule}" for rule in rules} - set(done.rules)) == (
        bool(rules),
        set(),
    )


def test_a_template_is_validated_alone_and_never_printed():
    assert set(krmfn("validate", FOLDER).rules) == {"info cannot-judge"}
    write(f"{FOLDER}/tiers/big.yaml", notes(a="${nothing}"))
    assert "error invalid-placeholder" in krmfn("validate", FOLDER).rules
    done = krmfn(stdin=stream([config("Template"), member()]))
    assert "Template" not in [item["kind"] for item in done.objects]


@pytest.mark.programs
@pytest.mark.usefixtures("plugin_home")
def test_kustomize_generates_and_validates_the_same_objects():
    expected = build(**ASKED, namespaces=SIBLINGS).objects
    validator = config("Platform", locked=["pods"], output="none")
    write("members/velo/rules.yaml", validator)
    write(KUSTOMIZATION, {"generators": ["member.yaml"], "validators": ["rules.yaml"]})
    done = run("kustomize", "build", "--enable-alpha-plugins", "members/velo")
    assert essence(done.objects) == essence(expected)
    patch = {"target": {"kind": "ConfigMap"}, "patch": stream(notes(a="cafe"))}
    write(KUSTOMIZATION, {"generators": ["member.yaml"], "patches": [patch]})
    assert krmfn("build").rules == ["error foreign-namespace"] * 2


@pytest.mark.programs
def test_kpt_renders_the_same_objects_and_leaves_the_template_as_it_is():
    expected, before = build(**ASKED, namespaces=SIBLINGS).objects, sources()
    pipeline = {
        "mutators": [{"exec": "krmfn generate", "configPath": "platform.yaml"}],
        "validators": [{"exec": "krmfn validate"}],
    }
    write("Kptfile", thing("Kptfile", api_version="kpt.dev/v1", pipeline=pipeline))
    done = run("kpt", "fn", "render", "--allow-exec")
    assert done.code == 0, done.err
    rendered = yaml.safe_load_all(Path("rendered/velo/krmfn.yaml").read_text())
    assert (essence(rendered), sources()) == (essence(expected), before)


def sources():
    paths = Path(FOLDER).rglob("*.yaml")
    return {path: list(yaml.safe_load_all(path.read_text())) for path in paths}


@pytest.mark.programs
@pytest.mark.parametrize("where", ["template", "patch", "add-on"])
def test_the_kustomize_form_cannot_deploy_placeholders(where):
    patch = {"target": {"name": "${member}"}, "patch": stream(notes(a="b"))}
    objects = [QUOTA] if where == "template" else []
    template(*objects, params=PARAMS, patches=[patch] if where == "patch" else [])
    write(f"{FOLDER}/addons/register/kustomization.yaml", COMPONENT | {"resources": ["entry.yaml"]})
    paths = [f"../../{FOLDER}", f"../../{FOLDER}/addons/register"]
    write(
        KUSTOMIZATION, {"namespace": "velo", "components": paths[: 2 if where == "add-on" else 1]}
    )
    done = krmfn("build")
    assert (done.rules, done.err.startswith(FOLDER)) == (["error invalid-placeholder"], True)


@pytest.mark.programs
def test_a_review_accepts_a_parameter_and_rejects_a_template_that_breaks():
    def verdict():
        return json.loads(krmfn("review", "--base=main", "--format=json").out)["verdict"]

    request(params={"pods": 7})
    write("platform.yaml", config("Platform"))
    git("init", "--initial-branch=main")
    commit()
    request(params={"pods": 8}, addons=["register"])
    assert verdict() == "accept"
    Path(MEMBER).write_text(git("show", f"main:{MEMBER}"))
    write(f"{FOLDER}/addons/register/entry.yaml", notes(a="${nothing}"))
    assert verdict() == "reject"


@pytest.mark.programs
def test_a_review_does_not_show_a_parameter_that_fills_a_secret():
    template(thing("Secret", stringData={"a": "${params.token}"}), params={"token": {}})
    request(params={"token": "first-value"})
    git("init", "--initial-branch=main")
    commit()
    request(params={"token": "second-value"})
    report = krmfn("review", "--base=main", "--format=text").out
    assert ("Secret" in report, "-value" in report) == (True, False)
