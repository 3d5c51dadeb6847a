"""Works out a conversion, step by step. Nothing is written here."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding
from krmfn.core.transaction import Changes
from krmfn.discovery.convention import discover
from krmfn.render.renderers import render_neighbours
from krmfn.render.unit import Progress, tenants_of
from krmfn.repo.units import inventory
from krmfn.scaffold.conversion import (
    addons,
    clusters,
    comparison,
    folders,
    forwarding,
    handover,
    members,
    obstacles,
    parts,
    platform_file,
    proof,
    proposal,
)
from krmfn.scaffold.conversion.draft import Draft
from krmfn.scaffold.conversion.fitting import Fit, fit
from krmfn.scaffold.conversion.folders import Folder
from krmfn.scaffold.conversion.members import NewMember
from krmfn.scaffold.conversion.proof import Proven
from krmfn.scaffold.conversion.search import Search
from krmfn.tenancy import layout
from krmfn.tenancy.platform_repo import PlatformRepo
from krmfn.tenancy.templates.loader import BUILT_INS

Item = TypeVar("Item")
Result = TypeVar("Result")


class Conversion(NamedTuple):
    root: str
    skipped: dict[str, Sequence[Finding]]  # By folder. The first finding is the reason.
    is_first: bool  # The repo has no Member yet.
    members: Sequence[NewMember] = ()
    changes: Changes = {}  # noqa: RUF012
    template: str = ""  # The folder of the one that is proposed.
    platform: platform_file.Edits = platform_file.Edits()
    additions: Counter[comparison.Addition] = Counter()  # noqa: RUF012
    warnings: Sequence[Finding] = ()
    has_clusters: bool = False
    had_rules: bool = False  # Then a review applies those, and not the edited Platform.


def convert_all(
    repo: PlatformRepo, progress: Progress, *, keeps_paths: bool, allows_breaches: bool
) -> Conversion:
    """A Platform that people wrote is loosened only with `allows_breaches`."""
    planner = _Planner(repo, progress)
    found = planner.read(planner.search.candidates())
    if keeps_paths:
        found = list(map(forwarding.kept, found))
    proven = planner.proven(planner.drafted(found))
    may_lower = allows_breaches or not repo.platform.has_config
    return planner.conversion(planner.allowed(proven, may_lower=may_lower))


def convert_one(repo: PlatformRepo, name: str, progress: Progress) -> Conversion:
    """The folder is a member's already, so the Platform's rules hold as they did."""
    path = layout.members_path(repo.root or ".", name)
    if layout.has_member_file(repo.tree, path):
        raise UsageError(f"{path} has a Member already")
    planner = _Planner(repo, progress)
    if (folder := f"{planner.search.members}/{name}") not in planner.search.candidates():
        raise UsageError(f"there is no kustomization in {path}; for other folders, use --all")
    if not planner.locations():
        raise UsageError("the repo has no template; `krmfn member convert --all` proposes one")
    done = planner.conversion(planner.proven(planner.drafted(planner.read([folder]))))
    if not done.members:
        raise InputError(*(finding for found in done.skipped.values() for finding in found))
    return done


class _Planner:
    """Each step returns what has passed it, and adds the rest to `_skipped`."""

    def __init__(self, repo: PlatformRepo, progress: Progress) -> None:
        self._repo, self._root, self._progress = repo, repo.root or ".", progress
        self.search = Search(inventory(self._root, repo.platform, None, progress))
        self._skipped: dict[str, Sequence[Finding]] = {}
        self._home = os.path.normpath(os.path.join(self._root, layout.TEMPLATES, parts.NAME))
        self._template: dict[str, bytes] = {}  # The files of the one that is proposed.
        self._edits = platform_file.Edits()

    def read(self, paths: list[str]) -> list[Folder]:
        search, platform = self.search, self._repo.platform
        filtered = folders.filtered_by_git(search)
        read = self._each(
            folders.without_bases(paths, search),
            lambda path: folders.read(path, search, filtered),
            lambda path: [search.files.label(path)],
        )
        found = clusters.pinned(list(read), self._skipped, platform)
        # A first cluster would move the output of the Members that are there already.
        if not (platform.clusters or search.has_members):
            self._edits = self._edits._replace(clusters=clusters.names_in(found))
        known = {*platform.clusters, *self._edits.clusters}
        return list(self._each(found, lambda one: clusters.listed(one, known), _path_of))

    def locations(self) -> list[str]:
        """Returns the templates that the repo has. A first one would outlaw the built-in ones."""
        templates, usable = self._repo.templates, []
        for location in templates.allowed:
            try:
                templates.load(location, self._repo.platform.spec)
                usable.append(location)
            except InputError:
                if os.path.basename(location) == parts.NAME:
                    raise
        return usable or list(BUILT_INS if self.search.has_members else ())

    def drafted(self, found: list[Folder]) -> list[NewMember]:
        if not (locations := self.locations()) and found:
            locations, texts = [self._home], proposal.propose(found)
            self._template = {f"{self._home}/{name}": texts[name].encode() for name in texts}
        templates, twins = self._draft(()).templates, dict[str, list[Fit]]()
        for one in self._each(found, lambda folder: fit(folder, locations, templates), _path_of):
            twins.setdefault(one.folder.name, []).append(one)
        groups = self._each(
            list(twins.values()),
            lambda fits: members.members_of(fits, self._root),
            lambda fits: [one.folder.path for one in fits],
        )
        return [member for group in groups for member in group]

    def proven(self, drafted: list[NewMember]) -> list[Proven]:
        draft, proven = self._draft(drafted), []
        for done, member in enumerate(drafted, 1):
            try:
                proven.append(proof.prove(member, draft))
            except InputError as error:
                self._refuse(member, error.findings)
            self._progress(done, len(drafted))
        return proven

    def allowed(self, proven: list[Proven], *, may_lower: bool) -> list[Proven]:
        """Leaves out the Members that `krmfn build` would refuse, even with `overrides`."""
        repo, paths = self._repo, {member.path for member, _ in proven}
        units = [unit for unit in discover(repo.tree, self._root) if unit.path not in paths]
        others = tenants_of(render_neighbours(units, repo, self._progress)) if proven else []
        errors = proof.errors(proven, self._draft(()), others)
        lowerable = {
            name: {one.rule.id for one in found if may_lower and platform_file.can_lower(one.rule)}
            for name, found in errors.items()
        }
        # Only the engine knows which findings a severity cannot change.
        self._lower(lowerable)
        again = [one for one in proven if lowerable.get(one.member.name)]
        remaining = proof.errors(again, self._draft(()), others)
        for member, _ in proven:
            first = errors.get(member.name, ())
            fixed = [one for one in first if one.rule.id not in lowerable[member.name]]
            if found := fixed or remaining.get(member.name):
                self._refuse(member, found, may_lower=may_lower)
                lowerable.pop(member.name)
        self._lower(lowerable)
        return [one for one in proven if one.member.paths()[0] not in self._skipped]

    def conversion(self, proven: list[Proven]) -> Conversion:
        done = Conversion(
            self._root, dict(sorted(self._skipped.items())), not self.search.has_members
        )
        if not (new := [member for member, _ in proven]):
            return done
        old = [folder for member in new for folder in member.folders]
        unused = self.search.unused_bases({folder.path for folder in old})
        self._edits = self._edits._replace(unused_bases=unused)
        self._template = addons.without_unused(self._template, new)
        changes = {**self._changes(new), **forwarding.changes(proven, self._draft(()))}
        replaced = {path for one in old for path in (*one.files, *one.notes, *one.use.includers)}
        obstacles.check(changes, {*replaced, self._repo.platform.spec.resource.file}, self._root)
        additions = Counter(
            addition
            for one in proven
            for folder in one.member.folders
            for addition in comparison.additions(folder, one.objects_for(folder))
        )
        return done._replace(
            members=new,
            changes=changes,
            template=self._home if self._template else "",
            platform=self._edits,
            additions=additions,
            warnings=list(handover.warnings(new, additions, self.search)),
            had_rules=self._repo.platform.has_config or bool(self.search.inventory.members),
            has_clusters=len(self._edits.clusters or self._repo.platform.clusters) > 1,
        )

    def _changes(self, new: Sequence[NewMember]) -> Changes:
        own = {path: content for member in new for path, content in member.changes.items()}
        return {**self._template, **platform_file.changes(self._repo, self._edits), **own}

    def _draft(self, new: Sequence[NewMember]) -> PlatformRepo:
        return PlatformRepo(Draft(self._changes(new)), self._root, self._repo.settings)

    def _lower(self, rules_by_member: dict[str, set[str]]) -> None:
        lowered: dict[str, list[str]] = {}
        for name, rules in rules_by_member.items():
            for rule in sorted(rules):
                lowered.setdefault(rule, []).append(name)
        self._edits = self._edits._replace(lowered=lowered)

    def _each(
        self,
        items: Sequence[Item],
        step: Callable[[Item], Result],
        paths: Callable[[Item], list[str]],
    ) -> Iterator[Result]:
        for done, item in enumerate(items, 1):
            try:
                yield step(item)
            except InputError as error:
                self._skipped |= dict.fromkeys(paths(item), error.findings)
            self._progress(done, len(items))

    def _refuse(
        self, member: NewMember, findings: Sequence[Finding], *, may_lower: bool = True
    ) -> None:
        gravest_first = sorted(findings, key=lambda one: platform_file.can_lower(one.rule))
        reasons = [handover.as_reason(one, member, may_lower=may_lower) for one in gravest_first]
        self._skipped |= dict.fromkeys(member.paths(), reasons)


def _path_of(folder: Folder) -> list[str]:
    return [folder.path]
