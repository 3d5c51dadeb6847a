"""`krmfn simulate`."""

from collections.abc import Iterator, Sequence

from krmfn.analysis.simulation import NamespaceUsage, Prediction, predict
from krmfn.cli import clusters, console, inputs
from krmfn.cli.before import read_before
from krmfn.cli.options import BeforeOptions, LiveOptions, ModelOptions, ReportOptions
from krmfn.core.data import Data
from krmfn.core.findings import deduplicate
from krmfn.core.words import pluralize
from krmfn.files.tree import DiskTree
from krmfn.functions.context import RunContext
from krmfn.kube.admission.headroom import Room
from krmfn.kube.admission.ledger import QuotaUsage
from krmfn.kube.admission.simulation import GUARDS, Outcome, Simulation
from krmfn.kube.pods import Amounts, as_strings
from krmfn.repo.desired_state import of_units
from krmfn.report.model import Report
from krmfn.report.tables import bar, table
from krmfn.yaml.emitter import scalar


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
    loaded = of_units(options.paths, context)
    loaded = loaded or inputs.desired_state(options.paths, context, evaluates=False)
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
    findings = deduplicate([*loaded.findings, *prediction.findings, *clusters.assumptions(listed)])
    report = Report(findings, _data(prediction), list(_lines(prediction)))
    return console.print_report(options, report, strict=options.strict)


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


def _lines(prediction: Prediction) -> Iterator[str]:
    yield f"As Kubernetes {prediction.version} would admit it:"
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
