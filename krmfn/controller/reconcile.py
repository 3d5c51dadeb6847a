"""Reconciles one Member: brings the live objects in line with its spec."""

from collections.abc import Iterator, Sequence

from krmfn.controller import deletion, status
from krmfn.controller.capacity import CapacityAllocator
from krmfn.controller.locks import Locks
from krmfn.controller.owned import MANAGER, OwnedObjects
from krmfn.controller.status import State
from krmfn.controller.sync import Sync
from krmfn.core.findings import Finding, has_errors
from krmfn.core.words import format_list, pluralize
from krmfn.kube import pods
from krmfn.kube.resource import Resource
from krmfn.live import claims, ownership
from krmfn.live.client import Client
from krmfn.live.connection import ApiError
from krmfn.repo import losses
from krmfn.repo.platform_config import PlatformConfig
from krmfn.tenancy import budget
from krmfn.tenancy.tenant import Tenant

FINALIZER = "krmfn.dev/delete-namespace"
ANCHOR = "kube-system"
# The states that can clear with no change to the Member or the templates.
_TRANSIENT = (
    "Failed",
    "MissingRights",
    "NoCapacity",
    "NamespaceNotOwned",
    "NamespaceTerminating",
    "ObjectNotOwned",
)


class Reconciler:
    def __init__(
        self, client: Client, owned: OwnedObjects, capacity: CapacityAllocator, namespace: str
    ) -> None:
        self._client, self._owned, self._capacity = client, owned, capacity
        self._own_namespace = namespace
        # An object is garbage-collected when its last owner goes. With a second owner that never
        # goes, a namespace is safe however its Member is deleted, even with no controller running.
        self._anchor = Resource(client.get(f"api/v1/namespaces/{ANCHOR}"))
        self._locks = Locks()

    def reconcile(self, member: Resource, config: PlatformConfig) -> tuple[Resource, bool]:
        """Returns the updated Member, and whether to retry later."""
        cluster = config.cluster
        if ownership.is_terminating(member):
            return self._finalize(member, cluster)
        member = self._with_finalizer(member, is_wanted=bool(deletion.with_member(member, cluster)))
        try:
            state = self._sync(member, config, is_repair=False)
            accepted = member.at("status", "accepted")
            if state.applied is None and accepted.is_set:
                # The last accepted spec stays in effect, and its objects are still repaired.
                self._sync(member.put(("spec",), accepted.value), config, is_repair=True)
        except ApiError as error:
            state = State("Failed", str(error))
        if state.applied is None and (records := deletion.records(member, cluster)):
            state = state._replace(applied={"namespaces": records})
        return status.report(self._client, member, state), state.reason in _TRANSIENT

    def _sync(self, member: Resource, config: PlatformConfig, *, is_repair: bool) -> State:
        """A new spec takes effect whole or not at all. A repair does what it can."""
        tenants, findings = config.evaluate(member, self._own_namespace, is_only_here=is_repair)
        if has_errors(findings):
            return State("Refused", _summarize(findings))
        with self._locks.holding({item.identity for tenant in tenants for item in tenant.objects}):
            sync = Sync(self._client, self._owned, member, tenants)
            obstacles = [_obstacle(sync.namespace(tenant.name), member.name) for tenant in tenants]
            if not is_repair and (obstacle := next(filter(None, obstacles), None)):
                return obstacle
            if lost := list(self._losses(member, tenants, findings)):
                return State("Refused", _summarize(lost))
            granted = pods.added(*map(budget.hard_limits, tenants))
            excess = self._capacity.reserve(member.name, granted, config.platform)
            if has_errors(excess):
                return State("NoCapacity", _summarize(excess))
            for tenant, obstacle in zip(tenants, obstacles, strict=True):
                if obstacle is None:
                    sync.apply(tenant, self._anchor)
            if not is_repair:
                sync.let_go(() if sync.failures else deletion.by_edit(member, config.cluster))
        self._record_events(member, sync)
        applied = {
            **status.of_namespaces(tenants, config.cluster),
            "quota": pods.as_strings(granted),
            "kept": sync.kept,
            "kinds": sync.kinds,
            "accepted": member.at("spec").mapping,
        }
        if sync.failures:
            return State(*sync.failures[0], applied)
        warnings = _summarize(findings + excess)
        notes = filter(None, (_in_place(member, tenants, sync.kept), *sync.notes, warnings))
        return State("Applied", "; ".join(notes), applied)

    def _losses(
        self, member: Resource, tenants: Sequence[Tenant], findings: Sequence[Finding]
    ) -> Iterator[Finding]:
        recorded = {entry["name"].text: entry for entry in member.at("status", "namespaces")}
        for tenant in tenants:
            live = self._owned.at_home(tenant.name)
            before = [item for item in live if ownership.was_applied(item, MANAGER)]
            # Release 0.1 had one namespace, and recorded only `status.quota`.
            quota = recorded.get(tenant.name, member.at("status"))["quota"]
            yield from losses.of_member(tenant, findings, before, pods.amounts(quota))

    def _record_events(self, member: Resource, sync: Sync) -> None:
        if sync.healed:
            message = f"restored {format_list(sync.healed)}"
            status.record_event(self._client, member, "Healed", message, is_normal=False)
        for name in sync.deleted:
            message = f"the namespace {name} is deleted"
            status.record_event(self._client, member, "Deleted", message, is_normal=True)

    def _finalize(self, member: Resource, cluster: str) -> tuple[Resource, bool]:
        """Follows the deletionPolicy that the Member has when it is deleted."""
        if FINALIZER not in member.at("metadata", "finalizers").texts:
            return member, False
        sync = Sync(self._client, self._owned, member, ())
        sync.let_go(deletion.with_member(member, cluster))
        self._record_events(member, sync)
        if sync.failures:
            return status.report(self._client, member, State(*sync.failures[0])), True
        return self._with_finalizer(member, is_wanted=False), False

    def _with_finalizer(self, member: Resource, *, is_wanted: bool) -> Resource:
        present = member.at("metadata", "finalizers").texts
        if (FINALIZER in present) == is_wanted:
            return member
        others = [name for name in present if name != FINALIZER]
        version = member.at("metadata", "resourceVersion").text
        finalizers = [*others, FINALIZER] if is_wanted else others
        patch = {"metadata": {"finalizers": finalizers, "resourceVersion": version}}
        return self._client.merge(member, patch)


def _obstacle(namespace: Resource | None, member: str) -> State | None:
    if namespace and not claims.is_available(namespace, member):
        fix = claims.how_to_hand_over(namespace, member)
        return State("NamespaceNotOwned", f"{claims.describe(namespace)}; {fix}")
    if namespace and ownership.is_terminating(namespace):
        message = f"the namespace {namespace.name} is being deleted, and will then be recreated"
        return State("NamespaceTerminating", message)
    return None


def _in_place(member: Resource, tenants: Sequence[Tenant], kept: Sequence[str]) -> str:
    text = f"{pluralize(sum(len(tenant.objects) for tenant in tenants), 'object')} in place"
    if not tenants:
        text = "it has no namespace in this cluster"
    elif member.at("spec", "namespaces"):
        text += f" for {format_list([tenant.name for tenant in tenants])}"
    return f"{text}; kept, and no longer managed: {format_list(kept)}" if kept else text


def _summarize(findings: Sequence[Finding]) -> str:
    worst = "error" if has_errors(findings) else "warning"
    return "; ".join(_line(finding) for finding in findings if finding.severity == worst)


def _line(finding: Finding) -> str:
    """A finding about a whole file says nothing without the file's name."""
    place = f"{finding.place}: " if finding.place and not finding.resource else ""
    return f"{place}{finding.message} [{finding.rule.id}]"
