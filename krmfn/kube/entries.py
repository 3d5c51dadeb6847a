"""Sets entries of a string map such as labels, annotations or a quota's `hard`."""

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
    for depth, step in enumerate(path, 1):
        present = present.get(step) if present else None
        if present is not None and type(present) is not dict:
            message = f"{format_path(path[:depth])} must be a mapping, not {type_name(present)}"
            raise InputError(resource.at(*path[:depth]).breaks(rules.FIELD_TYPE, message))
    merged = {**(present or {}), **entries}
    if same(present, merged):
        return resource
    return resource.edited(put(resource.data, path, merged), cause)
