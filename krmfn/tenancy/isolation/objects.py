"""Runs the checks of single objects, and leaves out what the template brings."""

from collections.abc import Iterable, Iterator

from krmfn.core.findings import Finding
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource
from krmfn.tenancy.isolation import (
    controllers,
    ingress,
    network_policies,
    pods,
    references,
    services,
    storage,
    subjects,
)
from krmfn.tenancy.isolation.boundary import Boundary, Reach, is_members_choice

_CHECKS = (pods, storage, services, ingress, subjects, network_policies, controllers, references)
_GUARDS = ("Namespace", "ResourceQuota", "LimitRange")


def findings(boundary: Boundary) -> Iterator[Finding]:
    tenant = boundary.tenant
    found = list(_reaches(tenant.objects, boundary))
    brought = _reaches(tenant.baseline or (), boundary) if found and tenant.has_template else ()
    given = {reach.key for reach in brought if not is_members_choice(reach.field, tenant)}
    for reach in found:
        if reach.key not in given:
            yield reach.field.breaks(reach.rule, reach.message, reach.fix)
    yield from network_policies.changed_guards(tenant)


def _reaches(objects: Iterable[Resource], boundary: Boundary) -> Iterator[Reach]:
    for item in filter(krm_annotations.is_deployable, objects):
        for module in _CHECKS if item.group or item.kind not in _GUARDS else ():
            yield from module.reaches(item, boundary)
