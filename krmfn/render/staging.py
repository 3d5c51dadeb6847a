"""Collects what a kustomization reads, and takes out whatever would run code or fetch."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from krmfn.core import rules
from krmfn.core.data import Data, Path, dig, dig_list, dig_map, dig_text, drop, put
from krmfn.core.errors import InputError
from krmfn.core.findings import Place
from krmfn.files.snapshot import Snapshot, join, relative
from krmfn.files.tree import is_inside
from krmfn.kube import krm_annotations
from krmfn.render import flux_kustomization, kustomization, omitted_parts, remote
from krmfn.render.directory import is_encrypted
from krmfn.render.helm import CHART_FILE, Charts
from krmfn.render.job import Job, as_text
from krmfn.render.kustomization import Kustomization, Reference
from krmfn.render.remote import Fetcher
from krmfn.render.source import Chart, Kustomize
from krmfn.sources.address import without_password
from krmfn.sources.failure import SourceError
from krmfn.yaml import lenient
from krmfn.yaml.source import Source

_OWN = ".krmfn"  # In a staged folder, for what kustomize would not read from where it is.


class Options(NamedTuple):
    fetcher: Fetcher | None
    needs_krmfn: Callable[[str], bool]  # Whether a folder is a member that krmfn must expand.
    may_leave_folder: bool  # The deployer runs kustomize with no load restrictions.


class _Folder(NamedTuple):
    """A folder of the repo or of a fetched base, with its path in the scratch folder."""

    files: Snapshot
    path: str
    top: str = "."

    @property
    def staged(self) -> str:
        return join(self.top, self.path)


def stage(job: Job, source: Kustomize, place: Place, options: Options) -> None:
    if (path := job.find(".", source.path, place, job.snapshot)) is None:
        return
    staging = _Staging(job, options._replace(may_leave_folder=True) if source.is_flux else options)
    folder, edits = _Folder(job.snapshot, path), dict(source.edits)
    if source.ignores_missing_components:
        listed = dig_list(edits, "components")
        edits["components"] = [name for name in listed if folder.files.is_folder(join(path, name))]
    if source.is_flux and not kustomization.file_in(job.snapshot, path):
        top: Kustomization | None = flux_kustomization.generated(job, path)
    else:
        top = staging.read(folder, place)
    if top:
        staging.visit(folder, top._replace(data=kustomization.edited(top.data, edits)))
        omitted_parts.adapt(job, staging.kustomizations, staging.above_remote)
        for staged, (_, data, _) in staging.kustomizations.items():
            job.files[join(staged, "kustomization.yaml")] = as_text(data).encode()
        job.arguments.insert(0, f"./{path}")


class _Staging:
    def __init__(self, job: Job, options: Options) -> None:
        self._job, self._options = job, options
        self.kustomizations: dict[str, Kustomization] = {}  # As staged, by their staged folder.
        self.above_remote: set[str] = set()  # Those that may change an omitted remote part.
        self._seen: set[str] = set()

    def read(self, folder: _Folder, place: Place) -> Kustomization | None:
        job, files = self._job, folder.files
        if (name := kustomization.file_in(files, folder.path)) is None:
            job.fail(f"{files.label(folder.path)} has no kustomization.yaml", place)
        elif (path := job.find(".", name, place, files)) and files.is_file(path):
            job.take(path, files)
            try:
                return files.parse(path, kustomization.read)
            except InputError as error:
                job.findings += error.findings
        return None

    def visit(self, folder: _Folder, written: Kustomization) -> None:
        self._seen.add(folder.staged)
        data, omitted, dropped = written.data, len(self._job.omissions), []
        handlers = {"include": self._include, "plugin": self._plugin, "file": self._file}
        for reference in kustomization.references(data):
            place = written.place(reference.field, folder.files.label(written.file))
            text = handlers[reference.role](reference, folder, written.file, place)
            if text is None:
                # A patch is nothing without its file.
                is_patch = reference.field[0] in ("patches", "patchesJson6902", "replacements")
                dropped.append(reference.field[:2] if is_patch else reference.field)
            elif text != dig(data, *reference.field):
                data = put(data, reference.field, text)
        for field in reversed(dropped):
            data = drop(data, field)
        if data.keys() & {"helmCharts", "helmGlobals", "helmChartInflationGenerator"}:
            data = self._charts(data, folder, written)
        if any(omission.repository for omission in self._job.omissions[omitted:]):
            self.above_remote.add(folder.staged)
        if data is not written.data:  # kustomize refuses a kustomization with nothing left.
            data = {"resources": [], **data}
        self.kustomizations[folder.staged] = written._replace(data=data)

    def _include(self, entry: Reference, folder: _Folder, file: str, place: Place) -> str | None:
        job, files = self._job, folder.files
        if remote.is_remote(entry.path):
            return self._remote(entry.path, folder, file, place)
        if (path := job.find(folder.path, entry.path, place, files)) is None:
            return None
        if files.is_file(path):
            return self._put(path, folder, place)
        if files is job.snapshot and self._options.needs_krmfn(path):
            job.members.append(path)
            return None
        return self._descend(folder._replace(path=path), folder, place)

    def _descend(self, inner: _Folder, outer: _Folder, place: Place) -> str | None:
        if inner.staged not in self._seen:
            if (written := self.read(inner, place)) is None:
                return None
            self.visit(inner, written)
        if inner.staged in self.above_remote:
            self.above_remote.add(outer.staged)
        path = relative(inner.staged, outer.staged)
        return f"./{path}" if remote.is_remote(path) else path

    def _remote(self, url: str, folder: _Folder, file: str, place: Place) -> str | None:
        fetcher, repository, why = self._options.fetcher, remote.repository_of(url), ""
        if fetcher and fetcher.allows(repository):
            try:
                files, path = fetcher.base(url)
            except SourceError as error:
                why = f" ({error})"
            else:
                name = re.sub(r"[^\w-]+", "-", without_password(url))[-200:]
                if files.is_file(path):
                    self._job.files[join(folder.staged, _OWN, name)] = files.read(path)
                    return f"{_OWN}/{name}"
                if (real := self._job.find(".", path, place, files)) is None:
                    return None
                return self._descend(_Folder(files, real, f"{_OWN}/{name}"), folder, place)
        what = f"the remote base {without_password(url)}{why}"
        self._job.omit(what, place, [file], "", repository)
        return None

    def _file(self, entry: Reference, folder: _Folder, file: str, place: Place) -> str | None:
        job = self._job
        if remote.is_remote(entry.path):
            job.omit(f"the remote file {without_password(entry.path)}", place, [file], "")
        elif path := job.find(folder.path, entry.path, place, folder.files):
            if not folder.files.is_file(path):
                job.fail(f"{entry.path} is a folder, and must be a file", place)
            elif staged := self._put(path, folder, place):
                # A generator's key is the file's name, which a link may change.
                name, is_key = posixpath.basename(entry.path), "files" in entry.field
                is_renamed = is_key and posixpath.basename(staged) != name
                return (entry.prefix or (f"{name}=" if is_renamed else "")) + staged
        return None

    def _put(self, path: str, folder: _Folder, place: Place) -> str | None:
        """Stages a file, and returns its path from the folder."""
        job, files = self._job, folder.files
        if is_encrypted(files.read(path)):
            job.omit(f"the encrypted file {path}", place, [path], files.blobs[path].id)
            return None
        name = relative(path, folder.path)
        if not is_inside(path, folder.path):
            name = f"{_OWN}/{path}"
            if not self._options.may_leave_folder:
                message = f"{files.label(path)} is outside the folder of the kustomization"
                job.findings.append(rules.LOAD_RESTRICTED.found(message, place))
        job.files[join(folder.staged, name)] = job.take(path, files)
        return f"./{name}" if remote.is_remote(name) else name

    def _plugin(self, entry: Reference, folder: _Folder, file: str, place: Place) -> str | None:
        """Keeps kustomize's built-in generators and transformers, and omits every other."""
        job, files = self._job, folder.files
        if remote.is_remote(entry.path):
            job.omit(f"the remote plugin {without_password(entry.path)}", place, [file], "")
            return None
        try:
            if kustomization.is_inline(entry.path):
                inputs, values = [file], lenient.documents(Source(entry.path, place.file))
                configs = [value.data for value in values if value.data is not None]
            else:
                inputs = list(self._plugin_files(folder.path, entry.path, files, place, 0))
                configs = [value.data for path in inputs for value in files.documents(path)]
                configs = [data for data in configs if not _is_kustomization(data)]
        except InputError as error:
            job.findings += error.findings
            return None
        kept = []
        for config in configs:
            named = [files.resolve(join(folder.path, text)) or "" for text in _paths_in(config)]
            paths = list(filter(files.is_file, named))
            if _is_builtin(config):
                kept.append(config)
                for path in paths:
                    self._put(path, folder, place)
            else:
                what = f"the {str(entry.field[0])[:-1]} {dig_text(config, 'kind')}"
                what += f" {dig_text(config, 'metadata', 'name')}"
                ids = [files.blobs[path].id for path in paths]
                job.omit(what.strip(), place, [file, *inputs, *paths], [config, ids])
        if not kept:
            return None
        name = f"{_OWN}/{entry.field[0]}-{entry.field[1]}.yaml"
        text = "".join(f"---\n{as_text(config)}\n" for config in kept)
        job.files[join(folder.staged, name)] = text.encode()
        return name

    def _plugin_files(
        self, folder: str, name: str, files: Snapshot, place: Place, depth: int
    ) -> Iterator[str]:
        """A folder of plugins is only listed here. If built, it could turn into any config."""
        job = self._job
        if (path := job.find(folder, name, place, files)) is None:
            return
        if files.is_file(path):
            job.take(path, files)
            yield path
        elif written := self.read(_Folder(files, path), place):
            listed = dig_list(written.data, "resources")
            is_plain = written.data.keys() <= {"apiVersion", "kind", "resources"} and depth < 20
            if is_plain and all(
                type(text) is str and not remote.is_remote(text) for text in listed
            ):
                for text in listed:
                    yield from self._plugin_files(path, text, files, place, depth + 1)
            else:
                below = files.below(path)
                ids = [files.blobs[file].id for file in below]
                job.omit(f"the plugins that {path} builds", place, below, ids)

    def _charts(self, data: Data, folder: _Folder, written: Kustomization) -> Data:
        job, files = self._job, folder.files
        label, kept = files.label(written.file), []
        home = join(folder.path, dig_text(data, "helmGlobals", "chartHome") or "charts")
        if old := data.get("helmChartInflationGenerator"):
            job.omit("the helmChartInflationGenerator", Place(label), [written.file], old)
        for index, entry in enumerate(dig_list(data, "helmCharts")):
            place = written.place(("helmCharts", index), label)
            name, url, version = (str(dig(entry, key) or "") for key in ("name", "repo", "version"))
            texts = (dig_text(entry, key) for key in ("name", "releaseName"))
            if not re.fullmatch(r"\w[\w./-]*", name) or any(text[:1] == "-" for text in texts):
                job.fail("this is not the name of a chart or a release", place)
                continue
            target = join(folder.staged, _OWN, "charts", str(index))
            charts = Charts(
                job, self._options.fetcher, _value_files(job, folder, written, index), []
            )
            places = (join(home, f"{name}-{version}", name), join(home, name))
            local = [path for path in places if files.is_file(join(path, CHART_FILE))]
            if local or not url:
                path = job.find(".", (local or places[1:])[0], place, files)
                is_staged = path is not None and charts.stage(files, path, target)
            else:
                chart, settings = Chart(url, name, version), [entry, charts.all_values]
                is_staged = charts.stage_remote(chart, target, place, [written.file], settings)
            if is_staged:
                job.files.setdefault(f"{target}/values.yaml", b"")
                rest = {
                    key: value for key, value in entry.items() if key not in ("repo", "version")
                }
                kept.append(rest | {"name": str(index)})
        rest = {key: value for key, value in data.items() if not key.startswith("helm")}
        if kept and "--enable-helm" not in job.arguments:
            job.arguments.append("--enable-helm")
        return rest | {"helmCharts": kept, "helmGlobals": {"chartHome": f"{_OWN}/charts"}}


def _value_files(job: Job, folder: _Folder, written: Kustomization, index: int) -> list[str]:
    field: Path = ("helmCharts", index)
    entries = (
        entry for entry in kustomization.references(written.data) if entry.field[:2] == field
    )
    paths = (folder.files.resolve(join(folder.path, entry.path)) or "" for entry in entries)
    return list(filter(folder.files.is_file, paths)) if folder.files is job.snapshot else []


def _is_kustomization(data: Any) -> bool:
    return dig_text(data, "apiVersion").startswith("kustomize.config.k8s.io/")


def _is_builtin(config: Any) -> bool:
    metadata = dig_map(config, "metadata")
    marks = {*krm_annotations.FUNCTION, "config.kubernetes.io/container"}
    return (
        dig(config, "apiVersion") == "builtin"
        and "helm" not in dig_text(config, "kind").lower()
        and not ("configFn" in metadata or marks & dig_map(metadata, "annotations").keys())
        and not any(map(remote.is_remote, _paths_in(config, ("path", "files", "env"))))
    )


def _paths_in(value: Any, keys: tuple[str, ...] = ("",), key: str = "") -> Iterator[str]:
    """Yields each string that could name a file, under a key that has one of `keys` in it."""
    if isinstance(value, str):
        if "\n" not in value and any(part in key.lower() for part in keys):
            yield re.sub(r"^[\w.-]+=", "", value)
    elif isinstance(value, list):
        for item in value:
            yield from _paths_in(item, keys, key)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _paths_in(item, keys, name)
