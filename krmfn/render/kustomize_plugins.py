"""Keeps kustomize's built-in generators and transformers, and omits every other."""

import re
from collections.abc import Iterator
from typing import Any

from krmfn.core.data import dig, dig_list, dig_map, dig_text
from krmfn.core.findings import Place
from krmfn.kube import krm_annotations
from krmfn.render import kustomization, remote
from krmfn.render.job import as_text
from krmfn.render.kustomization import Reference
from krmfn.render.staged_folder import Folder
from krmfn.yaml import lenient
from krmfn.yaml.source import Source

_MAX_DEPTH = 20


def stage(entry: Reference, folder: Folder, file: str, place: Place) -> str | None:
    """`file` is the kustomization. Returns the path of the configs that are kept, if any."""
    job, files, kept = folder.job, folder.files, []
    inputs, configs = list[str](), list[Any]()
    with job.recording_errors():
        if kustomization.is_inline(entry.path):
            values = list(lenient.documents(Source(entry.path, place.file)))
        else:
            inputs = list(_config_files(folder, entry.path, place, 0))
            values = [value for path in inputs for value in files.documents(path)]
        configs = [value.data for value in values if value]
    for config in configs:
        paths = list(filter(None, map(folder.resolve, _strings(config))))
        if _is_builtin(config):
            kept.append(f"---\n{as_text(config)}\n")
            for path in paths:
                folder.put(path, place)
        else:
            role, name = str(entry.field[0]).removesuffix("s"), dig_text(config, "metadata", "name")
            what = f"the {role} {dig_text(config, 'kind')} {name}".strip()
            ids = [files.blobs[path].id for path in paths]
            job.omit(what, place, [file, *inputs, *paths], [config, ids])
    name = f"{entry.field[0]}-{entry.field[1]}.yaml"
    return folder.add(name, "".join(kept).encode()) if kept else None


def _config_files(folder: Folder, name: str, place: Place, depth: int) -> Iterator[str]:
    """A folder of configs is only listed. If it were built, it could turn into any config."""
    job, files = folder.job, folder.files
    if (path := folder.find(name, place)) is None:
        return
    if files.is_file(path):
        job.take(path, files)
        yield path
    elif written := (inner := folder._replace(path=path)).kustomization(place):
        listed = [str(entry) for entry in dig_list(written.data, "resources")]
        is_plain = written.data.keys() <= {"apiVersion", "kind", "resources"}
        if is_plain and depth < _MAX_DEPTH and not any(map(remote.is_remote, listed)):
            for entry in listed:
                yield from _config_files(inner, entry, place, depth + 1)
        else:
            ids = [files.blobs[file].id for file in files.below(path)]
            job.omit(f"the plugins that {path} builds", place, files.below(path), ids)


def _is_builtin(config: Any) -> bool:
    metadata = dig_map(config, "metadata")
    marks = {*krm_annotations.FUNCTION, "config.kubernetes.io/container"}
    return (
        dig(config, "apiVersion") == "builtin"
        and "helm" not in dig_text(config, "kind").lower()
        and not ("configFn" in metadata or marks & dig_map(metadata, "annotations").keys())
        and not any(map(remote.is_remote, _strings(config, "path|files|env")))
    )


def _strings(value: Any, keys: str = "", key: str = "") -> Iterator[str]:
    """Yields each string that could name a file, under a key that matches `keys`."""
    if isinstance(value, str):
        if "\n" not in value and re.search(keys, key.casefold()):
            yield re.sub(r"^[\w.-]+=", "", value)
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item, keys, key)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _strings(item, keys, name)
