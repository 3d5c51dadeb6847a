"""Durations and timestamps, to the nanosecond, read and written as in Go."""

import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from krmfn.kube.cel.errors import EvaluationError

SECOND = 10**9
_UNITS = {
    "ns": 1,
    "us": 10**3,
    "\u00b5s": 10**3,
    "\u03bcs": 10**3,
    "ms": 10**6,
    "s": SECOND,
    "m": 60 * SECOND,
    "h": 3600 * SECOND,
}
_PART = r"(?=\.?[0-9])0*+([0-9]{0,19})(?:\.([0-9]*+))?(ns|[u\u00b5\u03bcm]s|[smh])"
_RFC_3339 = (
    r"(?a)(\d{4})-(\d\d)-(\d\d)T(\d\d?):(\d\d):(\d\d)(?:[.,](\d+))?(?:Z|([-+])(\d\d):(\d\d))"
)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_CYCLE = 146_097 * 86_400  # The calendar repeats after 400 years.
_SECONDS = range(-62_135_596_800, 253_402_300_800)  # The years 1 to 9999.


class _Nanoseconds:
    __slots__ = ("nanos",)

    def __init__(self, nanos: int) -> None:
        self.nanos = nanos

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.nanos == other.nanos

    def __hash__(self) -> int:
        return hash(self.nanos)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self})"


class Duration(_Nanoseconds):
    __slots__ = ()

    def __str__(self) -> str:
        whole, rest = divmod(abs(self.nanos), SECOND)
        seconds = Decimal(repr(whole + rest / SECOND)).normalize()
        return f"{'-' * (self.nanos < 0)}{seconds:f}s"


class Timestamp(_Nanoseconds):
    """Nanoseconds since 1970. `offset`, in seconds east of UTC, is only how it prints."""

    __slots__ = ("offset",)

    def __init__(self, nanos: int, offset: int = 0) -> None:
        if nanos // SECOND not in _SECONDS:
            raise EvaluationError("timestamp overflow")
        self.nanos = nanos
        self.offset = offset

    def clock(self, offset: int) -> tuple[int, datetime]:
        """The year there, and the rest of the time. Apart, since Python has no year 0 or 10000."""
        seconds = self.nanos // SECOND + offset
        cycles = 0 if abs(seconds) < 4 * _CYCLE else seconds // _CYCLE - 4 * (seconds > 0)
        time = _EPOCH + timedelta(seconds=seconds - cycles * _CYCLE)
        return time.year + 400 * cycles, time

    def __str__(self) -> str:
        year, time = self.clock(self.offset)
        fraction = f".{self.nanos % SECOND:09}".rstrip("0").rstrip(".")
        hours, minutes = divmod(abs(self.offset) // 60, 60)
        zone = f"{'+-'[self.offset < 0]}{hours:02}:{minutes:02}" if self.offset else "Z"
        return f"{year:04}-{time:%m-%dT%H:%M:%S}{fraction}{zone}"


def parse_duration(text: str) -> Duration:
    """Reads `1h30m`. Raises EvaluationError."""
    digits = text[1:] if text[:1] in ("-", "+") else text
    if digits == "0" or re.fullmatch(f"(?:{_PART})++", digits):
        nanos = 0
        for whole, fraction, unit in re.findall(_PART, digits):
            kept = fraction[:18]
            nanos += int(whole or "0") * _UNITS[unit]
            nanos += int(float(kept or "0") * (_UNITS[unit] / 10.0 ** len(kept)))
        nanos = -nanos if text[0] == "-" else nanos
        if -(2**63) <= nanos < 2**63:
            return Duration(nanos)
    raise EvaluationError("type conversion error from 'string' to 'google.protobuf.Duration'")


def parse_timestamp(text: str) -> Timestamp:
    """Reads `2024-01-31T12:00:00Z`. Raises EvaluationError."""
    error = EvaluationError("type conversion error from 'string' to 'google.protobuf.Timestamp'")
    match = re.fullmatch(_RFC_3339, text)
    if not match:
        raise error
    year, month, day, hour, minute, second = map(int, match.groups()[:6])
    fraction, sign, hours, minutes = match.groups("0")[6:]
    if int(hours) > 24 or int(minutes) > 60:
        raise error
    try:
        time = datetime(2000 + year % 400, month, day, hour, minute, second, tzinfo=UTC)
    except ValueError:
        raise error from None
    offset = (int(hours) * 3600 + int(minutes) * 60) * (-1 if sign == "-" else 1)
    seconds = int(time.timestamp()) + (year // 400 - 5) * _CYCLE - offset
    return Timestamp(seconds * SECOND + int(fraction[:9].ljust(9, "0")), offset)
