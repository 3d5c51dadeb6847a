"""When Argo CD or Helm applies each object of a unit, and what it waits for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from krmfn.discovery.definitions import KIND as CRD
from krmfn.kube import hooks, pods
from krmfn.kube.resource import Resource
from krmfn.kube.schema import BUNDLED
from krmfn.render.deployed import Deployed
from krmfn.render.unit import Unit
from krmfn.review.deployers import flux

ARGO_CD, HELM = "Argo CD", "Helm"
INSTALL, UPGRADE = "install", "upgrade"

# The phase and the wave. Helm also runs the hooks of one weight in turn, by name and then kind.
Turn = tuple[int, int, str, int]
_END: Turn = (len(hooks.PHASES), 0, "", 0)


class Task(NamedTuple):
    item: Resource
    turn: Turn
    when: str  # The turn in words.
    is_awaited: bool = True
    deleted_at: Turn | None = None


class Schedule(NamedTuple):
    runner: str
    tasks: list[Task]  # In order. A hook has one for each of its phases.
    idle: list[Resource]  # The hooks that it does not run.

    @property
    def lasting(self) -> list[Resource]:
        """What is in the cluster afterwards."""
        return [task.item for task in self.tasks if task.deleted_at is None]


def runner_of(state: Deployed) -> str | None:
    """Where no deployer is named, the annotations say whom the objects are written for."""
    if deployer := state.unit.deployer:
        is_release = flux.is_release(deployer)
        return ARGO_CD if deployer.is_argo else HELM if is_release else None
    keys = (key for item in state.objects for key in item.annotations)
    if state.unit.is_member or not {hooks.HOOK, hooks.WAVE}.isdisjoint(keys):
        return ARGO_CD
    return HELM if state.unit.renderer == "helm" else None


def of(runner: str, state: Deployed, *events: str) -> Schedule:
    """`events` are Helm's: both stand for all that may ever have run. Argo CD has only syncs."""
    items = state.objects
    if runner == ARGO_CD:
        items = [item for item in items if not hooks.is_skipped(item)]
        tasks = _of_argo_cd(items, state.unit.namespace)
    else:
        tasks = [task for event in events for task in _of_helm(items, state.unit, event)]
    run = {task.item for task in tasks}
    idle = [item for item in items if item not in run]
    return Schedule(runner, sorted(tasks, key=lambda task: task.turn), idle)


def _of_argo_cd(items: Sequence[Resource], destination: str) -> list[Task]:
    placed = [(position, item) for item in items for position in hooks.positions(item)]
    placed = _with_containers_first(sorted(placed, key=lambda entry: entry[0]), destination)
    positions = [position for position, _ in placed]
    last, has_steps = max(positions, default=None), len(set(positions)) > 1
    ends_with_hook = any(hooks.is_hook(item) for position, item in placed if position == last)
    return [
        Task(
            item,
            (*position, "", 0),
            _in_words(position),
            position != last or hooks.is_hook(item) or (has_steps and ends_with_hook),
            _END if "HookSucceeded" in hooks.delete_policies(item) else None,
        )
        for position, item in placed
    ]


def _with_containers_first(
    placed: Sequence[tuple[hooks.Position, Resource]], destination: str
) -> list[tuple[hooks.Position, Resource]]:
    """Argo CD moves a Namespace or a CRD up to the first object that needs it."""
    first: dict[object, hooks.Position] = {}
    moved = []
    for position, item in placed:
        own = item.name if item.is_a("Namespace") else defined_kind(item)
        moved.append((first.get(own, position), item))
        first.setdefault(item.namespace or destination, position)
        first.setdefault((item.group, item.kind), position)
    return moved


def defined_kind(item: Resource) -> tuple[str, str] | None:
    spec = item.at("spec")
    return (spec["group"].text, spec["names"]["kind"].text) if item.kind == CRD else None


def _in_words(position: hooks.Position) -> str:
    phase = f"the phase {position.phase}"
    return f"wave {position.wave} of {phase}" if position.wave else phase


def _of_helm(items: Sequence[Resource], unit: Unit, event: str) -> Iterator[Task]:
    """Flux has Helm wait for the release's objects. Of hooks, it waits for Jobs and Pods."""
    options = (unit.deployer.resource if unit.deployer else Resource({})).at("spec", event)
    for item in items:
        if hooks.HELM_HOOK not in item.annotations:
            ignores_job = item.kind == "Job" and options["disableWaitForJobs"]
            waits = unit.deployer is not None and not (options["disableWait"] or ignores_job)
            yield Task(item, (1, 0, "", 0), "the release itself", waits)
        elif not options["disableHooks"]:
            yield from _helm_hook(item, {0: f"pre-{event}", 2: f"post-{event}"})


def _helm_hook(item: Resource, events: dict[int, str]) -> Iterator[Task]:
    own, policies = (
        [value.lower() for value in hooks.listed(item, key)]
        for key in (hooks.HELM_HOOK, hooks.HELM_DELETE_POLICY)
    )
    weight = hooks.integer(item, hooks.HELM_WEIGHT) or 0
    kind = 1 if pods.template(item) else 0 if item.group in BUNDLED.groups else 2
    for rank, event in events.items():
        if event in own:
            yield Task(
                item,
                (rank, weight, item.name, kind),
                f"{event} with the weight {weight}",
                item.kind in ("Job", "Pod"),
                (rank + 1, 0, "", 0) if "hook-succeeded" in policies else None,
            )
