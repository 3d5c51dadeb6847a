"""The clusters that a merge goes to, with the CRDs and the policies that the repo deploys there."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import partial

from krmfn.core.findings import Finding
from krmfn.discovery.definitions import Definitions
from krmfn.discovery.inventory import Inventory
from krmfn.discovery.policies import Policies
from krmfn.engine.cluster import Cluster
from krmfn.functions.clusters import Clusters
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.kube.state import CLASSES, ClusterState
from krmfn.tenancy.platform_repo import PlatformRepo


class Destinations:
    def __init__(self, clusters: Clusters, base: Inventory, merge: Inventory) -> None:
        self._clusters = clusters
        self._definitions = (Definitions(base), Definitions(merge))
        self._policies = Policies(merge)
        self._classes: list[tuple[str | None, Resource]] = []

    @property
    def names(self) -> list[str]:
        """The chosen cluster, or else each that the Platform lists."""
        return self._clusters.names

    def name_of(self, destination: str | None) -> str | None:
        """Returns the listed cluster that a unit's destination is, if any."""
        return self._clusters.name_of(destination)

    def under(self, repo: PlatformRepo) -> "Destinations":
        """Returns these with the clusters that another Platform lists."""
        other, given = copy(self), self._clusters.given
        name = given.name if given.name in repo.platform.clusters else ""
        other._clusters = Clusters(repo, given._replace(name=name))
        return other

    def add_classes(self, applied: Iterable[tuple[str | None, Resource]]) -> None:
        """Takes each object that the merge applies, with its cluster: no snapshot has it yet."""
        self._classes += ((cluster, item) for cluster, item in applied if item.kind in CLASSES)

    def crds(self, destination: str | None, objects: Sequence[Resource]) -> list[Resource]:
        """The base's count where the merge has none, so that both place an object alike."""
        base, merge = self._definitions
        return merge.of(objects, destination) or base.of(objects, destination)

    def api(self, destination: str | None, objects: Sequence[Resource]) -> KubeAPI:
        """Returns an API that knows the scopes of the objects' kinds."""
        return self._clusters.of(destination)[0].api.with_crds(self.crds(destination, objects))

    def evaluate(
        self,
        destination: str | None,
        namespaces: Iterable[str],
        evaluate: Callable[[Cluster], Iterable[Finding]],
        built_for: str = "",
    ) -> list[Finding]:
        """Evaluates for each of the destination's clusters, or for the one that is named."""
        policies = self._policies.of(destination, namespaces)
        classes = [item for cluster, item in self._classes if cluster in (None, destination)]

        def on(cluster: Cluster) -> Iterable[Finding]:
            api = cluster.api
            if api.state:
                api = api.with_state(api.state.with_objects([*classes, *policies]))
            elif policies:
                api = api.with_state(ClusterState(policies, is_complete=False))
            return evaluate(cluster._replace(api=api, find_crds=partial(self.crds, destination)))

        return self._clusters.evaluate(built_for or destination, on)
