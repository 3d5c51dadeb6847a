"""Validate: what the API server would say of each object."""

from krmfn.core.findings import warnings_as_errors
from krmfn.engine import validation
from krmfn.functions.resource_list import ResourceList


def validate(resource_list: ResourceList) -> ResourceList:
    findings = validation.validate(resource_list.items, resource_list.api)
    is_strict = resource_list.spec["strict"]
    return resource_list.answer(
        resource_list.items, warnings_as_errors(findings) if is_strict else findings
    )
