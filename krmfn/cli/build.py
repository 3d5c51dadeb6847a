"""`krmfn build`."""

from krmfn.cli import clusters, console, inputs
from krmfn.cli.options import ModelOptions, RepoOptions
from krmfn.core.findings import has_errors
from krmfn.core.text import printable
from krmfn.core.words import pluralize
from krmfn.functions.clusters import Clusters, unchosen
from krmfn.repo import losses, output


class BuildOptions(RepoOptions, ModelOptions):
    out: str | None = None
    check: bool = False
    format: str = "yaml"


def run(options: BuildOptions) -> int:
    built = inputs.build_any(options) if options.out is None else inputs.build(options)
    cluster = clusters.given(options, [options.dir])
    findings = console.apply_strict(built.evaluate(cluster), options.strict)
    if options.out is None:
        findings += () if cluster.name else unchosen(built.tenants)
        objects = built.on(Clusters(built.repo, cluster)).objects
        return console.print_objects(options, findings, objects)

    findings += losses.in_output(built, options.out)
    pending = output.changes(built, findings, options.out)
    if options.check:
        return console.print_objects(options, findings + output.stale_findings(pending))
    output.apply(pending)
    code = console.print_objects(options, findings)
    kept = "; a member with an error keeps its last output" if has_errors(findings) else ""
    console.note(f"{pluralize(len(pending), 'file')} changed in {printable(options.out)}{kept}")
    return code
