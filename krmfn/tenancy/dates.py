"""The dates on which an exception or a member ends. A day is over when it is over in UTC."""

import re
import time
from collections.abc import Iterator

from krmfn.core.data import show
from krmfn.core.findings import Finding, Rule
from krmfn.kube.resource import Field

# kustomize passes an unquoted date on as a timestamp, also one without leading zeros.
_DATE = r"([0-9]{4})-([0-9]{1,2})-([0-9]{1,2})(?:T00:00:00Z)?"


def last_day(field: Field) -> str | None:
    """Returns the value as an ISO date, or None if it is none."""
    if not (match := re.fullmatch(_DATE, field.text)):
        return None
    from datetime import date

    try:
        return date(*map(int, match.groups())).isoformat()
    except ValueError:
        return None


def has_passed(day: str) -> bool:
    return day < time.strftime("%Y-%m-%d", time.gmtime())


def check(field: Field, rule: Rule) -> Iterator[Finding]:
    if field.is_set and last_day(field) is None:
        message = f"{field.key} is {show(field.value)}, which is not a date"
        yield field.breaks(rule, message, "write it like 2027-03-01")
