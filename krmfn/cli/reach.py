"""`krmfn reach`."""

import re
from collections.abc import Iterator
from ipaddress import ip_address

from krmfn.cli import report
from krmfn.cli.options import Options
from krmfn.cli.tables import table
from krmfn.core import rules
from krmfn.core.data import Data, format_path
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding
from krmfn.core.suggest import did_you_mean
from krmfn.core.words import listed
from krmfn.kube import names, pods
from krmfn.kube.checks import objects
from krmfn.kube.entries import with_entries
from krmfn.kube.network import samples
from krmfn.kube.network.overview import Group, overview
from krmfn.kube.network.policy import (
    EGRESS,
    INGRESS,
    PROTOCOLS,
    Address,
    Decision,
    Direction,
    Pod,
    peers_of,
    rules_of,
)
from krmfn.kube.network.reach import Attempt, End, Network, open_ports
from krmfn.repo.contents import contents

_IN_EVERY_CLUSTER = ("default", "kube-system", "kube-public")


def run(options: Options) -> int:
    if len(options.paths) not in (0, 2) or (options.port and not options.paths):
        raise UsageError("give both FROM and TO, or neither for an overview of all ports")
    network = _network(options.dir or ".")
    if not options.paths:
        groups = overview(network)
        ways = [
            {"namespaces": one.namespaces, "from": [way._asdict() for way in one.ways_in]}
            for one in groups
        ]
        return report.conclude(options, [], {"groups": ways}, _overview(groups))

    findings: list[Finding] = []
    source, target = (_end(text, network, findings) for text in options.paths)
    if isinstance(source, Address) and isinstance(target, Address):
        raise UsageError("no NetworkPolicy stands between two addresses; name a namespace")
    attempts = network.attempts(source, target, *_port(options.port))
    if not attempts:
        raise UsageError(f"{options.paths[1]} has no port named {options.port}")
    # The plainest attempt that gets furthest is the one to explain.
    best = min(attempts, key=lambda one: (not one.succeeds, not one.egress.allows, one.is_by_name))
    if not best.succeeds:
        findings += _doubts(best)
    data: Data = {"allowed": best.succeeds, "ports": open_ports(attempts)}
    data |= {"egress": _why(best.egress, EGRESS), "ingress": _why(best.ingress, INGRESS)}
    code = report.conclude(options, findings, data, _answer(options, best, data))
    return code or int(not best.succeeds)


def _network(folder: str) -> Network:
    deployed = contents([folder]).objects
    policies = (item for item in deployed if item.kind == "NetworkPolicy")
    if faults := [
        one for item in policies for one in objects.check(item) if one.severity == "error"
    ]:
        raise InputError(*faults)
    if not deployed:
        raise UsageError(f"there are no objects in {folder}; name the platform repo with --repo")
    blank = (item for item in deployed if not item.namespace and not item.is_a("Namespace"))
    placed = {item: with_entries(item, ("metadata",), {"namespace": "default"}) for item in blank}
    return Network([placed.get(item, item) for item in deployed])


def _end(text: str, network: Network, findings: list[Finding]) -> End:
    try:
        return Address(ip_address(text))
    except ValueError:
        namespace, _, name = text.partition("/")
    if names.dns_label(namespace):
        raise UsageError(f"{text!r} is not NAMESPACE, NAMESPACE/WORKLOAD or an IP address")
    known = {*network.labels, *network.policies, *(item.namespace for item in network.workloads)}
    if namespace not in (*known, *_IN_EVERY_CLUSTER):
        message = (
            f"the namespace {namespace} is not in the repo, and is taken to have no policies or "
            "labels"
        )
        hint = did_you_mean(namespace, known)
        findings.append(
            rules.ASSUMED.found(message + hint)._replace(
                severity="warning" if hint else "info", fix=""
            )
        )
    if not name:
        return namespace
    own = [item for item in network.workloads if item.namespace == namespace]
    matching = [
        item for item in own if name.lower() in (item.name, f"{item.kind.lower()}/{item.name}")
    ]
    if len(matching) != 1:
        choices = listed([f"{item.kind.lower()}/{item.name}" for item in matching or own]) or "none"
        raise UsageError(f"{text} names {len(matching)} workloads; {namespace} has {choices}")
    host_network = (pods.template(matching[0]) or matching[0].at())["spec"]["hostNetwork"]
    if host_network:
        message = "cannot judge a pod on the host's network: most network plugins exempt it"
        findings.append(host_network.breaks(rules.CANNOT_JUDGE, message))
    return network.pod_of(matching[0])


def _port(text: str | None) -> tuple[int | str | None, str | None]:
    if text is None:
        return None, None
    port, _, protocol = text.partition("/")
    is_number = re.fullmatch("[0-9]{1,5}", port) and 1 <= int(port) <= samples.LAST_PORT
    if not (is_number or names.port_name(port) is None) or protocol.upper() not in ("", *PROTOCOLS):
        raise UsageError(f"--port takes a port like 80, 53/UDP or http, not {text!r}")
    return (int(port), protocol.upper() or "TCP") if is_number else (port, protocol.upper() or None)


def _doubts(attempt: Attempt) -> Iterator[Finding]:
    for decision, direction, other in (
        (attempt.egress, EGRESS, attempt.target),
        (attempt.ingress, INGRESS, attempt.source),
    ):
        if isinstance(other, Pod) and not decision.allows:
            opening = (
                rule for rule in rules_of(decision.isolating, direction) if rule.opens(attempt.port)
            )
            for peer in (peer for peer in peers_of(opening) if peer.is_block):
                message = (
                    "this ipBlock is taken to cover no pods; some network plugins match their "
                    "addresses too"
                )
                yield peer.field.breaks(rules.CANNOT_JUDGE, message)


def _why(decision: Decision, direction: Direction) -> str:
    if decision.rule:
        field = decision.rule.field
        return (
            f"allowed by {field.resource.ref}, {format_path(field.path)} "
            f"({field.resource.place(*field.path)})"
        )
    if not decision.isolating:
        return f"allowed, for no NetworkPolicy isolates {direction.rules}"
    policies = ", ".join(
        f"{one.resource.ref} ({one.resource.place('spec', direction.rules)})"
        for one in decision.isolating
    )
    return f"denied by {policies}: no {direction.rules} rule matches"


def _answer(options: Options, attempt: Attempt, data: Data) -> Iterator[str]:
    source, target = options.paths
    ports = data["ports"] if attempt.succeeds else [options.port or "any port"]
    where = "every port" if ports == ["all"] else ", ".join(ports)
    yield report.printable(
        f"{source} {'can' if attempt.succeeds else 'cannot'} reach {target} on {where}"
    )
    rows = [["egress", data["egress"]], ["ingress", data["ingress"]]]
    for text, end in ((source, attempt.source), (target, attempt.target)):
        if attempt.succeeds and "/" not in text and isinstance(end, Pod) and end.labels:
            labels = ",".join(
                key if value == samples.OTHER else f"{key}={value}"
                for key, value in end.labels.items()
            )
            rows.append(["only", f"for some pods in {text}, such as those with {labels}"])
    yield from table(rows, "  ")


def _overview(groups: list[Group]) -> list[str]:
    rows = [["to", "from", "ports"]]
    for group in groups:
        ways = [(listed(way.sources), ", ".join(way.ports)) for way in group.ways_in] or [
            ("nobody", "")
        ]
        rows += ([listed(group.namespaces) * (not index), *way] for index, way in enumerate(ways))
    return table(rows)
