"""In the workflows of `init`, only the default branch saves the cache, and reviews restore it."""

import shutil
from pathlib import Path

import pytest
import yaml

from support import krmfn, run, write
from support.git import commit, git, many_members
from support.git_hosts import job_environment

TRUSTED = "KRMFN_TRUST_CACHE"


def started(ci, *flags):
    assert krmfn("init", f"--ci={ci}", *flags).code == 0
    path = ".gitlab-ci.yml" if ci == "gitlab" else f".{ci}/workflows/krmfn.yaml"
    return yaml.safe_load(Path(path).read_text())


@pytest.mark.parametrize("ci", ["github", "gitea"])
def test_a_review_only_restores_and_the_deployment_has_no_part_in_it(ci):
    jobs = started(ci)["jobs"]
    steps = {
        (name, step["uses"]): step
        for name, job in jobs.items()
        for step in job["steps"]
        if "cache" in step.get("uses", "")
    }
    assert list(steps) == [
        ("review", "actions/cache/restore@v4"),
        ("cache", "actions/cache/save@v4"),
    ]
    restore, save = steps.values()
    assert restore["with"]["path"] == save["with"]["path"]
    assert save["with"]["key"].startswith(restore["with"]["restore-keys"])
    assert (jobs["cache"]["needs"], "needs" in jobs["publish"]) == ("publish", False)
    assert [TRUSTED in one.get("if", "") for one in (restore, jobs["cache"])] == [ci == "gitea"] * 2


@pytest.mark.parametrize(("deploy", "stage"), [("branch", ".post"), ("plugin", None)])
def test_on_gitlab_no_job_has_a_cache_unless_it_is_trusted(deploy, stage):
    jobs = started("gitlab", f"--deploy={deploy}")
    cached = {name: job for name, job in jobs.items() if "cache" in job}
    assert {name: job["cache"]["policy"] for name, job in cached.items()} == {
        "review-with-cache": "pull",
        "fill-cache": "push",
    }
    rules = [rule["if"] for job in cached.values() for rule in job["rules"]]
    assert [rule.endswith(f'&& ${TRUSTED} == "true"') for rule in rules] == [True, True]
    assert (jobs["fill-cache"].get("stage"), jobs["fill-cache"]["allow_failure"]) == (stage, True)


@pytest.mark.programs
@pytest.mark.parametrize("brings_its_own", [False, True])
def test_a_merge_request_starts_from_the_saved_folder_and_never_from_its_own(
    brings_its_own, tmp_path_factory
):
    jobs, outside = started("gitlab"), tmp_path_factory.mktemp("runner")
    krmfn("member", "add", "velo")
    many_members()
    git("init", "--initial-branch=main")
    commit()

    def script(name, **options):
        variables = {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main", TRUSTED: "true"}
        environment = job_environment(**variables, TMPDIR=outside)
        return run("sh", "-e", "-c", "\n".join(jobs[name]["script"]), env=environment, **options)

    git("clone", ".", job := outside / "job")
    assert script("fill-cache").code == 0
    assert list(Path(".krmfn-cache").glob("[0-9a-f]*"))
    write(".krmfn-cache/marker", "saved")

    shutil.rmtree(job / "members/velo")
    if brings_its_own:
        write(job / ".krmfn-cache/own/marker", "planted")
    git("add", "--all", cwd=job)
    git("commit", "--message=remove", cwd=job)
    shutil.copytree(".krmfn-cache", job / ".krmfn-cache", dirs_exist_ok=True)
    done = script("review", cwd=job)
    assert (done.code, "[namespace-orphaned]" in done.out) == (1, True), done.err
    used = [marker.read_text() for marker in outside.glob("tmp.*/results/**/marker")]
    assert used == ([] if brings_its_own else ["saved"])
    assert git("status", "--porcelain", "--ignored", cwd=job) == "?? review.xml\n"
