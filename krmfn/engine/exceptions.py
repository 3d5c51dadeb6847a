"""A Platform's exceptions."""

import time
from collections.abc import Container, Iterable

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.tenancy.platform import Platform, last_day


def apply(
    findings: Iterable[Finding], platform: Platform, members: Container[str]
) -> list[Finding]:
    """A waived finding stays in the report, as information."""
    today = time.strftime("%Y-%m-%d", time.gmtime())
    in_force, expired = {}, []
    for exception in platform.spec["exceptions"]:
        member, rule, until = exception["member"].text, exception["rule"].text, last_day(exception)
        if until and until >= today:
            in_force[member, rule] = f"allowed until {until}: {exception['reason'].text}"
        elif member in members:
            message = f"the exception from {rule} for {member} ended on {until}"
            expired.append(
                exception["until"].breaks(rules.EXCEPTION_EXPIRED, message)._replace(member=member)
            )
    return expired + [
        finding._replace(severity="info", message=f"{finding.message} ({note})", fix="")
        if finding.rule.waivable and (note := in_force.get((finding.member, finding.rule.id)))
        else finding
        for finding in findings
    ]
