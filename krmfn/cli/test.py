"""`krmfn test`."""

import os

from krmfn.cli import console, inputs
from krmfn.cli.options import Output
from krmfn.core.errors import UsageError
from krmfn.core.words import pluralize
from krmfn.files.tree import DiskTree
from krmfn.repo import cases
from krmfn.report.model import CaseResult, Report


class CaseOptions(Output):
    dir: str = "."
    update: bool = False
    offline: bool = False


def run(options: CaseOptions) -> int:
    if not os.path.isdir(options.dir):
        raise UsageError(f"there is no folder {options.dir}")
    settings = inputs.settings(offline=options.offline)
    lines, data, results = [], [], []
    found, progress = list(cases.find(DiskTree(), options.dir)), console.progress_bar()
    for done, case in enumerate(found, 1):
        outcome = cases.run(case, settings, update=options.update)
        progress(done, len(found))
        name, failures, updated = outcome.case, outcome.failures, outcome.is_updated
        status = "FAIL" if failures else "updated" if updated else "ok"
        lines += [f"{status:<8}{name}", *(f"        {line}" for line in failures)]
        data.append({"name": name, "passed": not failures, "updated": updated, "faults": failures})
        results.append(CaseResult(name, failures))
    if not results:
        raise UsageError(f"there is no case in {options.dir}: no folder has an {cases.INPUT}")
    failed = sum(bool(result.failures) for result in results)
    summary = f"{pluralize(len(results), 'case')}, {failed} failed"
    report = Report((), {"cases": data}, [*lines, summary], summary, failed > 0, cases=results)
    return console.print_report(options, report)
