"""`krmfn build`."""

from krmfn.cli import inputs, report
from krmfn.cli.options import Options
from krmfn.core.findings import refused
from krmfn.core.words import counted
from krmfn.kube.api import KubeAPI
from krmfn.repo import losses, output
from krmfn.repo.build import build


def run(options: Options) -> int:
    built = build(options.dir or ".", inputs.platform(options), report.progress_bar())
    findings = report.weighed(options, built.judged(KubeAPI(inputs.crds(options))))
    if options.out is None:
        return report.finish(
            options, findings, [item for one in built.members for item in one.deployed]
        )

    findings += losses.in_output(built, options.out)
    pending = output.changes(built, findings, options.out)
    if options.check:
        return report.finish(options, findings + output.staleness(pending))
    output.apply(pending)
    code = report.finish(options, findings)
    held = "; what has an error keeps its last output" * refused(findings)
    report.note(f"{counted(len(pending), 'file')} changed in {report.printable(options.out)}{held}")
    return code
