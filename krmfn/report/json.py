"""One JSON object: the findings as KRM `results`, and the command's own data."""

import json

from krmfn.core.data import Data
from krmfn.core.text import escape_ci_commands
from krmfn.krm.results import as_result
from krmfn.report.model import Report


def render(report: Report) -> str:
    results = {"results": list(map(as_result, report.findings))}
    return dump(report.data | results if report.review else results | report.data)


def dump(data: Data) -> str:
    """Returns indented JSON in which a CI runner finds no command."""
    return escape_ci_commands(json.dumps(data, indent=2), "\\u{:04x}") + "\n"
