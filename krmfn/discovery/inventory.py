"""All that one revision of a repo deploys, from the four sources of units."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from krmfn.core.globs import double_star
from krmfn.discovery import declared, inference
from krmfn.discovery.context import Context
from krmfn.discovery.deployers import Deployers, Root
from krmfn.discovery.origin import Origin
from krmfn.files.manifests import is_manifest
from krmfn.files.snapshot import Snapshot, ancestors, join, parent, relative
from krmfn.render.job import Output
from krmfn.render.jobs import Jobs
from krmfn.render.remote import Fetcher
from krmfn.render.source import Directory, Kustomize, Source
from krmfn.render.staging import Options
from krmfn.render.unit import Progress, Unit
from krmfn.tenancy import layout
from krmfn.tenancy.platform import Platform

_NOT_DEPLOYED = re.compile(r"docs?/|\.git(?:hub|lab|ea)/|\.forgejo/|(?:.*/)?node_modules/")
_FEW = 3


class Setting(NamedTuple):
    """What holds for every revision in one run. `root` is the folder to look in."""

    root: str
    origin: Origin
    platform: Platform
    outputs: dict[Hashable, Output]
    fetcher: Fetcher | None = None
    progress: Progress | None = None


class Inventory:
    """`members` are the units in the members' folder. `base` is the revision before a merge.

    `units` are deployed. `unreferenced` are inferred, in a repo whose deployers do not name them.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        setting: Setting,
        members: Sequence[Unit],
        base: "Inventory | None" = None,
    ) -> None:
        self.snapshot, self.root, self.members = snapshot, setting.root, members
        self._platform, self._base = setting.platform, base
        self.context = context = Context(snapshot, setting.origin, setting.root, members)
        fetcher = setting.fetcher
        if base and fetcher:
            parts = (part for job in base.jobs.all for part in job.omissions)
            fetcher = fetcher.restricted(part.repository for part in parts)
        is_unrestricted = any(context.mentioning("LoadRestrictionsNone"))
        options = Options(fetcher, self._needs_krmfn, is_unrestricted)
        self.jobs: Jobs = Jobs(snapshot, options, setting.outputs, setting.progress)

        inferred = inference.Inference(context, self._is_skipped)
        sources = inferred.sources()
        deployers = Deployers(context, self.jobs)
        self.roots = self._roots(deployers, sources, inferred.loose)
        context.forget_findings()
        followed = [self._as_member(unit) for unit in deployers.follow(self.roots)]
        setting.origin.settle()
        # What holds the first deployers. Somebody applies it by hand.
        self.bootstrap = [root.unit for root in self.roots if root.unit]
        claimed = self._with_declared(followed)
        strays = self._unclaimed(sources, [*claimed, *self.bootstrap])
        self.infers: bool = base.infers if base else self._should_infer(followed, strays)
        self.units = [*claimed, *(strays if self.infers else ())]
        self.unreferenced = [] if self.infers else strays
        self.undeployed_members = self._add_members(followed)

    def reads(self, units: Iterable[Unit]) -> set[str]:
        return {path for unit in units for job in self.jobs.of(unit) for path in job.reads}

    @property
    def lists_units(self) -> bool:
        """Whether the repo says where its units are, by having members or in its Platform."""
        return bool(self.members or self._platform.spec["units"])

    @property
    def has_platform(self) -> bool:
        files = (join(self.root, name) for name in layout.PLATFORM_FILES)
        texts = (self.snapshot.text(file) for file in files if self.snapshot.is_file(file))
        return bool(self.members) or any("krmfn" in text for text in texts)

    def is_guess(self, unit: Unit) -> bool:
        """Whether only inference makes it a unit."""
        is_named = unit.deployer or unit.on_removal or unit.is_member
        return not is_named and all(unit is not other for other in self.bootstrap)

    def has_path(self, unit: Unit) -> bool:
        return self.context.has_folder(unit.path) or unit.path in self.snapshot.blobs

    def is_ignored(self, path: str) -> bool:
        return any(matches(name) for matches in self._ignored for name in (path, *ancestors(path)))

    def is_never_deployed(self, path: str) -> bool:
        """Whether the file is where no deployer is looked for, such as in the docs."""
        return self.is_ignored(path) or bool(_NOT_DEPLOYED.match(relative(path, self.root)))

    @cached_property
    def _ignored(self) -> list[Callable[[str], object]]:
        return [double_star(join(self.root, text)) for text in self._platform.spec["ignore"].texts]

    @cached_property
    def own_folders(self) -> tuple[str, ...]:
        """The folders that krmfn itself reads in a platform repo, each with a final slash."""
        spec = self._platform.spec
        names = [*(spec["crds"].texts), *spec["policies"].texts]
        if self.members or self._platform.has_config:
            names += (layout.MEMBERS, layout.TEMPLATES, layout.RENDERED, *spec["templates"].texts)
            cases = (path for path in self.snapshot.blobs if path.endswith(layout.EXPECTED_FILES))
            names += (relative(parent(path), self.root) for path in cases)
        paths = {join(self.root, name) for name in names}
        return tuple(
            f"{path}/" for path in {*paths, *filter(None, map(self.snapshot.resolve, paths))}
        )

    def _is_skipped(self, path: str) -> bool:
        inner = path if self.root == "." else path[len(self.root) + 1 :]
        is_own = f"{path}/".startswith(self.own_folders) or inner in layout.PLATFORM_FILES
        return (
            is_own
            or bool(_NOT_DEPLOYED.match(inner))
            or (bool(self._ignored) and self.is_ignored(path))
        )

    def _needs_krmfn(self, folder: str) -> bool:
        """kustomize alone cannot build a member that has a Member, or that calls a function."""
        if folder not in self.context.members:
            return False
        files = filter(self.snapshot.is_file, filter(is_manifest, self.snapshot.below(folder)))
        return any(
            re.search(r"apiVersion\W+krmfn\.dev/", self.snapshot.text(path)) for path in files
        )

    def _roots(
        self, deployers: Deployers, sources: Sequence[Source], loose: Sequence[str]
    ) -> list[Root]:
        candidates: list[Source] = [
            source for source in sources if not isinstance(source, Directory)
        ]
        candidates += (
            Directory(parent(path), files=[path]) for path in loose if path in deployers.files
        )
        if (base := self._base) is None:
            return deployers.roots(candidates, {})
        # What a deployer drops is not applied by hand from then on.
        clusters = {root.file: root.cluster for root in base.roots}
        dropped = base.reads([*base.units, *base.bootstrap]) if base.roots else set()
        dropped -= {*clusters, *(base.reads(unit for unit in base.units if not unit.deployer))}
        kept = [source for source in candidates if dropped.isdisjoint(self._entry(source))]
        return deployers.roots(kept, clusters)

    def _entry(self, source: Source) -> Sequence[str]:
        """The files that make the source a unit."""
        if isinstance(source, Directory):
            return source.files
        return [self.jobs.main_file(source)]

    def _as_member(self, unit: Unit) -> Unit:
        """A member's objects are what `krmfn build` makes, unless the deployer has options."""
        context = self.context
        member = context.members.get(unit.path) or context.published.get(unit.path)
        if member is None:
            return unit._replace(is_member=any(map(context.members.get, ancestors(unit.path))))
        own = [source for source in unit.sources if source.path == unit.path]
        is_plain = not any(isinstance(source, Kustomize) and source.edits for source in own)
        sources = [source for source in unit.sources if not (is_plain and source in own)]
        return unit._replace(
            path=member.path, renderer=member.renderer, is_member=True, sources=sources
        )

    def _with_declared(self, followed: list[Unit]) -> list[Unit]:
        """An entry of the Platform wins, and takes a deployer's options for the same folder."""
        entries = declared.entries_by_folder(self._platform.spec["units"], self.snapshot, self.root)
        paths = {unit.path for unit in followed}
        folders = [path for path in entries if path not in paths]
        own = [self.context.members[path] for path in folders if path in self.context.members]
        own += declared.units(
            [path for path in folders if path not in self.context.members], self.snapshot
        )
        return [
            declared.with_entry(unit, entries[unit.path]) if unit.path in entries else unit
            for unit in (*own, *followed)
        ]

    def _unclaimed(self, sources: Sequence[Source], claimed: Sequence[Unit]) -> list[Unit]:
        reads, kept = self.reads(claimed) | self.context.reads, list[Source]()
        plain = {
            source.path
            for unit in claimed
            for source in unit.sources
            if unit.deployer and isinstance(source, Directory) and source.path != "."
        }
        if base := self._base:
            # A base that an overlay drops is left behind, and does not become a unit of its own.
            paths = {unit.path for unit in (*base.units, *base.unreferenced) if not unit.deployer}
            left = (source for source in sources if source.path not in paths)
            entries = {path for source in left for path in self._entry(source)}
            reads |= entries and entries & base.reads(base.units)
        for source in sources:
            unread = [path for path in self._entry(source) if path not in reads]
            if isinstance(source, Directory) and not plain.isdisjoint(ancestors(source.files[0])):
                continue  # The Application of that folder leaves these files out.
            if unread and "/." not in f"/{source.path}".removesuffix("/."):
                kept.append(
                    source._replace(files=unread) if isinstance(source, Directory) else source
                )
        return inference.units(kept)

    def _should_infer(self, followed: Sequence[Unit], strays: Sequence[Unit]) -> bool:
        """Inferred units count as deployed, unless the deployers account for most of the repo."""
        if not any(unit.path for unit in followed) or self.context.gaps:
            return True
        read = self.reads(followed)
        return len(strays) > _FEW and len(self.reads(strays) - read) > len(read) + len(self.members)

    def _add_members(self, followed: Sequence[Unit]) -> list[Unit]:
        """Adds the members that stand alone. Returns those that deployers pass over."""
        paths = {unit.path for unit in self.units}
        rest = [unit for unit in self.members if unit.path not in paths]
        others = [unit for unit in self.units if unit.sources] if rest else []
        included = {folder for path in self.reads(others) for folder in ancestors(path)}
        included.update(
            path for unit in others for job in self.jobs.of(unit) for path in job.members
        )
        included |= self.reads(others)
        rest = [unit for unit in rest if unit.path not in included]
        deployed = {unit.path for unit in followed} | included
        self.deploys_members: bool = any(unit.path in deployed for unit in self.members)
        if not (self._base or self).deploys_members:
            self.units += rest
        return rest if self.deploys_members else []
