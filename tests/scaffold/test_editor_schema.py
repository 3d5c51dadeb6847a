"""The Member schema of a repo knows each template's parameters, add-ons and tiers."""

import json
from pathlib import Path

import pytest

from support import krmfn, member, run, write
from support.templates import FOLDER, TEXT, notes, template

TEAM, OTHER = f"../../{FOLDER}", "../../templates/member"
CENTRE = {"centre": "0815"}


def entry(**fields):
    return {"namespaces": [{"name": "dev", **fields}]}


GOOD = [
    {"template": TEAM, "params": CENTRE, "tier": "big", "addons": ["backup"]},
    {"template": TEAM, "params": CENTRE | {"db": {"size": 2}}},
    {"template": TEAM, **entry(params=CENTRE, tier="big")},
    {"template": TEAM, "params": CENTRE, **entry(params={"db": {"size": 2}})},
    {"template": OTHER, "tier": "large", **entry(template=TEAM, params=CENTRE, tier="big")},
    {"template": OTHER, "addons": ["appproject"], "params": {"sourceRepos": ["https://a.example"]}},
]
BAD = [
    {"template": TEAM},
    {"template": TEAM, "params": {"centre": 815}},
    {"template": f"{TEAM}/", "params": CENTRE | {"cnetre": "a"}},
    {"template": TEAM, "params": CENTRE | {"db": {"sise": 2}}},
    {"template": TEAM, "params": CENTRE, "tier": "large"},
    {"template": TEAM, "params": CENTRE, "addons": ["monitoring"]},
    {"template": TEAM, "params": CENTRE, "addons": ["backup", "backup"]},
    {"template": TEAM, "params": CENTRE, **entry(params={"centre": 815})},
    {"template": TEAM, "params": CENTRE, **entry(addons=["monitoring"])},
    {"template": OTHER, **entry(template=TEAM, params=CENTRE, tier="large")},
    {"template": OTHER, "params": CENTRE},
    {"template": OTHER, "addons": ["appproject"], "params": {"sourceRepos": "a"}},
]


@pytest.mark.parametrize("built_in", ["member", "hardened"])
def test_init_writes_what_the_command_prints(built_in):
    assert krmfn("init", "--template", built_in).code == 0
    written = Path(".krmfn/member.schema.json").read_text()
    assert written == krmfn("schema", "Member").out
    assert all(f'"{name}"' in written for name in ("large", "appproject", "sourceRepos"))


@pytest.mark.programs
def test_an_editor_refuses_the_members_that_krmfn_refuses_and_no_other():
    assert krmfn("init").code == 0
    size = {"properties": {"size": {"type": "integer"}, "zone": {"default": "a"}}}
    params = {"centre": TEXT, "db": size | {"required": ["zone"]}}
    template(notes(), params=params, required=["centre"])
    write(f"{FOLDER}/tiers/big.yaml", notes())
    write(f"{FOLDER}/addons/backup/notes.yaml", notes("backup"))
    write("schema.json", krmfn("schema", "Member").out)
    paths = []
    for index, spec in enumerate([*GOOD, *BAD]):
        asked = json.loads(json.dumps(member(f"m{index}", **spec)).replace('"dev"', f'"d{index}"'))
        paths.append(str(write(f"members/m{index}/member.yaml", asked)))
    checked = run("check-jsonschema", "--schemafile=schema.json", "--output-format=json", *paths)
    results = krmfn("build", "--format=json").json["results"]
    assert (
        {error["filename"] for error in checked.json["errors"]}
        == {result["file"]["path"] for result in results if result["severity"] == "error"}
        == set(paths[len(GOOD) :])
    )


def test_a_template_that_cannot_be_read_is_left_out_with_a_warning():
    template(namePrefix="a-")
    done = krmfn("schema", "Member")
    assert (done.code, done.json["title"], done.rules) == (
        0,
        "Member",
        ["warning invalid-template"],
    )
