"""What a function can see besides its items. That depends on how krmfn was called."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from krmfn.config import kinds
from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.settings import Settings
from krmfn.files.tree import PackageTree, Tree
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.render.unit import Unit
from krmfn.tenancy import layout
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.platform_repo import PlatformRepo, read_platform

if TYPE_CHECKING:
    from krmfn.kube.admission.matching import AdmissionRequest

Route = Literal["files", "pipe", "kustomize", "kpt"]


class RunContext(NamedTuple):
    route: Route = "pipe"
    tree: Tree = PackageTree()
    settings: Settings = Settings()
    api: KubeAPI = KubeAPI()
    platform: Resource | None = None  # From --platform.
    units: Sequence[Unit] = ()  # The members' folders among the command's paths.
    is_whole_repo: bool = False  # Those are all the members of their repo.
    folder: str = ""  # Where else a path in a config may start.
    mount: str | None = None  # In a container: the folder that stands for the repo.
    admission: "AdmissionRequest | None" = None  # In the webhook.
    is_config_from_input: bool = False  # The caller did not name the config.

    @property
    def confines_kcl(self) -> bool:
        return self.is_config_from_input and not self.settings.trusts_kcl

    def platform_repo(self, near: Sequence[Resource], items: Sequence[Resource]) -> PlatformRepo:
        """Finds the Platform and the templates for the units, and for the objects in `near`."""
        root = self.mount or self._root(near)
        config = self.platform or self._nearest_platform(root, items)
        if self.route == "pipe" and not (config or self.mount):
            root = None  # A pipe is in no repo unless it is given the repo's rules.
        # Under kpt, the files of the package are items too.
        is_from_input = self.route == "kpt" or config in items
        if self.platform:
            is_from_input = self.is_config_from_input
        platform = Platform(config, is_trusted=not is_from_input or self.settings.trusts_kcl)
        return PlatformRepo(self.tree, root, self.settings, platform, is_mounted=bool(self.mount))

    def _root(self, near: Sequence[Resource]) -> str | None:
        tree = self.tree
        folders = [unit.path for unit in self.units] + [os.path.dirname(item.file) for item in near]
        # The members of one repo have one root, so it is enough to ask for one of them.
        samples = {
            os.path.dirname(folder) if layout.is_member_folder(tree, folder) else folder: folder
            for folder in dict.fromkeys(folders or [""])
        }
        candidates = (layout.find_root(tree, folder) for folder in samples.values())
        roots = {tree.real(root): root for root in candidates if root is not None}
        if len(roots) > 1 and self.route == "files":
            names = " and ".join(sorted(roots.values())[:2])
            message = f"the files are of several platform repos, {names}; give one at a time"
            raise UsageError(message)
        return min(roots.values(), key=len, default=None)

    def _nearest_platform(self, root: str | None, items: Sequence[Resource]) -> Resource | None:
        path = None if root is None else layout.platform_file(self.tree, root)
        if path and self.route in ("files", "kpt"):
            return read_platform(self.tree, path)
        platforms = [item for item in items if kinds.is_a(item, "Platform")]
        if len(platforms) > 1:
            first = platforms[0].place()
            message = f"there are {len(platforms)} Platforms; the first is at {first}"
            raise InputError(platforms[1].at().breaks(rules.INVALID_PLATFORM, message, "keep one"))
        if platforms:
            return platforms[0]
        reads_root = self.route != "pipe" or self.mount
        return read_platform(self.tree, path) if path and reads_root else None
