"""`krmfn check`."""

from krmfn.cli import inputs, report
from krmfn.cli.options import Options
from krmfn.cli.tables import table
from krmfn.live import health
from krmfn.repo.build import build
from krmfn.repo.contents import require_rendered


def run(options: Options) -> int:
    built = build(options.dir or ".", inputs.platform(options))
    require_rendered(built.faults)
    client = inputs.cluster(options)
    outcomes = health.check(client, built.members, built.platform)
    findings = [found for one in outcomes for found in one.findings]
    findings += health.strays(client, built.members) if built.is_whole_repo else ()
    words = {True: "yes", False: "NO", None: "not tried"}
    rows = [[one.name, *(words[each] for each in one[1:4])] for one in outcomes]
    members = [
        {
            "name": one.name,
            "inPlace": one.is_in_place,
            "asWritten": one.is_as_written,
            "holds": one.holds,
        }
        for one in outcomes
    ]
    lines = table([["member", "in place", "as written", "holds at its limit"], *rows])
    return report.conclude(options, findings, {"members": members}, lines)
