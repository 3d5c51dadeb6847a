"""Accounts for every changed file. One that may be deployed and was not followed is unexamined."""

import re
from collections.abc import Collection, Iterator, Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding, Place
from krmfn.discovery import inference
from krmfn.discovery.argocd import OVERRIDES
from krmfn.files.manifests import is_manifest
from krmfn.files.snapshot import Snapshot, ancestors, join, parent
from krmfn.files.tree import is_inside
from krmfn.kube.krm_annotations import KUSTOMIZATION_FILES
from krmfn.render.deployed import Deployed, is_encrypted
from krmfn.render.directory import read_objects
from krmfn.render.helm import CHART_FILE
from krmfn.render.job import Omission
from krmfn.render.source import Kustomize
from krmfn.render.unit import Unit
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Step
from krmfn.review.verdict import Status
from krmfn.tenancy import layout

_PIPELINE = re.compile(
    r"\.(?:github|gitea|forgejo)/(?:workflows|actions)/.*|\.gitlab-ci\.ya?ml|\.gitlab/.*\.ya?ml"
)
_GUARDS_THE_REVIEW = re.compile(r"(?:.*/)?(?:CODEOWNERS|\.krmfn/publish\.sh)")
# Files that configure what is deployed, and hold no object.
_CONFIGURES = re.compile(
    rf"(?i)(?:.*/)?(?:kustomization(?:\.ya?ml)?|{CHART_FILE}|helmfile[^/]*|{OVERRIDES}[^/]*|"
    r"[^/]*values[^/]*\.ya?ml|values/.*\.ya?ml|[^/]*\.(?:jsonnet|libsonnet|cue)|\.gitmodules)"
)
_RENDERS = re.compile(r"apiVersion\W+(?:krmfn\.dev|kustomize\.config|builtin|viaduct)")
_DOCS = re.compile(r"(?i).*\.(?:md|rst|adoc|txt|png|svg|jpe?g)|(?:.*/)?(?:README|LICENSE|OWNERS)")


class Accounts:
    """`files` has each changed file that concerns the reviewed folder."""

    def __init__(
        self,
        pairing: Pairing,
        steps: Sequence[Step],
        changed: Collection[str],
        untracked: Collection[str],
    ) -> None:
        self._pairing, self._changed = pairing, set(changed)
        self._sides = (pairing.base, pairing.merge)
        self._inventory = pairing.merge.inventory
        self._read = pairing.reads.union(*(side.inventory.context.reads for side in self._sides))
        self._doubts = dict((*self._omitted(), *self._encrypted(steps), *self._unlisted_units()))
        self.files: dict[str, Status] = {}
        self.findings: list[Finding] = []
        for path in sorted(changed):
            status, why = self._status(path)
            if self._guards_the_review(path) and path not in untracked:
                status = "examined"
                message = "this file decides how changes are reviewed or published"
                self.findings.append(rules.REVIEW_CHANGED.found(message, Place(path)))
            is_used = status == "examined" or path in self._doubts
            if is_used or (path not in untracked and is_inside(path, self._inventory.root)):
                self.files[path] = status
                if status == "unexamined":
                    self.findings.append(rules.FILE_UNEXAMINED.found(why, Place(path)))

    def _status(self, path: str) -> tuple[Status, str]:
        if why := self._doubts.get(path) or self._doubt_in_platform_repo(path):
            return "unexamined", why
        if path in self._read:
            return "examined", ""
        is_own = any(f"{path}/".startswith(side.inventory.own_folders) for side in self._sides)
        is_platform = path in (join(self._inventory.root, name) for name in layout.PLATFORM_FILES)
        if is_own or (is_platform and any(side.inventory.has_platform for side in self._sides)):
            return "unrelated" if _DOCS.fullmatch(path) else "examined", ""
        if self._inventory.is_never_deployed(path):
            return "unrelated", ""
        why = next(
            filter(None, (_why_it_may_deploy(path, side.snapshot) for side in self._sides)), ""
        )
        return "unexamined" if why else "unrelated", why

    def _omitted(self) -> Iterator[tuple[str, str]]:
        """Yields the files that change a part which is left out, or a unit that fails."""
        pairing = self._pairing
        for pair in (pair for pair in pairing.changed if not pairing.is_bystander(pair.unit)):
            old, new = pairing.states(pair)
            parts = [state.omissions if state else () for state in (old, new)]
            for part in _differing(*parts):
                paths = self._changed.intersection(part.inputs) or self._deployer_files(pair.unit)
                yield from ((path, f"it changes {part.what}, which is left out") for path in paths)
            if new and new.has_failed and (old and old.has_failed) and new.unit.sources:
                yield from (
                    (path, f"{new.unit.name} cannot be rendered") for path in self._unrendered(new)
                )
        gaps = (list(side.inventory.context.gaps.values()) for side in self._sides)
        for gap in _differing(*gaps):
            paths = self._naming(gap.what.split()[2].rstrip(":")) or [gap.place.file]
            yield from ((path, f"krmfn cannot follow {gap.what}") for path in paths)

    def _unrendered(self, failed: Deployed) -> set[str]:
        """Returns the changed files that no unit but the failed one reads."""
        merge = self._pairing.merge
        units = (new for _, new in self._pairing.changed if new and not merge.state(new).has_failed)
        return (self._changed & merge.inventory.reads([failed.unit])) - merge.inventory.reads(units)

    def _deployer_files(self, unit: Unit) -> Collection[str]:
        """Returns the changed files that make the unit's deployer."""
        if (deployer := unit.deployer) is None:
            return self._changed & self._read
        if deployer.place.line and deployer.place.file in self._changed:
            return [deployer.place.file]
        holders = [deployer.parent] if deployer.parent else []
        reads = {path for side in self._sides for path in side.inventory.reads(holders)}
        changed = self._changed & reads or self._changed & self._read
        return (
            changed.intersection(self._naming((deployer.generator or deployer.resource).name))
            or changed
        )

    def _naming(self, word: str) -> list[str]:
        return [
            path
            for path in self._changed & self._read
            if any(word in _text(side.snapshot, path) for side in self._sides)
        ]

    def _encrypted(self, steps: Sequence[Step]) -> Iterator[tuple[str, str]]:
        for step in steps:
            if is_encrypted(step.item) and not step.is_removal:
                for path in self._changed & self._inventory.reads([step.unit]):
                    if "ENC[" in _text(self._pairing.merge.snapshot, path):
                        yield path, "its values are encrypted"

    def _unlisted_units(self) -> Iterator[tuple[str, str]]:
        """If the repo says where its units are, a new one elsewhere may be a misplaced request."""
        inventory = self._inventory
        for old, new in self._pairing.changed if inventory.lists_units else ():
            if new and not old and inventory.is_guess(new):
                for path in self._changed & inventory.reads([new]):
                    yield path, "it is in no member's folder and no listed unit, so no rule applies"

    def _doubt_in_platform_repo(self, path: str) -> str:
        side = (
            self._pairing.merge
            if path in self._pairing.merge.snapshot.blobs
            else self._pairing.base
        )
        inventory, name = side.inventory, path.rpartition("/")[2]
        if path in side.snapshot.submodules and not inventory.is_never_deployed(path):
            return "it is a submodule, whose files are not in this repo"
        if inventory.members and is_inside(path, join(inventory.root, layout.RENDERED)):
            return "" if self._is_up_to_date(path) else "it is not what `krmfn build` writes"
        member = next(filter(None, map(inventory.context.members.get, ancestors(path))), None)
        if member is None or side is self._pairing.base:
            return ""
        if name.startswith(OVERRIDES):
            return "it overrides how Argo CD renders the member, past the Platform's rules"
        if member.renderer == "member":
            is_below = name in KUSTOMIZATION_FILES and parent(path) != member.path
            return "a kustomization below a Member's folder is not built" if is_below else ""
        reads = side.jobs.job(Kustomize(member.path), Place(member.path)).reads
        is_unlisted = path not in reads and _why_it_may_deploy(path, side.snapshot)
        return "the member's kustomization does not list it" if is_unlisted else ""

    def _is_up_to_date(self, path: str) -> bool:
        """Whether a file of the published output has the objects of its member, or goes with it."""
        merge = self._pairing.merge
        member = merge.inventory.context.published.get(parent(path))
        if not merge.snapshot.is_file(path):
            return member is None
        if member is None:
            return bool(_DOCS.fullmatch(path))
        built = (
            item for one in merge.members_in(member) if one.tenant for item in one.tenant.deployed
        )
        written = merge.snapshot.parse(path, read_objects)[0]
        return {item.identity: item.data for item in built} == {
            item.identity: item.data for item in written
        }

    def _guards_the_review(self, path: str) -> bool:
        if _PIPELINE.fullmatch(path):
            return any("krmfn" in _text(side.snapshot, path) for side in self._sides)
        return bool(_GUARDS_THE_REVIEW.fullmatch(path))


def _differing(old: Sequence[Omission], new: Sequence[Omission]) -> list[Omission]:
    shared = {part.fingerprint for part in old} & {part.fingerprint for part in new}
    return [part for part in (*old, *new) if part.fingerprint not in shared]


def _why_it_may_deploy(path: str, snapshot: Snapshot) -> str:
    if path in snapshot.links:
        target = snapshot.resolve(path)
        is_harmless = target and snapshot.is_file(target) and not is_manifest(path)
        return "" if is_harmless or _DOCS.fullmatch(path) else "no unit follows this link"
    if not snapshot.is_file(path):
        return ""
    if _CONFIGURES.fullmatch(path):
        return "it configures a deployment, and no unit reads it"
    is_yaml = bool(re.search(r"(?i)\.(?:ya?ml|json)(?:\.\w+)?$", path))
    if is_yaml and (
        inference.is_object_file(snapshot, path) or _RENDERS.search(snapshot.text(path))
    ):
        return "it holds objects, and no unit reads it"
    charts = (folder for folder in ancestors(path) if join(folder, CHART_FILE) in snapshot.blobs)
    if not _DOCS.fullmatch(path) and any(charts):
        return "it is part of a chart that no unit renders"
    return ""


def _text(snapshot: Snapshot, path: str) -> str:
    return snapshot.text(path) if snapshot.is_file(path) else ""
