"""No value of a Secret is in a finding or a report, whatever is wrong with it."""

import base64
import random
from pathlib import Path

import pytest

from krmfn.cli.main import main
from krmfn.core.data import put
from krmfn.render.kustomize_errors import reason
from support import (
    admission_policy,
    config,
    json_patch,
    kcl_run,
    krmfn,
    member,
    stream,
    thing,
    write,
)
from support.damage import paths
from support.git import review, start

CANARY = "canary-" + "7x" * 60
ENCODED = base64.b64encode(CANARY.encode()).decode()
SECRET = thing("Secret", type="Opaque", data={"a": ENCODED}, stringData={"b": CANARY})


def leaks(text):
    return "canary" in text or ENCODED[:8] in text or "987654321" in text


def test_however_it_is_damaged(capfd):
    chance = random.Random(1)
    values = [CANARY, f"{CANARY}!", 987654321, [CANARY], {"x": CANARY}, None]
    types = ["Opaque", "kubernetes.io/tls", "kubernetes.io/dockerconfigjson"]
    write("members/velo/member.yaml", member())
    for _ in range(100):
        path = chance.choice([one for one in paths(SECRET) if one[0] in ("data", "stringData")])
        damaged = put(SECRET, path, chance.choice(values)) | {"type": chance.choice(types)}
        if chance.random() < 0.3:
            damaged["stringData"] = {".dockerconfigjson": CANARY}
        write("members/velo/secret.yaml", damaged)
        for command in (
            "validate members",
            "simulate members/velo",
            "validate members --format=json",
        ):
            main(command.split())
            assert not leaks("".join(capfd.readouterr())), damaged


@pytest.mark.parametrize(
    "function",
    [
        kcl_run('assert False, str(option("items"))'),
        kcl_run('print(option("items"))\nitems = option("items")'),
        kcl_run('import base64\nassert False, base64.decode(option("items")[0].data.a)'),
        kcl_run("a = 1", credentials={"username": "a", "password": 987654321}),
        admission_policy(
            {"expression": "false", "messageExpression": "object.data.b"}, resources=["secrets"]
        ),
        config("Patch", patches=[json_patch("Secret", ("test", "/stringData/b", "other"))]),
        config("Patch", patches=[json_patch("Secret", ("add", "/stringData/b/c", "other"))]),
    ],
)
def test_whatever_a_function_says(function):
    write("config.yaml", function)
    done = krmfn("--config=config.yaml", stdin=stream(SECRET))
    assert (bool(done.rules), leaks(done.err)) == (True, False), done.err


@pytest.mark.programs
@pytest.mark.parametrize("form", ["terminal", "markdown", "json", "sarif", "junit", "github"])
@pytest.mark.parametrize(
    "secret", [SECRET, SECRET | {"data": CANARY}, SECRET | {"stringData": [CANARY]}]
)
def test_in_a_review(form, secret):
    write("members/velo/member.yaml", member())
    start()
    write("members/velo/secret.yaml", secret)
    done = review(form=form)
    assert (done.code, leaks(done.out + done.err)) == (secret is not SECRET, False)


@pytest.mark.parametrize(
    "typed", ["*canary", "!!int canary", "{{ canary }}", "canary: x", "'canary"]
)
def test_a_password_that_is_no_yaml(typed):
    done = krmfn(stdin=f"apiVersion: v1\nkind: Secret\nstringData:\n  a: {typed}\n")
    assert (done.rules, leaks(done.err)) == (["error yaml-syntax"], False)


HEAD = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n"
MALFORMED = [
    f"{HEAD}stringdata:\n  a: canary-1\n",
    f"{HEAD}spec:\n  data: [canary-1]\n",
    f"{HEAD}stringData:\npassword: canary-1\n",
    f"{HEAD}  stringData:\n    a: canary-1\n",
    f"{HEAD}  annotations:\n    stringData:\n      a: canary-1\n",
    f'{HEAD}  annotations:\n    copy: \'{{"data": "canary-0"}}\'\n',
    f"{HEAD}  annotations:\n    url: db://canary-123@a\nstringData:\n  a: canary-123\n",
    f"{HEAD}stringData: {{password:canary-1}}\n",
    f"{HEAD}stringData: {{password: a,canary-1}}\n",
    f"{HEAD}stringData:\n  password=canary-1: x\n",
    f"{HEAD}type: Opaque\n  canary-1\n",
    f"{HEAD}---\nstringData:\n  a: canary-1\n",
    f"{HEAD}data:\n  a: Y2FuYXJ5\n".replace("Secret", "secret"),
    f"{HEAD}data:\n  a: Y2FuYXJ5\n".replace("Secret", "Secert"),
    f"{HEAD}data:\n  a: Y2FuYXJ5\n".replace("kind: Secret\n", ""),
    f"{HEAD}stringData:\n  a: canary-1\n".replace("Secret", "ConfigMap"),
    stream(thing("Object", api_version="a.example/v1", spec={"manifest": SECRET})),
]


@pytest.mark.programs
@pytest.mark.parametrize("text", MALFORMED)
def test_a_malformed_one_in_every_format_of_a_review(text, capfd):
    write("members/velo/member.yaml", member())
    write("members/velo/secret.yaml", text)
    start()
    write("members/velo/secret.yaml", text.replace("canary-", "canary-9").replace(": a\n", ": b\n"))
    for form in ("terminal", "markdown", "json", "sarif", "junit", "github"):
        main(["review", "--base=main", f"--format={form}"])
        said = "".join(capfd.readouterr())
        assert (leaks(said), "krmfn" in said or "velo" in said) == (False, True), said


@pytest.mark.programs
def test_a_review_still_shows_what_is_no_secret():
    volume = {"name": "a", "secret": {"secretName": "shown"}}
    reference = {"kind": "Secret", "name": "shown-too"}
    write("members/velo/member.yaml", member())
    start()
    write(
        "members/velo/app.yaml",
        [
            SECRET | {"metadata": {"name": "a", "annotations": {"note": "rotated"}}},
            thing("ConfigMap", data={"colour": "green"}),
            thing("Gate", api_version="a.example/v1", spec={"ref": reference, "volume": volume}),
        ],
    )
    out = review(form="terminal").out
    shown = ("type: Opaque", "note: rotated", "b: (hidden)", "green", ": shown\n", "shown-too")
    assert [text for text in shown if text not in out] == []


def kustomized(**fields):
    return {"namespace": "velo", "components": ["../../templates/member"], **fields}


SECRET_PATCH = {"target": {"kind": "Secret"}}


@pytest.mark.programs
@pytest.mark.parametrize(
    "fields",
    [
        {"secretGenerator": [{"name": "b", "literals": ["canary-1"]}]},
        {"secretGenerator": [{"name": "b", "literals": ["a=canary-1", "a=canary-2"]}]},
        {"secretGenerator": [{"name": "b", "literals": "a=canary-1"}]},
        {"secretGenerator": [{"name": "b", "literals": [{"a": "canary-1"}]}]},
        {"secretGenerator": [{"name": "b", "envs": ["keys.env"]}]},
        {"secretGenerator": [{"name": "a", "literals": ["a=canary-1"]}]},
        {"patches": [{"patch": "kind: Secret\nstringData:\n  a: canary-1\n b: ["}]},
        {"patches": [SECRET_PATCH | {"patch": "- op: add\n  path: /a/b\n value: canary-1"}]},
        {"patches": [SECRET_PATCH | {"path": "patch.txt"}]},
        {"patchesStrategicMerge": ["kind: Secret\nstringData: {a: canary-1}"]},
        {"resources": ["secret.yaml", "nameless.yaml"]},
    ],
)
def test_whatever_kustomize_says(repo, fields):
    write("members/velo/kustomization.yaml", kustomized(resources=["secret.yaml"]) | fields)
    write("members/velo/secret.yaml", SECRET)
    write("members/velo/nameless.yaml", {"kind": "Secret", "stringdata": {"a": "canary-1\n  b  c"}})
    write("members/velo/patch.txt", "- op: add\n  path: /a/b\n value: canary-1")
    Path("members/velo/keys.env").write_bytes(b"a=canary-1\xff\n")
    done = krmfn("build", "--out=rendered")
    assert (done.code, leaks(done.err), "99 97 110" in done.err) == (1, False, False), done.err


def test_the_difference_that_a_test_case_prints():
    write("case/input.yaml", SECRET)
    write("case/expected.yaml", SECRET | {"stringData": {"b": "canary-other"}})
    done = krmfn("test")
    assert (done.code, leaks(done.out), "(hidden, changed)" in done.out) == (1, False, True)


LOGGED = b'E1229 03:58:09.290650   17897 run.go:72] "command failed" err='


@pytest.mark.parametrize(
    "stderr",
    [
        b'Error: bytes : a=can"ary\\\xc3\xa9\t-1\xc2\xad\xff\n',
        b'error: bytes : a=can"ary\\\xc3\xa9\t-1\xc2\xad\xff\n',
        LOGGED + b'"bytes : a=can\\"ary\\\\\xc3\xa9\\t-1\\u00ad\\xff"\n',
        LOGGED + b'<\n\tbytes :\n\ta=can"ary\\\xc3\xa9\t-1\xc2\xad\xff\n >\n',
    ],
    ids=["kustomize", "kubectl", "gcloud", "gcloud, several lines"],
)
def test_each_program_gives_the_text_that_redaction_looks_for(stderr):
    assert reason(stderr) == 'bytes : a=can"ary\\é -1\u00ad\ufffd'
