"""The image takes kustomize and helm from their makers' archives, and checks those."""

import hashlib
import os
import platform
import re
import sys
import tarfile
from pathlib import Path

import pytest

from support import ROOT, run, write


@pytest.fixture
def checksum():
    architecture = "amd64" if platform.machine() == "x86_64" else "arm64"
    with tarfile.open(path := Path(f"release-{architecture}.tar.gz"), "w:gz") as archive:
        for name in ("LICENSE", "helm"):
            archive.add(write("file", f"the {name}"), f"linux/{name}")
    return hashlib.sha256(path.read_bytes()).hexdigest()


def download(target, *checksums):
    url = Path.cwd().as_uri() + "/release-{arch}.tar.gz"
    return run(sys.executable, ROOT / "tools/download.py", target, url, *checksums)


def test_it_takes_the_program_for_this_machine(checksum):
    assert download("bin/helm", "0" * 64, checksum).code == 0
    assert (Path("bin/helm").read_text(), os.access("bin/helm", os.X_OK)) == ("the helm", True)


def test_another_archive_gives_no_program(checksum):
    assert f"its SHA-256 is {checksum}" in (done := download("bin/helm", "0" * 64)).err
    assert "no file named kustomize" in download("bin/kustomize", checksum).err
    assert (done.code, Path("bin").exists()) == (1, False)


def test_the_image_and_the_workflows_have_the_same_releases():
    image, workflow = (
        sorted(re.findall(r"[0-9a-f]{64}|v\d+\.\d+\.\d+", (ROOT / path).read_text("utf-8")))
        for path in ("Dockerfile", "krmfn/scaffold/files/install-tools.sh")
    )
    assert (image, len(image)) == (workflow, 7)
