"""Renders and judges a platform repo, or one member's folder."""

import os
from collections.abc import Container, Sequence
from typing import TYPE_CHECKING, NamedTuple

from krmfn.core.errors import UsageError
from krmfn.core.findings import Finding, distinct
from krmfn.functions.members import policies_of
from krmfn.kube import krm_annotations
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.repo.folders import Folder, Progress, render
from krmfn.repo.inputs import DISK
from krmfn.tenancy import exceptions, layout, omissions
from krmfn.tenancy.context import platform_in
from krmfn.tenancy.files import MANIFEST_ENDINGS
from krmfn.tenancy.judge import judge
from krmfn.tenancy.library import TemplateLoader
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.tenant import Tenant

if TYPE_CHECKING:
    from krmfn.functions.policies import Policies


class Build(NamedTuple):
    folders: list[Folder]
    platform: Platform
    policies: "Policies | None" = None
    is_whole_repo: bool = True
    shared: Sequence[Finding] = ()  # About the Platform, the templates and the top of the repo.

    @property
    def members(self) -> list[Tenant]:
        return [folder.member for folder in self.folders if folder.member]

    @property
    def faults(self) -> list[Finding]:
        """Those of rendering, before any rule is applied."""
        own = (finding for folder in self.folders for finding in folder.findings)
        return [*self.shared, *omissions.unshared(own, self.shared)]

    def judged(self, definitions: KubeAPI, only: Container[str] | None = None) -> list[Finding]:
        """With `only`, the other members count just for what all share, such as the capacity."""
        findings = self.faults + judge(self.members, self.platform, definitions, only)
        findings += self.policies.findings(self.members, only) if self.policies else []
        findings = self.traced(findings)
        return distinct(
            exceptions.apply(findings, self.platform, {one.name for one in self.members})
        )

    def traced(self, findings: Sequence[Finding]) -> list[Finding]:
        by_file = {one.built.file: one.built for one in self.folders if one.built}
        return [
            by_file[found.place.file].traced(found)
            if found.place and found.place.file in by_file
            else found
            for found in findings
        ]


def build(folder: str, platform: Resource | None = None, progress: Progress | None = None) -> Build:
    folder = os.path.normpath(folder)
    if not os.path.isdir(folder):
        raise UsageError(f"there is no folder {folder}")
    homes, library = _homes_in(folder), library_of(layout.find_root(DISK, folder), platform)
    folders = render([folder] if homes is None else homes, library, progress)
    shared = omissions.in_repo(library) if homes is None else omissions.in_whole_repo(library)
    return Build(folders, library.platform, policies_of(library), homes is not None, shared)


def library_of(root: str | None, platform: Resource | None = None) -> TemplateLoader:
    if root is not None and (path := layout.platform_file(DISK, root)):
        platform = platform or platform_in(DISK, path)
    return TemplateLoader(DISK, Platform(platform), root)


def is_repo_or_member(folder: str) -> bool:
    has_members = os.path.isdir(os.path.join(folder, layout.MEMBERS))
    return has_members or (os.path.isdir(folder) and layout.is_member_folder(DISK, folder))


def homes_under(members: str) -> list[str]:
    """Each folder, and each file of requests."""
    names = DISK.entries(members) if os.path.isdir(members) else []
    return [
        path
        for name in names
        if os.path.isdir(path := os.path.normpath(os.path.join(members, name)))
        or (
            name.lower().endswith(MANIFEST_ENDINGS)
            and name not in krm_annotations.KUSTOMIZATION_FILES
        )
    ]


def _homes_in(folder: str) -> list[str] | None:
    """None if `folder` is itself a member's."""
    if layout.is_member_folder(DISK, folder) and not os.path.exists(os.path.join(folder, ".git")):
        return None
    if os.path.isdir(members := os.path.join(folder, layout.MEMBERS)):
        return homes_under(members)
    if os.path.basename(os.path.abspath(folder)) == layout.MEMBERS:
        return homes_under(folder)
    if any(
        name in (*layout.MEMBER_FILES, *krm_annotations.KUSTOMIZATION_FILES)
        for name in DISK.entries(folder)
    ):
        return None
    if layout.platform_file(DISK, folder):
        return []
    near = omissions.in_repo(library_of(folder))
    raise UsageError(
        f"{folder} is no platform repo and no member: it has no members/ or member.yaml"
        + "".join(f"; {found.place}: {found.fix}" for found in near)
    )
