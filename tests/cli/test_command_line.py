import os
import pty
import shutil
import subprocess
import sys

import pytest

import krmfn as package
from krmfn.cli.commands import COMMANDS
from krmfn.config.kinds import KINDS
from krmfn.core.rules import BY_ID, BY_TOPIC
from support import ROOT, config, krmfn, member, run, stream, thing, write

BAD = stream(member("default"))


def on_terminal(*arguments, stdin=None, **environment):
    """What a terminal shows, which is stdout and stderr, and stdin unless that is given."""
    screen, terminal = pty.openpty()
    source = {"stdin": terminal} if stdin is None else {"input": stdin.encode()}
    plain = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
    command = [sys.executable, "-m", "krmfn", *arguments]
    env = plain | {"TERM": "xterm"} | environment
    done = subprocess.run(command, stdout=terminal, stderr=terminal, env=env, check=False, **source)
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    os.close(terminal)
    return done.returncode, shown


def test_version():
    assert krmfn("--version").out == f"krmfn {package.__version__}\n"


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_has_examples(command):
    done = krmfn(*command.split(), "--help")
    assert done.code == 0
    assert f"krmfn {command}" in done.out.partition("examples:")[2]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["valdate"], 'did you mean "validate"'),
        (["validate", "--stict"], "--stict"),
        (["validate", "nowhere.yaml"], "no file or folder nowhere.yaml"),
        (["validate", "--platform", "nowhere.yaml"], "cannot read nowhere.yaml"),
        (["mutate"], "needs a config"),
        (["generate", "--config", "label.yaml"], "use `krmfn mutate`"),
        (["build"], "no platform repo"),
        (["build", "--check"], "needs --out"),
        (["explain", "Member.qouta"], 'did you mean "quota"'),
        (["explain", "quota-above-celing"], 'did you mean "quota-above-ceiling"'),
        (["plugin", "install", "kustomize", "--dir", "label.yaml"], "cannot write"),
    ],
)
def test_a_wrong_call_exits_2(arguments, says):
    write("label.yaml", config("SetLabels", labels={"a": "b"}))
    done = krmfn(*arguments, stdin=stream(thing("Secret")))
    assert (done.code, done.out) == (2, "")
    assert says in done.err


def test_colour_is_for_a_terminal_only():
    assert "\x1b[" in on_terminal(stdin=BAD)[1]
    assert "\x1b[" not in on_terminal(stdin=BAD, NO_COLOR="1")[1]
    assert "\x1b[" not in krmfn(stdin=BAD).err


def test_it_does_not_wait_for_a_terminal():
    code, shown = on_terminal()
    assert (code, "usage: krmfn" in shown) == (2, True)
    assert on_terminal("validate")[0] == 2
    write("velo.yaml", member())
    assert on_terminal("generate", "--config", "velo.yaml")[0] == 0


def test_users_text_cannot_steer_the_terminal():
    done = krmfn(stdin=stream(member(**{"a\x1b[2J\n::error::b": 1})))
    assert done.code == 1
    assert "\x1b" not in done.err
    assert "\n::" not in done.err


def test_validate_passes_a_pipe_on_and_is_quiet_about_files():
    text = "# note\n" + stream([thing("Secret"), member()])
    assert krmfn("validate", stdin=text).out == text
    done = krmfn("validate", write("a.yaml", text))
    assert (done.code, done.out, done.err) == (
        0,
        "",
        "2 objects checked for Kubernetes 1.34, no findings\n",
    )


@pytest.mark.parametrize(
    ("arguments", "stdin", "code", "keys"),
    [
        (["validate"], stream(member()), 0, ["results"]),
        (["generate"], stream(member()), 0, ["results", "items"]),
        (["generate"], BAD, 1, ["results"]),
        (["validate"], "a: [", 1, ["results"]),
        (["validate", "nowhere"], "", 2, ["results"]),
    ],
)
def test_json_is_one_object_whatever_the_outcome(arguments, stdin, code, keys):
    done = krmfn(*arguments, "--format", "json", stdin=stdin)
    assert (done.code, list(done.json), bool(done.json["results"])) == (code, keys, code > 0)


def test_output_is_utf_8_in_any_locale():
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "容量" in krmfn(stdin=stream(member(description="容量")), env=ascii_only).out
    assert krmfn(stdin=stream(member("容量")), env=ascii_only).code == 1


def test_a_reader_that_leaves_early_causes_no_noise():
    write("many.yaml", [member(f"m{index}") for index in range(300)])
    assert run("sh", "-c", "krmfn generate many.yaml | head -1").err == ""


def test_every_rule_has_an_id_of_its_own_and_is_explained():
    assert len(BY_ID) == sum(map(len, BY_TOPIC.values()))
    index = krmfn("explain").out
    assert [name for name in (*BY_ID, *KINDS) if name not in index] == []
    rule, page = (
        BY_ID["quota-key-locked"],
        " ".join(krmfn("explain", "quota-key-locked").out.split()),
    )
    assert rule.reason in page
    assert rule.fix in page


@pytest.mark.parametrize("topic", ["Member", "member.spec.allow", "Member.allow.ports.protocol"])
def test_explain_walks_the_fields(topic):
    assert (
        "protocol" if "ports" in topic else "ports" if "allow" in topic else "deletionPolicy"
    ) in krmfn("explain", topic).out


def test_building_members_imports_nothing_heavy():
    shutil.copytree(ROOT / "templates/member", "templates/member")
    write("members/velo/member.yaml", member(template="../../templates/member"))
    done = run(sys.executable, "-X", "importtime", "-m", "krmfn", "build")
    imported = {line.rpartition("|")[2].strip() for line in done.err.splitlines()}
    assert (done.code, "krmfn.tenancy.expand" in imported) == (0, True)
    assert imported.isdisjoint({"argparse", "jsonschema_rs", "krmfn.discovery.inventory", "yaml"})


def test_expanding_a_member_imports_nothing_heavy():
    done = run(sys.executable, "-X", "importtime", "-m", "krmfn", stdin=stream(member()))
    imported = {line.rpartition("|")[2].strip() for line in done.err.splitlines()}
    assert "krmfn.tenancy.expand" in imported
    assert "jsonschema_rs" not in imported
    assert imported.isdisjoint({"argparse", "jsonpatch", "jsonschema", "kubernetes", "subprocess"})
    assert imported.isdisjoint({"krmfn.kube.references", "krmfn.yaml.masks", "krmfn.yaml.syntax"})
