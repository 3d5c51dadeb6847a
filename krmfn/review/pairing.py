"""Pairs each unit before the merge with itself after it, and renders those that differ."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from krmfn.core.findings import Finding
from krmfn.discovery.deployers import key_of
from krmfn.files.snapshot import parent
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Resource
from krmfn.render import tracing
from krmfn.render.deployed import Deployed
from krmfn.render.unit import Unit
from krmfn.review.side import Side
from krmfn.review.word_index import WordIndex

_Groups = dict[object, list[Resource]]
_identity = attrgetter("identity")


class Pair(NamedTuple):
    old: Unit | None
    new: Unit | None

    @property
    def unit(self) -> Unit:
        return next(filter(None, (self.new, self.old)))


class Pairing:
    """`changed` are the pairs whose objects may differ, and `unchanged` the merge's other units."""

    def __init__(
        self, base: Side, merge: Side, changed: Collection[str], untracked: Collection[str]
    ) -> None:
        self.base, self.merge, self._changed = base, merge, changed
        old, new = ([*side.inventory.units, *side.inventory.bootstrap] for side in (base, merge))
        read_later = merge.inventory.reads(new)
        pairs = [
            pair
            for pair in _paired(old, new)
            if not (pair.old is None and self._is_scratch(pair.unit, changed, untracked))
            and not (pair.new is None and self._is_absorbed(pair.unit, read_later))
        ]
        self.reads = base.inventory.reads(old) | merge.inventory.reads(
            new for _, new in pairs if new
        )
        # Units that no deployer names: those that the change is about, and those beside it.
        unread = set(changed) - self.reads
        self.unreferenced = self._strays(unread, lambda _: True)
        homes = {parent(unit.path) for unit in new if unit.deployer}
        beside = self._strays(set(changed), lambda unit: parent(unit.path) in homes)
        concerned = {id(pair.unit) for pair in self.unreferenced}
        self.bystanders = [pair for pair in beside if id(pair.unit) not in concerned]
        self._bystanders = {id(unit) for pair in self.bystanders for unit in pair}
        for pair in self.unreferenced:
            self.reads |= base.inventory.reads([pair.old or pair.unit])
            self.reads |= merge.inventory.reads([pair.unit])
        self.pairs = [*pairs, *self.unreferenced, *self.bystanders]
        self._later = {key_of(old): new for old, new in self.pairs if old and new}
        self.changed: list[Pair] = []
        self.unchanged: list[Unit] = []
        for pair in self.pairs:
            if pair.old and pair.new and base.fingerprint(pair.old) == merge.fingerprint(pair.new):
                self.unchanged.append(pair.new)
            else:
                self.changed.append(pair)
        self._indexes: dict[str | None, tuple[list[Unit], WordIndex]] = {}
        self._groups: dict[object, _Groups] = {}
        self._tracers: dict[int, Callable[[Finding], Finding]] = {}
        self.render(self.changed)

    def render(self, pairs: Sequence[Pair]) -> None:
        self.base.render(old for old, _ in pairs if old)
        self.merge.render(new for _, new in pairs if new)

    def later(self, old: Unit) -> Unit | None:
        return self._later.get(key_of(old))

    def states(self, pair: Pair) -> tuple[Deployed | None, Deployed | None]:
        return pair.old and self.base.state(pair.old), pair.new and self.merge.state(pair.new)

    def tracer(self, new: Unit) -> Callable[[Finding], Finding]:
        if id(new) not in self._tracers:
            merge = self.merge
            self._tracers[id(new)] = tracing.tracer(merge.state(new), merge.jobs, self._changed)
        return self._tracers[id(new)]

    @cached_property
    def earlier(self) -> dict[tuple[str | None, str], list[tuple[Unit, Resource]]]:
        """The objects that the changed units had, by cluster and namespace."""
        found: dict[tuple[str | None, str], list[tuple[Unit, Resource]]] = {}
        for old in (old for old, _ in self.changed if old):
            for item in self.base.state(old).objects:
                found.setdefault((old.cluster, namespace_of(item)), []).append((old, item))
        return found

    def neighbours(
        self, cluster: str | None, namespace: str, own: Collection[object]
    ) -> list[tuple[Unit, Resource]]:
        """Returns the objects that the unchanged units of a cluster have in the namespace.

        An inferred unit that has one of the `own` identities too must be for another cluster.
        """
        return [
            (state.unit, item)
            for state in self.mentioning(cluster, namespace)
            if state.unit.deployer or self._by(_identity, state).keys().isdisjoint(own)
            for item in self._by(namespace_of, state).get(namespace, ())
        ]

    def mentioning(self, cluster: str | None, first: str, *more: str) -> list[Deployed]:
        """Returns the unchanged units of a cluster that have all the words in their input."""
        merge = self.merge
        if cluster not in self._indexes:
            nearby = [unit for unit in self.unchanged if unit.cluster == cluster]
            self._indexes[cluster] = nearby, WordIndex(list(map(merge.text, nearby)))
        nearby, index = self._indexes[cluster]
        candidates = (nearby[at] for at in index.positions(first.encode(errors="replace")))
        units = [unit for unit in candidates if all(merge.may_use(unit, word) for word in more)]
        merge.render(units)
        return list(map(merge.state, units))

    def keepers(self, cluster: str | None, item: Resource) -> list[tuple[Unit, Resource]]:
        """Returns the units that have the object both before and after the merge."""
        states = self.mentioning(cluster, namespace_of(item) or item.kind, item.kind, item.name)
        found = [
            (state.unit, other)
            for state in states
            for other in self._by(_identity, state).get(item.identity, ())
        ]
        return [*self._kept_by_changed.get((cluster, item.identity), ()), *found]

    def _by(self, key: Callable[[Resource], object], state: Deployed) -> _Groups:
        """An app of apps names every namespace, so its objects are asked for again and again."""
        if (key, id(state)) not in self._groups:
            groups = self._groups[key, id(state)] = {}
            for item in state.objects:
                groups.setdefault(key(item), []).append(item)
        return self._groups[key, id(state)]

    @cached_property
    def _kept_by_changed(self) -> dict[object, list[tuple[Unit, Resource]]]:
        found: dict[object, list[tuple[Unit, Resource]]] = {}
        for old, new in map(self.states, self.changed):
            earlier = {item.identity: item for item in old.objects} if old else {}
            for item in new.objects if old and new and old.unit.cluster == new.unit.cluster else ():
                if new and (before := earlier.get(item.identity)):
                    found.setdefault((new.unit.cluster, item.identity), []).append(
                        (new.unit, before)
                    )
        return found

    @cached_property
    def earlier_destinations(self) -> set[tuple[str | None, str]]:
        """The clusters and namespaces that the base's units deploy to."""
        return {(unit.cluster, unit.namespace) for unit in self.base.inventory.units}

    def _is_scratch(self, new: Unit, changed: Collection[str], untracked: Collection[str]) -> bool:
        """An inferred unit is only new if its files are, and tracked where units are listed."""
        inventory = self.merge.inventory
        files = inventory.reads([new]).intersection(changed)
        is_untracked = inventory.lists_units and files.issubset(untracked)
        return inventory.is_guess(new) and (is_untracked or not files)

    def _is_absorbed(self, old: Unit, read_later: set[str]) -> bool:
        """An inferred unit that another now includes was a base that waited for its overlay."""
        inventory = self.base.inventory
        files = (path for source in old.sources for path in inventory.entry_files(source))
        return inventory.is_guess(old) and read_later.issuperset(files)

    def _strays(self, paths: set[str], is_wanted: Callable[[Unit], bool]) -> list[Pair]:
        """Returns the unreferenced units of both revisions that read one of the paths."""
        base, merge = self.base.inventory, self.merge.inventory
        return [
            Pair(old, new)
            for old, new in (_paired(base.unreferenced, merge.unreferenced) if paths else ())
            if old and new and is_wanted(new)
            if not paths.isdisjoint(base.reads([old]) | merge.reads([new]))
        ]

    def may_share_cluster(self, old: Unit, new: Unit) -> bool:
        """An inferred unit's cluster is a guess from its path, and a path can be renamed."""
        if old.cluster == new.cluster or not self.base.inventory.is_guess(old):
            return old.cluster == new.cluster
        before, after = self._clusters
        is_renamed = old.cluster not in after and new.cluster not in before
        return is_renamed or None in (old.cluster, new.cluster) or new.deployer is not None

    @cached_property
    def _clusters(self) -> list[set[str | None]]:
        return [{unit.cluster for unit in side.inventory.units} for side in (self.base, self.merge)]

    def is_bystander(self, unit: Unit) -> bool:
        """Whether no deployer names it, and it only shares a changed file with a deployed unit."""
        return id(unit) in self._bystanders


def _paired(old: Sequence[Unit], new: Sequence[Unit]) -> list[Pair]:
    later = {key_of(unit): unit for unit in new}
    pairs = [Pair(unit, later.get(key_of(unit))) for unit in old]
    taken = {id(new) for _, new in pairs}
    added: dict[str, list[Unit]] = {}
    for other in (unit for unit in new if id(unit) not in taken):
        added.setdefault(other.path, []).append(other)
    # A deployer may adopt a folder that was applied in some other way.
    for index, (unit, match) in enumerate(pairs):
        if unit and not (match or unit.deployer):
            free = (other for other in added.get(unit.path, ()) if id(other) not in taken)
            if adopter := next((other for other in free if _may_adopt(other, unit)), None):
                taken.add(id(adopter))
                pairs[index] = Pair(unit._replace(cluster=adopter.cluster), adopter)
    return [*pairs, *(Pair(None, unit) for unit in new if id(unit) not in taken)]


def _may_adopt(new: Unit, old: Unit) -> bool:
    return old.built_for == new.built_for or not (old.built_for and new.built_for)
