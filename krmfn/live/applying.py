"""Carries a plan out. Each step can be done twice, so a second run finishes an interrupted one."""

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
    """After a failure no later stage begins, so no workload starts without its guards."""

    def write(step: Step) -> None:
        if step.action != "unchanged":
            client.apply(step.item, ownership.MANAGER, force=force)

    leaving = [step for step in steps if step.action in ("pruned", "kept")]
    staying = (step for step in steps if step.action not in ("pruned", "kept"))
    for stage in order.in_stages(staying, _item_of):
        changed = [step.item for step in stage if step.action != "unchanged"]
        definitions = [item for item in changed if item.kind == "CustomResourceDefinition"]
        findings = _carried_out(stage, write, report) or readiness.until(
            client, definitions, lambda live: _unserved(client, live), seconds
        )
        if findings:
            return findings
    return remove(client, leaving, report)


def remove(client: Client, steps: Sequence[Step], report: Report) -> list[Finding]:
    """Workloads go before their guards, and a Namespace last."""

    def delete(step: Step) -> None:
        if step.live and step.action in ("pruned", "deleted"):
            client.delete(step.live)

    for stage in reversed(order.in_stages(steps, _item_of)):
        if findings := _carried_out(stage, delete, report):
            return findings
    return []


def _carried_out(steps: list[Step], work: Callable[[Step], None], report: Report) -> list[Finding]:
    def attempt(step: Step) -> Finding | None:
        try:
            work(step)
        except ApiError as error:
            return as_finding(step.item, error)
        return None

    findings = []
    for step, fault in zip(steps, parallel.each(attempt, steps), strict=True):
        if fault:
            findings.append(fault)
        else:
            report(step)
    return findings


def _item_of(step: Step) -> Resource:
    return step.item


def _unserved(client: Client, definition: Resource | None) -> str | None:
    """Discovery can lag behind the definition's own status."""
    if (lack := readiness.readiness(definition)) or definition is None:
        return lack
    spec = definition.at("spec")
    versions = (
        f"{spec['group'].text}/{one['name'].text}" for one in spec["versions"] if one["served"]
    )
    is_served = all(client.kind(version, spec["names"]["kind"].text) for version in versions)
    return None if is_served else "its kind is not served yet"
