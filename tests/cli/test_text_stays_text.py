"""What reads krmfn's output next takes a user's text for text: kubectl, Argo CD, a CI runner."""

import json
import random
import re
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from markdown_it import MarkdownIt

import krmfn as api
from krmfn.core.findings import Rule
from krmfn.report import markdown
from krmfn.report.model import Report
from support import json_patch, krmfn, member, resource_list, run, stream, thing, write
from support.git import review, start

MARKER = "+argocd:skip-file-rendering"
COMMANDS = (
    "a ##[error]b ###[warning]c ##vso[task.complete]d ##teamcity[e]\n::error::f\n ::add-mask::g"
)
CUSTOM = "apiVersion: shop.example/v1\nkind: Bundle\nmetadata: {name: bundle}\n"
NESTED = "  apiVersion: v1\n  kind: Secret\n  metadata: {name: hidden}\n"
FOREIGN = thing("ConfigMap", "settings", "chor")


def bundle(items, kind="Bundle"):
    return thing(kind, "bundle", api_version="shop.example/v1", items=items)


def as_kubectl_reads(text):
    done = run("kubectl", "label", "--local", "-f", "-", "a=b", "-o", "name", stdin=text)
    assert done.code == 0, (text, done.err)
    return [line.rpartition("/")[2] for line in done.out.splitlines()]


def has_a_command(log):
    return bool(re.search(r"(?m)##(vso|teamcity)?\[|^\s*::[a-z-]+( .*)?::", log))


@pytest.mark.programs
@pytest.mark.parametrize(
    "holder",
    [
        bundle([FOREIGN]),
        bundle([FOREIGN], "BundleList"),
        bundle([{"metadata": {"name": "typed"}}, FOREIGN]),
        {"apiVersion": "v1", "kind": "ConfigMapList", "items": None},
        bundle([FOREIGN]) | {"metadata": {"annotations": {"config.kubernetes.io/function": "a"}}},
    ],
)
def test_a_list_is_what_kubectl_takes_for_one(holder):
    assert [item.name for item in api.loads(stream(holder))] == as_kubectl_reads(stream(holder))


@pytest.mark.parametrize("holder", [bundle([FOREIGN]), bundle([bundle([FOREIGN])])])
def test_the_items_of_any_object_are_checked(holder):
    write("members/velo/member.yaml", member())
    write("members/velo/bundle.yaml", holder)
    assert krmfn("build").rules == ["error foreign-namespace"]


@pytest.mark.parametrize("items", [[], None, ["milk"], [{"name": "milk"}]])
def test_items_that_are_no_objects_stay_and_are_reported(items):
    done = krmfn("validate", stdin=stream(bundle(items)))
    assert (done.objects, "warning taken-for-a-list" in done.rules) == ([bundle(items)], True)


def test_a_member_cannot_bring_items_that_nothing_checks():
    patch = json_patch("ResourceQuota", ("add", "/items", [FOREIGN]))
    assert krmfn("generate", stdin=stream(member(patches=[patch]))).code == 1
    holder = bundle([FOREIGN]) | {"metadata": {"name": "bundle", "namespace": "velo"}}
    assert "error taken-for-a-list" in krmfn(stdin=resource_list([holder], member())).rules
    write("members/velo/member.yaml", member())
    write("members/velo/bundle.yaml", resource_list([FOREIGN]))
    assert "error taken-for-a-list" in krmfn("build").rules


@pytest.mark.parametrize(
    "text",
    [
        f"{CUSTOM}---#:\n{NESTED}",
        f"{CUSTOM}---\u00a0#:\n{NESTED}",
        CUSTOM + "spec:\n" + NESTED.replace("\n", "\u2028") + f"---\n{CUSTOM}",
        CUSTOM + "--- #\x85" + CUSTOM.replace("\n", "\x85") + f"spec:\n{NESTED}",
    ],
)
def test_a_line_at_which_only_kubectl_starts_a_document_is_refused(text):
    done = krmfn("validate", stdin=text)
    assert (done.rules, "kubectl and YAML disagree" in done.err) == (["error yaml-syntax"], True)


@pytest.mark.programs
def test_kubectl_finds_in_the_output_the_objects_that_krmfn_read():
    chance, compared = random.Random(1), 0
    ends = ["\n", "\n", "\n", "\r\n", "\r", "\x85", "\u2028", "\u2029"]
    starts = ["---", "--- # a", "---#:", "---\u3000#:", "spec:", "...", 'a: "b\n-----BEGIN\n"']
    while compared < 40:
        text = CUSTOM
        for number in range(chance.randint(1, 2)):
            body = chance.choice([NESTED, CUSTOM.replace("bundle", f"b{number}")])
            text += chance.choice(starts) + chance.choice(ends)
            text += body.replace("\n", chance.choice(ends))
        try:
            output = api.dumps(items := api.loads(text))
        except api.InputError:
            continue
        compared += 1
        assert as_kubectl_reads(output) == [item.name for item in items], text


@pytest.mark.parametrize(
    ("spec", "text"),
    [
        ({}, f"# {MARKER}\n{stream(thing('ConfigMap'))}"),
        ({}, f"{stream(thing('ConfigMap'))}---\n# +{MARKER}\n"),
        ({}, stream(thing("ConfigMap", data={"a": f"é🚲\\{MARKER}\nb\n"}))),
        ({}, json.dumps(thing("ConfigMap", data={"a": MARKER}))),
        ({"description": MARKER}, stream(thing("ConfigMap"))),
    ],
)
def test_argos_skip_marker_never_hides_the_guards(spec, text):
    write("members/velo/member.yaml", member(**spec))
    write("members/velo/sample.yaml", text)
    assert krmfn("build", "--out=rendered").code == krmfn("build", "--out=rendered", "--check").code
    written, meant = Path("rendered/velo/krmfn.yaml").read_text(), krmfn("build", "--format=json")
    for output in (written, krmfn("build").out, krmfn("generate", "members/velo").out):
        assert MARKER not in output
        assert list(yaml.safe_load_all(output)) == meant.json["items"]


def test_a_file_that_is_only_passed_on_keeps_its_marker():
    text = f"# {MARKER}\n{stream([thing('ConfigMap'), thing('Secret')])}"
    assert krmfn("validate", stdin=text).out == text


@pytest.mark.programs
@pytest.mark.parametrize("form", ["terminal", "markdown", "json", "sarif", "junit", "github"])
def test_a_review_gives_a_runner_no_command(form):
    write("members/velo/member.yaml", member())
    script = {"run.sh": "::error::a\n::group::b\n", "z": "1"}
    write("members/velo/app.yaml", thing("ConfigMap", data=script))
    start()
    write("members/velo/member.yaml", member(owners=[{"kind": "Group", "name": COMMANDS}]))
    write("members/velo/app.yaml", thing("ConfigMap", data=script | {"z": "2"}))
    write("members/velo/##[error]a.yaml", [thing("Role", COMMANDS), thing("::error::a")])
    done = review(form=form)
    own = r"(?m)^::(error|warning|notice) .*$" if form == "github" else "^$"
    assert "error]b" in done.out.replace("\\]", "]")
    assert not has_a_command(re.sub(own, "", done.out) + done.err), done.out + done.err
    if form == "json":
        assert any(COMMANDS in one["text"] for one in done.json["effects"])
    if form == "junit":
        assert "##[error]b" in "".join(ElementTree.fromstring(done.raw).itertext())


@pytest.mark.parametrize("command", ["validate", "simulate", "validate --format=json"])
def test_no_other_report_gives_a_runner_a_command(command):
    write("::error::a.yaml", thing("ConfigMap", COMMANDS, "velo"))
    done = krmfn(*command.split(), "::error::a.yaml")
    assert (done.code, has_a_command(done.out + done.err)) == (1, False), done.out + done.err


def test_results_for_kpt_cannot_move_the_cursor():
    done = krmfn("validate", stdin=resource_list([thing("ConfigMap", f"\x1b[2J{COMMANDS}")]))
    (result,) = yaml.safe_load(done.out)["results"]
    shown = result["message"] + result["resourceRef"]["name"]
    assert (shown.isprintable(), has_a_command(shown)) == (True, False)


def test_a_message_reads_the_same_in_markdown():
    chance, renderer = random.Random(1), MarkdownIt("commonmark").enable("strikethrough")
    parts = [*"\\`*_[]()<>&!#@~|$-+=.:;\"' a1", "12.", "&amp;", "<b>", "http://a", ":tada:", "GH-1"]
    for _ in range(500):
        message = "".join(chance.choices(parts, k=chance.randint(1, 8))).strip() or "a"
        html = renderer.render(markdown.render(Report([Rule("a", "", "").found(message)])))
        (shown,) = re.findall("<strong>([^<]*)</strong>", html)
        assert not re.search(r"[@#]\w|GH-1|\s:tada:", unescape(shown))
        assert unescape(shown).replace("\u2060", "") == message


@pytest.mark.parametrize(
    "given",
    [
        [member(description="__slot__:salt:test.echo(a)")],
        [member(), thing("ConfigMap", "a", "velo", data={"a": "__slot__:salt:test.echo(a)"})],
    ],
)
def test_salt_gets_no_slot(given):
    done = krmfn("generate", "--format=salt", stdin=stream(given))
    assert (done.rules, done.out) == (["error salt-slot"], "")
    assert krmfn("generate", stdin=stream(given)).code == 0


def test_a_name_is_no_pattern_in_a_requisite_of_salt():
    given = [member(), thing("Role", "[a]*", "velo"), thing("ConfigMap", "a", "velo")]
    states = yaml.safe_load(krmfn("generate", "--format=salt", stdin=stream(given)).out)
    assert "Apply rbac.authorization.k8s.io/v1/Role 'velo/%5Ba]%2A'" in states
