"""Checks whether NetworkPolicies allow a connection."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from ipaddress import ip_address
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding
from krmfn.core.suggest import did_you_mean
from krmfn.core.words import format_list
from krmfn.kube import names, pods
from krmfn.kube.checks import objects as object_checks
from krmfn.kube.entries import with_entries
from krmfn.kube.network.overview import Group, overview
from krmfn.kube.network.policy import EGRESS, INGRESS, Address, Pod, peers_of, rules_of
from krmfn.kube.network.reach import End, Reach
from krmfn.kube.network.topology import Network
from krmfn.kube.network.traffic import Attempt
from krmfn.kube.resource import Resource

_BUILT_IN_NAMESPACES = ("default", "kube-system", "kube-public")


class PortQuery(NamedTuple):
    """The default stands for any port."""

    text: str = ""  # As the user wrote it.
    port: int | str | None = None
    protocol: str | None = None


class Connectivity(NamedTuple):
    source: str
    target: str
    query: PortQuery
    attempt: Attempt  # The simplest of those that get furthest.
    open_ports: list[str]
    findings: list[Finding]


def build_network(objects: Sequence[Resource]) -> Network:
    """Returns the network of the objects. Raises InputError if a NetworkPolicy is invalid."""
    policies = (item for item in objects if item.kind == "NetworkPolicy")
    findings = (finding for policy in policies for finding in object_checks.check(policy))
    if errors := [finding for finding in findings if finding.severity == "error"]:
        raise InputError(*errors)
    return Network(
        [
            item
            if item.namespace or item.is_a("Namespace")
            else with_entries(item, ("metadata",), {"namespace": "default"})
            for item in objects
        ]
    )


def clusters_of(namespace: str, networks: dict[str, Network]) -> list[str]:
    """Returns the clusters that have it. What the repo does not create may be on any."""
    created = [name for name, network in networks.items() if namespace in network.labels]
    return list(networks) if namespace in _BUILT_IN_NAMESPACES else created or list(networks)


def overviews(clusters: Iterable[str], networks: dict[str, Network]) -> dict[str, list[Group]]:
    """Leaves out the namespaces of other clusters, which a policy names in vain."""
    created = {name for network in set(networks.values()) for name in network.labels}
    created.difference_update(_BUILT_IN_NAMESPACES)

    @cache
    def of(network: Network) -> list[Group]:
        def here(names: list[str]) -> list[str]:
            return [name for name in names if name in network.labels or name not in created]

        groups = []
        for namespaces, ways_in in overview(network):
            ways = [way._replace(sources=names) for way in ways_in if (names := here(way.sources))]
            groups.append(Group(here(namespaces), ways))
        return [group for group in groups if group.namespaces]

    return {cluster: of(networks[cluster]) for cluster in clusters}


def check(network: Network, source: str, target: str, query: PortQuery) -> Connectivity:
    """Checks one connection. Each end is NAMESPACE, NAMESPACE/WORKLOAD or an IP address."""
    findings: list[Finding] = []
    start, end = (_resolve(text, network, findings) for text in (source, target))
    if isinstance(start, Address) and isinstance(end, Address):
        raise UsageError("no NetworkPolicy applies between two addresses; name a namespace")
    traffic = Reach(network).traffic(start, end, query.port, query.protocol)
    if not traffic.ranges:
        raise UsageError(f"{target} has no port named {query.text}")
    best = traffic.simplest()
    if not best.succeeds:
        findings += _check_ip_blocks(best)
    return Connectivity(source, target, query, best, traffic.open_ports(), findings)


def _resolve(text: str, network: Network, findings: list[Finding]) -> End:
    """Appends to `findings` what it had to assume."""
    try:
        return Address(ip_address(text))
    except ValueError:
        namespace, _, name = text.partition("/")
    if names.dns_label(namespace):
        raise UsageError(f"{text!r} is not NAMESPACE, NAMESPACE/WORKLOAD or an IP address")
    known = {*network.labels, *network.policies, *(item.namespace for item in network.workloads)}
    if namespace not in (*known, *_BUILT_IN_NAMESPACES):
        hint = did_you_mean(namespace, known)
        finding = rules.ASSUMED.found(
            f"the namespace {namespace} is not in the repo, and is assumed to have no policies or "
            f"labels{hint}"
        )
        findings.append(finding._replace(severity="warning" if hint else "info", fix=""))
    if not name:
        return namespace
    workloads = [item for item in network.workloads if item.namespace == namespace]
    matching = [item for item in workloads if name.lower() in (item.name, _kind_and_name(item))]
    if len(matching) != 1:
        choices = format_list(list(map(_kind_and_name, matching or workloads))) or "none"
        raise UsageError(f"{text} names {len(matching)} workloads; {namespace} has {choices}")
    (workload,) = matching
    if host_network := (pods.template(workload) or workload.at())["spec"]["hostNetwork"]:
        message = "cannot check a pod on the host's network: most network plugins exempt it"
        findings.append(host_network.breaks(rules.CANNOT_JUDGE, message))
    return network.pod_of(workload)


def _kind_and_name(workload: Resource) -> str:
    return f"{workload.kind.lower()}/{workload.name}"


def _check_ip_blocks(attempt: Attempt) -> Iterator[Finding]:
    """Reports each ipBlock that might allow the denied connection in a real cluster."""
    message = (
        "this ipBlock is assumed to cover no pods; some network plugins match their addresses too"
    )
    sides = [(attempt.egress, EGRESS, attempt.target), (attempt.ingress, INGRESS, attempt.source)]
    for decision, direction, other_end in sides:
        if isinstance(other_end, Pod) and not decision.allows:
            candidates = rules_of(decision.isolating, direction)
            for peer in peers_of(rule for rule in candidates if rule.opens(attempt.port)):
                if peer.is_block:
                    yield peer.field.breaks(rules.CANNOT_JUDGE, message)
