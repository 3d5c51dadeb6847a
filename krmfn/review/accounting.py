"""Accounts for every changed file. One that may be deployed and was not followed is unexamined."""

import re
from collections.abc import Collection, Sequence

from krmfn.config.kinds import is_snapshot
from krmfn.core import rules
from krmfn.core.findings import Finding, Place
from krmfn.discovery import inference
from krmfn.discovery.argocd import OVERRIDES
from krmfn.files.manifests import is_manifest
from krmfn.files.snapshot import Snapshot, ancestors, join, parent
from krmfn.files.tree import is_inside
from krmfn.kube.krm_annotations import KUSTOMIZATION_FILES
from krmfn.render.helm import CHART_FILE
from krmfn.render.source import Kustomize
from krmfn.review.blind_spots import blind_spots, text_of
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Step
from krmfn.review.verdict import Status
from krmfn.tenancy import layout

_PIPELINE = re.compile(
    r"\.(?:github|gitea|forgejo)/(?:workflows|actions)/.*|\.gitlab-ci\.ya?ml|\.gitlab/.*\.ya?ml"
)
_GUARDS_THE_REVIEW = re.compile(r"(?:.*/)?(?:CODEOWNERS|\.krmfn/publish\.sh)")
_EDITOR_SCHEMA = re.compile(r"(?:.*/)?\.krmfn/\w+\.schema\.json")  # `krmfn init` writes these.
# Files that configure what is deployed, and hold no object.
_CONFIGURES = re.compile(
    rf"(?i)(?:.*/)?(?:kustomization(?:\.ya?ml)?|{CHART_FILE}|helmfile[^/]*|{OVERRIDES}[^/]*|"
    r"[^/]*values[^/]*\.ya?ml|values/.*\.ya?ml|[^/]*\.(?:jsonnet|libsonnet|cue)|\.gitmodules)"
)
_RENDERS = re.compile(r"apiVersion\W+(?:krmfn\.dev|kustomize\.config|builtin|viaduct)")
_IS_READ = re.compile(r"(?i).*(?:\.ya?ml|\.json|\.k|kcl\.mod)")  # In a platform repo's own folders.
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
        self._pairing, self._sides = pairing, (pairing.base, pairing.merge)
        self._inventory = pairing.merge.inventory
        self._read = pairing.reads.union(*(side.inventory.context.reads for side in self._sides))
        self._doubts = blind_spots(pairing, steps, set(changed))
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
        inventories = [side.inventory for side in self._sides]
        if self._inventory.scope.is_never_deployed(path):
            return "unrelated", ""
        is_own = any(one.scope.is_own(path) for one in inventories)
        if (is_own and _IS_READ.fullmatch(path)) or any(
            path in one.member_inputs for one in inventories
        ):
            return "examined", ""
        whys = [why for one in inventories if (why := _why_it_may_deploy(path, one.snapshot))]
        return ("unexamined", whys[0]) if whys else ("unrelated", "")

    def _doubt_in_platform_repo(self, path: str) -> str:
        side = (
            self._pairing.merge
            if path in self._pairing.merge.snapshot.blobs
            else self._pairing.base
        )
        inventory, name = side.inventory, path.rpartition("/")[2]
        if path in side.snapshot.submodules and not inventory.scope.is_never_deployed(path):
            return "it is a submodule, whose files are not in this repo"
        if inventory.members and is_inside(path, join(inventory.root, layout.RENDERED)):
            is_input = name != layout.RENDERED_FILE and path in self._read
            is_known = is_input or self._is_up_to_date(path)
            return "" if is_known else "it is not what `krmfn build` writes"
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
        return merge.is_current(path, member)

    def _guards_the_review(self, path: str) -> bool:
        if _PIPELINE.fullmatch(path):
            return any("krmfn" in text_of(side.snapshot, path) for side in self._sides)
        return bool(_GUARDS_THE_REVIEW.fullmatch(path))


def _why_it_may_deploy(path: str, snapshot: Snapshot) -> str:
    if path in snapshot.links:
        target = snapshot.resolve(path)
        is_harmless = target and snapshot.is_file(target) and not is_manifest(path)
        return "" if is_harmless or _DOCS.fullmatch(path) else "no unit follows this link"
    if not snapshot.is_file(path) or _EDITOR_SCHEMA.fullmatch(path):
        return ""
    if is_manifest(path) and is_snapshot(snapshot.text(path)):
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
