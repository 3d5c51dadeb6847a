"""`krmfn` and `krmfn generate|mutate|validate`: one function, on stdin or on files."""

import sys
from collections.abc import Sequence

from krmfn.cli import inputs, report
from krmfn.cli.options import Options
from krmfn.config import kinds
from krmfn.core import rules
from krmfn.core.data import Data
from krmfn.core.errors import InputError
from krmfn.core.findings import STDIN, Finding, Place, refused
from krmfn.core.words import counted
from krmfn.functions import registry
from krmfn.functions.resource_list import ResourceList
from krmfn.krm import protocol
from krmfn.kube import krm_annotations, stream
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.tenancy.context import Reach

_MAY_NEED_NO_INPUT = ("Member", "WebService", "Pipeline", "KCLRun", "ConfigMap")


def run(options: Options) -> int:
    configs = inputs.configs(options.config) if options.config else []
    config = next(iter(configs), None)
    files = [path for path in options.paths if path != "-"]
    makes_objects = config is not None and config.kind in _MAY_NEED_NO_INPUT
    makes_objects |= options.function is not None
    reads_stdin = "-" in options.paths or not (files or (makes_objects and inputs.is_terminal()))
    documents = inputs.stdin() if reads_stdin else []
    if protocol.is_resource_list(documents) and not files:
        request = protocol.Request(documents)
        if request.config and not configs and _is_rendered(documents[0].value, options):
            request.reach = request.reach._replace(is_input=True)
        return _answer(request, configs, options)

    items = [item for each in documents for item in stream.unwrap(each.value, each.spot)]
    reach = Reach("pipe", mount=protocol.mount())
    if files:
        from krmfn.repo import inputs as repo_inputs

        expands = options.command != "mutate" and (config is None or config.kind == "Platform")
        items += repo_inputs.read_paths(files, with_workloads=expands)
    if files or (config and config.kind == "Member"):
        reach = Reach("files")
    if not (items or documents or makes_objects):
        raise InputError(
            rules.EMPTY_INPUT.found(
                "the input holds no objects", Place(files[0] if files else STDIN)
            )
        )
    answer = call(items, reach, configs, options)
    if files:
        left_out = report.weighed(options, repo_inputs.left_out(files, answer.results))
        answer = answer._replace(results=(*answer.results, *left_out))

    objects: Sequence[Resource] | None = answer.items
    if options.command == "validate":
        # In a pipe the objects go on to the next command. Otherwise only the findings matter.
        objects = None if files or sys.stdout.isatty() else objects
    elif _generates(answer) and not options.function:
        objects = list(filter(krm_annotations.is_deployable, answer.items))
    code = report.finish(options, answer.results, objects)
    if objects is None and not answer.results and options.format != "json":
        report.note(
            f"{counted(len(items), 'object')} checked for Kubernetes "
            f"{KubeAPI().version}, no findings"
        )
    return code


def call(
    items: list[Resource], reach: Reach, configs: Sequence[Resource], options: Options
) -> ResourceList:
    reach = reach._replace(
        platform=inputs.platform(options), crds=inputs.crds(options), trusts_kcl=options.trust_kcl
    )
    mode = next((mode for mode in kinds.MODES if mode == options.command), None)
    asked = ResourceList(items, next(iter(configs), None), mode, (), reach, configs[1:])
    answer = registry.run(asked, options.function)
    return answer._replace(results=tuple(report.weighed(options, answer.results)))


def _is_rendered(resource_list: Data, options: Options) -> bool:
    """A member's folder or a chart can render to a ResourceList, and no caller named its config.

    helm never sends one. What kustomize prints has metadata and sorted keys, unlike what it sends.
    """
    keys = list(resource_list)
    return options.command == "post-render" or ("metadata" in keys and keys == sorted(keys))


def _answer(request: protocol.Request, configs: list[Resource], options: Options) -> int:
    configs = configs or ([request.config] if request.config else [])
    answer = call(request.items, request.reach, configs, options)
    if options.format in ("json", "salt"):
        return report.finish(options, answer.results, answer.items)
    findings: Sequence[Finding] = answer.results
    try:
        text = request.answer(answer.items, findings)
    except InputError as error:
        findings = (*findings, *error.findings)
        text = request.answer(request.items, findings)
    report.out(text)
    report.tell(findings)
    return int(refused(findings))


def _generates(answer: ResourceList) -> bool:
    if answer.mode or not answer.config:
        return answer.mode in (None, "generate")
    kind = kinds.KINDS.get(answer.config.kind)
    return kind is not None and kind.modes[0] == "generate"
