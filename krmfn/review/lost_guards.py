"""The guards that a member loses by choosing another template, tier, add-on or parameter."""

import os
from collections.abc import Iterator

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube.api import BUNDLED_API
from krmfn.review.comparison import Comparison
from krmfn.tenancy import budget, guards
from krmfn.tenancy.guards import network
from krmfn.tenancy.guards.comparison import GuardDiff
from krmfn.tenancy.isolation import namespace, network_policies
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.tenant import Tenant


def findings(before: Tenant, after: Tenant, comparison: Comparison) -> list[Finding]:
    """The member breaches no guard of its new choice, so this holds it to its former one.

    A change to a template's own files is not the member's, and has one note for all of them.
    """
    old, new, name = before.baseline or [], after.baseline or [], after.name_field
    is_chosen = comparison.touches(os.path.dirname(name.resource.file))
    if not is_chosen or [item.data for item in old] == [item.data for item in new]:
        return []
    platform, place = (
        comparison.member_platform.for_member(after.member),
        name.resource.place(*name.path),
    )
    # What the member's own changes weaken has a finding of its own, or was so before.
    known = {_subject(found) for one in (before, after) for found in _weakened(one, platform)}
    return [
        rules.GUARD_WEAKENED.found(
            f"in {after.name}, {guards.about_the_base(found).message}", place
        )._replace(member=after.member)
        for found in _weakened(after._replace(baseline=old), platform)
        if _subject(found) not in known
    ]


def _weakened(tenant: Tenant, platform: Platform) -> Iterator[Finding]:
    """Wider traffic and wider access are left out: they are among the effects."""
    yield from guards.weakened(tenant)
    yield from budget.locked_keys(tenant, platform)
    yield from network.lost_isolation(GuardDiff(tenant))
    yield from network_policies.changed_guards(tenant)
    # Two templates may well differ in a label that nothing acts on.
    settings = namespace.changed_settings(tenant, BUNDLED_API)
    yield from (found for found in settings if found.cause != namespace.PLAIN)


def _subject(finding: Finding) -> object:
    return finding.rule, finding.resource, finding.field
