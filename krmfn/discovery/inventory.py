"""All that one revision of a repo deploys, from the four sources of units."""

import re
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from krmfn.core.cache import NO_RESULTS, Results
from krmfn.discovery import declared, inference
from krmfn.discovery.context import Context
from krmfn.discovery.deployers import Deployers, Root
from krmfn.discovery.origin import Origin
from krmfn.discovery.scope import Scope
from krmfn.files.manifests import is_manifest
from krmfn.files.snapshot import Snapshot, ancestors, parent, with_folders
from krmfn.files.tree import is_inside
from krmfn.kube.api import BUNDLED_API
from krmfn.render.capabilities import APIFinder, Served
from krmfn.render.job import Output
from krmfn.render.jobs import Jobs
from krmfn.render.remote import Fetcher
from krmfn.render.source import Directory, Kustomize, Source
from krmfn.render.staging import Options
from krmfn.render.unit import Progress, Unit
from krmfn.tenancy import layout
from krmfn.tenancy.platform import Platform

_FEW = 3  # So many unreferenced folders are leftovers, however small the repo is.


class Setting(NamedTuple):
    """What holds for every revision in one run. `root` is the folder to look in."""

    root: str
    origin: Origin
    platform: Platform
    outputs: dict[Hashable, Output]
    fetcher: Fetcher | None = None
    progress: Progress | None = None
    cluster: str = ""  # Members that no deployer names go to this one alone.
    cache: Results = NO_RESULTS
    absent: int = 0  # So many members are left out of the revisions.
    api_of: APIFinder = lambda _: BUNDLED_API  # Charts are rendered for this.


class Inventory:
    """`members` are the units in the members' folder. `base` is the revision before a merge.

    `units` are deployed. `bootstrap` hold the first deployers, and somebody applies them by hand.
    `unreferenced` are inferred, in a repo whose deployers do not name them. `own` is this
    revision's Platform, if the setting has another.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        setting: Setting,
        members: Sequence[Unit],
        base: "Inventory | None" = None,
        own: Platform | None = None,
    ) -> None:
        self.snapshot, self.root, self.members = snapshot, setting.root, members
        self._entries, self._base = setting.platform.spec["units"], base
        self.scope = Scope(snapshot, self.root, setting.platform, bool(members))
        clusters = list((own or setting.platform).clusters)
        self.context = context = Context(
            snapshot, setting.origin, self.root, members, setting.platform, clusters
        )
        context.base = base.context if base else None
        # A merge that first lists clusters, or lists none any more, moves no member.
        if base and base.members and not (clusters and base.clusters):
            clusters = base.clusters
        self.clusters: list[str] = clusters
        self._chosen, self._absent = setting.cluster, setting.absent
        fetcher = setting.fetcher
        if base and fetcher:
            fetcher = fetcher.restricted(base.repositories)
        is_unrestricted = any(context.mentioning("LoadRestrictionsNone"))
        crds = partial(context.crds, is_left_out=self.scope.is_never_deployed)
        served = base.jobs.options.served if base else Served(setting.api_of, crds)
        options = Options(fetcher, self._needs_krmfn, is_unrestricted, served)
        self.jobs: Jobs = Jobs(snapshot, options, setting.outputs, setting.cache, setting.progress)

        self._inference = inference.Inference(context, self.scope)
        sources, deployers = self._inference.sources(), Deployers(context, self.jobs)
        self.roots: list[Root] = self._roots(deployers, sources)
        followed = [self._as_member(unit) for unit in deployers.follow(self.roots)]
        self.jobs.forget_empty()  # Such as one for each member's published folder.
        setting.origin.settle()
        self.bootstrap: list[Unit] = [root.unit for root in self.roots if root.unit]
        claimed = self._with_declared(followed)
        strays = list(map(self._as_member, self._unclaimed(sources, [*claimed, *self.bootstrap])))
        self.infers: bool = base.infers if base else self._should_infer(followed, strays)
        self.units: list[Unit] = [*claimed, *(strays if self.infers else ())]
        self.unreferenced: list[Unit] = [] if self.infers else strays

        alone = self._members_alone()
        self.deploys_members: bool = len(alone) < len(members)
        self.undeployed_members = alone if self.deploys_members else []
        if not (base or self).deploys_members:
            self.units += (unit for member in alone for unit in self._on_each_cluster(member))

    def reads(self, units: Iterable[Unit]) -> set[str]:
        return self.jobs.reads(units)

    def entry_files(self, source: Source) -> Sequence[str]:
        """Returns the files that make an inferred source a unit."""
        return source.files if isinstance(source, Directory) else [self.jobs.main_file(source)]

    @property
    def repositories(self) -> set[str]:
        """Those that its units have remote parts in."""
        units = (*self.units, *self.bootstrap, *self.unreferenced)
        return {
            part.repository
            for unit in units
            for job in self.jobs.of(unit)
            for part in job.omissions
        }

    @cached_property
    def member_inputs(self) -> set[str]:
        """The files that the kustomizations of members and templates read."""
        folders = filter(self.scope.is_own, self._inference.kustomized)
        return self.reads(inference.units([Kustomize(folder) for folder in folders]))

    @property
    def lists_units(self) -> bool:
        """Whether the repo says where its units are, by having members or in its Platform."""
        return bool(self.members or self._entries)

    def is_guess(self, unit: Unit) -> bool:
        """Whether only inference makes it a unit."""
        is_named = unit.deployer or unit.on_removal or unit.is_member
        return not is_named and all(unit is not other for other in self.bootstrap)

    def committed(self, files: Iterable[str]) -> dict[str, Unit]:
        """Returns those of the files that are the output of `krmfn build`, with their members."""
        outputs = (path for path in files if path.endswith(f"/{layout.RENDERED_FILE}"))
        published = self.context.published
        return {path: published[parent(path)] for path in outputs if parent(path) in published}

    def has_path(self, unit: Unit) -> bool:
        return self.context.has_folder(unit.output or unit.path) or unit.path in self.snapshot.blobs

    def _needs_krmfn(self, folder: str) -> bool:
        """kustomize alone cannot build a member that has a Member, or that calls a function."""
        files = self.snapshot
        paths = filter(is_manifest, files.below(folder)) if folder in self.context.members else ()
        texts = map(files.text, filter(files.is_file, paths))
        return any(re.search(r"apiVersion\W+krmfn\.dev/", text) for text in texts)

    def _roots(self, deployers: Deployers, sources: Sequence[Source]) -> list[Root]:
        known = {root.file: root for root in self._base.roots} if self._base else {}
        loose = (path for path in self._inference.loose if path in deployers.files or path in known)
        candidates = [
            *(source for source in sources if not isinstance(source, Directory)),
            *(Directory(parent(path), files=[path]) for path in loose),
        ]
        if (base := self._base) and known:
            # What a deployer drops is not applied by hand from then on.
            units = [*(unit for unit in base.units if unit.deployer), *base.bootstrap]
            dropped = base.reads(units) - known.keys()
            candidates = [one for one in candidates if dropped.isdisjoint(self.entry_files(one))]
        return deployers.roots(candidates, known)

    def _as_member(self, unit: Unit) -> Unit:
        """A member's objects are what `krmfn build` makes, unless the deployer has options."""
        member = self.context.members.get(unit.path) or self.context.published.get(unit.path)
        if member is None:
            return unit._replace(
                is_member=is_inside(parent(unit.path), layout.members_path(self.root))
            )
        own = [source for source in unit.sources if source.path == unit.path]
        is_plain = not any(isinstance(source, Kustomize) and source.edits for source in own)
        sources = [source for source in unit.sources if not (is_plain and source in own)]
        return unit._replace(
            path=member.path,
            renderer=member.renderer,
            is_member=True,
            sources=sources,
            built_for=member.built_for or unit.built_for,
            output=unit.path if unit.path != member.path else "",
        )

    def _on_each_cluster(self, member: Unit) -> list[Unit]:
        """For a member that no deployer names."""
        if member.cluster or not self.clusters:
            listed = (name for name in self.clusters if name == member.cluster)
            return [member._replace(built_for=next(listed, ""))]
        names = self.context.clusters_of(member, self.clusters)
        chosen = [name for name in names if self._chosen in ("", name)]
        return [member._replace(cluster=name, built_for=name) for name in chosen]

    def _with_declared(self, followed: list[Unit]) -> list[Unit]:
        """An entry of the Platform wins, and takes a deployer's options for the same folder."""
        entries = declared.entries_by_folder(self._entries, self.snapshot, self.root)
        members, paths = self.context.members, {unit.path for unit in followed}
        folders = [path for path in entries if path not in paths]
        listed = (
            declared.with_entry(members[path], entries[path]) for path in folders if path in members
        )
        others = declared.units([path for path in folders if path not in members], self.snapshot)
        return [
            *(unit for member in listed for unit in self._on_each_cluster(member)),
            *(
                declared.with_entry(unit, entries[unit.path]) if unit.path in entries else unit
                for unit in (*others, *followed)
            ),
        ]

    def _unclaimed(self, sources: Sequence[Source], claimed: Sequence[Unit]) -> list[Unit]:
        taken = self.reads(claimed) | self.context.reads | self._left_behind(sources)
        # What an Application leaves out of its own folder is not deployed.
        named = (source for unit in claimed if unit.deployer for source in unit.sources)
        folders = {source.path for source in named if isinstance(source, Directory)} - {"."}
        kept: list[Source] = []
        paths = {unit.path for unit in claimed}
        for source in (source for source in sources if source.path not in paths):
            files = [path for path in self.entry_files(source) if path not in taken]
            if not files or re.search(r"(?:^|/)\.[^/]", source.path):
                continue
            if not isinstance(source, Directory):
                kept.append(source)
            elif folders.isdisjoint(ancestors(files[0])):
                kept.append(source._replace(files=files))
        return inference.units(kept)

    def _left_behind(self, sources: Sequence[Source]) -> set[str]:
        """A folder that an overlay or a deployer drops does not become a unit of its own."""
        if (base := self._base) is None:
            return set()
        paths = {unit.path for unit in (*base.units, *base.unreferenced) if not unit.deployer}
        files = {path for one in sources if one.path not in paths for path in self.entry_files(one)}
        return files and files & base.reads(base.units)

    def _should_infer(self, followed: Sequence[Unit], strays: Sequence[Unit]) -> bool:
        """Inferred units count as deployed, unless the deployers account for most of the repo."""
        if not any(unit.path for unit in followed) or self.context.gaps:
            return True
        read, members = self.reads(followed), len(self.members) + self._absent
        return len(strays) > _FEW and len(self.reads(strays) - read) > len(read) + members

    def _members_alone(self) -> list[Unit]:
        """Returns the members that no other source names, and no other unit includes."""
        units = self.units if self.members else []
        files, unnamed = self.reads(units), self.reads(self.unreferenced if self.members else ())
        taken = with_folders(files)
        taken.update(unit.path for unit in units)
        taken.update(path for unit in units for job in self.jobs.of(unit) for path in job.members)
        taken.update(unit.path for unit in self.committed({*files, *unnamed}).values())
        return [unit for unit in self.members if unit.path not in taken]
