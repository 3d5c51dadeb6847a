"""Each page's `sh` blocks run in order, as one script, in a fresh clone.

A line that ends in `# exit code 1...` must fail so. Only what cannot be had here is swapped.
"""

import os
import re
import shlex
import sys

import pytest
from packaging.utils import canonicalize_name

from support import ROOT, copy_checkout, program, require_version, run, write
from support.control_plane import ControlPlane
from support.git import commit, git
from support.images import build_command

pytestmark = pytest.mark.programs

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]
SCRIPTS = {
    page.name: script
    for page in PAGES
    if (script := "".join(re.findall(r"(?s)```sh\n(.*?)```", page.read_text("utf-8"))))
}
# The README's first block has a test of its own.
SET_UP = re.search(r"(?s)```sh\n(.*?)```", (ROOT / "README.md").read_text("utf-8"))[1]
SCRIPTS["README.md"] = SCRIPTS["README.md"].removeprefix(SET_UP)
PROGRAMS = ("kustomize", "kpt", "helm", "kubectl", "openssl", "uv", "poe")
WITH_A_CLUSTER = ("apply-to-a-cluster.md", "describe-your-cluster.md", "run-in-a-cluster.md")
# These would wait for input, start this test again, or take minutes.
SHORTENED = {
    "uv run --isolated bash": "",
    "pytest -n auto": "pytest -q tests/kube/test_quantity.py",
    "pytest -s": "pytest --collect-only -q",
    "poe ": "poe --dry-run ",
    "python benchmarks": "python benchmarks --size=3 --rounds=1",
}


@pytest.fixture
def clone(tmp_path, monkeypatch):
    for name in ("KUSTOMIZE_PLUGIN_HOME", "HELM_PLUGINS", "HELM_DATA_HOME", "PYTEST_ADDOPTS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.delenv("UV_NO_EDITABLE", raising=False)
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.chdir(copy_checkout(tmp_path / "clone"))
    git("init", "--initial-branch=main")
    commit()
    git("update-ref", "refs/remotes/origin/main", "main")


def prepared(script, request, tmp_path):
    for command, shorter in SHORTENED.items():
        script = script.replace(command, shorter)
    for name in PROGRAMS:
        if re.search(rf"(?m)(^|&& ){name} ", script):
            program(name)
    if "helm template" in script:
        require_version("helm", 4)
    if "member convert" in script:
        program("kustomize")
    if "benchmarks" in script:
        for name in ("kustomize", "conftest", *ControlPlane.PROGRAMS):
            program(name)
    if "oci://" in script:
        script = script.replace("oci://registry.example", request.getfixturevalue("registry")[0])
    if "docker " in script:
        script = script.replace("docker build", shlex.join(build_command()))
        script = script.replace("docker ", "podman ")
    script = script.replace("install kubectl", f"install kubectl --dir {tmp_path / 'bin'}")
    return re.sub(r"(?m)^(.*?) +# exit code 1.*", r"code=0; \1 || code=$?; test $code = 1", script)


def passes(script):
    """Whatever it has started in the background ends with it."""
    path = write("../script.sh", f"trap 'kill $(jobs -p) 2> /dev/null || true' EXIT\n{script}")
    done = run("bash", "-e", "-o", "pipefail", "-x", path)
    assert done.code == 0, done.err[-3000:] + done.out[-1000:]


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(name, marks=[pytest.mark.xdist_group("image")] if "docker" in script else [])
        for name, script in SCRIPTS.items()
    ],
)
def test_they_work_as_written(page, clone, request, tmp_path, monkeypatch):
    script = prepared(SCRIPTS[page], request, tmp_path)
    if page not in WITH_A_CLUSTER:
        passes(script)
        return
    (tmp_path / "cluster").mkdir()
    with ControlPlane(tmp_path / "cluster") as cluster:
        monkeypatch.setenv("KUBECONFIG", str(cluster.kubeconfig))
        passes(script)


def test_the_readme_sets_up_the_locked_versions_and_leaves_the_clone_clean(
    clone, request, tmp_path
):
    passes(prepared(SET_UP, request, tmp_path))
    installed = run("uv", "run", "--isolated", "python", "-m", "pip", "freeze", "--exclude=krmfn")
    locked = run(sys.executable, "tools/lock.py", "--pins").out.split()
    versions = {
        f"{canonicalize_name(name)}=={version}"
        for name, version in re.findall(r"(.*)==(.*)", installed.out)
    }
    assert versions, installed.err
    assert versions <= set(locked)
    assert run("git", "status", "--porcelain").out == ""
