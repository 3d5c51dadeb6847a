"""The repo before and after the merge. Only what the change can reach is rendered twice."""

import os
from collections.abc import Collection
from contextlib import chdir
from typing import TYPE_CHECKING

from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.functions.members import policies_of
from krmfn.kube.resource import Resource
from krmfn.repo import applications, folders, inputs
from krmfn.repo.build import homes_under
from krmfn.repo.folders import Folder, Progress
from krmfn.repo.forecast import Forecast
from krmfn.repo.inputs import DISK
from krmfn.repo.kustomization import Survey
from krmfn.tenancy import layout, omissions
from krmfn.tenancy.context import platform_in
from krmfn.tenancy.files import is_inside, kustomization_in
from krmfn.tenancy.library import TemplateLoader
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.tenant import Tenant

if TYPE_CHECKING:
    from krmfn.functions.policies import Policies


class Side:
    """One extracted tree. Work happens inside it, so findings name paths from the repo's top."""

    def __init__(self, scratch: str, root: str, faults: list[Finding]) -> None:
        self.scratch, self.root = scratch, root
        self.platform, self.platform_faults = Platform(), list[Finding]()
        with chdir(scratch):
            self.homes = homes_under(os.path.join(root, layout.MEMBERS))
            self.applications, unreadable = applications.find(root)
            self.platform_file = layout.platform_file(DISK, root)
            try:
                self.platform = Platform(
                    platform_in(DISK, self.platform_file) if self.platform_file else None
                )
            except InputError as error:
                self.platform_faults = list(error.findings)
            self._shared = omissions.in_whole_repo(TemplateLoader(DISK, self.platform, root))
        self.faults = faults + unreadable + self.platform_faults + self._shared

    def policies(self, *, is_trusted: bool) -> "Policies | None":
        with chdir(self.scratch):
            return policies_of(TemplateLoader(DISK, self.platform, self.root), fetches=is_trusted)

    def templates(self, platform: Platform) -> list[str]:
        with chdir(self.scratch):
            return TemplateLoader(DISK, platform, self.root).allowed

    def render(
        self, homes: Collection[str], platform: Platform, progress: Progress | None
    ) -> list[Folder]:
        with chdir(self.scratch):
            chosen = [home for home in self.homes if home in homes]
            rendered = folders.render(chosen, TemplateLoader(DISK, platform, self.root), progress)
        # An old fault of a template is not new for the next member that uses it.
        return [
            one._replace(findings=omissions.unshared(one.findings, self._shared))
            for one in rendered
        ]

    def sort_out(
        self, changed: Collection[str], links: Collection[str]
    ) -> tuple[set[str], list[Folder]]:
        """The homes that the changed paths can reach, and forecasts for other plain folders."""
        members = os.path.normpath(os.path.join(self.root, layout.MEMBERS))
        reached = {
            os.path.join(members, os.path.relpath(path, members).split(os.sep)[0])
            for path in (*changed, *links)
            if is_inside(path, members)
        }
        # A template can include any file outside members/, and expanding a Member is cheap.
        reaches_requests = any(not is_inside(path, members) for path in changed)
        forecasts, files = [], inputs.Cached()
        with chdir(self.scratch):
            touched = [DISK.real(path) for path in changed]
            for home in (home for home in self.homes if home not in reached):
                if not kustomization_in(DISK, home):
                    reached |= {home} if reaches_requests else set()
                    continue
                try:
                    survey = Survey(home, self.root, files)
                    if any(is_inside(path, used) for used in survey.inputs for path in touched) or (
                        survey.calls_krmfn and reaches_requests
                    ):
                        reached.add(home)
                    elif member := _as_member(Forecast(home, files)):
                        forecasts.append(Folder(home, os.path.basename(home), member, []))
                except InputError:
                    reached.add(home)
        return reached, forecasts


def _as_member(forecast: Forecast) -> Tenant | None:
    found: list[Resource] = [item for item in forecast.objects if item.is_a("Namespace")]
    if not forecast.is_exact or len(found) != 1:
        return None
    return Tenant(found[0].name, found[0].at("metadata", "name"), forecast.objects, None)
