"""action.yml, with its scripts run as a runner runs them."""

import os
import re
import sys
from pathlib import Path

import pytest
import yaml

from support import ROOT, copy_checkout, run, thing, write
from support.git import git
from support.git_hosts import TOKEN, job_environment

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("action")]

ACTION = yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))
INSTALL, CHOOSE, FILL, REVIEW = (step for step in ACTION["runs"]["steps"] if "run" in step)


def run_step(step, variables, inputs=None, **options):
    inputs = {name: one["default"] for name, one in ACTION["inputs"].items()} | (inputs or {})
    context = {f"inputs.{name}": value for name, value in inputs.items()}
    context |= {"github.token": TOKEN, "steps.python.outputs.python-path": sys.executable}
    context["github.event.repository.default_branch"] = "main"

    def evaluated(text):
        return re.sub(r"\$\{\{ (\S+) }}", lambda name: evaluated(context[name[1]]), text)

    own = {name: evaluated(value) for name, value in step["env"].items()}
    script = ("--noprofile", "--norc", "-e", "-o", "pipefail", "-c", step["run"])
    return run("bash", *script, env=job_environment(**variables | own), **options)


def plant_modules(folder):
    for name in ("krmfn/__init__.py", "pip/__init__.py", "venv.py", "yaml.py", "sitecustomize.py"):
        write(folder / name, "raise SystemExit('a file of the pull request was run')")


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    """After the installation. To save time, krmfn's dependencies are those of the tests."""
    temporary, action, checkout = map(tmp_path_factory.mktemp, ("temp", "the action", "checkout"))
    plant_modules(checkout)
    variables = {"RUNNER_TEMP": temporary, "GITHUB_ACTION_PATH": copy_checkout(action)}
    proxies = {name: value for name, value in os.environ.items() if "_proxy" in name.lower()}
    done = run_step(INSTALL, variables | proxies | {"PIP_NO_DEPS": 1}, cwd=checkout)
    assert done.code == 0, done.err
    (packages,) = temporary.glob("krmfn/lib/*/site-packages")
    write(packages / "dependencies.pth", str(Path(yaml.__file__).parents[1]))
    return variables


@pytest.fixture
def use(runner, change, github):
    git("update-ref", "refs/remotes/origin/main", "main")
    plant_modules(Path())
    files = {"GITHUB_OUTPUT": ".git/output", "GITHUB_STEP_SUMMARY": ".git/summary"}
    job = runner | github.variables | files | {"GITHUB_BASE_REF": "main", "GITHUB_TOKEN": None}

    def use(inputs, **variables):
        output = write(files["GITHUB_OUTPUT"], "")
        done = run_step(REVIEW, job | variables, inputs)
        return done, output.read_text().strip()

    return use


def test_it_passes_the_linters():
    done = run("check-jsonschema", "--builtin-schema", "github-actions", ROOT / "action.yml")
    assert done.code == 0, done.out
    for step in (INSTALL, CHOOSE, FILL, REVIEW):
        done = run("shellcheck", "--shell=bash", "-", stdin=step["run"])
        assert (done.code, "${{" in step["run"]) == (0, False), done.out


def test_the_workflow_in_the_manual_fits_it():
    page = (ROOT / "docs/review-pull-requests.md").read_text("utf-8")
    workflow = re.search(r"(?s)```yaml\n(name:.*?)```", page)[1]
    git("init")
    write("action.yml", (ROOT / "action.yml").read_text("utf-8"))
    write(".github/workflows/a.yaml", re.sub(r"uses: \S+/krmfn@\S+", "uses: ./", workflow))
    done = run("actionlint")
    assert done.code == 0, done.out


def test_one_review_gives_the_comment_the_annotations_and_the_verdict(use, github):
    write("apps/settings.yaml", thing("ConfigMap", "apps", "shop", data={"a b": "2"}))
    done, output = use({})
    assert (done.code, output, github.writes) == (1, "verdict=reject", ["POST"]), done.err
    assert "::error file=apps/settings.yaml" in done.out


@pytest.mark.parametrize(("strict", "code"), [("false", 0), ("true", 1)])
def test_with_no_comment_there_is_still_a_summary(use, github, strict, code):
    write("CODEOWNERS", "* @team")
    git("add", "CODEOWNERS")
    done, output = use({"comment": "false", "strict": strict})
    assert (done.code, output, github.requests) == (code, "verdict=attention", []), done.err
    assert "krmfn: attention" in Path(".git/summary").read_text("utf-8")


def test_inputs_stay_text(use, github):
    folder = "--a $(touch ran) *"
    Path(folder).mkdir()
    done, output = use({"dir": folder, "allow-delete": "*, $(touch\nran)", "base": "main"})
    assert (done.code, output, Path("ran").exists()) == (0, "verdict=accept", False), done.err
    assert "Folder" in github.texts[0]


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"base": "main", "strict": "yes"}, "strict must be true or false"),
        ({}, "set the input base"),
    ],
)
def test_a_wrong_input_is_named(use, inputs, message):
    done, output = use(inputs, GITHUB_BASE_REF="")
    assert (done.code, output, message in done.err) == (2, "verdict=error", True)


PUSH = {"GITHUB_EVENT_NAME": "push", "GITHUB_REF": "refs/heads/main"}


def chosen(variables, inputs=None):
    output = write("output", "")
    done = run_step(CHOOSE, variables | {"GITHUB_OUTPUT": output}, inputs)
    assert done.code == 0, done.err
    return dict(line.split("=", 1) for line in output.read_text().splitlines())


@pytest.mark.parametrize(
    ("variables", "inputs", "task", "cache"),
    [
        (PUSH, {}, "fill", "true"),
        (PUSH, {"cache": "false"}, "fill", "false"),
        (PUSH, {"base": "HEAD~"}, "review", "true"),
        (PUSH | {"GITHUB_REF": "refs/tags/main"}, {}, "review", "true"),
        (PUSH | {"GITHUB_EVENT_NAME": "pull_request_target"}, {}, "review", "true"),
        (PUSH | {"GITEA_ACTIONS": "true"}, {}, "fill", "false"),
        ({"FORGEJO_ACTIONS": "true", "KRMFN_TRUST_CACHE": "true"}, {}, "review", "true"),
    ],
)
def test_only_a_push_to_the_default_branch_fills_the_cache(variables, inputs, task, cache):
    outputs = chosen(variables, inputs)
    assert (outputs["task"], outputs["cache"]) == (task, cache)


def test_each_folder_has_a_cache_of_its_own():
    assert chosen(PUSH, {"dir": "apps"})["key"] != chosen(PUSH, {"dir": "infra"})["key"]
