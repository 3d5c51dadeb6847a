"""Reads a simple kustomization in process.

Templates need this, because a function's image has no kustomize. What a member in the kustomize
form deploys always comes from the real kustomize.
"""

import os
from collections.abc import Collection

from krmfn.config import schemas
from krmfn.config.kinds import API_VERSION
from krmfn.core import rules
from krmfn.core.data import show
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place
from krmfn.core.suggest import did_you_mean
from krmfn.files.manifests import kustomization_in, objects_in
from krmfn.files.tree import Parsed, Tree
from krmfn.kube import krm_annotations, namespaces, stream
from krmfn.kube.checks.types import mistyped
from krmfn.kube.patches import engine
from krmfn.kube.resource import Field, Resource

_HEAD = ("apiVersion", "kind", "metadata")
_LISTS = ("resources", "components", "patches")

TEMPLATE_FIELDS = (*_HEAD, *_LISTS)
MEMBER_FIELDS = (*TEMPLATE_FIELDS, "namespace", "patchesJson6902")


class KustomizationReader:
    """Raises InputError for a field that is not in `fields`, rather than give other objects.

    A field in `late_fields` is refused only once the `patches` beside it have been applied.
    """

    def __init__(
        self, tree: Tree, fields: Collection[str], late_fields: Collection[str] = ()
    ) -> None:
        self._tree, self._fields, self._late_fields = tree, fields, late_fields
        self.empty_files: list[str] = []
        self.applied: list[Field] = []  # The patches, in order.
        self.unmatched: list[Finding] = []  # Targets that select nothing, which kustomize allows.

    def read(self, folder: str) -> list[Resource]:
        objects = self._read(folder, [], ())
        return [item for item in objects if not krm_annotations.is_local(item)]

    def read_file(self, path: str) -> list[Resource]:
        if not (objects := objects_in(self._tree, path)):
            self.empty_files.append(path)
        return objects

    def _read(
        self, folder: str, inherited: list[Resource], above: tuple[str, ...]
    ) -> list[Resource]:
        """Works in kustomize's order. A Component's patches also see the `inherited` objects."""
        kustomization = self._load(folder)
        above = (*above, self._tree.real(folder))
        objects = list(inherited)
        for entry in kustomization.at("resources"):
            if self._tree.is_folder(os.path.join(folder, entry.text)):
                objects += self._read(self._subfolder(folder, entry, above), [], above)
            else:
                objects += self.read_file(self._file(folder, entry))
        for entry in kustomization.at("components"):
            objects = self._read(self._subfolder(folder, entry, above), objects, above)
        objects = self._patch(objects, kustomization.at("patches"), folder)
        if late := [field for field in kustomization.at() if field.key in self._late_fields]:
            raise InputError(*map(self._unsupported, late))
        if namespace := kustomization.at("namespace"):
            objects = namespaces.move(objects, namespace.text, namespace.cause())
        return self._patch(objects, kustomization.at("patchesJson6902"), folder)

    def _patch(self, objects: list[Resource], entries: Field, folder: str) -> list[Resource]:
        def read_patch(path: Field) -> list[Parsed]:
            return self._tree.read(self._file(folder, path))

        for entry in entries:
            objects, findings = engine.apply_all(objects, [entry], read_file=read_patch)
            if not all(map(is_unmatched_target, findings)):
                raise InputError(*findings)
            self.applied.append(entry)
            self.unmatched += findings
        return objects

    def _load(self, folder: str) -> Resource:
        path = kustomization_in(self._tree, folder) or folder
        documents = self._tree.read(path)
        if len(documents) != 1:
            message = f"a kustomization is one document, not {len(documents)}"
            place = Place(self._tree.label(path))
            raise InputError(rules.INVALID_TEMPLATE.found(message, place, "list its resources"))
        kustomization = stream.as_resource(*documents[0])
        findings = []
        for field in kustomization.at():
            if field.key not in self._fields and field.key not in self._late_fields:
                findings.append(self._unsupported(field))
            elif field.key in _LISTS and not isinstance(field.value, list | None):
                findings.append(field.breaks(rules.INVALID_TEMPLATE, *mistyped(field, "a list")))
        if findings := findings + _check_patches(kustomization.at("patches")):
            raise InputError(*findings)
        if is_empty(kustomization):
            self.empty_files.append(path)
        return kustomization

    def _unsupported(self, field: Field) -> Finding:
        message = f'krmfn does not read "{field.key}" in a template'
        return field.breaks(rules.INVALID_TEMPLATE, message + did_you_mean(field.key, self._fields))

    def _file(self, folder: str, entry: Field) -> str:
        path = os.path.normpath(os.path.join(folder, entry.text))
        if not (entry.text and self._tree.is_file(path)):
            hint = did_you_mean(entry.text, self._tree.entries(folder))
            message = f"there is no file {show(entry.value)} in the template{hint}"
            fix = "name a file inside the template"
            raise InputError(entry.breaks(rules.INVALID_TEMPLATE, message, fix))
        if os.path.relpath(path, folder or ".").startswith(".."):
            message = f"{entry.text} is outside the template's folder, which kustomize refuses"
            raise InputError(entry.breaks(rules.INVALID_TEMPLATE, message, "move the file in"))
        return path

    def _subfolder(self, folder: str, entry: Field, above: tuple[str, ...]) -> str:
        path = os.path.normpath(os.path.join(folder, entry.text))
        if self._tree.real(path) in above:
            message = f"{show(entry.value)} includes itself"
        elif not kustomization_in(self._tree, path):
            message = f"{show(entry.value)} is not a folder with a kustomization"
        else:
            return path
        raise InputError(entry.breaks(rules.INVALID_TEMPLATE, message, "correct the path"))


def is_empty(kustomization: Resource) -> bool:
    return not any(field for field in kustomization.at() if field.key not in _HEAD)


def is_unmatched_target(finding: Finding) -> bool:
    return finding.rule is rules.NO_MATCH and "target" in finding.field


def _check_patches(patches: Field) -> list[Finding]:
    """Checks the entries against the schema of Patch, which lacks only `path`."""
    if not isinstance(patches.value, list) or not patches.value:
        return []
    entries = [
        {"patch": "", **{key: value for key, value in entry.items() if key != "path"}}
        if isinstance(entry, dict)
        else entry
        for entry in patches.value
    ]
    blank = Resource({"apiVersion": API_VERSION, "kind": "Patch"})
    config = blank.put(("spec", "patches"), entries, patches.cause(("spec", "patches")))
    return [finding._replace(resource=None, field=()) for finding in schemas.check(config)]
