"""`krmfn units`."""

from collections.abc import Iterator, Sequence

from krmfn.cli import console, inputs
from krmfn.cli.options import RepoOptions
from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.core.findings import Finding
from krmfn.core.words import pluralize
from krmfn.discovery.inventory import Inventory
from krmfn.render.unit import Unit
from krmfn.repo.units import inventory
from krmfn.report.model import Report
from krmfn.report.tables import table
from krmfn.tenancy.platform import Platform


class UnitsOptions(RepoOptions):
    fetch: bool = False


def run(options: UnitsOptions) -> int:
    config = inputs.platform(options.platform)
    fetches = inputs.settings_to_fetch(offline=options.offline) if options.fetch else None
    found = inventory(
        options.dir, Platform(config) if config else None, fetches, console.progress_bar()
    )
    units = sorted([*found.units, *found.undeployed_members], key=_order)
    others = sorted([*found.bootstrap, *found.unreferenced], key=_order)
    own = (text for unit in units for text in unit.assumptions)
    assumptions = list(dict.fromkeys([*found.context.origin.assumed.values(), *own]))
    data = {
        "units": list(map(_entry, units)),
        "unreferenced": list(map(_entry, others)),
        "assumptions": assumptions,
    }
    lines = list(_lines(units, others, assumptions))
    report = Report(list(_findings(found)), data, lines, pluralize(len(units), "unit"))
    return console.print_report(options, report, strict=options.strict)


def _order(unit: Unit) -> tuple[str, str, str]:
    return unit.cluster or "", unit.name, unit.path


def _entry(unit: Unit) -> Data:
    return {
        "name": unit.name,
        "path": unit.path or None,
        "renderer": unit.renderer,
        "cluster": unit.cluster_name,
        "deployedBy": unit.deployer and str(unit.deployer),
    }


def _findings(found: Inventory) -> Iterator[Finding]:
    """The list is what was asked for, so a fault in the repo is only a warning."""
    for gap in found.context.gaps.values():
        yield rules.FILE_UNEXAMINED.found(f"krmfn cannot follow {gap.what}", gap.place)
    failures = (finding for output in found.jobs.outputs for finding in output.findings)
    for finding in dict.fromkeys([*found.context.findings, *failures]):
        yield finding._replace(severity="warning")


def _lines(
    units: Sequence[Unit], others: Sequence[Unit], assumptions: Sequence[str]
) -> Iterator[str]:
    rows = [[text or "-" for text in _entry(unit).values()] for unit in units]
    yield from (
        table([["name", "path", "renderer", "cluster", "deployed by"], *rows]) if rows else ()
    )
    if others:
        yield ""
        yield f"No deployer names {pluralize(len(others), 'other path')}; --format json lists them."
    if assumptions:
        yield ""
        yield "Assumed"
        yield from table([[text] for text in assumptions], "  ")
