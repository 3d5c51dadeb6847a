"""Fetches every remote source that some files name. Nothing is run."""

import os
from collections.abc import Callable, Iterable

from krmfn.config import kinds
from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding
from krmfn.core.settings import Settings
from krmfn.files.manifests import manifests_below, read_files
from krmfn.files.tree import DiskTree
from krmfn.functions.pipeline import step_config
from krmfn.kcl.module import Module
from krmfn.kube.resource import Field, Resource
from krmfn.sources import resolver
from krmfn.sources.address import is_remote
from krmfn.tenancy import layout
from krmfn.tenancy.expand import is_member
from krmfn.tenancy.platform_repo import PlatformRepo


class Prefetch:
    """Continues after an error. A Member's template is fetched only if the Platform allows it."""

    def __init__(self, sources: Iterable[str], settings: Settings) -> None:
        self._tree, self._settings = DiskTree(), settings
        self.fetched: list[resolver.Fetched] = []
        self.findings: list[Finding] = []
        for source in sources:
            if is_remote(source):
                self._attempt(self._address, Field(Resource({}), (), source))
            elif os.path.exists(source):
                self._path(source)
            else:
                raise UsageError(f"there is no file or folder {source}")
        self.findings = [
            finding if finding.place else finding._replace(resource=None)
            for finding in self.findings
        ]

    def _path(self, path: str) -> None:
        files = manifests_below(self._tree, path) if os.path.isdir(path) else [path]
        items, errors = read_files(self._tree, map(os.path.normpath, files))
        self.findings += (error for error in errors if error.rule is not rules.NOT_AN_OBJECT)
        for item in items:
            self._config(item)

    def _config(self, item: Resource) -> None:
        spec = item.at("spec")
        if is_member(item):
            self._attempt(self._template, spec["template"])
        elif layout.is_members_file(self._tree, item.file):
            return
        elif kinds.is_a(item, "KCLRun"):
            self._attempt(self._module, spec)
        elif kinds.is_a(item, "Pipeline"):
            for step in spec["steps"]:
                self._config(step_config(step))
        elif kinds.is_a(item, "Platform"):
            for entry in (*spec["templates"], *spec["policies"]):
                if is_remote(entry.text) and not set("*[") & set(entry.text):
                    self._attempt(self._address, entry)

    def _template(self, field: Field) -> None:
        if is_remote(field.text):
            root = layout.find_root(self._tree, os.path.dirname(field.resource.file))
            templates = PlatformRepo(self._tree, root, self._settings).templates
            if refusal := templates.check_allowed(field.text, field):
                raise InputError(refusal)
            self._address(field)

    def _address(self, field: Field) -> None:
        fetched = resolver.resolve(field.text, field, self._settings, resolver.login_for(""))
        self.findings += fetched.warnings(field)
        if fetched not in self.fetched:
            self.fetched.append(fetched)
            self._path(fetched.path)
            if os.path.isfile(os.path.join(fetched.path, "kcl.mod")):
                self._module(Resource({"spec": {"source": fetched.path}}).at("spec"))

    def _module(self, spec: Field) -> None:
        module = Module(spec.resource, [os.path.dirname(spec.resource.file), ""], self._settings)
        self.fetched += module.fetched
        self.findings += module.warnings

    def _attempt(self, step: Callable[[Field], None], field: Field) -> None:
        try:
            step(field)
        except InputError as error:
            self.findings += error.findings
