"""The objects that were applied earlier, over which the input is applied."""

from collections.abc import Iterable, Sequence

from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource


class Before:
    """Holds manifests as they were applied, not as the server stored them.

    `removed` are those of them that are now deleted. `server_side` says how both sides are applied.
    """

    def __init__(
        self,
        objects: Iterable[Resource],
        *,
        removed: Sequence[Resource] = (),
        server_side: bool = False,
    ) -> None:
        self.objects = list(objects)
        self.removed = removed
        self.server_side = server_side
        self._by_name: dict[tuple[str, str, str], list[Resource]] = {}
        for item in self.objects:
            self._by_name.setdefault((item.group, item.kind, item.name), []).append(item)

    def of(self, item: Resource, api: KubeAPI) -> Resource | None:
        """Returns the earlier version of the object, or None if the object is new."""
        is_namespaced = api.is_namespaced(item) is not False
        for old in reversed(self._by_name.get((item.group, item.kind, item.name), ())):
            is_beside = (old.namespace or "default") == (item.namespace or "default")
            if item.name and (is_beside or not is_namespaced):
                return old
        return None
