"""What the releases since 0.2 promise beyond test_releases.py. An addition breaks none of it."""

import shutil
from pathlib import Path

import pytest
import yaml

from support import krmfn, promises, stream, write
from support.git import git, review
from support.golden_path import actions

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/teams"))
assert RELEASES


def load(path):
    return yaml.safe_load(path.read_text())


def each_of(name):
    return [
        pytest.param(release, case, id=f"{release.name}-{number}")
        for release in RELEASES
        for number, case in enumerate(load(release / name))
    ]


def broken(release, kind, present):
    lines = (release / "interface.txt").read_text().splitlines()
    promised = {line for line in lines if line.startswith(kind)}
    assert promised
    return sorted(promised - set(present))


def rules(answer, severities=("error", "warning", "info")):
    return {one["tags"]["rule"] for one in answer["results"] if one["severity"] in severities}


def contents(folder):
    return {
        str(path.relative_to(folder)): list(yaml.safe_load_all(path.read_text()))
        for path in folder.rglob("*.yaml")
    }


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.mark.parametrize("kind", promises.DECLARED, ids="-".join)
def test_what_it_declared_is_still_there(release, kind):
    assert broken(release, kind, promises.DECLARED[kind]()) == []


@pytest.mark.programs
@pytest.mark.parametrize("folder", promises.COMMANDS_WITH_JSON)
def test_its_json_has_the_same_keys_and_types(release, folder):
    assert broken(release, f"output in {folder} ", promises.outputs(release, folder)) == []


@pytest.mark.programs
def test_its_merge_has_the_same_plan(release):
    promises.check_out(release / "merge")
    expected, answer = load(release / "merge/expected.yaml"), review().json
    assert set(expected.pop("rules")) <= rules(answer)
    units = krmfn("units", "--format=json").json["units"]
    assert expected.pop("units").items() <= {one["name"]: one["renderer"] for one in units}.items()
    answer["plan"] = actions(answer)
    answer["files"] = {one["path"]: one["status"] for one in answer["files"]}
    assert {key: answer[key] for key in expected} == expected


@pytest.mark.programs
@pytest.mark.parametrize(("release", "case"), each_of("runs.yaml"))
def test_its_exit_codes(release, case, monkeypatch):
    promises.check_out(release / "teams")
    for path, text in case.get("files", {}).items():
        git("add", write(path, text))
    for name, value in case.get("variables", {}).items():
        monkeypatch.setenv(name, value)
    done = krmfn(*case["run"].split(), "--format=json")
    assert done.code == case["code"], done.err
    assert "rules" not in case or set(case["rules"]) <= rules(done.json)


def test_its_clusters_get_the_same_files(release):
    shutil.copytree(release / "teams", "repo")
    assert krmfn("build", "repo", "--out=new").code == 0
    assert contents(Path("new")) == contents(release / "rendered")


def test_the_files_that_it_wrote_are_still_known_as_output(release):
    shutil.copytree(release / "teams", "repo")
    shutil.copytree(release / "rendered", "out")
    shutil.rmtree("repo/members/velo")
    assert krmfn("build", "repo", "--out=out").code == 0
    kept = contents(release / "rendered").items()
    assert contents(Path("out")) == {path: items for path, items in kept if "velo" not in path}


@pytest.mark.parametrize(("release", "case"), each_of("snapshot-cases.yaml"))
def test_its_snapshot_gives_the_same_verdicts(release, case):
    snapshot = release / "teams/clusters/prod.yaml"
    command = case.get("command", "validate")
    done = krmfn(command, "--snapshot", snapshot, "--format=json", stdin=stream(case["object"]))
    assert (done.code, rules(done.json, ["error"])) == (bool(case["errors"]), set(case["errors"]))
