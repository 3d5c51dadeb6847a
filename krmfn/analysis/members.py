"""Who has what: each member's namespaces, owners, budget, exceptions and expiry."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from krmfn.analysis.capacity import validate_quotas
from krmfn.core.findings import Finding
from krmfn.engine.evaluate import render_errors, trace
from krmfn.kube.api import BUNDLED_API
from krmfn.kube.namespaces import RBAC
from krmfn.kube.pods import Amounts, added
from krmfn.kube.resource import Field, Resource
from krmfn.render.unit import Rendered, tenants_of
from krmfn.tenancy import access, budget, dates, expiry, labels
from krmfn.tenancy.platform import Platform, Waiver
from krmfn.tenancy.tenant import Tenant

Status = Literal["ok", "expired", "empty", "broken"]

_OWNERS_ROLES = ("admin", "edit", "cluster-admin")


class Namespace(NamedTuple):
    name: str
    clusters: list[str]
    owners: list[str]  # As `member add --owner` takes them: KIND:NAME.
    expires: str | None


class Budget(NamedTuple):
    cluster: str  # Empty if the repo names none.
    used: Amounts  # The sum of the quotas, for each key that all of them have.
    ceilings: Amounts


class Listing(NamedTuple):
    name: str
    path: str
    description: str
    namespaces: list[Namespace]
    budgets: list[Budget]
    exceptions: list[Waiver]
    errors: list[Finding]

    @property
    def owners(self) -> list[str]:
        return list(dict.fromkeys(owner for one in self.namespaces for owner in one.owners))

    @property
    def clusters(self) -> list[str]:
        return [one.cluster for one in self.budgets if one.cluster]

    @property
    def expires(self) -> str | None:
        """The first day on which one of its namespaces ends."""
        return min(filter(None, (one.expires for one in self.namespaces)), default=None)

    @property
    def status(self) -> Status:
        if self.errors or not self.namespaces:
            return "broken" if self.errors else "empty"
        return "expired" if self.expires and dates.has_passed(self.expires) else "ok"

    def on(self, cluster: str) -> "Listing":
        """Returns what it has on one of its clusters."""
        return self._replace(
            namespaces=[one for one in self.namespaces if cluster in one.clusters],
            budgets=[one for one in self.budgets if one.cluster == cluster],
        )


def listings(
    units: Sequence[Rendered], clusters: Mapping[str, Sequence[Tenant]], platform: Platform
) -> Iterator[Listing]:
    """Yields one for each member, by name. `clusters` has the namespaces that go to each."""
    members: dict[str, list[Rendered]] = {}
    for rendered in units:
        members.setdefault(rendered.member, []).append(rendered)
    placed: dict[str, dict[str, list[Tenant]]] = {}
    for cluster, tenants in clusters.items():
        for tenant in tenants:
            placed.setdefault(tenant.member, {}).setdefault(cluster, []).append(tenant)
    exceptions: dict[str, list[Waiver]] = {}
    for waiver in platform.exceptions:
        exceptions.setdefault(waiver.member, []).append(waiver)
    for name, own in sorted(members.items()):
        tenants, where = tenants_of(own), placed.get(name, {})
        ceilings = budget.ceiling_amounts(platform.for_member(name))
        yield Listing(
            name,
            own[0].unit.path,
            next(filter(None, map(_description, tenants)), ""),
            [_namespace(tenant, where) for tenant in tenants],
            [Budget(cluster, _used(there), ceilings) for cluster, there in where.items()],
            exceptions.get(name, []),
            _errors(own, tenants),
        )


def _errors(units: Sequence[Rendered], tenants: Sequence[Tenant]) -> list[Finding]:
    """Returns those that make the listing wrong or incomplete. No rule of the Platform is run."""
    findings = [finding for rendered in units for finding in rendered.findings]
    if tenants:
        findings += (*validate_quotas(tenants, BUNDLED_API), *expiry.findings(tenants))
    return trace(units, render_errors(findings))


def _description(tenant: Tenant) -> str:
    namespaces = (item for item in tenant.objects if item.is_a("Namespace"))
    recorded = (item.at("metadata", "annotations", labels.DESCRIPTION).text for item in namespaces)
    return next(recorded, "")


def _namespace(tenant: Tenant, clusters: Mapping[str, Sequence[Tenant]]) -> Namespace:
    names = [
        name
        for name, there in clusters.items()
        if name and any(one.name_field is tenant.name_field for one in there)
    ]
    bindings = filter(_binds_owners, tenant.deployed)
    owners = (_owner(subject, item) for item in bindings for subject in item.at("subjects"))
    return Namespace(tenant.name, names, list(dict.fromkeys(owners)), expiry.last_day(tenant))


def _binds_owners(item: Resource) -> bool:
    """A member that is no Member usually binds one of Kubernetes' own roles."""
    role = item.at("roleRef")
    is_powerful = role["kind"].text == "ClusterRole" and role["name"].text in _OWNERS_ROLES
    return item.is_a("RoleBinding", RBAC) and (is_powerful or access.is_for_owners(item))


def _owner(subject: Field, binding: Resource) -> str:
    kind, name = subject["kind"].text, subject["name"].text
    if kind == "ServiceAccount":
        name = f"{subject['namespace'].text or binding.namespace}/{name}"
    return f"{kind}:{name}"


def _used(tenants: Iterable[Tenant]) -> Amounts:
    quotas = list(map(budget.hard_limits, tenants))
    total = added(*quotas)
    return {key: total[key] for key in total if all(key in hard for hard in quotas)}
