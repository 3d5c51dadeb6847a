"""Asks Git which files it ignores."""

import os
import subprocess
from pathlib import Path


def ignored_by_git(paths: list[str]) -> set[str]:
    """For paths of one checkout. Outside any, or with no git, nothing is ignored."""
    by_real = {
        os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path)): path
        for path in paths
    }
    above = Path(next(iter(by_real))).parents
    if (top := next((folder for folder in above if os.path.exists(folder / ".git")), None)) is None:
        return set()
    # The repo is named, so that git takes no folder of a member for one, with its own config.
    git = ["git", "-c", "core.fsmonitor=false", "--git-dir=.git", "--work-tree=."]
    try:
        done = subprocess.run(
            [*git, "check-ignore", "-z", "--stdin"],
            input=os.fsencode("\0".join(by_real)),
            cwd=top,
            capture_output=True,
            check=False,
        )
    except OSError:
        return set()
    return {by_real[path] for path in os.fsdecode(done.stdout).split("\0") if path in by_real}
