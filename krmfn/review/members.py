"""Which members would not be deployed, or could not be."""

from collections.abc import Iterator, Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.discovery.inventory import Inventory
from krmfn.discovery.members import cannot_expand, stock_deployers
from krmfn.render.unit import Rendered


def undeployable(members: Sequence[Rendered], inventory: Inventory) -> Iterator[Finding]:
    """Reports the members that no deployer selects, or that stock Argo CD cannot expand."""
    passed_over = {unit.path for unit in inventory.undeployed_members}
    deployers = "no ApplicationSet" if inventory.context.sets else "nothing"
    stock = stock_deployers(inventory)
    for unit, tenant in ((one.unit, one.tenants[0]) for one in members if one.tenants):
        if unit.path in passed_over:
            message = f"{deployers} deploys {unit.path}"
            finding = tenant.member_field.breaks(rules.MEMBER_NOT_DEPLOYED, message)
            yield finding._replace(member=tenant.member)
        if (member := tenant.name_field.resource).kind == "Member":
            for deployer in stock.get(unit.path, ()):
                error = cannot_expand(deployer, unit.path, member.at("kind"))
                yield error._replace(member=tenant.member)


def makes_no_namespace(rendered: Rendered) -> bool:
    """False for a unit that fails to render: Argo CD then leaves what it has deployed."""
    if rendered.tenants:
        return not any(item.is_a("Namespace") for item in rendered.deployed())
    return any(finding.rule is rules.NO_MEMBER_IN_FOLDER for finding in rendered.findings)
