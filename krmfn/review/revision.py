"""The Platform, the templates and the members, before or after the merge."""

import os
from collections.abc import Collection, Iterable, Sequence

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding, Place
from krmfn.core.settings import Settings
from krmfn.discovery.convention import discover
from krmfn.files.snapshot import Snapshot
from krmfn.files.tree import DiskTree, Tree, folders_around, is_inside
from krmfn.functions.clusters import crds_of
from krmfn.render.kustomize_scan import Scan
from krmfn.render.unit import Unit
from krmfn.review.checkout import extract
from krmfn.tenancy import layout, omissions
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.platform_repo import PlatformRepo


class Revision:
    """The tree's top is the top of the Git repo, and `root` is the platform repo's folder in it."""

    def __init__(
        self, tree: Tree, root: str, settings: Settings, findings: Sequence[Finding]
    ) -> None:
        self.tree, self.root = tree, root
        self.units = discover(tree, root)
        self.platform_file = layout.platform_file(tree, root)
        self.platform_errors: Sequence[Finding] = ()
        try:
            self.repo = PlatformRepo(tree, root, settings)
        except InputError as error:
            self.repo = PlatformRepo(tree, root, settings, Platform())
            self.platform_errors = error.findings
        self.platform = self.repo.platform
        self.errors = [
            *findings,
            *self.platform_errors,
            *crds_of(self.repo)[1],
        ]
        self.repo_findings = omissions.in_whole_repo(self.repo)

    def under(self, platform: Platform) -> PlatformRepo:
        """Returns these files with the rules of another Platform."""
        return PlatformRepo(self.tree, self.root, self.repo.settings, platform)

    def affected_units(
        self, changed: Collection[str], links: Collection[str], *, affects_templates: bool
    ) -> set[str]:
        """Returns the paths of the units that may depend on a changed file, or on a link."""
        members = layout.members_path(self.root)
        affected = {
            os.path.join(members, os.path.relpath(path, members).split(os.sep)[0])
            for path in (*changed, *links)
            if is_inside(path, members)
        }
        real_paths = {one for path in changed for one in folders_around(self.tree.real(path))}
        others = [unit for unit in self.units if unit.path not in affected]
        return affected | {
            unit.path for unit in others if self._reads(unit, real_paths, affects_templates)
        }

    def _reads(self, unit: Unit, real_paths: set[str], affects_templates: bool) -> bool:
        if unit.renderer == "member":
            return affects_templates
        try:
            scan = Scan(self.tree, unit.path, self.root)
        except InputError:
            return True
        return not real_paths.isdisjoint(scan.inputs) or (scan.calls_krmfn and affects_templates)


def check_out(
    snapshot: Snapshot, paths: Iterable[str], top: str, root: str, settings: Settings
) -> Revision:
    own = (layout.MEMBERS, layout.TEMPLATES, *layout.PLATFORM_FILES)
    folders = [os.path.normpath(os.path.join(root, name)) for name in own]
    errors = [
        rules.OUTSIDE_REPO.found("this link leads out of the repo, or nowhere", Place(link))
        for link in extract(snapshot, paths, top, root)
        if any(is_inside(link, folder) for folder in folders)
    ]
    return Revision(DiskTree(top), root, settings, errors)
