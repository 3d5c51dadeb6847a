"""krmfn reads what kubectl reads, refuses what it refuses, and writes only what it can read."""

import json
import os
import random
import re

import pytest

from krmfn.core.errors import InputError
from krmfn.kube import stream
from krmfn.kube.entries import LABELS, with_entries
from krmfn.yaml import reader, source
from support import config, krmfn, mutate, run

SAMPLE = int(os.environ.get("KRMFN_TEST_YAML_TEXTS", "1500"))
HEAD = "apiVersion: a.example/v1\nkind: A\nmetadata: {name: NAME}\n"
JSON = '{"apiVersion": "a.example/v1", "kind": "A", "metadata": {"name": "NAME"}, "s": "\\/"}'
ALIASES = f"a: &a [{'1, ' * 20}]\nb: &b [{'*a, ' * 20}]\nc: [{'*b, ' * 20}]\n"

# Each with the value of `s`.
READ = [
    (HEAD + "s: |\n  a\n  b", "a\nb\n"),
    (HEAD + "s: >+\n  a\n  ", "a\n\n"),
    (HEAD + "s: |-\n  a", "a"),
    (HEAD + "s: a?b", "a?b"),
    (HEAD + "s: ['a?b', ? c]\n", ["a?b", {"c": None}]),
    (HEAD + "s: [a\\/b, '\\/', \"\\\\/\"]\n", ["a\\/b", "\\/", "\\/"]),
    (HEAD + "s: [\"it\\'s\", '\\', \"\\\\'\", a\\'b]\n", ["it's", "\\", "\\'", "a\\'b"]),
    (HEAD + "s: [a:, {b:}, {'c':}, 'd:,', e':]\n", ["a:", {"b:": None}, {"c": None}, "d:,", "e':"]),
    (HEAD + "s: !!str, a\n", "a"),
    (HEAD + "s: !!binary 4oJh\n", "\ufffd\ufffda"),
    (HEAD + "s: [!!timestamp 2024-2-29, !<int> 1]\n", ["2024-2-29", "1"]),
    (HEAD + "s: {!!str <<: a, !!merge '<<': {b: c}}\n", {"<<": "a", "b": "c"}),
    (HEAD + "s: {1e6: a, 3.14159265: b, 0815: c}\n", {"1e+06": "a", "3.1415927": "b", "815": "c"}),
    (HEAD + "s:\n  ? a\n  b: &b 1\n", {"a": None, "b": 1}),
    (HEAD + "s:\n  \u00a0a: &b 1\n", {"\u00a0a": 1}),
    (HEAD + "t: |\n  \u2028s: a\n", "a"),
    (f"{HEAD}...\n%YAML 1.2\n---\n{HEAD}s: a\n", "a"),
    (f"{HEAD}s: a\n%YAML 1.2\n", "a"),
    (f"{HEAD}s: a\n%YAML 1.2\n%YAML 1.2\n---\n", "a"),
    (JSON, "/"),
    (f"{JSON}\n{JSON}\n\t", "/"),
]
# Each with the line and the cause.
REFUSED = [
    (HEAD + "s: [a, https://a.example/?page=1]\n", 4, "`?` inside brackets"),
    (HEAD + "s: a?\nt: {a?: b}\n", 5, "`?` inside brackets"),
    (HEAD + 's: "a\\/b"\n', 4, "`\\/`"),
    (f"# a comment\n{JSON}", 2, "`\\/`"),
    (f"{HEAD}---\n{JSON}", 5, "`\\/`"),
    (HEAD + "s: {a: !!str, b: c}\n", 4, "a tag with a comma"),
    (f"%YAML 1.2\n---\n{HEAD}", 1, "directive"),
    (f"%YAML 1.2\n%YAML 1.2\n---\n{HEAD}", 1, "directive"),
    (f"{HEAD}---\n%YAML 1.2\n", 5, "directive"),
    (f"# a comment\n%YAML 1.1\n---\n---\n{HEAD}", 2, "directive"),
    (f"{HEAD}...\n%TAG !a! b\n---\n{HEAD}s: !a!c d\n", 5, "%TAG"),
    (f"--- !!map\n{HEAD}", 1, "after `---`"),
    (f"{HEAD}--- null\n", 4, "after `---`"),
    (f"{HEAD}---\n...\n", 5, "`...`"),
    (HEAD + "\ufeff# a comment\n", 4, "byte order mark"),
    (HEAD + ALIASES, 6, "aliases"),
    (HEAD + "s: !!timestamp 2023-02-29\n", 4, "not a !!timestamp"),
    (HEAD + "s: !!int 1.0\n", 4, "not a !!int"),
    (HEAD + "s: !!binary YW Jj\n", 4, "base64"),
    (HEAD + "s: &s [{a: b}]\nt: {<<: *s}\n", 5, "`<<`"),
    (HEAD + "s: {18446744073709551615: a}\n", 4, "too large"),
]
# kubectl refuses these too, and the writer repairs them.
REPAIRED = [
    "--- {apiVersion: a.example/v1, kind: A, metadata: {name: NAME}}\n",
    HEAD + 's: "a\n---b"\n',
    f"{JSON} #\n",
    f"{JSON}\n...\n",
]
PIECES = [
    *"aab1 ::,,??-#[]{}'\"\\\n\t&*|>/.",
    *(": ", ", ", "\n  ", "- ", "? ", "!!str ", "!!int ", "! ", "&b ", "*a", "1.5", "1e7", "\\'"),
    *("|+\n   ", ">-\n   ", "\r\n", "\u00a0", "🚀", "\n---\n" + HEAD),
]
PLACES = ["s: X\n", "s: [X]\n", "s: {X}\n", 's: "X"\n', "s:\n  X", "s: |\n  X", "s:\n- X\nt: 1\n"]


def read(text):
    return stream.read(source.from_bytes(text.encode(), "in.yaml"))


def labelled(items):
    return [with_entries(item, LABELS, {"a": "b"}) for item in items]


def by_kubectl(folder, texts):
    """The objects of each text, labelled, or None if kubectl refuses it."""
    folder.mkdir()
    for name, text in texts.items():
        (folder / f"{name}.yaml").write_bytes(text.encode())
    done = run("kubectl", "label", "--local", "--overwrite", "-f", folder, "a=b", "-o", "json")
    found = {name: [] for name in texts}
    for printed in re.findall(r"(?ms)^\{$.*?^\}$", done.out):
        item = json.loads(printed)
        found.setdefault(item["metadata"]["name"], []).append(item)
    return found | dict.fromkeys(re.findall(r"(case\d+)\.yaml", done.err))


def named(texts):
    return {f"case{i}": text.replace("NAME", f"case{i}") for i, text in enumerate(texts)}


def assert_written_text_reads_back(folder, objects):
    wanted = {name: [item.data for item in labelled(items)] for name, items in objects.items()}
    for step, change in (("copied", list), ("edited", labelled)):
        texts = {name: stream.write(change(items)) for name, items in objects.items()}
        assert by_kubectl(folder / step, texts) == wanted


@pytest.mark.parametrize(("text", "value"), READ)
def test_what_only_looks_odd_is_read(text, value):
    assert read(text)[-1].data["s"] == value


@pytest.mark.parametrize(("text", "line", "cause"), REFUSED)
def test_what_kubectl_cannot_read_is_refused_with_its_line(text, line, cause):
    with pytest.raises(InputError) as caught:
        read(text)
    (finding,) = caught.value.findings
    assert (finding.rule.id, str(finding.place)) == ("yaml-syntax", f"in.yaml:{line}")
    assert cause in finding.message


def test_validate_passes_on_nothing_that_kubectl_cannot_read():
    done = krmfn("validate", stdin=f"%YAML 1.2\n---\n{HEAD}")
    assert (done.code, done.out, done.rules) == (1, "", ["error yaml-syntax"])


def test_a_config_is_not_for_kubectl_and_is_rewritten_if_it_is_passed_on():
    text = "%YAML 1.2\n---\napiVersion: krmfn.dev/v1alpha1\nkind: SetAnnotations\n"
    text += "spec: {annotations: {a: b?}}\n"
    (item,) = mutate(text, HEAD.replace("NAME", "a")).objects
    assert item["metadata"]["annotations"] == {"a": "b?"}
    passed_on = mutate(config("SetLabels", labels={"a": "b"}), text).out
    assert reader.read(source.Source(passed_on, "out.yaml"))[0].obstacle is None


def test_a_document_that_comes_first_after_an_edit_has_no_directive():
    assert stream.write(read(f"{HEAD}...\n%YAML 1.2\n---\n{HEAD}")[1:]) == f"---\n{HEAD}"


def test_a_string_that_holds_yaml_gets_no_final_line_break():
    (item,) = read(HEAD + "s: |-\n  t: |\n    a\n")
    assert reader.read(item.at("s").spot.embedded())[0].value == {"t": "a"}


@pytest.mark.programs
def test_kubectl_refuses_what_is_refused_or_repaired(tmp_path):
    texts = named([text for text, _, _ in REFUSED] + REPAIRED)
    assert by_kubectl(tmp_path / "in", texts) == dict.fromkeys(texts)


@pytest.mark.programs
def test_kubectl_reads_the_same_before_and_after_an_edit(tmp_path):
    texts = named(text for text, _ in READ)
    wanted = {name: [item.data for item in labelled(read(text))] for name, text in texts.items()}
    assert by_kubectl(tmp_path / "in", texts) == wanted
    texts = named([text for text, _ in READ] + REPAIRED)
    assert_written_text_reads_back(tmp_path, {name: read(text) for name, text in texts.items()})


@pytest.mark.programs
def test_kubectl_agrees_on_random_text(tmp_path):
    chance = random.Random(1)
    pieces = ("".join(chance.choices(PIECES, k=chance.randint(1, 6))) for _ in range(SAMPLE))
    texts = named(HEAD + chance.choice(PLACES).replace("X", piece) for piece in pieces)
    answers, objects = by_kubectl(tmp_path / "in", texts), {}
    for name, text in texts.items():
        try:
            items = read(text)
        except InputError as error:
            is_duplicate = error.findings[0].rule.id == "yaml-duplicate-key"
            assert answers[name] is None or is_duplicate, text
        else:
            objects[name] = items
            assert [item.data for item in labelled(items)] == answers[name], text
    assert SAMPLE / 5 < len(objects) < SAMPLE * 4 / 5
    assert_written_text_reads_back(tmp_path, objects)
