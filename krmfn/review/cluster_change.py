"""What a merge does to the members' namespaces on one cluster."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from krmfn.core import rules
from krmfn.core.findings import Place
from krmfn.core.words import format_list
from krmfn.kube import diff, volumes
from krmfn.kube.pods import Amounts, added
from krmfn.render.deployed import tenant_of
from krmfn.render.unit import IN_CLUSTER, Rendered, tenants_of
from krmfn.review import data_loss, effects
from krmfn.review.comparison import Comparison
from krmfn.review.effects import Effect
from krmfn.review.members import makes_no_namespace
from krmfn.review.pairing import Pairing
from krmfn.review.plan import Step
from krmfn.review.verdict import Affected, Effects, add
from krmfn.tenancy import budget
from krmfn.tenancy.tenant import Tenant, on_cluster


class ClusterChange:
    """With no `name`, the members are not built for each cluster. `steps` are their own."""

    def __init__(
        self,
        comparison: Comparison,
        name: str,
        steps: Sequence[Step],
        plan: Sequence[Step],
        pairing: Pairing,
    ) -> None:
        self._comparison, self.name = comparison, name
        self._steps = [step for step in steps if step.unit.built_for in ("", name)]
        self._deleted = {
            step.item.name
            for step in plan
            if step.is_deletion
            and step.item.is_a("Namespace")
            and step.unit.built_for in ("", name)
        }
        self._pairing = pairing
        # By namespace, because one that passes to another member is no new one.
        self._earlier = {tenant.name: tenant for tenant in self._tenants(comparison.old)}

    def pairs(self, members: Collection[str]) -> Iterator[tuple[Tenant | None, Tenant]]:
        """Yields each namespace of these members that is new or changes, before and after."""
        changed = (one for one in self._comparison.new if one.unit.name in members)
        for after in self._tenants(sorted(changed, key=lambda one: one.unit.name)):
            before = self._earlier.get(after.name) or self._adopted.get(after.name)
            if before is None or diff.changed_pairs(before.deployed, after.deployed):
                yield before, after

    def add_effects(self, found: Effects, pairs: Iterable[tuple[Tenant | None, Tenant]]) -> None:
        orphans = {step.item.identity for step in self._steps if step.action == "orphan"}
        for before, after in pairs:
            entry = after.request and after.request.entry
            place = after.name_field.resource.place(*(entry.path if entry else ()))
            for effect in effects.between(before, after, orphans):
                self._add(found, effect, after, place)

    def add_data_losses(self, found: Effects, members: Collection[str]) -> None:
        comparison = self._comparison
        for name, tenant in self._earlier.items():
            if name in self._deleted and (held := volumes.all_data_in(tenant.deployed)):
                add(found, Effect("Deletions", f"its data is in {format_list(held)}"), name)
        by_path: dict[str, list[Step]] = {}
        for step in self._steps:
            by_path.setdefault(step.unit.path, []).append(step)
        old = {rendered.unit.name: rendered for rendered in comparison.old}
        for new in (one for one in comparison.new if one.unit.name in members):
            own, earlier = by_path.get(new.unit.path, []), old.get(new.unit.name)
            losses = data_loss.of_member(
                comparison.before, earlier, comparison.after, new, own, self.name
            )
            for item, text in losses:
                if (name := item.namespace or new.unit.name) not in self._deleted:
                    add(found, Effect("Deletions", text, rules.DATA_LOST), name, item.place())

    def add_capacity(self, found: Effects) -> None:
        comparison = self._comparison
        if not (platform := comparison.member_platform.on(self.name)).spec["capacity"]:
            return
        # A unit that fails to render keeps in the cluster what it had, so its quota is unchanged.
        units = (*comparison.old, *comparison.new)
        failed = {one.unit.path for one in units if not (one.tenants or makes_no_namespace(one))}
        constant = [rendered for rendered in units if rendered.unit.path in failed]

        def granted(members: Iterable[Rendered]) -> Amounts:
            return added(*(budget.share(tenant, platform) for tenant in self._tenants(members)))

        absent = comparison.absent.get(self.name, ())
        rest = added(granted([*comparison.unaffected, *constant]), *absent)
        before, after = (
            added(rest, granted(one for one in side if one.unit.path not in failed))
            for side in (comparison.old, comparison.new)
        )
        for load in budget.loads(after, platform):
            if before.get(load.key) != load.total and load.available.nanos:
                share = load.total.nanos * 100 // load.available.nanos
                change = f"{before.get(load.key, 0)} → {load.total}"
                text = f"{load.key} {change} of {load.available} ({share}%)"
                found[Effect("Capacity", text, cluster=self.name)] = Affected([])

    @cached_property
    def _adopted(self) -> dict[str, Tenant]:
        """The namespaces that other units had, and that a member may now take over."""
        found: dict[str, Tenant] = {}
        for (cluster, name), owned in self._pairing.earlier.items():
            objects = [item for unit, item in owned if unit.sources]
            is_here = not self.name or cluster in (None, IN_CLUSTER, self.name)
            if is_here and any(item.is_a("Namespace") for item in objects):
                found[name] = tenant_of(name, objects)._replace(
                    baseline=objects, has_template=False
                )
        return found

    def _add(self, found: Effects, effect: Effect, tenant: Tenant, place: Place | None) -> None:
        """A name that has other settings on another cluster needs the cluster's beside it."""
        if self.name and len(tenant.listed.get(tenant.name, ())) > 1:
            effect = effect._replace(cluster=self.name)
        add(found, effect, tenant.name, place)

    def _tenants(self, units: Iterable[Rendered]) -> list[Tenant]:
        return on_cluster(tenants_of(units), self.name)
