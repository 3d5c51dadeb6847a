"""Collects what a kustomization reads, and takes out whatever would run code or fetch."""

import posixpath
import re
from collections.abc import Callable
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.data import Path, dig, dig_list, drop, put
from krmfn.core.findings import Place
from krmfn.files.snapshot import join, relative
from krmfn.render import (
    flux_kustomization,
    kustomization,
    kustomize_charts,
    kustomize_plugins,
    omitted_parts,
    remote,
)
from krmfn.render.capabilities import Served
from krmfn.render.job import ADDED, Job, as_text
from krmfn.render.kustomization import Kustomization, Reference
from krmfn.render.remote import Fetcher
from krmfn.render.source import Kustomize
from krmfn.render.staged_folder import Folder, local
from krmfn.sources.address import without_password
from krmfn.sources.failure import SourceError

_MAX_DEPTH = 100


class Options(NamedTuple):
    fetcher: Fetcher | None
    needs_krmfn: Callable[[str], bool]  # Whether a folder is a member that krmfn must expand.
    may_leave_folder: bool  # Argo CD runs kustomize with no load restrictions.
    served: Served


def stage(job: Job, source: Kustomize, place: Place, options: Options) -> None:
    files = job.snapshot
    if (path := job.find(".", source.path, place, files)) is None:
        return
    folder = Folder(job, files, path, options.may_leave_folder or source.is_flux)
    edits = dict(source.edits)
    if source.ignores_missing_components:
        listed = dig_list(edits, "components")
        edits["components"] = [name for name in listed if files.is_folder(join(path, str(name)))]
    if source.is_flux and not kustomization.file_in(files, path):
        top: Kustomization | None = flux_kustomization.generated(job, path)
    else:
        top = folder.kustomization(place)
    if top:
        staging = _Staging(job, options)
        staging.visit(folder, top._replace(data=kustomization.edited(top.data, edits)))
        omitted_parts.adapt(job, staging.kustomizations, staging.above_remote)
        later = as_text([source.variables, source.metadata, source.capabilities])
        job.omissions[:] = [
            part._replace(settings=part.settings + later) if part.repository else part
            for part in job.omissions
        ]
        for staged, written in staging.kustomizations.items():
            job.files[join(staged, "kustomization.yaml")] = as_text(written.data).encode()
        job.arguments.insert(0, f"./{path}")


class _Staging:
    """Each method for a reference returns its path as staged, or None if it is left out."""

    def __init__(self, job: Job, options: Options) -> None:
        self._job, self._options = job, options
        self.kustomizations: dict[str, Kustomization] = {}  # As staged, by their staged folder.
        self.above_remote: set[str] = set()  # Those that may change a remote part or a member.
        self._open: set[str] = set()

    def visit(self, folder: Folder, written: Kustomization) -> None:
        self._open.add(folder.staged)
        data, omitted, dropped = written.data, len(self._job.omissions), []
        for entry in kustomization.references(data):
            place = written.place(entry.field, folder.files.label(written.file))
            if (text := self._reference(entry, folder, written.file, place)) is None:
                dropped.append(_whole_entry(entry.field))
            elif text != dig(data, *entry.field):
                data = put(data, entry.field, text)
        for field in reversed(dropped):
            data = drop(data, field)
        if any(key.startswith("helm") for key in data):
            data = kustomize_charts.stage(data, folder, written, self._options.fetcher)
        if any(omission.repository for omission in self._job.omissions[omitted:]):
            self.above_remote.add(folder.staged)
        if data is not written.data:  # kustomize refuses a kustomization with nothing left.
            data = {"resources": [], **data}
        self.kustomizations[folder.staged] = written._replace(data=data)
        self._open.remove(folder.staged)

    def _reference(self, entry: Reference, folder: Folder, file: str, place: Place) -> str | None:
        if not remote.is_remote(entry.path):
            if entry.role == "plugin":
                return kustomize_plugins.stage(entry, folder, file, place)
            return (self._include if entry.role == "include" else _file)(entry, folder, place)
        if entry.role == "include":
            return self._remote(entry.path, folder, file, place)
        self._job.omit(f"the remote {entry.role} {without_password(entry.path)}", place, [file], "")
        return None

    def _include(self, entry: Reference, folder: Folder, place: Place) -> str | None:
        if (path := folder.find(entry.path, place)) is None:
            return None
        if folder.files.is_file(path):
            return folder.put(path, place)
        if folder.files is self._job.snapshot and self._options.needs_krmfn(path):
            self._job.members.append(path)
            self.above_remote.add(folder.staged)
            return None
        return self._descend(folder._replace(path=path), folder, place)

    def _descend(self, inner: Folder, outer: Folder, place: Place) -> str | None:
        if inner.staged in self._open or len(self._open) > _MAX_DEPTH:
            self._job.fail(f"{inner.path} includes itself, or is {_MAX_DEPTH} levels deep", place)
            return None
        if inner.staged not in self.kustomizations:
            if (written := inner.kustomization(place)) is None:
                return None
            self.visit(inner, written)
        if inner.staged in self.above_remote:
            self.above_remote.add(outer.staged)
        return local(relative(inner.staged, outer.staged))

    def _remote(self, url: str, folder: Folder, file: str, place: Place) -> str | None:
        fetcher, repository, why = self._options.fetcher, remote.repository_of(url), ""
        if fetcher and fetcher.allows(repository):
            try:
                files, path = fetcher.base(url)
            except SourceError as error:
                why = f" ({error})"
            else:
                name = re.sub(r"[^\w-]+", "-", without_password(url))[-200:]
                if files.is_file(path):
                    return folder.add(name, files.read(path))
                top = folder._replace(files=files, path=".", top=f"{ADDED}/{name}")
                real = top.find(path, place)
                return real and self._descend(top._replace(path=real), folder, place)
        what = f"the remote base {without_password(url)}{why}"
        self._job.omit(what, place, [file], "", repository)
        return None


def _file(entry: Reference, folder: Folder, place: Place) -> str | None:
    job, real = folder.job, folder.files.resolve(join(folder.path, entry.path))
    if entry.field[0] == "openapi" and real and real not in folder.files.blobs:
        # Such a schema is large, so it is often downloaded. It only says how lists are merged.
        message = f"there is no schema {entry.path}, so it is rendered without"
        job.findings.append(rules.RENDER_FAILED.found(message, place)._replace(severity="warning"))
    elif path := folder.find(entry.path, place):
        if not folder.files.is_file(path):
            job.fail(f"{entry.path} is a folder, and must be a file", place)
        elif staged := folder.put(path, place):
            # A generator's key is the file's name, which a link may change.
            name = posixpath.basename(entry.path)
            is_renamed = "files" in entry.field and posixpath.basename(staged) != name
            return (entry.prefix or (f"{name}=" if is_renamed else "")) + staged
    return None


def _whole_entry(field: Path) -> Path:
    """A schema or a patch is nothing without its file."""
    lengths = {"openapi": 1, "patches": 2, "patchesJson6902": 2, "replacements": 2}
    return field[: lengths.get(str(field[0]))]
