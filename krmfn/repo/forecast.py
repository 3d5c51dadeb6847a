"""Follows a kustomization with krmfn's own patch engine.

That finds the patches which kustomize skips or bends in silence. It also gives the quota of a
folder that no change reaches, without running kustomize.
"""

import os

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.kube import krm_annotations, namespaces, stream
from krmfn.kube.patches import engine
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy.files import Files, Parsed, is_inside, kustomization_in, objects_in

_FOLLOWED = (
    "apiVersion",
    "kind",
    "metadata",
    "resources",
    "components",
    "namespace",
    "patches",
    "patchesJson6902",
)
# kustomize applies these after a kustomization's own `patches`.
_LATER = (
    "namePrefix",
    "nameSuffix",
    "labels",
    "commonLabels",
    "commonAnnotations",
    "images",
    "replicas",
    "replacements",
    "transformers",
    "validators",
    "sortOptions",
    "buildMetadata",
)


class Forecast:
    """For a folder that has passed its Survey. `objects` is right only if `is_exact`."""

    def __init__(self, folder: str, files: Files) -> None:
        self.is_exact = True
        self.findings: list[Finding] = []
        self.unsure: list[Field] = []  # Entries of `patches` whose input is not known.
        self._files, self._home = files, files.real(folder)
        self.objects = [
            item for item in self._follow(folder, [], ()) if not krm_annotations.is_local(item)
        ]

    def _follow(
        self, folder: str, so_far: list[Resource], above: tuple[str, ...]
    ) -> list[Resource]:
        path, real = kustomization_in(self._files, folder), self._files.real(folder)
        if path is None or real in above:
            self.is_exact = False
            return so_far
        kustomization, above = stream.as_resource(*self._files.read(path)[0]), (*above, real)
        others = kustomization.data.keys() - _FOLLOWED
        objects = list(so_far)
        for entry in kustomization.at("resources"):
            inner = os.path.normpath(os.path.join(folder, entry.text))
            objects += (
                objects_in(self._files, inner)
                if self._files.is_file(inner)
                else self._follow(inner, [], above)
            )
        self.is_exact &= not others - set(_LATER)
        for entry in kustomization.at("components"):
            objects = self._follow(
                os.path.normpath(os.path.join(folder, entry.text)), objects, above
            )
        objects = self._patched(objects, kustomization.at("patches"), folder)
        self.is_exact &= not others
        if namespace := kustomization.at("namespace"):
            try:
                objects = namespaces.move(objects, namespace.text, namespace.cause())
            except InputError:
                self.is_exact = False
        return self._patched(objects, kustomization.at("patchesJson6902"), folder)

    def _patched(self, objects: list[Resource], entries: Field, folder: str) -> list[Resource]:
        def read_file(path: Field) -> list[Parsed]:
            file = os.path.normpath(os.path.join(folder, path.text))
            is_local = self._files.is_file(file) and is_inside(
                self._files.real(file), self._files.real(folder)
            )
            return self._files.read(file) if is_local else []

        # A shared template may well have patches for objects that only some members bring.
        is_own = is_inside(self._files.real(folder), self._home)
        for entry in entries:
            objects, faults = engine.apply_all(objects, [entry], read_file=read_file)
            for fault in faults:
                is_idle = fault.rule is rules.NO_MATCH and "target" in fault.field
                is_unreadable = fault.rule.id.startswith("yaml-") or fault.rule is rules.INPUT_LIMIT
                is_bent = is_unreadable or fault.message.startswith("cannot replace")
                if is_own and self.is_exact and (is_idle or is_bent):
                    self.findings.append(fault)
                elif is_own and is_idle:
                    self.unsure.append(entry)
                self.is_exact &= is_idle
        return objects
