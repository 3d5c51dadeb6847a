import functools
import hashlib
import os
import ssl
import tarfile
import tempfile
from pathlib import Path

import pytest

from support import program

PROGRAMS = ("kustomize", "helm")


def build_command():
    """Returns a `podman build` on a local base image, with the host's network and CAs."""
    podman, base = program("podman"), os.environ.get("KRMFN_TEST_BASE_IMAGE")
    if not base:
        pytest.skip("needs KRMFN_TEST_BASE_IMAGE, a local image with python3, pip and apt")
    authorities = ssl.get_default_verify_paths().cafile or "/etc/ssl/certs/ca-certificates.crt"
    trust = f"--volume={Path(authorities).resolve()}:/etc/ssl/certs/ca-certificates.crt:ro"
    folder, checksum = _release()
    programs = [f"--volume={folder.name}:/mnt:ro"]
    for name in map(str.upper, PROGRAMS):
        programs += [f"--build-arg={name}_URL=file:///mnt/release.tar"]
        programs += [f"--build-arg={name}_SHA256={checksum}"]
    local = ["--pull=never", "--network=host", trust, f"--build-arg=BASE={base}"]
    return [podman, "build", *local, *programs]


@functools.cache
def _release():
    """The programs of the PATH in an archive, so that a build needs no download."""
    folder = tempfile.TemporaryDirectory(prefix="release-")
    path = Path(folder.name, "release.tar")
    with tarfile.open(path, "w", dereference=True) as archive:
        for name in PROGRAMS:
            archive.add(program(name), f"linux/{name}")
    return folder, hashlib.sha256(path.read_bytes()).hexdigest()
