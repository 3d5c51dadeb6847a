"""Brings one Member's objects to what it asks for, from what is there now."""

from collections.abc import Sequence

from krmfn.controller import status
from krmfn.controller.owned import MANAGER, Identity, Owned
from krmfn.controller.shares import Shares
from krmfn.controller.status import State
from krmfn.core.data import Data
from krmfn.core.findings import Finding, has_errors
from krmfn.core.words import format_list, pluralize
from krmfn.kube import order, pods
from krmfn.kube.resource import Resource
from krmfn.live import ownership
from krmfn.live.client import Client
from krmfn.live.connection import ApiError
from krmfn.repo import losses
from krmfn.repo.platform_config import PlatformConfig
from krmfn.tenancy import budget, labels
from krmfn.tenancy.tenant import Tenant

FINALIZER = "krmfn.dev/delete-namespace"
ANCHOR = "kube-system"
# The states that can end with no change to the Member or the templates.
PASSING = ("Failed", "NoCapacity", "NamespaceNotOwned", "NamespaceTerminating")


class Reconciler:
    def __init__(self, client: Client, owned: Owned, shares: Shares, home: str) -> None:
        self._client, self._owned, self._shares, self._home = client, owned, shares, home
        # The garbage collector takes an object when its last owner goes. With a second owner that
        # never goes, a namespace is safe however its Member is deleted, and while nothing runs.
        self._anchor = _reference(Resource(client.get(f"api/v1/namespaces/{ANCHOR}")))

    def reconcile(self, stored: Resource, config: PlatformConfig) -> tuple[Resource, bool]:
        """Gives the Member as it is afterwards, and whether to try again later."""
        if ownership.is_terminating(stored):
            return self._finalized(stored), False
        stored = self._with_finalizer(stored, is_wanted=_deletes(stored))
        try:
            state = self._state(stored, config)
            accepted = stored.at("status", "accepted")
            if state.reason in ("Refused", "NoCapacity") and accepted.is_set:
                # The last good request stays in force, and its objects are still healed.
                self._state(stored.put(("spec",), accepted.value), config)
        except ApiError as error:
            state = State("Failed", str(error))
        return status.report(self._client, stored, state), state.reason in PASSING

    def _state(self, stored: Resource, config: PlatformConfig) -> State:
        member, findings = config.evaluate(stored, self._home)
        if member is None or has_errors(findings):
            return State("Refused", _in_words(findings))
        namespace = self._namespace(stored.name)
        claim = _claim(namespace, stored.name)
        if claim is None:
            how = f"annotate it with {ownership.OWNERSHIP}=adopted"
            return State(
                "NamespaceNotOwned", f"the namespace is someone else's; to hand it over, {how}"
            )
        if namespace and ownership.is_terminating(namespace):
            return State(
                "NamespaceTerminating", "the namespace is being deleted, and is then made anew"
            )
        granted, live = budget.granted(member), self._live(stored, member)
        before = [item for item in live.values() if ownership.was_applied(item, MANAGER)]
        quota = pods.amounts(stored.at("status", "quota"))
        if lost := losses.of_member(member, findings, before, quota):
            return State("Refused", _in_words(lost))
        if excess := self._shares.ask(stored.name, granted, config.platform):
            return State("NoCapacity", _in_words(excess))
        self._apply(stored, member, claim, live)
        message = f"{pluralize(len(member.objects), 'object')} in place"
        warnings = [found for found in findings if found.severity == "warning"]
        kinds = sorted({f"{item.api_version} {item.kind}" for item in member.objects})
        applied = {
            "quota": {key: str(amount) for key, amount in granted.items()},
            "template": member.objects[0].annotations.get(labels.TEMPLATE, ""),
            "kinds": kinds,
            "accepted": stored.at("spec").mapping,
        }
        return State("Applied", message + (f"; {_in_words(warnings)}" if warnings else ""), applied)

    def _namespace(self, name: str) -> Resource | None:
        blank = ownership.namespace_named(name)
        return self._owned.of(name).get(blank.identity) or self._client.read(blank)

    def _live(self, stored: Resource, member: Tenant) -> dict[Identity, Resource]:
        earlier = (text.partition(" ")[::2] for text in stored.at("status", "kinds").texts)
        self._owned.follow([*earlier, *((item.api_version, item.kind) for item in member.objects)])
        return self._owned.of(stored.name)

    def _apply(
        self,
        stored: Resource,
        member: Tenant,
        claim: ownership.Claim,
        live: dict[Identity, Resource],
    ) -> None:
        healed = []
        owners = [_reference(stored) | {"controller": True}, self._anchor]
        for item in sorted(member.objects, key=order.stage):
            wanted = item.put(("metadata", "ownerReferences"), owners)
            wanted = ownership.claimed(wanted, claim) if item.is_a("Namespace") else wanted
            if self._owned.ensure(wanted, live.pop(item.identity, None)):
                healed.append(f"{item.kind} {item.name}")
        for item in live.values():
            if item.namespace == stored.name and ownership.was_applied(item, MANAGER):
                self._owned.remove(item)
        if healed:
            status.announce(
                self._client, stored, "Healed", f"put back {format_list(healed)}", is_normal=False
            )

    def _finalized(self, stored: Resource) -> Resource:
        """The policy that counts is the one that the Member has when it goes."""
        if FINALIZER not in stored.at("metadata", "finalizers").texts:
            return stored
        namespace = self._client.read(ownership.namespace_named(stored.name))
        is_own = namespace and _claim(namespace, stored.name) == "created"
        if namespace and is_own and _deletes(stored) and not ownership.is_terminating(namespace):
            self._client.delete(namespace)
            status.announce(
                self._client, stored, "Deleted", "the namespace is deleted", is_normal=True
            )
        return self._with_finalizer(stored, is_wanted=False)

    def _with_finalizer(self, stored: Resource, *, is_wanted: bool) -> Resource:
        present = stored.at("metadata", "finalizers").texts
        if (FINALIZER in present) == is_wanted:
            return stored
        finalizers = [one for one in present if one != FINALIZER] + [FINALIZER] * is_wanted
        version = stored.at("metadata", "resourceVersion").text
        return self._client.merge(
            stored, {"metadata": {"finalizers": finalizers, "resourceVersion": version}}
        )


def _deletes(stored: Resource) -> bool:
    return stored.at("spec", "deletionPolicy").text == "Delete"


def _claim(namespace: Resource | None, name: str) -> ownership.Claim | None:
    """One that krmfn created for something else is not this Member's."""
    if namespace is None:
        return "created"
    claim = ownership.claim_on(namespace)
    is_ours = labels.member_of(namespace) == name or ownership.was_applied(namespace, MANAGER)
    return claim if claim == "adopted" or is_ours else None


def _reference(owner: Resource) -> Data:
    uid = owner.at("metadata", "uid").text
    return {"apiVersion": owner.api_version, "kind": owner.kind, "name": owner.name, "uid": uid}


def _in_words(findings: Sequence[Finding]) -> str:
    worst = "error" if has_errors(findings) else "warning"
    return "; ".join(_line(one) for one in findings if one.severity == worst)


def _line(finding: Finding) -> str:
    """A finding about a whole file says nothing without the file's name."""
    place = f"{finding.place}: " if finding.place and not finding.resource else ""
    return f"{place}{finding.message} [{finding.rule.id}]"
