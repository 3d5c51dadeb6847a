"""`krmfn capacity`."""

from typing import NamedTuple

from krmfn.analysis import capacity
from krmfn.cli import console, inputs
from krmfn.cli.options import ClusterOptions, Output
from krmfn.engine.evaluate import require_rendered, trace
from krmfn.report.views.capacity import to_report


class CapacityOptions(NamedTuple):
    dir: str = "."
    platform: str | None = None
    strict: bool = False
    offline: bool = False
    live: bool = False
    cluster: ClusterOptions = ClusterOptions()
    output: Output = Output()


def run(options: CapacityOptions) -> int:
    built = inputs.build(options.dir, options.platform, offline=options.offline)
    require_rendered(
        built.render_findings + trace(built.units, capacity.validate_quotas(built.tenants))
    )
    facts = _read_facts(options.cluster) if options.live else None
    result = capacity.compare(built.tenants, built.repo.platform, facts)
    return console.print_report(options.output, to_report(result), strict=options.strict)


def _read_facts(cluster: ClusterOptions) -> capacity.ClusterFacts:
    client = inputs.cluster(cluster)
    from krmfn.live import facts

    return capacity.ClusterFacts(facts.allocatable(client), facts.usage(client))
