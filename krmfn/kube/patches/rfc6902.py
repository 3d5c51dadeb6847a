"""JSON Patch. jsonpatch does the work; this keeps the input intact and explains a failure."""

import re
from typing import Any

import jsonpatch
import jsonpointer

from krmfn.core.data import Data, Path, dig, same, show, type_name
from krmfn.core.findings import Place
from krmfn.core.limits import CopyBudget
from krmfn.core.suggest import did_you_mean
from krmfn.kube.patches.failure import REPLACES_NOTHING, PatchError

_NEEDS = {
    "add": ("path", "value"),
    "remove": ("path",),
    "replace": ("path", "value"),
    "move": ("from", "path"),
    "copy": ("from", "path"),
    "test": ("path", "value"),
}


def check(operation: Any) -> None:
    """Raises PatchError unless this is one well-formed operation."""
    if not isinstance(operation, dict):
        raise PatchError(f"an operation must be a mapping, not {type_name(operation)}", ())
    name = operation.get("op")
    if not isinstance(name, str) or name not in _NEEDS:
        hint = did_you_mean(str(name), _NEEDS)
        raise PatchError(f"op must be one of {', '.join(_NEEDS)}, not {show(name)}{hint}", ("op",))
    for key in _NEEDS[name]:
        if key not in operation:
            raise PatchError(f'"{name}" needs "{key}"', ())
        if key != "value":
            _steps(operation, key)


def apply(
    data: Data, operation: Data, budget: CopyBudget, place: Place | None
) -> tuple[Data, Path]:
    """Applies one operation. Returns the new data, and the field that the operation wrote."""
    name = operation["op"]
    if name in ("move", "copy"):
        source = _resolve(data, operation, "from", must_exist=True)
        value = dig(data, *source)
        if name == "copy":
            value = budget.copy(value, operation["path"].count("/"), place)
        elif operation["path"].startswith(operation["from"] + "/"):
            raise PatchError("a value cannot move into itself", ("path",))
        else:
            data = _run(data, {"op": "remove", "path": operation["from"]}, source)
        name, operation = "add", {"op": "add", "path": operation["path"], "value": value}

    path = _resolve(data, operation, "path", must_exist=name != "add")
    if name != "test":
        return _run(data, operation, path), path
    # jsonpatch would take 1 for true.
    if not same(actual := dig(data, *path), operation["value"]):
        from krmfn.kube.secrets import values_in

        values = "" if values_in([data]) else f": it is {show(actual)}"
        raise PatchError(f"the test of {operation['path']} fails{values}", (), field=path)
    return data, path


def _run(data: Data, operation: Data, path: Path) -> Data:
    """jsonpatch works in place, so the containers on the path are copied first."""
    if not path:
        if operation["op"] == "remove" or not isinstance(operation["value"], dict):
            raise PatchError("this leaves no object", (), "delete an object with `$patch: delete`")
        return operation["value"]
    root = dict(data)
    parent: Any = root
    for step in path[:-1]:
        parent[step] = parent[step].copy()
        parent = parent[step]
    if operation["op"] == "replace" and isinstance(parent, dict):
        operation = {**operation, "op": "add"}  # jsonpatch cannot replace the key "-".
    jsonpatch.JsonPatch([operation]).apply(root, in_place=True)
    return root


def _steps(operation: Data, key: str) -> list[str]:
    pointer = operation[key]
    try:
        if isinstance(pointer, str):
            return jsonpointer.JsonPointer(pointer).parts
    except jsonpointer.JsonPointerException:
        pass
    fix = "write it like /spec/hard/pods, with ~1 for a '/' in a key and ~0 for a '~'"
    raise PatchError(f"{show(pointer)} is not a JSON pointer", (key,), fix)


def _resolve(data: Data, operation: Data, key: str, *, must_exist: bool) -> Path:
    """Returns the pointer as a path. Raises PatchError at the first step that is missing."""
    steps = _steps(operation, key)
    path: Path = ()
    here: Any = data
    for depth, step in enumerate(steps):
        may_be_new = not must_exist and depth == len(steps) - 1
        if isinstance(here, dict) and (step in here or may_be_new):
            path = (*path, step)
        elif isinstance(here, list) and (index := _index(step, here)) < len(here) + may_be_new:
            path = (*path, index)
        else:
            reason, fix = _explain_missing(here, steps, depth)
            message = f"cannot {operation['op']} {operation[key]}: {reason}"
            cause = REPLACES_NOTHING if operation["op"] == "replace" else ""
            raise PatchError(message, (key,), fix, path, cause)
        here = dig(here, path[-1])
    return path


def _index(step: str, entries: list[Any]) -> int:
    if step == "-":
        return len(entries)
    return int(step) if re.fullmatch(r"0|[1-9][0-9]{0,9}", step) else len(entries) + 1


def _explain_missing(here: Any, steps: list[str], depth: int) -> tuple[str, str]:
    where = jsonpointer.JsonPointer.from_parts(steps[:depth]).path or "the object"
    step, is_last = steps[depth], depth == len(steps) - 1
    if isinstance(here, list):
        reason = f'{where} is a list of {len(here)}, with no entry "{step}"'
        return reason, "count from 0, or add at /- to append"
    if not isinstance(here, dict):
        return f"{where} is {type_name(here)}", f"set {where} as a whole"
    reason = f'{where} has no "{step}"'
    for end in range(depth + 2, len(steps) + 1):
        if (key := "/".join(steps[depth:end])) in here:
            return reason, f"write the '/' in \"{key}\" as ~1"
    if hint := did_you_mean(step, here):
        return reason + hint, "correct the path"
    if is_last:
        return reason, "only `add` makes a new key"
    return reason, f"add \"{step}\" first; a '/' inside a key is written ~1"


def between(before: Data, after: Data) -> list[Data]:
    """Returns the operations that turn `before` into `after`."""
    return list(jsonpatch.make_patch(before, after))
