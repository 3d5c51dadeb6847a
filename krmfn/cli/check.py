"""`krmfn check`."""

from krmfn.cli import console, inputs
from krmfn.cli.destination import Destination, DestinationOptions
from krmfn.cli.options import RepoOptions
from krmfn.engine.cluster import ANY_CLUSTER
from krmfn.engine.evaluate import require_rendered
from krmfn.functions.clusters import Clusters
from krmfn.live import health
from krmfn.report.model import Report
from krmfn.report.tables import table
from krmfn.tenancy.tenant import by_member

_ANSWERS = {True: "yes", False: "NO", None: "not tried"}


class CheckOptions(RepoOptions, DestinationOptions):
    """All of its flags are shared ones."""


def run(options: CheckOptions) -> int:
    built = inputs.build(options)
    require_rendered(built.render_findings)
    destination, members = Destination(options), by_member(built.tenants)
    cluster = ANY_CLUSTER._replace(name=destination.choose(built.repo.platform))
    tenants, client = built.on(Clusters(built.repo, cluster)).tenants, destination.client
    destination.require_right_for([tenant.request for tenant in tenants if tenant.request])
    results = health.check(client, tenants, built.repo.platform)
    findings = [finding for result in results for finding in result.findings]
    is_whole = built.is_whole_repo
    findings += health.unknown_namespaces(client, tenants, members, is_whole_repo=is_whole)
    rows, entries = [["member", "namespace", "deployed", "in sync", "quota enforced"]], []
    for result in results:
        member, namespace = result.tenant.member, result.tenant.name
        answers = {
            "inPlace": result.is_in_place,
            "asWritten": result.matches_repo,
            "holds": result.holds,
        }
        entries.append({"name": member, "namespace": namespace, **answers})
        rows.append([member, namespace, *(_ANSWERS[answer] for answer in answers.values())])
    if all(tenant.name == tenant.member for tenant in tenants):
        rows = [[row[0], *row[2:]] for row in rows]
    data = {"cluster": destination.name or None, "members": entries}
    return console.print_report(options, Report(findings, data, table(rows)), strict=options.strict)
