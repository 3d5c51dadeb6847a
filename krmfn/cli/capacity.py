"""`krmfn capacity`."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from krmfn.analysis.capacity import Capacity, ClusterFacts, compare, validate_quotas
from krmfn.cli import clusters, console, inputs
from krmfn.cli.options import LiveOptions, ModelOptions, RepoOptions
from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.engine.cluster import Cluster
from krmfn.engine.evaluate import require_rendered, trace
from krmfn.functions.clusters import Clusters, naming_clusters
from krmfn.kube.pods import Amounts, added, as_strings
from krmfn.repo import units
from krmfn.repo.build import Build
from krmfn.report.model import Report
from krmfn.report.tables import bar, table
from krmfn.tenancy.budget import Load
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.tenant import Tenant

if TYPE_CHECKING:
    from krmfn.live.client import Client

_ALWAYS_SHOWN = ("requests.cpu", "requests.memory", "limits.cpu", "limits.memory", "pods")


class CapacityOptions(RepoOptions, LiveOptions, ModelOptions):
    """All of its flags are shared ones."""


def run(options: CapacityOptions) -> int:
    given = clusters.given(options, (), client := inputs.connect_if_live(options))
    built = units.tolerant(inputs.build_any(options, given))
    listed = Clusters(built.repo, given)
    findings = list(clusters.assumptions(listed)) if given.api.state else []
    if findings:  # The flags describe one cluster.
        listed = Clusters(built.repo, given._replace(name=listed.names[0]))
    built, first = built.on(listed), listed.all[0]
    tenants = units.namespaces(built)
    invalid = trace(built.units, validate_quotas(list(tenants.values()), first.api))
    require_rendered([*listed.errors, *built.render_findings, *invalid])

    def on(cluster: Cluster, part: Build) -> Capacity:
        platform, state, facts = built.repo.platform.on(cluster.name), cluster.api.state, None
        # What a cluster's entry says of its capacity wins over the nodes in its snapshot.
        if state and (cluster.is_given or (state.nodes and platform is built.repo.platform)):
            facts = ClusterFacts(state.allocatable, _usage(client))
        return compare(units.namespaces(part), platform, facts)

    findings += (found for one in built.units if one.unit.sources for found in one.findings)
    if listed.names:
        parts = units.by_cluster(built, listed).items()
        report = _by_cluster({name: on(listed.of(name)[0], part) for name, part in parts}, tenants)
    else:
        capacity = on(first, built)
        report = Report(capacity.findings, _data(capacity), list(_lines(capacity)))
        findings += _mixed_clusters(built)
    report = report._replace(findings=[*report.findings, *findings])
    return console.print_report(options, report, strict=options.strict)


def _usage(client: "Client | None") -> dict[str, Amounts] | None:
    if client is None:
        return None
    from krmfn.live import facts

    return facts.usage(client)


def _mixed_clusters(built: Build) -> Iterator[Finding]:
    if len(clusters := [name for name in built.clusters if name]) > 1:
        message = f"the sums are over several clusters: {format_list(clusters)}"
        yield rules.ASSUMED.found(message, None, "list them in the Platform's `clusters`")


def _by_cluster(capacities: dict[str, Capacity], tenants: dict[str, Tenant]) -> Report:
    """The JSON keys beside `clusters` have each namespace once, however many clusters it is on."""
    each = [{"name": name, **_data(capacity)} for name, capacity in capacities.items()]
    first, *others = capacities.values()
    whole = compare(tenants, Platform())._replace(available=first.available) if others else first
    findings = naming_clusters({name: one.findings for name, one in capacities.items()})
    sections = (("", f"cluster {name}", *_lines(one)) for name, one in capacities.items())
    lines = [line for section in sections for line in section][1:]
    return Report(findings, _data(whole) | {"clusters": each}, lines)


def _data(capacity: Capacity) -> Data:
    names: dict[str, list[str]] = {}
    for name, tenant in capacity.tenants.items():
        names.setdefault(tenant.member if tenant.is_listed else name, []).append(name)
    members = [_entry(member, own, capacity) for member, own in names.items()]
    for member, own in zip(members, names.values(), strict=True):
        if capacity.tenants[own[0]].is_listed:
            member["namespaces"] = [_entry(name, [name], capacity) for name in own]
    data: Data = {"totals": as_strings(added(*capacity.quotas.values())), "members": members}
    return data if capacity.available is None else data | {"allocatable": capacity.available}


def _entry(name: str, namespaces: Sequence[str], capacity: Capacity) -> Data:
    def total(amounts: dict[str, Amounts]) -> dict[str, str]:
        return as_strings(added(*(amounts.get(namespace, {}) for namespace in namespaces)))

    entry: Data = {"name": name, "quota": total(capacity.quotas)}
    if unguarded := total(capacity.unguarded):
        entry["unguarded"] = unguarded
    return entry if capacity.used is None else entry | {"used": total(capacity.used)}


def _lines(capacity: Capacity) -> Iterator[str]:
    totals = added(*capacity.quotas.values()) | {load.key: load.total for load in capacity.loads}
    wanted = dict.fromkeys([*_ALWAYS_SHOWN, *(load.key for load in capacity.loads)])
    keys = [key for key in wanted if key in totals]
    rows = [["member", "namespace", *keys]]
    for name, tenant in capacity.tenants.items():
        rows.append([tenant.member, name, *(_cell(capacity, name, key) for key in keys)])
    rows.append(["", "(sum)", *(str(totals[key]) for key in keys)])
    if not any(tenant.is_listed for tenant in capacity.tenants.values()):
        rows = [["member", *keys], *(row[1:] for row in rows[1:])]
    yield from table(rows)
    yield ""
    if not capacity.loads:
        yield "To compare the sums with the cluster, set spec.capacity in platform.yaml."
    yield from table(list(map(_load_row, capacity.loads)))


def _load_row(load: Load) -> list[str]:
    cap = "no cap" if load.factor is None else f"at most {load.factor:.0%}"
    return [load.key, bar(load.total, load.available), f"{load.total} of {load.available}", cap]


def _cell(capacity: Capacity, name: str, key: str) -> str:
    limit = str(capacity.quotas[name].get(key, "no limit"))
    used = (capacity.used or {}).get(name, {})
    if asked := capacity.unguarded[name].get(key):
        limit = f"{limit}, and asks for {asked}"
    return f"{used[key]} of {limit}" if key in used else limit
