"""Judges what merging the working tree into a base would give."""

import os
import shutil
import tempfile
from collections.abc import Collection

from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding, Place, Rule
from krmfn.core.words import listed
from krmfn.kube import diff, volumes
from krmfn.kube.api import KubeAPI
from krmfn.kube.pods import added
from krmfn.repo.build import Build
from krmfn.repo.folders import Folder, Progress
from krmfn.review import data_loss, effects
from krmfn.review.deletions import deletions, undeployable
from krmfn.review.effects import Effect
from krmfn.review.git import Git
from krmfn.review.novelty import Known
from krmfn.review.sides import Side
from krmfn.review.snapshot import extract, needed_of_base
from krmfn.review.verdict import Change, Reach, Review
from krmfn.tenancy import budget
from krmfn.tenancy.files import is_inside
from krmfn.tenancy.platform import Platform

# `build` only warns of these. At the gate, the folder is the Application and must be right.
_REFUSED_HERE = (rules.MEMBER_FOLDER, rules.NO_MEMBER_IN_FOLDER)
_GONE = "the namespace is deleted with all its data"


def review(
    folder: str,
    base: str,
    may_delete: Collection[str],
    definitions: KubeAPI,
    progress: Progress | None = None,
) -> Review:
    with tempfile.TemporaryDirectory(prefix="krmfn-") as scratch:
        git = Git(folder, scratch)
        commit = git.commit(base)
        try:
            old, new = git.files(commit), git.files(git.merge(commit))
        except InputError as conflict:
            return Review(conflict.findings)
        changed = {path for path in old | new if old.get(path) != new.get(path)}
        links = [path for path, blob in (*old.items(), *new.items()) if blob.is_link]
        old = old if links else needed_of_base(old, new, changed, git.root)
        contents = git.contents({blob.id for blob in (*old.values(), *new.values())})
        before, after = (
            Side(place, git.root, extract(tree, contents, place, git.root))
            for tree, place in (
                (old, os.path.join(scratch, "base")),
                (new, os.path.join(scratch, "merge")),
            )
        )
        if not any(side.homes or side.platform_file for side in (before, after)):
            raise UsageError(f"{folder} is no platform repo: it has no members/ or platform.yaml")
        return _Comparison(before, after, changed, links, definitions, progress).outcome(may_delete)


class _Comparison:
    def __init__(
        self,
        before: Side,
        after: Side,
        changed: set[str],
        links: list[str],
        definitions: KubeAPI,
        progress: Progress | None,
    ) -> None:
        self._before, self._after, self._changed, self._definitions = (
            before,
            after,
            changed,
            definitions,
        )
        # The rules are the base's, so that a request cannot loosen its own gate.
        self._platform = before.platform
        self._policies = before.policies(is_trusted=True)
        self._proposed = after.policies(is_trusted=False)  # They are read, and never run.
        _use_platform_of(before, after)
        self._rules_change = before.platform.spec.value != after.platform.spec.value
        reached, forecasts = after.sort_out(changed, links)
        reached |= set(before.homes) - set(after.homes)
        reached |= set(after.homes) if self._rules_change else set()
        forecasts = [one for one in forecasts if one.path not in reached]
        rendered = after.render(
            set(after.homes) - {one.path for one in forecasts}, self._platform, progress
        )
        self._old = before.render(reached, self._platform, progress)
        self._new = [one for one in rendered if one.path in reached]
        self._untouched = [
            one._replace(findings=[]) for one in (*rendered, *forecasts) if one.path not in reached
        ]
        self._effects: dict[Effect, Reach] = {}

    def outcome(self, may_delete: Collection[str]) -> Review:
        known, found = self._judged(self._before, self._old), self._judged(self._after, self._new)
        refusals, deletes = self._deletions(may_delete)
        findings = refusals + [self._weighed(one, known, found) for one in found.findings]
        findings += self._policy_changes(found)
        members, diffs = self._members()
        self._data_losses(members, deletes)
        self._shared_changes(members, found)
        self._capacity()
        old = {one.member.name: one.member for one in self._old if one.member}
        new = (one.member for one in self._new if one.member and one.name in members)
        pairs = [(old[member.name], member) for member in new if member.name in old]
        return Review(findings, members, deletes, self._effects, diffs, pairs)

    def _everyone(self, own: list[Folder]) -> list[Folder]:
        return [*self._untouched, *own]

    def _judged(self, side: Side, own: list[Folder], platform: Platform | None = None) -> Known:
        folders = self._everyone(own)
        names = {one.member.name for one in own if one.member}
        built = Build(folders, platform or self._platform, self._policies)
        findings = built.judged(self._definitions, names)
        findings = [
            one._replace(severity="error") if one.rule in _REFUSED_HERE else one for one in findings
        ]
        return Known([*side.faults, *findings, *undeployable(folders, side.applications)], folders)

    def _weighed(self, finding: Finding, known: Known, found: Known) -> Finding:
        # An old fault that stops the rendering would hide whatever else was changed beside it.
        is_blind = any(
            one.member is None and one.name == finding.member and self._touches(one.path)
            for one in self._new
        )
        is_blind |= finding in self._after.platform_faults
        # A policy that judges nothing stops every member's change, but not its own repair.
        is_blind |= (finding.rule, finding.severity) == (
            rules.POLICY_NOT_EVALUATED,
            "error",
        ) and any(finding.member in ("", one.name) and self._touches(one.path) for one in self._new)
        if finding.severity == "info" or is_blind or not known.has(finding, found):
            return finding
        return finding._replace(severity="info", message=f"{finding.message} (already in the base)")

    def _touches(self, path: str) -> bool:
        return any(is_inside(changed, path) for changed in self._changed)

    def _deletions(self, may_delete: Collection[str]) -> tuple[list[Finding], list[str]]:
        sides = (self._everyone(self._old), self._everyone(self._new))
        gone = list(deletions(*sides, self._before.applications, self._after.applications))
        agreed, refusals = {*may_delete, *self._platform.spec["retire"].texts}, []
        for name, why, place in gone:
            if name in agreed:
                effect = Effect("Deletions", f"{_GONE}, as agreed", rules.DELETION_AGREED)
            else:
                effect = Effect("Deletions", _GONE, rules.NAMESPACE_DELETED)
                message = f"the namespace {name} would be deleted with all its data: {why}"
                refusals.append(rules.NAMESPACE_DELETED.found(message, place)._replace(member=name))
            self._add(effect, name, place)
        return refusals, sorted({one.namespace for one in gone})

    def _members(self) -> tuple[dict[str, Change], dict[str, list[str]]]:
        old, new = ({one.name: one for one in side} for side in (self._old, self._new))
        changes: dict[str, Change] = {}
        alike: dict[str, dict[str, str]] = {}
        for name in sorted(old | new):
            before, after = (side[name].member if name in side else None for side in (old, new))
            pairs = diff.changed_pairs(*(one.deployed if one else [] for one in (before, after)))
            if name not in old or name not in new or pairs:
                changes[name] = (
                    "added" if name not in old else "changed" if name in new else "removed"
                )
            if pairs and (after or name not in new):
                text = diff.text(pairs)
                alike.setdefault(diff.anonymous(text, name), {})[name] = text
            if pairs and after:
                place = after.name_field.resource.place()
                for effect in dict.fromkeys(
                    effects.between(before if before and before.name == after.name else None, after)
                ):
                    self._add(effect, name, place)
        diffs = {
            shared if len(own) > 1 else next(iter(own.values())): list(own)
            for shared, own in alike.items()
        }
        return changes, diffs

    def _data_losses(self, members: Collection[str], deletes: Collection[str]) -> None:
        for member in (one.member for one in self._old if one.member):
            if member.name in deletes and (held := volumes.all_data_in(member.deployed)):
                self._add(Effect("Deletions", f"its data is in {listed(held)}"), member.name, None)
        old = {one.name: one for one in self._old}
        for new in self._new:
            # Only a member that changes is synced.
            if new.name in members and new.name not in deletes:
                for item, text in data_loss.of_folder(
                    self._before, old.get(new.name), self._after, new
                ):
                    self._add(Effect("Deletions", text, rules.DATA_LOST), new.name, item.place())

    def _shared_changes(self, members: dict[str, Change], found: Known) -> None:
        before, after = self._before, self._after
        templates = {*before.templates(self._platform), *after.templates(self._platform)}
        own_paths = {one.name: one.path for one in self._new}
        indirect = [
            name
            for name, change in members.items()
            if change == "changed" and not self._touches(own_paths[name])
        ]
        users = [
            one.name
            for one in self._new
            if one.name in members and (one.name in indirect or self._template_changes(one))
        ]
        if files := sorted(
            path for path in self._changed if any(is_inside(path, one) for one in templates)
        ):
            self._note(
                f"a template changes ({listed(files, 3)})", rules.TEMPLATE_CHANGED, users, files[0]
            )
        elif indirect:
            self._note(
                "files that members share change",
                rules.TEMPLATE_CHANGED,
                indirect,
                min(self._changed),
            )
        if self._rules_change or before.platform_faults:
            self._note(*self._platform_change(found), after.platform_file or before.platform_file)
        old, new = (
            {one.resource.identity: one for one in side.applications} for side in (before, after)
        )
        for identity, one in (old | new).items():
            versions = [side[identity] for side in (old, new) if identity in side]
            if len(versions) == 1 or versions[0].resource.data != versions[1].resource.data:
                names = sorted(
                    each.name
                    for each in self._everyone(self._new)
                    if any(v.deploys(each.name) for v in versions)
                )
                self._note(
                    f"the ApplicationSet {one.resource.name} changes",
                    rules.APPLICATIONSET_CHANGED,
                    names,
                    one.resource.file,
                )

    def _policy_changes(self, found: Known) -> list[Finding]:
        """Notes them, and gives the faults of policies that could not be loaded after the merge."""
        sides = [one for one in (self._policies, self._proposed) if one]
        folders = [path for one in sides for path in one.paths]
        if files := sorted(
            path
            for path in self._changed
            if any(is_inside(path, folder) for folder in folders)
            or (folders and path.endswith((".k", "kcl.mod")))
        ):
            everyone = sorted(one.name for one in self._new)
            text = f"a policy changes ({listed(files, 3)})"
            self._note(text, rules.PLATFORM_CHANGED, everyone, files[0])
        faults = self._proposed.faults if self._proposed else []
        return [fault for fault in faults if fault not in found.findings]

    def _template_changes(self, folder: Folder) -> bool:
        baseline = folder.member.baseline if folder.member else None
        return any(
            self._touches(os.path.dirname(item.file)) for item in baseline or () if item.file
        )

    def _platform_change(self, found: Known) -> tuple[str, Rule, list[str]]:
        """It reaches those whom the new rules judge otherwise."""
        old, new = (side.platform.spec.mapping for side in (self._before, self._after))
        fields = ", ".join(key for key in old | new if old.get(key) != new.get(key))
        later = self._judged(self._after, self._new, self._after.platform)
        differing = {
            *(one for one in later.findings if not found.has(one, later)),
            *(one for one in found.findings if not later.has(one, found)),
        }
        broken = sorted(
            {one.rule.id for one in later.findings if one in differing and one.severity == "error"}
        )
        text = f"the Platform changes ({fields or 'it could not be read before'})"
        text += f", and after the merge refuses {', '.join(broken)}" if broken else ""
        return text, rules.PLATFORM_CHANGED, sorted({one.member for one in differing} - {""})

    def _capacity(self) -> None:
        if not self._platform.spec["capacity"]:
            return
        rest, then, now = (
            added(*(budget.granted(one.member) for one in side if one.member))
            for side in (self._untouched, self._old, self._new)
        )
        before = added(rest, then)
        for load in budget.loads(added(rest, now), self._platform):
            if before.get(load.key) != load.total and load.available.nanos:
                share = load.total.nanos * 100 // load.available.nanos
                text = (
                    f"{load.key} {before.get(load.key, 0)} → {load.total} of {load.available} "
                    f"({share}%)"
                )
                self._effects[Effect("Capacity", text)] = Reach([])

    def _add(self, effect: Effect, member: str, place: Place | None) -> None:
        self._effects.setdefault(effect, Reach([], place)).members.append(member)

    def _note(self, text: str, rule: Rule, members: list[str], file: str | None) -> None:
        self._effects[Effect("Platform", text, rule)] = Reach(
            members, Place(file) if file else None
        )


def _use_platform_of(before: Side, after: Side) -> None:
    """A kustomization that calls krmfn finds the Platform on disk, and must find the base's."""
    if after.platform_file:
        os.remove(os.path.join(after.scratch, after.platform_file))
    if before.platform_file and not before.platform_faults:
        shutil.copyfile(
            *(os.path.join(side.scratch, before.platform_file) for side in (before, after))
        )
