"""Pipeline: several functions in one process."""

from krmfn.config import kinds
from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.functions import registry
from krmfn.functions.resource_list import ResourceList
from krmfn.kube.resource import Field, Resource


def pipeline(resource_list: ResourceList) -> ResourceList:
    for prepared in steps_of(resource_list):
        try:
            answer = registry.call(prepared._replace(items=resource_list.items, results=()))
        except InputError as error:
            raise InputError(*resource_list.results, *error.findings) from None
        resource_list = resource_list.answer(answer.items, answer.results)
    return resource_list


def steps_of(resource_list: ResourceList) -> list[ResourceList]:
    """Returns the prepared steps, so that every config is checked before the first step runs."""
    steps: list[ResourceList] = []
    findings: list[Finding] = []
    for step in resource_list.spec["steps"]:
        try:
            steps.append(_prepared(step, resource_list))
        except InputError as error:
            findings += error.findings
    if findings:
        raise InputError(*findings)
    return steps


def step_config(step: Field) -> Resource:
    """Returns a step as a config of its own. A step need not state its apiVersion."""
    version = kinds.api_version_of(step["kind"].text)
    return Resource({"apiVersion": version, **step.mapping}, step.spot)


def _prepared(step: Field, resource_list: ResourceList) -> ResourceList:
    config = step_config(step)
    if (output := registry.output_of(config)).text == "none":
        message = "output: none would leave the next step nothing"
        raise InputError(output.breaks(rules.INVALID_CONFIG, message, "remove it from the step"))
    return registry.prepare(resource_list._replace(config=config, mode=None))
