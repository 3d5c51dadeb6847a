"""What saves time on a long stream changes nothing in what is printed."""

import difflib
import json
import os
import random
import subprocess
import sys

import pytest

from krmfn.core import suggest
from krmfn.report.json import dump

LABEL = "apiVersion: krmfn.dev/v1alpha1\nkind: SetLabels\nmetadata: {name: a}\n"


def run(folder, processes, *arguments):
    done = subprocess.run(
        [sys.executable, "-m", "krmfn", *arguments],
        cwd=folder,
        env=os.environ | {"KRMFN_MAX_PROCESSES": str(processes)},
        capture_output=True,
        text=True,
        check=False,
    )
    return done.returncode, done.stdout, done.stderr


def test_objects_are_written_by_several_processes_as_by_one(tmp_path):
    forms = [
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c%d  # c\n",
        "{apiVersion: v1, kind: ConfigMap, metadata: &m {name: c%d}}\n",
        '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c%d"}}\n',
    ]
    (tmp_path / "a.yaml").write_text("".join(f"---\n{forms[at % 3] % at}" for at in range(2100)))
    (tmp_path / "label.yaml").write_text(LABEL + "spec:\n  labels: {a: b}\n")
    one, several = (run(tmp_path, n, "mutate", "--config", "label.yaml", "a.yaml") for n in (1, 2))
    assert one == several
    assert one[1].count("labels") == 2100


def test_findings_are_worded_by_several_processes_as_by_one(tmp_path):
    fields = "".join(f"k{number}: a\n" for number in range(20_000))
    (tmp_path / "a.yaml").write_text(
        f"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n{fields}"
    )
    one, several = (run(tmp_path, processes, "validate", "a.yaml") for processes in (1, 2))
    assert one == several
    assert one[2].endswith("\n20000 errors\n")


def test_the_closest_name_is_the_one_that_difflib_finds():
    rng, found = random.Random(0), 0

    def word():
        return "".join(rng.choices("aabcdeABİ", k=rng.randrange(11)))

    for _ in range(2000):
        wrong, known = word(), [word() for _ in range(rng.randrange(12))]
        by_lower_case = {name.lower(): name for name in known}
        matches = difflib.get_close_matches(wrong.lower(), by_lower_case, n=1, cutoff=0.7)
        assert suggest.closest(wrong, known) == (by_lower_case[matches[0]] if matches else None)
        found += len(matches)
    assert found > 200


@pytest.mark.parametrize(
    ("word", "searches"), [("a repeated typo", 1), ("a" * 6000, 3)], ids=["small", "large"]
)
def test_a_repeated_mistake_is_looked_up_once_unless_it_is_large(word, searches, monkeypatch):
    calls = []
    monkeypatch.setattr(difflib, "get_close_matches", lambda *given, **_: calls.append(given))
    for _ in range(3):
        suggest.closest(word, [f"{word}s"])
    assert len(calls) == searches


def test_json_is_indented_as_by_the_standard_library():
    rng = random.Random(0)
    scalars = [None, True, 0, -1, 2**70, 0.5, float("inf"), "", 'é"\\\n', "\ud83d", "🚀"]

    def value(depth):
        if not depth or rng.random() < 0.3:
            return rng.choice(scalars)
        items = [value(depth - 1) for _ in range(rng.randrange(4))]
        keys = rng.sample(["a", "b", "é\n", "", "c", "d", 1, None], len(items))
        return rng.choice([items, tuple(items), dict(zip(keys, items, strict=True))])

    for _ in range(1000):
        data = {"a": value(4)}
        assert dump(data) == json.dumps(data, indent=2) + "\n"
