"""`krmfn review`."""

from krmfn.cli import inputs, report
from krmfn.cli.formats import machines, markdown, terminal
from krmfn.cli.options import Options
from krmfn.kube.api import KubeAPI
from krmfn.review.comparison import review

_FORMATS = {
    "markdown": markdown.render,
    "json": machines.as_json,
    "sarif": machines.sarif,
    "junit": machines.as_junit,
    "github": machines.github,
}


def run(options: Options) -> int:
    definitions = KubeAPI(inputs.crds(options))
    outcome = review(
        options.dir or ".", options.base, options.allow_delete, definitions, report.progress_bar()
    )
    if options.live:
        from krmfn.review.live import with_facts

        outcome = with_facts(outcome, inputs.cluster(options))
    report.out(_FORMATS.get(options.format, terminal.render)(outcome))
    if options.format in _FORMATS:
        report.tell([finding for finding in outcome.results if finding.severity != "info"])
    return int(outcome.verdict == "reject" or (options.strict and outcome.verdict != "accept"))
