"""The trees of the base and of the merge. New objects go to a scratch store, not the checkout."""

import os
import shutil
import subprocess
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Place
from krmfn.core.suggest import did_you_mean

_QUIET = (
    "-c",
    "core.fsmonitor=false",
    "-c",
    f"core.hooksPath={os.devnull}",
    "-c",
    "core.splitIndex=false",
    "-c",
    "core.safecrlf=false",
)
_NAMELESS = {
    f"GIT_{who}_{what}": "krmfn" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
}
_UNSHALLOW = (
    "fetch the whole history with `git fetch --unshallow`, or `fetch-depth: 0` in a workflow"
)


class Blob(NamedTuple):
    id: str
    is_link: bool


Blobs = dict[str, Blob]


class Git:
    """`root` is the reviewed folder's path from the top of the checkout."""

    def __init__(self, folder: str, scratch: str) -> None:
        if not shutil.which("git"):
            raise UsageError("review needs git on the PATH")
        if not os.path.isdir(folder):
            raise UsageError(f"there is no folder {folder}")
        self._folder, self._environment = (
            folder,
            {**os.environ, **_NAMELESS, "GIT_OPTIONAL_LOCKS": "0"},
        )
        asked = self._run(
            "rev-parse",
            "--path-format=absolute",
            "--show-toplevel",
            "--git-path",
            "objects",
            "--git-path",
            "index",
        )
        if asked.returncode:
            raise UsageError(f"{folder} is not in a Git checkout: {_said(asked)}")
        top, objects, index = os.fsdecode(asked.stdout).splitlines()
        self.root = os.path.relpath(os.path.realpath(folder), os.path.realpath(top))
        self._folder = top
        own_objects, own_index = os.path.join(scratch, "objects"), os.path.join(scratch, "index")
        os.makedirs(os.path.join(own_objects, "info"))
        with open(os.path.join(own_objects, "info", "alternates"), "wb") as alternates:
            alternates.write(os.fsencode(objects) + b"\n")
        if os.path.exists(index):
            shutil.copy2(index, own_index)  # With its times, git need not read unchanged files.
        self._environment |= {"GIT_OBJECT_DIRECTORY": own_objects, "GIT_INDEX_FILE": own_index}

    def commit(self, ref: str) -> str:
        found = self._run(
            "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}"
        )
        if not found.returncode:
            return found.stdout.decode().strip()
        known = self._text("for-each-ref", "--format=%(refname:short)").splitlines()
        hint = (
            f'; did you mean "origin/{ref}"?'
            if f"origin/{ref}" in known
            else did_you_mean(ref, known)
        )
        way_out = (
            f"; this clone is shallow, so {_UNSHALLOW}"
            if self._is_shallow()
            else "; fetch it with `git fetch origin`"
        )
        raise UsageError(f"git knows no commit {ref!r}{hint or way_out}")

    def merge(self, base: str) -> str:
        """The tree that merging the working tree, with its new and changed files, would give."""
        self._text("add", "--all", "--", f":(literal){self.root}")
        tree, head = self._text("write-tree"), self.commit("HEAD")
        common = self._run("merge-base", base, head)
        if common.returncode:
            why = (
                f"this clone is shallow; {_UNSHALLOW}"
                if self._is_shallow()
                else "branch off the base"
            )
            raise UsageError(f"HEAD and the base have no commit in common: {why}")
        if common.stdout.decode().strip() == base:
            return tree
        request = self._text("commit-tree", "--no-gpg-sign", "-p", head, "-m", "request", tree)
        merged = self._run(
            "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", base, request
        )
        result, *conflicts = os.fsdecode(merged.stdout).rstrip("\0").split("\0")
        if merged.returncode == 1 and result:
            message = "both the branch and the base have changed this file"
            raise InputError(
                *(
                    rules.MERGE_CONFLICT.found(message, Place(path))
                    for path in conflicts or [self.root]
                )
            )
        if merged.returncode:
            raise UsageError(
                f"cannot merge ({_said(merged)}); use git 2.38 or later, or rebase the branch"
            )
        return result

    def files(self, tree: str) -> Blobs:
        listing = self._text("ls-tree", "-r", "-z", tree, "--", self.root)
        entries = (entry.split("\t", 1) for entry in listing.split("\0") if entry)
        described = ((path, *facts.split()) for facts, path in entries)
        return {
            path: Blob(blob, mode == "120000")
            for path, mode, kind, blob in described
            if kind == "blob"
        }

    def contents(self, ids: set[str]) -> dict[str, bytes]:
        """As stored: no filter that the request's .gitattributes names is run."""
        done = self._run("cat-file", "--batch", stdin="".join(f"{one}\n" for one in ids).encode())
        found, position = {}, 0
        while position < len(done.stdout):
            start = done.stdout.index(b"\n", position) + 1
            blob, *_, size = done.stdout[position:start].decode().split()
            if not size.isdigit():
                raise UsageError(f"the clone lacks the object {blob}; {_UNSHALLOW}")
            found[blob], position = done.stdout[start : start + int(size)], start + int(size) + 1
        return found

    def _is_shallow(self) -> bool:
        return self._text("rev-parse", "--is-shallow-repository") == "true"

    def _text(self, *arguments: str) -> str:
        done = self._run(*arguments)
        if done.returncode:
            raise UsageError(f"git {arguments[0]} failed: {_said(done)}")
        return os.fsdecode(done.stdout).removesuffix("\n")

    def _run(self, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        command = ["git", *_QUIET, "-C", self._folder, *arguments]
        return subprocess.run(
            command, input=stdin, env=self._environment, capture_output=True, check=False
        )


def _said(done: subprocess.CompletedProcess[bytes]) -> str:
    return done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
