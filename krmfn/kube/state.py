"""The objects in a cluster that decide what it admits, and the size of its nodes."""

from collections.abc import Iterable, Sequence

from krmfn.kube.namespaces import namespace_of
from krmfn.kube.pods import Amounts
from krmfn.kube.resource import Resource

CLASSES = {
    "PriorityClass": "scheduling.k8s.io/v1",
    "RuntimeClass": "node.k8s.io/v1",
    "StorageClass": "storage.k8s.io/v1",
}
# These act on one namespace only.
LOCAL_KINDS = ("Namespace", "LimitRange", "ResourceQuota", "ServiceAccount")


class ClusterState:
    """Holds policies with their bindings and params, classes, and each namespace's guards.

    The cluster may have more of the kinds in `unknown`, such as Secret, and without `is_complete`
    more of any. `nodes` counts those that take pods, and `allocatable` is their sum.
    """

    def __init__(
        self,
        objects: Iterable[Resource],
        unknown: Sequence[str] = (),
        nodes: int | None = None,
        allocatable: Amounts | None = None,
        *,
        is_complete: bool = True,
    ) -> None:
        self.objects = list({item.identity: item for item in objects}.values())
        self.unknown, self.nodes, self.allocatable = unknown, nodes, allocatable or {}
        self._is_complete = is_complete
        self._stored = set(self.objects if is_complete else ())
        params = {item.at("spec", "paramKind", "kind").text for item in self.objects}
        self._by_namespace: dict[str, list[Resource]] = {"": []}
        for item in self.objects:
            is_local = item.kind in LOCAL_KINDS and item.kind not in params
            self._by_namespace.setdefault(namespace_of(item) if is_local else "", []).append(item)

    def has_all(self, kind: str) -> bool:
        return self._is_complete and kind not in self.unknown

    def is_stored(self, item: Resource) -> bool:
        """Whether it was read from the cluster, and is no manifest that is yet to be applied."""
        return item in self._stored

    def around(self, namespaces: Iterable[str]) -> list[Resource]:
        """Returns what acts on these namespaces."""
        names = dict.fromkeys(("", *namespaces))
        return [item for name in names for item in self._by_namespace.get(name, ())]

    def with_objects(self, objects: Iterable[Resource]) -> "ClusterState":
        state = ClusterState(
            [*self.objects, *objects],
            self.unknown,
            self.nodes,
            self.allocatable,
            is_complete=self._is_complete,
        )
        state._stored = self._stored
        return state
