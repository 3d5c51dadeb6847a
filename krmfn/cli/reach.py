"""`krmfn reach`."""

import re
from collections.abc import Sequence

from krmfn.analysis import connectivity
from krmfn.analysis.connectivity import Connectivity, PortQuery
from krmfn.cli import console, inputs
from krmfn.cli.options import ReportOptions
from krmfn.core.data import format_path
from krmfn.core.errors import UsageError
from krmfn.core.words import format_list
from krmfn.files.tree import DiskTree
from krmfn.functions.context import RunContext
from krmfn.kube import names
from krmfn.kube.network import samples
from krmfn.kube.network.overview import Group, overview
from krmfn.kube.network.policy import EGRESS, INGRESS, PROTOCOLS, Decision, Direction, Pod
from krmfn.repo.desired_state import load_desired_state, of_units
from krmfn.report.model import Report
from krmfn.report.tables import table


class ConnectivityOptions(ReportOptions):
    ends: Sequence[str] = ()
    port: str | None = None
    dir: str = "."


def run(options: ConnectivityOptions) -> int:
    if len(options.ends) not in (0, 2) or (options.port and not options.ends):
        raise UsageError("give both FROM and TO, or neither for an overview of all ports")
    context = RunContext("files", DiskTree(), inputs.settings(offline=options.offline))
    loaded = of_units([options.dir], context)
    objects = (loaded or load_desired_state([options.dir], (), context, evaluates=False)).objects
    if not objects:
        message = f"there are no objects in {options.dir}; name the platform repo with --repo"
        raise UsageError(message)
    network = connectivity.build_network(objects)
    if options.ends:
        source, target = options.ends
        report = _report(connectivity.check(network, source, target, _parse_port(options.port)))
    else:
        report = _overview_report(overview(network))
    return console.print_report(options, report, strict=options.strict)


def _parse_port(text: str | None) -> PortQuery:
    if text is None:
        return PortQuery()
    port, _, protocol = text.partition("/")
    is_number = re.fullmatch("[0-9]{1,5}", port) and 1 <= int(port) <= samples.LAST_PORT
    if not (is_number or names.port_name(port) is None) or protocol.upper() not in ("", *PROTOCOLS):
        raise UsageError(f"--port takes a port like 80, 53/UDP or http, not {text!r}")
    if is_number:
        return PortQuery(text, int(port), protocol.upper() or "TCP")
    return PortQuery(text, port, protocol.upper() or None)


def _report(result: Connectivity) -> Report:
    """Reports one connection. The report fails if the connection is denied."""
    attempt, is_allowed = result.attempt, result.attempt.succeeds
    ports = result.open_ports if is_allowed else [result.query.text or "any port"]
    where = "every port" if ports == ["all"] else ", ".join(ports)
    answer = f"{result.source} {'can' if is_allowed else 'cannot'} reach {result.target} on {where}"
    egress, ingress = _explain(attempt.egress, EGRESS), _explain(attempt.ingress, INGRESS)
    reasons = {"egress": egress, "ingress": ingress}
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


def _overview_report(groups: Sequence[Group]) -> Report:
    rows, data = [["to", "from", "ports"]], []
    for group in groups:
        sources = [(format_list(way.sources), ", ".join(way.ports)) for way in group.ways_in]
        for index, source in enumerate(sources or [("nobody", "")]):
            rows.append(["" if index else format_list(group.namespaces), *source])
        ways = [{"sources": way.sources, "ports": way.ports} for way in group.ways_in]
        data.append({"namespaces": group.namespaces, "from": ways})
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
