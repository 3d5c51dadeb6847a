"""Plans --prune: what to delete, what needs confirmation, and what to keep."""

from collections.abc import Iterable, Sequence

from krmfn.core import rules
from krmfn.core.errors import UsageError
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.kube import order, volumes
from krmfn.kube.network.policy import GROUP, NetworkPolicy
from krmfn.kube.resource import Resource
from krmfn.live import ownership
from krmfn.live.application import Application
from krmfn.live.client import Client
from krmfn.live.connection import ApiError
from krmfn.live.inventory import Inventory
from krmfn.live.left_behind import LeftBehind
from krmfn.live.refusals import as_finding
from krmfn.live.targeting import NO_SET

_DELETE = "to delete it, use `krmfn delete` or kubectl"


class Pruning:
    """`objects` are to be deleted. `data` describes the data that would be lost with each."""

    def __init__(self, client: Client, items: Sequence[Resource], application: Application) -> None:
        if NO_SET in application.sets:
            problem = "these objects have no namespace to name their set after"
            raise UsageError(f"{problem}; --prune needs --set NAME")
        self.findings: list[Finding] = []
        self.objects: list[Resource] = []
        inventory, wanted = Inventory(client), {item.identity for item in items}
        applied = inventory.applied(application.sets, application.namespaces)
        owned = set(application.select_owned(applied))
        left = LeftBehind(client, applied, {item.name for item in items if item.is_a("Namespace")})
        self.findings += left.findings()
        unwanted = (
            live for live in applied if not (live.identity in wanted or left.protects(live))
        )
        absent = [live for live in unwanted if not _is_skipped_silently(live, application)]
        self.findings += application.report_skipped([live for live in absent if live not in owned])
        guarded: dict[str, set[object]] = {}
        for item in items:
            guarded.setdefault(item.namespace, set()).update(_limits(item))
        candidates = [live for live in absent if live in owned]
        for live in self._without_incomplete_members(candidates, guarded):
            if order.stage(live) == 0:
                reason = "everything in it would be deleted"
                self.findings.append(not_pruned(live, reason, "use `krmfn delete`"))
            elif not _limits(live) <= guarded.get(live.namespace, set()):
                reason = "it guards its namespace, and the input has nothing in its place"
                self.findings.append(not_pruned(live, reason, _DELETE))
            else:
                self._dry_run(client, live)
        self.objects.sort(key=lambda live: -order.stage(live))
        data = {live: volumes.data_lost_with(live) for live in self.objects}
        for live, claims in inventory.claims_owned_by(self.objects).items():
            data[live] = f"the data in {format_list(claims)}"
        self.data = {live: lost for live, lost in data.items() if lost}

    def _without_incomplete_members(
        self, objects: list[Resource], guarded: dict[str, set[object]]
    ) -> Iterable[Resource]:
        """Skips a member that has guards in the cluster and none in the input."""
        incomplete = {
            name: live.namespace
            for live in objects
            if ownership.is_member_set(name := live.labels[ownership.SET])
            and _limits(live)
            and not guarded.get(live.namespace)
        }
        for namespace in sorted(incomplete.values()):
            message = f"nothing of {namespace} is pruned: the input has none of its guards"
            fix = "check that the input is complete; to remove a member, use `krmfn delete`"
            self.findings.append(rules.NOT_DELETED.found(message, None, fix))
        return (live for live in objects if live.labels[ownership.SET] not in incomplete)

    def _dry_run(self, client: Client, live: Resource) -> None:
        try:
            client.delete(live, dry_run=True)
            self.objects.append(live)
        except ApiError as error:
            self.findings.append(as_finding(live, error))


def not_pruned(live: Resource, reason: str, fix: str) -> Finding:
    """Returns the finding for an object that stays although the input no longer has it."""
    message = f"{live.ref} is not in the input, and is not pruned: {reason}"
    return live.at().breaks(rules.NOT_DELETED, message, fix)


def _is_skipped_silently(live: Resource, application: Application) -> bool:
    """Whether it is a namespace that the input uses, or is already terminating."""
    is_in_use = live.is_a("Namespace") and live.name in application.namespaces
    return is_in_use or ownership.is_terminating(live)


def _limits(item: Resource) -> set[object]:
    """Returns what a guard limits namespace-wide. One that limits the same can replace it."""
    spec = item.at("spec")
    if item.is_a("ResourceQuota"):
        return {("quota", entry.key) for entry in spec["hard"]}
    if item.is_a("LimitRange"):
        return {("limits", entry["type"].text) for entry in spec["limits"]}
    if item.is_a("NetworkPolicy", GROUP) and not (policy := NetworkPolicy(item)).pods.requirements:
        return set(policy.rules)
    return set()
