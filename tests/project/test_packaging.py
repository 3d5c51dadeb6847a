"""The wheel, the sdist and a Git URL each install a krmfn that works outside the checkout."""

import os
import sys
import zipfile
from pathlib import Path

import pytest

from support import ROOT, copy_checkout, krmfn, member, run, stream
from support.git import git

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("packaging")]


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    checkout = copy_checkout(tmp_path_factory.mktemp("checkout"))
    for command in (["init"], ["add", "."], ["commit", "-m", "all"]):
        git(*command, cwd=checkout)
    built = run(sys.executable, "-m", "build", cwd=checkout)
    assert built.code == 0, built.err
    (wheel,), (sdist,) = checkout.glob("dist/*.whl"), checkout.glob("dist/*.tar.gz")
    return {"wheel": wheel, "sdist": sdist, "git": f"git+{checkout.as_uri()}"}


@pytest.mark.parametrize("form", ["wheel", "sdist", "git"])
def test_it_does_the_main_job(sources, form, tmp_path):
    installed = run(
        sys.executable, "-m", "pip", "install", "--no-deps", "--target", "site", sources[form]
    )
    assert installed.code == 0, installed.err
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    where = run(
        sys.executable, "-c", "import krmfn.core.bundled as b; print(b.TEMPLATES)", env=environment
    )
    assert where.out.startswith(str(tmp_path))
    request = stream(
        member(template="builtin:hardened", tier="large", owners=[{"kind": "User", "name": "a"}])
    )
    assert (
        run(tmp_path / "site/bin/krmfn", stdin=request, env=environment).objects
        == krmfn(stdin=request).objects
    )


def test_the_wheel_holds_every_file_of_the_package_the_catalogue_and_the_templates(sources):
    homes = {"krmfn": "krmfn", "functions": "krmfn/catalog", "templates": "krmfn/templates"}
    wanted = {
        str(Path(home, path.relative_to(ROOT / folder)))
        for folder, home in homes.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(sources["wheel"]) as wheel:
        assert {name for name in wheel.namelist() if name.startswith("krmfn/")} == wanted
