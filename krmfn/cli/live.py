"""`krmfn diff`, `apply` and `delete`."""

import sys
from collections.abc import Iterator, Sequence

from krmfn.cli import clusters, console, inputs
from krmfn.cli.destination import Destination, DestinationOptions
from krmfn.cli.options import ModelOptions, ReportOptions
from krmfn.core import progress, rules
from krmfn.core.data import Data
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding, deduplicate, has_errors
from krmfn.core.text import printable
from krmfn.core.words import format_list, pluralize
from krmfn.files.tree import DiskTree
from krmfn.functions.context import RunContext
from krmfn.kube import diff as differences
from krmfn.kube import names
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.live import applying, changes, inventory, readiness
from krmfn.live.client import Client
from krmfn.live.plan import ApplyOptions, Plan, Step
from krmfn.live.removal import Removal, only_namespace
from krmfn.live.targeting import TargetedObjects, TargetOptions, assign_namespaces
from krmfn.repo import losses
from krmfn.repo.desired_state import DesiredState
from krmfn.report.model import Diff, Report

_MOST_LISTED = 30


class TargetFlags(ReportOptions, DestinationOptions):
    paths: Sequence[str] = ()
    filename: Sequence[str] = ()
    namespace: str | None = None
    allow_namespace: Sequence[str] = ()
    set: str | None = None
    trust_kcl: bool = False
    platform: str | None = None


class PlanFlags(TargetFlags, ModelOptions):
    """The options of `diff`."""

    create_namespace: bool = False
    adopt: bool = False
    prune: bool = False


class WriteFlags(TargetFlags):
    """The options of `delete`."""

    dry_run: bool = False
    wait: bool = False
    timeout: int = 300
    yes: bool = False


class ApplyFlags(PlanFlags, WriteFlags):
    force_conflicts: bool = False


class _StepLog:
    """Prints each step at once in the text format, and all at the end in the other formats."""

    def __init__(self, destination: Destination, options: WriteFlags) -> None:
        self._destination, self._options = destination, options
        self._steps: list[Step] = []
        self._pending_lines: list[str] = []
        console.note(printable(f"using {destination.description}"))

    def add(self, step: Step) -> None:
        self._steps.append(step)
        line = f"{step.item.ref} {step.action}{' (dry run)' if self._options.dry_run else ''}"
        if console.is_text(self._options):
            console.write_report(self._options, Report(lines=[line]))
        else:
            self._pending_lines.append(line)

    def finish(self, findings: Sequence[Finding], failure: str = "") -> int:
        data = _data(self._destination, self._steps)
        report = Report(deduplicate(findings), data, self._pending_lines, failure, bool(failure))
        return _print(self._options, report)


def apply(options: ApplyFlags) -> int:
    force = options.force_conflicts
    destination = Destination(options)
    plan, findings = _make_plan(options, destination, adopt=options.adopt, force=force)
    client, log = destination.client, _StepLog(destination, options)
    if has_errors(findings):
        return log.finish(findings)
    steps = plan.steps
    _list_pruned_data(plan)
    may_ask = not options.dry_run and _can_ask()
    if plan.data and not (options.yes or (may_ask and _ask("Delete that data?"))):
        steps, kept = changes.keep_data(plan)
        findings += kept
    if options.dry_run:
        for step in steps:
            log.add(step)
        return log.finish(findings)
    findings += applying.apply(client, steps, log.add, force=force, seconds=options.timeout)
    if options.wait and not has_errors(findings):
        items = [step.item for step in plan.steps if step.action != "pruned"]
        findings += readiness.wait_for(client, items, readiness.why_not_ready, options.timeout)
    return log.finish(findings)


def diff(options: PlanFlags) -> int:
    """Shows a field or namespace that someone else owns as a difference, not as a conflict."""
    destination = Destination(options)
    plan, findings = _make_plan(options, destination, adopt=True, force=True)
    findings = deduplicate(findings)
    if has_errors(findings):
        return _print(options, Report(findings, _data(destination, ())))
    _list_pruned_data(plan)
    changed = changes.changed_objects(plan.steps)
    text = differences.text(changed)
    data = _data(destination, plan.steps) | {"diff": text}
    summary = f"{pluralize(len(changed), 'object')} would change"
    diffs = [Diff(lambda: text.removesuffix("\n"))] if text else []
    report = Report(findings, data, summary=summary, has_failed=bool(changed), diffs=diffs)
    return _print(options, report)


def delete(options: WriteFlags) -> int:
    """Does not validate the objects: what the Platform now rejects must still be removable."""
    destination = Destination(options)
    loaded, client = _load(options, destination), destination.client
    objects = only_namespace(client, loaded.objects, loaded.members, options.namespace)
    wanted = _targeted(options, client, loaded._replace(objects=objects))
    removal = Removal(client, wanted, {item.namespace for item in loaded.objects})
    log = _StepLog(destination, options)
    findings = console.apply_strict(removal.findings, options.strict)
    if has_errors(findings):
        return log.finish(findings)
    for line in _describe_losses(removal):
        console.note(printable(line))
    if options.dry_run:
        for step in removal.steps:
            log.add(step)
        return log.finish(findings)
    if removal.losses and not options.yes:
        if not _can_ask():
            raise UsageError("nothing was deleted: there is no terminal to ask on; pass --yes")
        holders = format_list([holder.name for holder in removal.losses])
        if not _ask(f"Delete {holders} with all that?"):
            console.note(failure := "nothing was deleted")
            return log.finish(findings, failure)
    findings += applying.remove(client, removal.steps, log.add)
    if options.wait and not has_errors(findings):
        items = [step.item for step in removal.steps if step.action == "deleted"]
        findings += readiness.wait_for(client, items, readiness.why_not_deleted, options.timeout)
    return log.finish(findings)


def _load(options: TargetFlags, destination: Destination) -> DesiredState:
    """Returns what the input has for the destination."""
    for flag, name in (("--namespace", options.namespace), ("--set", options.set)):
        if name is not None and (problem := names.dns_label(name)):
            raise UsageError(f'{flag} "{name}" {problem}')
    settings = inputs.settings(offline=options.offline, trust_kcl=options.trust_kcl)
    platform = inputs.platform(options.platform)
    context = RunContext("files", DiskTree(placeholders=True), settings, platform=platform)
    if isinstance(options, PlanFlags):
        context = context._replace(cluster=clusters.given(options))
    paths = [*options.paths, *options.filename]
    loaded = destination.desired_state(paths, context, evaluates=isinstance(options, PlanFlags))
    if has_errors(findings := console.apply_strict(loaded.findings, options.strict)):
        raise InputError(*findings)
    # The server validates the kinds that krmfn does not know.
    return loaded._replace(findings=[one for one in findings if one.rule is not rules.UNKNOWN_KIND])


def _targeted(options: TargetFlags, client: Client, loaded: DesiredState) -> TargetedObjects:
    scopes = KubeAPI(loaded.objects)
    kinds = {(item.api_version, item.kind): item for item in loaded.objects}
    served = {key: client.kind_of(item) for key, item in kinds.items()}

    def is_namespaced(item: Resource) -> bool:
        kind = served[item.api_version, item.kind]
        return kind.is_namespaced if kind else scopes.is_namespaced(item) is not False

    creates = isinstance(options, PlanFlags) and options.create_namespace
    target = TargetOptions(
        client.namespace, options.namespace, options.allow_namespace, options.set, creates
    )
    return assign_namespaces(loaded.objects, target, is_namespaced)._replace(members=loaded.members)


def _make_plan(
    options: PlanFlags, destination: Destination, adopt: bool, force: bool
) -> tuple[Plan, list[Finding]]:
    loaded, client = _load(options, destination), destination.client
    wanted, findings = _targeted(options, client, loaded), loaded.findings
    plan = Plan(client, wanted, ApplyOptions(options.create_namespace, adopt, force, options.prune))
    pruned = [step.item for step in plan.steps if step.action == "pruned"]
    # The Platform has weighed a member's warnings already.
    weighed = {(finding.rule, finding.resource, finding.field) for finding in findings}
    further = [
        finding
        for finding in plan.findings
        if finding.severity == "error"
        or (finding.rule, finding.resource, finding.field) not in weighed
    ]
    findings += losses.by_pruning(findings, pruned)
    return plan, findings + console.apply_strict(further, options.strict)


def _print(options: ReportOptions, report: Report) -> int:
    return console.print_report(options, report, strict=options.strict)


def _data(destination: Destination, steps: Sequence[Step]) -> Data:
    objects = [
        {
            "apiVersion": step.item.api_version,
            "kind": step.item.kind,
            "namespace": step.item.namespace or None,
            "name": step.item.name,
            "action": step.action,
        }
        for step in steps
    ]
    client, cluster = destination.client, destination.name or None
    return {
        "context": client.context,
        "server": client.server,
        "cluster": cluster,
        "objects": objects,
    }


def _describe_losses(removal: Removal) -> Iterator[str]:
    for holder, items in removal.losses.items():
        yield f"{holder.ref} would be deleted, with {inventory.summary(items) or 'nothing in it'}"
        yield from (f"  {item.ref}" for item in items[:_MOST_LISTED])
        if len(items) > _MOST_LISTED:
            yield f"  and {len(items) - _MOST_LISTED} more"
    if removal.elsewhere:
        yield "So would these objects, which were applied with it elsewhere:"
        yield from (f"  {item.ref}" for item in removal.elsewhere)
    if removal.losses and removal.unseen:
        yield f"It may hold more: you may not list {format_list(sorted(removal.unseen))}."


def _list_pruned_data(plan: Plan) -> None:
    for item, lost in plan.data.items():
        console.note(printable(f"pruning {item.ref} deletes {lost}"))


def _can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _ask(question: str) -> bool:
    with progress.paused():
        print(f"{printable(question)} [y/N] ", end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip().lower() in ("y", "yes")
