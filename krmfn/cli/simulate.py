"""`krmfn simulate`."""

from collections.abc import Sequence
from typing import NamedTuple

from krmfn.analysis.simulation import simulate
from krmfn.cli import console, inputs
from krmfn.cli.options import ClusterOptions, Output
from krmfn.core.findings import deduplicate
from krmfn.files.tree import DiskTree
from krmfn.functions.context import RunContext
from krmfn.report.views.simulation import to_report


class SimulateOptions(NamedTuple):
    paths: Sequence[str] = ()
    nodes: int | None = None
    namespace: str | None = None
    crds: Sequence[str] = ()
    trust_kcl: bool = False
    strict: bool = False
    offline: bool = False
    live: bool = False
    cluster: ClusterOptions = ClusterOptions()
    output: Output = Output()


def run(options: SimulateOptions) -> int:
    settings = inputs.settings(offline=options.offline, trust_kcl=options.trust_kcl)
    loaded = inputs.deployment(
        options.paths, RunContext("files", DiskTree(), settings), evaluates=False
    )
    api = inputs.kube_api(options.crds, options.cluster if options.live else None).with_crds(
        loaded.objects
    )
    nodes, namespace, existing = options.nodes, options.namespace or "default", []
    if options.live:
        from krmfn.live import facts

        client = inputs.cluster(options.cluster)
        namespace = options.namespace or client.namespace
        existing = facts.around(client, loaded.objects, namespace)
        if nodes is None and any(item.kind == "DaemonSet" for item in loaded.objects):
            nodes = len(facts.nodes(client))
    prediction = simulate(
        loaded.objects, api, loaded.tenants, nodes=nodes, namespace=namespace, existing=existing
    )
    prediction = prediction._replace(findings=deduplicate([*loaded.findings, *prediction.findings]))
    return console.print_report(options.output, to_report(prediction), strict=options.strict)
