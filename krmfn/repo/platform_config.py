"""A platform repo as the configuration of the controller and the webhook."""

import os
import time
from contextlib import suppress
from copy import copy
from fnmatch import fnmatchcase

from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding, deduplicate
from krmfn.core.settings import Settings
from krmfn.core.words import format_list
from krmfn.engine.cluster import ANY_CLUSTER, Cluster
from krmfn.engine.evaluate import evaluate
from krmfn.files.manifests import MANIFEST_ENDINGS
from krmfn.files.tree import DiskTree, Tree
from krmfn.functions.clusters import Clusters
from krmfn.functions.members import load_policies
from krmfn.kube import stream
from krmfn.kube.resource import Resource
from krmfn.render.renderers import render
from krmfn.render.unit import Unit
from krmfn.sources.address import is_remote
from krmfn.tenancy import layout, omissions
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.platform_repo import PlatformRepo, read_platform
from krmfn.tenancy.request import NamespaceRequest, requests_of
from krmfn.tenancy.tenant import Tenant, on_cluster
from krmfn.yaml.emitter import as_json
from krmfn.yaml.source import Source

_STALE_SECONDS = 60  # A tag can move and an exception can end, with no file changed.
# The controller knows what all members have, and the API server knows every kind.
_LEFT_OUT = (rules.OVER_CAPACITY, rules.UNKNOWN_KIND)


class PlatformConfig:
    """The files as they were at one moment. Raises InputError if they cannot be loaded.

    With no root, a Member can name only the built-in templates.
    """

    def __init__(
        self, root: str | None, settings: Settings, platform_file: str | None = None
    ) -> None:
        root = root or (os.path.dirname(platform_file) or "." if platform_file else os.devnull)
        if root != os.devnull and not os.path.isdir(root):
            raise UsageError(f"there is no folder {root}")
        self.root, self._platform_file, tree = os.path.abspath(root), platform_file, DiskTree()
        platform = Platform(read_platform(tree, platform_file)) if platform_file else None
        self.repo = PlatformRepo(tree, self.root, settings, platform, is_mounted=True)
        self.platform, self.policies = self.repo.platform, load_policies(self.repo)
        loaded = (finding for policy in self.policies for finding in policy((), ANY_CLUSTER))
        if errors := [finding for finding in loaded if finding.severity == "error"]:
            raise InputError(*errors)
        self.cluster = ""
        self.warnings = omissions.in_repo(self.repo)
        self._read_at, self._stamps = time.monotonic(), self._current_stamps()

    def on(self, cluster: str) -> "PlatformConfig":
        """Returns it for one cluster. Raises UsageError unless that is one of those it lists."""
        if self.platform.clusters and not cluster:
            listed = format_list(list(self.platform.clusters))
            raise UsageError(
                f"the Platform has the clusters {listed}; name this one with --cluster"
            )
        config = copy(self)
        config.cluster = self._clusters(cluster).given.name if self.platform.has_config else cluster
        config.platform = self.repo.platform.on(cluster)
        return config

    def refreshed(self) -> "PlatformConfig":
        """Returns itself while it is current. A change that cannot be loaded raises once."""
        stamps = self._current_stamps()
        if stamps == self._stamps and time.monotonic() - self._read_at < _STALE_SECONDS:
            return self
        self._read_at, self._stamps = time.monotonic(), stamps
        return PlatformConfig(self.root, self.repo.settings, self._platform_file).on(self.cluster)

    def evaluate(
        self, stored: Resource, own_namespace: str, *, is_only_here: bool = False
    ) -> tuple[list[Tenant], list[Finding]]:
        """Returns a Member's namespaces in this cluster, and the findings that a file would get.

        Those are for all clusters, or an edit that one refuses could delete a namespace in another.
        """
        head: Data = {"apiVersion": stored.api_version, "kind": stored.kind}
        head["metadata"] = {"name": stored.name}
        # Read as text, because some rules tell a member's values from a template's by their source.
        text = as_json({**head, "spec": stored.data.get("spec")}, None)
        try:
            (member,) = stream.read(Source(text, "the Member", first_line=None))
        except InputError as error:
            return [], list(error.findings)
        refusals = (self._refusal(request, own_namespace) for request in requests_of(member))
        if errors := deduplicate(filter(None, refusals)):
            return [], errors
        rendered = render(Unit(member.name, "", "member", member=member), self.repo)

        def on(cluster: Cluster) -> list[Finding]:
            cluster = cluster._replace(name=cluster.name or self.cluster)
            return evaluate([rendered], self.repo.platform, self.policies, cluster, self.warnings)

        is_one = is_only_here and self.platform.clusters
        findings = self._clusters(self.cluster if is_one else "").evaluate(None, on)
        here = on_cluster(rendered.tenants, self.cluster)
        tenants = [tenant._replace(objects=tenant.deployed) for tenant in here]
        return tenants, [finding for finding in findings if finding.rule not in _LEFT_OUT]

    def files(self) -> list[str]:
        """Returns the Platform, and all in the top folders that it names.

        A template may include other folders beside it.
        """
        named = [*self.platform.templates, *self.platform.spec["policies"].texts]
        tops = [os.path.normpath(path).split(os.sep)[0] for path in named if not is_remote(path)]
        tree = DiskTree()
        paths = [
            os.path.join(self.root, name)
            for name in (tree.entries(self.root) if tree.is_folder(self.root) else ())
            if any(fnmatchcase(name, pattern) for pattern in (*tops, *layout.PLATFORM_FILES))
        ]
        members = layout.members_path(self.root)
        return [file for path in paths if path != members for file in source_files(tree, path)]

    def _clusters(self, name: str) -> Clusters:
        """The snapshots are not mounted. The API server judges the objects for itself."""
        return Clusters(self.repo, ANY_CLUSTER._replace(name=name, is_given=True))

    def _refusal(self, request: NamespaceRequest, own_namespace: str) -> Finding | None:
        """No exception allows any of these."""
        member = request.member
        if request.namespace.text == own_namespace:
            message = f"the namespace {own_namespace} is reserved: krmfn runs there"
            return request.namespace.breaks(rules.RESERVED_NAMESPACE, message)
        if request.clusters and not (self.cluster or self.platform.has_config):
            message = "krmfn was started without --cluster, so it cannot tell which one this is"
            return request.clusters.breaks(rules.WRONG_CLUSTER, message, "start it with --cluster")
        location = self.repo.templates.locate(member)
        if not is_remote(location) and self.repo.templates.is_outside_repo(location):
            message = "the template is not one of the platform's"
            fix = "name it like templates/member"
            field = member.at("spec", "template")
            return request.traced(field.breaks(rules.TEMPLATE_NOT_ALLOWED, message, fix))
        return None

    def _current_stamps(self) -> list[tuple[str, int, int]]:
        """A mounted ConfigMap is a tree of links, which are followed."""
        stamps = []
        for path in (*self.files(), *filter(None, [self._platform_file])):
            with suppress(OSError):
                status = os.stat(path)
                stamps.append((path, status.st_mtime_ns, status.st_size))
        return stamps


def source_files(tree: Tree, path: str, depth: int = 0) -> list[str]:
    """Returns the manifests and programs in a file or a folder. The depth ends a link cycle."""
    if not tree.is_folder(path):
        is_source = path.endswith((*MANIFEST_ENDINGS, ".k", "kcl.mod", "Kustomization"))
        return [path] if is_source else []
    names = tree.entries(path) if depth < 8 and not layout.is_test_case(tree, path) else []
    paths = (os.path.join(path, name) for name in names)
    return [file for inner in paths for file in source_files(tree, inner, depth + 1)]
