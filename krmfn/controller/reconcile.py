"""Reconciles one Member: brings the live objects in line with its spec."""

from collections.abc import Sequence

from krmfn.controller import status
from krmfn.controller.capacity import CapacityAllocator
from krmfn.controller.owned import MANAGER, Identity, OwnedObjects
from krmfn.controller.status import State
from krmfn.core.data import Data
from krmfn.core.findings import Finding, has_errors
from krmfn.core.words import format_list, pluralize
from krmfn.kube import order, pods
from krmfn.kube.resource import Resource
from krmfn.live import ownership
from krmfn.live.client import Client
from krmfn.live.connection import ApiError
from krmfn.live.ownership import Claim
from krmfn.repo import losses
from krmfn.repo.platform_config import PlatformConfig
from krmfn.tenancy import budget, labels
from krmfn.tenancy.tenant import Tenant

FINALIZER = "krmfn.dev/delete-namespace"
ANCHOR = "kube-system"
# The states that can clear with no change to the Member or the templates.
_TRANSIENT = ("Failed", "NoCapacity", "NamespaceNotOwned", "NamespaceTerminating")


class Reconciler:
    def __init__(
        self, client: Client, owned: OwnedObjects, capacity: CapacityAllocator, namespace: str
    ) -> None:
        self._client, self._owned, self._capacity = client, owned, capacity
        self._own_namespace = namespace
        # An object is garbage-collected when its last owner goes. With a second owner that never
        # goes, a namespace is safe however its Member is deleted, even with no controller running.
        self._anchor = _reference(Resource(client.get(f"api/v1/namespaces/{ANCHOR}")))

    def reconcile(self, member: Resource, config: PlatformConfig) -> tuple[Resource, bool]:
        """Returns the updated Member, and whether to retry later."""
        if ownership.is_terminating(member):
            return self._finalize(member), False
        member = self._with_finalizer(member, is_wanted=_deletes_namespace(member))
        try:
            state = self._sync(member, config)
            accepted = member.at("status", "accepted")
            if state.reason in ("Refused", "NoCapacity") and accepted.is_set:
                # The last accepted spec stays in effect, and its objects are still repaired.
                self._sync(member.put(("spec",), accepted.value), config)
        except ApiError as error:
            state = State("Failed", str(error))
        return status.report(self._client, member, state), state.reason in _TRANSIENT

    def _sync(self, member: Resource, config: PlatformConfig) -> State:
        tenant, findings = config.evaluate(member, self._own_namespace)
        if tenant is None or has_errors(findings):
            return State("Refused", _summarize(findings))
        namespace = self._namespace(member.name)
        claim = _claim(namespace, member.name)
        if claim is None:
            fix = f"to hand it over, annotate it with {ownership.OWNERSHIP}=adopted"
            return State("NamespaceNotOwned", f"the namespace is someone else's; {fix}")
        if namespace and ownership.is_terminating(namespace):
            message = "the namespace is being deleted, and will then be recreated"
            return State("NamespaceTerminating", message)
        granted, live = budget.hard_limits(tenant), self._live(member, tenant)
        before = [item for item in live.values() if ownership.was_applied(item, MANAGER)]
        quota = pods.amounts(member.at("status", "quota"))
        if lost := losses.of_member(tenant, findings, before, quota):
            return State("Refused", _summarize(lost))
        if excess := self._capacity.reserve(member.name, granted, config.platform):
            return State("NoCapacity", _summarize(excess))
        self._apply(member, tenant, claim, live)
        message = f"{pluralize(len(tenant.objects), 'object')} in place"
        warnings = [finding for finding in findings if finding.severity == "warning"]
        kinds = sorted({f"{item.api_version} {item.kind}" for item in tenant.objects})
        applied = {
            "quota": pods.as_strings(granted),
            "template": tenant.objects[0].annotations.get(labels.TEMPLATE, ""),
            "kinds": kinds,
            "accepted": member.at("spec").mapping,
        }
        if warnings:
            message += f"; {_summarize(warnings)}"
        return State("Applied", message, applied)

    def _namespace(self, name: str) -> Resource | None:
        blank = ownership.namespace_named(name)
        return self._owned.of(name).get(blank.identity) or self._client.read(blank)

    def _live(self, member: Resource, tenant: Tenant) -> dict[Identity, Resource]:
        previous = (text.partition(" ")[::2] for text in member.at("status", "kinds").texts)
        self._owned.follow([*previous, *((item.api_version, item.kind) for item in tenant.objects)])
        return self._owned.of(member.name)

    def _apply(
        self, member: Resource, tenant: Tenant, claim: Claim, live: dict[Identity, Resource]
    ) -> None:
        healed = []
        owners = [_reference(member) | {"controller": True}, self._anchor]
        for item in sorted(tenant.objects, key=order.stage):
            wanted = item.put(("metadata", "ownerReferences"), owners)
            wanted = ownership.with_ownership(wanted, claim) if item.is_a("Namespace") else wanted
            if self._owned.ensure(wanted, live.pop(item.identity, None)):
                healed.append(f"{item.kind} {item.name}")
        for item in live.values():
            if item.namespace == member.name and ownership.was_applied(item, MANAGER):
                self._owned.remove(item)
        if healed:
            message = f"restored {format_list(healed)}"
            status.record_event(self._client, member, "Healed", message, is_normal=False)

    def _finalize(self, member: Resource) -> Resource:
        """Follows the deletionPolicy that the Member has when it is deleted."""
        if FINALIZER not in member.at("metadata", "finalizers").texts:
            return member
        namespace = self._client.read(ownership.namespace_named(member.name))
        is_ours = namespace and _claim(namespace, member.name) == "created"
        should_delete = is_ours and _deletes_namespace(member)
        if namespace and should_delete and not ownership.is_terminating(namespace):
            self._client.delete(namespace)
            message = "the namespace is deleted"
            status.record_event(self._client, member, "Deleted", message, is_normal=True)
        return self._with_finalizer(member, is_wanted=False)

    def _with_finalizer(self, member: Resource, *, is_wanted: bool) -> Resource:
        present = member.at("metadata", "finalizers").texts
        if (FINALIZER in present) == is_wanted:
            return member
        others = [name for name in present if name != FINALIZER]
        version = member.at("metadata", "resourceVersion").text
        finalizers = [*others, FINALIZER] if is_wanted else others
        patch = {"metadata": {"finalizers": finalizers, "resourceVersion": version}}
        return self._client.merge(member, patch)


def _deletes_namespace(member: Resource) -> bool:
    return member.at("spec", "deletionPolicy").text == "Delete"


def _claim(namespace: Resource | None, name: str) -> Claim | None:
    """Returns None for someone else's namespace, even one that krmfn made for another use."""
    if namespace is None:
        return "created"
    claim = ownership.ownership_of(namespace)
    is_ours = labels.member_of(namespace) == name or ownership.was_applied(namespace, MANAGER)
    return claim if claim == "adopted" or is_ours else None


def _reference(owner: Resource) -> Data:
    uid = owner.at("metadata", "uid").text
    return {"apiVersion": owner.api_version, "kind": owner.kind, "name": owner.name, "uid": uid}


def _summarize(findings: Sequence[Finding]) -> str:
    worst = "error" if has_errors(findings) else "warning"
    return "; ".join(_line(finding) for finding in findings if finding.severity == worst)


def _line(finding: Finding) -> str:
    """A finding about a whole file says nothing without the file's name."""
    place = f"{finding.place}: " if finding.place and not finding.resource else ""
    return f"{place}{finding.message} [{finding.rule.id}]"
