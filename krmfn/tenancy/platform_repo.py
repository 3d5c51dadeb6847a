"""A Platform together with the files that it refers to."""

import os

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Place
from krmfn.core.settings import Settings
from krmfn.files.manifests import objects_in
from krmfn.files.tree import Tree
from krmfn.kube.resource import Resource
from krmfn.tenancy import layout
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.templates.loader import TemplateLoader


class PlatformRepo:
    """`root` is the repo's folder in the tree, or None for a Member outside any repo.

    With no `platform`, the one at the root is read; that can raise InputError.
    """

    def __init__(
        self,
        tree: Tree,
        root: str | None,
        settings: Settings,
        platform: Platform | None = None,
        *,
        is_mounted: bool = False,
    ) -> None:
        if platform is None:
            path = None if root is None else layout.platform_file(tree, root)
            platform = Platform(read_platform(tree, path) if path else None)
        self.tree, self.root, self.settings, self.platform = tree, root, settings, platform
        self.templates = TemplateLoader(tree, root, settings, platform, is_mounted=is_mounted)

    def policy_path(self, entry: str) -> str:
        """Returns the path that an entry of the Platform's `policies` names."""
        file = self.platform.spec.resource.file
        start = os.path.dirname(file) if self.tree.is_file(file) else self.root or ""
        return os.path.normpath(os.path.join(start, entry))


def read_platform(tree: Tree, path: str) -> Resource:
    """Raises InputError unless the file holds exactly one Platform."""
    objects = objects_in(tree, path)
    if len(objects) == 1 and objects[0].kind == "Platform":
        return objects[0]
    held = ", ".join(str(item.ref) for item in objects[:3]) or "nothing"
    message = f"the file must hold one Platform, and holds {held}"
    place = objects[0].place() if objects else Place(path)
    raise InputError(rules.INVALID_PLATFORM.found(message, place))
