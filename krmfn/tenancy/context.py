"""What a run can see, which depends on the route by which krmfn was called."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from krmfn.config import kinds
from krmfn.core import rules, trust
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Place
from krmfn.kube.resource import Resource
from krmfn.tenancy import layout
from krmfn.tenancy.files import Disk, Files, objects_in
from krmfn.tenancy.library import TemplateLoader
from krmfn.tenancy.platform import Platform

if TYPE_CHECKING:
    from krmfn.kube.admission.matching import AdmissionRequest

Route = Literal["files", "pipe", "kustomize", "kpt"]


class UntrustedPlatform(Platform):
    """It came with the input, so its policies are confined."""


class Reach(NamedTuple):
    route: Route
    files: Files = Disk()
    platform: Resource | None = None  # Given with --platform.
    crds: Sequence[Resource] = ()  # Given with --crds.
    home: str = ""  # Where else a path of a config may start: the working directory, or a repo.
    occasion: "AdmissionRequest | None" = None  # In the webhook.
    mount: str | None = None  # In a container: the folder that stands for the repo.
    is_input: bool = False  # The config came with the input, and the caller did not name it.
    trusts_kcl: bool | None = None  # Given with --trust-kcl. None leaves it to the environment.

    @property
    def confines_kcl(self) -> bool:
        is_trusted = trust.trusts_kcl() if self.trusts_kcl is None else self.trusts_kcl
        return self.is_input and not is_trusted

    def library(self, near: Sequence[Resource], items: Sequence[Resource]) -> TemplateLoader:
        """The Platform and the templates for the objects `near`, which are mostly Members."""
        root = self._root(near)
        config = self.platform or self._platform_in_reach(root, items)
        if self.route == "pipe" and not (config or self.mount):
            root = None  # A pipe is in no repo unless it is given the repo's rules.
        # Under kpt, the files of the package are items too.
        is_input = self.is_input if self.platform else self.route == "kpt" or config in items
        kind = UntrustedPlatform if self._replace(is_input=is_input).confines_kcl else Platform
        return TemplateLoader(self.files, kind(config), root, mounted=self.mount is not None)

    def _root(self, near: Sequence[Resource]) -> str | None:
        if self.mount:
            return self.mount
        folders = dict.fromkeys(os.path.dirname(resource.file) for resource in near) or [""]
        # The folders of one `members` have one root, so one of them is enough to ask.
        samples = {_siblings(folder): folder for folder in folders}
        found = (layout.find_root(self.files, folder) for folder in samples.values())
        roots = {self.files.real(root): root for root in found if root is not None}
        if len(roots) > 1 and self.route == "files":
            names = " and ".join(sorted(roots.values())[:2])
            raise UsageError(
                f"the files are of several platform repos, {names}; give one at a time"
            )
        return min(roots.values(), key=len, default=None)

    def _platform_in_reach(self, root: str | None, items: Sequence[Resource]) -> Resource | None:
        path = None if root is None else layout.platform_file(self.files, root)
        reads_root = self.route != "pipe" or self.mount
        if path and self.route in ("files", "kpt"):
            return platform_in(self.files, path)
        listed = [item for item in items if kinds.is_a(item, "Platform")]
        if len(listed) > 1:
            message = f"there are {len(listed)} Platforms; the first is at {listed[0].place()}"
            raise InputError(listed[1].at().breaks(rules.INVALID_PLATFORM, message, "keep one"))
        if listed:
            return listed[0]
        return platform_in(self.files, path) if path and reads_root else None


def _siblings(folder: str) -> str:
    above = os.path.dirname(folder)
    return above if os.path.basename(above) == layout.MEMBERS else folder


def platform_in(files: Files, path: str) -> Resource:
    objects = objects_in(files, path)
    if len(objects) == 1 and objects[0].kind == "Platform":
        return objects[0]
    found = ", ".join(str(item.ref) for item in objects[:3]) or "nothing"
    message = f"the file must hold one Platform, and holds {found}"
    raise InputError(
        rules.INVALID_PLATFORM.found(message, objects[0].place() if objects else Place(path))
    )
