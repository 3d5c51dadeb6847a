import pytest

from krmfn.sources.address import is_remote, parse
from krmfn.sources.failure import SourceError

DIGEST = "sha256:" + "a" * 64


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("oci://r.example:5000/a/b", ("oci", "oci://r.example:5000/a/b", "", "")),
        ("oci://r.example/a:v1//sub", ("oci", "oci://r.example/a", "v1", "sub")),
        ("oci://r.example/a?tag=v1", ("oci", "oci://r.example/a", "v1", "")),
        (f"oci://r.example/a:v1@{DIGEST}", ("oci", "oci://r.example/a", DIGEST, "")),
        ("git::https://g.example/a//b/c?ref=v1", ("git", "https://g.example/a", "v1", "b/c")),
        ("git::https://g.example/a", ("git", "https://g.example/a", "", "")),
        ("git::file:///srv/a//b", ("git", "file:///srv/a", "", "b")),
        ("https://g.example/a.git//b", ("git", "https://g.example/a.git", "", "b")),
        ("git@g.example:a/b.git//c", ("git", "git@g.example:a/b.git", "", "c")),
        ("github.com/a/b/c/d/?ref=x", ("git", "https://github.com/a/b.git", "x", "c/d")),
        ("https://w.example/m.k?v=1", ("web", "https://w.example/m.k?v=1", "", "")),
        (
            f"https://w.example/a.zip//b?checksum={DIGEST}",
            ("web", "https://w.example/a.zip", DIGEST, "b"),
        ),
    ],
)
def test_an_address_is_read_and_written_back(text, parts):
    assert is_remote(text)
    assert parse(text) == parts == parse(str(parse(text)))


@pytest.mark.parametrize(
    "text",
    [
        "oci://r.example/Upper",
        "oci://r.example/a@sha256:short",
        "oci://r.example/team/../other",
        "git::https://g.example/a//../b",
        "git::https://g.example/team/%2E%2e/b",
        "git::https://g.example/a?ref=--upload-pack=x",
        "git::--upload-pack=x",
        "git::https://g.example/a?branch=main",
        "https://w.example/a.k?checksum=md5:1",
    ],
)
def test_a_malformed_address_is_rejected(text):
    with pytest.raises(SourceError):
        parse(text)


def test_a_password_is_never_shown():
    assert str(parse("git::https://me:hush@g.example/a")) == "git::https://g.example/a"
