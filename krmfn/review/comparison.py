"""Renders the members that a change affects, before and after the merge."""

from collections.abc import Collection, Mapping, Sequence

from krmfn.discovery.inventory import Inventory
from krmfn.files.manifests import is_manifest
from krmfn.files.snapshot import with_folders
from krmfn.files.tree import is_inside
from krmfn.functions.policies import PolicySet
from krmfn.kube.krm_annotations import KUSTOMIZATION_FILES
from krmfn.render.renderers import render_all, render_neighbours
from krmfn.render.unit import Progress
from krmfn.review.checkout import PROGRAM_FILES
from krmfn.review.member_files import owner_of
from krmfn.review.revision import Revision
from krmfn.tenancy import layout
from krmfn.tenancy.budget import Totals
from krmfn.tenancy.platform import Platform

_NAME_SOURCES = ("templates", "policies")


class Comparison:
    """The base's Platform holds for both revisions, so no change can loosen its own check.

    `absent` is what the members that are in neither revision take of each cluster's capacity.
    """

    def __init__(
        self,
        before: Revision,
        after: Revision,
        changed: Collection[str],
        inventories: Sequence[Inventory],
        absent: Mapping[str, Totals],
        progress: Progress | None,
    ) -> None:
        self.absent = absent
        self._touched = with_folders(changed)
        self.before, self.after, self.changed = before, after, changed
        self.inventories = dict(zip((before, after), inventories, strict=True))
        links = [path for inventory in inventories for path in inventory.snapshot.links]
        self.platform = before.platform
        # A merge that makes a platform repo has no rules for members to loosen.
        is_first = not (before.platform_file or before.units)
        self.member_platform = _rules_alone(after.platform) if is_first else before.platform
        self.platform_changes = before.platform.spec.value != after.platform.spec.value
        self.policies = PolicySet(before.repo)
        self.proposed_policies = PolicySet(after.repo, fetches=False)  # Loaded, and never run.

        # Only what the change affects is rendered twice.
        paths = {unit.path for unit in after.units}
        self.affects_all = any(map(self._is_shared, changed))
        affected = after.affected_units(changed, links, affects_templates=self.affects_all)
        skipped = set() if self.platform_changes else paths - affected
        old = [unit for unit in before.units if unit.path not in skipped]
        new = [unit for unit in after.units if unit.path not in skipped]
        others = [unit for unit in after.units if unit.path in skipped]
        self.merged_repo = after.under(self.member_platform)
        self.old = render_all(old, before.repo, progress)
        self.new = render_all(new, self.merged_repo, progress)
        self.unaffected = render_neighbours(others, self.merged_repo, progress)

    def touches(self, path: str) -> bool:
        real = self.inventories[self.after].snapshot.resolve(path) or path
        return not self._touched.isdisjoint((path or ".", real))

    def _is_shared(self, path: str) -> bool:
        """Whether a file outside the members' folder may be part of a template or a policy."""
        root, inventories = self.after.root, self.inventories.values()
        if is_inside(path, layout.members_path(root)):
            return False
        is_own = any(one.scope.is_own(path) or one.snapshot.links for one in inventories)
        is_likely = not owner_of(path, root) and (is_own or may_affect_members(path))
        return is_likely or any(path in one.member_inputs for one in inventories)


def may_affect_members(path: str) -> bool:
    """By its name alone. Any other file does so only if a kustomization or the Platform has it."""
    return is_manifest(path) or path.endswith((*KUSTOMIZATION_FILES, *PROGRAM_FILES))


def _rules_alone(platform: Platform) -> Platform:
    """Leaves out what would have krmfn fetch or run something."""
    spec = {entry.key: entry.value for entry in platform.spec if entry.key not in _NAME_SOURCES}
    return (
        Platform(platform.spec.resource.put(("spec",), spec)) if platform.has_config else platform
    )
