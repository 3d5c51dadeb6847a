import os
import ssl
from pathlib import Path

import pytest

from support import program


def build_command():
    """Returns a `podman build` on a local base image, with the host's network and CAs."""
    podman, base = program("podman"), os.environ.get("KRMFN_TEST_BASE_IMAGE")
    if not base:
        pytest.skip("needs KRMFN_TEST_BASE_IMAGE, a local image with python3, pip and apt")
    authorities = ssl.get_default_verify_paths().cafile or "/etc/ssl/certs/ca-certificates.crt"
    trust = f"--volume={Path(authorities).resolve()}:/etc/ssl/certs/ca-certificates.crt:ro"
    return [podman, "build", "--pull=never", "--network=host", trust, f"--build-arg=BASE={base}"]
