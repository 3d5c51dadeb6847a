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
        self._objects = {item.identity: item for item in objects}
        self.unknown, self.nodes, self.allocatable = unknown, nodes, allocatable or {}
        self._is_complete = is_complete
        self._stored = set(self._objects.values() if is_complete else ())
        self._shared = _local_params(self._objects.values())
        self._by_namespace: dict[str, list[Resource]] = {"": []}
        for item in self._objects.values():
            self._by_namespace.setdefault(self._home(item), []).append(item)

    @property
    def objects(self) -> list[Resource]:
        return list(self._objects.values())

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
        """A review does this for each unit, so it renews only the namespaces of `objects`."""
        if not (added := {item.identity: item for item in objects}):
            return self
        from copy import copy

        state = copy(self)
        state._objects = self._objects | added
        changed = added
        if self._shared or _local_params(added.values()):
            changed, state._shared = state._objects, _local_params(state._objects.values())
        state._by_namespace = dict(self._by_namespace) if changed is added else {"": []}
        homes: dict[str, dict[object, Resource]] = {}
        for identity, item in changed.items():
            if (home := state._home(item)) not in homes:
                homes[home] = {old.identity: old for old in state._by_namespace.get(home, ())}
            homes[home][identity] = item
        state._by_namespace |= {home: list(own.values()) for home, own in homes.items()}
        return state

    def _home(self, item: Resource) -> str:
        is_local = item.kind in LOCAL_KINDS and item.kind not in self._shared
        return namespace_of(item) if is_local else ""


def _local_params(objects: Iterable[Resource]) -> set[str]:
    """A policy may read an object of any namespace as its param."""
    return {item.at("spec", "paramKind", "kind").text for item in objects}.intersection(LOCAL_KINDS)
