"""`krmfn simulate`."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from krmfn.analysis.simulation import NamespaceUsage, Prediction, predict
from krmfn.cli import clusters, console, inputs
from krmfn.cli.before import read_before
from krmfn.cli.options import BeforeOptions, LiveOptions, ModelOptions, ReportOptions
from krmfn.core.data import Data
from krmfn.core.words import pluralize
from krmfn.engine.evaluate import require_rendered
from krmfn.files.tree import DiskTree
from krmfn.functions.clusters import Clusters, naming_clusters, unchosen
from krmfn.functions.context import RunContext
from krmfn.kube.admission.headroom import Room
from krmfn.kube.admission.simulation import GUARDS, Outcome, Simulation
from krmfn.kube.admission.usage import QuotaUsage
from krmfn.kube.pods import Amounts, as_strings
from krmfn.repo.desired_state import DesiredState, of_units, on_each_cluster
from krmfn.report.model import Report
from krmfn.report.tables import bar, table
from krmfn.yaml.emitter import scalar

if TYPE_CHECKING:
    from krmfn.live.client import Client


class SimulateOptions(ReportOptions, LiveOptions, ModelOptions, BeforeOptions):
    paths: Sequence[str] = ()
    nodes: int | None = None
    namespace: str | None = None
    trust_kcl: bool = False


def run(options: SimulateOptions) -> int:
    settings = inputs.settings(offline=options.offline, trust_kcl=options.trust_kcl)
    client, files = inputs.connect_if_live(options), [path for path in options.paths if path != "-"]
    context = RunContext("files", DiskTree(), settings, clusters.given(options, files, client))
    listed = clusters.listed(context, files)
    context = clusters.chosen(context, listed)
    # Stdin is read once, and a snapshot, a live cluster or --before describes one cluster.
    is_for_one = client or options.snapshot or options.before or len(files) != len(options.paths)
    states = [] if is_for_one or not files else list(_on_distinct_clusters(files, context, listed))
    if not states:
        loaded = of_units(options.paths, context)
        states = [
            (context, loaded or inputs.desired_state(options.paths, context, evaluates=False))
        ]
    reports = {one.cluster.name: _simulate(options, one, loaded, client) for one, loaded in states}
    report = _joined(reports)
    if list(reports) == listed.names[:1]:
        report = report._replace(findings=[*report.findings, *clusters.assumptions(listed)])
    return console.print_report(options, report, strict=options.strict)


def _on_distinct_clusters(
    paths: Sequence[str], context: RunContext, listed: Clusters
) -> Iterator[tuple[RunContext, DesiredState]]:
    """Passes over a cluster that gets nothing but what an earlier one gets too."""
    seen: dict[object, list[Data]] = {}
    given = (cluster._replace(is_given=True) for cluster in listed.all)
    for here, loaded in on_each_cluster(paths, context._replace(cluster=listed.given), given):
        if new := [item for item in loaded.objects if item.data not in seen.get(item.identity, ())]:
            yield here, loaded
        for item in new:
            seen.setdefault(item.identity, []).append(item.data)


def _simulate(
    options: SimulateOptions, context: RunContext, loaded: DesiredState, client: "Client | None"
) -> Report:
    if not context.cluster.name:
        require_rendered(unchosen(loaded.tenants))
    is_update = options.before or options.server_side
    before = read_before(options, context, builds=True) if is_update else None
    api = context.cluster.api_for(loaded.objects)
    api = api.with_crds([*(before.objects if before else ()), *loaded.objects])
    nodes, namespace, existing = options.nodes, options.namespace or "default", []
    if nodes is None and api.state and api.state.has_all("Node"):
        nodes = api.state.nodes
    if client:
        from krmfn.live import facts

        namespace = options.namespace or client.namespace
        existing = facts.around(client, loaded.objects, namespace)
    simulation = Simulation(
        loaded.objects, api, nodes=nodes, namespace=namespace, existing=existing, before=before
    )
    prediction = predict(simulation, loaded.tenants)
    lines = list(_lines(prediction, context.cluster.name))
    return Report([*loaded.findings, *prediction.findings], _data(prediction), lines)


def _joined(reports: dict[str, Report]) -> Report:
    """Each entry of the JSON's lists names its cluster, if that has a name."""
    data: Data = {}
    for name, report in reports.items():
        for key, entries in report.data.items():
            data.setdefault(key, []).extend(
                one | {"cluster": name} if name else one for one in entries
            )
    findings = naming_clusters({name: report.findings for name, report in reports.items()})
    return Report(
        findings, data, [line for one in reports.values() for line in ("", *one.lines)][1:]
    )


def _data(prediction: Prediction) -> Data:
    objects = [
        {
            "kind": outcome.resource.kind,
            "namespace": outcome.resource.namespace or None,
            "name": outcome.resource.name,
            "wanted": outcome.wanted,
            "admitted": outcome.admitted,
            "message": outcome.message,
        }
        for outcome in prediction.outcomes
        if outcome.resource.kind not in GUARDS
    ]
    quotas, namespaces = [], []
    for namespace, usage in prediction.namespaces.items():
        for name, account in usage.quotas.items():
            quotas.append({"namespace": namespace, "name": name, "used": as_strings(account.used)})
        keys = [key for _, key in usage.room.binding]
        room = {"defaultPodsLeft": usage.room.pods, "bindingKeys": keys}
        smallest = {name: as_strings(hard) for name, hard in usage.smallest_quotas.items()}
        namespaces.append({"name": namespace, **room, "smallestQuotas": smallest})
    return {"objects": objects, "quotas": quotas, "namespaces": namespaces}


def _lines(prediction: Prediction, cluster: str) -> Iterator[str]:
    yield f"As Kubernetes {prediction.version} would admit it{f' on {cluster}' if cluster else ''}:"
    rows: dict[str, list[list[str]]] = {namespace: [] for namespace in prediction.namespaces}
    for outcome in prediction.outcomes:
        if outcome.message or outcome.resource.kind not in GUARDS:
            rows.setdefault(outcome.resource.namespace, []).append(_outcome_row(outcome))
    for namespace, outcome_rows in rows.items():
        yield from ("", f"namespace {namespace}" if namespace else "cluster-wide")
        yield from table(outcome_rows, "  ")
        if namespace in prediction.namespaces:
            yield from _namespace_lines(prediction.namespaces[namespace])


def _outcome_row(outcome: Outcome) -> list[str]:
    result = "admitted" if outcome.admitted else "refused"
    if outcome.counts_pods and outcome.exists:
        result = f"{outcome.admitted} of {pluralize(outcome.wanted, 'pod')}"
    return [f"{outcome.resource.kind} {outcome.resource.name}", result, outcome.message or ""]


def _namespace_lines(usage: NamespaceUsage) -> Iterator[str]:
    for account in usage.quotas.values():
        yield from ("", f"  ResourceQuota {account.resource.name}")
        yield from table([_quota_row(account, key, usage.room) for key in account.hard], "    ")
    if usage.quotas or usage.room.refusal:
        yield from ("", f"  {_describe_room(usage.room)}")
    for name, account in usage.quotas.items():
        if name in usage.smallest_quotas:
            yield from _suggestion_lines(account, usage.smallest_quotas[name])


def _quota_row(account: QuotaUsage, key: str, room: Room) -> list[str]:
    if key not in account.used:
        return [key, "applies to nothing here", "", ""]
    used, hard = account.used[key], account.hard[key]
    note = "binds" if (account.resource.name, key) in room.binding else ""
    return [key, bar(used, hard), f"{used} of {hard}", note]


def _describe_room(room: Room) -> str:
    if room.refusal:
        return f"A pod that states no resources is refused: {room.refusal}"
    if room.pods is None:
        return "No quota limits the number of default pods."
    keys = [key for _, key in room.binding]
    fit = "default pod fits" if room.pods == 1 else "default pods fit"
    bind = "binds" if len(keys) == 1 else "bind"
    return f"{room.pods or 'No'} more {fit}; {' and '.join(keys)} {bind}."


def _suggestion_lines(account: QuotaUsage, needed: Amounts) -> Iterator[str]:
    name = account.resource.name
    yield from ("", f"  The smallest quota that would admit everything, in place of {name}:")
    yield from ("", "  quota:")
    for key, amount in needed.items():
        note = f"  # now {account.hard[key]}" if amount > account.hard[key] else ""
        yield f"    {scalar(key)}: {scalar(str(amount))}{note}"
