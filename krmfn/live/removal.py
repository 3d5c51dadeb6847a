"""Plans `krmfn delete`: what would be deleted, and what would be lost with it."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from krmfn.core import parallel, rules
from krmfn.core.errors import UsageError
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.kube import order
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Resource
from krmfn.live import claims, ownership
from krmfn.live.application import Application
from krmfn.live.client import Client
from krmfn.live.connection import ApiError
from krmfn.live.inventory import Inventory
from krmfn.live.left_behind import LeftBehind
from krmfn.live.plan import Step
from krmfn.live.refusals import as_finding
from krmfn.live.targeting import TargetedObjects
from krmfn.tenancy import labels


class Removal:
    """`losses` maps each Namespace or CRD to the objects that would be deleted with it.

    `elsewhere` lists what the application applied outside those namespaces. It is deleted too.
    `spared` are the namespaces that the user left out on purpose.
    """

    def __init__(
        self, client: Client, wanted: TargetedObjects, spared: Collection[str] = ()
    ) -> None:
        self._client = client
        self._spared = {*spared, *(item.name for item in wanted.objects if item.is_a("Namespace"))}
        self.findings = [finding for finding in wanted.findings if finding.severity == "error"]
        self.losses: dict[Resource, list[Resource]] = {}
        self._foreign = _of_other_members(client, wanted.objects)
        self.steps = list(parallel.map_ordered(self._step, wanted.objects))
        # By the labels in the cluster, so that the command need not repeat --set.
        existing = (step.live for step in self.steps if step.live)
        labelled = {live: live for live in existing if ownership.SET in live.labels}
        self._application = Application(labelled, wanted)
        self.elsewhere: list[Resource] = []
        self.unseen: set[str] = set()
        target = wanted.namespace
        is_declared = any(item.is_a("Namespace") and item.name == target for item in wanted.objects)
        implicit = self._created_namespace(target) if target and not is_declared else None
        deleted = [step.live for step in self.steps if step.action == "deleted" and step.live]
        if implicit or any(order.stage(live) == 0 for live in deleted):
            self._add_contents(deleted, implicit)

    def _step(self, item: Resource) -> Step:
        try:
            live = self._client.read(item) if item.name else None
            if live is None:
                return Step("absent", item)
            holder = self._foreign.get(namespace_of(item)) or _other_holder(live, item)
            if reason := holder or _reason_to_keep(live):
                message = f"{live.ref} stays: {reason}"
                self.findings.append(item.at().breaks(rules.NOT_DELETED, message))
                return Step("kept", item, live)
            if not ownership.is_terminating(live):
                self._client.delete(live, dry_run=True)
        except ApiError as error:
            self.findings.append(as_finding(item, error))
            return Step("kept", item)
        return Step("deleted", item, live)

    def _created_namespace(self, name: str) -> Resource | None:
        """Returns the namespace if --create-namespace made it, and never a member's."""
        try:
            live = self._client.read(ownership.namespace_named(name))
        except ApiError:
            return None
        is_deletable = live and not _reason_to_keep(live) and live.labels.get(ownership.SET) == name
        return live if is_deletable else None

    def _add_contents(self, deleted: list[Resource], implicit: Resource | None) -> None:
        inventory, named = Inventory(self._client), {step.item.identity for step in self.steps}
        for live in deleted:
            if live.is_a("Namespace"):
                self.losses[live] = inventory.contents(live.name)
            elif order.stage(live) == 0:
                self.losses[live] = self._instances(live)
        if implicit:
            inside = inventory.contents(implicit.name)
            applied = filter(ownership.was_applied, inside)
            if rest := [live for live in applied if live.identity not in named]:
                message = f"the namespace {implicit.name} stays: krmfn also applied {rest[0].ref}"
                fix = "to delete it too, pass everything that was applied"
                self.findings.append(Finding(rules.NOT_DELETED, "info", message, fix))
            else:
                self.steps.append(self._step(implicit))
                self.losses[implicit] = inside
        self._add_leftovers(inventory, named)
        self.unseen = inventory.unseen

    def _add_leftovers(self, inventory: Inventory, named: set[tuple[str, str, str, str]]) -> None:
        """Also deletes what the application applied outside the deleted namespaces."""
        namespaces = [live for live in self.losses if live.is_a("Namespace")]
        names = {live.name for live in namespaces}
        sets = {live.labels.get(ownership.SET, "") for live in namespaces}
        input_namespaces = sorted({step.item.namespace for step in self.steps} - {""})
        applied = inventory.applied(sets, input_namespaces) if sets else []
        owned = set(self._application.select_owned(applied))
        left = LeftBehind(self._client, applied, names)
        self.findings += left.findings(except_for=self._spared)
        rest = (live for live in applied if not (live.identity in named or left.protects(live)))
        outside = [live for live in rest if live.namespace not in names and order.stage(live) > 0]
        self.elsewhere = [live for live in outside if live in owned]
        others = [live for live in outside if live not in owned]
        self.findings += self._application.report_skipped(others)
        self.steps += map(self._step, self.elsewhere)

    def _instances(self, definition: Resource) -> list[Resource]:
        spec = definition.at("spec")
        version = next((entry["name"].text for entry in spec["versions"] if entry["served"]), "")
        return self._client.all_of(f"{spec['group'].text}/{version}", spec["names"]["kind"].text)


def only_namespace(
    client: Client, objects: list[Resource], members: Collection[str], name: str | None
) -> list[Resource]:
    """If `name` is a member's namespace, leaves out all that members have elsewhere.

    It may also be one that only the cluster still has, of one of `members`. Raises UsageError if
    the input has members, and `name` is neither theirs nor in a manifest.
    """
    manifests = [item for item in objects if item.is_a("Namespace")]
    declared = {item.name for item in manifests if labels.member_of(item)}
    if name in declared:
        inside = [item for item in objects if namespace_of(item) == name]
        others = (item for item in objects if namespace_of(item) not in declared)
        return inside + [item for item in others if not labels.member_of(item)]
    if not (name and members) or any(item.name == name for item in manifests):
        return objects
    live = client.read(ownership.namespace_named(name))
    if live is None or labels.member_of(live) not in members:
        raise UsageError(
            f"{name} is no namespace of {format_list(sorted(members))} in this cluster"
        )
    return [live]


def _of_other_members(client: Client, objects: Sequence[Resource]) -> dict[str, str]:
    """Says, for each namespace of the input that another member has in the cluster, who has it."""

    def reason(item: Resource) -> str:
        with suppress(ApiError):  # The Namespace's own step reports it.
            if live := client.read(item):
                return _other_holder(live, item)
        return ""

    namespaces = [item for item in objects if item.is_a("Namespace") and labels.member_of(item)]
    reasons = parallel.map_ordered(reason, namespaces)
    return {item.name: text for item, text in zip(namespaces, reasons, strict=True)}


def _other_holder(live: Resource, item: Resource) -> str:
    """Says which other member has what a member's input names, if any."""
    member = labels.member_of(item)
    return claims.describe(live) if member and claims.holder_of(live) not in ("", member) else ""


def _reason_to_keep(live: Resource) -> str:
    if live.is_a("Namespace") and ownership.ownership_of(live) != "created":
        return "krmfn did not create it"
    return "" if ownership.was_applied(live) else "krmfn did not apply it"
