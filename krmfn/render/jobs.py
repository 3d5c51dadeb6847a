"""Turns a source into a job, and a job into objects. No job is run twice."""

import os
import re
from collections.abc import Hashable, Iterable
from copy import copy
from typing import Any

from krmfn.core import rules
from krmfn.core.cache import Results
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place
from krmfn.files.snapshot import Snapshot, join
from krmfn.kube import secrets, stream
from krmfn.kube.resource import Resource
from krmfn.render import (
    directory,
    flux_kustomization,
    helm,
    kustomization,
    post_renderers,
    programs,
    staging,
)
from krmfn.render.capabilities import Served
from krmfn.render.job import Job, Omission, Output, as_text
from krmfn.render.kustomize_charts import ENABLE_HELM
from krmfn.render.kustomize_errors import secret_words, without_bytes
from krmfn.render.source import Directory, Elsewhere, Helm, Kustomize, Source
from krmfn.render.unit import Progress, Unit
from krmfn.yaml import source as text_source

# How kustomize and helm fail for want of a part that was left out.
_LACKS_A_PART = re.compile(
    r"no matches for|failed to find unique target|nothing selected|unable to find field|"
    r"cannot be mapped to a field|no template \S+ associated|nil pointer evaluating|"
    r"index of untyped nil|does not exist; cannot merge"
)
_LACKS_A_VALUE = re.compile("execution error at|don't meet the specifications of the schema")


class Jobs:
    """The jobs of one revision. `outputs` is shared with the other revision's."""

    def __init__(
        self,
        snapshot: Snapshot,
        options: staging.Options,
        outputs: dict[Hashable, Output],
        cache: Results,
        progress: Progress | None = None,
    ) -> None:
        self.snapshot, self.options, self._outputs = snapshot, options, outputs
        self._cache, self._progress = cache, progress
        self._jobs: dict[tuple[str, Place], Job] = {}
        self._copies: dict[tuple[Job, str], Job] = {}

    def job(self, source: Source, place: Place) -> Job:
        """`place` is where the source is named. Nothing is fetched or run yet."""
        key = (type(source).__name__ + as_text(source), place)
        if key not in self._jobs:
            offline = self.options._replace(fetcher=None)
            self._jobs[key] = _staged(source, place, self.snapshot, offline)
        return self._jobs[key]

    def of(self, unit: Unit) -> list[Job]:
        place = unit.deployer.place if unit.deployer else Place(self.snapshot.label(unit.path))
        cluster = unit.built_for or unit.cluster
        return [self._for_cluster(self.job(source, place), cluster) for source in unit.sources]

    def forget_empty(self) -> None:
        """Frees the jobs that read no file. They are quick to make again."""
        self._jobs = {key: job for key, job in self._jobs.items() if job.reads}

    def reads(self, units: Iterable[Unit]) -> set[str]:
        return {path for unit in units for job in self.of(unit) for path in job.reads}

    @property
    def outputs(self) -> list[Output]:
        return list(self._outputs.values())

    def objects(self, unit: Unit) -> list[Resource]:
        return [item for job in self.of(unit) for item in self.output(job).objects]

    def main_file(self, source: Source) -> str:
        return _main_file(source, self.snapshot)

    def output(self, job: Job) -> Output:
        if (key := self._key(job)) not in self._outputs:
            fetched = job
            if self._fetches(job):
                fetched = _staged(job.source, job.place, self.snapshot, self.options)
                fetched.cluster = job.cluster
            self._outputs[key] = _run(fetched, self.options.served, self._cache)
        return self._outputs[key]

    def run_all(self, jobs: Iterable[Job]) -> None:
        """Runs the jobs that need a program side by side, the largest first."""
        waiting = {key: job for job in jobs if (key := self._key(job)) not in self._outputs}
        slow = [job for job in waiting.values() if isinstance(job.source, Kustomize | Helm)]
        if slow:
            from krmfn.core import parallel

            slow.sort(key=lambda job: -len(job.files))
            results = parallel.map_ordered(self.output, slow, os.cpu_count() or 1)
            for done, _ in enumerate(results, 1):
                if self._progress:
                    self._progress(done, len(slow))

    def _fetches(self, job: Job) -> bool:
        return bool(self.options.fetcher) and any(part.repository for part in job.omissions)

    def _may_run_helm(self, job: Job) -> bool:
        return isinstance(job.source, Helm) or ENABLE_HELM in job.arguments or self._fetches(job)

    def _for_cluster(self, job: Job, cluster: str | None) -> Job:
        if cluster is None or not self._may_run_helm(job):
            return job
        if (job, cluster) not in self._copies:
            self._copies[job, cluster] = own = copy(job)
            own.cluster = cluster
        return self._copies[job, cluster]

    def _key(self, job: Job) -> Hashable:
        """A cluster's snapshot is read only now, and clusters that are alike share the output."""
        is_chart = self._may_run_helm(job)
        return (job.key, self.options.served.on(job.cluster)) if is_chart else job.key


def _staged(source: Source, place: Place, snapshot: Snapshot, options: staging.Options) -> Job:
    job = Job(source, place, snapshot)
    if isinstance(source, Directory):
        directory.stage(job, source, place)
    elif isinstance(source, Kustomize):
        staging.stage(job, source, place, options)
    elif isinstance(source, Helm):
        helm.stage(job, source, place, options.fetcher)
    else:
        job.omit(source.what, place, [], source.settings)
    return job


def _run(job: Job, served: Served, cache: Results) -> Output:
    source = job.source
    if isinstance(source, Directory):
        return directory.run(job, source)
    has_failed = any(finding.severity == "error" for finding in job.findings)
    if has_failed or isinstance(source, Elsewhere) or not job.arguments:
        return Output((), job.findings, job.omissions, has_failed)
    place = (
        Place(job.snapshot.label(_main_file(source, job.snapshot))) if source.path else job.place
    )
    try:
        if isinstance(source, Helm):
            objects = _helm(job, source, place, served, cache)
        else:
            objects = _kustomize(job, source, place, served, cache)
    except InputError as error:
        errors = _without_secrets(error.findings, job)
        lacks_values = isinstance(source, Helm) and source.unread
        if (job.omissions and _LACKS_A_PART.search(errors[0].message)) or (
            lacks_values and _LACKS_A_VALUE.search(errors[0].message)
        ):
            what = f"all of {source.path}, which needs {job.omissions[0].what}"
            whole = Omission(what, place, job.reads, str(hash(job.key)))
            return Output((), job.findings, [*job.omissions, whole])
        return Output((), [*job.findings, *errors], job.omissions, True)
    return Output(objects, job.findings, job.omissions)


def _main_file(source: Source, snapshot: Snapshot) -> str:
    """Returns the file that findings about a program's output name."""
    if isinstance(source, Helm):
        return join(source.path, helm.CHART_FILE)
    return kustomization.file_in(snapshot, source.path) or source.path


def _helm(job: Job, source: Helm, place: Place, served: Served, cache: Results) -> list[Resource]:
    raw = helm.run(job, served.flags(job, source), place)
    if source.post_renderers:
        return post_renderers.apply(source.post_renderers, raw, job, place, _objects, cache)
    return _objects(raw, place)


def _kustomize(
    job: Job, source: Kustomize, place: Place, served: Served, cache: Results
) -> list[Resource]:
    command = [*programs.kustomize(place.file), *job.arguments]
    if ENABLE_HELM in command:  # A chart can read the clock, so its output is never kept.
        command += served.flags(job, source)
        raw = programs.run("kustomize", command, job, place, programs.helm(place.file))
    else:
        raw = programs.run_once("kustomize", command, job, place, cache)
    objects = _objects(raw, place)
    if (source.variables or source.lacks_variables) and b"$" in raw:
        objects = [new for old in objects for new in _substituted(old, source, place)]
    return [flux_kustomization.with_metadata(item, source.metadata) for item in objects]


def _substituted(item: Resource, source: Kustomize, place: Place) -> list[Resource]:
    text = stream.write([item])
    if "$" not in text or not flux_kustomization.is_substituted(item):
        return [item]
    text = flux_kustomization.substitute(text, source.variables, source.lacks_variables)
    return _objects(text.encode(), place)


def _objects(raw: bytes, place: Place) -> list[Resource]:
    """helm keeps a template's repeated keys, and deployers take the last."""
    text = text_source.decode(raw, "replace")
    try:
        return stream.read_generated(text, place.file)
    except InputError as error:
        if error.findings[0].rule is not rules.YAML_DUPLICATE_KEY:
            raise InputError(*(found._replace(place=place) for found in error.findings)) from None
    return directory.read_leniently(text_source.Source(text, place.file, None))


def _without_secrets(findings: Iterable[Finding], job: Job) -> list[Finding]:
    """A program's error may quote its input."""
    snapshot, values = job.snapshot, set[str]()
    for path in filter(snapshot.is_file, job.reads):
        values |= _secret_values(snapshot, path)
    return secrets.without([without_bytes(finding) for finding in findings], values)


def _secret_values(snapshot: Snapshot, path: str) -> set[str]:
    try:
        documents: list[Any] = [value.data for value in snapshot.documents(path)]
    except InputError:
        documents = []
    values = secrets.values_in(data for data in documents if isinstance(data, dict))
    if path == kustomization.file_in(snapshot, folder := join(path, "..")) and documents:

        def read(name: str) -> str | None:
            real = snapshot.resolve(join(folder, name)) or ""
            return snapshot.text(real) if snapshot.is_file(real) else None

        if isinstance(documents[0], dict):
            values |= secret_words(Resource(documents[0]).at(), read)
    return values
