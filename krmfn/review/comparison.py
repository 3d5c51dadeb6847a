"""Renders the members that a change affects, before and after the merge."""

from collections.abc import Collection, Sequence

from krmfn.discovery.inventory import Inventory
from krmfn.files.tree import is_inside
from krmfn.functions.policies import PolicySet
from krmfn.render.renderers import render_all, render_neighbours
from krmfn.render.unit import Progress
from krmfn.review.revision import Revision
from krmfn.tenancy.platform import Platform

_NAME_SOURCES = ("templates", "policies")


class Comparison:
    """The base's Platform holds for both revisions, so no change can loosen its own check."""

    def __init__(
        self,
        before: Revision,
        after: Revision,
        changed: Collection[str],
        inventories: Sequence[Inventory],
        progress: Progress | None,
    ) -> None:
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
        skipped = set() if self.platform_changes else paths - after.affected_units(changed, links)
        old = [unit for unit in before.units if unit.path not in skipped]
        new = [unit for unit in after.units if unit.path not in skipped]
        others = [unit for unit in after.units if unit.path in skipped]
        self.merged_repo = after.under(self.member_platform)
        self.old = render_all(old, before.repo, progress)
        self.new = render_all(new, self.merged_repo, progress)
        self.unaffected = render_neighbours(others, self.merged_repo, progress)

    def touches(self, path: str) -> bool:
        real = self.inventories[self.after].snapshot.resolve(path) or path
        return any(is_inside(changed, path) or is_inside(changed, real) for changed in self.changed)


def _rules_alone(platform: Platform) -> Platform:
    """Leaves out what would have krmfn fetch or run something."""
    spec = {entry.key: entry.value for entry in platform.spec if entry.key not in _NAME_SOURCES}
    return (
        Platform(platform.spec.resource.put(("spec",), spec)) if platform.has_config else platform
    )
