"""Asks Git which files it ignores."""

import os
import subprocess
from pathlib import Path


def ignored_by_git(paths: list[str]) -> set[str]:
    """Returns the ignored paths, all of one checkout. With no checkout or no git, none is."""
    by_real = {
        os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path)): path
        for path in paths
    }
    above = Path(next(iter(by_real))).parents
    if (top := next((folder for folder in above if os.path.exists(folder / ".git")), None)) is None:
        return set()
    # Name the repo, so that git never mistakes a member's folder for one and reads its config.
    git = ["git", "-c", "core.fsmonitor=false", "--git-dir=.git", "--work-tree=."]
    command, stdin = [*git, "check-ignore", "-z", "--stdin"], os.fsencode("\0".join(by_real))
    try:
        done = subprocess.run(command, input=stdin, cwd=top, capture_output=True, check=False)
    except OSError:
        return set()
    return {by_real[path] for path in os.fsdecode(done.stdout).split("\0") if path in by_real}
