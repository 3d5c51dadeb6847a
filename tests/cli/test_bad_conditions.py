"""Input past a limit, and a machine that lets krmfn down."""

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from krmfn.core import atomic
from support import json_patch, krmfn, member, stream, write

KRMFN = [sys.executable, "-m", "krmfn"]
HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
BOMB = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 12))


def capped(kind, most):
    def apply():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(kind, (most, most))

    return apply


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (HEAD + "# " + "x" * 2**26, "KRMFN_MAX_BYTES"),
        (HEAD + "a: " + "[" * 100_000, "KRMFN_MAX_DEPTH"),
        (HEAD + "a:\n" + "- " * 100_000, "KRMFN_MAX_DEPTH"),
        (HEAD + BOMB, "KRMFN_MAX_COPIED_NODES"),
        (HEAD + "a: [" + "1," * 30_000_000 + "]", "KRMFN_MAX_VALUES"),
        (stream(member(quota={"pods": "1e999999999"})), "not a quantity"),
        (stream(member(quota={"pods": "9" * 1_000_000})), "not a quantity"),
        (
            stream(
                member(
                    "a" * 60,
                    patches=[json_patch("N", ("remove", "/a")) | {"target": {"name": "(a+)+b"}}],
                )
            ),
            "no-match",
        ),
    ],
    ids=["size", "flow", "block", "aliases", "nodes", "exponent", "digits", "backtracking"],
)
def test_it_is_refused_within_two_gibibytes(text, says):
    done = krmfn(stdin=text, preexec_fn=capped(resource.RLIMIT_AS, 2**31))
    assert (done.code, done.out, says in done.err) == (1, "", True), done.err[:500]
    assert len(done.err) < 2000


def test_too_little_memory():
    text = HEAD + "a: [" + "[1]," * 1_400_000 + "]"
    done = krmfn(stdin=text, preexec_fn=capped(resource.RLIMIT_AS, 120 * 2**20))
    assert (done.code, done.out, "out of memory" in done.err) == (2, "", True), done.err


@pytest.mark.parametrize(
    "arguments", [["generate"], ["generate", "--format=json"], ["--help"], ["simulate"], ["crds"]]
)
@pytest.mark.parametrize("target", ["full", "closed"])
def test_an_output_that_takes_nothing(arguments, target):
    reader, pipe = os.pipe()
    os.close(reader)
    with open("/dev/full" if target == "full" else pipe, "wb") as out:
        given = stream(member()).encode()
        done = subprocess.run(
            [*KRMFN, *arguments], input=given, stdout=out, stderr=subprocess.PIPE, check=False
        )
    said = b"krmfn: error: No space left on device\n" if target == "full" else b""
    assert (done.returncode, done.stderr) == (2, said)


def test_a_stderr_that_takes_nothing_does_not_turn_a_refusal_into_a_pass():
    with open("/dev/full", "wb") as full:
        done = subprocess.run(
            KRMFN, input=b"a: [", stdout=subprocess.PIPE, stderr=full, check=False
        )
    assert (done.returncode in (1, 2), done.stdout) == (True, b"")


@pytest.mark.parametrize(
    "arguments", [["build", "--out=out"], ["init", "new"], ["member", "add", "cafe"]]
)
def test_a_full_disk_leaves_nothing_half_written(arguments, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # Python would keep half of one.
    write("members/velo/member.yaml", member())
    krmfn("build", "--out=out")
    write("members/velo/member.yaml", member(quota={"pods": 3}))
    before = files()
    done = krmfn(*arguments, preexec_fn=capped(resource.RLIMIT_FSIZE, 20))
    assert (done.code, "cannot write" in done.err, files()) == (2, True, before)
    assert sorted(os.listdir()) + os.listdir("members") == ["members", "out", "velo"]


def test_a_folder_that_cannot_be_written():
    write("members/velo/member.yaml", member())
    for arguments in (["build", "--out"], ["init"], ["plugin", "install", "helm", "--dir"]):
        done = krmfn(*arguments, "/proc/krmfn")
        assert (done.code, done.err.count("\n"), "cannot write" in done.err) == (2, 1, True)


def test_ctrl_c():
    # A shell starts a background job with Ctrl-C ignored, which krmfn would inherit.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.mkfifo("slow.yaml")
    with (
        subprocess.Popen([*KRMFN, "generate", "slow.yaml"], stderr=subprocess.PIPE) as process,
        open("slow.yaml", "wb"),  # This returns once krmfn is reading.
    ):
        process.send_signal(signal.SIGINT)
        _, said = process.communicate(timeout=60)
    assert (process.returncode, said) == (130, b"")


def test_ctrl_c_while_writing_leaves_no_draft(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        atomic.create({"a/one": "1", "a/b/two": "2"})
    assert os.listdir() == []
