"""Which members would not be deployed, could not be, or would go to the wrong cluster."""

from collections.abc import Callable, Iterator, Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.discovery.inventory import Inventory
from krmfn.discovery.members import cannot_expand, stock_deployers
from krmfn.render.unit import Deployer, Rendered, Unit
from krmfn.tenancy import layout
from krmfn.tenancy.tenant import on_cluster

_RUN_INIT = "run `krmfn init`, which writes an ApplicationSet for the Platform's clusters"

ClusterNamer = Callable[[str | None], str | None]  # The listed cluster that a destination is.


def undeployable(
    members: Sequence[Rendered], inventory: Inventory, name_of: ClusterNamer
) -> Iterator[Finding]:
    """Reports the members that their deployers miss, cannot expand, or send astray."""
    passed_over = {unit.path for unit in inventory.undeployed_members}
    nobody = "no ApplicationSet" if inventory.context.sets else "nothing"
    stock = stock_deployers(inventory)
    deployed: dict[str, list[Unit]] = {}
    for unit in (unit for unit in inventory.units if unit.is_member and unit.deployer):
        deployed.setdefault(unit.path, []).append(unit)
    for rendered in (rendered for rendered in members if rendered.tenants):
        path, field, found = rendered.unit.path, rendered.tenants[0].member_field, []
        if path in passed_over:
            found.append(field.breaks(rules.MEMBER_NOT_DEPLOYED, f"{nobody} deploys {path}"))
        elif (units := deployed.get(path)) and inventory.context.clusters:
            found += _left_out(rendered, units, inventory, nobody)
            found += (one for unit in units for one in _astray(rendered, unit, name_of))
        if field.resource.kind == "Member":
            kind = field.resource.at("kind")
            found += (cannot_expand(deployer, path, kind) for deployer in stock.get(path, ()))
        yield from (finding._replace(member=rendered.member) for finding in found)


def _left_out(
    member: Rendered, units: Sequence[Unit], inventory: Inventory, nobody: str
) -> Iterator[Finding]:
    """Where the Platform lists clusters, each has its own output and needs its own deployer."""
    field, built = member.tenants[0].member_field, {unit.built_for for unit in units}
    for unit in units:
        if unit.deployer and unit.output and not unit.built_for:
            message = (
                f"{_describe(unit.deployer)} reads {unit.output}, which is no longer updated: with "
                f"`clusters`, the output is in {layout.RENDERED}/CLUSTER/{member.unit.name}"
            )
            yield field.breaks(rules.MEMBER_NOT_DEPLOYED, message, _RUN_INIT)
    wanted = (name for name in inventory.context.clusters if on_cluster(member.tenants, name))
    if "" not in built and (missing := [name for name in wanted if name not in built]):
        message = f"{nobody} deploys {member.unit.path} to {format_list(missing)}"
        yield field.breaks(rules.MEMBER_NOT_DEPLOYED, message, _RUN_INIT)


def _astray(member: Rendered, unit: Unit, name_of: ClusterNamer) -> Iterator[Finding]:
    destination = name_of(unit.cluster)
    if unit.deployer is None or (unit.built_for and destination in (None, unit.built_for)):
        return
    for tenant in on_cluster(member.tenants, unit.built_for):
        if tenant.clusters and destination not in tenant.clusters:
            message = (
                f"{tenant.name} is for {format_list(tenant.clusters)}, but "
                f"{_describe(unit.deployer)} deploys it to {unit.cluster}"
            )
            finding = tenant.name_field.breaks(rules.WRONG_CLUSTER, message)
            yield finding if destination else finding._replace(severity="warning")


def _describe(deployer: Deployer) -> str:
    owner = deployer.generator or deployer.resource
    return f"the {owner.kind} {owner.name}"


def makes_no_namespace(rendered: Rendered) -> bool:
    """False for a unit that fails to render: Argo CD then leaves what it has deployed."""
    if rendered.tenants:
        return not any(item.is_a("Namespace") for item in rendered.deployed())
    return any(finding.rule is rules.NO_MEMBER_IN_FOLDER for finding in rendered.findings)
