"""An object that is patched many times. It keeps what each edit changed, and not each version."""

from collections.abc import Iterable
from itertools import chain, compress, count, islice
from operator import is_not
from typing import Any, NamedTuple

from krmfn.core.data import Data, Path
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Cause, Resource

_FEW = 32  # Entries of a container that are cheaper to compare, or to keep, than to pick from.


class Edit(NamedTuple):
    """`old` and `new` lack what the edit left alone. They differ where the two versions do."""

    old: Data
    new: Data
    cause: Cause


def edit(old: Data, new: Data, written: Any, cause: Cause) -> Edit:
    """`written` is nested like the object, and has each key that may be set. None is for any."""
    return Edit(*_differences(old, new, written), cause)


def keys_along(path: Path) -> Any:
    """Returns the `written` of an edit that sets one field."""
    return {path[0]: keys_along(path[1:])} if path else None


def _differences(old: Any, new: Any, written: Any) -> tuple[Any, Any]:
    keys: Iterable[Any]
    if type(old) is dict and type(new) is dict:
        is_known = type(written) is dict and not any(str(key)[:1] == "$" for key in written)
        keys = written if is_known and len(new) > _FEW else old | new
        before, after = ({key: side[key] for key in keys if key in side} for side in (old, new))
        if len(after) - len(before) != len(new) - len(old):  # It has dropped other keys too.
            return old, new
    elif type(old) is list and type(new) is list:
        shorter, longer = sorted((len(old), len(new)))
        changed = chain(compress(count(), map(is_not, old, new)), range(shorter, longer))
        keys = list(islice(changed, _FEW + 1))
        if len(keys) > _FEW:
            return old, new
        is_known = False
        before, after = ({key: side[key] for key in keys if key < len(side)} for side in (old, new))
    else:
        return old, new
    for key in before.keys() & after.keys():
        if before[key] is after[key]:
            del before[key], after[key]
        else:
            below = written.get(key) if is_known else None
            before[key], after[key] = _differences(before[key], after[key], below)
    return before, after


class History:
    """`current` has the latest data, and `result()` also knows which edit set each field."""

    def __init__(self, start: Resource) -> None:
        self.current = self._start = start
        self._edits: list[Edit] = []
        self._tracking: Data | None = None

    def advance(self, data: Data, edits: Iterable[Edit]) -> None:
        """A patch that replaces the annotations must not make the orchestrator lose the object."""
        if self._tracking is None:
            self._tracking = krm_annotations.of(self.current)
        tracking, self.current = self._tracking, self._start.edited(data)
        for one in edits:
            self._edits.append(one)
            if any(krm_annotations.of(Resource(side)) for side in (one.old, one.new)):
                self._tracking = None
        if self._tracking is None and tracking and self.current.at("metadata").mapping:
            self.current = krm_annotations.annotated(self.current, tracking)

    def result(self) -> Resource:
        resource = self._start
        for old, new, cause in self._edits:
            resource = resource.edited(old).edited(new, cause)
        return resource.edited(self.current.data) if self._edits else resource
