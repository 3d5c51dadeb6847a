import shutil
from pathlib import Path

import pytest
import yaml

from support import config, copy_checkout, essence, json_patch, krmfn, member, run, thing, write

pytestmark = pytest.mark.programs

TEMPLATE = "../../templates/member"
VELO = member(template=TEMPLATE, quota={"requests.cpu": "2"})


def files():
    return {str(path): path.read_text("latin-1") for path in Path().rglob("*") if path.is_file()}


def rendered(name="velo"):
    return list(yaml.safe_load_all(Path(f"rendered/{name}/krmfn.yaml").read_text()))


@pytest.fixture(params=["exec", pytest.param("image", marks=pytest.mark.xdist_group("image"))])
def function(request, repo):
    write("members/velo/member.yaml", VELO)
    return (
        {"exec": "krmfn"}
        if request.param == "exec"
        else {"image": request.getfixturevalue("image")}
    )


@pytest.fixture
def render(function):
    def render(mutators=("platform.yaml",), validators=()):
        steps = {"mutators": mutators, "validators": validators}
        pipeline = {
            key: [function | {"configPath": path} for path in paths]
            for key, paths in steps.items()
            if paths
        }
        if not Path("Kptfile").exists():
            write("Kptfile", thing("Kptfile", api_version="kpt.dev/v1", pipeline=pipeline))
        return run(
            "kpt",
            "fn",
            "render",
            "--allow-exec",
            "--image-pull-policy=never",
            "--truncate-output=false",
        )

    return render


def evaluate(function, *arguments):
    ((key, value),) = function.items()
    return run("kpt", "fn", "eval", f"--{key}", value, "--image-pull-policy=never", *arguments)


def test_render_adds_the_objects_and_keeps_the_requests(render, bike_shop):
    assert render().code == 0
    assert essence(rendered()) == bike_shop
    assert yaml.safe_load(Path("members/velo/member.yaml").read_text()) == VELO
    assert rendered() == krmfn("build").objects


def test_a_second_render_changes_nothing(render):
    write("members/velo/app.yaml", thing("ConfigMap"))
    write("label.yaml", config("SetLabels", labels={"a": "b"}))
    assert render(["platform.yaml", "label.yaml"]).code == 0
    first = files()
    assert render().code == 0
    assert files() == first
    assert rendered()[-1] == thing("ConfigMap", namespace="velo", metadata={"labels": {"a": "b"}})
    assert "namespace" not in first["members/velo/app.yaml"]


def test_a_removed_members_files_go(render):
    write("members/gone/member.yaml", member("gone", template=TEMPLATE))
    render()
    before = files()
    shutil.rmtree("members/gone")
    assert render().code == 0
    assert before.keys() - files().keys() == {
        "members/gone/member.yaml",
        "rendered/gone/krmfn.yaml",
    }


def test_a_refusal_writes_nothing_and_names_the_file(render):
    render()
    write("members/velo/member.yaml", member(template=TEMPLATE, quota={"limits.cpu": "9"}))
    before, done = files(), render()
    assert (done.code, files()) == (1, before)
    assert "members/velo/member.yaml: error: limits.cpu is 9" in done.err


def test_a_member_may_be_the_config(render, bike_shop):
    assert render(["members/velo/member.yaml"]).code == render().code == 0
    assert essence(rendered()) == bike_shop


def test_a_validator_checks_what_later_mutators_made(render):
    opened = json_patch("ResourceQuota", ("replace", "/spec/hard/services.nodeports", "1"))
    write(
        "open.yaml",
        config(
            "Patch", patches=[opened | {"target": {"kind": "ResourceQuota", "namespace": "velo"}}]
        ),
    )
    write("validate.yaml", thing("ConfigMap", data={"mode": "validate"}))
    done = render(["platform.yaml", "open.yaml"], ["validate.yaml"])
    assert done.code == 1
    assert "rendered/velo/krmfn.yaml: error: services.nodeports is locked" in done.err


def test_the_empty_answer_is_refused(render):
    write("check.yaml", config("Validate", output="none"))
    assert render(["check.yaml"]).code == 1
    assert Path("members/velo/member.yaml").exists()


def test_eval_with_a_config_file(function, bike_shop):
    assert evaluate(function, "--fn-config", "members/velo/member.yaml").code == 0
    assert essence(rendered()) == bike_shop


def test_eval_with_settings_changes_only_what_it_must(function):
    text = (
        "apiVersion: v1\nkind: ResourceQuota\nmetadata:\n  name: q # why\nspec:\n  hard:\n"
        "    pods: '1'\n    secrets: 010\n"
    )
    write("q/quota.yaml", text)
    assert evaluate(function, "q", "--", "function=SetQuota", "pods=2").code == 0
    assert Path("q/quota.yaml").read_text() == text.replace("'1'", "'2'")


def test_the_kptfile_at_the_root_renders_the_examples(bike_shop):
    copy_checkout(Path())
    before = files()
    assert run("kpt", "fn", "render", "--allow-exec").code == 0
    assert essence(rendered()) == bike_shop
    assert files().items() >= before.items()
