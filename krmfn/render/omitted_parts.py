"""Makes a kustomization build without its omitted parts, and notes what else may change those."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any

from krmfn.core.data import Data, dig_list, dig_text
from krmfn.core.errors import InputError
from krmfn.core.findings import Place
from krmfn.files.snapshot import Blob, join
from krmfn.render.job import Job, as_text
from krmfn.render.kustomization import GENERATORS, INCLUDES, Kustomization, as_patch
from krmfn.yaml import lenient, source

_PATCHES = ("patches", "patchesJson6902")
# These fields only add objects, or describe the file.
_HARMLESS = {*INCLUDES, "apiVersion", "kind", "metadata", "generators", "helmCharts", "helmGlobals"}


def adapt(job: Job, staged: dict[str, Kustomization], above_remote: Collection[str]) -> None:
    """Rewrites `staged`, which is by folder. A patch must not fail for a target that is omitted."""
    if not (job.omissions or job.members):
        return
    generated: set[tuple[str, str]] = set()
    for folder, written in staged.items():  # A base comes before what includes it.
        data = dict(written.data)
        merges = [as_patch(str(text)) for text in dig_list(data, "patchesStrategicMerge")]
        if patches := [*merges, *dig_list(data, "patches")]:
            data.pop("patchesStrategicMerge", None)
            data["patches"] = [new for old in patches for new in _targeted(job, folder, old)]
        for key in data.keys() & set(GENERATORS):
            data[key] = [_creating(entry, key, generated) for entry in dig_list(data, key)]
        staged[folder] = written._replace(data=data)
    if above_remote:
        _count_transforms(job, staged, above_remote)


def _targeted(job: Job, folder: str, patch: Any) -> list[Any]:
    """kustomize skips a patch whose `target` matches nothing, and fails one that has none."""
    if not isinstance(patch, dict) or patch.get("target"):
        return [patch]
    rest = {key: value for key, value in patch.items() if key != "path"}
    return [
        rest | {"patch": as_text(data), "target": _target(data)}
        for data in _patch_documents(job, folder, patch)
    ] or [patch]


def _target(patch: Any) -> Data:
    name = dig_text(patch, "metadata", "name").replace(".", r"\.")
    return {"kind": dig_text(patch, "kind"), "name": name}


def _creating(entry: Any, key: str, generated: set[tuple[str, str]]) -> Any:
    """A generator cannot merge into an object that is omitted, so it makes the object."""
    identity = (key, dig_text(entry, "name"))
    if identity not in generated and isinstance(entry, dict):
        entry = {name: value for name, value in entry.items() if name != "behavior"}
    generated.add(identity)
    return entry


def _count_transforms(
    job: Job, staged: dict[str, Kustomization], above_remote: Collection[str]
) -> None:
    """Notes the fields and files that may change a remote part, or an expanded member."""
    resources = [
        join(folder, str(path))
        for folder, written in staged.items()
        for path in dig_list(written.data, "resources")
    ]
    local = b"\n".join(_content(job, path) for path in resources)
    objects = {
        as_text(_target(data)) for path in resources for data in _documents(_content(job, path))
    }
    inputs, settings = set[str](), []
    for folder, written in staged.items():
        if folder in above_remote or written.data.get("kind") == "Component":
            transforms = list(_transforms(job, folder, written.data, local, objects))
            files = {join(folder, dig_text(entry, "path")) for _, entry in transforms}
            settings += [*transforms, *(_content(job, path) for path in sorted(files))]
            inputs.update(job.reads & files, [written.file])
    if job.members and any(settings):
        place = Place(job.snapshot.label(min(inputs)))
        job.omit("what the overlay does to its members", place, inputs, settings)
    job.omissions[:] = [
        part._replace(inputs={*part.inputs, *inputs}, settings=as_text([part.settings, settings]))
        if part.repository
        else part
        for part in job.omissions
    ]


def _transforms(
    job: Job, folder: str, data: Data, local: bytes, objects: Collection[str]
) -> Iterator[tuple[str, Any]]:
    """Leaves out what names an object or an image of the repo's own files."""
    for key in sorted(data.keys() - _HARMLESS):
        for entry in dig_list(data, key) or [data[key]]:
            if key in _PATCHES:
                target = {name: dig_text(entry, "target", name) for name in ("kind", "name")}
                is_local = as_text(target) in objects
            elif key == "images":
                is_local = dig_text(entry, "name").encode() in local
            elif key == "transformers":
                yield key, {"path": entry}
                continue
            else:
                is_local = key in GENERATORS
            if not is_local:
                yield key, entry


def _patch_documents(job: Job, folder: str, patch: Data) -> list[Any]:
    inline = dig_text(patch, "patch").encode()
    documents = _documents(inline or _content(job, join(folder, dig_text(patch, "path"))))
    return documents if all(dig_text(data, "kind") for data in documents) else []


def _content(job: Job, path: str) -> bytes:
    content = job.files.get(path, b"")
    return job.snapshot.store.read(content) if isinstance(content, Blob) else content


@lru_cache(maxsize=4096)  # Overlays share their bases.
def _documents(raw: bytes) -> list[Any]:
    """kustomize itself reports a file that cannot be read."""
    try:
        return [value.data for value in lenient.documents(source.from_bytes(raw, "")) if value]
    except InputError:
        return []
