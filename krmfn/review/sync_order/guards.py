"""Guards that come after the pods that they should guard, and hooks that leave too soon."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.kube import hooks, needs, pods
from krmfn.kube.admission import waves
from krmfn.kube.checks.metadata import POD_SECURITY
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.needs import Identity
from krmfn.kube.network.policy import GROUP, NetworkPolicy
from krmfn.kube.network.selector_index import SelectorIndex
from krmfn.kube.resource import Field, Resource
from krmfn.kube.selectors import Selector
from krmfn.review.sync_order import requirements
from krmfn.review.sync_order.deadlocks import named
from krmfn.review.sync_order.run import Run
from krmfn.review.sync_order.schedule import Schedule, Task, Turn

_ORDERING = (hooks.HOOK, hooks.WAVE, hooks.HELM_HOOK, hooks.HELM_WEIGHT)
_parsed = lru_cache(maxsize=4096)(NetworkPolicy)


def late(run: Run, earlier: Schedule | None) -> Iterator[Finding]:
    """Counts a new guard after a new workload, and a guard that the merge moves behind one.

    A guard that is in force already covers a new hook, whatever their order.
    """
    was = {task.item.identity: task.turn for task in reversed(earlier.tasks if earlier else ())}
    for name, tasks in _by_namespace(run.schedule.tasks).items():
        starting = [task for task in tasks if requirements.starts_pods(task.item)]
        guards = [task for task in tasks if _is_guard(task.item)]
        if starting and guards and starting[0].turn < guards[-1].turn:
            own = _Guards(name, guards, was, run)
            # The first workload is the one to get ahead of.
            for task in starting:
                if missed := own.missed_by(task):
                    yield _too_late(task, missed, run)
                    break


class _Guards:
    """Those of one namespace. `was` has the turns of the sync before."""

    def __init__(
        self, namespace: str, guards: Sequence[Task], was: Mapping[Identity, Turn], run: Run
    ) -> None:
        self._namespace, self._was, self._run = namespace, was, run
        self._tasks = {guard.item: guard for guard in guards}
        self._cover = _Cover(self._tasks)

    def missed_by(self, task: Task) -> list[Task]:
        near = [self._tasks[item] for item in self._cover.of(task.item)]
        if not (behind := {guard.item: guard for guard in near if self._is_late(guard, task)}):
            return []
        timely = [guard.item for guard in near if guard.item not in behind]
        others = self._others.of(task.item)
        return [behind[item] for item in _adding_cover(behind, task.item, [*timely, *others])]

    @cached_property
    def _others(self) -> "_Cover":
        return _Cover(filter(_is_policy, self._run.others(self._namespace)))

    def _is_late(self, guard: Task, task: Task) -> bool:
        was, present = self._was, self._run.present
        if guard.turn <= task.turn:
            return False
        if guard.item.identity not in present:
            return task.item.identity not in was and task.item.identity not in present
        then = was.get(guard.item.identity)
        return bool(then and then < guard.turn and then <= was.get(task.item.identity, task.turn))


class _Cover:
    """Finds among some guards those that act on a workload's pods."""

    def __init__(self, guards: Iterable[Resource]) -> None:
        self._by_namespace: dict[str, list[Resource]] = {}
        for guard in guards:
            self._by_namespace.setdefault(namespace_of(guard), []).append(guard)
        self._indexes = {
            name: SelectorIndex(_parsed(one).pods if _is_policy(one) else Selector() for one in own)
            for name, own in self._by_namespace.items()
        }

    def of(self, workload: Resource) -> list[Resource]:
        index = self._indexes.get(workload.namespace)
        positions = index.selecting(_labels(workload)) if index else ()
        return [self._by_namespace[workload.namespace][position] for position in positions]


def not_kept(run: Run) -> Iterator[Finding]:
    """Reports the workloads that outlast a hook which they need, or which guards them."""
    lasting = run.schedule.lasting
    passing = {task.item: None for task in run.schedule.tasks if task.deleted_at}
    passing |= {item: None for item in run.schedule.idle if item.identity not in run.present}
    workloads = [
        task.item
        for task in run.schedule.tasks
        if pods.any_template(task.item) and not task.deleted_at
        if not (task.is_awaited and waves.ends(task.item))
    ]
    for item in workloads if passing else ():
        for need in (need for need in needs.of_pods(item) if not need.key):
            supplies = run.supplies(need)
            is_passing = supplies and all(one.offer.by in passing for one in supplies)
            if is_passing and not run.has_from_others(need):
                message = f"{named(item)} needs {requirements.in_words(need)}, which is a hook "
                finding = need.field.breaks(rules.HOOK_NOT_KEPT, f"{message}and does not stay")
                yield finding._replace(cause=str(need.identity))
    if not (guards := list(filter(_is_guard, passing))):
        return
    leaving, staying, reported = _Cover(guards), _Cover(filter(_is_policy, lasting)), set()
    for item in workloads:
        near = [guard for guard in leaving.of(item) if guard not in reported]
        for guard in _adding_cover(near, item, staying.of(item)):
            message = f"{named(guard)} is a hook and does not stay, so {named(item)} is without it"
            yield _annotation(guard).breaks(rules.HOOK_NOT_KEPT, message)
            reported.add(guard)


def _too_late(task: Task, guards: Sequence[Task], run: Run) -> Finding:
    first, names = guards[0], format_list([named(guard.item) for guard in guards])
    message = f"{run.schedule.runner} starts the pods of {named(task.item)} in {task.when}, "
    message += f"and holds back {names} until {first.when}"
    culprit = first.item if hooks.position(first.item) > hooks.USUAL else task.item
    return _annotation(culprit).breaks(rules.GUARD_TOO_LATE, message)


def _by_namespace(tasks: Sequence[Task]) -> dict[str, list[Task]]:
    """Has only the first task of a hook that runs in several phases."""
    found: dict[str, dict[Resource, Task]] = {}
    for task in tasks:
        found.setdefault(namespace_of(task.item), {}).setdefault(task.item, task)
    return {name: list(own.values()) for name, own in found.items()}


def _is_guard(item: Resource) -> bool:
    if item.is_a("Namespace"):
        return item.labels.get(f"{POD_SECURITY}enforce") in ("baseline", "restricted")
    return item.is_a("ResourceQuota") or item.is_a("LimitRange") or _is_policy(item)


def _is_policy(item: Resource) -> bool:
    return item.is_a("NetworkPolicy", GROUP)


def _adding_cover(
    guards: Iterable[Resource], workload: Resource, others: Iterable[Resource]
) -> list[Resource]:
    """A NetworkPolicy for pods that another one isolates already only lets more through."""
    policies = (
        item for item in others if _is_policy(item) and item.namespace == workload.namespace
    )
    isolated = {direction for item in policies for direction in _isolated(item, workload)}
    return [item for item in guards if not _is_policy(item) or _isolated(item, workload) - isolated]


def _isolated(item: Resource, workload: Resource) -> set[object]:
    """Returns the directions in which the policy isolates the workload's pods."""
    policy = _parsed(item)
    return set(policy.rules) if policy.pods.selects(_labels(workload)) else set()


def _labels(workload: Resource) -> Data:
    return (pods.any_template(workload) or workload.at())["metadata"]["labels"].mapping


def _annotation(item: Resource) -> Field:
    key = next((key for key in _ORDERING if key in item.annotations), None)
    return item.at("metadata", "annotations", key) if key else item.at("metadata", "name")
