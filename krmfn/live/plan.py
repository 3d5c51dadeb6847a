"""What applying would do to each object, found by dry runs. Nothing is written."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from krmfn.core import parallel, rules
from krmfn.core.findings import Finding, refused, strictly
from krmfn.kube import order
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.namespaces import home_of
from krmfn.kube.resource import Resource
from krmfn.live import ownership
from krmfn.live.application import Application
from krmfn.live.client import Client
from krmfn.live.connection import ApiError
from krmfn.live.pruning import Pruning
from krmfn.live.refusals import as_finding
from krmfn.live.targeting import Targeted

Action = Literal["created", "configured", "unchanged", "pruned", "deleted", "absent", "kept"]


class Step(NamedTuple):
    action: Action
    item: Resource
    live: Resource | None = None
    result: Resource | None = None  # What the server would store, if it could be asked.
    refusal: ApiError | None = None


class ApplyOptions(NamedTuple):
    """What the flags allow."""

    create_namespace: bool = False
    adopt: bool = False
    force: bool = False
    prune: bool = False


class Plan:
    """`data` says, for each pruned object that holds some, what would be lost."""

    def __init__(self, client: Client, wanted: Targeted, leave: ApplyOptions) -> None:
        self._client, self._leave = client, leave
        self._definitions = KubeAPI(wanted.objects)
        self.findings = [*wanted.findings, *strictly(objects.duplicates(wanted.objects))]
        self.data: dict[Resource, str] = {}
        items = sorted(self._with_namespaces(wanted), key=order.stage)
        found = list(parallel.each(self._looked_up, items))
        self._application = Application({step.item: step.live for step in found}, wanted)
        self.steps = list(parallel.each(self._tried, found))
        # By namespace: the stage of a changed prerequisite.
        self._first_change: dict[str, int] = {}
        for item in (step.item for step in self.steps if step.action != "unchanged"):
            if item.kind in order.PREREQUISITES:
                home = home_of(item)
                self._first_change.setdefault(home, order.stage(item))
        self.findings += (found for step in self.steps for found in self._faults(step))
        if leave.prune and not refused(self.findings):
            pruning = Pruning(client, items, self._application)
            self.steps += (Step("pruned", live, live) for live in pruning.objects)
            self.findings += pruning.findings
            self.data = pruning.data

    def _with_namespaces(self, wanted: Targeted) -> list[Resource]:
        """Each Namespace says whether krmfn created it. No other is made unless asked for."""
        items, target = list(wanted.objects), wanted.namespace
        declared = {item.name for item in items if item.is_a("Namespace")}
        if self._leave.create_namespace and target and target not in declared:
            items.insert(0, ownership.in_set(ownership.namespace_named(target), target))
            declared.add(target)
        first_in = {item.namespace: item for item in reversed(items) if item.namespace}
        manifests = [item for item in items if item.is_a("Namespace")]
        names = sorted(declared | first_in.keys())
        live = dict(zip(names, parallel.each(self._namespace, names), strict=True))
        for name in (name for name in names if name not in declared and live[name] is None):
            fix = "" if name == target else "add a Namespace manifest for it, or create it first"
            field = first_in[name].at("metadata", "namespace")
            self.findings.append(
                field.breaks(rules.NAMESPACE_MISSING, f"there is no namespace {name}", fix)
            )
        claimed = {item: self._claimed(item, live[item.name]) for item in manifests}
        return [claimed.get(item, item) for item in items]

    def _namespace(self, name: str) -> Resource | None:
        """A user who may not read it is left to the dry run."""
        try:
            return self._client.read(ownership.namespace_named(name))
        except ApiError:
            return ownership.namespace_named(name)

    def _claimed(self, item: Resource, live: Resource | None) -> Resource:
        claim = "created" if live is None else ownership.claim_on(live)
        if live and not (claim or self._leave.adopt) and live.at("metadata", "uid"):
            message = f"the namespace {item.name} exists, and krmfn did not create it"
            self.findings.append(
                item.at("metadata", "name").breaks(rules.NAMESPACE_NOT_OWNED, message)
            )
        if live and ownership.is_terminating(live):
            message, fix = f"the namespace {item.name} is being deleted", "wait until it is gone"
            self.findings.append(
                item.at("metadata", "name").breaks(rules.SERVER_REFUSED, message, fix)
            )
        if live and not item.spot and claim:
            # --create-namespace must not strip what an earlier manifest put on it.
            kept = {key: live.at("metadata", key).mapping for key in ("labels", "annotations")}
            return Resource({**item.data, "metadata": {"name": item.name, **kept}})
        return ownership.claimed(item, claim or "adopted")

    def _looked_up(self, item: Resource) -> Step:
        if not (item.name and item.kind):
            return Step("created", item, refusal=ApiError(422, "an object needs a kind and a name"))
        try:
            return Step("created", item, self._client.read(item))
        except ApiError as error:
            return Step("created", item, refusal=error)

    def _tried(self, step: Step) -> Step:
        live = step.live
        item = self._application.recorded(step.item, live, is_whole=self._leave.prune)
        if step.refusal:
            return step._replace(item=item)
        try:
            result = self._client.apply(
                item, ownership.MANAGER, force=self._leave.force, dry_run=True
            )
        except ApiError as error:
            return Step("configured" if live else "created", item, live, refusal=error)
        if live is None:
            return Step("created", item, None, result)
        is_same = ownership.substance(live) == ownership.substance(result)
        is_same &= ownership.was_applied(live)
        return Step("unchanged" if is_same else "configured", item, live, result)

    def _faults(self, step: Step) -> Iterator[Finding]:
        """The server has the last word. Where it cannot be asked yet, our own checks stand in."""
        offline = objects.check(step.item, self._definitions)
        if step.refusal is None:
            unjudged = rules.UNKNOWN_KIND
            yield from (
                one for one in offline if one.severity != "error" and one.rule is not unjudged
            )
        elif self._is_early(step.item, step.refusal) or (
            refused(offline) and step.refusal.status != 403
        ):
            yield from offline
        elif str(step.refusal) != f'namespaces "{step.item.namespace}" not found':  # Said already.
            yield as_finding(step.item, step.refusal)

    def _is_early(self, item: Resource, refusal: ApiError) -> bool:
        """Whether what this run applies first may change the answer."""
        if "does not serve" in str(refusal):
            return self._definitions.defines(item)
        if refusal.is_about_rights or refusal.status not in (403, 404):
            return False
        stage = order.stage(item)
        return any(self._first_change.get(home, stage) < stage for home in (item.namespace, ""))
