"""What --prune removes, what it asks about first, and what it leaves. Nothing is deleted here."""

from collections.abc import Iterable, Sequence

from krmfn.core import rules
from krmfn.core.errors import UsageError
from krmfn.core.findings import Finding
from krmfn.core.words import listed
from krmfn.kube import order, volumes
from krmfn.kube.network.policy import GROUP, Policy
from krmfn.kube.resource import Resource
from krmfn.live import ownership
from krmfn.live.application import Application
from krmfn.live.client import Client
from krmfn.live.connection import ApiError
from krmfn.live.inventory import Inventory
from krmfn.live.refusals import as_finding
from krmfn.live.targeting import NO_SET

_DELETE = "if it must go, use `krmfn delete` or kubectl"


class Pruning:
    """`objects` are to go. `data` says, for those that hold some, what would be lost."""

    def __init__(self, client: Client, items: Sequence[Resource], application: Application) -> None:
        if NO_SET in application.sets:
            raise UsageError("these objects have no namespace to go by; --prune needs --set NAME")
        self.findings: list[Finding] = []
        self.objects: list[Resource] = []
        inventory, wanted = Inventory(client), {item.identity for item in items}
        applied = inventory.applied(application.sets, application.namespaces)
        own = set(application.own(applied))
        absent = [
            live for live in applied if not (live.identity in wanted or _stays(live, application))
        ]
        self.findings += application.left_alone([live for live in absent if live not in own])
        guarded: dict[str, set[object]] = {}
        for item in items:
            guarded.setdefault(item.namespace, set()).update(_guarantees(item))
        for live in self._without_cut_off([live for live in absent if live in own], guarded):
            if order.stage(live) == 0:
                self._keep(live, "all in it would go", "use `krmfn delete`")
            elif not _guarantees(live) <= guarded.get(live.namespace, set()):
                self._keep(live, "it guards its namespace, and the input has nothing in its place")
            else:
                self._try(client, live)
        self.objects.sort(key=lambda live: -order.stage(live))
        owned = inventory.claims_owned_by(self.objects)
        data = {live: volumes.data_in(live) for live in self.objects}
        data |= {live: f"the data in {listed(claims)}" for live, claims in owned.items()}
        self.data = {live: lost for live, lost in data.items() if lost}

    def _without_cut_off(
        self, objects: list[Resource], guarded: dict[str, set[object]]
    ) -> Iterable[Resource]:
        """A member that had guards and comes with none is incomplete, so it loses nothing."""
        cut_off = {
            name: live.namespace
            for live in objects
            if ownership.is_member_set(name := live.labels[ownership.SET])
            and _guarantees(live)
            and not guarded.get(live.namespace)
        }
        for namespace in sorted(cut_off.values()):
            message = f"nothing of {namespace} is pruned: the input has none of its guards"
            fix = "check that the input is complete; to remove a member, use `krmfn delete`"
            self.findings.append(rules.NOT_DELETED.found(message, None, fix))
        return (live for live in objects if live.labels[ownership.SET] not in cut_off)

    def _keep(self, live: Resource, reason: str, fix: str = _DELETE) -> None:
        message = f"{live.ref} is not in the input, and is not pruned: {reason}"
        self.findings.append(live.at().breaks(rules.NOT_DELETED, message, fix))

    def _try(self, client: Client, live: Resource) -> None:
        try:
            client.delete(live, dry_run=True)
            self.objects.append(live)
        except ApiError as error:
            self.findings.append(as_finding(live, error))


def _stays(live: Resource, application: Application) -> bool:
    """It needs no word: it is a namespace that the input uses, or is being deleted already."""
    is_in_use = live.is_a("Namespace") and live.name in application.namespaces
    return is_in_use or ownership.is_terminating(live)


def _guarantees(item: Resource) -> set[object]:
    """What a guard limits for its whole namespace. One that limits the same can take its place."""
    spec = item.at("spec")
    if item.is_a("ResourceQuota"):
        return {("quota", entry.key) for entry in spec["hard"]}
    if item.is_a("LimitRange"):
        return {("limits", entry["type"].text) for entry in spec["limits"]}
    if item.is_a("NetworkPolicy", GROUP) and not (policy := Policy(item)).pods.requirements:
        return set(policy.rules)
    return set()
