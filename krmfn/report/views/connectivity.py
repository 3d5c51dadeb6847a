"""The reports of `krmfn reach`."""

from collections.abc import Sequence

from krmfn.analysis.connectivity import Connectivity
from krmfn.core.data import format_path
from krmfn.core.words import format_list
from krmfn.kube.network import samples
from krmfn.kube.network.overview import Group
from krmfn.kube.network.policy import EGRESS, INGRESS, Decision, Direction, Pod
from krmfn.report.model import Report
from krmfn.report.tables import table


def to_report(result: Connectivity) -> Report:
    """Reports one connection. The report fails if the connection is denied."""
    attempt, is_allowed = result.attempt, result.attempt.succeeds
    ports = result.open_ports if is_allowed else [result.query.text or "any port"]
    where = "every port" if ports == ["all"] else ", ".join(ports)
    answer = f"{result.source} {'can' if is_allowed else 'cannot'} reach {result.target} on {where}"
    reasons = {
        "egress": _explain(attempt.egress, EGRESS),
        "ingress": _explain(attempt.ingress, INGRESS),
    }
    rows = list(reasons.items())
    for name, end in ((result.source, attempt.source), (result.target, attempt.target)):
        if is_allowed and "/" not in name and isinstance(end, Pod) and end.labels:
            labels = ",".join(
                key if value == samples.OTHER else f"{key}={value}"
                for key, value in end.labels.items()
            )
            rows.append(("only", f"for some pods in {name}, such as those with {labels}"))
    data = {"allowed": is_allowed, "ports": result.open_ports, **reasons}
    lines = [answer, *table(rows, "  ")]
    return Report(result.findings, data, lines, summary=answer, has_failed=not is_allowed)


def overview_to_report(groups: Sequence[Group]) -> Report:
    """Reports which namespaces can connect to which."""
    rows = [["to", "from", "ports"]]
    for group in groups:
        sources = [(format_list(way.sources), ", ".join(way.ports)) for way in group.ways_in]
        for index, source in enumerate(sources or [("nobody", "")]):
            rows.append(["" if index else format_list(group.namespaces), *source])
    data = [
        {
            "namespaces": group.namespaces,
            "from": [{"sources": way.sources, "ports": way.ports} for way in group.ways_in],
        }
        for group in groups
    ]
    return Report(data={"groups": data}, lines=table(rows))


def _explain(decision: Decision, direction: Direction) -> str:
    if decision.rule:
        field = decision.rule.field
        place = field.resource.place(*field.path)
        return f"allowed by {field.resource.ref}, {format_path(field.path)} ({place})"
    if not decision.isolating:
        return f"allowed: no NetworkPolicy restricts {direction.rules}"
    policies = ", ".join(
        f"{policy.resource.ref} ({policy.resource.place('spec', direction.rules)})"
        for policy in decision.isolating
    )
    return f"denied by {policies}: no {direction.rules} rule matches"
