"""An empty file in a template is a warning, until it would take something from a member."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress

from krmfn.core import rules
from krmfn.core.errors import InputError
from krmfn.core.findings import Finding
from krmfn.core.words import format_list
from krmfn.files.manifests import (
    objects_in,
)
from krmfn.kube.namespaces import RBAC
from krmfn.kube.pods import Amounts
from krmfn.kube.resource import Resource
from krmfn.repo.build import Build
from krmfn.tenancy import budget, labels, layout
from krmfn.tenancy.template import GUARDS, TIERS
from krmfn.tenancy.tenant import Tenant


def in_output(built: Build, out: str) -> list[Finding]:
    """Errors for the members whose last output in `out` has what they would lose."""
    errors = []
    for rendered in built.units:
        if (member := rendered.tenant) and _empty_files(rendered.findings):
            path = os.path.join(out, member.name, layout.RENDERED_FILE)
            with suppress(InputError):  # What cannot be read was not deployed.
                before = objects_in(built.repo.tree, path) if os.path.isfile(path) else []
                quota = budget.granted(member._replace(objects=before))
                errors += of_member(member, rendered.findings, before, quota)
    return errors


def of_member(
    member: Tenant, findings: Sequence[Finding], before: Sequence[Resource], quota: Amounts
) -> list[Finding]:
    """`before` and `quota` are what the member has so far."""
    if not (empty := _empty_files(findings)):
        return []
    stays = {item.identity for item in (*member.objects, *(member.baseline or ()))}
    lost = _from_a_template(item for item in before if item.identity not in stays)
    tier = _tier(member.objects)
    if tier and tier == _tier(before) and any(_is_tier(found, tier) for found in empty):
        given = budget.granted(member._replace(objects=member.baseline or []))
        now = budget.granted(member)
        if any(now.get(key) == given.get(key) != quota[key] for key in quota):
            lost.append(f"the quota of its tier {tier}")
    return _errors(empty, member.name, lost)


def by_pruning(findings: Sequence[Finding], pruned: Sequence[Resource]) -> list[Finding]:
    """Errors for the members of which `pruned` has a template's objects."""
    empty, errors = _empty_files(findings), []
    gone = {item.name for item in pruned if item.is_a("Namespace")}
    for name in sorted({item.namespace for item in pruned} - gone):
        lost = _from_a_template(item for item in pruned if item.namespace == name)
        errors += _errors([found for found in empty if found.member in ("", name)], name, lost)
    return errors


def _empty_files(findings: Iterable[Finding]) -> list[Finding]:
    return [found for found in findings if found.rule is rules.EMPTY_TEMPLATE_FILE]


def _from_a_template(items: Iterable[Resource]) -> list[str]:
    """Not rights: to take them away is safe, and must not wait."""
    return [
        f"{item.kind} {item.name}"
        for item in items
        if item.kind in GUARDS or (labels.member_of(item) and item.group != RBAC)
    ]


def _tier(objects: Iterable[Resource]) -> str:
    namespaces = (item for item in objects if item.is_a("Namespace"))
    return next((str(item.annotations.get(labels.TIER, "")) for item in namespaces), "")


def _is_tier(found: Finding, tier: str) -> bool:
    *folders, name = str(found.place).split(os.sep)
    return TIERS in folders and os.path.splitext(name)[0] == tier


def _errors(empty: Sequence[Finding], member: str, lost: Sequence[str]) -> list[Finding]:
    return [
        found._replace(
            severity="error",
            message=f"{member} would lose {format_list(lost)} while this file is empty",
            member=member,
        )
        for found in empty
        if lost
    ]
