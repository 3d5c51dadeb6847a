"""`krmfn build`."""

from collections.abc import Sequence

from krmfn.cli import console, inputs
from krmfn.cli.options import RepoOptions
from krmfn.core.findings import has_errors
from krmfn.core.text import printable
from krmfn.core.words import pluralize
from krmfn.engine.cluster import Cluster
from krmfn.repo import losses, output


class BuildOptions(RepoOptions):
    out: str | None = None
    check: bool = False
    crds: Sequence[str] = ()
    format: str = "yaml"


def run(options: BuildOptions) -> int:
    built = inputs.build_any(options) if options.out is None else inputs.build(options)
    findings = built.evaluate(Cluster(inputs.kube_api(options.crds)))
    findings = console.apply_strict(findings, options.strict)
    if options.out is None:
        return console.print_objects(options, findings, built.objects)

    findings += losses.in_output(built, options.out)
    pending = output.changes(built, findings, options.out)
    if options.check:
        return console.print_objects(options, findings + output.stale_findings(pending))
    output.apply(pending)
    code = console.print_objects(options, findings)
    kept = "; a member with an error keeps its last output" if has_errors(findings) else ""
    console.note(f"{pluralize(len(pending), 'file')} changed in {printable(options.out)}{kept}")
    return code
