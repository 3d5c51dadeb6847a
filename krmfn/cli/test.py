"""`krmfn test`."""

import os
from typing import NamedTuple

from krmfn.cli import console, inputs
from krmfn.cli.options import Output
from krmfn.core.errors import UsageError
from krmfn.core.words import pluralize
from krmfn.files.tree import DiskTree
from krmfn.repo import cases
from krmfn.report.model import CaseResult, Report


class CaseOptions(NamedTuple):
    dir: str = "."
    update: bool = False
    offline: bool = False
    output: Output = Output()


def run(options: CaseOptions) -> int:
    if not os.path.isdir(options.dir):
        raise UsageError(f"there is no folder {options.dir}")
    settings = inputs.settings(offline=options.offline)
    outcomes = [
        cases.run(case, settings, update=options.update)
        for case in cases.find(DiskTree(), options.dir)
    ]
    if not outcomes:
        raise UsageError(f"there is no case in {options.dir}: no folder has an {cases.INPUT}")
    failed = sum(bool(outcome.faults) for outcome in outcomes)
    summary = f"{pluralize(len(outcomes), 'case')}, {failed} failed"
    lines = []
    for outcome in outcomes:
        status = "FAIL" if outcome.faults else "updated" if outcome.is_updated else "ok"
        lines += [f"{status:<8}{outcome.case}", *(f"        {line}" for line in outcome.faults)]
    data = [
        {
            "name": outcome.case,
            "passed": not outcome.faults,
            "updated": outcome.is_updated,
            "faults": outcome.faults,
        }
        for outcome in outcomes
    ]
    report = Report(
        data={"cases": data},
        lines=[*lines, summary],
        summary=summary,
        has_failed=failed > 0,
        cases=[CaseResult(outcome.case, outcome.faults) for outcome in outcomes],
    )
    return console.print_report(options.output, report)
