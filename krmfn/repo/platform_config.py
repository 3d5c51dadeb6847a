"""A platform repo as the configuration of a long-running process, which judges Member objects."""

import os
import time
from contextlib import suppress
from fnmatch import fnmatchcase

from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding, distinct
from krmfn.functions.members import policies_of
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.repo.inputs import DISK
from krmfn.sources.address import is_remote
from krmfn.tenancy import exceptions, layout, omissions
from krmfn.tenancy.context import platform_in
from krmfn.tenancy.expand import expand
from krmfn.tenancy.files import MANIFEST_ENDINGS
from krmfn.tenancy.judge import judge
from krmfn.tenancy.library import TemplateLoader
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.tenant import Tenant

_STALE_SECONDS = 60  # A tag can move and an exception can end, with no file changed.


class PlatformConfig:
    """As the files were at one moment. Raises InputError if they cannot be trusted to judge."""

    def __init__(self, root: str | None, platform_file: str | None = None) -> None:
        """With no root, the built-in templates are all that a Member can name."""
        root = root or (os.path.dirname(platform_file) or "." if platform_file else os.devnull)
        if root != os.devnull and not os.path.isdir(root):
            raise UsageError(f"there is no folder {root}")
        self._root, self._platform_file = os.path.abspath(root), platform_file
        path = platform_file or layout.platform_file(DISK, self._root)
        self.platform = Platform(platform_in(DISK, path) if path else None)
        self.library = TemplateLoader(DISK, self.platform, self._root, mounted=True)
        self.policies = policies_of(self.library)
        faults = self.policies.faults if self.policies else []
        if errors := [one for one in faults if one.severity == "error"]:
            raise InputError(*errors)
        self.warnings = omissions.in_repo(self.library)
        self._read_at, self._stamps = time.monotonic(), self._current_stamps()

    def refreshed(self) -> "PlatformConfig":
        """Itself while that is good. A change that cannot be read raises, and is left aside."""
        stamps = self._current_stamps()
        if stamps == self._stamps and time.monotonic() - self._read_at < _STALE_SECONDS:
            return self
        self._read_at, self._stamps = time.monotonic(), stamps
        return PlatformConfig(self._root, self._platform_file)

    def judged(self, stored: Resource) -> tuple[Tenant | None, list[Finding]]:
        """As the same request in a file would be, but for the capacity, which all members share."""
        head = {"apiVersion": stored.api_version, "kind": stored.kind}
        request = Resource(
            {**head, "metadata": {"name": stored.name}, "spec": stored.data.get("spec")}
        )
        location = self.library.locate(request)
        if not is_remote(location) and self.library.is_outside_repo(location):
            message, fix = (
                "the template is not one of the platform's",
                "name it like templates/member",
            )
            return None, [
                request.at("spec", "template").breaks(rules.TEMPLATE_NOT_ALLOWED, message, fix)
            ]
        member, findings = expand(request, self.library)
        if member:
            findings += (
                one
                for one in judge([member], self.platform, KubeAPI())
                if one.rule is not rules.OVER_CAPACITY
            )
            findings += self.policies.findings([member], None) if self.policies else []
            member = member._replace(objects=member.deployed)
        named = (found._replace(member=request.name) for found in (*findings, *self.warnings))
        return member, distinct(exceptions.apply(named, self.platform, {request.name}))

    def files(self) -> list[str]:
        """The Platform, and the top folders of what it names, for a template may include others."""
        named = [*self.platform.templates, *self.platform.spec["policies"].texts]
        firsts = [os.path.normpath(one).split(os.sep)[0] for one in named if not is_remote(one)]
        tops = [
            os.path.join(self._root, name)
            for name in (DISK.entries(self._root) if os.path.isdir(self._root) else ())
            if name != layout.MEMBERS
            and any(fnmatchcase(name, one) for one in (*firsts, *layout.PLATFORM_FILES))
        ]
        return [path for top in tops for path in sources_in(top)]

    def _current_stamps(self) -> list[tuple[str, int, int]]:
        """A mounted ConfigMap is a tree of links, which are followed."""
        stamps = []
        for path in (*self.files(), *filter(None, [self._platform_file])):
            with suppress(OSError):
                status = os.stat(path)
                stamps.append((path, status.st_mtime_ns, status.st_size))
        return stamps


def sources_in(path: str, depth: int = 0) -> list[str]:
    """The manifests and programs in a file or a folder. The depth ends a circle of links."""
    if not os.path.isdir(path):
        return [path] * path.endswith((*MANIFEST_ENDINGS, ".k", "kcl.mod", "Kustomization"))
    names = DISK.entries(path) if depth < 8 and not layout.is_test_case(DISK, path) else []
    return [found for name in names for found in sources_in(os.path.join(path, name), depth + 1)]
