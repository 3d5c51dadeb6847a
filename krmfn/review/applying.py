"""How a deployer sends a step to the API server, and what comes of the answer."""

from collections.abc import Iterable, Iterator, Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.kube import hooks
from krmfn.kube.admission import headroom
from krmfn.kube.api import KubeAPI
from krmfn.kube.before import Before
from krmfn.kube.checks.wording import unless
from krmfn.kube.namespaces import RBAC
from krmfn.kube.resource import Resource
from krmfn.render.unit import Unit
from krmfn.review.deployers import argocd, flux, ignored
from krmfn.review.plan import Step

_REFUSING = {*rules.BY_TOPIC["Objects and patches"], rules.SYNC_BLOCKED} - {
    rules.POLICY_NOT_EVALUATED
}


def before(steps: Sequence[Step], earlier: Iterable[Resource] | None = None) -> Before:
    """Returns what the steps are applied over: `earlier`, or else their own earlier objects.

    What is deleted first, at once or after a refusal, is judged as a new object.
    """
    updates = [(step, step.before) for step in steps if step.before]
    recreated = {step.item.identity for step in steps if _is_judged_as_new(step)}
    merged_by_server = {old.identity for step, old in updates if _is_server_side(step)}
    replaced = {old.identity for step, old in updates if _is_replaced(step) and not step.cause}
    olds = (old for _, old in updates) if earlier is None else earlier
    kept = [old for old in olds if old.identity not in recreated]
    created = {step.item for step in steps if _is_created_server_side(step)}
    return Before(
        kept,
        removed=[step.item for step in steps if step.is_deletion],
        server_side=created | {old for old in kept if old.identity in merged_by_server},
        replaced={old for old in kept if old.identity in replaced},
    )


def weighed(finding: Finding, step: Step) -> Finding:
    """A refused update is only a warning where it may never be sent."""
    if finding.rule is not rules.UPDATE_REFUSED or not step.before:
        return finding
    deployer, doubt = step.unit.deployer, ""
    if (
        step.before.is_a("Job", "batch")
        and step.before.at("spec", "ttlSecondsAfterFinished").is_set
    ):
        doubt = "ttlSecondsAfterFinished has removed the old Job"
    elif finding.field == ("metadata", "annotations") and not deployer:
        doubt = "it is sent without kubectl's annotation"
    elif deployer and "RespectIgnoreDifferences=true" in deployer.sync_options:
        doubt = (
            "ignoreDifferences covers the field" if ignored.of_object(step.item, deployer) else ""
        )
    return unless(doubt, finding) if doubt else finding


def all_weighed(findings: Iterable[Finding], steps: Iterable[Step]) -> list[Finding]:
    by_ref: dict[object, Step] = {step.item.ref: step for step in steps}
    pairs = ((finding, by_ref.get(finding.resource)) for finding in findings)
    return [weighed(finding, step) if step else finding for finding, step in pairs]


def is_forced(step: Step) -> bool:
    return step.action == "update" and not step.has_no_effect and bool(_force(step))


def as_replaced(step: Step, api: KubeAPI) -> Step:
    """Returns the step as `replace` if the update is refused and the deployer then forces it."""
    earlier = Before([step.before] if step.before else [], server_side=_is_server_side(step))
    for finding in earlier.check(step.item, api):
        if finding.rule is rules.UPDATE_REFUSED:
            reason = f"{_force(step)}: {step.failing(finding).reason}"
            return step._replace(action="replace", reason=reason)
    return step


def rebindings(steps: Iterable[Step]) -> Iterator[Finding]:
    """A member's objects also reach clusters in ways that do not recreate a binding."""
    for step in steps:
        if step.unit.is_member and step.action == "replace" and _is_rebound(step):
            message = "roleRef cannot change, so Argo CD deletes the binding and makes it anew"
            yield step.item.at("roleRef", "name").breaks(rules.BINDING_RECREATED, message)


def without_idle(steps: Iterable[Step]) -> tuple[list[Step], list[Finding]]:
    """Returns the steps that have an effect, and a note on the changes that have none."""
    kept, idle = [], dict[str, list[Step]]()
    for step in steps:
        if not step.has_no_effect:
            kept.append(step)
        elif not step.is_removal:
            idle.setdefault(step.reason, []).append(step)
    notes = [
        rules.NO_EFFECT.found(
            f"no effect on {format_list([str(step.item.ref) for step in group], 3)}: {why}",
            group[0].item.place(),
        )
        for why, group in idle.items()
    ]
    return kept, notes


class Refusals:
    """The findings that say that a step is refused."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self._found: dict[object, dict[object, Finding]] = {}
        self.add(findings, "")

    def add(self, findings: Iterable[Finding], where: Unit | str) -> None:
        """`where` is a unit, or the cluster that members are built for, or empty for any."""
        scope = where if isinstance(where, str) else id(where)
        for finding in findings:
            if finding.rule in _REFUSING and finding.severity == finding.rule.severity == "error":
                # Many objects may have one name. Of findings that act alike, the first decides.
                found = self._found.setdefault((scope, finding.resource), {})
                found.setdefault((finding.rule.id, finding.cause == headroom.NOT_STORED), finding)

    def applied_to(self, step: Step) -> Step:
        """A step that its deployer has refused is never sent."""
        if step.cause and step.cause.severity == "error":
            return step.failing(step.cause)
        keys = ((scope, step.item.ref) for scope in (id(step.unit), step.unit.built_for, ""))
        nearest = next(filter(None, map(self._found.get, keys)), {})
        found = [finding for finding in nearest.values() if _is_about_the_step(finding, step)]
        if refusals := [finding for finding in found if not _is_dropped(finding, step)]:
            return step.failing(refusals[0])
        step = step._replace(cause=None)
        return step.noting("its unknown fields are dropped") if found else step


def _is_about_the_step(finding: Finding, step: Step) -> bool:
    """A workload is stored even if its pods are not admitted, but a sync waits for a hook's."""
    if finding.rule is not rules.NOT_ADMITTED:
        return True
    is_new = finding.cause == headroom.NOT_STORED and step.action in ("create", "replace")
    return is_new or (step.is_applied and hooks.is_hook(step.item))


def _is_dropped(finding: Finding, step: Step) -> bool:
    """Argo CD does not ask for strict validation, so only server-side apply refuses a field."""
    is_argo = step.unit.deployer is not None and step.unit.deployer.is_argo
    return finding.rule is rules.UNKNOWN_FIELD and is_argo and not _is_server_side(step)


def _is_replaced(step: Step) -> bool:
    deployer = step.unit.deployer
    is_argo = deployer is None or deployer.is_argo
    return is_argo and argocd.is_replaced([step.item, step.before], deployer)


def _is_rebound(step: Step) -> bool:
    """Argo CD first runs `kubectl auth reconcile`, which recreates a binding for another role."""
    deployer = step.unit.deployer
    roles = (item.at("roleRef") for item in (step.item, step.before) if item)
    has_new_role = len({(role["kind"].text, role["name"].text) for role in roles}) > 1
    is_argo = deployer.is_argo if deployer else step.unit.is_member
    return step.item.group == RBAC and has_new_role and is_argo and not _is_replaced(step)


def _force(step: Step) -> str:
    """Names the setting that has the object recreated when its update is refused, if any."""
    deployer = step.unit.deployer
    if deployer and not deployer.is_argo:
        return flux.force(step, deployer)
    if _is_rebound(step):
        return "Argo CD recreates it"
    return "Force=true recreates it" if argocd.is_forced([step.item, step.before]) else ""


def _is_judged_as_new(step: Step) -> bool:
    deployer = step.unit.deployer
    if step.is_removal:
        return False
    if deployer and deployer.resource.kind == "Kustomization":
        is_passed_over = bool(flux.skip_mark(step))
    else:
        is_passed_over = hooks.is_hook(step.item) and not (deployer and deployer.is_argo)
    return step.action != "update" or is_passed_over or bool(step.before and _force(step))


def _is_created_server_side(step: Step) -> bool:
    """How a HelmRelease creates objects depends on the version of Flux."""
    deployer = step.unit.deployer
    is_release = deployer is not None and flux.is_release(deployer)
    return step.action == "create" and not is_release and _is_server_side(step)


def _is_server_side(step: Step) -> bool:
    deployer = step.unit.deployer
    if deployer and not deployer.is_argo:
        return flux.is_server_side(deployer)
    return argocd.is_server_side(step.item, deployer) and not _is_replaced(step)
