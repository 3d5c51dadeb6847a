import codecs
import json
import os

import pytest

from krmfn.core.errors import InputError
from krmfn.kube import stream
from krmfn.yaml import reader, source, writer
from support import CASES, krmfn, run

SCALARS = json.loads((CASES / "scalars.json").read_text("utf-8"))
CLEAN = 'kind: A\nmetadata:\n  name: "größe 🚀"\n---\nkind: B\ntext: |\n  one\n  two\n'
MEANT = [{"kind": "A", "metadata": {"name": "größe 🚀"}}, {"kind": "B", "text": "one\ntwo\n"}]


def read(text):
    raw = text if isinstance(text, bytes) else text.encode()
    return stream.read(source.from_bytes(raw, "in.yaml"))


def refusal(text):
    with pytest.raises(InputError) as caught:
        read(text)
    (finding,) = caught.value.findings
    return finding


@pytest.mark.parametrize("case", SCALARS, ids=lambda case: case["text"] or "empty")
def test_a_scalar_is_typed_as_kubectl_types_it(case):
    text, expected = f"value: {case['text']}\n", case["kubectl"]
    if isinstance(expected, dict):
        assert refusal(text).place.line == 1
        return
    value = read(text)[0].data["value"]
    assert value == (float(expected) if isinstance(value, float) else expected)
    assert isinstance(value, bool) == isinstance(expected, bool)


@pytest.mark.programs
def test_number_like_text_reads_and_writes_as_in_kubectl():
    signs, bodies = (
        ("", "-", "+"),
        ("0", "1", "08", "0x", "0b", "0o", ".", "1.", "1_", "_", "1e", "._"),
    )
    tails = ("", "1", "7_", "9", "e3", "-1", ".5", "_5", "1_1", "e+", "F", "Gi", "m")
    texts = sorted({a + b + c for a in signs for b in bodies for c in tails})
    head = "apiVersion: example.com/v1\nkind: A\nmetadata: {name: a}\n"
    plain = head + "values:\n" + "".join(f"- {text}\n" for text in texts)
    written = stream.write([read(head)[0].put(("values",), texts)])

    def by_kubectl(text):
        done = run("kubectl", "label", "--local", "-f", "-", "a=b", "-o", "json", stdin=text)
        return dict(zip(texts, done.json["values"], strict=True))

    assert dict(zip(texts, read(plain)[0].data["values"], strict=True)) == by_kubectl(plain)
    assert list(by_kubectl(written).values()) == texts


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(CLEAN.replace("\n", "\r\n"), id="crlf"),
        pytest.param(CLEAN.replace("\n", "\r"), id="cr"),
        pytest.param(CLEAN.replace("\n", "\r\n", 2), id="mixed line ends"),
        pytest.param(CLEAN.encode("utf-8-sig"), id="bom"),
        pytest.param(CLEAN.replace("---\n", "---\n\ufeff"), id="bom in a joined file"),
        pytest.param(CLEAN.encode("utf-16"), id="utf-16"),
        pytest.param(codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"), id="utf-16 big-endian"),
        pytest.param(CLEAN.encode("utf-16-le"), id="utf-16 with no mark"),
        pytest.param(CLEAN.encode("utf-32"), id="utf-32"),
        pytest.param(f"---\n# none\n---\n{CLEAN}---\n---\nnull\n...\n", id="empty documents"),
        pytest.param(json.dumps({"kind": "List", "items": MEANT}, indent="\t"), id="json list"),
        pytest.param("\n".join(map(json.dumps, MEANT)), id="json lines"),
        pytest.param("".join(map(json.dumps, MEANT)), id="json run together"),
        pytest.param(
            "".join(f"--- {json.dumps(one, ensure_ascii=False)}\n" for one in MEANT), id="flow"
        ),
    ],
)
def test_a_file_reads_as_its_clean_form_does(saved):
    resources = read(saved)
    assert [resource.data for resource in resources] == MEANT
    assert [resource.data for resource in read(stream.write(resources))] == MEANT


ENCODINGS = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
MARKS = pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["no mark", "mark"])


@MARKS
@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("key", ["ab", "äb", "aä", "äö", "a名", "aĀ", "a🚀"])
def test_each_unicode_encoding_is_detected(key, encoding, mark):
    assert read(f"{mark}{key}: größe\n".encode(encoding))[0].data == {key: "größe"}


@pytest.mark.parametrize(
    ("encoding", "mark"), [("utf-8", ""), *((encoding, "\ufeff") for encoding in ENCODINGS)]
)
@pytest.mark.parametrize("key", ["名前", "🚀"])
def test_a_file_may_start_with_any_character(key, encoding, mark):
    assert read(f"{mark}{key}: 1\n".encode(encoding))[0].data == {key: 1}


@MARKS
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_invalid_bytes_are_reported_with_their_line(encoding, mark):
    finding = refusal(f"{mark}a: 1\nb: 2\n\udcdc: 3\n".encode(encoding, "surrogatepass"))
    assert (finding.rule.id, str(finding.place)) == ("yaml-encoding", "in.yaml:3")
    assert finding.message.endswith(f"is not valid {encoding.upper()}")


@MARKS
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_the_start_of_a_file_can_be_decoded_wherever_it_is_cut(encoding, mark):
    raw = (mark + CLEAN).encode(encoding)
    starts = [source.decode(raw[:length], "ignore") for length in range(len(raw) + 1)]
    assert all(CLEAN.startswith(start) for start in starts[4:])
    assert starts[-1] == CLEAN


def test_only_a_source_that_allows_placeholders_reads_them():
    text = "name: {{ .Namespace }}\npatch: |\n  name: {{ .Namespace }}\n"
    (resource,) = stream.read(source.from_bytes(text.encode(), "in.yaml", placeholders=True))
    (embedded,) = stream.read(resource.at("patch").spot.embedded())
    assert resource.data["name"] == embedded.data["name"] == "{{ .Namespace }}"
    assert stream.write([resource.put(("added",), 1)]) == f"{text}added: 1\n"
    assert refusal(text).rule.id == "yaml-syntax"


def test_a_placeholder_survives_a_move_into_another_document():
    (item,) = reader.read(source.Source("name: {{ .Namespace }}\n", "a.yaml", placeholders=True))
    (outer,) = reader.read(source.Source("items: []\n", "b.yaml"))
    written = writer.write({"items": [item.value]}, outer.spot, {id(item.value): item.spot})
    assert written == "items:\n  - name: {{ .Namespace }}\n"


def test_keys_are_typed_and_then_made_strings():
    assert read("on: a\nn: b\n1.10: c\n0x10: d\n'y': e\n")[0].data == {
        "true": "a",
        "false": "b",
        "1.1": "c",
        "16": "d",
        "y": "e",
    }


def test_tags_aliases_and_merges_give_plain_unshared_data():
    text = "a: &x {k: !!str 1, b: !!binary aGk=}\nb: *x\nc:\n  <<: [*x, {z: 1, b: 2}]\n  k: own\n"
    data = read(text)[0].data
    assert data["a"] == data["b"] == {"k": "1", "b": "hi"}
    assert data["a"] is not data["b"]
    assert data["c"] == {"k": "own", "b": "hi", "z": 1}


def test_every_value_knows_its_file_and_line():
    second = read("a: 1\n---\n# note\nbase: &b\n  x: 1\nlist:\n- one\n- <<: *b\n  z: 2\n")[1]
    places = [second.place(*path) for path in [("list", 0), ("list", 1, "z"), ("list", 1, "x")]]
    assert [tuple(place) for place in places] == [("in.yaml", line, 1) for line in (7, 9, 5)]


@pytest.mark.parametrize(
    ("text", "rule", "line", "says"),
    [
        ("a: 1\nb: 2\na: 3\n", "yaml-duplicate-key", 3, "first is on line 1"),
        ("on: 1\nyes: 2\n", "yaml-duplicate-key", 2, '"true"'),
        ("kind: A\nkind: B\n", "yaml-duplicate-key", 2, "---"),
        ('{"a": 1,\n "a": 2}', "yaml-duplicate-key", 2, '"a"'),
        ("x: &x {a: 1}\nz:\n  a: 2\n  <<: *x\n", "yaml-duplicate-key", 3, "<<"),
        ("a: &x\n  b: *x\n", "yaml-syntax", 2, "cycle"),
        ("a: &x 1\n---\nb: *x\n", "yaml-syntax", 3, "no anchor"),
        ("a:\n\tb: 1\n", "yaml-syntax", 2, "not tabs"),
        ("a: 1\nb: {{ .name }}\n", "yaml-syntax", 2, "placeholders"),
        ("a: 1\n<<<<<<< HEAD\nb: 1\n=======\n", "yaml-syntax", 3, "merge conflict"),
        ('a: "open\nb: 1\n', "yaml-syntax", 2, "starts on line 1"),
        ("a: é\nb: \x07\n", "yaml-syntax", 2, "U+0007"),
        ("a: 1\n<<: 2\n", "yaml-syntax", 2, "mapping"),
        (b"a: 1\nb: gr\xf6\xdfe\n", "yaml-encoding", 2, "0xF6"),
        (codecs.BOM_UTF8 + b"a: 1\n\xf6: 2\n", "yaml-encoding", 2, "0xF6"),
        ("a: 1\n---\njust text\n", "not-an-object", 3, "a string"),
        ("a:\n  " + "[" * 100_000, "input-limit", 2, "KRMFN_MAX_DEPTH"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_text_is_refused_with_its_line_and_cause(text, rule, line, says):
    finding = refusal(text)
    assert (finding.rule.id, finding.place.file, finding.place.line) == (rule, "in.yaml", line)
    assert says in f"{finding.message} {finding.fix}"


@pytest.mark.parametrize(
    "form", ["[{0}, {0}, {0}, {0}, {0}]", "{{<<: [{0}, {0}], a: {0}, b: {0}}}"]
)
def test_aliases_cannot_multiply_the_input(form):
    levels = (f"k{level}: &k{level} {form.format(f'*k{level - 1}')}\n" for level in range(1, 30))
    assert "KRMFN_MAX_COPIED_NODES" in refusal("k0: &k0 {a: 1}\n" + "".join(levels)).fix


def test_a_number_with_a_hundred_thousand_digits_is_text():
    assert read(f"a: {'9' * 100_000}\n")[0].data["a"] == "9" * 100_000


def test_a_variable_moves_each_limit():
    deep = "apiVersion: a.b/v1\nkind: A\nmetadata: {name: a}\nspec: " + "[" * 600 + "]" * 600 + "\n"
    assert krmfn(stdin=deep).rules == ["error input-limit"]
    assert krmfn(stdin=deep, env=os.environ | {"KRMFN_MAX_DEPTH": "700"}).out == deep
    assert "100 bytes" in krmfn(stdin=deep, env=os.environ | {"KRMFN_MAX_BYTES": "100"}).err
    assert krmfn(stdin=deep, env=os.environ | {"KRMFN_MAX_BYTES": "lots"}).code == 2
