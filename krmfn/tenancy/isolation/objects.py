"""Runs the checks of single objects, and leaves out what the template brings."""

from collections.abc import Iterable, Iterator

from krmfn.core.findings import Finding
from krmfn.kube import krm_annotations
from krmfn.kube.resource import Resource
from krmfn.tenancy.guards import is_managed
from krmfn.tenancy.isolation import (
    controllers,
    ingress,
    network_policies,
    pods,
    references,
    roles,
    services,
    storage,
    subjects,
)
from krmfn.tenancy.isolation.boundary import Boundary, Reach, is_members_choice

_CHECKS = (
    *(pods, storage),
    *(services, ingress, network_policies),
    *(subjects, roles, controllers, references),
)


def findings(boundary: Boundary) -> Iterator[Finding]:
    tenant = boundary.tenant
    # Of the template's guards and roles, only a binding has something of the member's: its owners.
    managed = filter(is_managed, tenant.baseline or ()) if tenant.has_template else ()
    skipped = {item for item in managed if item.kind != "RoleBinding"}
    found = list(_reaches((item for item in tenant.objects if item not in skipped), boundary))
    brought = _reaches(tenant.baseline or (), boundary) if found and tenant.has_template else ()
    given = {reach.key for reach in brought if not is_members_choice(reach.field, tenant)}
    for reach in found:
        if reach.key not in given:
            yield reach.field.breaks(reach.rule, reach.message, reach.fix)
    yield from network_policies.changed_guards(tenant)


def _reaches(objects: Iterable[Resource], boundary: Boundary) -> Iterator[Reach]:
    for item in filter(krm_annotations.is_deployable, objects):
        for module in _CHECKS:
            yield from module.reaches(item, boundary)
