"""A Platform's `severities`."""

from collections.abc import Iterable

from krmfn.core import rules
from krmfn.core.findings import Finding, Severity
from krmfn.tenancy.platform import OWN_NAMESPACE, Platform


def apply(findings: Iterable[Finding], platform: Platform) -> list[Finding]:
    """Gives each finding the severity that its member has for the rule."""
    return [finding._replace(severity=of(finding, platform)) for finding in findings]


def of(finding: Finding, platform: Platform) -> Severity:
    chosen = platform.for_member(finding.member).severities.get(finding.rule.id)
    return finding.severity if chosen is None or _is_fixed(finding) else chosen


def _is_fixed(finding: Finding) -> bool:
    """The Platform has only rules that may change, but some of their findings may not."""
    rule = finding.rule
    if rule.id.startswith(rules.POLICY_PREFIX):
        return rule.severity == "info"  # What a policy prints or assumes.
    if finding.severity == "info":
        return rule.severity != "info"  # A remark, or a doubt: the rule is not broken.
    if rule is rules.NO_HEADROOM:
        return finding.severity == "error"  # The cluster would refuse a workload's pods.
    if rule is rules.RESERVED_NAMESPACE:
        return finding.cause == OWN_NAMESPACE
    return rule.id == rules.TEMPLATE_NOT_ALLOWED.id and not rule.waivable  # Outside the repo.
