"""Checks a CronJob's schedule and time zone.

This is hand-written to accept exactly what the API server does, and to keep start-up fast.
"""

import re

_MACROS = ("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly")
_DURATION = r"@every [-+]?(0|(([0-9]+\.?[0-9]*|\.[0-9]+)(ns|us|µs|ms|s|m|h))+)"
_TERM = r"(?:[*?](?:-[^/]*)?|(\+?\w+)(?:-(\+?\w+))?)(?:/\+?(0*[1-9][0-9]{0,9}))?"
# For each field its lowest and highest value, and the names of its values.
_FIELDS = (
    (0, 59, ""),
    (0, 23, ""),
    (1, 31, ""),
    (1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    (0, 6, "sun mon tue wed thu fri sat"),
)


def schedule_error(schedule: str) -> str | None:
    """Returns what is wrong with a cron schedule, or None."""
    if "TZ" in schedule:
        return "cannot use TZ or CRON_TZ in schedule, use timeZone field instead"
    if schedule.startswith("@"):
        is_known = schedule in _MACROS or re.fullmatch(_DURATION, schedule)
        return None if is_known else f"unrecognized descriptor: {schedule}"
    parts = schedule.split()
    if len(parts) != len(_FIELDS):
        return f"expected exactly 5 fields, found {len(parts)}: [{' '.join(parts)}]"
    for part, (low, high, names) in zip(parts, _FIELDS, strict=True):
        numbers = {name: number for number, name in enumerate(names.split(), low)}
        for term in filter(None, part.split(",")):
            if not _is_in_range(term.lower(), low, high, numbers):
                return f"{term} is not a value, range or step within {low}-{high}"
    return None


def _is_in_range(term: str, low: int, high: int, numbers: dict[str, int]) -> bool:
    if not (match := re.fullmatch(_TERM, term)):
        return False
    ends = [
        int(end) if re.fullmatch(r"\+?[0-9]{1,9}", end) else numbers.get(end, -1)
        for end in filter(None, match.groups()[:2])
    ]
    return ends == sorted(ends) and all(low <= end <= high for end in ends)


def is_time_zone(name: str) -> bool:
    from zoneinfo import available_timezones

    return name in available_timezones()
