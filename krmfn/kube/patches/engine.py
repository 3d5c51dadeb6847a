"""Reads entries of `patches`, finds the objects that each is for, and applies it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from krmfn.core import rules
from krmfn.core.data import Data, Path, format_path, put, type_name
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place, Rule
from krmfn.core.limits import CopyBudget
from krmfn.core.suggest import did_you_mean
from krmfn.kube.patches import history
from krmfn.kube.patches.failure import PatchError
from krmfn.kube.patches.history import Edit
from krmfn.kube.patches.objects import Objects
from krmfn.kube.patches.strategic import Merge
from krmfn.kube.resource import Cause, Field, Resource
from krmfn.kube.schema import BUNDLED
from krmfn.kube.target import Condition, Target
from krmfn.yaml import reader
from krmfn.yaml.document import NodeRef
from krmfn.yaml.source import Source


class Patch(NamedTuple):
    """One document of a patch text: a list of operations, or a partial object."""

    body: Any
    spot: NodeRef | None
    target: Target | None = None
    options: Data = {}  # noqa: RUF012

    def place(self, at: Path = ()) -> Place | None:
        return self.spot.at(*at).place if self.spot else None


ReadFile = Callable[[Field], list[tuple[Any, NodeRef | None]]]
_Patched = tuple[Data, list[Edit]]


def apply_all(
    resources: Sequence[Resource],
    entries: Iterable[Field],
    default_namespace: str = "",
) -> tuple[list[Resource], list[Finding]]:
    """Applies a `patches` list in order. One that fails changes nothing; the rest still run.

    A patch with no target and no namespace is for an object in `default_namespace`.
    """
    objects, findings = Objects(resources), list[Finding]()
    budget = CopyBudget("`copy` operations")
    for entry in entries:
        try:
            patches = parse(entry)
            # RFC 6902 allows a list of no operations.
            if not any(patch.body or patch.body == [] for patch in patches):
                raise empty(entry)
            for patch in patches:
                _apply(objects, patch, default_namespace, budget)
        except InputError as error:
            findings += error.findings
    return objects.result(), findings


def apply(
    resources: Sequence[Resource],
    patch: Patch,
    default_namespace: str = "",
    budget: CopyBudget | None = None,
) -> list[Resource]:
    """Applies one patch to the objects that it selects. Raises InputError."""
    objects = Objects(resources)
    _apply(objects, patch, default_namespace, budget or CopyBudget("`copy` operations"))
    return objects.result()


def _apply(objects: Objects, patch: Patch, default_namespace: str, budget: CopyBudget) -> None:
    chosen, merge = _select(objects, patch, default_namespace), Merge()
    results: dict[int, _Patched | None] = {}
    for slot, resource in chosen.items():
        try:
            if isinstance(patch.body, list):
                results[slot] = _json_patched(resource.data, patch, budget)
            else:
                results[slot] = _merged(resource, patch, merge)
        except PatchError as error:
            finding = rules.PATCH_FAILED.found(str(error), patch.place(error.at), error.fix)
            finding = finding._replace(cause=error.cause)
            raise InputError(finding._replace(resource=resource.ref, field=error.field)) from None
    for at in merge.unmatched_deletions():
        raise _error(rules.NO_MATCH, f"`$patch: delete` finds no {format_path(at)}", patch, at)
    for slot, result in results.items():
        if result:
            objects.histories[slot].advance(*result)
        else:
            del objects.histories[slot]
        objects.note_change(slot, chosen[slot])


def parse(entry: Field, read_file: ReadFile | None = None) -> list[Patch]:
    """Returns the documents of one entry. `read_file` returns those that a `path` names."""
    text = entry["patch"]
    if entry["path"] and read_file and not text:
        bodies = read_file(entry["path"])
    elif entry["path"] or text.value is None:
        message = "an entry needs " + ("either `patch` or `path`" if read_file else "`patch`")
        fix = "put the patch's text in `patch`"
        raise InputError(entry.breaks(rules.INVALID_PATCH, message, fix))
    elif isinstance(text.value, str):
        source = _as_source(text)
        bodies = [(document.value, document.spot) for document in reader.read(source)]
    else:
        bodies = [(text.value, text.spot)]
    target = None if entry["target"].value is None else Target(entry["target"])
    return [Patch(body, spot, target, entry["options"].mapping) for body, spot in bodies]


def empty(entry: Field) -> InputError:
    return InputError(entry.breaks(rules.INVALID_PATCH, "the patch is empty", "remove the entry"))


def _as_source(text: Field) -> Source:
    """Returns an inline patch as a Source whose places point into the document that holds it."""
    if (spot := text.spot) is None:
        return Source(text.value, "<patch>", None, pinned=True)
    if spot.node.value == text.value:
        return spot.embedded()
    placeholders = spot.document.source.placeholders
    return Source(text.value, *spot.place[:2], pinned=True, placeholders=placeholders)


def _select(objects: Objects, patch: Patch, default_namespace: str) -> dict[int, Resource]:
    if not isinstance(patch.body, dict | list):
        message = "a patch is a list of operations or part of an object"
        raise _error(rules.INVALID_PATCH, f"{message}, not {type_name(patch.body)}", patch)
    if isinstance(patch.body, dict) and {"op", "path"} <= patch.body.keys():
        message = "operations must be a list: start each with `- op:`"
        raise _error(rules.INVALID_PATCH, message, patch)
    if target := patch.target:
        candidates = objects.candidates(target.conditions()).items()
        if chosen := {slot: item for slot, item in candidates if target.selects(item)}:
            return chosen
        raise InputError(target.no_match(list(objects)))
    if isinstance(patch.body, list):
        raise _error(rules.INVALID_PATCH, "a JSON patch needs a `target`", patch)
    return _named(objects, patch, default_namespace)


def _named(objects: Objects, patch: Patch, default_namespace: str) -> dict[int, Resource]:
    """The objects that a patch without a target names."""
    wanted = Resource(patch.body)
    if not (wanted.kind and wanted.name):
        message = "a patch with no `target` needs a kind and a metadata.name"
        raise _error(rules.INVALID_PATCH, message, patch)
    namespace = wanted.namespace or default_namespace or "default"
    conditions = [Condition("kind", [wanted.kind]), Condition("name", [wanted.name])]
    if wanted.kind not in objects.cluster_wide_kinds():
        conditions.append(Condition("namespace", [namespace]))
    chosen = {
        slot: item
        for slot, item in objects.candidates(conditions).items()
        if item.kind == wanted.kind and wanted.api_version in ("", item.api_version)
        if wanted.name in (item.name, item.original.name)
        if namespace in (item.namespace or "default", item.original.namespace or "default")
        or objects.api().is_namespaced(item) is False
    }
    if not chosen:
        raise _no_such_object(wanted, list(objects), patch)
    return chosen


def _no_such_object(wanted: Resource, resources: Sequence[Resource], patch: Patch) -> InputError:
    of_any_version = [item for item in resources if item.kind == wanted.kind]
    of_kind = [item for item in of_any_version if wanted.api_version in ("", item.api_version)]
    of_name = [item for item in of_kind if wanted.name in (item.name, item.original.name)]
    message = f"the patch is for {wanted.ref}, and there is none"
    if of_name:
        message += f"; there is {of_name[0].ref}, and the namespaces must agree"
    elif of_kind:
        message += did_you_mean(wanted.name, (resource.name for resource in of_kind))
    elif of_any_version:
        message += f" in {wanted.api_version}; its apiVersion is {of_any_version[0].api_version}"
    else:
        message += did_you_mean(wanted.kind, (resource.kind for resource in resources))
    return _error(rules.NO_MATCH, message, patch, ("metadata", "name"))


def _json_patched(data: Data, patch: Patch, budget: CopyBudget) -> _Patched:
    from krmfn.kube.patches import rfc6902

    edits = []
    for index, operation in enumerate(patch.body):
        try:
            rfc6902.check(operation)
            new, field = rfc6902.apply(data, operation, budget, patch.place((index,)))
        except PatchError as error:
            error.at = (index, *error.at)
            raise
        cause = Cause(patch.spot and patch.spot.at(index, "value"), field)
        written = None if operation["op"] == "move" else history.keys_along(field)
        edits.append(history.edit(data, new, written, cause))
        data = new
    return data, edits


def _merged(resource: Resource, patch: Patch, merge: Merge) -> _Patched | None:
    data = merge.apply(resource.data, patch.body, BUNDLED.type_of(resource))
    if data is None:
        return None
    # As in kustomize, the patch's own kind and name only say which object is meant.
    kept: list[Path] = [("apiVersion",), ("metadata", "namespace")]
    kept += [] if patch.options.get("allowKindChange") else [("kind",)]
    kept += [] if patch.options.get("allowNameChange") else [("metadata", "name")]
    if not isinstance(data.get("metadata", {}), dict):
        raise PatchError("metadata must be a mapping", ("metadata",))
    for path in kept:
        if (value := resource.at(*path).value) is not None:
            data = put(data, path, value)
    if not resource.namespace and "namespace" in data.get("metadata", {}):
        data["metadata"] = {k: v for k, v in data["metadata"].items() if k != "namespace"}
    return data, [history.edit(resource.data, data, patch.body, Cause(patch.spot, ()))]


def _error(rule: Rule, message: str, patch: Patch, at: Path = ()) -> InputError:
    return InputError(rule.found(message, patch.place(at)))
