"""Finds the Platform and the templates for a run. Where to look depends on its route."""

import os
from collections.abc import Sequence

from krmfn.config import kinds
from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.functions.context import RunContext
from krmfn.kube.resource import Resource
from krmfn.tenancy import layout
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.platform_repo import PlatformRepo, read_platform


def find_platform_repo(
    context: RunContext, near: Sequence[Resource], items: Sequence[Resource]
) -> PlatformRepo:
    """Starts from the context's units and the files of `near`. Raises InputError."""
    root = context.mount or _root(context, near)
    config = context.platform or _nearest_platform(context, root, items)
    if context.route == "pipe" and not (config or context.mount):
        root = None  # A pipe is in no repo unless it is given the repo's rules.
    # Under kpt, the files of the package are items too.
    is_from_input = context.route == "kpt" or config in items
    if context.platform:
        is_from_input = context.is_config_from_input
    platform = Platform(config, is_trusted=not is_from_input or context.settings.trusts_kcl)
    return PlatformRepo(
        context.tree, root, context.settings, platform, is_mounted=bool(context.mount)
    )


def _root(context: RunContext, near: Sequence[Resource]) -> str | None:
    tree = context.tree
    folders = [unit.path for unit in context.units] + [os.path.dirname(item.file) for item in near]
    # The members of one repo have one root, so it is enough to ask for one of them.
    samples = {
        os.path.dirname(folder) if layout.is_member_folder(tree, folder) else folder: folder
        for folder in dict.fromkeys(folders or [""])
    }
    candidates = (layout.find_root(tree, folder) for folder in samples.values())
    roots = {tree.real(root): root for root in candidates if root is not None}
    if len(roots) > 1 and context.route == "files":
        names = " and ".join(sorted(roots.values())[:2])
        message = f"the files are of several platform repos, {names}; give one at a time"
        raise UsageError(message)
    return min(roots.values(), key=len, default=None)


def _nearest_platform(
    context: RunContext, root: str | None, items: Sequence[Resource]
) -> Resource | None:
    path = None if root is None else layout.platform_file(context.tree, root)
    if path and context.route in ("files", "kpt"):
        return read_platform(context.tree, path)
    platforms = [item for item in items if kinds.is_a(item, "Platform")]
    if len(platforms) > 1:
        first = platforms[0].place()
        message = f"there are {len(platforms)} Platforms; the first is at {first}"
        raise InputError(platforms[1].at().breaks(rules.INVALID_PLATFORM, message, "keep one"))
    if platforms:
        return platforms[0]
    reads_root = context.route != "pipe" or context.mount
    return read_platform(context.tree, path) if path and reads_root else None
