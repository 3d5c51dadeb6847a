"""The repo's Argo CD ApplicationSets: which members they deploy, and how."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.files.manifests import manifests_below, read_files
from krmfn.files.tree import Tree
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy import layout
from krmfn.yaml import source

KIND = "ApplicationSet"


class ApplicationSet:
    """Paths are from the top of the Git repo. `root` is the platform repo's folder in it."""

    def __init__(self, resource: Resource, root: str) -> None:
        self.resource = resource
        self._root = root
        self._generators = list(_git_generators(resource.at("spec", "generators")))
        spec = resource.at("spec", "template", "spec")
        sources = (spec["source"], *spec["sources"])
        self.has_plugin = any(source["plugin"].is_set for source in sources)
        self.sync_options = spec["syncPolicy"]["syncOptions"].texts
        policy = resource.at("spec", "syncPolicy")
        self.keeps_resources = bool(policy["preserveResourcesOnDeletion"])
        # If either changes, Argo CD deletes the Applications and makes new ones.
        self.identity = (resource.name, resource.at("spec", "template", "metadata", "name").text)

    def reads_source(self, name: str) -> bool:
        return self._selects(layout.members_path(self._root, name))

    def deploys(self, name: str) -> bool:
        rendered = f"{layout.RENDERED}/{name}"
        folders = (rendered, f"{self._root}/{rendered}")
        return self.reads_source(name) or any(map(self._selects, folders))

    def cannot_expand(self, name: str, field: Field) -> Finding | None:
        """Returns an error if this hands the member's source to an Argo CD with no plugin."""
        if self.has_plugin or not self.reads_source(name):
            return None
        message = (
            f"the ApplicationSet {self.resource.name} ({self.resource.file}) hands "
            f"{layout.members_path('', name)} to stock Argo CD, which cannot expand a Member"
        )
        return field.breaks(rules.STOCK_ARGO_CANNOT_EXPAND, message)

    def _selects(self, folder: str) -> bool:
        for generator in self._generators:
            entries = [(entry, entry["path"].text) for entry in generator["directories"]]
            entries += ((file, os.path.dirname(file["path"].text)) for file in generator["files"])
            matching = [entry for entry, pattern in entries if _matches(folder, pattern)]
            if matching and not any(entry["exclude"] for entry in matching):
                return True
        return False


def find(
    tree: Tree, root: str, prefix: str | None = None
) -> tuple[list[ApplicationSet], list[Finding]]:
    """Returns the ApplicationSets outside the members' folder, and the errors in their files.

    `prefix` is the platform repo's folder in the Git repo, if that is not `root`.
    """
    members = layout.members_path(root)

    def is_skipped(folder: str) -> bool:
        return os.path.normpath(folder) == members or os.path.islink(tree.on_disk(folder))

    paths = map(os.path.normpath, manifests_below(tree, root, is_skipped))
    items, errors = read_files(tree, (path for path in paths if _mentions_kind(tree, path)))
    sets = (item for item in items if item.is_a(KIND, "argoproj.io"))
    return [ApplicationSet(item, root if prefix is None else prefix) for item in sets], errors


def _mentions_kind(tree: Tree, path: str) -> bool:
    if not tree.is_file(path):
        return False
    with open(tree.on_disk(path), "rb") as file:
        return KIND in source.decode(file.read(), "ignore")


def _git_generators(generators: Field) -> Iterator[Field]:
    for generator in generators:
        if generator["git"]:
            yield generator["git"]
        for combined in ("matrix", "merge"):
            yield from _git_generators(generator[combined]["generators"])


def _matches(folder: str, pattern: str) -> bool:
    """As in Go, `*` does not match a slash."""
    parts, wanted = folder.split("/"), os.path.normpath(pattern).replace("[^", "[!").split("/")
    return len(parts) == len(wanted) and all(map(fnmatchcase, parts, wanted))
