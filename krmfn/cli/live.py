"""`krmfn diff`, `apply` and `delete`."""

import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from krmfn.cli import console, inputs
from krmfn.cli.options import ClusterOptions, Output
from krmfn.core import rules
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
from krmfn.live.removal import Removal
from krmfn.live.targeting import Targeted, TargetOptions, targeted
from krmfn.repo import losses
from krmfn.report.model import Diff, Report

_MOST_LISTED = 30


class TargetFlags(NamedTuple):
    paths: Sequence[str] = ()
    filename: Sequence[str] = ()
    namespace: str | None = None
    allow_namespace: Sequence[str] = ()
    set: str | None = None
    trust_kcl: bool = False
    strict: bool = False
    offline: bool = False
    cluster: ClusterOptions = ClusterOptions()
    output: Output = Output()


class PlanFlags(NamedTuple):
    """All the options of `diff`."""

    target: TargetFlags = TargetFlags()
    create_namespace: bool = False
    adopt: bool = False
    prune: bool = False
    platform: str | None = None


class WriteFlags(NamedTuple):
    dry_run: bool = False
    wait: bool = False
    timeout: int = 300
    yes: bool = False


class ApplyFlags(NamedTuple):
    plan: PlanFlags = PlanFlags()
    write: WriteFlags = WriteFlags()
    force_conflicts: bool = False


class DeleteFlags(NamedTuple):
    target: TargetFlags = TargetFlags()
    write: WriteFlags = WriteFlags()


class _StepLog:
    """Prints each step at once in the text format, and all at the end in the other formats."""

    def __init__(self, client: Client, target: TargetFlags, dry_run: bool) -> None:
        self._client, self._target = client, target
        self._suffix = " (dry run)" if dry_run else ""
        self._steps: list[Step] = []
        self._pending_lines: list[str] = []
        console.note(printable(f"using {client.description}"))

    def add(self, step: Step) -> None:
        self._steps.append(step)
        line = f"{step.item.ref} {step.action}{self._suffix}"
        if console.is_text(self._target.output):
            console.write_report(self._target.output, Report(lines=[line]))
        else:
            self._pending_lines.append(line)

    def finish(self, findings: Sequence[Finding], failure: str = "") -> int:
        data = _data(self._client, self._steps)
        report = Report(deduplicate(findings), data, self._pending_lines, failure, bool(failure))
        return _print(self._target, report)


def apply(options: ApplyFlags) -> int:
    write, force = options.write, options.force_conflicts
    client, plan, findings = _make_plan(options.plan, force=force)
    log = _StepLog(client, options.plan.target, write.dry_run)
    if has_errors(findings):
        return log.finish(findings)
    steps = plan.steps
    _list_pruned_data(plan)
    if plan.data and not _confirm_data_loss(write):
        steps, kept = changes.keep_data(plan)
        findings += kept
    if write.dry_run:
        for step in steps:
            log.add(step)
        return log.finish(findings)
    findings += applying.apply(client, steps, log.add, force=force, seconds=write.timeout)
    if write.wait and not has_errors(findings):
        items = [step.item for step in plan.steps if step.action != "pruned"]
        findings += readiness.until(client, items, readiness.readiness, write.timeout)
    return log.finish(findings)


def diff(options: PlanFlags) -> int:
    """Shows a field or namespace that someone else owns as a difference, not as a conflict."""
    client, plan, findings = _make_plan(options._replace(adopt=True), force=True)
    findings = deduplicate(findings)
    if has_errors(findings):
        return _print(options.target, Report(findings, _data(client, ())))
    _list_pruned_data(plan)
    changed = changes.changed_objects(plan.steps)
    text = differences.text(changed)
    report = Report(
        findings,
        _data(client, plan.steps) | {"diff": text},
        summary=f"{pluralize(len(changed), 'object')} would change",
        has_failed=bool(changed),
        diffs=[Diff(text.removesuffix("\n"))] if text else (),
    )
    return _print(options.target, report)


def delete(options: DeleteFlags) -> int:
    """Does not validate the objects: what the Platform now rejects must still be removable."""
    write = options.write
    client, wanted, _ = _load(options.target)
    removal, log = Removal(client, wanted), _StepLog(client, options.target, write.dry_run)
    findings = console.apply_strict(removal.findings, options.target.strict)
    if has_errors(findings):
        return log.finish(findings)
    for line in _describe_losses(removal):
        console.note(printable(line))
    if write.dry_run:
        for step in removal.steps:
            log.add(step)
        return log.finish(findings)
    if removal.losses and not write.yes and not _confirm_removal(removal):
        console.note(failure := "nothing was deleted")
        return log.finish(findings, failure)
    findings += applying.remove(client, removal.steps, log.add)
    if write.wait and not has_errors(findings):
        items = [step.item for step in removal.steps if step.action == "deleted"]
        findings += readiness.until(client, items, readiness.absence, write.timeout)
    return log.finish(findings)


def _load(
    target: TargetFlags, validate_with: PlanFlags | None = None
) -> tuple[Client, Targeted, list[Finding]]:
    for flag, name in (("--namespace", target.namespace), ("--set", target.set)):
        if name is not None and (problem := names.dns_label(name)):
            raise UsageError(f'{flag} "{name}" {problem}')
    context = RunContext(
        "files",
        DiskTree(placeholders=True),
        inputs.settings(offline=target.offline, trust_kcl=target.trust_kcl),
        platform=inputs.platform(validate_with.platform) if validate_with else None,
    )
    paths = [*target.paths, *target.filename]
    loaded = inputs.deployment(paths, context, evaluates=validate_with is not None)
    if has_errors(findings := console.apply_strict(loaded.findings, target.strict)):
        raise InputError(*findings)
    client, scopes = inputs.cluster(target.cluster), KubeAPI(loaded.objects)
    kinds = {(item.api_version, item.kind): item for item in loaded.objects}
    served = {key: client.kind_of(item) for key, item in kinds.items()}

    def is_namespaced(item: Resource) -> bool:
        kind = served[item.api_version, item.kind]
        return kind.is_namespaced if kind else scopes.is_namespaced(item) is not False

    target_options = TargetOptions(
        client.namespace,
        target.namespace,
        target.allow_namespace,
        target.set,
        validate_with is not None and validate_with.create_namespace,
    )
    # The server validates the kinds that krmfn does not know.
    findings = [finding for finding in findings if finding.rule is not rules.UNKNOWN_KIND]
    return client, targeted(loaded.objects, target_options, is_namespaced), findings


def _make_plan(options: PlanFlags, *, force: bool) -> tuple[Client, Plan, list[Finding]]:
    client, wanted, findings = _load(options.target, options)
    plan = Plan(
        client, wanted, ApplyOptions(options.create_namespace, options.adopt, force, options.prune)
    )
    pruned = [step.item for step in plan.steps if step.action == "pruned"]
    findings += losses.by_pruning(findings, pruned)
    return client, plan, findings + console.apply_strict(plan.findings, options.target.strict)


def _print(target: TargetFlags, report: Report) -> int:
    return console.print_report(target.output, report, strict=target.strict)


def _data(client: Client, steps: Sequence[Step]) -> Data:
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
    return {"context": client.context, "server": client.server, "objects": objects}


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


def _confirm_removal(removal: Removal) -> bool:
    if not _can_ask():
        raise UsageError("nothing was deleted: there is no terminal to ask on; pass --yes")
    return _ask(f"Delete {format_list([holder.name for holder in removal.losses])} with all that?")


def _confirm_data_loss(write: WriteFlags) -> bool:
    return write.yes or (not write.dry_run and _can_ask() and _ask("Delete that data?"))


def _can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _ask(question: str) -> bool:
    print(f"{printable(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
