"""Updates uv.lock, and keeps only names and versions in it.

uv records the index and the download addresses of whoever ran it, which are of no use behind
another mirror. uv takes a lock without them as the versions to keep, and looks each one up in the
user's own index. `uv run --isolated` does that without writing the addresses back.

    python tools/lock.py [OPTION...]   the options are those of `uv lock`, such as --upgrade
    python tools/lock.py --pins        prints the versions as a constraints file for pip
"""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

LOCK = Path(__file__).parents[1] / "uv.lock"


def remove_addresses(lock: str) -> str:
    """Returns the text of a lock without its index and its downloads."""
    lock = re.sub(r'registry = "[^"]*"', 'registry = "default"', lock)
    lock = re.sub(r"(?m)^sdist = .*\n|^wheels = \[\n(?: .*\n)*\]\n", "", lock)
    # With the project's metadata, uv would take the lock as complete and find nothing to download.
    return re.sub(r"(?m)^\n\[package\.metadata.*\n(?:.+\n)*", "", lock)


def pins(lock: str) -> list[str]:
    """Returns `name==version` for each package that comes from an index."""
    return [
        f"{package['name']}=={package['version']}"
        for package in tomllib.loads(lock)["package"]
        if "registry" in package["source"]
    ]


def main(options: list[str]) -> int:
    if options == ["--pins"]:
        print(*pins(LOCK.read_text("utf-8")), sep="\n")
        return 0
    command = [os.environ.get("UV", "uv"), "lock", *options]
    code = subprocess.run(command, cwd=LOCK.parent, check=False).returncode
    LOCK.write_text(remove_addresses(LOCK.read_text("utf-8")), "utf-8")
    return code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
