"""`krmfn capacity`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from krmfn.analysis.capacity import Capacity, ClusterFacts, compare, validate_quotas
from krmfn.cli import clusters, console, inputs
from krmfn.cli.options import LiveOptions, ModelOptions, RepoOptions
from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.engine.evaluate import require_rendered, trace
from krmfn.functions.clusters import Clusters
from krmfn.kube.pods import Amounts, as_strings
from krmfn.repo import units
from krmfn.repo.build import Build
from krmfn.report.model import Report
from krmfn.report.tables import bar, table
from krmfn.tenancy.budget import Load

if TYPE_CHECKING:
    from krmfn.live.client import Client

_ALWAYS_SHOWN = ("requests.cpu", "requests.memory", "limits.cpu", "limits.memory", "pods")


class CapacityOptions(RepoOptions, LiveOptions, ModelOptions):
    """All of its flags are shared ones."""


def run(options: CapacityOptions) -> int:
    built, client = units.tolerant(inputs.build_any(options)), inputs.connect_if_live(options)
    listed = Clusters(built.repo, clusters.given(options, (), client))
    built, cluster = built.on(listed), listed.all[0]
    tenants = units.namespaces(built)
    invalid = trace(built.units, validate_quotas(tenants, cluster.api))
    require_rendered([*listed.errors, *built.render_findings, *invalid])
    platform, state, facts = built.repo.platform.on(cluster.name), cluster.api.state, None
    # What a cluster's entry says of its capacity wins over the nodes in its snapshot.
    if state and (cluster.is_given or (state.nodes and platform is built.repo.platform)):
        facts = ClusterFacts(state.allocatable, _usage(client))
    capacity = compare(tenants, platform, facts)
    capacity.findings.extend(clusters.assumptions(listed))
    capacity.findings.extend(_caveats(built))
    return console.print_report(options, _report(capacity), strict=options.strict)


def _usage(client: "Client | None") -> dict[str, Amounts] | None:
    if client is None:
        return None
    from krmfn.live import facts

    return facts.usage(client)


def _caveats(built: Build) -> Iterator[Finding]:
    """Yields what the sums leave out, or mix."""
    yield from (found for one in built.units if one.unit.sources for found in one.findings)
    if len(clusters := [name for name in built.clusters if name]) > 1:
        message = f"the sums are over several clusters: {format_list(clusters)}"
        yield rules.ASSUMED.found(message, None, "name the folder of one cluster")


def _report(capacity: Capacity) -> Report:
    members: list[Data] = [
        {"name": name, "quota": as_strings(quota)} for name, quota in capacity.quotas.items()
    ]
    data: Data = {"totals": as_strings(capacity.totals), "members": members}
    if capacity.available is not None:
        data["allocatable"] = capacity.available
    if capacity.used is not None:
        for member in members:
            member["used"] = as_strings(capacity.used.get(member["name"], {}))
    return Report(capacity.findings, data, list(_lines(capacity)))


def _lines(capacity: Capacity) -> Iterator[str]:
    wanted = dict.fromkeys([*_ALWAYS_SHOWN, *(load.key for load in capacity.loads)])
    keys = [key for key in wanted if key in capacity.totals]
    used = capacity.used or {}
    rows = [
        [name, *(_cell(quota, used.get(name, {}), key) for key in keys)]
        for name, quota in (*capacity.quotas.items(), ("(sum)", capacity.totals))
    ]
    yield from table([["member", *keys], *rows])
    yield ""
    if not capacity.loads:
        yield "To compare the sums with the cluster, set spec.capacity in platform.yaml."
    yield from table(list(map(_load_row, capacity.loads)))


def _load_row(load: Load) -> list[str]:
    cap = "no cap" if load.factor is None else f"at most {load.factor:.0%}"
    return [load.key, bar(load.total, load.available), f"{load.total} of {load.available}", cap]


def _cell(quota: Amounts, used: Amounts, key: str) -> str:
    limit = str(quota.get(key, "no limit"))
    return f"{used[key]} of {limit}" if key in used else limit
