"""An empty file in a template is a warning, and an error if a member would lose objects by it."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.files.manifests import objects_in
from krmfn.kube.namespaces import RBAC
from krmfn.kube.pods import Amounts
from krmfn.kube.resource import Resource
from krmfn.repo.build import Build
from krmfn.tenancy import budget, labels, layout
from krmfn.tenancy.template import GUARDS, TIERS
from krmfn.tenancy.tenant import Tenant


def in_output(built: Build, out: str) -> list[Finding]:
    """Returns errors for the members that would lose objects from their last output in `out`."""
    errors = []
    for rendered in built.units:
        for tenant in rendered.tenants if _empty_files(rendered.findings) else ():
            path = os.path.join(out, tenant.member, layout.RENDERED_FILE)
            with suppress(InputError):  # What cannot be read was not deployed.
                before = objects_in(built.repo.tree, path) if os.path.isfile(path) else []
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
    return _errors(empty, tenant.name, lost)


def by_pruning(findings: Sequence[Finding], pruned: Sequence[Resource]) -> list[Finding]:
    """Returns errors for the members that would lose a template's objects by pruning."""
    empty, errors = _empty_files(findings), []
    gone = {item.name for item in pruned if item.is_a("Namespace")}
    for name in sorted({item.namespace for item in pruned} - gone):
        lost = _from_a_template(item for item in pruned if item.namespace == name)
        relevant = [finding for finding in empty if finding.member in ("", name)]
        errors += _errors(relevant, name, lost)
    return errors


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
    return TIERS in folders and os.path.splitext(name)[0] == tier


def _errors(empty: Sequence[Finding], member: str, lost: Sequence[str]) -> list[Finding]:
    if not lost:
        return []
    message = f"{member} would lose {format_list(lost)} while this file is empty"
    return [finding._replace(severity="error", message=message, member=member) for finding in empty]
