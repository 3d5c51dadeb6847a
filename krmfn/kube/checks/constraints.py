"""Constraints on single values. Each returns what is wrong with the value, or None."""

import re
from collections.abc import Callable
from typing import Any

from krmfn.kube import names

Constraint = Callable[[Any], str | None]

_INT32 = 2**31 - 1
_BASE64 = r"(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?"
_CRON_MACROS = ("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly")
_CRON_EVERY = r"@every [-+]?(0|(([0-9]+\.?[0-9]*|\.[0-9]+)(ns|us|µs|ms|s|m|h))+)"
_CRON_TERM = r"(?:[*?](?:-[^/]*)?|(\+?\w+)(?:-(\+?\w+))?)(?:/\+?(0*[1-9][0-9]{0,9}))?"
# For each field of a schedule its lowest and highest value, and the names of its values.
_CRON_FIELDS = (
    (0, 59, ""),
    (0, 23, ""),
    (1, 31, ""),
    (1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    (0, 6, "sun mon tue wed thu fri sat"),
)


def between(low: int, high: int) -> Constraint:
    return lambda n: None if low <= n <= high else f"must be between {low} and {high}, inclusive"


def at_least(low: int) -> Constraint:
    return lambda n: None if n >= low else f"must be greater than or equal to {low}"


def among(*choices: str) -> Constraint:
    return lambda text: None if text in choices else f"must be one of {', '.join(choices)}"


def matching(pattern: str, error: str) -> Constraint:
    return lambda text: None if re.fullmatch(pattern, text) else error


def _like(pattern: str, rule: str, *examples: str) -> Constraint:
    return matching(pattern, names.mismatch(rule, pattern, *examples))


not_negative = at_least(0)
positive = between(1, _INT32)
user_id = between(0, _INT32)
port_number = between(1, 65535)
port_or_zero = between(0, 65535)
variable_name = matching(
    "[ -<>-~]+",
    "a valid environment variable name must consist only of printable ASCII characters other "
    "than '='",
)
header_name = _like(
    "[-A-Za-z0-9]+",
    "a valid HTTP header must consist of alphanumeric characters or '-'",
    "X-Header-Name",
)
_key_characters = _like(
    "[-._a-zA-Z0-9]+",
    "a valid config key must consist of alphanumeric characters, '-', '_' or '.'",
    "key.name",
    "KEY_NAME",
    "key-name",
)
_percent = _like(
    "[0-9]+%",
    "a valid percent string must be a numeric string followed by an ending '%'",
    "1%",
    "93%",
)


def file_mode(mode: int) -> str | None:
    is_valid = 0 <= mode <= 0o777
    return None if is_valid else "must be a number between 0 and 0777 (octal), both inclusive"


def port(value: int | str) -> str | None:
    return names.port_name(value) if isinstance(value, str) else port_number(value)


def count_or_percent(value: int | str) -> str | None:
    return not_negative(value) if isinstance(value, int) else _percent(value)


def count_or_share(value: int | str) -> str | None:
    if error := count_or_percent(value):
        return error
    is_over = isinstance(value, str) and (len(value) > 30 or int(value[:-1]) > 100)
    return "must not be greater than 100%" if is_over else None


def no_backsteps(path: str) -> str | None:
    return "must not contain '..'" if ".." in path.split("/") else None


def relative_path(path: str) -> str | None:
    return "must be a relative path" if path.startswith("/") else no_backsteps(path)


def volume_file(path: str) -> str | None:
    return relative_path(path) or ("must not start with '..'" if path.startswith("..") else None)


def absolute_path(path: str) -> str | None:
    return None if path.startswith("/") else "must be an absolute path"


def micro_time(text: str) -> str | None:
    is_valid = re.search(r":[0-9]{2}[.,][0-9]{6}[-+Z]", text)
    return None if is_valid else "must have microseconds, as in 2030-01-31T12:00:00.000000Z"


def base64(text: str) -> str | None:
    return None if re.fullmatch(_BASE64, re.sub("[\r\n]", "", text)) else "must be base64"


def data_key(key: str) -> str | None:
    """Checks a key of a ConfigMap or a Secret."""
    if len(key) > 253:
        return "must be no more than 253 characters"
    if key in (".", ".."):
        return f"must not be '{key}'"
    return _key_characters(key) or ("must not start with '..'" if key.startswith("..") else None)


def sysctl_name(name: str) -> str | None:
    segment = "[a-z0-9]([-_a-z0-9]*[a-z0-9])?"
    pattern = rf"^({segment}[\./])*{segment}$"
    is_valid = len(name) <= 253 and re.fullmatch(pattern, name)
    return None if is_valid else f"must have at most 253 characters and match regex {pattern}"


def host(name: str) -> str | None:
    """Checks a DNS name, which may start with `*.`."""
    return names.wildcard_subdomain(name) if "*" in name else names.dns_subdomain(name)


def ip_address(text: str) -> str | None:
    is_valid = "/" not in text and network(text)
    return None if is_valid else "must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)"


def cidr(text: str) -> str | None:
    is_valid = re.search(r"/[0-9]+$", text) and network(text)
    return None if is_valid else "must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)"


def network(text: str) -> Any:
    """Parses an `ipaddress` network, or returns None. Host bits and leading zeros are valid."""
    from ipaddress import ip_network

    unpadded = re.sub(r"(?<![0-9a-fA-F])0+(?=\d)", "", text)
    try:
        return None if "%" in text else ip_network(unpadded, strict=False)
    except ValueError:
        return None


def cron_schedule(schedule: str) -> str | None:
    """Hand-written to accept exactly what the API server does, and to keep start-up fast."""
    if "TZ" in schedule:
        return "cannot use TZ or CRON_TZ in schedule, use timeZone field instead"
    if schedule.startswith("@"):
        is_known = schedule in _CRON_MACROS or re.fullmatch(_CRON_EVERY, schedule)
        return None if is_known else f"unrecognized descriptor: {schedule}"
    parts = schedule.split()
    if len(parts) != len(_CRON_FIELDS):
        return f"expected exactly 5 fields, found {len(parts)}: [{' '.join(parts)}]"
    for part, (low, high, words) in zip(parts, _CRON_FIELDS, strict=True):
        numbers = {name: number for number, name in enumerate(words.split(), low)}
        for term in filter(None, part.split(",")):
            if not _is_in_range(term.lower(), low, high, numbers):
                return f"{term} is not a value, range or step within {low}-{high}"
    return None


def _is_in_range(term: str, low: int, high: int, numbers: dict[str, int]) -> bool:
    if not (match := re.fullmatch(_CRON_TERM, term)):
        return False
    ends = [
        int(end) if re.fullmatch(r"\+?[0-9]{1,9}", end) else numbers.get(end, -1)
        for end in filter(None, match.groups()[:2])
    ]
    return ends == sorted(ends) and all(low <= end <= high for end in ends)


def time_zone(name: str) -> str | None:
    from zoneinfo import available_timezones

    return None if name in available_timezones() else "unknown time zone"
