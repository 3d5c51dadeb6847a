"""Sets entries of a string map such as labels, annotations or a quota's `hard`."""

from functools import lru_cache
from typing import Any

from krmfn.core import rules
from krmfn.core.data import Data, Path, format_path, put, same, type_name
from krmfn.core.errors import InputError
from krmfn.kube.resource import Cause, Resource

LABELS: Path = ("metadata", "labels")
ANNOTATIONS: Path = ("metadata", "annotations")


def with_entries(
    resource: Resource, path: Path, entries: Data, cause: Cause | None = None
) -> Resource:
    """Returns the resource with `entries` merged into the map at `path`.

    Missing and null parents are created. Raises InputError if a parent is not a mapping.
    """
    if not entries:
        return resource
    present: Any = resource.data
    for step in path:
        present = present.get(step)
        if type(present) is not dict:
            if present is not None:
                raise _not_a_mapping(resource, path)
            present = {}
    merged = {**present, **entries}
    if len(merged) == len(present) and same(present, merged):
        return resource
    is_one_value = cause and len(entries) == 1 and None not in entries.values()
    at = _inside(path, *entries) if is_one_value else path
    return resource.edited(put(resource.data, path, merged), cause, at)


@lru_cache(maxsize=64)  # So the edits of all objects that move share one path.
def _inside(path: Path, key: str) -> Path:
    return (*path, key)


def _not_a_mapping(resource: Resource, path: Path) -> InputError:
    fields = (resource.at(*path[:depth]) for depth in range(1, len(path) + 1))
    wrong = next(field for field in fields if type(field.value) is not dict)
    message = f"{format_path(wrong.path)} must be a mapping, not {type_name(wrong.value)}"
    return InputError(wrong.breaks(rules.FIELD_TYPE, message))
