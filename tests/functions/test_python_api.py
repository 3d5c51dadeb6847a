import os
import sys

import pytest

import krmfn as api
from support import (
    ROOT,
    config,
    kcl_run,
    krmfn,
    member,
    mutate,
    resource_list,
    run,
    stream,
    thing,
    write,
)

STAMP = ROOT / "examples/python/stamp.py"
TEXT = "apiVersion: v1\nkind: ConfigMap  # settings\nmetadata:\n  name: 'a'\n"
PACKAGE = '''
import krmfn

SHORT = krmfn.Rule("short-names", "Long names do not fit.", "shorten it", waivable=True)
short_names = krmfn.Check(SHORT, lambda items, most: [
    (item.at("metadata", "name"), "too long") for item in items if len(item.name) > most.number
])

def _rename(given):
    """Gives each object a new name."""
    print("renaming")
    for item in given.items:
        item.data["metadata"]["name"] = given.spec["to"].text
    return given.answer([*given.items, {"kind": "Secret"}])

SCHEMA = {"additionalProperties": False, "properties": {"to": {"type": "string"}}}
rename = krmfn.Function(_rename, SCHEMA)

def broken(given):
    return 1 / 0
'''


@pytest.fixture
def package(tmp_path, monkeypatch):
    write("site/team.py", PACKAGE)
    write("site/team-1.dist-info/METADATA", "Name: team\nVersion: 1\n")
    points = """
        [krmfn.functions]
        Rename = team:rename
        Broken = team:broken
        [krmfn.rules]
        short-names = team:short_names
    """
    write("site/team-1.dist-info/entry_points.txt", points)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)


def test_a_script_is_a_krm_function_that_keeps_comments_and_reports():
    assert run(sys.executable, STAMP, stdin=TEXT).out == TEXT + "  labels:\n    team: nobody\n"
    settings = thing("ConfigMap", data={"team": "velo"})
    answer = run(sys.executable, STAMP, stdin=resource_list([thing("Pod")], settings)).objects[0]
    assert answer["items"][0]["metadata"]["labels"] == {"team": "velo"}
    done = run(sys.executable, STAMP, stdin=resource_list([thing("Secret")]))
    assert (done.code, done.rules, "rule: no-secrets" in done.out) == (
        1,
        ["error no-secrets"],
        True,
    )


@pytest.mark.programs
def test_a_script_under_kpt():
    path = write("package/a.yaml", TEXT)
    done = run(
        "kpt", "fn", "eval", "package", "--exec", f"{sys.executable} {STAMP}", "--", "team=velo"
    )
    assert done.code == 0, done.err
    assert ("# settings" in path.read_text(), "team: velo" in path.read_text()) == (True, True)


def test_a_function_can_be_called_in_process():
    given = api.ResourceList(api.loads(TEXT))
    answer = given.answer(item.put(("data",), {"a": "1"}) for item in given.items)
    assert api.dumps(answer.items) == TEXT + 'data:\n  a: "1"\n'
    assert all(getattr(api, name) for name in api.__all__)
    with pytest.raises(api.InputError):
        api.loads("a: [")


def test_a_registered_function_may_change_its_items_in_place(package):
    expected = TEXT.replace("'a'", "'b'") + "---\nkind: Secret\n"
    own_group = config("Rename", to="b") | {"apiVersion": "team.example/v1"}
    as_step = config("Pipeline", steps=[{"kind": "Rename", "spec": {"to": "b"}}])
    as_map = thing("ConfigMap", data={"function": "Rename", "to": "b"})
    assert [mutate(each, TEXT).out for each in (own_group, as_step, as_map)] == [expected] * 3
    assert 'did you mean "to"' in mutate(config("Rename", too="b"), TEXT).err
    assert "Gives each object a new name" in krmfn("functions").out
    assert "to" in krmfn("schema", "Rename").json["properties"]["spec"]["properties"]


def test_an_exception_is_a_finding_at_its_line(package):
    done = mutate(config("Broken"), TEXT)
    assert (done.code, done.out, done.rules) == (1, "", ["error function-failed"])
    assert (
        f"team.py:{len(PACKAGE.splitlines()) - 1}: error: broken failed: ZeroDivisionError"
        in done.err
    )


def test_a_platform_enables_a_registered_rule(package):
    items = [config("Platform", rules={"short-names": 6}), member("bicycles")]
    assert krmfn(stdin=stream(items)).rules == ["error short-names"]
    assert "Long names" in krmfn("explain", "short-names").out


def test_a_registered_rule_takes_a_severity_and_an_override(package):
    override = {"members": ["bi*"], "rules": {"short-names": 7}}
    spec = {"severities": {"short-names": "warning"}, "overrides": [override]}
    items = [config("Platform", rules={"short-names": 6}, **spec), member("bicycles")]
    assert krmfn(stdin=stream([*items, member("bistros")])).rules == ["warning short-names"]


@pytest.mark.parametrize(
    ("module", "extra", "items"),
    [
        ("kcl_lib", "kcl", [kcl_run("a = 1")]),
        ("requests", "oci", [member(template="oci://127.0.0.1:1/a:b")]),
    ],
)
def test_a_missing_extra_is_one_line(module, extra, items):
    script = f"import sys, krmfn; sys.modules['{module}'] = None; krmfn.run()"
    done = run(sys.executable, "-c", script, stdin=stream(items))
    assert (done.code, done.err.count("\n")) == (2, 1)
    assert done.err.endswith(f'pip install "krmfn[{extra}]"\n')
