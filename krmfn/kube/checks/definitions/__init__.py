"""Checks a CustomResourceDefinition."""

from krmfn.core import rules
from krmfn.core.findings import deduplicate
from krmfn.kube.checks.definitions import changes, conversion, naming, versions
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.wording import Findings, invalid
from krmfn.kube.resource import Field

_STRUCTS = """
    CustomResourceColumnDefinition CustomResourceConversion CustomResourceDefinition
    CustomResourceDefinitionNames CustomResourceDefinitionSpec CustomResourceDefinitionVersion
    CustomResourceSubresourceScale SelectableField ServiceReference ValidationRule WebhookConversion
"""


def _definition(crd: Field, context: Context) -> Findings:
    spec, old, minor = crd["spec"], context.old, context.api.minor
    faults = [*naming.faults(crd, old), *versions.faults(spec, context)]
    yield from deduplicate(
        fault.finding(crd.resource, rules.INVALID_VALUE, minor) for fault in faults
    )
    yield from conversion.check(spec["conversion"], context)
    keeps_unknown = spec["preserveUnknownFields"]
    if keeps_unknown and not (old and old.at(*keeps_unknown.path)):
        instead = "set x-kubernetes-preserve-unknown-fields to true in spec.versions[*].schema"
        yield invalid(keeps_unknown, f"cannot set to true, {instead} instead")
    if old:
        yield from changes.check(spec, old, minor)


CHECKS = Checks(
    contextual={"apiextensions.v1.CustomResourceDefinition": _definition}, by_hand=_STRUCTS.split()
)
