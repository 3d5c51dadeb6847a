"""One sync of a unit: what is in the cluster when it starts, and what comes in which turn."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from krmfn.discovery.deployers import key_of
from krmfn.kube.needs import Identity, Need
from krmfn.kube.offers import Offer
from krmfn.kube.resource import Resource
from krmfn.render.deployed import Deployed
from krmfn.render.unit import Unit
from krmfn.review.sync_order import requirements
from krmfn.review.sync_order.requirements import Stock
from krmfn.review.sync_order.schedule import Schedule, Task
from krmfn.review.sync_order.surroundings import Surroundings

_BUILT_IN_NAMESPACES = ("default", "kube-system", "kube-public", "kube-node-lease")


class Supply(NamedTuple):
    offer: Offer
    task: Task | None  # None for a hook that the sync does not run.

    @property
    def is_from_child(self) -> bool:
        """Whether the task only makes the Application that deploys it."""
        return self.task is not None and self.task.item is not self.offer.by


class Run:
    """`earlier` is the sync that went before, if any. `adopted` are objects from other units."""

    def __init__(
        self,
        unit: Unit,
        schedule: Schedule,
        around: Surroundings,
        *,
        earlier: Schedule | None = None,
        adopted: Sequence[Resource] = (),
        children: Iterable[tuple[Resource, Deployed]] = (),
    ) -> None:
        self.unit, self.schedule, self.around = unit, schedule, around
        lasting = earlier.lasting if earlier else ()
        self.present = {item.identity: item for item in (*adopted, *lasting)}
        self._there = Stock(self.present.values())
        self._taken_for_granted = {*_deployers_namespaces(unit), *_from_outside(earlier)}
        self._others: dict[str, list[Resource]] = {}
        self._elsewhere: dict[str, Stock] = {}
        by_name = {(task.item.kind, task.item.name): task for task in schedule.tasks}
        self.children = [
            (task, state)
            for maker, state in children
            if (task := by_name.get((maker.kind, maker.name)))
            and state.unit.cluster == unit.cluster
        ]
        self._below = {key_of(state.unit) for _, state in self.children}
        self._tasks: dict[Resource, list[Task | None]] = {}
        for item, brings in self._arrivals():
            self._tasks.setdefault(item, []).append(brings)
        self._coming = Stock(self._tasks)

    def supplies(self, need: Need) -> list[Supply]:
        """Returns what in this unit, or in a new Application below it, would meet the need."""
        found = self._coming.meeting(need)
        return [Supply(offer, task) for offer in found for task in self._tasks[offer.by]]

    def missing(self, task: Task, need: Need) -> Supply | None:
        """Returns what would meet the need, if it is not there when the task's turn comes."""
        supplies = self.supplies(need)
        begun = [one.task for one in supplies if one.task and one.task.turn <= task.turn]
        if not supplies or any(not _is_deleted(other, task) for other in begun):
            return None
        is_there = (not begun and self.was_there(need)) or self.has_from_others(need)
        return None if is_there else supplies[0]

    def was_there(self, need: Need) -> bool:
        return bool(self._there.meeting(need))

    def has_from_others(self, need: Need) -> bool:
        """Whether the need is met without this unit and the new Applications below it."""
        if need.identity in self._taken_for_granted:
            return True
        if need.kind == "Namespace":  # Whoever has an object in it shows that it exists.
            return bool(self.others(need.name))
        if (namespace := need.identity[2]) not in self._elsewhere:
            self._elsewhere[namespace] = Stock(self.others(namespace))
        return bool(self._elsewhere[namespace].meeting(need))

    def others(self, namespace: str) -> list[Resource]:
        if namespace not in self._others:
            found = self.around.beside(self.unit, namespace, earlier=True)
            self._others[namespace] = [
                one for unit, one in found if key_of(unit) not in self._below
            ]
        return self._others[namespace]

    def _arrivals(self) -> Iterator[tuple[Resource, Task | None]]:
        yield from ((task.item, task) for task in self.schedule.tasks)
        yield from ((item, None) for item in self.schedule.idle)
        for task, state in self.children:
            made = map(_namespace, _created_namespace(state.unit))
            yield from ((item, task) for item in (*state.objects, *made))


def _is_deleted(hook: Task, task: Task) -> bool:
    return hook.deleted_at is not None and hook.deleted_at <= task.turn


def _from_outside(earlier: Schedule | None) -> Iterator[Identity]:
    """What the last sync needed and did not define must be in the cluster."""
    applied = [task.item for task in earlier.tasks] if earlier else []
    own = Stock([*applied, *(earlier.idle if earlier else ())])
    for item in applied:
        for need in (*requirements.to_be_stored(item), *requirements.to_be_healthy(item)):
            if not (need.key or own.meeting(need)):
                yield need.identity


def _deployers_namespaces(unit: Unit) -> Iterator[Identity]:
    names = [*_BUILT_IN_NAMESPACES, *_created_namespace(unit)]
    if unit.deployer and unit.deployer.cluster == unit.cluster:
        names.append(unit.deployer.resource.namespace or "argocd")
    return (_namespace(name).identity for name in names)


def _created_namespace(unit: Unit) -> Iterator[str]:
    if deployer := unit.deployer:
        is_asked = deployer.resource.at("spec", "install", "createNamespace")
        if is_asked or "CreateNamespace=true" in deployer.sync_options:
            yield unit.namespace


def _namespace(name: str) -> Resource:
    return Resource({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
