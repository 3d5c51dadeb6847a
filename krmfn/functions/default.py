"""The function that runs when there is no config: the items say what to do."""

from collections.abc import Sequence

from krmfn.config import kinds
from krmfn.core import rules
from krmfn.core.errors import InputError, UsageError
from krmfn.core.findings import Finding
from krmfn.engine.validation import validate
from krmfn.functions import members, registry
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource
from krmfn.tenancy import layout


def run_default(resource_list: ResourceList) -> ResourceList:
    """Runs each KCLRun in turn. With none, it does what Platform does, and validates the rest."""
    mode, is_package = resource_list.mode, resource_list.context.route == "kpt"
    if programs := _programs(resource_list):
        answer = _run_in_turn(resource_list, [], programs)
        if mode != "validate":
            return answer
        items, before = resource_list.items, resource_list.context.before
        return answer.answer(items, validate(items, resource_list.api, before))
    if mode == "mutate":
        raise UsageError("mutate needs a config; give one with --config FILE")
    if mode != "validate" and not is_package:
        resource_list = run_embedded_configs(resource_list)

    expansion = members.expand_items(resource_list)
    others = expansion.others
    if mode == "generate":
        others = list(filter(krm_annotations.is_function_config, others))
    findings = expansion.evaluate(others)
    if not is_package:
        findings += configs_not_run(others, resource_list)
    return expansion.answer(findings)


def run_embedded_configs(resource_list: ResourceList) -> ResourceList:
    """Runs the configs that may stand among the items: each WebService, then each KCLRun."""
    services = [
        item
        for item in resource_list.items
        if kinds.is_a(item, "WebService") and not _is_a_members(item, resource_list)
    ]
    return _run_in_turn(resource_list, services, _programs(resource_list))


def configs_not_run(items: Sequence[Resource], resource_list: ResourceList) -> list[Finding]:
    """A KCLRun may be a validator, and one that is not run must not look as if it had passed."""
    findings = []
    for item in filter(krm_annotations.is_function_config, items):
        message = f"{item.ref} is a config, and is not run"
        finding = item.at("kind").breaks(rules.CONFIG_NOT_RUN, message)
        is_piped = not resource_list.context.tree.is_file(item.file)
        if item.kind == "KCLRun" and (is_piped or _is_a_members(item, resource_list)):
            message = f"{item.ref} may be a member's, and is never run"
            findings.append(finding._replace(severity="error", message=message))
        elif (
            resource_list.mode != "validate" and item.kind != "Platform" and kinds.is_built_in(item)
        ):
            findings.append(finding)
    return findings


def _programs(resource_list: ResourceList) -> list[Resource]:
    """Never run a KCLRun next to a Member or a Platform: it may be untrusted."""
    items = resource_list.items
    programs = [item for item in items if item.kind == "KCLRun" and kinds.is_built_in(item)]
    if programs and (
        resource_list.context.units or any(item.kind in ("Member", "Platform") for item in items)
    ):
        return []
    return [item for item in programs if not _is_a_members(item, resource_list)]


def _is_a_members(item: Resource, resource_list: ResourceList) -> bool:
    tree = resource_list.context.tree
    return tree.is_file(item.file) and layout.is_members_file(tree, item.file)


def _run_in_turn(
    resource_list: ResourceList, services: list[Resource], programs: list[Resource]
) -> ResourceList:
    """Under kpt the configs stay among the items, or it would delete their files."""
    answer, context, mode = resource_list, resource_list.context, resource_list.mode
    if context.route != "kpt" and (configs := {*services, *programs}):
        answer = answer.answer(item for item in answer.items if item not in configs)
    answer = answer._replace(context=context._replace(is_config_from_input=True))
    answer = _run_web_services(answer, services)
    for config in programs:
        answer = registry.call(registry.prepare(answer._replace(config=config, mode=mode)))
    return answer._replace(config=None, mode=mode, context=context)


def _run_web_services(resource_list: ResourceList, services: list[Resource]) -> ResourceList:
    """Each gets only the items of its own name, so that many of them take no longer each."""
    if not services:
        return resource_list
    items, findings = list(resource_list.items), list[Finding]()
    by_name: dict[str, list[int]] = {}
    for index, item in enumerate(items):
        by_name.setdefault(item.name, []).append(index)
    for config in services:
        own = by_name.setdefault(config.name, [])
        given = resource_list._replace(items=[items[at] for at in own], config=config, results=())
        try:
            answer = registry.call(registry.prepare(given))
        except InputError as error:
            raise InputError(*registry.redacted(error.findings, items)) from None
        added = answer.items[len(own) :]
        for index, item in zip(own, answer.items, strict=False):
            items[index] = item
        own += range(len(items), len(items) + len(added))
        items += added
        findings += answer.results
    return resource_list.answer(items, registry.redacted(findings, items))
