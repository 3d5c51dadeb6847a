"""A repo as it lies on disk, with or without Git."""

import os
import shutil
import subprocess
from collections.abc import Iterator

from krmfn.core.errors import UsageError
from krmfn.discovery.origin import Origin
from krmfn.files.snapshot import Blob, Blobs, Snapshot, Store, ancestors


def checkout_of(folder: str) -> str:
    """Returns the top of the folder's Git checkout; nothing if there is none, or it is ignored."""
    top = git(folder, "rev-parse", "--show-toplevel").rstrip("\n")
    return "" if top and git(folder, "check-ignore", ".") else top


def snapshot_of(folder: str) -> tuple[Snapshot, str]:
    """Returns the files of the checkout that has the folder, and the folder's path among them."""
    if top := checkout_of(folder):
        paths = _listed(top)
    else:
        top, paths = os.path.realpath(folder), _walk(folder)
    blobs: Blobs = {}
    for path in paths:
        file = os.path.join(top, path)
        if os.path.islink(file):
            blobs[path] = Blob(path, "link")
        elif os.path.exists(file):
            blobs[path] = Blob(path, "submodule" if os.path.isdir(file) else "file")
    root = os.path.relpath(os.path.realpath(folder), top)

    def load(ids: set[str]) -> dict[str, bytes]:
        return {path: _read(os.path.join(top, path)) for path in ids}

    def label(path: str) -> str:
        inner = os.path.relpath(path, root) if root != "." else path
        return os.path.normpath(os.path.join(folder, inner))

    return Snapshot(blobs, Store(load), label), root


def origin_of(folder: str, base: str = "HEAD") -> Origin:
    """The branches that count as deployed are the base, and any other at the same commit."""
    lines = git(folder, "config", "--get-regexp", r"^remote\..*\.url$").splitlines()
    refs = git(folder, "for-each-ref", "--format=%(refname)", f"--points-at={base}").split()
    refs += git(folder, "symbolic-ref", "-q", "refs/remotes/origin/HEAD").split()
    prefixes = {"heads": 2, "remotes": 3}
    branches = [
        ref.split("/", prefixes[kind])[-1]
        for ref in refs
        if (kind := ref.split("/")[1]) in prefixes
    ]
    return Origin((line.partition(" ")[2] for line in lines), branches)


def is_installed(folder: str) -> bool:
    """Whether a package manager made the folder."""
    is_python = os.path.exists(os.path.join(folder, "pyvenv.cfg"))
    return is_python or os.path.basename(os.path.normpath(folder)) in ("node_modules", ".venv")


def _listed(top: str) -> Iterator[str]:
    yield from filter(None, git(top, "ls-files", "-z").split("\0"))
    others = git(top, "ls-files", "-z", "--others", "--exclude-standard").split("\0")
    folders = {folder for path in filter(None, others) for folder in ancestors(path)}
    skipped = tuple(f"{name}/" for name in folders if is_installed(os.path.join(top, name)))
    yield from (path for path in others if path[-1:] not in "/" and not path.startswith(skipped))


def _walk(top: str) -> Iterator[str]:
    for parent, folders, names in os.walk(top):
        links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        folders[:] = [
            name
            for name in folders
            if name != ".git" and not is_installed(os.path.join(parent, name))
        ]
        yield from (os.path.relpath(os.path.join(parent, name), top) for name in (*names, *links))


def _read(file: str) -> bytes:
    try:
        if os.path.islink(file):
            return os.fsencode(os.readlink(file))
        with open(file, "rb") as stream:
            return stream.read()
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None


def git(folder: str, *arguments: str, stdin: str = "") -> str:
    """Returns nothing where there is no Git, or no checkout."""
    if not shutil.which("git"):
        return ""
    command = ["git", "-c", "core.fsmonitor=false", "-C", folder, *arguments]
    done = subprocess.run(command, input=os.fsencode(stdin), capture_output=True, check=False)
    return "" if done.returncode else os.fsdecode(done.stdout)
