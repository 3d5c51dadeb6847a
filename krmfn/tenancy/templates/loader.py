"""Finds and loads templates, and says which of them the Platform allows."""

import os
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TYPE_CHECKING

from krmfn.core import bundled, rules
from krmfn.core.data import dig_text, show
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.core.settings import Settings
from krmfn.core.suggest import did_you_mean
from krmfn.files.manifests import manifests_below
from krmfn.files.tree import DiskTree, PackageTree, Tree, folders_around, is_inside
from krmfn.kube.resource import Field, Resource
from krmfn.sources.address import is_remote, without_password
from krmfn.tenancy import layout
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.request import requests_of
from krmfn.tenancy.templates.template import Template

if TYPE_CHECKING:
    from krmfn.sources.resolver import Fetched

BUILT_IN = "builtin:"
DEFAULT = "builtin:member"
BUILT_INS = (DEFAULT, "builtin:hardened")
_WITH_ADDONS = "member"  # The folder whose add-ons all built-in templates have.


def built_in(name: str) -> Template:
    return Template(BUILT_IN + name, name, DiskTree(bundled.TEMPLATES, BUILT_IN), _WITH_ADDONS)


def built_in_files(name: str) -> dict[str, str]:
    """Returns where each file of a built-in template is, by its path in a copy."""
    own, shared = (os.path.join(bundled.TEMPLATES, folder) for folder in (name, _WITH_ADDONS))
    folders = ((own, own), (shared, os.path.join(shared, layout.ADDONS)))
    return {
        os.path.relpath(path, top): path
        for top, folder in folders
        for path in manifests_below(DiskTree(), folder)
    }


class TemplateLoader:
    """A template's location is its folder, or `builtin:NAME`. `root` is None outside a repo."""

    def __init__(
        self,
        tree: Tree,
        root: str | None,
        settings: Settings,
        platform: Platform,
        *,
        is_mounted: bool,
    ) -> None:
        self.tree, self.root, self.platform = tree, root, platform
        self._settings, self._mounted = settings, is_mounted
        self._chosen: set[str] = set()
        self._loaded: dict[str, Template | InputError] = {}
        self._fetched: dict[str, Fetched] = {}

    def locate(self, member: Resource) -> str:
        written = dig_text(member.data, "spec", "template") or DEFAULT
        if written.startswith(BUILT_IN) or is_remote(written):
            return written
        if self._mounted and self.root:
            parts = os.path.normpath(written).split(os.sep)
            tail = parts[parts.index(layout.TEMPLATES) :] if layout.TEMPLATES in parts else parts
            return os.path.normpath(os.path.join(self.root, *tail))
        return os.path.normpath(os.path.join(os.path.dirname(member.file), written))

    def load(self, location: str, field: Field) -> Template:
        if location not in self._loaded:
            if is_remote(location):
                if refusal := self.check_allowed(location, field):
                    raise InputError(refusal)  # A member must not choose what is fetched.
            elif location not in BUILT_INS and not self.tree.is_folder(location):
                raise InputError(self._not_found(location, field))
            try:
                self._loaded[location] = self._read(location, field)
            except InputError as error:
                self._loaded[location] = error
        template = self._loaded[location]
        if isinstance(template, InputError):
            raise template
        return template

    def check_allowed(self, location: str, field: Field) -> Finding | None:
        """Returns an error if the template exists and the Platform does not allow it."""
        if self.root is None and "templates" not in self.platform.spec.mapping:
            return None  # The default, templates/*, means nothing outside a repo.
        if self._real_path(location) in self._listed:
            return None
        remote = list(filter(is_remote, self.platform.templates))
        if is_remote(location):
            if any(fnmatchcase(location, pattern) for pattern in remote):
                return None
            message = f"the template {without_password(location)} is not among the Platform's"
        elif location in BUILT_INS:
            if not (self._listed or remote):
                return None
            message = "the built-in template is not allowed, because the platform has its own"
        elif not self.tree.is_folder(location) or (
            self.root is None and self._tail_is_listed(location)
        ):
            return None
        else:
            patterns = ", ".join(self.platform.templates)
            message = f"the template {location} is not among the Platform's [{patterns}]"
        folder = os.path.dirname(field.resource.file) or "."
        listed = self.allowed
        choices = [name if name in BUILT_INS else os.path.relpath(name, folder) for name in listed]
        fix = f"use {' or '.join(choices + remote)}" if choices or remote else ""
        return field.breaks(rules.TEMPLATE_NOT_ALLOWED, message, fix)

    @property
    def allowed(self) -> list[str]:
        """The locations that the Platform lists."""
        return list(self._listed.values())

    def is_outside_repo(self, location: str) -> bool:
        if is_remote(location):
            return True
        if self.root is None or location in BUILT_INS:
            return False
        return not is_inside(self._real_path(location), self._real_path(self.root))

    def named(self, name: str) -> str | None:
        """Finds the template that rendered objects record as `name`, or else the only one."""
        if name in BUILT_INS or is_remote(name):
            return name
        known = [*self._loaded, *self._listed.values()] if name else self._listed.values()
        matches = [path for path in known if name in ("", os.path.basename(path))]
        distinct = {self._real_path(path): path for path in matches}
        return matches[-1] if len(distinct) == 1 else None

    def register_template_of(self, member: Resource) -> None:
        """Lets `is_template_file` know the template of a Member that is yet to be expanded."""
        locations = (self.locate(request.member) for request in requests_of(member))
        self._chosen.update(map(self._real_path, locations))

    def is_template_file(self, path: str) -> bool:
        """Tells whether a file is part of a template, and so is not deployed as it is."""
        listed = self._listed if self.root is not None else ()
        for folder in folders_around(self._real_path(os.path.dirname(path))):
            if folder in listed or folder in self._chosen:
                return self.tree.is_file(path)
        return False

    @cached_property
    def _listed(self) -> dict[str, str]:
        """The locations that the Platform's globs match, by real path."""
        paths = (path for pattern in self.platform.templates for path in self.matching(pattern))
        return {self._real_path(path): path for path in paths}

    def matching(self, pattern: str) -> list[str]:
        """Returns the local and built-in matches of one entry of the Platform's `templates`."""
        if pattern.startswith(BUILT_IN):
            return [name for name in BUILT_INS if fnmatchcase(name, pattern)]
        if is_remote(pattern):
            return []
        return self._glob(self.root or ".", os.path.normpath(pattern).split(os.sep))

    def _glob(self, folder: str, parts: list[str]) -> list[str]:
        if not self.tree.is_folder(folder):
            return []
        if not parts:
            return [os.path.normpath(folder)]
        first, rest = parts[0], parts[1:]
        if not any(sign in first for sign in "*?["):
            return self._glob(os.path.join(folder, first or os.sep), rest)
        names = [name for name in self.tree.entries(folder) if fnmatchcase(name, first)]
        return [path for name in names for path in self._glob(os.path.join(folder, name), rest)]

    def _tail_is_listed(self, location: str) -> bool:
        parts = self._real_path(location).split(os.sep)
        patterns = (os.path.normpath(pattern).split(os.sep) for pattern in self.platform.templates)
        return any(
            len(pattern) <= len(parts) and all(map(fnmatchcase, parts[-len(pattern) :], pattern))
            for pattern in patterns
        )

    def _real_path(self, location: str) -> str:
        return location if location in BUILT_INS else self.tree.real(location)

    def warnings(self, location: str, field: Field) -> list[Finding]:
        return self._fetched[location].warnings(field) if location in self._fetched else []

    def _read(self, location: str, field: Field) -> Template:
        if is_remote(location):
            from krmfn.sources import resolver

            fetched = resolver.resolve(location, field, self._settings, resolver.login_for(""))
            self._fetched[location] = fetched
            folder = fetched.path if os.path.isdir(fetched.path) else fetched.root
            tree = DiskTree(fetched.root, fetched.label)
            return Template(without_password(location), os.path.relpath(folder, fetched.root), tree)
        if location in BUILT_INS:
            return built_in(location.removeprefix(BUILT_IN))
        return Template(os.path.basename(self._real_path(location)), location, self.tree)

    def _not_found(self, location: str, field: Field) -> Finding:
        message, fix = f"there is no template folder {show(location)}", ""
        parent, name = os.path.split(location)
        if location.startswith(BUILT_IN):
            message, fix = f"there is no template {show(location)}", f"use {' or '.join(BUILT_INS)}"
        elif self.tree.is_folder(parent) and (
            hint := did_you_mean(name, self.tree.entries(parent))
        ):
            message += hint
        elif isinstance(self.tree, PackageTree):
            fix = "keep the template inside the kpt package, and out of .krmignore"
        elif self._mounted:
            folder = f"{self.root}/{layout.TEMPLATES}"
            fix = f"mount the templates at {folder}, or copy them into a derived image"
        else:
            start = os.path.dirname(field.resource.file) or "the working directory"
            fix = f"give a path from {start}"
        return field.breaks(rules.TEMPLATE_NOT_FOUND, message, fix)
