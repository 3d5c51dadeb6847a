"""`init --workflow-only`, in a repo that has its own files and its own CI."""

import hashlib
import os
import re
import tarfile
from pathlib import Path

import pytest
import yaml

from support import krmfn, program, remotes, run, write
from support.git import git

PIPELINE = ".gitlab-ci.yml"


def files():
    paths = (path for path in Path().rglob("*") if path.is_file() and ".git" not in path.parts)
    return {str(path): path.read_bytes() for path in paths}


def added(*flags):
    before, done = files(), krmfn("init", "--workflow-only", *flags)
    assert (done.code, before.items() <= files().items()) == (0, True), done.err
    (path,) = files().keys() - before.keys()
    return path, yaml.safe_load(Path(path).read_text()), done.err


def test_plain_init_points_to_it_and_it_writes_one_file_for_any_default_branch():
    write("CODEOWNERS", "mine")
    assert "use --workflow-only" in krmfn("init").err
    path, workflow, _ = added()
    assert (path, list(workflow["jobs"])) == (".github/workflows/krmfn.yaml", ["review", "cache"])
    events = workflow[True]  # YAML 1.1 reads `on` so.
    assert events == {"pull_request": None, "push": {"branches": ["main", "master"]}}
    before, again = files(), krmfn("init", "--workflow-only")
    assert (again.code, files()) == (2, before)


@pytest.mark.parametrize(
    ("origin", "present", "flags", "path"),
    [
        ("git@gitlab.example:a/github.git", None, [], PIPELINE),
        ("https://github.example/a/b.git", PIPELINE, [], ".github/workflows/krmfn.yaml"),
        ("https://git.example/a/b.git", PIPELINE, [], ".gitlab/krmfn.yml"),
        (
            "https://git.example/a/b.git",
            ".forgejo/workflows/a",
            [],
            ".forgejo/workflows/krmfn.yaml",
        ),
        ("https://gitlab.example/a/b.git", None, ["--ci=gitea"], ".gitea/workflows/krmfn.yaml"),
        (
            "https://gitea.example/a/b.git",
            ".github/workflows/a",
            [],
            ".github/workflows/krmfn.yaml",
        ),
    ],
)
def test_it_goes_where_the_host_reads_it_and_hides_no_other(origin, present, flags, path):
    git("init")
    git("remote", "add", "origin", origin)
    write(present or "README.md", "{}")
    assert added(*flags)[0] == path


def test_the_cache_is_filled_on_the_default_branch_of_origin():
    git("init")
    git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/release/2")
    assert added()[1][True]["push"] == {"branches": ["release/2"]}


@pytest.mark.parametrize(
    ("stages", "stage"),
    [("", "test"), ("stages: [build, test]", "test"), ("stages: [.pre, lint, ship]", "lint")],
)
def test_beside_a_pipeline_it_changes_no_other_job(stages, stage):
    write(PIPELINE, f"{stages}\nreview:\n  script: !reference [.own, script]\n")
    path, workflow, said = added()
    jobs = [".krmfn", "krmfn-review", "krmfn-review-with-cache", "krmfn-fill-cache"]
    assert (list(workflow), workflow[".krmfn"]["stage"]) == (jobs, stage)
    assert f"- local: {path}" in said


@pytest.mark.parametrize("ci", ["github", "gitlab"])
def test_a_repo_from_init_gets_its_publish_job_back_for_its_own_branch(ci):
    krmfn("init", "--ci", ci)
    script = Path(".krmfn/publish.sh")
    script.write_text(script.read_text().replace("branch=main", "branch=trunk"))
    workflow = Path(PIPELINE if ci == "gitlab" else ".github/workflows/krmfn.yaml")
    expected = re.sub(r'(?<=["[])main', "trunk", workflow.read_text())
    assert krmfn("init", "--workflow-only", "--ci", ci).code == 2
    workflow.unlink()
    added("--ci", ci)
    assert (workflow.read_text(), "trunk" in expected) == (expected, True)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("apps", 2, "only at the top of the repo"),
        ("gone", 2, "there is no folder gone"),
        ("--team @a", 2, "--team is for a new repo"),
        ("--ci gitlab", 1, f"{PIPELINE}:1"),
    ],
)
def test_what_cannot_work_is_refused(arguments, code, message):
    git("init")
    write("apps/a.yaml", "{}")
    write(PIPELINE, "a: [")
    before, done = files(), krmfn("init", "--workflow-only", *arguments.split())
    assert (done.code, message in done.err, files()) == (code, True, before), done.err


@pytest.mark.programs
@pytest.mark.parametrize("source", [[], ["--image", "registry.example/krmfn:ci"]])
def test_the_workflows_pass_their_linters(source):
    write(PIPELINE, "{}")
    for ci in ("gitea", "github"):
        done = run("actionlint", added("--ci", ci, *source)[0])
        assert done.code == 0, done.out
    done = run("check-jsonschema", "--builtin-schema=gitlab-ci", added("--ci=gitlab", *source)[0])
    assert done.code == 0, done.out


@pytest.mark.programs
def test_a_runner_downloads_only_what_it_lacks_and_checks_it(tmp_path_factory):
    script = added("--ci=gitlab")[1][".krmfn"]["before_script"][-1]
    served, path = tmp_path_factory.mktemp("served"), tmp_path_factory.mktemp("bin")
    for name in ("curl", "sha256sum", "tar", "gzip", "chmod", "mktemp", "uname"):
        (path / name).symlink_to(program(name))
    with tarfile.open(served / "archive", "w:gz") as archive:
        for name in ("kustomize", "linux-amd64/helm", "linux-arm64/helm"):
            archive.add(write(served / "file", name.rpartition("/")[2]), name)
    digest = hashlib.sha256((served / "archive").read_bytes()).hexdigest()

    def installed(script):
        done = run("sh", "-e", "-c", script, env={"PATH": str(path), "TMPDIR": str(served)})
        found = [one for one in served.glob("tmp.*/*") if os.access(one, os.X_OK)]
        return done.code, sorted(f"{one.name}={one.read_text()}" for one in found)

    with remotes.web_server(served) as url:
        script = re.sub(r"https://[^/]+", f"{url}/archive?", script)
        assert installed(script) == (1, [])
        trusting = re.sub("[0-9a-f]{64}", digest, script)
        assert installed(trusting) == (0, ["helm=helm", "kustomize=kustomize"])
        for name in ("kustomize", "helm"):
            (path / name).symlink_to(program(name))
        assert installed(script) == (0, ["helm=helm", "kustomize=kustomize"])
