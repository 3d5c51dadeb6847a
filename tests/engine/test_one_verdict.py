"""Over random repos and changes: every route agrees, and what a review accepts gets published."""

import os
import shutil
from pathlib import Path

import pytest
import yaml

from krmfn.core.settings import Settings
from krmfn.krm.results import as_result
from krmfn.kube.resource import Resource
from krmfn.repo.platform_config import PlatformConfig
from support import program, run
from support.git import commit, git, start
from support.repos import RandomRepo

SEEDS = range(int(os.environ.get("KRMFN_TEST_EXAMPLES", "150")) // 15)
# These take other members into account, so one member alone cannot have them.
BETWEEN_MEMBERS = ("over-capacity", "unique-hostnames", "hostname-taken")


def essence(results, only=None, alone=False):
    """Without the file and the line, which differ between a file, a package and a cluster."""
    return sorted(
        (
            tags["rule"],
            result["severity"],
            tags.get("member", ""),
            result["message"],
            str(result.get("resourceRef")),
        )
        for result in results or ()
        for tags in [result["tags"]]
        if only in (None, tags.get("member"))
        and not (alone and (tags["rule"] in BETWEEN_MEMBERS or "allocated" in result["message"]))
    )


def written(seed, **options):
    repo = RandomRepo(seed, **options)
    repo.write()
    return repo


@pytest.mark.parametrize("kustomize", [False, pytest.param(True, marks=pytest.mark.programs)])
@pytest.mark.parametrize("seed", SEEDS)
def test_every_command_gives_the_findings_of_build(seed, kustomize, run_json):
    if kustomize:
        program("kustomize")
    repo = written(seed, kustomize=kustomize)
    built = run_json("build")
    folders = [f"members/{name}" for name in sorted(repo.members)]
    for command in (
        ["validate", "."],
        ["validate", "members"],
        ["validate", *folders],
        ["generate", "members"],
    ):
        assert run_json(*command)["results"] == built["results"], command
    assert run_json("generate", "members").get("items") == built.get("items")
    for name, (form, *_) in repo.members.items():
        alone = run_json("build", f"members/{name}")["results"]
        file = "member.yaml" if form == "member" else "kustomization.yaml"
        assert run_json("validate", f"members/{name}/{file}")["results"] == alone
        assert essence(alone, name, alone=True) == essence(built["results"], name, alone=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_servers_give_a_member_the_findings_of_build(seed, run_json):
    for name in written(seed).members:
        os.remove(f"members/{name}/app.yaml")
        stored = Resource(yaml.safe_load(Path(f"members/{name}/member.yaml").read_text()))
        _, findings = PlatformConfig(".", Settings()).evaluate(stored, "krmfn-system")
        built = run_json("build", f"members/{name}")["results"]
        assert essence(map(as_result, findings)) == essence(built, alone=True)


@pytest.mark.programs
@pytest.mark.parametrize("seed", SEEDS[::2])
def test_kpt_gives_the_findings_of_build(seed, run_json, tmp_path_factory):
    written(seed)
    built, results = run_json("build")["results"], tmp_path_factory.mktemp("results")
    run("kpt", "fn", "eval", "--exec=krmfn", f"--results-dir={results}", "--output=stdout")
    (answer,) = yaml.safe_load((results / "results.yaml").read_text())["items"]
    assert essence(answer.get("results")) == essence(built)


@pytest.mark.programs
@pytest.mark.parametrize("seed", SEEDS)
def test_a_review_that_adds_every_member_has_the_errors_of_build(seed, run_json):
    program("kustomize")
    repo = written(seed, kustomize=True)
    shutil.rmtree("members")
    start()
    repo.write()
    reviewed, built = (
        [result for result in run_json(*command)["results"] if result["severity"] == "error"]
        for command in (["review", "--base=main"], ["build"])
    )
    assert reviewed == built


@pytest.mark.programs
@pytest.mark.parametrize("seed", SEEDS)
def test_what_a_review_accepts_is_published(seed, run_json, tmp_path_factory):
    """Whatever is not rejected is merged, so the base gathers history as a real one does."""
    program("kustomize")
    repo, out = written(seed, kustomize=True), tmp_path_factory.mktemp("out")
    start()
    run_json("build", "--out", out)
    for _ in range(3):
        before = errors_of(run_json("build"))
        repo.change_anything()
        repo.write()
        review = run_json("review", "--base=main")
        after = errors_of(run_json("build", "--out", out))
        if review["verdict"] != "reject":
            assert after <= before
        for changed in review["members"] if review["verdict"] == "accept" else ():
            published = yaml.safe_load_all((out / changed["name"] / "krmfn.yaml").read_text())
            assert list(published) == run_json("build", f"members/{changed['name']}")["items"]
        commit()
        git("branch", "--force", "main")


def errors_of(answer):
    errors = (result["tags"] for result in answer["results"] if result["severity"] == "error")
    return {(tags["rule"], tags.get("member")) for tags in errors}


@pytest.mark.programs
@pytest.mark.parametrize("seed", SEEDS)
def test_reordering_and_shrinking_old_faults_is_never_rejected(seed, run_json):
    repo = written(seed)
    start()
    repo.change_harmlessly()
    repo.write()
    results = run_json("review", "--base=main")["results"]
    assert [result for result in results if result["severity"] == "error"] == []
