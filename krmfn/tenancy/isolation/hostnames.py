"""Hostnames that two namespaces use in one cluster."""

from collections.abc import Container, Iterable, Iterator, Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube import hostnames
from krmfn.kube.hostnames import Claim, Index
from krmfn.kube.resource import Resource
from krmfn.tenancy.isolation.boundary import is_members_choice
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.tenant import Tenant, by_member


def conflicts(
    tenants: Sequence[Tenant], checked: Container[str], platform: Platform
) -> Iterator[Finding]:
    """Reports both sides, because nothing here says which had the hostname first.

    `tenants` are those of one cluster. One side must be among the members in `checked`.
    """
    claims = {tenant.name: _claims(tenant.deployed) for tenant in tenants}
    owned = [(tenant.member, claim) for tenant in tenants for claim in claims[tenant.name]]
    everyone, changed = Index(owned), Index(entry for entry in owned if entry[0] in checked)
    for member, own in by_member(tenant for tenant in tenants if claims[tenant.name]).items():
        is_checked = member in checked
        siblings = Index(
            (one.name, claim) for one in own if is_checked for claim in claims[one.name]
        )
        is_strict = platform.for_member(member).spec["rules"][rules.UNIQUE_HOSTNAMES.id]
        for tenant in own:
            for claim in _chosen(claims[tenant.name], tenant):
                others = (everyone if is_checked else changed).rivals(claim, member, 1)
                for owner, rival in (others or siblings.rivals(claim, tenant.name, 1)).items():
                    if not (is_strict and _is_plain_conflict(claim, rival)):
                        finding = _conflict(claim, rival, owner, is_sibling=not others)
                        yield finding._replace(member=member)


def _conflict(claim: Claim, rival: Claim, owner: str, *, is_sibling: bool) -> Finding:
    how = "is also used" if rival.host == claim.host else f"overlaps {rival.host}, which is used"
    where = f"in the namespace {owner}" if is_sibling else f"by the member {owner}"
    rule = rules.OWN_HOSTNAME_TWICE if is_sibling else rules.HOSTNAME_TAKEN
    return claim.field.breaks(rule, f"the hostname {claim.host} {how} {where}")


def _claims(objects: Iterable[Resource]) -> list[Claim]:
    """Returns each hostname once for each object, and no wildcard that only a certificate has."""
    found: dict[tuple[Resource, str], Claim] = {}
    for item in objects:
        for claim in hostnames.claims(item):
            if claim.is_served or not claim.is_wildcard:
                found.setdefault((item, claim.host), claim)
    return list(found.values())


def _chosen(claims: Sequence[Claim], tenant: Tenant) -> list[Claim]:
    """Leaves out those that the template brings."""
    given = {
        (claim.field.resource.identity, claim.host)
        for claim in _claims(tenant.baseline or () if tenant.has_template else ())
        if not is_members_choice(claim.field, tenant)
    }
    return [claim for claim in claims if (claim.field.resource.identity, claim.host) not in given]


def _is_plain_conflict(claim: Claim, rival: Claim) -> bool:
    """Whether `unique-hostnames` reports it."""
    has_same_depth = claim.host.count(".") == rival.host.count(".")
    return has_same_depth and hostnames.is_standard(claim) and hostnames.is_standard(rival)
