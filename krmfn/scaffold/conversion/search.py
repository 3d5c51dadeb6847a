"""Finds the folders that make a namespace, and whatever else in the repo reads them."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from krmfn.core.errors import InputError
from krmfn.core.findings import Place
from krmfn.discovery.inventory import Inventory
from krmfn.files.snapshot import ancestors, join, parent, relative
from krmfn.files.tree import is_inside
from krmfn.kube.krm_annotations import KUSTOMIZATION_FILES
from krmfn.render import kustomization
from krmfn.render.directory import read_objects
from krmfn.render.helm import CHART_FILE
from krmfn.render.job import Job
from krmfn.render.kustomization import Kustomization
from krmfn.render.source import Kustomize
from krmfn.render.unit import Unit
from krmfn.tenancy import layout

_NAMESPACE = re.compile(rb"""kind["']?\s*:\s*["']?Namespace\b""")
_MEMBER = re.compile(rb"""kind["']?\s*:\s*["']?Member\b""")


class Search:
    """Paths are the snapshot's. Nothing is rendered here."""

    def __init__(self, inventory: Inventory) -> None:
        self.inventory, self.files = inventory, inventory.snapshot
        self.members = layout.members_path(inventory.root)
        self.kustomizations: dict[str, Kustomization] = {}  # By folder.
        self.listers: dict[str, list[str]] = {}  # The kustomizations that name a file or folder.
        for path in self.files.blobs:
            if path.rpartition("/")[2] in KUSTOMIZATION_FILES:
                with suppress(InputError):  # Rendering the folder reports it.
                    self._index(kustomization.read(self.files, path))
        self._readers: dict[str, list[Unit]] = {}
        for unit in (*inventory.units, *inventory.bootstrap, *inventory.unreferenced):
            for path in inventory.reads([unit]):
                self._readers.setdefault(path, []).append(unit)

    def candidates(self) -> list[str]:
        """Returns the folders that may make a namespace. Some may turn out to be shared bases."""
        found = {
            parent(path)
            for path in self._namespace_files
            if not (path in self.listers or kustomization.file_in(self.files, parent(path)))
        }
        found.update(filter(self._names_a_namespace, self.kustomizations))
        found.update(unit.path for unit in self.inventory.members if unit.renderer == "kustomize")
        found = set(filter(self._is_open, found))
        # Among namespace folders, one without a Namespace is worth a word too.
        counts = Counter(map(parent, found))
        for above, count in counts.items():
            if above != self.inventory.root and 2 * count > len(self._children[above]):
                found.update(filter(self._is_open, self._children[above]))
        return sorted(found)

    def job(self, folder: str) -> Job:
        return self.inventory.jobs.job(Kustomize(folder), Place(self.files.label(folder)))

    def is_kustomized(self, folder: str) -> bool:
        return kustomization.file_in(self.files, folder) is not None

    def is_a_root(self, file: str) -> bool:
        """Whether the file makes its folder one of its own: a kustomization, or a Namespace."""
        return file in self._namespace_files or file.endswith(KUSTOMIZATION_FILES)

    def is_output(self, paths: Iterable[str]) -> bool:
        """Whether one of the files is what `krmfn build --out` has written."""
        return any(layout.rendered_for(relative(path, self.inventory.root)) for path in paths)

    def readers(self, paths: Iterable[str]) -> list[Unit]:
        """Returns the units that read one of the files."""
        units = (unit for path in paths for unit in self._readers.get(path, ()))
        return list({id(unit): unit for unit in units}.values())

    def resource_files(self, job: Job) -> Iterator[str]:
        """Yields the files of whole objects that a kustomization reads, without its patches."""
        for path in sorted(job.reads):
            if (written := self.kustomizations.get(parent(path))) and written.file == path:
                yield from filter(self.files.is_file, self._named(written, "include"))

    def unused_bases(self, converted: Container[str]) -> list[str]:
        """Returns, from the root, the kustomizations that only these folders lead to.

        The folders are named as in findings.
        """

        def is_converted(path: str) -> bool:
            return any(self.files.label(one) in converted for one in (path, *ancestors(path)))

        unused: set[str] = set()
        deployed = {unit.path for unit in self.inventory.units if unit.deployer}
        bases = {
            folder
            for folder, written in self.kustomizations.items()
            if folder in self.listers and folder not in deployed and not is_converted(folder)
            if self._is_open(folder) and written.data.get("kind") != "Component"
        }
        while more := {
            base
            for base in bases - unused
            if all(parent(one) in unused or is_converted(one) for one in self.listers[base])
        }:
            unused |= more
        return sorted(relative(base, self.inventory.root) for base in unused)

    def is_passed_over(self, folder: str) -> bool:
        """Whether nothing names the folder, though something names most of those beside it."""
        above = parent(folder)
        is_among_alike = above not in (self.inventory.root, self.members)
        return is_among_alike and folder not in self._in_use and above in self._mostly_in_use

    @cached_property
    def has_members(self) -> bool:
        """Whether the repo has a Member already."""
        return any(unit.member or self._has_member(unit.path) for unit in self.inventory.members)

    @cached_property
    def flux_in_members(self) -> dict[str, list[Unit]]:
        """By folder among the members, the units in which Flux reads it with nothing between."""
        found: dict[str, list[Unit]] = {}
        for unit in self.inventory.units:
            if unit.deployer and not unit.deployer.is_argo:
                path = join(".", unit.deployer.resource.at("spec", "path").text.lstrip("/"))
                is_direct = path == self.members and not self.is_kustomized(path)
                for folder in self._children.get(path, ()) if is_direct else [path]:
                    found.setdefault(folder, []).append(unit)
        return {folder: units for folder, units in found.items() if parent(folder) == self.members}

    @cached_property
    def link_targets(self) -> dict[str, str]:
        """The links in the repo, by the file or folder that each leads to."""
        return {self.files.resolve(link) or "": link for link in sorted(self.files.links)}

    def _index(self, written: Kustomization) -> None:
        self.kustomizations[parent(written.file)] = written
        for path in self._named(written, "include", "file", "plugin"):
            self.listers.setdefault(path, []).append(written.file)

    def _named(self, written: Kustomization, *roles: str) -> Iterator[str]:
        entries = (one for one in kustomization.references(written.data) if one.role in roles)
        paths = (self.files.resolve(f"{parent(written.file)}/{one.path}") for one in entries)
        return filter(None, paths)

    def _names_a_namespace(self, folder: str) -> bool:
        """An overlay that only gathers namespace folders does not."""
        written = self.kustomizations[folder]
        if written.data.get("kind") == "Component":
            return False
        if written.data.get("namespace"):
            return not self._namespace_files.isdisjoint(self.job(folder).reads)
        return not self._namespace_files.isdisjoint(self._named(written, "include"))

    def _is_open(self, folder: str) -> bool:
        """Whether it is neither a Member yet, nor krmfn's own, a chart, hidden or ignored."""
        files, root, scope = self.files, self.inventory.root, self.inventory.scope
        if parent(folder) == self.members:
            return not self._has_member(folder)
        above = (folder, *ancestors(folder))
        own = (join(root, name) for name in (layout.MEMBERS, layout.TEMPLATES, layout.RENDERED))
        return is_inside(folder, root) and not (
            scope.is_own(folder)
            or scope.is_never_deployed(f"{folder}/")
            or any(name in above for name in own)
            or any(join(name, CHART_FILE) in files.blobs for name in above)
            or re.search(r"(?:^|/)\.[^/]", folder)
        )

    def _has_member(self, path: str) -> bool:
        manifests = self.inventory.context.manifests
        texts = (manifests.get(file, b"") for file in (path, *self.files.below(path)))
        return any(b"krmfn.dev/" in text and _MEMBER.search(text) for text in texts)

    @cached_property
    def _namespace_files(self) -> set[str]:
        """A broken file counts by its text, so that its folder is listed with the error."""
        found = set()
        for path, text in self.inventory.context.manifests.items():
            if _NAMESPACE.search(text):
                objects, findings = self.files.parse(path, read_objects)
                if findings or any(item.is_a("Namespace") for item in objects):
                    found.add(path)
        return found

    @cached_property
    def _children(self) -> dict[str, set[str]]:
        """The folders that have a manifest of their own, by their parent."""
        found: dict[str, set[str]] = {}
        for folder in {*map(parent, self.inventory.context.manifests), *self.kustomizations}:
            found.setdefault(parent(folder), set()).add(folder)
        return found

    @cached_property
    def _in_use(self) -> set[str]:
        read = (path for path, units in self._readers.items() if any(one.deployer for one in units))
        return {*map(parent, read), *self.listers}

    @cached_property
    def _mostly_in_use(self) -> set[str]:
        children = self._children.items()
        return {above for above, some in children if 2 * len(some & self._in_use) > len(some)}
