"""One folder of a template: its own, or an add-on's."""

import os
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from krmfn.config import kinds, schemas
from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place
from krmfn.files.manifests import is_manifest, kustomization_in, manifests_below
from krmfn.files.tree import Tree
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy import unread
from krmfn.tenancy.layout import ADDONS, TEMPLATE_FILE, TIERS
from krmfn.tenancy.templates.kustomization import (
    TEMPLATE_FIELDS,
    KustomizationReader,
    Memory,
    Verbatim,
)

if TYPE_CHECKING:
    from krmfn.tenancy.templates.placeholders import Survey


class Draft:
    """What some parts have made so far."""

    def __init__(self) -> None:
        self.objects: list[Resource] = []
        self.renamed: list[Resource] = []
        self.paths: set[str] = set()

    def has(self, path: str) -> bool:
        return os.path.normpath(path) in self.paths


class Part:
    """A kustomization, or a folder of manifests. Raises InputError if it cannot be read."""

    def __init__(self, tree: Tree, folder: str, base: "Part | None" = None) -> None:
        self.tree, self.folder = tree, folder
        self._memory = Memory()  # With placeholders, it is read again for each namespace.
        definition = definition_in(tree, folder)
        # The schemas of the parameters that it can use. With none, it has no placeholders.
        self.schemas: list[Data] = list(base.schemas) if base else []
        self.schemas += [_schema(definition)] if definition else []
        self.is_plain = not kustomization_in(tree, folder)
        self._skipped = [TIERS, *self._optional_folders()] if self.is_plain and not base else []
        self._refuse_misplaced_definition()
        self.empty_files: list[str] = []  # Known once it has been read.
        self.placeholder: Field | None = None  # The first.
        self.unfilled: list[Resource] = []  # And unpatched. Only if it can have placeholders.
        if self.schemas:
            self.add_to(draft := Draft(), survey := self.survey())
            self.unfilled, self.placeholder = draft.objects, survey.first

    def survey(self) -> "Survey":
        from krmfn.config.parameters import combined
        from krmfn.tenancy.templates.placeholders import Survey

        return Survey(combined(self.schemas))

    def add_to(self, draft: Draft, reading: Verbatim) -> None:
        """What the draft has from an earlier part is not added again."""
        tree, folder = self.tree, self.folder
        reader = KustomizationReader(tree, TEMPLATE_FIELDS, reading=reading, memory=self._memory)
        if self.is_plain:
            for path in self._manifests:
                draft.objects += [] if draft.has(path) else reader.read_file(path)
        elif not draft.has(kustomization_in(tree, folder) or ""):
            draft.objects = reader.add(folder, draft.objects)
        if reader.unmatched:
            raise InputError(*reader.unmatched)
        if not (self.schemas or self.is_plain):
            fix = f"declare the parameters in {tree.label(os.path.join(folder, TEMPLATE_FILE))}"
            refuse_placeholders(tree, reader.paths[1:], fix)
        draft.paths.update(map(os.path.normpath, reader.paths))
        draft.renamed += reader.renamed
        self.empty_files = reader.empty_files

    def unlisted(self, kinds: Container[str]) -> list[Finding]:
        return [] if self.is_plain else unread.unlisted(self.tree, self.folder, kinds)

    def unclear_addons(self) -> Iterator[Finding]:
        """Warns where the template's author may expect the opposite of what members get."""
        tree, top = self.tree, os.path.join(self.folder, ADDONS)
        for name in tree.entries(top) if self.is_plain and tree.is_folder(top) else ():
            path, fix = os.path.join(top, name), ""
            if tree.is_file(path) and is_manifest(name) and self.schemas:
                message = "every member gets this file's objects: an add-on is a folder"
                fix = "move it into a folder of its own"
            elif self.schemas or not tree.is_folder(path) or definition_in(tree, path):
                continue
            elif kustomization_in(tree, path):
                message = f"this is an add-on, so only members that list {name} get its objects"
            else:
                message = "every member gets this folder's objects, whatever its `addons` are"
            yield rules.UNCLEAR_ADDON.found(message, Place(tree.label(path)), fix)

    @cached_property
    def _manifests(self) -> list[str]:
        skipped = {os.path.join(self.folder, name) for name in self._skipped}
        return manifests_below(self.tree, self.folder, skip=skipped.__contains__)

    def _refuse_misplaced_definition(self) -> None:
        """Otherwise the placeholders would be deployed as they are."""
        tree, wanted = self.tree, self.tree.label(os.path.join(self.folder, TEMPLATE_FILE))
        paths = unread.walk(tree, self.folder, deep=False)
        others = (path for path in paths if os.path.basename(path) != TEMPLATE_FILE)
        for path in (path for path in others if kinds.TEMPLATE in tree.head(path)):
            for item in unread.manifests_in(tree, path):
                if kinds.is_a(item, kinds.TEMPLATE) and not unread.is_aside(tree, path):
                    message, fix = "a Template is not read from this file", f"move it to {wanted}"
                    raise InputError(item.at().breaks(rules.INVALID_TEMPLATE, message, fix))

    def _optional_folders(self) -> list[str]:
        """Without a template.yaml, a plain folder in addons/ is one like any other."""
        tree = self.tree
        return [
            os.path.join(ADDONS, name)
            for name, folder in addons_in(tree, self.folder).items()
            if self.schemas or kustomization_in(tree, folder) or definition_in(tree, folder)
        ]


def addons_in(tree: Tree, template: str) -> dict[str, str]:
    """Returns the folder of each add-on, by its name."""
    top = os.path.join(template, ADDONS)
    names = tree.entries(top) if tree.is_folder(top) else []
    paths = {name: os.path.join(top, name) for name in names}
    return {name: path for name, path in paths.items() if tree.is_folder(path)}


def definition_in(tree: Tree, folder: str) -> Resource | None:
    """Returns the Template of a folder. A template.yaml may be an ordinary manifest too."""
    path = os.path.join(folder, TEMPLATE_FILE)
    # That includes a misspelt kind or version, which the schema then reports.
    definitions = [item for item in _krmfn_objects(tree, path) if item.kind not in kinds.KINDS]
    if len(definitions) > 1:
        message = "this is a second Template"
        raise InputError(definitions[1].at().breaks(rules.INVALID_TEMPLATE, message, "keep one"))
    return definitions[0] if definitions else None


def refuse_placeholders(tree: Tree, paths: Iterable[str], fix: str) -> None:
    """Raises InputError if a kustomization among `paths` has placeholders."""
    indexes = (path for path in paths if path.endswith(krm_annotations.KUSTOMIZATION_FILES))
    for folder in map(os.path.dirname, indexes):
        above, template = os.path.dirname(folder), None
        if os.path.basename(above) == ADDONS and definition_in(tree, os.path.dirname(above)):
            template = Part(tree, os.path.dirname(above))
        if not (template or definition_in(tree, folder)):
            continue
        if (field := Part(tree, folder, template).placeholder) is not None:
            message = "this placeholder would be deployed as it is"
            place = field.resource.place(*field.path)
            raise InputError(rules.INVALID_PLACEHOLDER.found(message, place, fix))


def _schema(definition: Resource) -> Data:
    from krmfn.config import parameter_schema

    if findings := schemas.check(definition):
        raise InputError(*findings)
    return parameter_schema.read(definition.at("spec", "params"))


def _krmfn_objects(tree: Tree, path: str) -> list[Resource]:
    if not (tree.is_file(path) and "krmfn" in tree.head(path)):
        return []
    objects = (Resource(value, spot) for value, spot in tree.read(path) if isinstance(value, dict))
    return list(filter(krm_annotations.is_krmfn_kind, objects))
