"""Reviews change.patch as a pull request to the GitOps repo in repo/.

Both are put into a temporary Git repo, so nothing else is changed. Arguments go to `krmfn review`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
REJECTED = 1


def review(scratch: Path, arguments: list[str]) -> int:
    repo = shutil.copytree(HERE / "repo", scratch / "repo")
    # Your own settings, such as hooks, signing or a chosen cluster, are not meant for this repo.
    env = {
        key: value for key, value in os.environ.items() if not key.startswith(("GIT_", "KRMFN_"))
    }
    env |= {
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "KRMFN_CACHE_DIR": str(scratch / "cache"),
    }

    def git(*words: str) -> None:
        author = ("-c", "user.name=example", "-c", "user.email=example@git.example")
        subprocess.run(["git", *author, *words], cwd=repo, env=env, check=True)

    git("init", "--quiet", "--initial-branch=main")
    git("remote", "add", "origin", "https://git.example/gitops.git")
    git("add", "--force", ".")
    git("commit", "--quiet", "--message=What is deployed")
    git("switch", "--quiet", "--create", "change")
    git("apply", str(HERE / "change.patch"))
    git("commit", "--quiet", "--all", "--message=The pull request")

    command = [sys.executable, "-m", "krmfn", "review", "--base", "main", *arguments]
    return subprocess.run(command, cwd=repo, env=env, check=False).returncode


if __name__ == "__main__":
    if not shutil.which("git"):
        sys.exit("this example needs git on the PATH")
    with tempfile.TemporaryDirectory() as folder:
        code = review(Path(folder), sys.argv[1:])
    # The change is meant to be rejected, so only a review that could not run is a failure.
    sys.exit(0 if code == REJECTED else code)
