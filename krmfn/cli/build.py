"""`krmfn build`."""

import os
from collections.abc import Iterator

from krmfn.cli import clusters, console, inputs
from krmfn.cli.options import ModelOptions, RepoOptions
from krmfn.core import rules
from krmfn.core.findings import Finding, has_errors
from krmfn.core.settings import CLUSTER
from krmfn.core.text import printable
from krmfn.core.words import pluralize
from krmfn.engine.cluster import Cluster
from krmfn.files.tree import DiskTree
from krmfn.functions.clusters import Clusters, naming_clusters, unchosen
from krmfn.kube import stream
from krmfn.repo import losses, shares
from krmfn.repo.build import Build, Passed, find
from krmfn.repo.output import Output
from krmfn.tenancy.output_layout import cluster_folders
from krmfn.yaml import writer


class BuildOptions(RepoOptions, ModelOptions):
    out: str | None = None
    check: bool = False
    format: str = "yaml"


def run(options: BuildOptions) -> int:
    return _print(options) if options.out is None else _write(options, options.out)


def _print(options: BuildOptions) -> int:
    cluster = clusters.given(options, [options.dir])
    if options.format == "yaml":
        built = inputs.build_other(options, cluster) or _in_shares(options, cluster)
    else:
        built = inputs.build_any(options, cluster)
    findings = console.apply_strict(built.evaluate(cluster), options.strict)
    findings += () if cluster.name else unchosen(built.tenants)
    if "ARGOCD_APP_NAME" in os.environ:
        findings = [_as_plugin(finding, cluster.name) for finding in findings]
    if not built.passed:
        objects = built.on(Clusters(built.repo, cluster)).objects
        return console.print_objects(options, findings, objects)
    if not has_errors(findings):
        console.write(writer.join(_documents(built, cluster.name)))
    return console.print_verdict(options, findings)


def _in_shares(options: BuildOptions, cluster: Cluster) -> Build:
    settings, config = inputs.settings(offline=options.offline), inputs.platform(options.platform)
    empty, units = find(DiskTree(), options.dir, settings, config)
    is_printed = options.out is None
    names = [cluster.name] if is_printed else cluster_folders(empty.repo.platform, cluster.name)
    each = {name: cluster._replace(name=name) for name in names}
    return shares.build(empty, units, each, console.progress_bar())


def _documents(built: Build, cluster: str) -> Iterator[str]:
    for one in built.in_order:
        if isinstance(one, Passed):
            yield from one.documents.get(cluster, ())
        else:
            yield from stream.documents(one.deployed(cluster), are_all=False)


def _as_plugin(finding: Finding, cluster: str) -> Finding:
    """Argo CD applies and prunes by what it is given, and shows only errors."""
    if finding.rule is rules.CLUSTER_NOT_CHOSEN:
        fix = f"set {CLUSTER} in the Application's `plugin.env`; `krmfn init` writes that"
        return finding._replace(severity="error", fix=fix)
    # An Application for one of several clusters may be empty, so it would prune all that it has.
    is_emptied = cluster and finding.rule is rules.NO_MEMBER_IN_FOLDER
    return finding._replace(severity="error") if is_emptied else finding


def _write(options: BuildOptions, folder: str) -> int:
    cluster = clusters.given(options, [options.dir])
    built = _in_shares(options, cluster)
    output = Output(built, folder, cluster.name)
    by_cluster = {
        name: console.apply_strict(built.evaluate(cluster._replace(name=name)), options.strict)
        + losses.in_output(built, output, name)
        for name in output.clusters
    }
    pending = output.changes(by_cluster)
    findings = [*naming_clusters(by_cluster), *output.of_other_layout()]
    if options.check:
        return console.print_objects(options, [*findings, *output.stale_findings(pending)])
    output.apply(pending)
    code = console.print_objects(options, findings)
    kept = "; a member with an error keeps its last output" if has_errors(findings) else ""
    console.note(f"{pluralize(len(pending), 'file')} changed in {printable(folder)}{kept}")
    return code
