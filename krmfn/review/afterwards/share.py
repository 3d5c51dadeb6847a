"""What one unit has in its cluster before and after the plan."""

from collections.abc import Callable, Sequence
from functools import cached_property

from krmfn.core.findings import Finding, ObjectRef
from krmfn.kube.resource import Resource
from krmfn.render import tracing
from krmfn.render.deployed import Deployed
from krmfn.render.unit import Rendered, Unit
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Step


class Share:
    """`old` and `new` are the unit in each revision, if it goes to this cluster there."""

    def __init__(
        self, old: Unit | None, new: Unit | None, steps: Sequence[Step], pairing: Pairing
    ) -> None:
        self.unit = next(filter(None, (new, old)))
        self.is_deployed = new is not None
        self.steps, self._old, self._new, self._pairing = steps, old, new, pairing
        self._tracers: dict[bool, tuple[dict[str, Rendered], Callable[[Finding], Finding]]] = {}

    @cached_property
    def state(self) -> Deployed:
        return self._pairing.merge.state(self._new) if self._new else Deployed(self.unit, [])

    @cached_property
    def before(self) -> list[Resource]:
        """Where the base could not be rendered, an object counts as unchanged."""
        steps = (step for step in self.steps if step.before or not self._is_new(step))
        return [*self._untouched, *(step.before or step.item for step in steps)]

    @cached_property
    def after(self) -> list[Resource]:
        return [*self._untouched, *filter(None, map(self._outcome, self.steps))]

    @property
    def has_members(self) -> bool:
        return self.unit.is_member or bool(self._pairing.merge.members_in(self.unit))

    @property
    def has_new_omissions(self) -> bool:
        """Whether a part that is not rendered is new or changed, and so may have new objects."""
        if not (parts := {part.fingerprint for part in self.state.omissions}):
            return False
        earlier = self._pairing.base.state(self._old).omissions if self._old else ()
        return not parts <= {part.fingerprint for part in earlier}

    def traced(self, finding: Finding) -> Finding:
        """Gives a finding its member, and its line if a program made the object."""
        ref, pairing = finding.resource, self._pairing
        is_current = ref in self._refs
        side, unit = (
            (pairing.merge, self.unit) if is_current else (pairing.base, self._old or self.unit)
        )
        if is_current not in self._tracers:
            members = reversed(side.members_in(unit))
            by_namespace = {tenant.name: one for one in members for tenant in one.tenants}
            self._tracers[is_current] = (
                by_namespace,
                (
                    pairing.tracer(unit)
                    if is_current
                    else tracing.tracer(side.state(unit), side.jobs)
                ),
            )
        by_namespace, trace = self._tracers[is_current]
        if ref and (member := by_namespace.get(ref.namespace)):
            finding = member.trace(finding) if member.trace else finding
            return finding._replace(member=member.member)
        return trace(finding)

    @cached_property
    def _untouched(self) -> list[Resource]:
        """A deployer that cannot render the merge leaves the base's objects as they are."""
        state = self.state
        if self._old and not state.is_known:
            state = self._pairing.base.state(self._old)
        touched = {step.item.identity for step in self.steps}
        return [item for item in state.objects if item.identity not in touched]

    def _outcome(self, step: Step) -> Resource | None:
        if step.action == "fail":
            return step.before or (None if self._is_new(step) else step.item)
        # If another unit prunes what this one has in Git, this one applies it again.
        return None if step.is_deletion and not self._has(step.item) else step.item

    def _has(self, item: Resource) -> bool:
        return item.ref in self._refs

    def _is_new(self, step: Step) -> bool:
        """For a step with no earlier version. What fails is a creation or a deletion."""
        return step.action == "create" or (step.action == "fail" and self._has(step.item))

    @cached_property
    def _refs(self) -> set[ObjectRef]:
        return {item.ref for item in self.state.objects}
