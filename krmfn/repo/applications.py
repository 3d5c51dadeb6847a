"""The repo's Argo CD ApplicationSets: which members they deploy, and how."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.kube.resource import Field, Resource
from krmfn.repo.inputs import DISK
from krmfn.tenancy import layout
from krmfn.tenancy.files import MANIFEST_ENDINGS, objects_in

KIND = "ApplicationSet"


class ApplicationSet:
    """Paths are from the top of the Git repo. `root` is the platform repo's folder in it."""

    def __init__(self, resource: Resource, root: str) -> None:
        self.resource = resource
        self._root = root
        self._generators = list(_git_generators(resource.at("spec", "generators")))
        spec = resource.at("spec", "template", "spec")
        self.has_plugin = any(
            source["plugin"].is_set for source in (spec["source"], *spec["sources"])
        )
        self.sync_options = spec["syncPolicy"]["syncOptions"].texts
        self.keeps_resources = bool(
            resource.at("spec", "syncPolicy", "preserveResourcesOnDeletion")
        )
        # If either changes, Argo CD deletes the Applications and makes new ones.
        self.identity = (resource.name, resource.at("spec", "template", "metadata", "name").text)

    def reads_source(self, name: str) -> bool:
        return self._selects(os.path.normpath(os.path.join(self._root, layout.MEMBERS, name)))

    def deploys(self, name: str) -> bool:
        rendered = f"{layout.RENDERED}/{name}"
        return (
            self.reads_source(name)
            or self._selects(rendered)
            or self._selects(f"{self._root}/{rendered}")
        )

    def cannot_expand(self, name: str, request: Field) -> Finding | None:
        if self.has_plugin or not self.reads_source(name):
            return None
        message = (
            f"the ApplicationSet {self.resource.name} ({self.resource.file}) hands members/{name} "
            "to stock Argo CD, which cannot expand a Member"
        )
        return request.breaks(rules.STOCK_ARGO_CANNOT_EXPAND, message)

    def _selects(self, folder: str) -> bool:
        for generator in self._generators:
            entries = [(entry, entry["path"].text) for entry in generator["directories"]]
            entries += (
                (entry, os.path.dirname(entry["path"].text)) for entry in generator["files"]
            )
            matching = [entry for entry, pattern in entries if _matches(folder, pattern)]
            if matching and not any(entry["exclude"] for entry in matching):
                return True
        return False


def find(root: str, prefix: str | None = None) -> tuple[list[ApplicationSet], list[Finding]]:
    """Those outside members/, and why a file that names the kind cannot be read."""
    found: list[ApplicationSet] = []
    faults: list[Finding] = []
    for folder, below, names in os.walk(root):
        below[:] = sorted(
            name for name in below if name[0] != "." and (folder != root or name != layout.MEMBERS)
        )
        for path in (os.path.normpath(os.path.join(folder, name)) for name in sorted(names)):
            if (
                path.lower().endswith(MANIFEST_ENDINGS)
                and os.path.isfile(path)
                and _names_the_kind(path)
            ):
                try:
                    sets = (
                        item for item in objects_in(DISK, path) if item.is_a(KIND, "argoproj.io")
                    )
                    found += (
                        ApplicationSet(item, root if prefix is None else prefix) for item in sets
                    )
                except InputError as error:
                    faults += error.findings
    return found, faults


def _names_the_kind(path: str) -> bool:
    with open(path, "rb") as file:
        return KIND.encode() in file.read().replace(b"\0", b"")


def _git_generators(generators: Field) -> Iterator[Field]:
    for generator in generators:
        yield from [generator["git"]] if generator["git"] else []
        for combined in ("matrix", "merge"):
            yield from _git_generators(generator[combined]["generators"])


def _matches(folder: str, pattern: str) -> bool:
    """As in Go, `*` does not match a slash."""
    parts, wanted = folder.split("/"), os.path.normpath(pattern).replace("[^", "[!").split("/")
    return len(parts) == len(wanted) and all(map(fnmatchcase, parts, wanted))
