"""What applying would do to each object, according to server-side dry runs."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from krmfn.core import parallel, rules
from krmfn.core.findings import Finding, has_errors, warnings_as_errors
from krmfn.kube import order
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks import objects
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Resource
from krmfn.live import claims, ownership
from krmfn.live.application import Application
from krmfn.live.client import Client
from krmfn.live.connection import ApiError, KindNotServedError
from krmfn.live.pruning import Pruning
from krmfn.live.refusals import as_finding
from krmfn.live.targeting import TargetedObjects
from krmfn.tenancy import labels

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
    """The steps and findings of an apply. `data` describes the data that pruning would delete."""

    def __init__(self, client: Client, wanted: TargetedObjects, options: ApplyOptions) -> None:
        self._client, self._options = client, options
        self._definitions = KubeAPI(wanted.objects)
        self.findings = [*wanted.findings, *warnings_as_errors(objects.duplicates(wanted.objects))]
        self.data: dict[Resource, str] = {}
        items = sorted(self._with_namespaces(wanted), key=order.stage)
        looked_up = list(parallel.map_ordered(self._look_up, items))
        self._application = Application({step.item: step.live for step in looked_up}, wanted)
        self.steps = list(parallel.map_ordered(self._dry_run, looked_up))
        self.findings += () if options.adopt else _takeovers(looked_up)
        # For each namespace, the earliest stage in which a prerequisite changes.
        self._first_change: dict[str, int] = {}
        for item in (step.item for step in self.steps if step.action != "unchanged"):
            if item.kind in order.PREREQUISITES:
                self._first_change.setdefault(namespace_of(item), order.stage(item))
        self.findings += (finding for step in self.steps for finding in self._check(step))
        if options.prune and not has_errors(self.findings):
            pruning = Pruning(client, items, self._application)
            self.steps += (Step("pruned", live, live) for live in pruning.objects)
            self.findings += pruning.findings
            self.data = pruning.data

    def _with_namespaces(self, wanted: TargetedObjects) -> list[Resource]:
        """Annotates each Namespace with its ownership, and adds one for --create-namespace."""
        items, target = list(wanted.objects), wanted.namespace
        declared = {item.name for item in items if item.is_a("Namespace")}
        if self._options.create_namespace and target and target not in declared:
            items.insert(0, ownership.with_set_label(ownership.namespace_named(target), target))
            declared.add(target)
        first_in = {item.namespace: item for item in reversed(items) if item.namespace}
        manifests = [item for item in items if item.is_a("Namespace")]
        names = sorted(declared | first_in.keys())
        live = dict(zip(names, parallel.map_ordered(self._read_namespace, names), strict=True))
        for name in (name for name in names if name not in declared and live[name] is None):
            fix = "" if name == target else "add a Namespace manifest for it, or create it first"
            field = first_in[name].at("metadata", "namespace")
            message = f"there is no namespace {name}"
            self.findings.append(field.breaks(rules.NAMESPACE_MISSING, message, fix))
        claimed = {item: self._claim(item, live[item.name]) for item in manifests}
        return [claimed.get(item, item) for item in items]

    def _read_namespace(self, name: str) -> Resource | None:
        """Assumes that a namespace exists if the user may not read it. The dry run will tell."""
        try:
            return self._client.read(ownership.namespace_named(name))
        except ApiError:
            return ownership.namespace_named(name)

    def _claim(self, item: Resource, live: Resource | None) -> Resource:
        if live is None:
            return ownership.with_ownership(item, "created")
        claim, field = ownership.ownership_of(live), item.at("metadata", "name")
        if not (claim or self._options.adopt) and live.at("metadata", "uid"):
            message = f"the namespace {item.name} exists, and krmfn did not create it"
            self.findings.append(field.breaks(rules.NAMESPACE_NOT_OWNED, message))
        if ownership.is_terminating(live):
            message, fix = f"the namespace {item.name} is being deleted", "wait until it is gone"
            self.findings.append(field.breaks(rules.SERVER_REFUSED, message, fix))
        if claim and not item.spot:
            # --create-namespace must not strip what an earlier manifest put on it.
            kept = {key: live.at("metadata", key).mapping for key in ("labels", "annotations")}
            return Resource({**item.data, "metadata": {"name": item.name, **kept}})
        return ownership.with_ownership(item, claim or "adopted")

    def _look_up(self, item: Resource) -> Step:
        if not (item.name and item.kind):
            return Step("created", item, refusal=ApiError(422, "an object needs a kind and a name"))
        try:
            return Step("created", item, self._client.read(item))
        except ApiError as error:
            return Step("created", item, refusal=error)

    def _dry_run(self, step: Step) -> Step:
        live, force = step.live, self._options.force
        item = self._application.with_id(step.item, live, is_whole=self._options.prune)
        if step.refusal:
            return step._replace(item=item)
        try:
            result = self._client.apply(item, ownership.MANAGER, force=force, dry_run=True)
        except ApiError as error:
            return Step("configured" if live else "created", item, live, refusal=error)
        if live is None:
            return Step("created", item, None, result)
        is_same = ownership.without_server_fields(live) == ownership.without_server_fields(result)
        is_same &= ownership.was_applied(live)
        return Step("unchanged" if is_same else "configured", item, live, result)

    def _check(self, step: Step) -> Iterator[Finding]:
        """The dry run decides. Where it cannot run yet, the offline checks take its place."""
        offline = objects.check(step.item, self._definitions)
        if step.refusal is None:
            for finding in offline:
                if finding.severity != "error" and finding.rule is not rules.UNKNOWN_KIND:
                    yield finding
        elif self._depends_on_earlier_stage(step.item, step.refusal) or (
            has_errors(offline) and step.refusal.status != 403
        ):
            yield from offline
        elif str(step.refusal) != f'namespaces "{step.item.namespace}" not found':
            # A missing namespace has its own finding.
            yield as_finding(step.item, step.refusal)

    def _depends_on_earlier_stage(self, item: Resource, refusal: ApiError) -> bool:
        """Whether an object that this run applies earlier may change the server's answer."""
        if isinstance(refusal, KindNotServedError):
            return self._definitions.defines(item)
        if refusal.is_rbac_denial or refusal.status not in (403, 404):
            return False
        stage = order.stage(item)
        return any(self._first_change.get(scope, stage) < stage for scope in (item.namespace, ""))


def _takeovers(steps: Sequence[Step]) -> Iterator[Finding]:
    """Reports what a member would take from someone else. The server sees one manager for all."""
    members = {item.name: labels.member_of(item) for _, item, *_ in steps if item.is_a("Namespace")}
    for _, item, live, *_ in steps:
        member, field = labels.member_of(item), item.at("metadata", "name")
        if not (live and member) or (holder := claims.holder_of(live)) == member:
            continue
        if item.is_a("Namespace") and holder:
            yield field.breaks(rules.NAMESPACE_NOT_OWNED, claims.describe(live))
        elif members.get(namespace_of(item)) != member:
            yield field.breaks(rules.OBJECT_NOT_OWNED, claims.describe(live))
