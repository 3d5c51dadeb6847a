"""What Kubernetes 1.34.3 did with each case."""

import json

import pytest

from support import CASES, krmfn


def cases(family):
    return pytest.mark.parametrize(
        "case", sorted((CASES / family).iterdir()), ids=lambda path: path.name
    )


@cases("admission")
def test_admission(case):
    expected = json.loads((case / "expected.json").read_text("utf-8"))
    done = krmfn("simulate", case / "input.yaml", "--format", "json")
    assert {key: done.json[key] for key in expected} == expected
    assert done.code == any(outcome["message"] for outcome in expected["objects"])


@cases("validity")
def test_validity(case):
    expected = json.loads((case / "expected.json").read_text("utf-8"))
    done = krmfn("validate", case / "input.yaml")
    assert done.code == (not expected["valid"]), done.err
