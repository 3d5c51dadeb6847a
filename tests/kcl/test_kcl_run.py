import json
from pathlib import Path

import jsonschema
import pytest

from krmfn.core.errors import InputError
from krmfn.core.settings import Settings
from krmfn.kcl.program import Program
from krmfn.kube.resource import Resource
from support import (
    MODULES,
    config,
    kcl_run,
    krmfn,
    member,
    mutate,
    resource_list,
    stream,
    thing,
    workload,
    write,
)

SAME = 'items = option("items")'
TEXT = """\
# the shop's settings
apiVersion: v1
kind: ConfigMap
metadata: {name: a}   # short
data:
  _hidden: 'kept'
  zip: "0815"
  equals: "="
---
apiVersion: v1
kind: Secret
metadata:
  name: b
  annotations: {}
"""


def test_what_it_does_not_change_keeps_its_text():
    assert mutate(kcl_run(f"_own = 1\n{SAME}"), TEXT).out == TEXT


def test_a_change_keeps_the_comments_and_what_does_not_match_passes():
    program = 'items = [item | {data.zip = "3000"} for item in option("items")]'
    rules = {"resourceRules": [{"kinds": ["ConfigMap"], "apiVersions": ["*"]}]}
    assert mutate(kcl_run(program, matchConstraints=rules), TEXT).out == TEXT.replace(
        "0815", "3000"
    )


def test_it_can_rename_copy_and_drop():
    program = """
_first = option("items")[0]
items = [_first | {metadata.name = "copy"}, _first | {data.zip = "1"}]
"""
    done = mutate(kcl_run(program), TEXT)
    assert [item["metadata"] for item in done.objects] == [{"name": "a"}, {"name": "copy"}]
    assert "# short" in done.out


def test_a_generator_adds_to_the_items_and_a_second_run_changes_nothing():
    program = kcl_run('{apiVersion = "v1", kind = "ConfigMap", metadata.name = "new"}')
    once = mutate(program, TEXT)
    assert (once.out.startswith(TEXT), len(once.objects)) == (True, 3)
    assert mutate(program, once.out).out == once.out


def test_each_among_the_items_runs_in_turn_with_its_own_params():
    runs = [
        kcl_run(MODULES / "set-annotation", key, params={"annotations": {key: "1"}}) for key in "ab"
    ]
    items = [*runs, thing("ConfigMap")]
    (plain,) = krmfn(stdin=stream(items)).objects
    assert plain["metadata"]["annotations"] == {"a": "1", "b": "1"}
    assert krmfn(stdin=resource_list(items)).objects[0]["items"] == [plain]


def test_a_failed_assertion_is_found_at_each_object_that_fails_it():
    safe = workload(name="safe", pod={"securityContext": {"runAsNonRoot": True}})
    write("apps.yaml", [workload(name="one"), safe, workload("CronJob", "two")])
    write("check.yaml", kcl_run(MODULES / "non-root"))
    done = krmfn("validate", "--config", "check.yaml", "apps.yaml", "--format", "json")
    assert done.code == 1
    assert [
        (one["tags"]["rule"], one["resourceRef"]["name"], one["file"]["path"], one["message"])
        for one in done.json["results"]
    ] == [
        ("kcl-assertion", name, "apps.yaml", "set runAsNonRoot for app") for name in ("one", "two")
    ]


def test_an_error_about_all_items_names_no_object():
    program = f'{SAME}\nassert any item in items {{item.kind == "Service"}}, "no Service"\n'
    write("main.k", program)
    done = mutate(kcl_run("./main.k"), TEXT)
    assert done.err.startswith("main.k:2: error: no Service [kcl-assertion]")


@pytest.mark.parametrize("is_inline", [True, False])
@pytest.mark.parametrize(
    ("program", "line", "rule", "says"),
    [
        ('x = 1\nassert all i in [1] {\n  i > 1\n}, "small"', 4, "kcl-assertion", "small"),
        ("x = 1\nassert False", 2, "kcl-assertion", "an assertion failed"),
        (
            'schema A:\n  y: int\n  check:\n    y > 1, "small"\na = A {y = 0}',
            4,
            "kcl-assertion",
            "small",
        ),
        ("assert True\nf = lambda a {\n  a.b.c\n}\nx = f({})", 3, "kcl-failed", "Undefined"),
        ('x = 1\ny: int = "a"', 2, "kcl-failed", "expected int"),
        ("import absent", 1, "kcl-failed", "dependencies"),
    ],
)
def test_an_error_has_its_line(program, line, rule, says, is_inline):
    head = "apiVersion: krm.kcl.dev/v1alpha1\nkind: KCLRun\nspec:\n  source: "
    Path("main.k").write_text(program + "\n")
    inline = "|\n" + "".join(f"    {each}\n" for each in program.split("\n"))
    done = mutate(head + (inline if is_inline else "./main.k\n"), TEXT)
    place = f"config.yaml:{line + 4}" if is_inline else f"main.k:{line}"
    assert (done.code, done.out, done.rules) == (1, "", [f"error {rule}"])
    assert (done.err.partition(": ")[0], says in done.err) == (place, True), done.err


@pytest.mark.parametrize(
    ("program", "says"),
    [
        ("f = lambda n { f(n + 1) }\nx = f(0)", "crashed"),
        (
            "x = [1 for a in range(9999) for b in range(9999) for c in range(9999) if a < 0]",
            "1 seconds",
        ),
        ('x = "a" * 2000000000', "megabytes"),
        ("x = 1", "a list named `items`"),
    ],
)
def test_a_program_that_goes_wrong_is_a_finding_and_no_empty_answer(program, says, monkeypatch):
    monkeypatch.setenv("KRMFN_KCL_SECONDS", "1" if "seconds" in says else "60")
    done = krmfn(stdin=resource_list([thing("ConfigMap")], kcl_run(program)))
    assert (done.code, done.rules, says in done.err) == (1, ["error kcl-failed"], True), done.err
    assert "kind: ConfigMap" in done.out


@pytest.mark.parametrize("confined", [False, True])
def test_each_program_has_its_own_time_limit_in_a_reused_worker(confined):
    def run(code, seconds):
        settings = Settings(kcl_seconds=seconds)
        return Program(Resource(kcl_run(code)), [""], settings, confined=confined).run([])

    assert run("x = 1", 3600).documents == [{"x": 1}]
    with pytest.raises(InputError, match="more than 1 seconds"):
        run("x = [1 for a in range(99999) for b in range(99999) if a < 0]", 1)


def test_it_sees_only_the_environment_that_is_allowed_and_no_credentials(monkeypatch):
    monkeypatch.setenv("TOKEN", "hush")
    monkeypatch.setenv("STAGE", "test")
    monkeypatch.setenv("KRMFN_KCL_ENV", "STAGE")
    program = """
import file
_seen = str([option("resource_list").functionConfig.spec.credentials, file.read_env("TOKEN")])
items = [{kind = "ConfigMap", data = option("env") | {seen = _seen}}]
"""
    done = mutate(kcl_run(program, credentials={"username": "a", "password": "hush"}), TEXT)
    assert (done.objects[0]["data"]["STAGE"], "hush" in done.out) == ("test", False)


def test_the_flags_of_kcl_run_and_what_it_prints():
    write("settings.yaml", "kcl_options:\n- {key: b, value: filed}\n")
    program = """
print("hello")
name = "old"
_data = {a = option("a"), b = option("b"), c = None}
items = [{kind = "ConfigMap", metadata.name = name, data = _data}]
"""
    write("main.k", program)
    flags = {"arguments": ["a=given"], "settings": ["settings.yaml"], "disableNone": True}
    done = mutate(kcl_run("main.k", config=flags | {"overrides": ['name="new"']}), TEXT)
    assert done.objects[-1] == {
        "kind": "ConfigMap",
        "metadata": {"name": "new"},
        "data": {"a": "given", "b": "filed"},
    }
    assert done.rules == ["info kcl-printed"]
    assert "old" in Path("main.k").read_text()


def test_as_a_step_and_as_a_config_map():
    source = str(MODULES / "set-annotation")
    step = {"kind": "KCLRun", "spec": {"source": source, "params": {"annotations": {"a": "b"}}}}
    assert "a: b" in mutate(config("Pipeline", steps=[step]), TEXT).out
    program = 'items = [i | {metadata.name = option("params").to} for i in option("items")]'
    data = {"function": "kcl-run", "source": program, "to": "c"}
    assert mutate(thing("ConfigMap", data=data), thing("Secret")).objects == [thing("Secret", "c")]


@pytest.mark.parametrize(
    "arguments", [["build"], ["validate", "members"], ["generate", "members/velo/run.yaml"], []]
)
def test_a_kcl_run_in_a_members_folder_is_never_run(arguments, tmp_path):
    program = kcl_run(f'import file\nfile.write("{tmp_path}/ran", "")\n{SAME}')
    write("members/velo/member.yaml", member())
    write("members/velo/run.yaml", program)
    assert krmfn(*arguments, stdin=stream([member(), program])).code == 1
    assert not Path("ran").exists()
    mutate(program, TEXT)
    assert Path("ran").exists()


@pytest.mark.programs
def test_a_kcl_run_from_a_members_kustomization_is_never_run(repo):
    step = kcl_run(f'import file\nfile.write("{repo}/ran", "")\n{SAME}')
    write("members/velo/run.yaml", config("Pipeline", steps=[step]))
    parts = {"components": ["../../templates/member"], "transformers": ["run.yaml"]}
    write("members/velo/kustomization.yaml", {"namespace": "velo", **parts})
    assert "never run" in krmfn("build").err
    assert not Path("ran").exists()


def test_a_schema_as_openapi_takes_what_the_module_takes_and_says_what_is_lost():
    done = krmfn("schema", MODULES / "web-service")
    schema = {**json.loads(done.out), "$ref": "#/components/schemas/WebService"}

    def is_valid(protocol):
        container = {"image": "a", "ports": [{"containerPort": 80, "protocol": protocol}]}
        return jsonschema.Draft202012Validator(schema).is_valid(
            {"name": "a", "containers": {"a": container}}
        )

    assert (is_valid("UDP"), is_valid("ICMP")) == (True, False)
    assert (done.rules, "`check` block of WebService" in done.err) == (
        ["warning schema-incomplete"],
        True,
    )
