"""`krmfn diff`, `apply` and `delete`."""

import sys
from collections.abc import Iterator, Sequence

from krmfn.cli import inputs, report
from krmfn.cli.options import Options
from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding, distinct, refused
from krmfn.core.words import listed
from krmfn.kube import diff as differences
from krmfn.kube import names
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.live import applying, inventory, ownership, readiness
from krmfn.live.client import Client
from krmfn.live.plan import ApplyOptions, Plan, Step
from krmfn.live.removal import Removal
from krmfn.live.targeting import Targeted, TargetOptions, targeted
from krmfn.repo import losses
from krmfn.tenancy.context import Reach
from krmfn.yaml import reader

_MOST_LISTED = 30


class _Log:
    """A line for each object as soon as it is done, or at the end one JSON object."""

    def __init__(self, options: Options, client: Client) -> None:
        self._options = options
        self._steps: list[Step] = []
        self._cluster = {"context": client.context, "server": client.server}
        if options.command != "diff":
            report.note(report.printable(f"using {client.description}"))

    def add(self, step: Step) -> None:
        self._steps.append(step)
        if self._options.format != "json" and self._options.command != "diff":
            line = f"{step.item.ref} {step.action}" + " (dry run)" * self._options.dry_run
            report.out(report.as_text([report.printable(line)]))

    def close(self, findings: Sequence[Finding], lines: Sequence[str] = (), **more: str) -> int:
        objects = [
            {
                "apiVersion": step.item.api_version,
                "kind": step.item.kind,
                "namespace": step.item.namespace or None,
                "name": step.item.name,
                "action": step.action,
            }
            for step in self._steps
        ]
        data = {**self._cluster, "objects": objects, **more}
        return report.conclude(self._options, distinct(findings), data, lines)


def apply(options: Options) -> int:
    client, plan, findings = _planned(options, force=options.force_conflicts)
    log = _Log(options, client)
    if refused(findings):
        return log.close(findings)
    steps = plan.steps
    if plan.data and not _may_lose_data(plan, options):
        steps = [step._replace(action="kept") if step.item in plan.data else step for step in steps]
        findings += _kept_for_data(plan)
    if options.dry_run:
        for step in steps:
            log.add(step)
        return log.close(findings)
    force, seconds = options.force_conflicts, options.timeout
    findings += applying.apply(client, steps, log.add, force=force, seconds=seconds)
    if options.wait and not refused(findings):
        items = [step.item for step in plan.steps if step.action != "pruned"]
        findings += readiness.until(client, items, readiness.readiness, seconds)
    return log.close(findings)


def diff(options: Options) -> int:
    """A field that someone else has changed is a difference, and no conflict."""
    client, plan, findings = _planned(options, force=True)
    log = _Log(options, client)
    if refused(findings):
        return log.close(findings)
    _list_data(plan)
    pairs = []
    for step in plan.steps:
        log.add(step)
        after = None if step.action == "pruned" else step.result or step.item
        pairs.append((_comparable(step.live), _comparable(after)))
    changed = [(old, new) for old, new in pairs if not (old and new and old.data == new.data)]
    text = differences.text(changed)
    roles = {"+": "added", "-": "removed", "@": "place"}
    lines = [
        report.painted(line, roles[line[0]], sys.stdout) if line[:1] in roles else line
        for line in map(report.printable, text.splitlines())
    ]
    return log.close(findings, lines, diff=text) or int(bool(changed))


def delete(options: Options) -> int:
    client, wanted, _ = _wanted(options)
    removal, log = Removal(client, wanted), _Log(options, client)
    findings = report.weighed(options, removal.findings)
    if refused(findings):
        return log.close(findings)
    for line in _losses(removal):
        report.note(report.printable(line))
    if options.dry_run:
        for step in removal.steps:
            log.add(step)
        return log.close(findings)
    if removal.losses and not options.yes and not _agrees(removal):
        report.note("nothing was deleted")
        log.close(findings)
        return 1
    findings += applying.remove(client, removal.steps, log.add)
    if options.wait and not refused(findings):
        items = [step.item for step in removal.steps if step.action == "deleted"]
        findings += readiness.until(client, items, readiness.absence, options.timeout)
    return log.close(findings)


def _wanted(options: Options) -> tuple[Client, Targeted, list[Finding]]:
    for flag, name in (("--namespace", options.namespace), ("--set", options.set)):
        if name is not None and (fault := names.dns_label(name)):
            raise UsageError(f'{flag} "{name}" {fault}')
    reader.takes_placeholders.set(True)
    is_judged = options.command != "delete"  # What is refused today must still be removable.
    found = inputs.deployable(
        options, Reach("files", platform=inputs.platform(options)) if is_judged else None
    )
    if refused(findings := report.weighed(options, found.findings)):
        raise InputError(*findings)
    client, scopes = inputs.cluster(options), KubeAPI(found.objects)
    kinds = {(item.api_version, item.kind): item for item in found.objects}
    served = {key: client.kind_of(item) for key, item in kinds.items()}

    def is_namespaced(item: Resource) -> bool:
        kind = served[item.api_version, item.kind]
        return kind.is_namespaced if kind else scopes.is_namespaced(item) is not False

    wishes = TargetOptions(
        client.namespace,
        options.namespace,
        options.allow_namespace,
        options.set,
        options.create_namespace,
    )
    # The server judges the kinds that krmfn cannot.
    findings = [one for one in findings if one.rule is not rules.UNKNOWN_KIND]
    return client, targeted(found.objects, wishes, is_namespaced), findings


def _planned(options: Options, *, force: bool) -> tuple[Client, Plan, list[Finding]]:
    client, wanted, findings = _wanted(options)
    plan = Plan(
        client,
        wanted,
        ApplyOptions(
            options.create_namespace,
            options.adopt or options.command == "diff",
            force,
            options.prune,
        ),
    )
    findings += losses.by_pruning(
        findings, [step.item for step in plan.steps if step.action == "pruned"]
    )
    return client, plan, findings + report.weighed(options, plan.findings)


def _comparable(item: Resource | None) -> Resource | None:
    """Without krmfn's own bookkeeping, so that what another tool deployed can be compared too."""
    return item and Resource(ownership.unmarked(ownership.substance(item)))


def _losses(removal: Removal) -> Iterator[str]:
    for holder, items in removal.losses.items():
        yield f"{holder.ref} would go, with {inventory.summary(items) or 'nothing in it'}"
        yield from (f"  {item.ref}" for item in items[:_MOST_LISTED])
        yield from [f"  and {len(items) - _MOST_LISTED} more"] * (len(items) > _MOST_LISTED)
    if removal.elsewhere:
        yield "So would what was applied with it elsewhere:"
        yield from (f"  {item.ref}" for item in removal.elsewhere)
    if removal.losses and removal.unseen:
        yield f"It may hold more, for you may not list {listed(sorted(removal.unseen))}."


def _agrees(removal: Removal) -> bool:
    if not _can_ask():
        raise UsageError("nothing was deleted, for there is no terminal to ask on; pass --yes")
    return _confirms(f"Delete {listed([holder.name for holder in removal.losses])} with all that?")


def _list_data(plan: Plan) -> None:
    for live, lost in plan.data.items():
        report.note(report.printable(f"pruning {live.ref} deletes {lost}"))


def _may_lose_data(plan: Plan, options: Options) -> bool:
    _list_data(plan)
    return options.yes or (not options.dry_run and _can_ask() and _confirms("Delete that data?"))


def _kept_for_data(plan: Plan) -> Iterator[Finding]:
    for live in plan.data:
        message = f"{live.ref} is not in the input, and is not pruned: it holds data"
        yield live.at().breaks(rules.NOT_DELETED, message, "if the data may go, pass --yes")


def _can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _confirms(question: str) -> bool:
    print(f"{report.printable(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
