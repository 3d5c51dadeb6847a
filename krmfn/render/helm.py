"""Renders a chart with the real helm. Dependencies that are not in the repo are left out."""

import re
from collections.abc import Iterator, Sequence

from krmfn.core import globs
from krmfn.core.data import Data, dig, dig_list, dig_map, dig_text
from krmfn.core.errors import InputError
from krmfn.core.findings import Place
from krmfn.files.snapshot import Snapshot, join, parent, relative
from krmfn.render import programs, remote
from krmfn.render.job import Job, as_text
from krmfn.render.remote import Fetcher
from krmfn.render.source import Chart, Helm, ValueFile
from krmfn.sources.address import without_password
from krmfn.sources.failure import SourceError

CHART_FILE = "Chart.yaml"

_MAX_DEPTH = 20
_OTHER_VALUES = re.compile(r"(?!values\.yaml$)(?:[^/]*[-_.])?values(?:[-_./].*)?\.ya?ml")
# helm follows such a reference, to the network or to a file.
_OUTSIDE_SCHEMA = re.compile(rb'"\$(?:ref|dynamicRef|recursiveRef)"\s*:\s*"[^#]')


def stage(job: Job, source: Helm, place: Place, fetcher: Fetcher | None) -> None:
    paths, arguments = list[str](), list[str]()
    for entry in source.values:
        for content in _value_files(job, entry, place) if isinstance(entry, ValueFile) else [entry]:
            name = f"values/{len(arguments)}.yaml"
            if isinstance(content, str):
                job.files[name] = job.take(content, job.snapshot)
                paths.append(content)
            else:
                job.files[name] = as_text(content).encode()
            arguments.append(f"--values={name}")
    inline: list[object] = [entry for entry in source.values if not isinstance(entry, ValueFile)]
    for index, (key, path) in enumerate(source.file_parameters):
        if (real := job.find(".", path, place, job.snapshot)) and job.snapshot.is_file(real):
            job.files[f"files/{index}"] = job.take(real, job.snapshot)
            inline.append([key, job.snapshot.blobs[real].id])
            arguments.append(f"--set-file={re.sub('[,=]', '', key)}=files/{index}")
    for part in source.unread:
        job.omit(part.what, place, [part.file], part.settings)
    charts = Charts(job, fetcher, paths, [inline, source._replace(path="", values=())])
    if source.chart:
        is_staged = charts.stage_remote(
            source.chart, "chart", place, [], [source, charts.all_values]
        )
    else:
        folder = job.find(".", source.path, place, job.snapshot)
        is_staged = folder is not None and charts.stage(job.snapshot, folder, "chart")
    if is_staged:
        if not source.has_defaults:
            job.files["chart/values.yaml"] = b""
        flags = [f"--namespace={source.namespace or 'default'}", *arguments, *source.flags]
        job.arguments = ["template", *flags, "--", source.release, "chart"]


def _value_files(job: Job, entry: ValueFile, place: Place) -> Iterator[str]:
    files = job.snapshot
    if remote.is_remote(entry.path):
        job.omit(f"the remote values {without_password(entry.path)}", place, [], "")
        return
    paths = [entry.path]
    if re.search(r"[*?\[]", entry.path):
        paths = list(filter(globs.double_star(entry.path), files.below("."))) or paths
    for path in paths:
        is_missing = (real := files.resolve(path)) is not None and real not in files.blobs
        if not (entry.is_optional and is_missing):
            real = job.find(".", path, place, files)
            yield from [real] if real and files.is_file(real) else ()


def run(job: Job, flags: Sequence[str], place: Place) -> bytes:
    verb, *rest = job.arguments
    return programs.run("helm", [programs.helm(place.file), verb, *flags, *rest], job, place)


class Charts:
    """Puts charts into a job. `value_files` and `values` are what the release is given."""

    def __init__(
        self,
        job: Job,
        fetcher: Fetcher | None,
        value_files: Sequence[str],
        values: Sequence[object],
    ) -> None:
        self._job, self._fetcher = job, fetcher
        self._value_files, self._values = value_files, values

    def stage(self, files: Snapshot, folder: str, target: str) -> bool:
        job, manifest = self._job, join(folder, CHART_FILE)
        place = Place(files.label(manifest))
        if not files.is_file(manifest):
            job.fail(f"{files.label(folder)} has no {CHART_FILE}", place)
            return False
        if target.count("/charts/") > _MAX_DEPTH:
            job.fail("the chart depends on itself", place)
            return False
        vendored = self._subcharts(files, folder, target)
        self._copy(files, folder, target, 0)
        # A chart of apiVersion v1 lists its dependencies in a file of their own.
        for name in (CHART_FILE, "requirements.yaml"):
            if files.is_file(path := join(folder, name)):
                data = _data(files, path)
                wanted = dig_list(data, "dependencies")
                kept = [
                    entry
                    for entry in wanted
                    if dig_text(entry, "name") in vendored
                    or self._dependency(entry, files, path, target)
                ]
                if kept != wanted:
                    job.files[f"{target}/{name}"] = as_text(data | {"dependencies": kept}).encode()
        return True

    def stage_remote(
        self, chart: Chart, target: str, place: Place, inputs: Sequence[str], settings: object
    ) -> bool:
        """Omits the chart unless it can be fetched. `settings` is what `inputs` say about it."""
        repository, why = remote.normalized(chart.repository), ""
        if self._fetcher and self._fetcher.allows(repository):
            try:
                files = self._fetcher.chart(chart)
            except SourceError as error:
                why = f" ({error})"
            else:
                self._job.reads.update(path for path in inputs if path in self._job.snapshot.blobs)
                return self.stage(files, ".", target)
        url = without_password(chart.repository)
        what = " ".join(filter(None, ("the chart", chart.name, chart.version, f"from {url}{why}")))
        self._job.omit(what, place, [*inputs, *self._value_files], settings, repository)
        return False

    @property
    def all_values(self) -> list[object]:
        return [[_data(self._job.snapshot, path) for path in self._value_files], self._values]

    def _copy(self, files: Snapshot, folder: str, target: str, depth: int) -> None:
        job = self._job
        for path in files.below(folder):
            name = relative(path, folder)
            if not depth and name.startswith("charts/"):
                continue
            if _OTHER_VALUES.fullmatch(name):  # Only a deployer can say who uses it.
                continue
            real = job.find(".", path, Place(files.label(path)), files)
            if real and files.is_folder(real):
                if depth < _MAX_DEPTH and not f"{path}/".startswith(f"{real}/"):
                    self._copy(files, real, f"{target}/{name}", depth + 1)
            elif real:
                content = job.take(real, files)
                if name != "values.schema.json" or not _OUTSIDE_SCHEMA.search(files.read(real)):
                    job.files[f"{target}/{name}"] = content

    def _subcharts(self, files: Snapshot, folder: str, target: str) -> set[str]:
        """Stages the charts in `charts/`, and returns their names."""
        job, home, names = self._job, join(folder, "charts"), set()
        for entry in sorted({relative(path, home).split("/")[0] for path in files.below(home)}):
            place = Place(files.label(join(home, entry)))
            real, inner = job.find(home, entry, place, files), files
            if real and real.endswith(".tgz") and files.is_file(real):
                job.take(real, files)
                try:
                    real, inner = ".", files.parse(real, _unpacked)
                except SourceError as error:
                    job.fail(f"cannot unpack the chart: {error}", place)
            if real and inner.is_file(manifest := join(real, CHART_FILE)):
                self.stage(inner, real, f"{target}/charts/{entry.removesuffix('.tgz')}")
                names.add(dig_text(_data(inner, manifest), "name"))
        return names

    def _dependency(self, entry: Data, files: Snapshot, manifest: str, target: str) -> bool:
        name, repository = dig_text(entry, "name"), dig_text(entry, "repository")
        folder, place = parent(manifest), Place(files.label(manifest))
        target = f"{target}/charts/{re.sub(r'[^a-zA-Z0-9-]', '-', name)}"
        if not repository:
            return True  # helm reports that it is missing.
        if repository.startswith("file://"):
            real = self._job.find(folder, repository.removeprefix("file://"), place, files)
            return real is not None and self.stage(files, real, target)
        own = [join(folder, name) for name in ("values.yaml", "Chart.lock")]
        own = list(filter(files.is_file, own))
        values = [_data(files, path) for path in own]
        values += (_data(self._job.snapshot, path) for path in self._value_files)
        # Only these values reach a dependency. Those of a nested one may be anywhere.
        keys = (dig_text(entry, "alias") or name, "global", "tags", "dependencies")
        conditions = [path.strip().split(".") for path in dig_text(entry, "condition").split(",")]
        paths = [*([key] for key in keys), *conditions] if target.count("/charts/") == 1 else [[]]
        settings = [[dig(data, *path) for path in paths] for data in values]
        chart = Chart(repository, name, str(dig(entry, "version") or ""))
        inputs = [manifest, *own]
        return self.stage_remote(chart, target, place, inputs, [entry, settings, self._values])


def _unpacked(files: Snapshot, path: str) -> Snapshot:
    return remote.unpacked_chart(files.read(path), files.label(path))


def _data(files: Snapshot, path: str) -> Data:
    """helm itself reports a file that cannot be read."""
    try:
        return next((dig_map(document.data) for document in files.documents(path)), {})
    except InputError:
        return {}
