"""Each case holds what a real Argo CD did with a merge. docs/development.md has the format."""

import json
from pathlib import Path

import pytest
import yaml

from support import CASES
from support.git import start
from support.gitops import answer, units

pytestmark = pytest.mark.programs

# The plan does not always tell these outcomes from the plain ones.
COARSER = {"confirm": ["delete"], "replace": ["update"], "fail": ["create", "update", "none"]}


def lay_out(file):
    for name, text in yaml.safe_load(file.read_text()).items():
        if text is None:
            Path(name).unlink()
        else:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)


@pytest.mark.parametrize("case", sorted((CASES / "argocd").iterdir()), ids=lambda case: case.name)
def test_the_units_and_the_plan_are_what_argo_cd_made_and_did(case):
    expected = json.loads((case / "expected.json").read_text())
    lay_out(case / "base.yaml")
    start()
    assert sorted(units()) == expected["applications"]

    lay_out(case / "change.yaml")
    planned = {}
    for step in answer()["plan"]:
        key = f"{step['kind']}/{step['namespace'] or ''}/{step['name']}"
        planned.setdefault(key, set()).add(step["action"])
    for key, actions in expected["plan"].items():
        recorded = [actions] if isinstance(actions, str) else actions
        allowed = {action for one in recorded for action in (one, *COARSER.get(one, ()))}
        assert planned.pop(key, {"none"}) <= allowed, key
    # A recording has every object that reached the cluster, except those of Argo CD itself.
    assert [key for key in planned if not key.startswith(("Application", "AppProject"))] == []
