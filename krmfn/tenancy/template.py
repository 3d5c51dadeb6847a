"""A template: a kustomize Component, or a folder of manifests."""

import os
from functools import cached_property

from krmfn.core import rules
from krmfn.core.data import show
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place
from krmfn.core.suggest import did_you_mean
from krmfn.files.manifests import kustomization_in, manifests_below
from krmfn.files.tree import Tree
from krmfn.kube import krm_annotations
from krmfn.kube.namespaces import RBAC
from krmfn.kube.patches import engine
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy import unread
from krmfn.tenancy.kustomization import TEMPLATE_FIELDS, KustomizationReader

TIERS = "tiers"
GUARDS = {"ResourceQuota": "v1", "LimitRange": "v1", "NetworkPolicy": "networking.k8s.io/v1"}
# With their apiVersions: the kinds that krmfn manages in every member's namespace.
MANAGED_KINDS = {"Namespace": "v1", **GUARDS, "Role": f"{RBAC}/v1", "RoleBinding": f"{RBAC}/v1"}


class Template:
    """Parsed once, and shared by all its members. Raises InputError if it cannot be read."""

    def __init__(self, name: str, folder: str, tree: Tree) -> None:
        self.name = name
        self._folder, self._tree = folder, tree
        self._tiers: dict[str, list[engine.Patch]] = {}
        self._reader = KustomizationReader(tree, TEMPLATE_FIELDS)
        self.objects = self._with_namespace_first(self._read())

    def tier(self, choice: Field) -> list[engine.Patch]:
        """Returns the patches of a tier. Raises InputError if there is none of that name."""
        if choice.text not in self._tiers:
            known = self._tier_files
            if choice.text not in known:
                message = f"the template {self.name} has no tier {show(choice.text)}"
                message += did_you_mean(choice.text, known)
                fix = f"choose one of {', '.join(known)}" if known else ""
                error = choice.breaks(rules.TEMPLATE_LACKS_PART, message, fix)
                raise InputError(error, *self._unread)
            documents = self._tree.read(known[choice.text])
            self._tiers[choice.text] = [engine.Patch(body, spot) for body, spot in documents]
        return self._tiers[choice.text]

    def warnings(self, tier: str) -> list[Finding]:
        """Reports the files that are empty or not read, for a member with this tier."""
        return self._warnings([self._tier_files[tier]] if self._tiers.get(tier) == [] else [])

    def all_warnings(self) -> list[Finding]:
        """Also covers the tiers that no member has chosen. Raises InputError."""
        empty_tiers = [path for path in self._tier_files.values() if not self._tree.read(path)]
        return self._warnings(empty_tiers)

    def _warnings(self, empty_tiers: list[str]) -> list[Finding]:
        paths = (*self._reader.empty_files, *empty_tiers)
        return [*(empty_file_warning(self._tree.label(path)) for path in paths), *self._unread]

    def _read(self) -> list[Resource]:
        if kustomization_in(self._tree, self._folder):
            objects = self._reader.read(self._folder)
            if self._reader.unmatched:
                raise InputError(*self._reader.unmatched)
            return objects
        tiers = os.path.join(self._folder, TIERS)
        paths = manifests_below(self._tree, self._folder, skip=lambda folder: folder == tiers)
        objects = [item for path in paths for item in self._reader.read_file(path)]
        return [item for item in objects if not krm_annotations.is_local(item)]

    @cached_property
    def _unread(self) -> list[Finding]:
        findings = unread.below(self._tree, self._folder)
        if kustomization_in(self._tree, self._folder):
            findings += unread.unlisted(self._tree, self._folder, GUARDS)
        for path in self._tier_paths:
            if (chosen := self._tier_files[_stem(path)]) != path:
                message = f"this file is not read: its tier is in {self._tree.label(chosen)}"
                findings.append(rules.FILE_NOT_READ.found(message, Place(self._tree.label(path))))
        return findings

    @cached_property
    def _tier_paths(self) -> list[str]:
        folder = os.path.join(self._folder, TIERS)
        return manifests_below(self._tree, folder) if self._tree.is_folder(folder) else []

    @cached_property
    def _tier_files(self) -> dict[str, str]:
        return {_stem(path): path for path in self._tier_paths}

    def _with_namespace_first(self, objects: list[Resource]) -> list[Resource]:
        namespaces = [item for item in objects if item.is_a("Namespace")]
        if len(namespaces) != 1:
            message = f"the template {self.name} has {len(namespaces)} Namespace objects"
            place = namespaces[1].place() if namespaces else Place(self._tree.label(self._folder))
            error = rules.INVALID_TEMPLATE.found(message, place, "give it exactly one")
            raise InputError(error, *self.warnings(""))
        return namespaces + [item for item in objects if item is not namespaces[0]]


def empty_file_warning(file: str) -> Finding:
    message = "this file of a template is empty, so members get nothing from it"
    return rules.EMPTY_TEMPLATE_FILE.found(message, Place(file))


def _stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]
