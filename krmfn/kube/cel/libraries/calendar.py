"""The parts of a timestamp, in UTC or a time zone, and of a duration."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial

from krmfn.kube.cel.errors import EvaluationError, UnknownError
from krmfn.kube.cel.libraries.operators import divide
from krmfn.kube.cel.overloads import Library
from krmfn.kube.cel.printing import quote
from krmfn.kube.cel.times import SECOND, Duration, Timestamp

_PARTS: dict[str, Callable[[int, datetime, int], int]] = {
    "getFullYear": lambda year, time, nanos: year,
    "getMonth": lambda year, time, nanos: time.month - 1,
    "getDayOfYear": lambda year, time, nanos: time.timetuple().tm_yday - 1,
    "getDayOfMonth": lambda year, time, nanos: time.day - 1,
    "getDate": lambda year, time, nanos: time.day,
    "getDayOfWeek": lambda year, time, nanos: time.isoweekday() % 7,
    "getHours": lambda year, time, nanos: time.hour,
    "getMinutes": lambda year, time, nanos: time.minute,
    "getSeconds": lambda year, time, nanos: time.second,
    "getMilliseconds": lambda year, time, nanos: nanos % SECOND // 10**6,
}
_UNITS = {
    "getHours": 3600 * SECOND,
    "getMinutes": 60 * SECOND,
    "getSeconds": SECOND,
    "getMilliseconds": 10**6,
}


def _get_part(name: str, time: Timestamp, zone: str = "UTC") -> int:
    return _PARTS[name](*time.clock(_find_offset(time, zone)), time.nanos)


def _count(unit: int, duration: Duration) -> int:
    return divide(duration.nanos, unit)


def _find_offset(time: Timestamp, zone: str) -> int:
    """Seconds east of UTC, for a zone's name or for `+05:30`."""
    hours, colon, minutes = zone.partition(":")
    if colon:
        sign = -1 if zone[0] == "-" else 1
        return _read_number(hours) * 3600 + sign * _read_number(minutes) * 60
    if zone in ("", "UTC"):
        return 0
    if zone == "Local":
        raise UnknownError("the time zone of the API server is not known")
    if ".." in zone or zone[0] in "/\\":
        raise EvaluationError("time: invalid location name")
    import zoneinfo

    try:
        rules = zoneinfo.ZoneInfo(zone)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        raise EvaluationError(f"unknown time zone {zone}") from None
    # Two days from either end of the calendar, so that the local time is within it.
    seconds = min(max(time.nanos // SECOND, -62_135_424_000), 253_402_128_000)
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)
    return int((moment.astimezone(rules).utcoffset() or timedelta()).total_seconds())


def _read_number(text: str) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{1,18}", text):
        fault = "value out of range" if re.fullmatch(r"[-+]?[0-9]+", text) else "invalid syntax"
        raise EvaluationError(f"strconv.Atoi: parsing {quote(text)}: {fault}")
    return int(text)


FUNCTIONS: Library = {
    **{
        f"timestamp. {name}({zone}) -> int": partial(_get_part, name)
        for name in _PARTS
        for zone in ("", "string")
    },
    **{f"duration. {name}() -> int": partial(_count, unit) for name, unit in _UNITS.items()},
}
