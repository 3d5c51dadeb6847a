"""`krmfn` and `krmfn generate|mutate|validate`: one function, on stdin or on files."""

import os
import sys
from collections.abc import Sequence
from functools import cache
from typing import get_args

from krmfn.cli import clusters, console, inputs
from krmfn.cli.options import BeforeOptions, LiveOptions, ModelOptions, ReportOptions
from krmfn.config import kinds
from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import STDIN, Finding, Place, has_errors
from krmfn.core.text import printable
from krmfn.core.words import format_list, pluralize
from krmfn.engine.cluster import Cluster
from krmfn.files.tree import DiskTree
from krmfn.functions import registry
from krmfn.functions.context import RunContext
from krmfn.functions.resource_list import ResourceList
from krmfn.krm import protocol
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource

_MAY_NEED_NO_INPUT = ("Member", "WebService", "Pipeline", "KCLRun", "ConfigMap")


class FunctionOptions(ReportOptions, LiveOptions, ModelOptions, BeforeOptions):
    paths: Sequence[str] = ()
    config: str | None = None
    prune: bool = False
    platform: str | None = None
    trust_kcl: bool = False
    function: registry.Run | None = None  # Passed to `krmfn.run`; it has no flag.
    format: str = "yaml"

    @property
    def files(self) -> list[str]:
        return [path for path in self.paths if path != "-"]

    @property
    def mode(self) -> kinds.Mode | None:
        return next((mode for mode in get_args(kinds.Mode) if mode == self.command), None)


def run(options: FunctionOptions) -> int:
    """Runs one function on stdin or on files. If the command is no mode, the config chooses one."""
    configs = inputs.configs(options.config) if options.config else []
    config = next(iter(configs), None)
    files = options.files
    makes_objects = _makes_objects(config, options)
    reads_stdin = "-" in options.paths or not (files or (makes_objects and inputs.is_terminal()))
    documents = inputs.stdin() if reads_stdin else []
    if protocol.is_resource_list(documents) and not files:
        request = protocol.Request(documents)
        from_helm = options.command == "post-render"
        if request.config and not configs and (from_helm or _is_rendered(documents[0].value)):
            request.context = request.context._replace(is_config_from_input=True)
        return _answer(request, configs, options)

    is_plain = options.mode == "validate" and not (config or options.function or reads_stdin)
    if is_plain and len(files) == 1 and (code := _validate_units(files[0], options)) is not None:
        return code
    return _run_on_objects(inputs.objects_of(documents), bool(documents), configs, options)


def _validate_units(folder: str, options: FunctionOptions) -> int | None:
    """Returns None unless the folder is a repo whose units are not members' folders."""
    if not os.path.isdir(folder):
        return None
    from krmfn.repo.units import build_units

    settings, platform = inputs.settings(offline=options.offline), inputs.platform(options.platform)
    given = cache(lambda: _given(options))
    built = build_units(folder, settings, platform, console.progress_bar(), cluster=given)
    if not built:
        return None
    context = RunContext(settings=settings, platform=platform)
    context = _with_cluster(context, given(), built.objects, options)
    findings = console.apply_strict(built.evaluate(context.cluster), options.strict)
    if not findings and options.format == "yaml":
        _note_checked(pluralize(len(built.units), "unit"), context, options)
    return console.print_objects(options, findings)


def _run_on_objects(
    items: list[Resource], has_stdin: bool, configs: list[Resource], options: FunctionOptions
) -> int:
    config, tree = next(iter(configs), None), DiskTree()
    files = options.files
    context = RunContext("pipe", tree, mount=protocol.mount())
    if files or (config and config.kind == "Member"):
        context = RunContext("files", tree)
    if files:
        from krmfn.discovery import paths

        is_default = not options.function and (config is None or config.kind == "Platform")
        if is_default and options.mode != "mutate":
            named = paths.discover_paths(tree, files)
        else:
            named = paths.PathContents(items=paths.read_paths(tree, files))
        items += named.items
        context = context._replace(units=named.units, is_whole_repo=named.is_whole_repo)
    if not (items or has_stdin or _makes_objects(config, options) or context.units):
        place = Place(files[0] if files else STDIN)
        raise InputError(rules.EMPTY_INPUT.found("the input holds no objects", place))
    answer = call(items, context, configs, options)
    if files:
        misnamed = paths.misnamed_files(tree, files, answer.results)
        answer = answer.answer(answer.items, console.apply_strict(misnamed, options.strict))

    objects: Sequence[Resource] | None = answer.items
    if options.mode == "validate":
        # In a pipe the objects go on to the next command. Otherwise only the findings matter.
        is_piped = options.format == "yaml" and not (files or sys.stdout.isatty())
        objects = objects if is_piped else None
    elif _generates(answer) and not options.function:
        objects = list(filter(krm_annotations.is_deployable, answer.items))
    code = console.print_objects(options, answer.results, objects)
    if objects is None and not answer.results and options.format == "yaml":
        counts = [pluralize(len(context.units), "member")] if context.units else []
        if items or not counts:
            counts.append(pluralize(len(items), "object"))
        if (before := answer.context.before) and not context.units:
            updates = sum(before.of(item, answer.context.api) is not None for item in items)
            counts[-1] += f" ({pluralize(updates, 'update')})"
        _note_checked(" and ".join(counts), answer.context, options)
    return code


def _note_checked(what: str, context: RunContext, options: FunctionOptions) -> None:
    target, is_default = (
        f"Kubernetes {context.api.version}",
        not (options.config or options.function),
    )
    if is_default and not context.cluster.is_given:
        target = format_list(clusters.listed(context, options.files).names) or target
    console.note(printable(f"{what} checked for {target}, no findings"))


def _given(options: FunctionOptions) -> Cluster:
    # What a config does to objects must not depend on the rest of the repo.
    nearby = options.files if options.mode == "validate" or not options.config else ()
    return clusters.given(options, nearby, inputs.connect_if_live(options))


def _with_cluster(
    context: RunContext,
    cluster: Cluster,
    items: Sequence[Resource],
    options: FunctionOptions,
    config: Resource | None = None,
) -> RunContext:
    context = context._replace(cluster=cluster)
    if options.cluster or (cluster.name and context.route == "pipe" and not options.config):
        try:
            context = clusters.chosen(context, clusters.listed(context, options.files))
        except UsageError:
            # A Platform that comes with the input is read later, and the name is checked then.
            if not any(kinds.is_a(item, "Platform") for item in ([config] if config else items)):
                raise
    if not (options.before or options.server_side or options.prune):
        return context
    from krmfn.cli.before import pruned, read_before

    before = read_before(options, context, builds=not options.files)
    before = pruned(before, items, context) if options.prune else before
    return context._replace(cluster=context.cluster._replace(before=before))


def _makes_objects(config: Resource | None, options: FunctionOptions) -> bool:
    return options.function is not None or bool(config and config.kind in _MAY_NEED_NO_INPUT)


def call(
    items: list[Resource], context: RunContext, configs: list[Resource], options: FunctionOptions
) -> ResourceList:
    context = context._replace(
        platform=inputs.platform(options.platform),
        settings=inputs.settings(offline=options.offline, trust_kcl=options.trust_kcl),
    )
    context = _with_cluster(
        context, _given(options), items, options, config := next(iter(configs), None)
    )
    asked = ResourceList(items, config, options.mode, (), context, configs[1:])
    answer = registry.run(asked, options.function)
    return answer._replace(results=tuple(console.apply_strict(answer.results, options.strict)))


def _is_rendered(resource_list: Data) -> bool:
    """A member's folder or a chart can render to a ResourceList, and no caller named its config.

    helm never sends one. What kustomize prints has metadata and sorted keys, unlike what it sends.
    """
    keys = list(resource_list)
    return "metadata" in keys and keys == sorted(keys)


def _answer(request: protocol.Request, configs: list[Resource], options: FunctionOptions) -> int:
    configs = configs or ([request.config] if request.config else [])
    answer = call(request.items, request.context, configs, options)
    if options.format != "yaml":
        objects = None if options.mode == "validate" else answer.items
        return console.print_objects(options, answer.results, objects)
    findings: Sequence[Finding] = answer.results
    try:
        text = request.answer(answer.items, findings)
    except InputError as error:
        findings = (*findings, *error.findings)
        text = request.answer(request.items, findings)
    console.write(text)
    console.print_findings(findings)
    return int(has_errors(findings))


def _generates(answer: ResourceList) -> bool:
    if answer.mode or not answer.config:
        return answer.mode in (None, "generate")
    kind = kinds.KINDS.get(answer.config.kind)
    return kind is not None and kind.modes[0] == "generate"
