"""Which namespaces a merge would delete, and which units would not be deployed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from krmfn.core import rules
from krmfn.core.findings import Finding, Place
from krmfn.render.unit import Rendered
from krmfn.repo.applications import ApplicationSet


class Deletion(NamedTuple):
    namespace: str
    why: str
    place: Place


def deletions(
    before: Sequence[Rendered],
    after: Sequence[Rendered],
    old_sets: Sequence[ApplicationSet],
    new_sets: Sequence[ApplicationSet],
) -> Iterator[Deletion]:
    """Each unit is an Application, so a namespace goes with its unit even if another has it."""
    remaining = {rendered.unit.name: rendered for rendered in after}
    uses_argo = any(_deploying(old_sets, rendered) for rendered in before)
    for old in before:
        deployed_by, still_deployed_by = _deploying(old_sets, old), _deploying(new_sets, old)
        if makes_no_namespace(old) or (uses_argo and not deployed_by):
            continue
        namespace = old.tenant.name if old.tenant else old.unit.name
        new, path = remaining.get(old.unit.name), old.unit.path
        if new is None:
            yield Deletion(namespace, f"{path} is removed or renamed", Place(path))
        elif old.tenant and new.tenant and new.tenant.name != namespace:
            name, path = new.tenant.name_field, new.unit.path
            place = name.resource.place(*name.path) or Place(path)
            yield Deletion(namespace, f"{path} now makes the namespace {new.tenant.name}", place)
        elif makes_no_namespace(new):
            why = f"{new.unit.path} no longer makes its Namespace"
            yield Deletion(namespace, why, Place(new.unit.path))
        elif deployed_by and not still_deployed_by:
            why = "no ApplicationSet deploys it any more"
            yield Deletion(namespace, why, Place(deployed_by[0].resource.file))
        elif deployed_by and not any(
            then.keeps_resources or then.identity == now.identity
            for then in deployed_by
            for now in still_deployed_by
        ):
            why = "its Application is replaced, because it or its ApplicationSet is renamed"
            yield Deletion(namespace, why, Place(still_deployed_by[0].resource.file))


def undeployable(units: Sequence[Rendered], sets: Sequence[ApplicationSet]) -> Iterator[Finding]:
    """Reports the members that no ApplicationSet selects, or that stock Argo CD cannot expand."""
    uses_argo = any(_deploying(sets, rendered) for rendered in units)
    for rendered in units:
        if (tenant := rendered.tenant) is None:
            continue
        if uses_argo and not _deploying(sets, rendered):
            message = f"no ApplicationSet deploys {rendered.unit.path}"
            finding = tenant.name_field.breaks(rules.MEMBER_NOT_DEPLOYED, message)
            yield finding._replace(member=tenant.name)
        member = tenant.name_field.resource
        for application_set in sets if member.kind == "Member" else ():
            if error := application_set.cannot_expand(rendered.unit.name, member.at("kind")):
                yield error._replace(member=tenant.name)


def makes_no_namespace(rendered: Rendered) -> bool:
    """False for a unit that fails to render: Argo CD then leaves what it has deployed."""
    if rendered.tenant:
        return not any(item.is_a("Namespace") for item in rendered.tenant.deployed)
    return any(finding.rule is rules.NO_MEMBER_IN_FOLDER for finding in rendered.findings)


def _deploying(sets: Sequence[ApplicationSet], rendered: Rendered) -> list[ApplicationSet]:
    return [
        application_set for application_set in sets if application_set.deploys(rendered.unit.name)
    ]
