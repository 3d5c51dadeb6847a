"""What one sync of an Application does beyond applying the differences, and when none starts."""

from collections.abc import Sequence

from krmfn.discovery.definitions import KIND as CRD
from krmfn.kube import hooks
from krmfn.kube.hooks import Position
from krmfn.render.deployed import Deployed
from krmfn.render.unit import Deployer
from krmfn.review.deployers import argocd, ignored
from krmfn.review.plan import CHANGES, Step

_COMPARE_OPTIONS = "argocd.argoproj.io/compare-options"


def synced(
    steps: list[Step], new: Deployed, deployer: Deployer, earlier: Deployer | None
) -> list[Step]:
    """Returns the steps of one Application as its next sync carries them out."""
    steps = [_as_sent(step, deployer) for step in steps]
    if not starts_a_sync(steps, new, deployer):
        return [_without_a_sync(step, deployer) for step in steps]
    if earlier and any(step.is_applied for step in steps) and _may_prune_late(earlier, deployer):
        steps = list(map(_pruned_now_or_later, steps))
    again = (_as_sent(step, deployer) for step in unchanged(steps, new, deployer))
    steps += (step for step in again if step.action != "update")
    return _with_confirmation(steps, deployer)


def starts_a_sync(steps: Sequence[Step], new: Deployed, deployer: Deployer) -> bool:
    """Whether the Application gets out of sync. A person can start a sync in any case."""
    if not argocd.is_automated(deployer):
        return any(not step.has_no_effect for step in steps)
    is_guarded = argocd.would_be_empty(new, deployer)
    return not is_guarded and any(_is_out_of_sync(step, deployer) for step in steps)


def unchanged(steps: Sequence[Step], new: Deployed, deployer: Deployer) -> list[Step]:
    """Returns an update for each object that a sync applies although it has not changed."""
    planned = {step.item.identity for step in steps}
    is_selective = "ApplyOutOfSyncOnly=true" in deployer.sync_options
    return [
        Step(new.unit, item, "update", "each sync applies it again", item)
        for item in new.objects
        if item.identity not in planned and (hooks.is_hook(item) or not is_selective)
    ]


def positions(steps: Sequence[Step], deployer: Deployer) -> dict[int, Position]:
    """Returns when each step is taken, by its `id`. Pruning goes through its waves backwards."""
    waves = sorted({hooks.wave(step.item) for step in steps if step.is_removal})
    backwards = dict(zip(waves, reversed(waves), strict=True))
    last = 1 + max([0, *(hooks.wave(step.item) for step in steps)])

    def position(step: Step) -> Position:
        if not step.is_removal:
            return hooks.position(step.item)
        is_last = "PruneLast=true" in deployer.sync_options
        is_last = is_last or argocd.option("PruneLast", step.item, None) == "true"
        return hooks.USUAL._replace(wave=last if is_last else backwards[hooks.wave(step.item)])

    return {id(step): position(step) for step in steps}


def _as_sent(step: Step, deployer: Deployer) -> Step:
    item, before = step.item, step.before
    if step.is_removal or step.action == "replace":
        return step
    if hooks.is_hook(item):
        return _as_hook(step)
    if before is None:
        return step
    versions = (item, before)
    is_never_recreated = item.is_a("Namespace") or item.kind == CRD
    if argocd.is_forced(versions) and argocd.is_replaced(versions, deployer):
        reason = "Force=true with Replace=true recreates it on every sync"
        return step if is_never_recreated else step._replace(action="replace", reason=reason)
    is_respected = "RespectIgnoreDifferences=true" in deployer.sync_options
    if is_respected and step.reason == CHANGES and _is_ignored(step, deployer):
        return step.without_effect(f"{deployer} respects its ignoreDifferences")
    return step


def _as_hook(step: Step) -> Step:
    phases = [phase for phase in hooks.phases(step.item) if phase in hooks.GOOD_SYNC]
    if not phases:
        return step.without_effect("a sync that succeeds does not run this hook")
    reason = f"it is a {phases[0]} hook, which runs at each sync"
    if not (step.before and argocd.outlasts_a_sync(step.before)):
        return step._replace(action="create", reason=reason, before=None, has_no_effect=False)
    if "BeforeHookCreation" in hooks.delete_policies(step.item):
        step = step._replace(is_routine=hooks.is_hook(step.before), has_no_effect=False)
        return step._replace(action="replace", reason=reason)
    return step


def _is_ignored(step: Step, deployer: Deployer) -> bool:
    entries = ignored.of_object(step.item, deployer)
    return step.before is not None and ignored.cover(entries, step.before, step.item)


def _is_out_of_sync(step: Step, deployer: Deployer) -> bool:
    item = step.item
    if step.has_no_effect or (hooks.is_hook(item) and hooks.is_hook(step.before or item)):
        return False
    if step.is_removal:
        is_extraneous = "IgnoreExtraneous" in hooks.listed(item, _COMPARE_OPTIONS)
        return argocd.prunes(deployer) and not is_extraneous and item.kind != CRD
    return step.is_race or step.reason != CHANGES or not _is_ignored(step, deployer)


def _without_a_sync(step: Step, deployer: Deployer) -> Step:
    if step.has_no_effect or step.action == "orphan" or step.is_race:
        return step
    if not step.is_removal:
        what = "a hook" if hooks.is_hook(step.item) else "what ignoreDifferences covers"
        return step.without_effect(f"a change to {what} does not start a sync of {deployer}")
    if "IgnoreExtraneous" not in hooks.listed(step.item, _COMPARE_OPTIONS):
        return step
    reason = f"with IgnoreExtraneous it starts no sync, and the next sync of {deployer} prunes it"
    return step._replace(action="orphan", reason=reason)


def _may_prune_late(earlier: Deployer, deployer: Deployer) -> bool:
    """Without selfHeal, an Application syncs each commit once, and may do so before its update."""
    heals = deployer.resource.at("spec", "syncPolicy", "automated", "selfHeal")
    return argocd.is_automated(earlier) and not (argocd.prunes(earlier) or heals)


def _pruned_now_or_later(step: Step) -> Step:
    if step.action != "delete" or step.is_race:
        return step
    reason = f"a race: {step.reason}, but only at its next sync if it has synced before its update"
    return step._replace(reason=reason, is_race=True)


def _with_confirmation(steps: list[Step], deployer: Deployer) -> list[Step]:
    """An object with Prune=confirm stops its wave, even where nothing would be pruned."""
    guarded = [
        step
        for step in steps
        if step.is_removal and argocd.option("Prune", step.item, deployer) == "confirm"
        if not (hooks.is_hook(step.item) or step.item.kind == CRD)
    ]
    if not guarded:
        return steps
    order = positions(steps, deployer)
    first = min(guarded, key=lambda step: order[id(step)])
    remark = f"it waits until the pruning of {first.item.ref} is confirmed"

    def held(step: Step) -> Step:
        if order[id(step)] < order[id(first)] or step.action in ("confirm", "orphan"):
            return step
        waiting = step if step.has_no_effect else step.noting(remark)
        return waiting._replace(action="confirm") if step.action == "delete" else waiting

    return list(map(held, steps))
