"""A kustomization file: its fields in one spelling, and the paths that it names."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from krmfn.core import rules
from krmfn.core.data import Data, Path, dig, dig_list, dig_map, dig_text
from krmfn.core.errors import InputError
from krmfn.core.findings import Place
from krmfn.files.snapshot import Snapshot, join
from krmfn.kube.krm_annotations import KUSTOMIZATION_FILES
from krmfn.yaml.lenient import Value

INCLUDES = ("resources", "bases", "components")
PLUGINS = ("generators", "transformers", "validators")
GENERATORS = ("configMapGenerator", "secretGenerator")

# Where a kustomization names a file. `*` is each entry of a list.
_FILES = (
    "crds.*",
    "configurations.*",
    "openapi.path",
    "patches.*.path",
    "patchesJson6902.*.path",
    "patchesStrategicMerge.*",
    "replacements.*.path",
    "helmCharts.*.valuesFile",
    "helmCharts.*.additionalValuesFiles.*",
    *(f"{name}.*.{key}" for name in GENERATORS for key in ("files.*", "envs.*", "env")),
)
_OTHER_KEYS = (
    "kind namespace images helmGlobals helmChartInflationGenerator chartHome configHome "
    "name repo version releaseName nameTemplate patch target behavior"
)
_KEYS = {
    key.lower(): key
    for key in (*INCLUDES, *PLUGINS, *".".join(_FILES).split("."), *_OTHER_KEYS.split())
}


class Reference(NamedTuple):
    role: Literal["include", "plugin", "file"]
    field: Path
    path: str
    prefix: str = ""  # The `key=` before a generator's file.


class Kustomization(NamedTuple):
    file: str
    data: Data
    written: Value | None = None

    def place(self, field: Path, label: str) -> Place:
        """A field that a deployer added is placed at the top of the file."""
        value = self.written
        for step in field if value else ():
            value = value[step] if value is not None else None
        return value.place if value is not None else Place(label)


def file_in(snapshot: Snapshot, folder: str) -> str | None:
    paths = (join(folder, name) for name in KUSTOMIZATION_FILES)
    return next((path for path in paths if path in snapshot.blobs), None)


def read(snapshot: Snapshot, path: str) -> Kustomization:
    """kustomize reads field names in any case, and only the first document. Raises InputError."""
    first = next(iter(snapshot.documents(path)), None)
    if first is None or type(first.data) is not dict:
        message = "the kustomization is empty" if first is None else "this is no kustomization"
        raise InputError(rules.RENDER_FAILED.found(message, Place(snapshot.label(path))))
    data = _respelled(first.data)
    for key in {path.split(".")[0] for path in _FILES} | {"helmGlobals"}:
        if isinstance(value := data.get(key), list):
            data[key] = list(map(_respelled, value))
        elif value:
            data[key] = _respelled(value)
    # kustomize 4 took a plain file name here.
    if patches := dig_list(data, "patches"):
        data["patches"] = [as_patch(entry) if type(entry) is str else entry for entry in patches]
    return Kustomization(path, data, first)


def _respelled(value: Any) -> Any:
    if type(value) is not dict:
        return value
    return {_KEYS.get(key.casefold(), key): item for key, item in value.items()}


def as_patch(text: str) -> Data:
    return {"patch" if is_inline(text) else "path": text}


def is_inline(text: str) -> bool:
    return bool(re.search(r"\n|kind\W*:", text))


def references(data: Data) -> Iterator[Reference]:
    for field, text in _texts(data, (f"{key}.*" for key in INCLUDES if key in data)):
        yield Reference("include", field, text)
    for field, text in _texts(data, (f"{key}.*" for key in PLUGINS if key in data)):
        yield Reference("plugin", field, text)
    for field, text in _texts(data, (path for path in _FILES if path.partition(".")[0] in data)):
        key, sign, path = text.partition("=")
        if "files" in field and sign:
            yield Reference("file", field, path, key + sign)
        elif text and not is_inline(text):
            yield Reference("file", field, text)


def _texts(data: Data, patterns: Iterable[str]) -> Iterator[tuple[Path, str]]:
    for pattern in patterns:
        fields: list[Path] = [()]
        for step in pattern.split("."):
            fields = [
                (*field, key)
                for field in fields
                for key in (range(len(dig_list(data, *field))) if step == "*" else [step])
            ]
        values = ((field, dig(data, *field)) for field in fields)
        yield from ((field, value) for field, value in values if type(value) is str)


def edited(data: Data, edits: Data) -> Data:
    """Applies a deployer's options as `kustomize edit` does."""
    result = dict(data)
    for key, value in edits.items():
        if isinstance(value, list):
            names = {dig_text(entry, "name") for entry in value} - {""}
            kept = (entry for entry in dig_list(data, key) if dig_text(entry, "name") not in names)
            result[key] = [*(entry for entry in kept if entry not in value), *value]
        else:
            result[key] = dig_map(data, key) | value if isinstance(value, dict) else value
    return result
