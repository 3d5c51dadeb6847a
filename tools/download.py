"""Takes one program from its makers' archive, for the image.

    python tools/download.py TARGET URL SHA256...

`{arch}` in the URL is this machine's, as Go names it. The archive must have one of the checksums.
"""

import hashlib
import io
import platform
import sys
import tarfile
import urllib.request
from pathlib import Path, PurePosixPath

ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}


def download(target: Path, url: str, checksums: list[str]) -> None:
    """Writes the archive's file that has the target's name. Raises OSError or ValueError."""
    with urllib.request.urlopen(url, timeout=120) as response:
        content = response.read()
    if (checksum := hashlib.sha256(content).hexdigest()) not in checksums:
        raise ValueError(f"its SHA-256 is {checksum}, not {' or '.join(checksums)}")
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        for entry in archive:
            if PurePosixPath(entry.name).name == target.name and (
                file := archive.extractfile(entry)
            ):
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(file.read())
                target.chmod(0o755)
                return
    raise ValueError(f"it has no file named {target.name}")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    machine = platform.machine()
    address = sys.argv[2].replace("{arch}", ARCHITECTURES.get(machine, machine))
    try:
        download(Path(sys.argv[1]), address, sys.argv[3:])
    except (OSError, ValueError, tarfile.TarError) as error:
        sys.exit(f"cannot use {address}: {error}")
