"""Says which of a Platform's `clusters` a unit goes to, and loads what the Platform names."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding, deduplicate
from krmfn.core.suggest import did_you_mean
from krmfn.core.words import format_list
from krmfn.engine.cluster import Cluster
from krmfn.files.manifests import manifests_below, objects_in, read_files
from krmfn.kube import versions
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Field, Resource
from krmfn.kube.schema import Schema
from krmfn.render.unit import IN_CLUSTER, IN_CLUSTER_SERVER
from krmfn.tenancy.platform_repo import PlatformRepo
from krmfn.tenancy.request import share_a_cluster
from krmfn.tenancy.tenant import Tenant


class Clusters:
    """`given` is what the caller asked for. Raises UsageError if its name is not listed.

    `crds` are the Platform's. `errors` has those of the snapshots that were needed so far.
    """

    def __init__(self, repo: PlatformRepo, given: Cluster, crds: Sequence[Resource] = ()) -> None:
        self._repo, self.platform, self._entries = repo, repo.platform, repo.platform.clusters
        crds = [*crds, *given.crds]
        self.given = given._replace(api=given.api.with_crds(crds), crds=crds)
        self._loaded: dict[str, Cluster] = {}
        self.errors: list[Finding] = []
        if given.name and not self.platform.has_config:
            message = f"there is no Platform to list the cluster {given.name!r}"
            raise UsageError(f"{message}; run this in its repo, or pass --platform")
        if given.name and given.name not in self._entries:
            hint = did_you_mean(given.name, self._entries)
            listed = f"; it lists {format_list(list(self._entries))}" if self._entries else ""
            raise UsageError(f"the Platform has no cluster {given.name!r}{hint or listed}")

    @property
    def names(self) -> list[str]:
        return [self.given.name] if self.given.name else list(self._entries)

    @property
    def all(self) -> list[Cluster]:
        """The chosen cluster, or else each that is listed."""
        return self.of(None)

    def name_of(self, destination: str | None) -> str | None:
        """Returns the listed cluster that a unit's destination is, if any."""
        if destination in self._entries:
            return destination
        return self._in_cluster if destination == IN_CLUSTER else None

    @cached_property
    def _in_cluster(self) -> str | None:
        servers = {entry["server"].text.rstrip("/"): name for name, entry in self._entries.items()}
        return servers.get(IN_CLUSTER_SERVER)

    def of(self, destination: str | None) -> list[Cluster]:
        """A unit that names no cluster goes to the chosen one, or else to all."""
        if name := self.name_of(destination) or self.given.name:
            return [self._cluster(name)]
        is_only_one = destination == IN_CLUSTER and len(self._entries) == 1
        names = self._entries if destination is None or is_only_one else ()
        return list(map(self._cluster, names)) or [self.given]

    def api_of(self, destination: str | None) -> KubeAPI:
        """Returns the API to render a unit's charts for. Of several clusters, the oldest's."""
        return min((cluster.api for cluster in self.of(destination)), key=lambda api: api.minor)

    def is_chosen(self, destination: str | None) -> bool:
        """Returns False for a unit that goes to another cluster than the chosen one."""
        return self.given.name in ("", self.name_of(destination) or self.given.name)

    def evaluate(
        self, destination: str | None, evaluate: Callable[[Cluster], Iterable[Finding]]
    ) -> list[Finding]:
        """Evaluates for each of the destination's clusters, and names them where they differ."""
        return naming_clusters(
            {cluster.name: (*self.errors, *evaluate(cluster)) for cluster in self.of(destination)}
        )

    def _cluster(self, name: str) -> Cluster:
        if name not in self._loaded:
            api = None if self.given.is_given else self._api(self._entries[name])
            api = api.with_crds(self.given.crds) if api else self.given.api
            self._loaded[name] = self.given._replace(name=name, api=api)
        return self._loaded[name]

    def _api(self, entry: Field) -> KubeAPI | None:
        version = versions.parse(entry["kubernetes"].text)
        try:
            if entry["snapshot"]:
                return _snapshot(entry, self._repo)
        except InputError as error:
            self.errors += error.findings
        return KubeAPI(schema=Schema(version)) if version in versions.BUNDLED else None


def naming_clusters(by_cluster: Mapping[str, Iterable[Finding]]) -> list[Finding]:
    """Returns each finding once. One that does not hold on all the clusters says where it does."""
    found: dict[Finding, list[str]] = {}
    for name, findings in by_cluster.items():
        for finding in deduplicate(findings):
            found.setdefault(finding, []).append(name)
    return [
        finding._replace(message=f"{finding.message} (on {format_list(names)})")
        if len(names) < len(by_cluster)
        else finding
        for finding, names in found.items()
    ]


def unchosen(tenants: Sequence[Tenant]) -> Iterator[Finding]:
    """For output that has the namespaces of all clusters."""
    pinned = [tenant for tenant in tenants if tenant.clusters]
    first: dict[str, Tenant] = {}
    for tenant in pinned:
        other = first.setdefault(tenant.name, tenant)
        if not share_a_cluster(other.clusters, tenant.clusters):
            clusters = " and for ".join(format_list(one.clusters) for one in (other, tenant))
            message = f"the output would have the namespace {tenant.name} twice: for {clusters}"
            finding = tenant.name_field.breaks(rules.CLUSTER_NOT_CHOSEN, message)
            yield finding._replace(member=tenant.member)
    if pinned and len(first) == len(pinned):
        clusters = format_list(sorted({name for tenant in pinned for name in tenant.clusters}))
        message = f"the output has every namespace, also those that go only to {clusters}"
        yield rules.CLUSTER_NOT_CHOSEN.found(message)._replace(severity="info")


def _snapshot(entry: Field, repo: PlatformRepo) -> KubeAPI:
    from krmfn.config import cluster_snapshot

    field, stated = entry["snapshot"], entry["kubernetes"]
    if not repo.tree.is_file(path := repo.policy_path(field.text)):
        message, fix = f"there is no file {field.text}", "write it with `krmfn snapshot`"
        raise InputError(field.breaks(rules.INVALID_SNAPSHOT, message, fix))
    api = cluster_snapshot.read(objects_in(repo.tree, path), path)
    if stated and versions.parse(stated.text) != api.version:
        message = f"kubernetes is {stated.text}, but {field.text} is of Kubernetes {api.version}"
        fix = "renew the snapshot, or remove `kubernetes`"
        raise InputError(stated.breaks(rules.INVALID_SNAPSHOT, message, fix))
    return api


def crds_of(repo: PlatformRepo) -> tuple[list[Resource], list[Finding]]:
    """Returns the objects in the Platform's `crds`, and the errors in reading them."""
    tree, paths, missing = repo.tree, list[str](), []
    for entry in repo.platform.spec["crds"]:
        path = repo.policy_path(entry.text)
        if tree.is_folder(path) or tree.is_file(path):
            paths += manifests_below(tree, path) if tree.is_folder(path) else [path]
        else:
            message = f"there is no file or folder {entry.text}"
            missing.append(entry.breaks(rules.INVALID_PLATFORM, message, "correct the path"))
    items, errors = read_files(tree, paths)
    return items, missing + errors
