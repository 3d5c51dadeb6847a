"""The Platform's `severities` for the review's own findings. The engine has weighed the others."""

from collections.abc import Iterable

from krmfn.core.findings import Finding
from krmfn.engine import severities
from krmfn.review.verdict import Affected, Effects, Review
from krmfn.tenancy.platform import Platform
from krmfn.tenancy.tenant import Tenant


def weighed(review: Review, platform: Platform, tenants: Iterable[Tenant]) -> Review:
    """The Platform's own count in every namespace, and its overrides in those of `tenants`."""
    if not any(layer["severities"] for layer in platform.layers):
        return review
    from krmfn.core.adjustable import OF_A_CHANGE

    members = {name: name for name in review.members}
    members |= {name: tenant.member for tenant in tenants for name in (tenant.name, tenant.member)}

    def weigh(finding: Finding, name: str) -> Finding:
        if finding.rule not in OF_A_CHANGE:
            return finding
        severity = severities.of(finding._replace(member=members.get(name, "")), platform)
        return finding._replace(severity=severity)

    findings = [
        weigh(finding, finding.member or (finding.resource.namespace if finding.resource else ""))
        for finding in review.findings
    ]
    effects: Effects = {}
    for effect, affected in review.effects.items():
        for name in affected.members or [""]:
            rule = effect.rule and effect.rule._replace(
                severity=weigh(effect.rule.found(effect.text), name).severity
            )
            alike = effects.setdefault(effect._replace(rule=rule), Affected([], affected.place))
            alike.members.extend(filter(None, [name]))
    return review._replace(findings=findings, effects=effects)
