"""How often a valid cron schedule fires."""

import re

_DAY = 86400
_PERIODS = {
    "@hourly": 3600,
    "@daily": _DAY,
    "@midnight": _DAY,
    "@weekly": 7 * _DAY,
    "@monthly": 31 * _DAY,
    "@yearly": 366 * _DAY,
    "@annually": 366 * _DAY,
}
_UNITS = {"h": 3600, "m": 60, "s": 1}


def runs_within(schedule: str, seconds: int) -> int:
    """Returns how many earlier runs, at least, lie within `seconds` before some run."""
    if schedule.startswith("@every"):
        parts = re.findall(r"(?<![0-9.])([0-9]*\.?[0-9]+)([hms])(?!s)", schedule)
        return int(seconds // max(sum(float(count) * _UNITS[unit] for count, unit in parts), 1))
    if schedule in _PERIODS:
        return seconds // _PERIODS[schedule]
    minutes, hours, *days = schedule.split()[-5:]
    daily = len(_values(minutes, 60)) * len(_values(hours, 24))
    runs = seconds * daily // _DAY
    return runs if set(days) <= {"*", "?"} else min(runs, max(daily - 1, 0))


def _values(field: str, size: int) -> set[int]:
    values: set[int] = set()
    for term in filter(None, field.split(",")):
        span, _, step = term.partition("/")
        low, _, high = ("0", "", str(size - 1)) if span[0] in "*?" else span.partition("-")
        last = int(high) if high else size - 1 if step else int(low)
        values.update(range(int(low), last + 1, int(step.lstrip("+0") or 1)))
    return values
