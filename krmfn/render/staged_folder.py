"""The folder of one kustomization, as it is put into a job."""

from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.findings import Place
from krmfn.files.snapshot import Snapshot, join, relative
from krmfn.files.tree import is_inside
from krmfn.render import kustomization, remote
from krmfn.render.directory import is_encrypted
from krmfn.render.job import ADDED, Job
from krmfn.render.kustomization import Kustomization


class Folder(NamedTuple):
    job: Job
    files: Snapshot  # The repo's, or those of a fetched base.
    path: str
    may_be_left: bool  # The deployer runs kustomize with no load restrictions.
    top: str = "."  # Where `files` start in the scratch folder.

    @property
    def staged(self) -> str:
        return join(self.top, self.path)

    def find(self, name: str, place: Place) -> str | None:
        return self.job.find(self.path, name, place, self.files)

    def resolve(self, name: str) -> str:
        """Returns the file that the name leads to, or an empty string. It records nothing."""
        real = self.files.resolve(join(self.path, name)) or ""
        return real if self.files.is_file(real) else ""

    def kustomization(self, place: Place) -> Kustomization | None:
        job, files = self.job, self.files
        if (name := kustomization.file_in(files, self.path)) is None:
            job.fail(f"{files.label(self.path)} has no kustomization.yaml", place)
        elif (path := job.find(".", name, place, files)) and files.is_file(path):
            job.take(path, files)
            with job.recording_errors():
                return files.parse(path, kustomization.read)
        return None

    def put(self, path: str, place: Place) -> str | None:
        """Stages one of `files`, and returns its path from this folder."""
        job, files = self.job, self.files
        if is_encrypted(files.read(path)):
            job.omit(f"the encrypted file {path}", place, [path], files.blobs[path].id)
            return None
        name = relative(path, self.path)
        if not is_inside(path, self.path):
            # kustomize keeps its restriction, so that it can read nothing that was not staged.
            name = f"{ADDED}/files/{path}"
            if not self.may_be_left:
                message = f"{files.label(path)} is outside the folder of the kustomization"
                job.findings.append(rules.LOAD_RESTRICTED.found(message, place))
        job.files[join(self.staged, name)] = job.take(path, files)
        return local(name)

    def add(self, name: str, content: bytes) -> str:
        """Stages a file that is not the repo's, and returns its path from this folder."""
        self.job.files[join(self.staged, ADDED, name)] = content
        return f"{ADDED}/{name}"


def local(path: str) -> str:
    """Spells a path so that kustomize cannot take it for a URL."""
    return f"./{path}" if remote.is_remote(path) else path
