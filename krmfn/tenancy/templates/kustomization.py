"""Reads a simple kustomization in process.

Templates need this, because a function's image has no kustomize. What a member in the kustomize
form deploys always comes from the real kustomize.
"""

import os
from collections import Counter
from collections.abc import Collection

from krmfn.config import schemas
from krmfn.config.kinds import API_VERSION, TEMPLATE, is_a
from krmfn.core import rules
from krmfn.core.data import Path, dig, show
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place
from krmfn.core.limits import CopyBudget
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


class Verbatim:
    """Takes manifests and patches as they are written. Subclasses know placeholders."""

    def manifest(self, item: Resource) -> Resource:
        return item

    def entry(self, entry: Field) -> Field:
        """Returns an entry of `patches`, ready to be parsed."""
        return entry

    def patched(
        self,
        objects: list[Resource],
        patch: engine.Patch,
        namespace: str = "",
        budget: CopyBudget | None = None,
    ) -> list[Resource]:
        return engine.apply(objects, patch, namespace, budget)


VERBATIM = Verbatim()


class Memory:
    """What a reader has parsed and checked. Readers of one tree and one set of fields share it."""

    def __init__(self) -> None:
        self.kustomizations: dict[str, Resource] = {}
        self.files: dict[tuple[str, str], str] = {}  # By the folder and the entry.
        # A file that is listed twice gives two sets of objects, so the key has a count.
        self.objects: dict[tuple[str, int], list[Resource]] = {}
        self.patches: dict[tuple[Resource, Path], tuple[list[engine.Patch], list[str]]] = {}


class KustomizationReader:
    """Raises InputError for a field that is not in `fields`, rather than give other objects.

    A field in `late_fields` is refused only once the `patches` beside it have been applied.
    """

    def __init__(
        self,
        tree: Tree,
        fields: Collection[str],
        late_fields: Collection[str] = (),
        reading: Verbatim = VERBATIM,
        memory: Memory | None = None,
    ) -> None:
        self._tree, self._fields, self._late_fields = tree, fields, late_fields
        self._reading, self._memory = reading, memory or Memory()
        self._times_read: Counter[str] = Counter()
        self.paths: list[str] = []  # Of the kustomizations and manifests.
        self.empty_files: list[str] = []
        self.applied: list[Field] = []  # The patches, in order.
        self.unmatched: list[Finding] = []  # Targets that select nothing, which kustomize allows.
        self.renamed: list[Resource] = []  # As they were before a patch renamed them.

    def read(self, folder: str) -> list[Resource]:
        return finished(self.add(folder, []), self.renamed)

    def add(self, folder: str, objects: list[Resource]) -> list[Resource]:
        """Returns `objects` with those of the folder. Only a Component can patch the former."""
        path = kustomization_in(self._tree, folder) or folder
        if any(dig(value, "kind") == "Component" for value, _ in self._tree.read(path)):
            return self._read(folder, objects, ())
        return objects + self._read(folder, [], ())

    def read_file(self, path: str) -> list[Resource]:
        self.paths.append(path)
        self._times_read[path] += 1
        if (key := (path, self._times_read[path])) not in self._memory.objects:
            self._memory.objects[key] = objects_in(self._tree, path)
        if not (objects := self._memory.objects[key]):
            self.empty_files.append(path)
        return [self._reading.manifest(item) for item in objects if not is_a(item, TEMPLATE)]

    def _read(
        self, folder: str, inherited: list[Resource], above: tuple[str, ...]
    ) -> list[Resource]:
        """Works in kustomize's order. A Component's patches also see the `inherited` objects."""
        kustomization = self._load(folder)
        above = (*above, self._tree.real(folder))
        objects = list(inherited)
        for entry in kustomization.at("resources"):
            if (key := (folder, entry.text)) in self._memory.files:
                objects += self.read_file(self._memory.files[key])
            elif self._tree.is_folder(os.path.join(folder, entry.text)):
                objects += self._read(self._subfolder(folder, entry, above), [], above)
            else:
                self._memory.files[key] = self._file(folder, entry)
                objects += self.read_file(self._memory.files[key])
        for entry in kustomization.at("components"):
            objects = self._read(self._subfolder(folder, entry, above), objects, above)
        objects = self._patch(objects, kustomization.at("patches"), folder)
        if late := [field for field in kustomization.at() if field.key in self._late_fields]:
            raise InputError(*map(self._unsupported, late))
        if namespace := kustomization.at("namespace"):
            objects = namespaces.move(objects, namespace.text, namespace.cause())
        return self._patch(objects, kustomization.at("patchesJson6902"), folder)

    def _patch(self, objects: list[Resource], entries: Field, folder: str) -> list[Resource]:
        for entry in entries:
            before, budget = objects, CopyBudget("`copy` operations")
            try:
                for patch in self._parse(entry, folder):
                    objects = self._reading.patched(objects, patch, budget=budget)
            except InputError as error:
                if not all(map(is_unmatched_target, error.findings)):
                    raise
                self.unmatched += error.findings
            self.applied.append(entry)
            names = {item.original: item.name for item in objects}
            self.renamed += (old for old in before if names.get(old.original, old.name) != old.name)
        return objects

    def _parse(self, entry: Field, folder: str) -> list[engine.Patch]:
        """kustomize skips a document that holds nothing, and refuses only a blank `patch`."""

        def read_patch(path: Field) -> list[Parsed]:
            if not (documents := self._tree.read(file := self._file(folder, path))):
                empty_files.append(file)
            return documents

        text = entry["patch"].value
        if isinstance(text, str) and not (text.strip() or entry["path"]):
            raise engine.empty(entry)
        filled, key = self._reading.entry(entry), (entry.resource, entry.path)
        known = self._memory.patches if filled.resource is entry.resource else {}
        if key not in known:
            empty_files: list[str] = []
            parsed = engine.parse(filled, read_patch)
            known[key] = [one for one in parsed if one.body not in (None, {}, [])], empty_files
        self.empty_files += known[key][1]
        return known[key][0]

    def _load(self, folder: str) -> Resource:
        path = kustomization_in(self._tree, folder) or folder
        self.paths.append(path)
        if path not in self._memory.kustomizations:
            self._memory.kustomizations[path] = self._checked(path)
        if is_empty(kustomization := self._memory.kustomizations[path]):
            self.empty_files.append(path)
        return kustomization

    def _checked(self, path: str) -> Resource:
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


def finished(objects: list[Resource], renamed: list[Resource]) -> list[Resource]:
    """Takes kustomize's last steps: it updates references, and drops local config."""
    if renamed:
        from krmfn.kube import renames

        objects = renames.followed(objects, renamed)
    return [item for item in objects if not krm_annotations.is_local(item)]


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
