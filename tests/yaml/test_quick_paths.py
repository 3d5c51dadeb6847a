"""Reading by lines, JSON's own decoder and splicing give what the parser and the editor give."""

import json
import os
import random
import re
from collections import Counter

import pytest

from krmfn.core.data import dig, drop, put
from krmfn.core.errors import InputError
from krmfn.kube import stream
from krmfn.yaml import editor, lazy, lines, parser, reader, writer
from krmfn.yaml.source import Source
from support.damage import paths

TEXTS = int(os.environ.get("KRMFN_TEST_YAML_TEXTS", "1500"))

KEYS = [
    *"abcdefgh",
    "name",
    "a.b/c",
    "f:x",
    "é",
    '"q k"',
    "'s'",
    '"a"',
    "80",
    ".dot",
    "$ref",
    "a#b",
]
ODD_KEYS = [
    "on",
    "n",
    "1.0",
    "010",
    "null",
    "a b",
    "<<",
    '""',
    "? a",
    "-a",
    "...",
    "k" * 1100,
    "a:",
]
SCALARS = [
    *["a", "b", "a b", "1", "-1", "0815", "1e3", "1.10", "true", "no", "~", "null", "2024-01-01"],
    *["12:30", "a:b", "a#b", "--flag", "é容", "a?", "a|b", "a]", "a, b", "<<", '"a"', "'a'", '""'],
    *['"a # b"', "'a: b'", '"no"', "64Mi", "${a}", "[]", "{}", "[a, 1, no]", "{a: b, c: [d]}"],
    *["[a:1, 'b', \"c\" ]", '{"a": {}}', "[-1, http://a/b]", "{a  b: it's - c}"],
]
ODD_SCALARS = [
    *[
        '"a\\nb"',
        "'it''s'",
        '"it\\\'s"',
        '"a\\/b"',
        "!!str 1",
        "!a b",
        "&a b",
        "*a",
        ".inf",
        "a: b",
    ],
    *["[a,]", "[a b]", "[a?]", "[a:]", "[a: b]", "{a}", "{a:b}", "{a: 1, a: 2}", "{1: a}", "[a]b"],
    *["{y: a}", "[a #b]", "[a]#b", "'a'#b", "- a", "-", "?", ":a", "@a", "%a", "a\tb", "a\u2028b"],
    *["[[[[[[a]]]]]]", "{{ .Namespace }}", "[~, _, -, .]", "[.nan]", "!!map", "a\u00a0", "[a, #b"],
]
# Each `@` stands for an indentation.
LONG_SCALARS = [
    *[
        "|\n@a\n@# b",
        "|-\n@a: b\n\n@- c",
        ">\n@a\n@ b\n",
        "|+\n@a\n\n@",
        "| # c\n@\ta",
        "|",
        "|2\n@a",
    ],
    *["|\n@ a\n@b", "|\n@a\n@  \n \n", "|\n\n@a", "|-\n@ a\n@# b"],
    *[">-\n@a \n@b", ">\n@a\n\n@b", "' a \n@ '", "a\n@b:", "a\n@b # c", "-\n@a", "1\n@2", "a\n@'b"],
    *["a\n@b", "no\n\n@- b", '"a\n@#b"', "'a\n@b: c'", "[a,\n@b]", "\n@a", "\n@[a]", "\n@no\n@# c"],
]
OTHER_DOCUMENTS = [
    *["a: &a [1]\nb: *a\n", "{a: no}\n", '{"a": "\\/"}\n', "- a\n", "~\n", "a\n", "a: 1\n...\n"],
    *["a: 1\n%YAML 1.2\n", "<<: {a: 1}\n", "a: 'b\n", "  a: 1\n", "#\ta\n", "a b: [c,\nd]\n"],
]
STRAYS = [
    " ",
    "\n",
    "\n ",
    "\n  ",
    "#",
    " #",
    "\n#",
    ":",
    ": ",
    "- ",
    "-",
    "\n---\n",
    "\n...\n",
    "\t",
]
STRAYS += ["\r", "'", '"', "[", "]", "{", "}", ",", "|", "\x85", "\ufeff", "\\", "\n---", "\x01"]
NEW = [
    None,
    True,
    1,
    0.5,
    "a",
    "no",
    "",
    "it's",
    "a: b",
    "a\nb\n",
    "a |",
    "?",
    {},
    [],
    ["a", {"b": 1}],
]


def block(rng, column, depth, *, is_list=False):
    """Lines of a block collection."""
    margin, text = " " * column, ""
    for key in rng.sample(KEYS, rng.randint(1, 4)):
        head = rng.choice(ODD_KEYS) if rng.random() < 0.01 else key
        head = rng.choice(["-"] * 9 + ["-  "]) if is_list else f"{head}:"
        text += rng.choice(
            [""] * 20 + ["\n", "# c\n", f"{margin}# c\n", f"{margin}    # c\n", "  \n"]
        )
        comment, chance = rng.choice([""] * 9 + [" # c", "  "]), rng.random()
        if depth and chance < 0.45:
            has_list = rng.random() < (0.05 if is_list else 0.4)
            if is_list and rng.random() < 0.95:
                inner = block(rng, column + len(head) + 1, depth - 1, is_list=has_list)
                text += f"{margin}{head} {inner.lstrip(' ')}"
            else:
                step = rng.choice([0, 2] if has_list and not is_list else [1, 2, 2, 4])
                text += f"{margin}{head}{comment}\n"
                text += block(rng, column + step, depth - 1, is_list=has_list)
        else:
            kinds = rng.choices([SCALARS, [""], LONG_SCALARS, ODD_SCALARS], [88, 3, 6, 3])[0]
            scalar = re.sub("(?<=\n)@", margin + "  ", rng.choice(kinds))
            text += f"{margin}{head} {scalar}{comment}\n"
    return text


def yaml_text(rng):
    text = rng.choice(["", "", "---\n", "# c\n", "\n# c\n--- # c\n", "---\n---\n"]) + block(
        rng, 0, 3
    )
    if rng.random() < 0.3:
        text += "items:\n" + block(rng, rng.choice([0, 2]), 2, is_list=True)
    while rng.random() < 0.3:
        text += rng.choice(["---\n", "---  \n", "---\n# c\n---\n"]) + block(rng, 0, 1)
    if rng.random() < 0.2:
        other = rng.choice(OTHER_DOCUMENTS)
        text = rng.choice([f"{other}---\n{text}", f"{text}---\n{other}", f"{text}--- {other}"])
    return text + rng.choice([""] * 5 + ["---\n", "---\n\n# c\n", "\n"])


def json_text(rng):
    words = ['"a"', "1", "-0", "1.0", "1e400", "1E-2", "9223372036854775808", "null", "true", "{}"]
    words += ['"no"', '"<<"', '"a\\/b"', '"\\u00e9\\n"', '"é\x7f"', '"a\u2028"', '"a :b"', "[]"]
    odd = ["NaN", '"\\ud83d\\ude80"', '"\\ud83d"', '"\ufffd"', "[[[[[[1]]]]]]", '"\ufeff"']
    gap, colon = (
        rng.choice(["", " ", "\n", "\n  ", "\n\t"]),
        rng.choice([":", ": ", ":\n", ": ", "\n:"]),
    )

    def value(depth):
        if not depth or rng.random() < 0.5:
            return rng.choice(odd if rng.random() < 0.05 else words)
        if rng.random() < 0.3:
            return f"[{gap}{f',{gap}'.join(value(depth - 1) for _ in range(2))}]"
        return mapping(depth - 1)

    def mapping(depth):
        keys = rng.choices(
            [*"abcdefghijk", *["items"] * 4, "<<", "1", "", "é" * 140, "k" * 1100], k=2
        )
        pairs = (f"{json.dumps(key)}{colon}{value(depth)}" for key in keys)
        return f"{{{gap}{f',{gap}'.join(pairs)}{gap}}}"

    between = rng.choice(["", " ", "\n", "\n\n ", "\n---\n", "\n--- "])
    text = between.join(mapping(2) for _ in range(rng.choice([1, 1, 3])))
    start = rng.choice(["", "# {\n"]) + between[1:] if "-" in between else ""
    return start + text + rng.choice(["", "\n", " \n"])


def mistyped(rng, text):
    while rng.random() < 0.3:
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice([*STRAYS, "", "", ""]) + text[at + rng.randint(0, 1) :] or "a"
    return text


def outcome(action, *arguments):
    try:
        return action(*arguments)
    except InputError as error:
        return tuple(error.findings)


def both_readings(text, monkeypatch):
    quick = outcome(reader.read, Source(text, "test.yaml"))
    with monkeypatch.context() as patch:
        patch.setattr(lazy, "block_documents", lambda *_: None)
        patch.setattr(lazy, "json_documents", lambda *_: None)
        return quick, outcome(reader.read, Source(text, "test.yaml"))


def facts(document):
    names = [
        "start",
        "end",
        "index",
        "comments_before",
        "comments_after",
        "has_anchors",
        "obstacle",
    ]
    names += ["is_json", "is_flow" if document.is_flow else "has_brackets_over_lines"]
    # Items come first, since they are parsed alone only until the whole is.
    inside = sorted(paths(document.value), key=lambda path: path[0] != "items" or len(path) < 2)
    spots = [document.spot.at(*path, "missing") for path in [*inside, ()]]
    return (
        repr(document.value),
        [getattr(document, name) for name in names],
        [
            (spot.place, spot.text, spot.node.key_end, spot.node.body, repr(spot.node.value))
            for spot in spots
        ],
    )


@pytest.mark.parametrize("make", [yaml_text, json_text])
@pytest.mark.parametrize("depth", ["200", "5"])
def test_any_text_reads_as_in_the_parser(make, depth, monkeypatch):
    monkeypatch.setenv("KRMFN_MAX_DEPTH", depth)
    rng, ways = random.Random(depth), Counter()
    for _ in range(TEXTS if depth == "200" else TEXTS // 3):
        text = mistyped(rng, make(rng))
        quick, plain = both_readings(text, monkeypatch)
        if not any(isinstance(document, lazy.LazyDocument) for document in quick):
            ways["parser"] += 1
            continue
        ways["quick"] += 1
        assert isinstance(plain, list), text
        assert list(map(facts, quick)) == list(map(facts, plain)), text
        for one, other in zip(quick, plain, strict=True):
            assert one.has_ambiguous_scalars >= other.has_ambiguous_scalars, text
    assert min(ways["quick"], ways["parser"]) > ways.total() / 10


def changed(seed, value):
    rng = random.Random(seed)
    for _ in range(rng.randint(1, 3)):
        path = rng.choice([(), *paths(value)])
        here, new, chance = dig(value, *path), rng.choice(NEW), rng.random()
        if isinstance(here, dict) and chance < 0.9:
            value = put(value, (*path, rng.choice(["x", "z", "no", "a", "a b"])), new)
        elif isinstance(here, list) and chance < 0.9:
            value = put(value, path, rng.choice([[*here, new]] * 4 + [[new, *here], here[::-1]]))
        elif path:
            value = put(value, path, new) if chance < 0.95 else drop(value, path)
    return value


def edited(document, seed):
    """With an odd seed, the writer is told where the items of lists come from."""
    value, parts = changed(seed, document.value), {}
    for key, items in value.items() if seed % 2 else ():
        for index, item in enumerate(items if isinstance(items, list) else ()):
            if isinstance(item, dict) and isinstance(dig(document.value, key, index), dict):
                parts[id(item)] = document.spot.at(key, index)
    return outcome(writer.write, value, document.spot, parts)


def extracted(document, seed):
    """The mappings in lists, each as a document of its own."""
    items = [path for path in paths(document.value) if isinstance(path[-1], int)]
    return [
        outcome(writer.write, changed(seed, item) if seed % 3 else item, document.spot.at(*path))
        for path in items
        if isinstance(item := dig(document.value, *path), dict)
    ]


@pytest.mark.parametrize("make", [yaml_text, json_text])
def test_any_edit_is_written_as_by_the_editor(make, monkeypatch):
    rng, needs_nodes = random.Random(1), Counter()
    for seed in range(TEXTS * 2 if make is yaml_text else TEXTS // 3):
        text = mistyped(rng, make(rng))
        quick, plain = both_readings(text, monkeypatch)
        for one, other in zip(quick, plain, strict=True):
            if isinstance(one, lazy.LazyDocument):
                assert edited(one, seed) == edited(other, seed), (text, seed)
                needs_nodes["root" in vars(one)] += 1
                assert extracted(one, seed) == extracted(other, seed), (text, seed)
    assert needs_nodes[make is json_text] > needs_nodes.total() / 4


def test_entries_beside_anchors_are_copied_as_the_editor_would_write_them(monkeypatch):
    rng, count = random.Random(2), 0
    for seed in range(TEXTS // 2):
        text = "r: &r {k: 1}\n" + block(rng, 0, 2).replace(" true", " *r").replace("64Mi", "&r a")
        documents = outcome(reader.read, Source(mistyped(rng, text), "test.yaml"))
        if not (isinstance(documents, list) and documents and type(documents[0].value) is dict):
            continue
        count += documents[0].has_anchors
        quick = edited(documents[0], seed), extracted(documents[0], seed)
        with monkeypatch.context() as patch:
            patch.setattr(editor, "_NOT_PLAIN", re.compile(""))
            assert (edited(documents[0], seed), extracted(documents[0], seed)) == quick, text
    assert count > TEXTS // 6


def test_the_usual_manifest_is_read_placed_and_labelled_without_the_parser(monkeypatch):
    monkeypatch.delattr(parser, "CParser")
    text = "kind: A\nmetadata:\n  name: a  # c\n\nspec:\n  ports:\n  - port: 1\n    names: [a, b]\n"
    (item,) = stream.loads(text)
    assert item.place("spec", "ports", 0, "port").line == 7
    labelled = item.put(("metadata", "labels", "a"), "b").put(("metadata", "name"), "b")
    assert stream.dumps([labelled]) == text.replace("a  # c\n", "b  # c\n  labels:\n    a: b\n")


def test_equal_lines_do_not_share_a_collection():
    first, second = (document.value for document in reader.read(Source("a: []\n---\na: []\n", "")))
    assert first["a"] is not second["a"]


def test_the_lines_that_are_remembered_are_bounded(monkeypatch):
    monkeypatch.setattr(lines, "_MAX_KNOWN_LINES", 10)
    monkeypatch.setattr(lines, "_KNOWN_LINES", {})
    text = "".join(f"k{number}: {'v' * number * 10}\n" for number in range(1, 100))
    assert len(reader.read(Source(text, ""))[0].value) == 99
    assert 0 < len(lines._KNOWN_LINES) <= 10
    assert max(map(len, lines._KNOWN_LINES)) < 500


@pytest.mark.parametrize("dump", [json.dumps, lambda value: writer.write(value, None)])
def test_a_value_in_a_list_is_found_by_parsing_only_its_item(dump):
    items = [{"kind": "A", "spec": {"size": size}} for size in range(3)]
    last = stream.loads(dump({"kind": "List", "items": items}))[-1]
    assert last.locate("spec", "size").text == "2"
    assert "root" not in vars(last.spot.document)


@pytest.mark.parametrize("longest", [10, 20_000])
def test_lines_are_found_in_any_order_and_of_any_length(longest):
    rng = random.Random(longest)
    text = "\n".join("a" * rng.randrange(longest) for _ in range(100_000 // longest))
    source = Source(text, "test.yaml")
    for offset in [*rng.sample(range(len(text)), 200), 0, 4096, len(text)]:
        assert source.line_start(offset) == text.rfind("\n", 0, offset) + 1
        assert source.place(offset).line == text.count("\n", 0, offset) + 1


def test_a_field_keeps_its_line_when_a_caller_changes_the_data_in_place():
    (item,) = stream.loads("kind: A\nspec:\n  a: 1\n  b:\n    c: 2\n")
    del item.data["spec"]["a"]
    item.data["spec"]["b"]["d"] = 3
    assert [item.place("spec", "b", key).line for key in "cd"] == [5, 4]
    assert stream.dumps([item.put(("spec", "e"), 4)]).endswith("  e: 4\n")
