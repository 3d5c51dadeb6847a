"""A template: a kustomize Component or a folder of manifests, with its tiers and add-ons."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

from krmfn.core import rules
from krmfn.core.data import Data, show
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place
from krmfn.core.suggest import did_you_mean
from krmfn.files.manifests import manifests_below
from krmfn.files.tree import Tree
from krmfn.kube.namespaces import RBAC, Move
from krmfn.kube.patches import engine
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy import kept, layout, unread
from krmfn.tenancy.request import NamespaceRequest
from krmfn.tenancy.templates.kustomization import VERBATIM, Verbatim, finished
from krmfn.tenancy.templates.part import Draft, Part, addons_in, definition_in

GUARDS = {"ResourceQuota": "v1", "LimitRange": "v1", "NetworkPolicy": "networking.k8s.io/v1"}
# With their apiVersions: the kinds that krmfn manages in every member's namespace.
MANAGED_KINDS = {"Namespace": "v1", **GUARDS, "Role": f"{RBAC}/v1", "RoleBinding": f"{RBAC}/v1"}
_CHOICES_KEPT = 256


class Template:
    """Parsed once, and shared by all its members. Raises InputError if it cannot be read."""

    def __init__(self, name: str, folder: str, tree: Tree, addons_of: str = "") -> None:
        """`addons_of` is the folder of another template, whose add-ons it has."""
        self.name, self._addons_of = name, addons_of or folder
        self._folder, self._tree = folder, tree
        self._base = Part(tree, folder)
        self._addons: dict[str, Part] = {}
        self._tiers: dict[str, list[engine.Patch]] = {}
        self._unlisted: dict[Part, list[Finding]] = {}
        # By the add-ons, what is the same for all members that have them.
        self.constant = lru_cache(_CHOICES_KEPT)(self._constant)
        self._constant_move = lru_cache(_CHOICES_KEPT)(self._plan_move)
        self._schema = lru_cache(_CHOICES_KEPT)(self.parameters)
        self.objects = self._base.unfilled if self.has_placeholders else self.constant(())

    @property
    def has_placeholders(self) -> bool:
        """If so, `objects` has them as they are written, and no patch applied."""
        return self._base.placeholder is not None

    @cached_property
    def addons(self) -> dict[str, str]:
        """The folder of each add-on, by its name."""
        return addons_in(self._tree, self._addons_of)

    @cached_property
    def tiers(self) -> dict[str, str]:
        """The file of each tier, by its name."""
        return {_stem(path): path for path in self._tier_paths}

    def parameters(self, addons: Iterable[str] = ()) -> Data:
        """Returns the JSON Schema of a Member's `params`, if it has these add-ons.

        Those of other add-ons are known too, because a Member's namespaces share its `params`.
        """
        from krmfn.config import parameter_schema, parameters

        own = self._base.schemas
        chosen = [schema for name in addons for schema in self._addon(name).schemas[len(own) :]]
        others = (parameter_schema.properties(schema) for schema in self.addon_parameters.values())
        return parameters.combined([*own, *chosen], (name for names in others for name in names))

    @cached_property
    def addon_parameters(self) -> dict[str, Data]:
        """The schema of each add-on that has a template.yaml of its own, and can be read."""
        found = {}
        for name, folder in self.addons.items():
            with suppress(InputError):  # Whoever chooses it is told.
                if definition_in(self._tree, folder):
                    found[name] = self._addon(name).schemas[-1]
        return found

    def for_request(self, request: NamespaceRequest) -> list[Resource]:
        """Returns the objects in the request's namespace, with its add-ons and its tier."""
        spec, namespace = request.spec, request.namespace
        given, filling = spec.mapping, VERBATIM
        addons = self._chosen_addons(spec["addons"]) if given.get("addons") else ()
        parts = self._parts(addons)
        if given.get("params") or any(part.schemas for part in parts):
            from krmfn.tenancy.templates.filling import Filling

            filling = Filling(request, self._schema(addons), self.name)
        if all(part.placeholder is None for part in parts):
            move = self._constant_move(addons)
        else:
            move = Move(self._composed(parts, filling), is_template=True)
        objects = move.to(namespace.text, namespace.cause())
        for patch in self._tier(spec["tier"]) if given.get("tier") else ():
            reading = filling if self._base.schemas else VERBATIM
            objects = reading.patched(objects, patch, namespace.text)
        return objects

    def possible_objects(self) -> list[Resource]:
        """Returns its own objects and those of its add-ons, with the placeholders unfilled."""
        objects = list(self.objects)
        for name in self.addons:
            with suppress(InputError):  # Whoever chooses it is told.
                part = self._addon(name)
                objects += part.unfilled if part.schemas else self.constant((name,))
        return objects

    def warnings(self, tier: str = "", addons: Sequence[str] = ()) -> list[Finding]:
        """Reports the files that are empty or not read, for a member with these choices."""
        parts = [self._base, *(self._addons[name] for name in addons if name in self._addons)]
        return self._warnings(parts, [self.tiers[tier]] if self._tiers.get(tier) == [] else [])

    def all_findings(self) -> list[Finding]:
        """Also covers the tiers and add-ons that no member has chosen. Raises InputError."""
        errors: list[Finding] = []
        for name in self.addons:
            try:
                if self._addon(name).placeholder is None and not self.has_placeholders:
                    self.constant((name,))
            except InputError as error:
                errors += error.findings
        empty_tiers = [path for name, path in self.tiers.items() if not self._read_tier(name)]
        return errors + self._warnings([self._base, *self._addons.values()], empty_tiers)

    def _constant(self, addons: tuple[str, ...]) -> list[Resource]:
        """Returns the objects before they move, for parts that have no placeholders."""
        return self._composed(self._parts(addons), VERBATIM)

    def _plan_move(self, addons: tuple[str, ...]) -> Move:
        return Move(self.constant(addons), is_template=True)

    def _warnings(self, parts: list[Part], empty_tiers: list[str]) -> list[Finding]:
        paths = [path for part in parts for path in part.empty_files] + empty_tiers
        findings = [empty_file_warning(self._tree.label(path)) for path in paths]
        for part in parts[1:]:
            if part not in self._unlisted:
                self._unlisted[part] = part.unlisted(GUARDS)
            findings += self._unlisted[part]
        return findings + self._unread

    def _parts(self, addons: Iterable[str]) -> list[Part]:
        return [self._base, *map(self._addon, addons)]

    def _addon(self, name: str) -> Part:
        if name not in self._addons:
            self._addons[name] = Part(self._tree, self.addons[name], self._base)
        return self._addons[name]

    def _chosen_addons(self, names: Field) -> tuple[str, ...]:
        findings, seen = [], set()
        for name in names:
            if name.text not in self.addons:
                findings.append(self._lacks("add-on", name, self.addons))
            elif name.text in seen:
                message = f"the add-on {name.text} is listed twice"
                findings.append(name.breaks(rules.INVALID_CONFIG, message, "list it once"))
            seen.add(name.text)
        if findings:
            raise InputError(*findings, *self._unread)
        return tuple(names.texts)

    def _tier(self, choice: Field) -> list[engine.Patch]:
        if choice.text not in self.tiers:
            raise InputError(self._lacks("tier", choice, self.tiers), *self._unread)
        return self._read_tier(choice.text)

    def _read_tier(self, name: str) -> list[engine.Patch]:
        if name not in self._tiers:
            patches = [engine.Patch(*document) for document in self._tree.read(self.tiers[name])]
            for patch in patches if self._base.schemas else ():
                self._base.survey().patched([], patch)
            self._tiers[name] = patches
        return self._tiers[name]

    def _lacks(self, what: str, choice: Field, known: Iterable[str]) -> Finding:
        message = f"the template {self.name} has no {what} {show(choice.text)}"
        message += did_you_mean(choice.text, known)
        fix = f"choose one of {', '.join(known)}" if known else ""
        return choice.breaks(rules.TEMPLATE_LACKS_PART, message, fix)

    def _composed(self, parts: list[Part], filling: Verbatim) -> list[Resource]:
        draft = Draft()
        for part in parts:
            part.add_to(draft, VERBATIM if part.placeholder is None else filling)
        objects = finished(draft.objects, draft.renamed)
        if findings := list(kept.misplaced(objects)):
            raise InputError(*findings)
        return self._with_namespace_first(objects)

    @cached_property
    def _unread(self) -> list[Finding]:
        findings = unread.below(self._tree, self._folder) + self._base.unlisted(GUARDS)
        findings += self._base.unclear_addons()
        for path in self._tier_paths:
            if (chosen := self.tiers[_stem(path)]) != path:
                message = f"this file is not read: its tier is in {self._tree.label(chosen)}"
                findings.append(rules.FILE_NOT_READ.found(message, Place(self._tree.label(path))))
        return findings

    @cached_property
    def _tier_paths(self) -> list[str]:
        folder = os.path.join(self._folder, layout.TIERS)
        return manifests_below(self._tree, folder) if self._tree.is_folder(folder) else []

    def _with_namespace_first(self, objects: list[Resource]) -> list[Resource]:
        namespaces = [item for item in objects if item.is_a("Namespace")]
        if len(namespaces) != 1:
            message = f"the template {self.name} has {len(namespaces)} Namespace objects"
            place = namespaces[1].place() if namespaces else Place(self._tree.label(self._folder))
            error = rules.INVALID_TEMPLATE.found(message, place, "give it exactly one")
            raise InputError(error, *self.warnings())
        return namespaces + [item for item in objects if item is not namespaces[0]]


def empty_file_warning(file: str) -> Finding:
    message = "this file of a template is empty, so members get nothing from it"
    return rules.EMPTY_TEMPLATE_FILE.found(message, Place(file))


def _stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]
