"""`krmfn check`."""

from typing import NamedTuple

from krmfn.cli import console, inputs
from krmfn.cli.options import ClusterOptions, Output
from krmfn.engine.evaluate import require_rendered
from krmfn.live import health
from krmfn.report.model import Report
from krmfn.report.tables import table

_ANSWERS = {True: "yes", False: "NO", None: "not tried"}


class CheckOptions(NamedTuple):
    dir: str = "."
    platform: str | None = None
    strict: bool = False
    offline: bool = False
    cluster: ClusterOptions = ClusterOptions()
    output: Output = Output()


def run(options: CheckOptions) -> int:
    built = inputs.build(options.dir, options.platform, offline=options.offline)
    require_rendered(built.render_findings)
    client = inputs.cluster(options.cluster)
    results = health.check(client, built.tenants, built.repo.platform)
    findings = [finding for result in results for finding in result.findings]
    if built.is_whole_repo:
        findings += health.strays(client, built.tenants)
    rows, members = [["member", "deployed", "in sync", "quota enforced"]], []
    for result in results:
        answers = {
            "inPlace": result.is_in_place,
            "asWritten": result.is_as_written,
            "holds": result.holds,
        }
        members.append({"name": result.name, **answers})
        rows.append([result.name, *(_ANSWERS[answer] for answer in answers.values())])
    report = Report(findings, {"members": members}, table(rows))
    return console.print_report(options.output, report, strict=options.strict)
