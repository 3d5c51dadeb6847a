"""What goes wrong through the order of a sync's phases and waves. Only what is new counts."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from krmfn.core.findings import Finding, Severity
from krmfn.discovery.deployers import key_of
from krmfn.kube import hooks
from krmfn.kube.resource import Resource
from krmfn.render.deployed import Deployed, as_member
from krmfn.render.unit import Unit
from krmfn.review.baseline import as_old
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Step
from krmfn.review.sync_order import deadlocks, guards, room, schedule, stalls
from krmfn.review.sync_order.run import Run
from krmfn.review.sync_order.schedule import INSTALL, UPGRADE
from krmfn.review.sync_order.surroundings import Surroundings


def findings(steps: Sequence[Step], pairing: Pairing) -> Iterator[tuple[Unit, list[Finding]]]:
    """Yields them by unit."""
    around = Surroundings(pairing)
    updated: dict[object, list[Resource]] = {}
    for step in steps:
        if step.before:
            updated.setdefault(key_of(step.unit), []).append(step.before)
    for pair in pairing.changed:
        old, new = pairing.states(pair)
        if new and not pairing.is_bystander(new.unit) and _may_go_wrong(old, new, around):
            old = old if old and old.unit.cluster == new.unit.cluster else None
            own = {item.identity for item in old.objects} if old else set()
            adopted = [one for one in updated.get(key_of(new.unit), ()) if one.identity not in own]
            member = as_member(new).member if new.unit.is_member else ""
            found = map(pairing.tracer(new.unit), _of_unit(old, new, adopted, around))
            yield new.unit, [one._replace(member=member) for one in found]


def _may_go_wrong(old: Deployed | None, new: Deployed, around: Surroundings) -> bool:
    """Where the base cannot be rendered, anything may be in the cluster."""
    if old and not old.is_known:
        return False
    return any(map(hooks.is_ordered, new.objects)) or any(around.new_children(new.unit))


def _of_unit(
    old: Deployed | None, new: Deployed, adopted: Sequence[Resource], around: Surroundings
) -> Iterator[Finding]:
    """Judges the merge's sync, the one after it, and the first one in a new cluster."""
    if (runner := schedule.runner_of(new)) is None:
        return
    run, planned = partial(Run, new.unit, around=around), partial(schedule.of, runner)
    earlier = old and schedule.of(schedule.runner_of(old) or runner, old, INSTALL, UPGRADE)
    children = around.new_children(new.unit)
    event = UPGRADE if old else INSTALL
    now = run(planned(new, event), earlier=earlier, adopted=adopted, children=children)
    yield from guards.late(now, earlier)

    at_once = _faults(now)
    # The admission model has its own warning for a hook with no room in the next sync.
    next_time = _waits(run(planned(new, UPGRADE), earlier=planned(new, INSTALL, UPGRADE)))
    anew = list(deadlocks.findings(run(planned(new, INSTALL)))) if old else []
    if not (at_once or next_time or anew):
        return
    in_base = _causes(_faults(run(planned(old, UPGRADE), earlier=earlier))) if old else set()
    seen: set[object] = set()
    for finding in _unseen(at_once, seen):
        yield as_old(finding) if _cause(finding) in in_base else _weighed(finding, old, new, runner)
    seen |= in_base
    for finding in _unseen(next_time, seen):
        yield _in_another_sync(finding, "in the next sync", "warning")
    if old and anew:
        seen |= _causes(deadlocks.findings(run(planned(old, INSTALL))))
        yield from (
            _in_another_sync(one, "in a new cluster", "info") for one in _unseen(anew, seen)
        )


def _waits(run: Run) -> list[Finding]:
    return [*deadlocks.findings(run), *stalls.findings(run)]


def _faults(run: Run) -> list[Finding]:
    return [*_waits(run), *room.findings(run), *guards.not_kept(run)]


def _cause(finding: Finding) -> object:
    return finding.resource, finding.cause


def _causes(found: Iterable[Finding]) -> set[object]:
    return set(map(_cause, found))


def _unseen(found: Iterable[Finding], seen: set[object]) -> Iterator[Finding]:
    """Yields the first finding for each object and cause, and adds it to `seen`."""
    for finding in found:
        if _cause(finding) not in seen:
            seen.add(_cause(finding))
            yield finding


def _in_another_sync(finding: Finding, which: str, severity: Severity) -> Finding:
    return finding._replace(severity=severity, message=f"{which}, {finding.message}")


def _weighed(finding: Finding, old: Deployed | None, new: Deployed, runner: str) -> Finding:
    if finding.severity != "error":
        return finding
    if old and old.omissions:
        doubt = "unless a part that was not rendered has made it already"
    elif runner == schedule.HELM and not new.unit.deployer:
        doubt = "if the chart is installed with these values"
    else:
        return finding
    return finding._replace(severity="warning", message=f"{finding.message}, {doubt}")
