"""An empty file in a template is a warning, and an error if a member would lose objects by it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.files.manifests import objects_in
from krmfn.kube.namespaces import RBAC, namespace_of
from krmfn.kube.pods import Amounts
from krmfn.kube.resource import Resource
from krmfn.repo.build import Build
from krmfn.repo.output import Output
from krmfn.tenancy import budget, labels, layout
from krmfn.tenancy.templates.template import GUARDS
from krmfn.tenancy.tenant import Tenant, on_cluster


def in_output(built: Build, output: Output, cluster: str) -> list[Finding]:
    """Returns errors for the members that would lose objects from their last output there."""
    errors = []
    for rendered in (one for one in built.units if _empty_files(one.findings)):
        tenants, path = on_cluster(rendered.tenants, cluster), output.file(cluster, rendered.member)
        with suppress(InputError):  # What cannot be read was not deployed.
            written = objects_in(built.repo.tree, path) if tenants and os.path.isfile(path) else []
            for tenant, before in _shares(written, tenants):
                quota = budget.hard_limits(tenant._replace(objects=before))
                errors += of_member(tenant, rendered.findings, before, quota)
    return errors


def of_member(
    tenant: Tenant, findings: Sequence[Finding], before: Sequence[Resource], quota: Amounts
) -> list[Finding]:
    """Returns errors for what a member would lose. `before` and `quota` are what it has now."""
    if not (empty := _empty_files(findings)):
        return []
    stays = {item.identity for item in (*tenant.objects, *(tenant.baseline or ()))}
    lost = _from_a_template(item for item in before if item.identity not in stays)
    tier = _tier(tenant.objects)
    if tier and tier == _tier(before) and any(_is_tier(finding, tier) for finding in empty):
        default = budget.hard_limits(tenant._replace(objects=tenant.baseline or []))
        now = budget.hard_limits(tenant)
        if any(now.get(key) == default.get(key) != quota[key] for key in quota):
            lost.append(f"the quota of its tier {tier}")
    return _errors(empty, tenant.member, tenant.name, lost)


def by_pruning(findings: Sequence[Finding], pruned: Sequence[Resource]) -> list[Finding]:
    """Returns errors for the members that would lose a template's objects by pruning."""
    empty, errors = _empty_files(findings), []
    gone = {item.name for item in pruned if item.is_a("Namespace")}
    for name in sorted({item.namespace for item in pruned} - gone):
        items = [item for item in pruned if item.namespace == name]
        member = next(filter(None, map(labels.member_of, items)), name)
        relevant = [finding for finding in empty if finding.member in ("", member)]
        errors += _errors(relevant, member, name, _from_a_template(items))
    return errors


def _shares(
    written: Sequence[Resource], tenants: Sequence[Tenant]
) -> Iterator[tuple[Tenant, list[Resource]]]:
    """Pairs each namespace that stays with its part of the file.

    What a template keeps outside the namespaces counts only if it goes while they all stay.
    """
    names = [item.name for item in written if item.is_a("Namespace")]
    stays = {item.identity for tenant in tenants for item in tenant.objects}
    all_stay = {tenant.name for tenant in tenants}.issuperset(names)
    shares: dict[str, list[Resource]] = {name: [] for name in names}
    for item in written if names else ():
        if namespace_of(item) in shares or (all_stay and item.identity not in stays):
            shares.get(namespace_of(item), shares[names[0]]).append(item)
    return ((tenant, shares[tenant.name]) for tenant in tenants if tenant.name in shares)


def _empty_files(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.rule is rules.EMPTY_TEMPLATE_FILE]


def _from_a_template(items: Iterable[Resource]) -> list[str]:
    """RBAC objects are left out: removing access is safe, and must not be blocked."""
    return [
        f"{item.kind} {item.name}"
        for item in items
        if item.kind in GUARDS or (labels.member_of(item) and item.group != RBAC)
    ]


def _tier(objects: Iterable[Resource]) -> str:
    namespaces = (item for item in objects if item.is_a("Namespace"))
    return next((str(item.annotations.get(labels.TIER, "")) for item in namespaces), "")


def _is_tier(finding: Finding, tier: str) -> bool:
    *folders, name = str(finding.place).split(os.sep)
    return layout.TIERS in folders and os.path.splitext(name)[0] == tier


def _errors(
    empty: Sequence[Finding], member: str, namespace: str, lost: Sequence[str]
) -> list[Finding]:
    if not lost:
        return []
    message = f"{namespace} would lose {format_list(lost)} while this file is empty"
    return [finding._replace(severity="error", message=message, member=member) for finding in empty]
