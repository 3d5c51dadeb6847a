import pytest

from krmfn.core.data import drop, put
from krmfn.kube import stream
from krmfn.yaml.source import Source

GONE = object()


def edited(text, *changes):
    (resource,) = stream.read(Source(text, "in.yaml"))
    for path, value in changes:
        data = drop(resource.data, path) if value is GONE else put(resource.data, path, value)
        resource = resource.edited(data)
    return stream.write([resource])


@pytest.mark.parametrize(
    ("before", "path", "value", "after"),
    [
        ("a: 1  # one\nb: 0x10\n", ("a",), 2, "a: 2  # one\nb: 0x10\n"),
        ("a: 'x'\n", ("a",), "it's", "a: 'it''s'\n"),
        ('a: "x"\n', ("a",), "z", 'a: "z"\n'),
        ('a: "40%"\n', ("a",), 2, "a: 2\n"),
        ("a: x\n", ("a",), "1e3", 'a: "1e3"\n'),
        ("a: 1\n", ("a",), True, "a: true\n"),
        (
            "a:\n    b: 1\n# about c\nc: 2\n",
            ("a", "z"),
            3,
            "a:\n    b: 1\n    z: 3\n# about c\nc: 2\n",
        ),
        ("a:  # none yet\nb: 1\n", ("a", "k"), "v", "a:  # none yet\n  k: v\nb: 1\n"),
        ("a: {}\n", ("a", "k"), "v", "a:\n  k: v\n"),
        ("a: { k: v }\n", ("a", "z"), "p,q", 'a: { k: v, z: "p,q" }\n'),
        ("a:\n  k: v\nb: 1\n", ("a", "k"), GONE, "a: {}\nb: 1\n"),
        ("a:\n- k: 1\n  z: 2\n", ("a", 0, "k"), GONE, "a:\n- z: 2\n"),
        ("a:\n- p # 1\n# 2\n- q\n", ("a",), ["q", "r", "p"], "a:\n# 2\n- q\n- r\n- p # 1\n"),
        ("a: x # c\n", ("a",), "p\nq\n", "a: | # c\n  p\n  q\n"),
        ("a: x\n    # deep\n", ("a",), "p\nq", 'a: "p\\nq"\n    # deep\n'),
        ("a: |\n  p\n  q", ("b",), 1, "a: |\n  p\n  q\nb: 1\n"),
        ("? a\n# c\nb: &x 1\n", ("c",), 2, "? a\n# c\nb: &x 1\nc: 2\n"),
        ("? a\nb: 1\n", ("a",), 2, "? a\n: 2\nb: 1\n"),
        ("a:\n  ? b\nc: 1\n", ("a", "d"), 2, "a:\n  ? b\n  d: 2\nc: 1\n"),
        ("? |+\n  a\nb: &x 1\n", ("b",), 2, "? |+\n  a\nb: 2\n"),
        ("a: {b:, c: 1}\n", ("a", "c"), 2, "a: {b:, c: 2}\n"),
        ("a: &x 1\n\u00a0b: 2\n", ("a",), GONE, "\u00a0b: 2\n"),
        ("a: 1\r\nb: 2\r\n", ("c", "d"), 3, "a: 1\r\nb: 2\r\nc:\r\n  d: 3\r\n"),
        ('{\n  "a": 1\n}\n', ("b",), ["x"], '{\n  "a": 1,\n  "b": [\n    "x"\n  ]\n}\n'),
        ("a: &x\n  k: 1\nb: *x\n", ("a", "k"), 2, "a: &x\n  k: 2\nb:\n  k: 1\n"),
        ("a: &x\n  k: 1\nb: *x\n", ("b", "k"), 2, "a: &x\n  k: 1\nb:\n  k: 2\n"),
        ("a: &x\n  k: 1\nb: *x\nc: 1\n", ("c",), 2, "a: &x\n  k: 1\nb: *x\nc: 2\n"),
        ("a: &x 1\nb: *x\n", ("a",), GONE, "b: 1\n"),
        ("a: &x {k: 1}\nb:\n  <<: *x\n", ("b", "k"), 2, "a: &x {k: 1}\nb:\n  <<: *x\n  k: 2\n"),
        (
            "a: &x {k: 1}\nb:\n  <<: *x\n  z: 0\n",
            ("a", "k"),
            2,
            "a: &x {k: 2}\nb:\n  z: 0\n  k: 1\n",
        ),
        ("a: &x {k: 1}\nb:\n  <<: *x\n  z: 0\n", ("b", "k"), GONE, "a: &x {k: 1}\nb:\n  z: 0\n"),
    ],
)
def test_an_edit_changes_only_its_own_text(before, path, value, after):
    assert edited(before, (path, value)) == after


def test_an_untouched_stream_comes_out_byte_for_byte():
    text = (
        "# head\n---\na:   'x'   # c\nb: [ 1,2 ]\n\n--- # two\nc: &k >+\n  p\n\nd: *k\n...\n"
        "---\ne: 010\n"
    )
    assert stream.write(stream.read(Source(text, "in.yaml"))) == text


def test_the_comments_of_empty_documents_are_kept():
    text = "---\n# licence\n---\na: 1\n---\n# end\n"
    assert stream.write(stream.read(Source(text, "in.yaml"))) == "# licence\n---\na: 1\n# end\n"


def test_items_of_a_list_keep_their_comments():
    text = (
        "kind: List\nitems:\n  # first\n  - kind: A # a\n    x: &x |\n      p\n  - # second\n"
        "    kind: B\n    x: *x\n"
    )
    expected = "# first\nkind: A # a\nx: |\n  p\n---\n# second\nkind: B\nx: |\n  p\n"
    assert stream.write(stream.read(Source(text, "in.yaml"))) == expected
