"""Executes a plan. Each step is idempotent, so a second run finishes an interrupted one."""

from collections.abc import Callable, Sequence

from krmfn.core import parallel
from krmfn.core.findings import Finding
from krmfn.kube import order
from krmfn.kube.resource import Resource
from krmfn.live import ownership, readiness
from krmfn.live.client import Client
from krmfn.live.connection import ApiError
from krmfn.live.plan import Step
from krmfn.live.refusals import as_finding

Report = Callable[[Step], None]


def apply(
    client: Client, steps: Sequence[Step], report: Report, *, force: bool, seconds: int
) -> list[Finding]:
    """Applies stage by stage and stops after a failure, so no workload starts without guards."""

    def write(step: Step) -> None:
        if step.action != "unchanged":
            client.apply(step.item, ownership.MANAGER, force=force)

    removed = [step for step in steps if step.action in ("pruned", "kept")]
    applied = (step for step in steps if step.action not in ("pruned", "kept"))
    for stage in order.in_stages(applied, lambda step: step.item):
        changed = [step.item for step in stage if step.action != "unchanged"]
        definitions = [item for item in changed if item.kind == "CustomResourceDefinition"]
        findings = _run_stage(stage, write, report) or readiness.wait_for(
            client, definitions, lambda live: _why_not_served(client, live), seconds
        )
        if findings:
            return findings
    return remove(client, removed, report)


def remove(client: Client, steps: Sequence[Step], report: Report) -> list[Finding]:
    """Deletes in reverse stage order: workloads, then their guards, then the Namespace."""

    def delete(step: Step) -> None:
        if step.live and step.action in ("pruned", "deleted"):
            client.delete(step.live)

    for stage in reversed(order.in_stages(steps, lambda step: step.item)):
        if findings := _run_stage(stage, delete, report):
            return findings
    return []


def _run_stage(steps: list[Step], work: Callable[[Step], None], report: Report) -> list[Finding]:
    def attempt(step: Step) -> Finding | None:
        try:
            work(step)
        except ApiError as error:
            return as_finding(step.item, error)
        return None

    findings = []
    for step, finding in zip(steps, parallel.map_ordered(attempt, steps), strict=True):
        if finding:
            findings.append(finding)
        else:
            report(step)
    return findings


def _why_not_served(client: Client, definition: Resource | None) -> str | None:
    """Discovery can lag behind the CRD's status."""
    if (reason := readiness.why_not_ready(definition)) or definition is None:
        return reason
    spec = definition.at("spec")
    group, kind = spec["group"].text, spec["names"]["kind"].text
    versions = (entry["name"].text for entry in spec["versions"] if entry["served"])
    is_served = all(client.kind(f"{group}/{version}", kind) for version in versions)
    return None if is_served else "its kind is not served yet"
