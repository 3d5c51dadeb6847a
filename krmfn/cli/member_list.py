"""`krmfn member list`."""

from collections.abc import Iterator, Sequence

from krmfn.analysis.members import Budget, Listing, listings
from krmfn.cli import clusters, console, inputs
from krmfn.cli.options import Output
from krmfn.core.data import Data
from krmfn.core.errors import UsageError
from krmfn.core.findings import deduplicate
from krmfn.engine.cluster import ANY_CLUSTER
from krmfn.files.tree import DiskTree
from krmfn.functions.clusters import Clusters
from krmfn.kube.pods import as_strings
from krmfn.repo import units
from krmfn.report import csv
from krmfn.report.model import Report
from krmfn.report.tables import table
from krmfn.tenancy import dates, layout

_COLUMNS = (
    "member",
    "status",
    "clusters",
    "namespaces",
    "owners",
    "budget",
    "expires",
    "exceptions",
)
_ALWAYS_SHOWN = ("requests.cpu", "requests.memory")


class ListOptions(Output):
    dir: str = "."
    cluster: str | None = None
    offline: bool = False


def run(options: ListOptions) -> int:
    tree = DiskTree()
    if not tree.is_folder(options.dir) or (root := layout.find_root(tree, options.dir)) is None:
        raise UsageError(f"{options.dir} is no platform repo; name one with --repo")
    settings = inputs.settings(offline=options.offline)
    built = units.build_members(root, settings, console.progress_bar())
    # With an API that is given, no snapshot is read.
    given = ANY_CLUSTER._replace(name=clusters.name_of(options.cluster), is_given=True)
    listed = Clusters(built.repo, given)
    tenants = {name: part.tenants for name, part in units.by_cluster(built, listed).items()}
    members = list(listings(built.on(listed).units, tenants, built.repo.platform))
    if given.name:
        members = [one for one in members if one.status != "empty"]
    errors = deduplicate(error for one in members for error in one.errors)
    if options.format == "csv":
        rows = ((*_cells(one), one.description) for one in members)
        console.write(csv.dump([(*_COLUMNS, "description"), *rows]))
        return console.print_report(options, Report(errors))
    report = Report(errors, {"members": list(map(_entry, members))}, _table(members))
    return console.print_report(options, report)


def _entry(member: Listing) -> Data:
    return {
        "name": member.name,
        "status": member.status,
        "path": member.path,
        "description": member.description,
        "owners": member.owners,
        "namespaces": [one._asdict() for one in member.namespaces],
        "clusters": member.clusters,
        "budget": [
            {
                "cluster": one.cluster or None,
                "used": as_strings(one.used),
                "ceilings": as_strings(one.ceilings),
            }
            for one in member.budgets
        ],
        "exceptions": [
            {"rule": rule, "reason": reason, "until": until, "expired": dates.has_passed(until)}
            for _, rule, reason, until, _ in member.exceptions
        ],
        "expires": member.expires,
    }


def _table(members: Sequence[Listing]) -> list[str]:
    """A member has a line for each of its clusters."""
    parts = (part for one in members for part in list(map(one.on, one.clusters)) or [one])
    return table([_COLUMNS, *([cell or "-" for cell in _cells(part)] for part in parts)])


def _cells(member: Listing) -> list[str]:
    exceptions = (
        f"{one.rule} {'ended on' if dates.has_passed(one.until) else 'until'} {one.until}"
        for one in member.exceptions
    )
    budgets = (
        f"{one.cluster}: {_budget(one)}" if member.budgets[1:] else _budget(one)
        for one in member.budgets
    )
    return [
        member.name,
        member.status,
        ", ".join(member.clusters),
        ", ".join(dict.fromkeys(one.name for one in member.namespaces)),
        ", ".join(member.owners),
        "; ".join(budgets),
        ", ".join(_expiry(member)),
        ", ".join(exceptions),
    ]


def _budget(budget: Budget) -> str:
    return ", ".join(
        f"{key} {budget.used.get(key, 'no limit')}"
        + (f" of {budget.ceilings[key]}" if key in budget.ceilings else "")
        for key in budget.ceilings or _ALWAYS_SHOWN
    )


def _expiry(member: Listing) -> Iterator[str]:
    """A date that holds for all of the member's namespaces stands alone."""
    if member.expires and all(one.expires == member.expires for one in member.namespaces):
        yield member.expires
    else:
        yield from (f"{one.name}: {one.expires}" for one in member.namespaces if one.expires)
