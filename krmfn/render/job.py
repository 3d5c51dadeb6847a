"""Everything that rendering one source depends on. Equal jobs give equal objects."""

import json
from collections.abc import Collection, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place
from krmfn.files.snapshot import Blob, Snapshot, join
from krmfn.kube.resource import Resource
from krmfn.render.source import Source

ADDED = ".krmfn-added"  # In the scratch folder, for files that are not where the repo has them.


class Omission(NamedTuple):
    """A part that cannot be rendered offline, and is left out."""

    what: str  # Such as "the remote base URL".
    place: Place
    inputs: Collection[str]  # The files that configure it.
    settings: str = ""  # What they say about it. While this is the same, so is the part.
    repository: str = ""  # Where `--fetch` would get it.

    @property
    def fingerprint(self) -> tuple[str, str]:
        return self.what, self.settings


class Output(NamedTuple):
    objects: Sequence[Resource] = ()
    findings: Sequence[Finding] = ()
    omissions: Sequence[Omission] = ()
    # If so, the objects are not all that the source has, and a deployer changes nothing.
    has_failed: bool = False


class Job:
    """A program sees `files` and nothing else, so it can read nothing that is not counted here."""

    def __init__(self, source: Source, place: Place, snapshot: Snapshot) -> None:
        self.source, self.place, self.snapshot = source, place, snapshot
        self.files: dict[str, Blob | bytes] = {}  # By their path in the scratch folder.
        self.arguments: list[str] = []
        self.cluster: str | None = None  # Its charts are rendered for this one.
        self.reads: set[str] = set()  # The repo's files and links that it depends on.
        self.members: list[str] = []  # Folders that it includes, and that krmfn must expand.
        self.omissions: list[Omission] = []
        self.findings: list[Finding] = []

    @cached_property
    def key(self) -> Hashable:
        return (
            type(self.source).__name__,
            as_text(self.source),
            frozenset(self.files.items()),
            tuple(self.arguments),
            tuple(self.members),
            tuple(omission.fingerprint for omission in self.omissions),
            tuple(finding.message for finding in self.findings),
        )

    def find(self, folder: str, path: str, place: Place, files: Snapshot) -> str | None:
        """Returns the file or folder that `path` names in `files`, or records why there is none."""
        real = files.resolve(f"{folder}/{path}" if path[:1] != "/" else path, self._reads(files))
        if real is None:
            message = f"{path} leads out of the repo"
            self.findings.append(rules.OUTSIDE_REPO.found(message, place))
        elif ADDED in real.split("/"):
            self.fail(f"the name {ADDED} is reserved", place)
        elif real in files.submodules:
            self._reads(files).add(real)
            self.omit(f"the submodule {real}", place, [real], files.blobs[real].id)
        elif files.is_file(real) or files.is_folder(real):
            return real
        else:
            self.fail(f"there is no file or folder {files.label(join(folder, path))}", place)
        return None

    def take(self, path: str, files: Snapshot) -> Blob | bytes:
        """Returns a file of the repo, or of something fetched, for `files`."""
        self._reads(files).add(path)
        return files.blobs[path] if files is self.snapshot else files.read(path)

    def omit(
        self,
        what: str,
        place: Place,
        inputs: Collection[str],
        settings: object,
        repository: str = "",
    ) -> None:
        self.reads.update(path for path in inputs if path in self.snapshot.blobs)
        self.omissions.append(Omission(what, place, inputs, as_text(settings), repository))

    def fail(self, message: str, place: Place) -> None:
        self.findings.append(rules.RENDER_FAILED.found(message, place))

    @contextmanager
    def recording_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.findings += error.findings

    def _reads(self, files: Snapshot) -> set[str]:
        return self.reads if files is self.snapshot else set()


def as_text(value: object) -> str:
    return json.dumps(value, default=str, ensure_ascii=False)
