"""Validate: checks each object as the API server would."""

from krmfn.core.findings import warnings_as_errors
from krmfn.engine import validation
from krmfn.functions.resource_list import ResourceList


def validate(resource_list: ResourceList) -> ResourceList:
    findings = validation.validate(
        resource_list.items, resource_list.api, resource_list.context.before
    )
    if resource_list.spec["strict"]:
        findings = warnings_as_errors(findings)
    return resource_list.answer(resource_list.items, findings)
