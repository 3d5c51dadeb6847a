"""The objects under a list of patches, indexed so that a patch looks only at those it may fit."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache

from krmfn.kube.api import BUNDLED_API, CustomKind, KubeAPI
from krmfn.kube.patches.history import History
from krmfn.kube.resource import Resource
from krmfn.kube.target import Condition, values_of

_FEW = 8  # So many objects are quicker to try than to index.
_CRD = "CustomResourceDefinition"


class Objects:
    """Each object keeps its slot, which is its place in the input."""

    def __init__(self, resources: Iterable[Resource]) -> None:
        self.histories = dict(enumerate(map(History, resources)))
        # By attribute and value. An entry may be out of date, and none is missing.
        self._slots: dict[str, dict[str, set[int]]] = {}
        self._api: KubeAPI | None = None
        self._cluster_wide: Collection[str] | None = None

    def __iter__(self) -> Iterator[Resource]:
        return (history.current for history in self.histories.values())

    def result(self) -> list[Resource]:
        return [history.result() for history in self.histories.values()]

    def candidates(self, conditions: Sequence[Condition]) -> dict[int, Resource]:
        """Returns, in order, at least the objects that meet all of the conditions."""
        slots: Iterable[int] = self.histories
        if conditions and len(self.histories) > _FEW:
            sets = min(map(self._meeting, conditions), key=lambda sets: sum(map(len, sets)))
            slots = sorted({slot for one in sets for slot in one if slot in self.histories})
        return {slot: self.histories[slot].current for slot in slots}

    def api(self) -> KubeAPI:
        if self._api is None:
            self._api = KubeAPI(self.candidates([Condition("kind", [_CRD])]).values())
        return self._api

    def cluster_wide_kinds(self) -> Collection[str]:
        """Returns the kinds that have no namespace in some API group."""
        if self._cluster_wide is None:
            custom = (CustomKind(crd) for crd in self.api().crds)
            self._cluster_wide = _built_in_cluster_wide_kinds().union(
                kind.kind for kind in custom if not kind.is_namespaced
            )
        return self._cluster_wide

    def note_change(self, slot: int, earlier: Resource) -> None:
        """Takes note that the object in the slot was patched or deleted."""
        later = self.histories[slot].current if slot in self.histories else earlier
        if _CRD in (earlier.kind, later.kind):
            self._api = self._cluster_wide = None
        for attribute, slots in self._slots.items():
            for value in values_of(attribute, later):
                slots.setdefault(value, set()).add(slot)

    def _meeting(self, condition: Condition) -> list[set[int]]:
        attribute, values = condition
        if attribute not in self._slots:
            slots = self._slots.setdefault(attribute, {})
            for slot, history in self.histories.items():
                for value in values_of(attribute, history.current):
                    slots.setdefault(value, set()).add(slot)
        return [self._slots[attribute].get(value, set()) for value in values]


@cache
def _built_in_cluster_wide_kinds() -> frozenset[str]:
    scopes = BUNDLED_API.schema.scopes.items()
    return frozenset(kind for (_, kind), is_namespaced in scopes if not is_namespaced)
