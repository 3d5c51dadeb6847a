"""The cache saves time, and changes no result."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from krmfn.core import cache
from support import program, thing, write
from support.git import commit, git, review, start

pytestmark = pytest.mark.programs


def settings(value):
    write("app/settings.yaml", thing("ConfigMap", namespace="shop", data={"colour": value}))


def entries():
    return sorted(Path(cache.directory(), "results").glob("[0-9a-f]*"))


@pytest.fixture
def builds(tmp_path_factory, monkeypatch):
    """Sets up a change to a kustomization. Returns how often the real kustomize has built since."""
    folder = tmp_path_factory.mktemp("bin")
    log = folder / "log"
    script = f'#!/bin/sh\necho "$1" >> {log}\nexec {program("kustomize")} "$@"\n'
    write(folder / "kustomize", script).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    write("app/kustomization.yaml", {"resources": ["settings.yaml"]})
    settings("red")
    start()
    settings("green")

    def count():
        calls = log.read_text().split()
        log.write_text("")
        return calls.count("build")

    return count


def test_only_what_has_changed_is_built_again(builds):
    cold = review().out
    assert builds() == 2
    assert (review().out, builds()) == (cold, 0)
    settings("blue")
    assert "blue" in review(form="text").out
    assert builds() == 1


def test_another_kustomize_builds_again(builds):
    review(), builds()
    launcher = Path(shutil.which("kustomize"))
    launcher.write_text(launcher.read_text().replace("echo ", "echo\t"))
    review()
    assert builds() == 2


@pytest.mark.parametrize(("flags", "size"), [(["--no-cache"], ""), ([], "0")])
def test_it_can_be_switched_off(builds, monkeypatch, flags, size):
    cold, _ = review().out, builds()
    settings("blue")
    monkeypatch.setenv("KRMFN_CACHE_MEGABYTES", size)
    assert review(*flags).out == cold
    assert (builds(), len(entries())) == (2, 2)


def swap(files):
    first, second = (file.read_bytes() for file in files)
    files[0].write_bytes(second)
    files[1].write_bytes(first)


def replace(make):
    return lambda files: [(file.unlink(), make(file)) for file in files]


DAMAGE = {
    "edited": lambda files: [
        f.write_bytes(f.read_bytes().replace(b"green", b"red")) for f in files
    ],
    "cut short": lambda files: [file.write_bytes(file.read_bytes()[:80]) for file in files],
    "swapped": swap,
    "a folder": replace(os.mkdir),
    "a pipe": replace(os.mkfifo),
    "no folder": lambda files: (shutil.rmtree(files[0].parent), files[0].parent.touch()),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_costs_only_time(builds, damage):
    cold, _ = review(), builds()
    DAMAGE[damage](entries())
    assert review() == cold
    assert builds()


def test_a_cache_that_cannot_be_written_costs_only_time(builds, monkeypatch):
    cold = review()
    monkeypatch.setenv("KRMFN_CACHE_DIR", "/proc/krmfn")
    assert review() == cold


def test_a_full_disk_leaves_no_entry():
    code = """if True:
        import resource, signal
        from krmfn.core.cache import Results
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        Results(is_on=True).put("key", b"x" * 100_000)
    """
    subprocess.run([sys.executable, "-B", "-c", code], check=True)
    assert os.listdir(cache.Results(is_on=True).folder) == [".gitignore"]


def test_two_runs_at_once_agree(builds):
    command = [sys.executable, "-m", "krmfn", "review", "--base=main", "--format=json"]
    running = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    outputs = {process.communicate()[0] for process in running}
    builds()
    assert (outputs, builds()) == ({review().raw}, 0)


def test_the_entries_that_were_used_longest_ago_go_first(monkeypatch):
    monkeypatch.setenv("KRMFN_CACHE_MEGABYTES", "1")
    results, content = cache.Results(is_on=True), b"x" * 400_000
    for age, key in enumerate("abc"):
        known = set(entries())
        results.put(key, content)
        os.utime(*(set(entries()) - known), (age, age))
    other = write(Path(results.folder, "notes.txt"), "x" * 2_000_000)
    results.get("a")
    results.trim()
    assert [results.get(key) for key in "abc"] == [content, None, content]
    assert other.exists()


def test_a_review_keeps_it_within_its_bound(builds, monkeypatch):
    cache.Results(is_on=True).put("old", b"x" * 2_000_000)
    monkeypatch.setenv("KRMFN_CACHE_MEGABYTES", "1")
    review()
    assert [file.stat().st_size < 1000 for file in entries()] == [True, True]


def test_in_the_checkout_it_is_no_part_of_the_change(builds, monkeypatch):
    elsewhere, _ = review().out, builds()
    monkeypatch.setenv("KRMFN_CACHE_DIR", "cache")
    assert [review().out, review().out, builds()] == [elsewhere, elsewhere, 2]
    assert git("status", "--short").split() == ["M", "app/settings.yaml"]


def test_files_in_it_that_git_does_not_track_are_the_users_own(builds, monkeypatch):
    monkeypatch.setenv("KRMFN_CACHE_DIR", ".cache")
    write(".cache/names/source", "fetched before")
    review(), review()
    assert builds() == 2


@pytest.mark.parametrize("way", ["files", "link", "another case"])
def test_a_request_cannot_plant_an_entry(builds, monkeypatch, way):
    monkeypatch.setenv("KRMFN_CACHE_DIR", ".cache/krmfn")
    review()
    for file in entries():  # With a right checksum, and so that nothing seems to change.
        content = file.read_bytes().partition(b"\n")[2].replace(b"green", b"red")
        file.write_bytes(f"{cache.digest(file.name.encode() + content)}\n".encode() + content)
    assert review().json["plan"] == []
    if way == "link":
        os.rename(".cache", ".planted")
        os.symlink(".planted", ".cache")
    elif way == "another case":  # The same folder where the file system ignores case.
        write(".CACHE/krmfn/results/a", "")
    git("add", "--force", "--all", *(["."] if way != "another case" else [".CACHE"]))
    commit()
    assert [step["action"] for step in review().json["plan"]] == ["update"]
