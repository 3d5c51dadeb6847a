"""A Platform's exceptions."""

from collections.abc import Container, Iterable, Iterator

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.tenancy import dates
from krmfn.tenancy.platform import Platform


def apply(findings: Iterable[Finding], platform: Platform) -> list[Finding]:
    """Lowers each finding that has an exception to info."""
    active = {
        (one.member, one.rule): f"allowed until {one.until}: {one.reason}"
        for one in platform.exceptions
        if not dates.has_passed(one.until)
    }
    return [
        finding._replace(severity="info", message=f"{finding.message} ({note})", fix="")
        if finding.rule.waivable and (note := active.get((finding.member, finding.rule.id)))
        else finding
        for finding in findings
    ]


def expired(platform: Platform, members: Container[str]) -> Iterator[Finding]:
    for one in platform.exceptions:
        if one.member in members and dates.has_passed(one.until):
            message = f"the exception from {one.rule} for {one.member} ended on {one.until}"
            finding = one.entry["until"].breaks(rules.EXCEPTION_EXPIRED, message)
            yield finding._replace(member=one.member)
