"""Pipeline: several functions in one process."""

from krmfn.config import kinds
from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.functions import registry
from krmfn.functions.resource_list import ResourceList
from krmfn.kube.resource import Field, Resource


def pipeline(given: ResourceList) -> ResourceList:
    for prepared in steps_of(given):
        try:
            answer = registry.call(prepared._replace(items=given.items, results=()))
        except InputError as error:
            raise InputError(*given.results, *error.findings) from None
        given = given.answer(answer.items, answer.results)
    return given


def steps_of(given: ResourceList) -> list[ResourceList]:
    """Every step's config is checked before the first one runs."""
    steps: list[ResourceList] = []
    findings: list[Finding] = []
    for step in given.spec["steps"]:
        try:
            steps.append(_prepared(step, given))
        except InputError as error:
            findings += error.findings
    if findings:
        raise InputError(*findings)
    return steps


def _prepared(step: Field, given: ResourceList) -> ResourceList:
    version = kinds.api_version_of(step["kind"].text)
    config = Resource({"apiVersion": version, **step.mapping}, step.spot)
    if (output := registry.output_of(config)).text == "none":
        message = "output: none would leave the next step nothing"
        raise InputError(output.breaks(rules.INVALID_CONFIG, message, "remove it from the step"))
    return registry.prepare(given._replace(config=config, mode=None))
