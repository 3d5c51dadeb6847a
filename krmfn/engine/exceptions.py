"""A Platform's exceptions."""

import time
from collections.abc import Container, Iterable

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.tenancy.platform import Platform, last_day


def apply(
    findings: Iterable[Finding], platform: Platform, members: Container[str]
) -> list[Finding]:
    """Lowers each finding that has an exception to info, and reports the expired exceptions."""
    today = time.strftime("%Y-%m-%d", time.gmtime())
    active, expired = {}, []
    for exception in platform.spec["exceptions"]:
        member, rule, until = exception["member"].text, exception["rule"].text, last_day(exception)
        if until and until >= today:
            active[member, rule] = f"allowed until {until}: {exception['reason'].text}"
        elif member in members:
            message = f"the exception from {rule} for {member} ended on {until}"
            finding = exception["until"].breaks(rules.EXCEPTION_EXPIRED, message)
            expired.append(finding._replace(member=member))
    return expired + [
        finding._replace(severity="info", message=f"{finding.message} ({note})", fix="")
        if finding.rule.waivable and (note := active.get((finding.member, finding.rule.id)))
        else finding
        for finding in findings
    ]
