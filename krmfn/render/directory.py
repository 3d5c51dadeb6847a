"""Renders a folder of plain manifests, choosing its files as Argo CD does."""

import re

from krmfn.core import globs, rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place
from krmfn.files.snapshot import Snapshot, relative
from krmfn.kube import skip_marker, stream
from krmfn.kube.resource import Resource
from krmfn.render.job import Job, Omission, Output
from krmfn.render.source import Directory
from krmfn.yaml import lenient
from krmfn.yaml.source import Source

OBJECT_KEYS = ("apiVersion", "kind", "metadata")

_ENDINGS = (".yaml", ".yml", ".json", ".jsonnet")
_GIT_CRYPT = b"\0GITCRYPT"


def stage(job: Job, source: Directory, place: Place) -> None:
    files = job.snapshot
    for path in source.files or _chosen(job, source, place):
        real = job.find(".", path, Place(files.label(path)), files) if path in files.links else path
        if real is None or not files.is_file(real):
            continue
        if path.endswith(".jsonnet"):
            imported = [name for name in files.blobs if name.endswith(("jsonnet", ".libsonnet"))]
            ids = [files.blobs[name].id for name in imported]
            job.omit(f"the Jsonnet file {path}", Place(files.label(path)), imported, ids)
        else:
            job.files[real] = job.take(real, files)


def _chosen(job: Job, source: Directory, place: Place) -> list[str]:
    files = job.snapshot
    if (folder := job.find(".", source.path, place, files)) is None:
        return []
    if not files.is_folder(folder):
        job.fail(f"{source.path} is a file, and the path must be a folder", place)
    paths = files.below(folder) if source.recurse else files.inside(folder)
    for submodule in files.submodules.intersection(paths) if source.recurse else ():
        job.find(".", submodule, place, files)
    included, excluded = globs.with_braces(source.include or "*"), globs.with_braces(source.exclude)
    named = ((path, relative(path, folder)) for path in paths if path.endswith(_ENDINGS))
    return [path for path, name in named if included(name) and not excluded(name)]


def run(job: Job, source: Directory) -> Output:
    """A file that cannot be read fails the unit. The objects of the others are still returned."""
    files = job.snapshot
    objects: list[Resource] = []
    findings, omissions = list(job.findings), list(job.omissions)
    for path in job.files:
        raw, place = files.read(path), Place(files.label(path))
        if is_encrypted(raw):
            omissions.append(Omission(f"the encrypted file {path}", place, [path], raw.hex()))
        elif source.files or skip_marker.MARKER.encode() not in raw:
            items, problems = files.parse(path, read_objects)
            is_broken = any(problem.severity == "error" for problem in problems)
            is_template = any("{{" in item.name + item.namespace for item in items)
            if source.files and (is_template or (is_broken and b"{{" in raw)):
                what = f"the template {path}"
                omissions.append(Omission(what, place, [path], files.blobs[path].id))
            elif not is_broken or source.files or _looks_like_manifest(files.text(path)):
                objects += items
                findings += problems
    has_failed = any(finding.severity == "error" for finding in findings)
    return Output(objects, findings, omissions, has_failed)


def is_encrypted(raw: bytes) -> bool:
    return raw.startswith(_GIT_CRYPT)


def read_objects(snapshot: Snapshot, path: str) -> tuple[list[Resource], list[Finding]]:
    """Deployers take the last of two equal keys, so that is only a warning here."""
    try:
        return _objects(stream.read(snapshot.source(path))), []
    except InputError as error:
        problems = list(error.findings)
    if any(problem.rule is not rules.YAML_DUPLICATE_KEY for problem in problems):
        return [], problems
    try:
        objects = read_leniently(snapshot.source(path))
    except InputError as error:
        return [], list(error.findings)
    return objects, [problem._replace(severity="warning") for problem in problems]


def read_leniently(source: Source) -> list[Resource]:
    values = (value.data for value in lenient.documents(source) if value.data is not None)
    items = _objects([item for data in values for item in stream.unwrap(data, None)])
    return stream.read_generated(stream.write(items), source.name)


def _objects(items: list[Resource]) -> list[Resource]:
    """Leaves out documents that make no claim to be an object, such as a tool's settings."""
    return [item for item in items if item.data.keys() & OBJECT_KEYS]


def _looks_like_manifest(text: str) -> bool:
    return all(re.search(f'{key}"?:', text) for key in OBJECT_KEYS)
