"""uv.lock pins what pyproject.toml asks for, and says nothing of the machine that wrote it."""

import re
import runpy
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from support import ROOT, run

TOOL = runpy.run_path(str(ROOT / "tools/lock.py"))
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
LOCK = (ROOT / "uv.lock").read_text("utf-8")


def requirements():
    texts = PROJECT["dependencies"].copy()
    for extra in PROJECT["optional-dependencies"].values():
        texts += extra
    return [Requirement(text) for text in texts if not text.startswith("krmfn[")]


def test_it_pins_one_allowed_version_of_each_requirement():
    pins = [pin.split("==") for pin in TOOL["pins"](LOCK)]
    versions = dict(pins)
    assert len(versions) == len(pins), "pip takes only one constraint for a package"
    unmet = [
        str(requirement)
        for requirement in requirements()
        if not (version := versions.get(canonicalize_name(requirement.name)))
        or version not in requirement.specifier
    ]
    assert unmet == [], "run `poe lock`"


def test_it_has_the_requirements_of_the_project_and_no_others():
    lock = tomllib.loads(LOCK)
    (project,) = (package for package in lock["package"] if package["name"] == "krmfn")
    lists = [project["dependencies"], *project["optional-dependencies"].values()]
    locked = {entry["name"] for entries in lists for entry in entries}
    assert locked == {canonicalize_name(requirement.name) for requirement in requirements()}
    assert lock["requires-python"] == PROJECT["requires-python"]


def test_as_git_has_it_it_names_no_host_and_no_path():
    """The working copy may: uv without --isolated writes its addresses there."""
    staged = run("git", "show", ":./uv.lock", cwd=ROOT)
    if staged.code:
        pytest.skip("needs a Git checkout")
    assert re.findall(r".*[/\\].*", staged.out) == [], "run `poe lock`, then `git add uv.lock`"
    assert TOOL["remove_addresses"](staged.out) == staged.out


def test_the_images_install_every_requirement_that_krmfn_runs_with():
    extras = PROJECT["optional-dependencies"]
    texts = PROJECT["dependencies"] + extras["cel"] + extras["kcl"] + extras["oci"]
    missing = {Requirement(text).name for text in texts}
    missing -= set((ROOT / "Dockerfile").read_text("utf-8").split())
    assert missing == {"jsonpointer", "urllib3"}  # jsonpatch and requests bring them.
