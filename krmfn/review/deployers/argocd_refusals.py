"""What Argo CD refuses of one Application's change, before the API server has its say.

What it would refuse in the base too is not the change's doing, or is not really refused.
"""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.core.data import same
from krmfn.core.findings import Finding
from krmfn.kube import hooks, namespaces
from krmfn.kube.checks.wording import unless
from krmfn.render.deployed import Deployed
from krmfn.render.unit import Deployer, Unit
from krmfn.review.deployers import argocd_sync, sending
from krmfn.review.deployers.projects import Project, Projects
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Step

_WIDEN = "stay within the AppProject, or widen it"
_PERMIT_KEPT = (
    "the template puts it outside the member's namespace: ask the platform team to permit its "
    "kind and namespace in the members' AppProject, or do without the add-on"
)


class Refusals:
    def __init__(
        self,
        old: Deployed | None,
        new: Deployed,
        deployer: Deployer,
        pairing: Pairing,
        projects: Projects,
    ) -> None:
        self._new, self._deployer, self._api = new, deployer, pairing.merge.api(new.unit)
        self._old = old.unit if old and old.unit.deployer else None
        self._projects, self._project = projects, projects.after(deployer)
        earlier = self._old and self._old.deployer
        self._earlier_project = projects.before(earlier or deployer)
        self._is_edited = not (earlier and same(earlier.resource.data, deployer.resource.data))

    def applied_to(self, steps: list[Step]) -> tuple[list[Step], list[Finding]]:
        """Returns the steps, each refused one with its `cause`, and the findings that are none."""
        is_synced = argocd_sync.starts_a_sync(steps, self._new, self._deployer)
        if refusal := self._of_application():
            if refusal.severity == "error" and (is_synced or self._is_edited):
                written = (step for step in steps if not step.is_implied)
                return [self._stopped(step, refusal) for step in written], [refusal]
            return steps, [_at_next_sync(refusal)]
        again = argocd_sync.unchanged(steps, self._new, self._deployer)
        concluded, findings = [], []
        for index, step in enumerate((*steps, *again)):
            refusal = self._of_step(step)
            if refusal and refusal.severity == "error" and is_synced:
                concluded.append(self._refused(step, refusal))
                continue
            if index < len(steps):  # It no longer sees what its project forbids.
                is_hidden = step.action == "delete" and self._is_newly_forbidden(step)
                concluded.append(_before_the_project(step) if is_hidden else step)
            if refusal:
                findings.append(_at_next_sync(refusal))
        return concluded, findings

    def _of_application(self) -> Finding | None:
        refusal = self._of_settings(self._new.unit, self._project)
        is_old = refusal and self._old and self._of_settings(self._old, self._earlier_project)
        return None if is_old else refusal

    def _of_settings(self, unit: Unit, project: Project) -> Finding | None:
        application, place = (unit.deployer or self._deployer).resource, self._deployer.place
        start, destination = f"{unit.deployer} is not synced", application.at("spec", "destination")
        if destination["name"] and destination["server"]:
            message = f"{start}: application destination can't have both name and server defined"
            refusal = rules.SYNC_REFUSED.found(message, place, "give it only one of them")
        elif why := project.refusal_of_application(unit, application):
            refusal = self._doubted(rules.SYNC_REFUSED.found(f"{start}: {why}", place, _WIDEN))
        else:
            return None
        return refusal._replace(cause=sending.STOPS_THE_SYNC)

    def _stopped(self, step: Step, refusal: Finding) -> Step:
        if not step.is_removal:
            return step._replace(cause=refusal)
        if step.action == "orphan" or step.is_race:
            return step
        if self._is_edited:
            return step._replace(action="orphan", reason=refusal.message)
        return _before_the_project(step)

    def _of_step(self, step: Step) -> Finding | None:
        if step.is_removal or not hooks.phases(step.item):
            return None
        found = list(self._of_object(step, self._project))
        if found and step.before and self._old:
            earlier = Step(self._old, step.before, "update", "", step.before)
            known = {one.message for one in self._of_object(earlier, self._earlier_project)}
            found = [finding for finding in found if finding.message not in known]
        return found[0] if found else sending.of_replacing_again(step, self._api)

    def _of_object(self, step: Step, project: Project) -> Iterator[Finding]:
        if why := self._forbids(project, step):
            fix = _PERMIT_KEPT if namespaces.is_kept(step.item) else _WIDEN
            refusal = self._doubted(sending.stopping(step.item.at("metadata", "name"), why, fix))
            yield refusal._replace(place=refusal.place or self._deployer.place)
        yield from sending.findings(step, self._api)

    def _refused(self, step: Step, refusal: Finding) -> Step:
        item = step.item.original if sending.lacks_namespace(step, self._api) else step.item
        return step._replace(item=item, cause=refusal, is_race=self._is_newly_forbidden(step))

    def _is_newly_forbidden(self, step: Step) -> bool:
        """The Application may sync while its project is still the one that permits the object."""
        earlier = self._projects.before(self._deployer)
        was_permitted = bool(earlier.definitions) and not self._forbids(earlier, step)
        return was_permitted and bool(self._forbids(self._project, step))

    def _forbids(self, project: Project, step: Step) -> str:
        if not project.definitions:
            return ""
        return project.refusal_of_object(step.item, step.unit, self._api.is_namespaced(step.item))

    def _doubted(self, refusal: Finding) -> Finding:
        is_doubtful = self._projects.may_inherit
        return unless("a global project permits it", refusal) if is_doubtful else refusal


def _before_the_project(deletion: Step) -> Step:
    reason = f"a race: {deletion.reason}, if it syncs before its project changes"
    return deletion if deletion.is_race else deletion._replace(reason=reason, is_race=True)


def _at_next_sync(refusal: Finding) -> Finding:
    if refusal.severity != "error":
        return refusal
    return refusal._replace(severity="warning", message=f"at the next sync: {refusal.message}")
