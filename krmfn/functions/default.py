"""With no config, the items say what is to be done."""

import os
from collections.abc import Sequence

from krmfn.config import kinds
from krmfn.core import rules
from krmfn.core.errors import UsageError
from krmfn.core.findings import Finding
from krmfn.functions import members, registry, validate
from krmfn.functions.resource_list import ResourceList
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource
from krmfn.tenancy import layout


def everything(given: ResourceList) -> ResourceList:
    """Each KCLRun in turn. Or else what Platform does, and Validate for the rest."""
    if programs := _programs(given.items):
        answer = _each_in_turn(given, programs)
        if given.mode != "validate":
            return answer
        return answer.answer(given.items, validate.faults(given.items, given.definitions))
    if given.mode == "mutate":
        raise UsageError("mutate needs a config; give one with --config FILE")
    if given.mode != "validate" and given.reach.route != "kpt":
        given = with_configs_run(given)

    requests = members.requests_among(given.items)
    rendering = members.rendered(given, requests, requests, whole=True)
    others = rendering.others
    if given.mode == "generate":
        others = list(filter(krm_annotations.is_function_config, others))
    findings = validate.faults(others, given.definitions)
    if given.reach.route != "kpt":
        findings += not_run(others, given)
    answer = members.placed(given, rendering, requests)
    return answer.answer(answer.items, findings)


def with_configs_run(given: ResourceList) -> ResourceList:
    """Those that may stand among the items: each WebService, then each KCLRun."""
    services = [item for item in given.items if kinds.is_a(item, "WebService")]
    own = [item for item in services if not _is_a_members(item)]
    return _each_in_turn(given, own + _programs(given.items))


def _programs(items: Sequence[Resource]) -> list[Resource]:
    """None beside a Member or a Platform, for then it may well be a member who wrote them."""
    found = [item for item in items if item.kind == "KCLRun" and kinds.is_built_in(item)]
    if found and any(item.kind in ("Member", "Platform") for item in items):
        return []
    return [item for item in found if not _is_a_members(item)]


def _is_a_members(item: Resource) -> bool:
    if item.file.startswith("<"):
        return False
    is_on_disk = item.spot is not None and item.spot.file is None
    return layout.is_in_a_members_folder(item.file, os.path.isfile if is_on_disk else None)


def _each_in_turn(given: ResourceList, configs: list[Resource]) -> ResourceList:
    """Under kpt the configs stay, or it would delete their files."""
    answer = given
    if given.reach.route != "kpt" and configs:
        answer = given.answer(item for item in given.items if item not in configs)
    answer = answer._replace(reach=given.reach._replace(is_input=True))
    for config in configs:
        answer = registry.call(registry.prepare(answer._replace(config=config, mode=given.mode)))
    return answer._replace(config=None, mode=given.mode, reach=given.reach)


def not_run(items: Sequence[Resource], given: ResourceList) -> list[Finding]:
    """A KCLRun may be a validator, and one that is not run must not look as if it had passed."""
    findings = []
    for item in filter(krm_annotations.is_function_config, items):
        found = item.at("kind").breaks(
            rules.CONFIG_NOT_RUN, f"{item.ref} is a config, and is not run"
        )
        if item.kind == "KCLRun" and (item.file.startswith("<") or _is_a_members(item)):
            message = f"{item.ref} may be a member's, and is never run"
            findings.append(found._replace(severity="error", message=message))
        elif given.mode != "validate" and item.kind != "Platform" and kinds.is_built_in(item):
            findings.append(found)
    return findings
