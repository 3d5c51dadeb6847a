"""Reads a template: a kustomize Component, or a plain folder of manifests."""

import os
from functools import cached_property

from krmfn.config import schemas
from krmfn.config.kinds import API_VERSION
from krmfn.core import rules
from krmfn.core.data import show
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place
from krmfn.core.suggest import did_you_mean
from krmfn.kube import krm_annotations, stream
from krmfn.kube.checks.types import mistyped
from krmfn.kube.patches import engine
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy import unread
from krmfn.tenancy.files import Files, Parsed, kustomization_in, manifests_below, objects_in

TIERS = "tiers"
GUARDS = ("ResourceQuota", "LimitRange", "NetworkPolicy")

_LISTS = ("resources", "components", "patches")
_HEAD = ("apiVersion", "kind", "metadata")
_READ = (*_HEAD, *_LISTS)


class Template:
    """Parsed once, and shared by all its members."""

    def __init__(self, name: str, folder: str, files: Files) -> None:
        self.name = name
        self._folder, self._files = folder, files
        self._tiers: dict[str, list[engine.Patch]] = {}
        self._empty: list[str] = []
        if kustomization_in(files, folder):
            found = self._kustomized(folder, [], ())
        else:
            tiers = os.path.join(folder, TIERS, "")
            paths = (path for path in manifests_below(files, folder) if not path.startswith(tiers))
            found = [item for path in paths for item in self._objects_in(path)]
        self.objects = self._checked([item for item in found if not krm_annotations.is_local(item)])

    def tier(self, choice: Field) -> list[engine.Patch]:
        if choice.text not in self._tiers:
            known = self._tier_files
            if choice.text not in known:
                message = f"the template {self.name} has no tier {show(choice.text)}"
                message += did_you_mean(choice.text, known)
                fix = f"choose one of {', '.join(known)}" if known else ""
                raise InputError(
                    choice.breaks(rules.TEMPLATE_LACKS_PART, message, fix), *self._unread
                )
            documents = self._files.read(known[choice.text])
            self._tiers[choice.text] = [engine.Patch(body, spot) for body, spot in documents]
        return self._tiers[choice.text]

    def warnings(self, tier: str) -> list[Finding]:
        """Of the files that give nothing to a member with this tier."""
        is_idle = self._tiers.get(tier) == []
        return self._emptied([*self._empty, *([self._tier_files[tier]] if is_idle else [])])

    def all_warnings(self) -> list[Finding]:
        """Also of the tiers that no member has chosen. Raises InputError."""
        idle = [path for path in self._tier_files.values() if not self._files.read(path)]
        return self._emptied([*self._empty, *idle])

    def _emptied(self, paths: list[str]) -> list[Finding]:
        return [*(emptied(self._files.label(path)) for path in paths), *self._unread]

    @cached_property
    def _unread(self) -> list[Finding]:
        findings = unread.below(self._files, self._folder)
        if kustomization_in(self._files, self._folder):
            findings += unread.unlisted(self._files, self._folder, GUARDS)
        for path in self._tier_paths:
            if (chosen := self._tier_files[_stem(path)]) != path:
                message = f"this file is not read: its tier is in {self._files.label(chosen)}"
                findings.append(rules.FILE_NOT_READ.found(message, Place(self._files.label(path))))
        return findings

    @cached_property
    def _tier_paths(self) -> list[str]:
        folder = os.path.join(self._folder, TIERS)
        return manifests_below(self._files, folder) if self._files.is_folder(folder) else []

    @cached_property
    def _tier_files(self) -> dict[str, str]:
        return {_stem(path): path for path in self._tier_paths}

    def _objects_in(self, path: str) -> list[Resource]:
        objects = objects_in(self._files, path)
        self._empty += [] if objects else [path]
        return objects

    def _kustomized(
        self, folder: str, so_far: list[Resource], above: tuple[str, ...]
    ) -> list[Resource]:
        """In kustomize's order. A Component's patches also see what was gathered `so_far`."""
        kustomization = self._kustomization(folder)
        above = (*above, self._files.real(folder))
        objects = list(so_far)
        for entry in kustomization.at("resources"):
            if self._files.is_folder(os.path.join(folder, entry.text)):
                objects += self._kustomized(self._subfolder(folder, entry, above), [], above)
            else:
                objects += self._objects_in(self._file(folder, entry))
        for entry in kustomization.at("components"):
            objects = self._kustomized(self._subfolder(folder, entry, above), objects, above)

        def read_patch(entry: Field) -> list[Parsed]:
            return self._files.read(self._file(folder, entry))

        objects, findings = engine.apply_all(
            objects, kustomization.at("patches"), read_file=read_patch
        )
        if findings:
            raise InputError(*findings)
        return objects

    def _kustomization(self, folder: str) -> Resource:
        path = kustomization_in(self._files, folder) or folder
        documents = self._files.read(path)
        if len(documents) != 1:
            message = f"a kustomization is one document, not {len(documents)}"
            raise InputError(
                rules.INVALID_TEMPLATE.found(message, Place(path), "list its resources")
            )
        kustomization = stream.as_resource(*documents[0])
        findings = []
        for field in kustomization.at():
            if field.key not in _READ:
                message = f'krmfn does not read "{field.key}" in a template'
                hint = did_you_mean(field.key, _READ)
                findings.append(field.breaks(rules.INVALID_TEMPLATE, message + hint))
            elif field.key in _LISTS and not isinstance(field.value, list | None):
                findings.append(field.breaks(rules.INVALID_TEMPLATE, *mistyped(field, "a list")))
        findings += _patch_faults(kustomization.at("patches"))
        if findings:
            raise InputError(*findings)
        self._empty += [path] * lists_nothing(kustomization)
        return kustomization

    def _file(self, folder: str, entry: Field) -> str:
        path = os.path.normpath(os.path.join(folder, entry.text))
        if not (entry.text and self._files.is_file(path)):
            hint = did_you_mean(entry.text, self._files.entries(folder))
            message = f"there is no file {show(entry.value)} in the template{hint}"
            fix = "name a file inside the template"
            raise InputError(entry.breaks(rules.INVALID_TEMPLATE, message, fix))
        if os.path.relpath(path, folder or ".").startswith(".."):
            message = f"{entry.text} is outside the template's folder, which kustomize refuses"
            raise InputError(entry.breaks(rules.INVALID_TEMPLATE, message, "move the file in"))
        return path

    def _subfolder(self, folder: str, entry: Field, above: tuple[str, ...]) -> str:
        path = os.path.normpath(os.path.join(folder, entry.text))
        if self._files.real(path) in above:
            message = f"{show(entry.value)} includes itself"
        elif not kustomization_in(self._files, path):
            message = f"{show(entry.value)} is not a folder with a kustomization"
        else:
            return path
        raise InputError(entry.breaks(rules.INVALID_TEMPLATE, message, "correct the path"))

    def _checked(self, objects: list[Resource]) -> list[Resource]:
        """With the Namespace first, so that the objects can be applied in order."""
        namespaces = [item for item in objects if item.is_a("Namespace")]
        if len(namespaces) != 1:
            message = f"the template {self.name} has {len(namespaces)} Namespace objects"
            place = namespaces[1].place() if namespaces else Place(self._folder)
            fault = rules.INVALID_TEMPLATE.found(message, place, "give it exactly one")
            raise InputError(fault, *self.warnings(""))
        return namespaces + [item for item in objects if item is not namespaces[0]]


def emptied(file: str) -> Finding:
    message = "this file of a template is empty, so members get nothing from it"
    return rules.EMPTY_TEMPLATE_FILE.found(message, Place(file))


def lists_nothing(kustomization: Resource) -> bool:
    return not any(field for field in kustomization.at() if field.key not in _HEAD)


def _stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def _patch_faults(patches: Field) -> list[Finding]:
    """Holds a template's patches to the schema of Patch, which lacks only `path`."""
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
    return [found._replace(resource=None, field=()) for found in schemas.check(config)]
