"""Scans a member's kustomization for what is unsafe, before kustomize runs on it."""

import os
import re

from krmfn.config import kinds
from krmfn.core import rules
from krmfn.core.data import dig, dig_map, show
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place
from krmfn.files.manifests import kustomization_in, objects_in
from krmfn.files.tree import Tree, is_inside
from krmfn.kube import krm_annotations, stream
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy import unread
from krmfn.tenancy.templates import template
from krmfn.tenancy.templates.kustomization import is_empty
from krmfn.yaml import reader
from krmfn.yaml.source import Source

_INCLUDES = ("resources", "bases", "components")
_PLUGINS = ("generators", "transformers", "validators")
_FILES = ("path", "paths", "files", "envs", "env", "crds", "configurations")
_FILE_KEYS = {*_FILES, "patchesstrategicmerge", *_INCLUDES, *_PLUGINS}


class Scan:
    """Raises InputError for anything remote, outside the repo, or a function other than krmfn."""

    def __init__(self, tree: Tree, folder: str, root: str | None) -> None:
        self._tree = tree
        self.calls_krmfn = False
        self.templates: dict[str, Field] = {}  # The folders outside the member's that it includes.
        self.kustomizations: list[Resource] = []
        self.sources: list[Resource] = []
        self._folder = tree.real(folder)
        self._root = None if root is None else tree.real(root)
        self.inputs: set[str] = set()  # The real path of each folder and file that it includes.
        self.warnings: list[Finding] = []
        self._findings: list[Finding] = []
        self.kustomization = self._visit(folder)
        if self._findings:
            raise InputError(*self._findings)

    def _visit(self, folder: str) -> Resource:
        self.inputs.add(self._tree.real(folder))
        path = kustomization_in(self._tree, folder) or folder
        if self._root and not self._is_in(path, self._root):
            message = "this is a link out of the repo"
            raise InputError(rules.OUTSIDE_REPO.found(message, Place(path)))
        documents = self._tree.read(path)
        if len(documents) != 1:
            message = f"a kustomization is one document, not {len(documents)}"
            raise InputError(rules.KUSTOMIZE_FAILED.found(message, Place(path)))
        kustomization = stream.as_resource(*documents[0])
        self.kustomizations.append(kustomization)
        self._refuse_urls(kustomization.at())
        if is_empty(kustomization):
            self._warn_empty(path)
        for patch in sorted(krm_annotations.patch_files([kustomization])):
            is_local = self._tree.is_file(patch) and self._is_in(patch, self._tree.real(folder))
            if is_local and unread.is_empty(self._tree, patch):
                self._warn_empty(patch)
        # kustomize reads its own field names in any case.
        for field in kustomization.at():
            for entry in field if field.key.lower() in _INCLUDES else ():
                self._include(folder, entry)
            for entry in field if field.key.lower() in _PLUGINS else ():
                self._plugin(folder, entry)
        return kustomization

    def _refuse_urls(self, field: Field) -> None:
        """kustomize fetches a URL wherever it takes a file."""
        if re.match(r"(?i)(?:[^=\s]*=)?https?://\S*$", field.text) and _names_file(field):
            self._outside(field, f"{show(field.text)} is remote")
        for child in field:
            self._refuse_urls(child)

    def _include(self, folder: str, entry: Field) -> None:
        path, tree = os.path.normpath(written := os.path.join(folder, entry.text)), self._tree
        if tree.real(path) != tree.real(written):  # `..` leads up from where a link points.
            path = os.path.relpath(tree.real(written), tree.real("."))
        if re.search(r"://|^git(@|::|hub\.com[/:])|^[\w.-]+@|\?", entry.text, re.IGNORECASE):
            if not entry.text.lower().startswith("http"):
                self._outside(entry, f"{show(entry.text)} is remote")
        elif not (entry.text and os.path.exists(self._tree.on_disk(path))):
            message = f"there is no file or folder {show(entry.value)}"
            self._findings.append(entry.breaks(rules.KUSTOMIZE_FAILED, message, "correct the path"))
        elif self._root and not self._is_in(path, self._root):
            self._outside(entry, f"{entry.text} is outside the repo")
        elif self._tree.is_file(path):
            self.inputs.add(self._tree.real(path))
            self.sources += (objects := objects_in(self._tree, path))
            if not objects:
                self._warn_empty(path)
        elif self._tree.real(path) not in self.inputs and kustomization_in(self._tree, path):
            if self._is_in(folder, self._folder) and not self._is_in(path, self._folder):
                self.templates[path] = entry
            self._visit(path)

    def _plugin(self, folder: str, entry: Field) -> None:
        path = os.path.join(folder, entry.text)
        if re.search(r"kind\W*:", entry.text) and entry.spot:
            configs = stream.read(entry.spot.embedded())
        elif self._tree.is_file(path) and self._is_in(path, self._tree.real(folder)):
            configs = objects_in(self._tree, os.path.normpath(path))
        else:
            # A folder would be built first, and could turn into any config.
            message = f"{show(entry.value)} is not a file with a function config"
            self._findings.append(entry.breaks(rules.FUNCTION_IN_MEMBER, message, "name the file"))
            return
        for config in configs:
            self._refuse_urls(config.at())
            self.calls_krmfn |= krm_annotations.is_krmfn_kind(config)
            if not _is_allowed_plugin(config):
                message = f"{config.ref} runs something other than the local krmfn"
                fix = "call krmfn through the plugin directory, or with `exec: {path: krmfn}`"
                error = config.at("kind").breaks(rules.FUNCTION_IN_MEMBER, message, fix)
                self._findings.append(error)

    def _is_in(self, path: str, real_folder: str) -> bool:
        return is_inside(self._tree.real(path), real_folder)

    def _warn_empty(self, path: str) -> None:
        """In its own folder, a member may comment a manifest out on purpose."""
        if not self._is_in(path, self._folder):
            self.warnings.append(template.empty_file_warning(path))

    def _outside(self, field: Field, message: str) -> None:
        self._findings.append(field.breaks(rules.OUTSIDE_REPO, message))


def _names_file(field: Field) -> bool:
    keys = {str(step).lower() for step in field.path}
    return bool(keys & _FILE_KEYS) and not keys & {"metadata", "spec"}


def _is_allowed_plugin(config: Resource) -> bool:
    annotations = config.annotations
    # These are older ways to name a function, which kustomize still follows.
    if "config.kubernetes.io/container" in annotations or config.at("metadata", "configFn"):
        return False
    functions = [annotations[key] for key in krm_annotations.FUNCTION if key in annotations]
    if config.api_version == "builtin" and not functions:
        return True
    return krm_annotations.is_krmfn_kind(config) and all(map(_is_plain_krmfn, functions))


def _is_plain_krmfn(function: object) -> bool:
    documents = reader.read(Source(str(function), "the function annotation", None))
    value = documents[0].value if len(documents) == 1 else None
    return (
        dig_map(value).keys() == {"exec"}
        and dig_map(value, "exec").keys() <= {"path", "args"}
        and dig(value, "exec", "path") == "krmfn"
        and dig(value, "exec", "args") in (None, [], *([mode] for mode in kinds.MODES))
    )
