"""Leaves out of both revisions the members that a change to other members cannot concern.

The review then runs as on a small repo. If it turns out to ask about a member that was left out,
it runs again with that one.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase

from krmfn.core.errors import InputError
from krmfn.core.settings import Settings
from krmfn.discovery.inventory import Setting
from krmfn.engine import footprints
from krmfn.engine.cluster import Cluster
from krmfn.engine.footprints import Footprint, Measure
from krmfn.files.snapshot import Blobs, Snapshot, Store, join
from krmfn.files.tree import is_inside
from krmfn.kube import stream
from krmfn.review import survey
from krmfn.review.comparison import Comparison, may_affect_members
from krmfn.review.member_files import MemberFiles, owner_at, owner_of
from krmfn.review.survey import Entry
from krmfn.tenancy import layout
from krmfn.tenancy.budget import Totals
from krmfn.tenancy.platform import Platform

LEAST = 50  # With fewer unchanged members, there is nothing to gain.


class Narrowing:
    """`absent` are the members that are left out. Each is the same in both revisions."""

    def __init__(self, old: Blobs, new: Blobs, store: Store, root: str) -> None:
        self._old, self._new = MemberFiles(old, store, root), new
        self.changed = {path for path, _ in old.items() ^ new.items()}
        self._root, self._touched = root, {owner_of(path, root) for path in self.changed}
        self._outside = {path for path in self.changed if not owner_of(path, root)}
        self.absent: dict[str, Entry] = {}
        self._store = store

    @property
    def totals(self) -> dict[str, Totals]:
        return footprints.totals(entry.footprint for entry in self.absent.values())

    def leave_out(self, setting: Setting, cluster: Cluster, settings: Settings) -> None:
        """Keeps one member of each shape, and those that have a fault or a rival."""
        is_small = len(self._old.members.keys() - self._touched) >= max(LEAST, len(self._touched))
        if not is_small or any(map(may_affect_members, self._outside)):
            return
        shared = self._old.only(())
        platform = _platform(shared, self._root)
        if platform is None or not self._is_separable(shared, platform):
            return
        entries = survey.entries(self._old, setting._replace(platform=platform), cluster, settings)
        if not entries or any(entry.is_tied for entry in entries.values()):
            return
        same = {name: entry for name, entry in entries.items() if name not in self._touched}
        samples = {entry.shape: name for name, entry in reversed(same.items())}
        kept = {*samples.values(), *footprints.rivals(_footprints(entries))}
        kept |= footprints.leaders(_footprints(same))
        self.absent = {name: one for name, one in same.items() if one.shape and name not in kept}

    def revisions(self) -> tuple[Snapshot, Snapshot]:
        old = self._old.only(self._old.members.keys() - self.absent.keys())
        paths = sorted((old.blobs.keys() | self.changed) & self._new.keys())
        return old, Snapshot({path: self._new[path] for path in paths}, self._store)

    def take_in(self, comparison: Comparison) -> bool:
        """Takes in the members that this review would have looked at. False if there are none."""
        wanted = self.absent.keys() & self._wanted(comparison) if self.absent else set()
        self.absent = {name: one for name, one in self.absent.items() if name not in wanted}
        return bool(wanted)

    def _wanted(self, comparison: Comparison) -> Iterator[str]:
        base, merge = comparison.inventories.values()
        described = survey.describe(comparison.new, merge, Measure(comparison.platform))
        changed = [entry for name, entry in described.items() if name in self._touched]
        units = [unit for one in (base, merge) for unit in (*one.units, *one.bootstrap)]
        read = base.reads(base.units + base.bootstrap) | merge.reads(merge.units + merge.bootstrap)
        if (
            comparison.affects_all
            or any(entry.is_tied for entry in changed)
            or not self._outside.isdisjoint(read | base.context.reads | merge.context.reads)
            or merge.context.findings
            or not self.changed.isdisjoint(merge.snapshot.links)
        ):
            yield from self.absent
        yield from footprints.rivals(_footprints(self.absent), (one.footprint for one in changed))
        yield from (owner_at(unit.path, self._root) for unit in units)
        for text in base.context.asked | merge.context.asked | self._outside:
            yield from _mentioning(self.absent, text)

    def _is_separable(self, shared: Snapshot, platform: Platform) -> bool:
        """Whether nothing leads to a member's files: no link, no kustomization, no Platform."""
        links = [path for path, blob in self._old.blobs.items() if blob.kind == "link"]
        tops = (pattern.removeprefix("./").split("/")[0] for pattern in platform.templates)
        read = [join(self._root, path) for path in platform.paths]
        named = [*read, *survey.references(shared, shared.blobs)]
        return footprints.are_enough(platform) and not (
            any(not shared.is_file(shared.resolve(link) or "") for link in links)
            or any(owner_at(path, self._root) for path in named)
            or any(is_inside(layout.members_path(self._root), path) for path in read)
            or any(fnmatchcase(layout.MEMBERS, top) for top in tops)
        )


def _platform(shared: Snapshot, root: str) -> Platform | None:
    """Returns None if it cannot be read. The review reports that."""
    paths = (join(root, name) for name in layout.PLATFORM_FILES)
    if (file := next((path for path in paths if path in shared.blobs), None)) is None:
        return Platform()
    with suppress(InputError):
        items = stream.read(shared.source(file)) if shared.is_file(file) else []
        if [item.kind for item in items] == ["Platform"]:
            return Platform(items[0])
    return None


def _footprints(entries: Mapping[str, Entry]) -> dict[str, Footprint]:
    return {name: entry.footprint for name, entry in entries.items()}


def _mentioning(entries: Mapping[str, Entry], text: str) -> list[str]:
    """A name counts only up to its end, so that team-1 does not bring in team-10."""
    names = list(entries)
    for word in text.split():
        names = [name for name in names if word in entries[name].words]
    if re.fullmatch(r"[a-z0-9-]+", text):
        whole = re.compile(rf"{text}(?![a-z0-9-])")
        return [name for name in names if whole.search(entries[name].words)]
    return names
