"""`krmfn reach`."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TypeVar

from krmfn.analysis import connectivity
from krmfn.analysis.connectivity import Connectivity, PortQuery
from krmfn.cli import clusters, console, inputs
from krmfn.cli.options import ReportOptions
from krmfn.core.data import format_path
from krmfn.core.errors import UsageError
from krmfn.core.words import format_list
from krmfn.engine.cluster import ANY_CLUSTER
from krmfn.files.tree import DiskTree
from krmfn.functions.clusters import naming_clusters
from krmfn.functions.context import RunContext
from krmfn.kube import names
from krmfn.kube.network import samples
from krmfn.kube.network.overview import Group
from krmfn.kube.network.policy import EGRESS, INGRESS, PROTOCOLS, Decision, Direction, Pod
from krmfn.kube.network.topology import Network
from krmfn.repo.desired_state import on_each_cluster
from krmfn.report.model import Report
from krmfn.report.tables import table

_Answer = TypeVar("_Answer")


class ConnectivityOptions(ReportOptions):
    ends: Sequence[str] = ()
    port: str | None = None
    dir: str = "."
    cluster: str | None = None


def run(options: ConnectivityOptions) -> int:
    if len(options.ends) not in (0, 2) or (options.port and not options.ends):
        raise UsageError("give both FROM and TO, or neither for an overview of all ports")
    context = RunContext("files", DiskTree(), inputs.settings(offline=options.offline))
    chosen = ANY_CLUSTER._replace(name=clusters.name_of(options.cluster))
    listed = clusters.listed(context._replace(cluster=chosen), [options.dir])
    # The other clusters tell which namespaces are not on the chosen one.
    each = (ANY_CLUSTER._replace(name=name) for name in listed.platform.clusters or [""])
    states = on_each_cluster([options.dir], context, each)
    objects = {here.cluster.name: tuple(loaded.objects) for here, loaded in states}
    if not any(objects.values()):
        message = f"there are no objects in {options.dir}; name the platform repo with --repo"
        raise UsageError(message)
    build_network = cache(connectivity.build_network)  # Clusters with the same objects share one.
    networks = {name: build_network(items) for name, items in objects.items()}
    asked = listed.names or [""]
    if options.ends:
        report = _connection(options.ends, _parse_port(options.port), asked, networks)
    else:
        report = _overview_report(connectivity.overviews(asked, networks))
    return console.print_report(options, report, strict=options.strict)


def _connection(
    ends: Sequence[str], query: PortQuery, asked: Sequence[str], networks: dict[str, Network]
) -> Report:
    """It must be allowed on each cluster in question that has both ends."""
    source, target = ends
    homes = {end: connectivity.clusters_of(end.partition("/")[0], networks) for end in ends}
    report_on = cache(lambda network: _report(connectivity.check(network, source, target, query)))
    with_both = set(asked).intersection(*homes.values())
    reports = {name: report_on(networks[name]) for name in asked if name in with_both}
    if not reports:
        return _apart(source, target, asked, homes)
    worst = max(reports.values(), key=lambda report: report.has_failed)
    if "" in reports:
        return worst
    alike = _alike({name: report.lines for name, report in reports.items()})
    lines = [
        line for on, (first, *rest) in alike for line in (f"on {format_list(on)}, {first}", *rest)
    ]
    each = [{"name": name, **report.data} for name, report in reports.items()]
    findings = naming_clusters({name: report.findings for name, report in reports.items()})
    return worst._replace(findings=findings, data=worst.data | {"clusters": each}, lines=lines)


def _apart(source: str, target: str, asked: Sequence[str], homes: dict[str, list[str]]) -> Report:
    reason = "denied: " + ", and ".join(
        f"{end} is only on {format_list(home)}" for end, home in homes.items() if {*asked} - {*home}
    )
    answer = f"{source} cannot reach {target} within {format_list(asked)}"
    data = {"allowed": False, "ports": [], "egress": reason, "ingress": reason, "clusters": []}
    return Report((), data, [answer, f"  {reason}"], summary=answer, has_failed=True)


def _alike(answers: dict[str, _Answer]) -> list[tuple[list[str], _Answer]]:
    """Returns each answer once, with the clusters that give it."""
    found: dict[str, tuple[list[str], _Answer]] = {}
    for cluster, answer in answers.items():
        found.setdefault(repr(answer), ([], answer))[0].append(cluster)
    return list(found.values())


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


def _overview_report(overviews: dict[str, list[Group]]) -> Report:
    lines, data = [], []
    for on, groups in _alike(overviews):
        rows, where = [["to", "from", "ports"]], {"clusters": on} if any(on) else {}
        for group in groups:
            sources = [(format_list(way.sources), ", ".join(way.ports)) for way in group.ways_in]
            for index, source in enumerate(sources or [("nobody", "")]):
                rows.append(["" if index else format_list(group.namespaces), *source])
            ways = [{"sources": way.sources, "ports": way.ports} for way in group.ways_in]
            data.append({"namespaces": group.namespaces, "from": ways, **where})
        lines += ["", *([f"on {format_list(on)}"] if where else []), *table(rows)]
    return Report(data={"groups": data}, lines=lines[1:])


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
