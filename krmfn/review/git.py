"""Reads the trees of the base and the merge. New Git objects go to a scratch store."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Place
from krmfn.core.suggest import did_you_mean
from krmfn.files.snapshot import Blob, Blobs
from krmfn.repo.working_tree import is_installed

_CONFIG = ("fsmonitor=false", f"hooksPath={os.devnull}", "splitIndex=false", "safecrlf=false")
_CONFIG_FLAGS = [flag for setting in _CONFIG for flag in ("-c", f"core.{setting}")]
_IDENTITY = {
    f"GIT_{who}_{what}": "krmfn" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
}
_KINDS: dict[str, Literal["link", "submodule"]] = {"120000": "link", "160000": "submodule"}
_UNSAFE = {"..", ".", ".git", ""}  # Only a forged tree has such a name.
_UNSHALLOW = (
    "fetch the whole history with `git fetch --unshallow`, or `fetch-depth: 0` in a workflow"
)


class Git:
    """`root` is the reviewed folder's path from the top of the checkout."""

    def __init__(self, folder: str, scratch: str) -> None:
        if not shutil.which("git"):
            raise UsageError("review needs git on the PATH")
        if not os.path.isdir(folder):
            raise UsageError(f"there is no folder {folder}")
        self._folder = folder
        self.untracked: set[str] = set()  # Known once `revisions` has run.
        self._environment = {**os.environ, **_IDENTITY, "GIT_OPTIONAL_LOCKS": "0"}
        paths = ("--show-toplevel", "--git-path", "objects", "--git-path", "index")
        done = self._run("rev-parse", "--path-format=absolute", *paths)
        if done.returncode:
            raise UsageError(f"{folder} is not in a Git checkout: {_first_error(done)}")
        top, objects, index = os.fsdecode(done.stdout).splitlines()
        self.top = os.path.realpath(top)
        self.root = os.path.relpath(os.path.realpath(folder), self.top)
        self._folder = top
        new_objects, new_index = os.path.join(scratch, "objects"), os.path.join(scratch, "index")
        os.makedirs(os.path.join(new_objects, "info"))
        with open(os.path.join(new_objects, "info", "alternates"), "wb") as alternates:
            alternates.write(os.fsencode(objects) + b"\n")
        if os.path.exists(index):
            shutil.copy2(index, new_index)  # With its times, git need not read unchanged files.
        self._environment |= {"GIT_OBJECT_DIRECTORY": new_objects, "GIT_INDEX_FILE": new_index}

    def commit(self, ref: str) -> str:
        """Returns the id of a commit. Raises UsageError, with a hint, if there is none."""
        done = self._run("rev-parse", "--verify", "-q", "--end-of-options", f"{ref}^{{commit}}")
        if not done.returncode:
            return done.stdout.decode().strip()
        known = self._text("for-each-ref", "--format=%(refname:short)").splitlines()
        remote = f"origin/{ref}"
        hint = f'; did you mean "{remote}"?' if remote in known else did_you_mean(ref, known)
        if not hint and self._is_shallow():
            hint = f"; this clone is shallow, so {_UNSHALLOW}"
        hint = hint or "; fetch it with `git fetch origin`"
        raise UsageError(f"git knows no commit {ref!r}{hint}")

    def revisions(self, base: str) -> tuple[Blobs, Blobs]:
        """Returns the files of a commit, and of the merge into it. Raises InputError."""
        with ThreadPoolExecutor(1) as pool:
            listing = pool.submit(self._files, base)
            merged = self._merge(base)
        return listing.result(), self._changed(listing.result(), base, merged)

    def _merge(self, base: str) -> str:
        """Returns the tree of a merge of the working tree, with its new and changed files."""
        self._add_all()
        tree, head = self._text("write-tree"), self.commit("HEAD")
        common = self._run("merge-base", base, head)
        if common.returncode:
            shallow = f"this clone is shallow; {_UNSHALLOW}"
            why = shallow if self._is_shallow() else "branch off the base"
            raise UsageError(f"HEAD and the base have no commit in common: {why}")
        if common.stdout.decode().strip() == base:
            return tree
        proposed = self._text("commit-tree", "--no-gpg-sign", "-p", head, "-m", "request", tree)
        flags = ("--write-tree", "--name-only", "--no-messages", "-z")
        merged = self._run("merge-tree", *flags, base, proposed)
        result, *conflicts = os.fsdecode(merged.stdout).rstrip("\0").split("\0")
        if merged.returncode == 1 and result:
            message = "both the branch and the base have changed this file"
            places = map(Place, conflicts or [self.root])
            raise InputError(*(rules.MERGE_CONFLICT.found(message, place) for place in places))
        if merged.returncode:
            fix = "use git 2.38 or later, or rebase the branch"
            raise UsageError(f"cannot merge ({_first_error(merged)}); {fix}")
        return result

    def _add_all(self) -> None:
        others = ("ls-files", "-z", "--others", "--exclude-standard")
        outermost = self._text(*others, "--directory").split("\0")
        folders = [path for path in outermost if path.endswith("/")]
        skipped = [path for path in folders if is_installed(os.path.join(self._folder, path))]
        paths = (".", *(f":(exclude,literal){path}" for path in skipped))
        listed = self._text(*others, "--", *paths).split("\0") if any(outermost) else []
        self.untracked = set(filter(None, listed))
        # Git lists a repo inside this one as a folder, and would add it as a submodule.
        nested = (f":(exclude,literal){path}" for path in listed if path.endswith("/"))
        # `--all` would look into every folder once more.
        self._text("add", *(("--all", "--", *paths, *nested) if listed else ("--update",)))

    def _files(self, tree: str) -> Blobs:
        listing = self._text("ls-tree", "-r", "-z", tree)
        return _blobs(re.findall(r"(\d+) \w+ (\w+)\t([^\0]+)", listing))

    def _changed(self, files: Blobs, old: str, new: str) -> Blobs:
        """Returns the files of the tree `new`, from those of `old` and the difference."""
        flags = ("-r", "-z", "--no-renames", "--ignore-submodules=none")
        listing = self._text("diff-tree", *flags, old, new)
        entries = re.findall(r":\d+ (\d+) \w+ (\w+) \w\0([^\0]+)", listing)
        changed = files | _blobs(entries)
        for path in (path for mode, _, path in entries if mode == "000000"):
            changed.pop(path, None)
        return changed

    def contents(self, ids: set[str]) -> dict[str, bytes]:
        """Returns the blobs as stored. No filter from the branch's .gitattributes is run."""
        stdin = "".join(f"{blob}\n" for blob in ids).encode()
        output = self._run("cat-file", "--batch", stdin=stdin).stdout
        contents, position = {}, 0
        while position < len(output):
            start = output.index(b"\n", position) + 1
            blob, *_, size = output[position:start].decode().split()
            if not size.isdigit():
                raise UsageError(f"the clone lacks the object {blob}; {_UNSHALLOW}")
            contents[blob], position = output[start : start + int(size)], start + int(size) + 1
        return contents

    def _is_shallow(self) -> bool:
        return self._text("rev-parse", "--is-shallow-repository") == "true"

    def _text(self, *arguments: str) -> str:
        done = self._run(*arguments)
        if done.returncode:
            raise UsageError(f"git {arguments[0]} failed: {_first_error(done)}")
        return os.fsdecode(done.stdout).removesuffix("\n")

    def _run(self, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        command = ["git", *_CONFIG_FLAGS, "-C", self._folder, *arguments]
        return subprocess.run(
            command, input=stdin, env=self._environment, capture_output=True, check=False
        )


def _blobs(entries: Iterable[tuple[str, str, str]]) -> Blobs:
    return {
        path: Blob(blob, _KINDS.get(mode, "file"))
        for mode, blob, path in entries
        if _UNSAFE.isdisjoint(path.split("/"))
    }


def _first_error(done: subprocess.CompletedProcess[bytes]) -> str:
    return done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
