"""What following one revision's deployers needs to know, and what it finds out on the way."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from krmfn.config.kinds import is_snapshot
from krmfn.core.findings import Finding, Place
from krmfn.discovery import requests
from krmfn.discovery.origin import Origin
from krmfn.files.manifests import is_manifest
from krmfn.files.snapshot import Snapshot, ancestors, join
from krmfn.files.tree import is_inside
from krmfn.kube.resource import Resource
from krmfn.render.directory import read_objects
from krmfn.render.job import Omission, as_text
from krmfn.render.unit import Unit
from krmfn.tenancy import layout
from krmfn.tenancy.platform import Platform

_CRD = "CustomResourceDefinition"


class Context:
    """`members` are the units in the members' folder of the platform repo at `root`.

    `clusters` are those that this revision's own Platform lists.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        origin: Origin,
        root: str,
        members: Sequence[Unit],
        platform: Platform,
        clusters: Sequence[str],
    ) -> None:
        self.snapshot, self.origin, self.root = snapshot, origin, root
        self.members = {unit.path: unit for unit in members}
        self.clusters = clusters
        self.base: Context | None = None  # Of the revision before a merge.
        servers = ((entry["server"].text, name) for name, entry in platform.clusters.items())
        self.cluster_names = {server.rstrip("/"): name for server, name in servers if server}
        self.gaps: dict[tuple[str, str], Omission] = {}  # Generators that are not followed.
        self.stalled: set[tuple[str, ...]] = set()  # ApplicationSets with unknown Applications.
        self.sets: dict[object, Resource] = {}  # ApplicationSets, by cluster and identity.
        self.findings: list[Finding] = []
        self.assumptions: dict[str, None] = {}
        self.reads: set[str] = set()  # Files that configure a deployer and are no unit's input.
        self.secrets: set[str] = set()  # Values of Secrets that a deployer fills in.
        self.asked: set[str] = set()  # The words that files were searched for.
        self._objects: dict[str, list[tuple[str, Resource]]] = {}

    def forget_findings(self) -> None:
        self.gaps, self.findings, self.assumptions, self.reads = {}, [], {}, set()
        self.stalled, self.sets = set(), {}

    def gap(self, what: str, place: Place, settings: object) -> None:
        omission = Omission(what, place, (), as_text(settings))
        self.gaps[omission.fingerprint] = omission

    @cached_property
    def manifests(self) -> dict[str, bytes]:
        """Each YAML and JSON file with its content, as UTF-8. A cluster's snapshot is none."""
        files = self.snapshot
        paths = [path for path in files.blobs if is_manifest(path) and files.is_file(path)]
        files.store.preload(files.blobs[path] for path in paths)
        found = {}
        for path in paths:
            if not is_snapshot(text := files.text(path)):
                raw, encoded = files.read(path), text.encode()
                found[path] = raw if raw == encoded else encoded  # The store holds `raw` anyway.
        return found

    def mentioning(self, word: str) -> list[str]:
        """Returns the manifests that have the word in them, without parsing any."""
        self.asked.add(word)
        raw = word.encode(errors="replace")
        return [path for path, content in self.manifests.items() if raw in content]

    def written(self, kind: str, word: str) -> list[tuple[str, Resource]]:
        """Returns the objects of a kind, with their files, from the files that have the word."""
        if word not in self._objects:
            parsed = (
                (path, self.snapshot.parse(path, read_objects)) for path in self.mentioning(word)
            )
            self._objects[word] = [(path, item) for path, (items, _) in parsed for item in items]
        return [(path, item) for path, item in self._objects[word] if item.kind == kind]

    def crds(self, group: str, is_left_out: Callable[[str], bool]) -> list[Resource]:
        """Returns the CRDs of an API group as the files have them, whoever deploys those."""
        raw = group.encode()
        paths = (path for path in self.mentioning(_CRD) if raw in self.manifests[path])
        parsed = (
            self.snapshot.parse(path, read_objects) for path in paths if not is_left_out(path)
        )
        crds = (item for items, _ in parsed for item in items if item.kind == _CRD)
        return [item for item in crds if item.at("spec", "group").text == group]

    def nearest(
        self, candidates: Sequence[tuple[str, Resource]], place: Place
    ) -> tuple[str, Resource] | None:
        """Returns the object whose file is closest to `place`."""
        label, cluster = self.snapshot.label, set(re.split("[/.]", place.file))

        def closeness(found: tuple[str, Resource]) -> tuple[int, int]:
            shared = sum(is_inside(place.file, label(folder)) for folder in ancestors(found[0]))
            return len(cluster & set(re.split("[/.]", found[0]))), shared

        return max(candidates, key=closeness, default=None)

    @cached_property
    def published(self) -> dict[str, Unit]:
        """The members, by the folders that `krmfn build --out` publishes for them.

        Those from before the Platform listed clusters may still be there.
        """
        return {
            join(top, layout.RENDERED, cluster, unit.name): unit._replace(built_for=cluster)
            for unit in self.members.values()
            for cluster in ("", *self.clusters_of(unit, self.clusters))
            for top in (".", self.root)
        }

    def clusters_of(self, member: Unit, known: Sequence[str]) -> list[str]:
        """A member whose clusters cannot be read is not rendered, and stays where it was."""
        if (names := requests.clusters_of(member, self.snapshot, known)) is not None:
            return names
        if self.base is None:
            return list(known)
        earlier = self.base.members.get(member.path)
        return self.base.clusters_of(earlier, known) if earlier else []

    def has_folder(self, path: str) -> bool:
        real = self.snapshot.resolve(path)
        return path in self.published or (real is not None and self.snapshot.is_folder(real))
