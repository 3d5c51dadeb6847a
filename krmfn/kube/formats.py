"""The formats of strings in a schema. Several are looser than the standards they are named for."""

import re
from collections.abc import Callable
from functools import partial
from ipaddress import IPv6Address
from unicodedata import category

from krmfn.core import patterns
from krmfn.kube import names
from krmfn.kube.cel.errors import EvaluationError
from krmfn.kube.cel.times import SECOND, Duration, parse_duration, parse_timestamp
from krmfn.kube.checks import constraints as must

Test = Callable[[str], object]

_UUID = "(?ai)[0-9a-f]{8}-?[0-9a-f]{4}-?%s[0-9a-f]{3}-?%s[0-9a-f]{3}-?[0-9a-f]{12}"
_HEX = "[0-9a-fA-F]"
_BASE64 = "(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{4})"
_MAC = (
    rf"{_HEX}{{2}}(?=([-:]))((\1{_HEX}{{2}}){{5}}|(\1{_HEX}{{2}}){{7}}|(\1{_HEX}{{2}}){{19}})"
    rf"|(({_HEX}{{4}}\.){{2,3}}|({_HEX}{{4}}\.){{9}}){_HEX}{{4}}"
)
_SHADE = r"\s*(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)\s*"
_CARD = (
    r"4\d{12}(\d{3})?|(5[1-5]|65|35)\d{14}|6011\d{12}|3[47]\d{13}|(30[0-5]|3[68]\d|2131|1800)\d{11}"
)
_NOT_IN_ATOM = r'\x00-\x20\x7f()<>\[\]:;@\\,"'
_DOTTED = rf"[^{_NOT_IN_ATOM}.]+(\.[^{_NOT_IN_ATOM}.]+)*"
_IN_QUOTES = r'([^"\\\x00-\x08\x0a-\x1f\x7f]|\\.)'
_ADDRESS = rf'[ \t]*({_DOTTED}|"{_IN_QUOTES}+")@[ \t]*({_DOTTED}|\[[0-9a-fA-F.:]+\])'
_COMMENTS = r"[ \t]*(\([^()]*\)[ \t]*)*"
_PHRASE = rf'([^{_NOT_IN_ATOM}]|[ \t]|"{_IN_QUOTES}*")*{_COMMENTS}'
_MAILBOX = rf"({_ADDRESS}|{_PHRASE}<{_ADDRESS}>){_COMMENTS}"
_UNITS = {
    "ns|nano.*": 1,
    "us|\u00b5s|micro.*": 10**3,
    "ms|milli.*": 10**6,
    "s|sec.*": SECOND,
    "m|min.*": 60 * SECOND,
    "hr?|hour.*": 3600 * SECOND,
    "d|day.*": 86_400 * SECOND,
    "wk?|week.*": 604_800 * SECOND,
}


def read_duration(text: str) -> Duration | None:
    """Reads `1h30m` as Go does, or else adds up whatever in the text is like `3 days`."""
    try:
        return parse_duration(text)
    except EvaluationError:
        parts = re.findall("(?<![0-9])0*([0-9]+?)(?![0-9])[ \t\n\f\r]*([A-Za-z\u00b5]+)", text)
    if any(len(digits) > 19 or int(digits) >= 2**63 for digits, _ in parts):
        return None
    spans = [
        int(digits) * nanos
        for digits, unit in parts
        for pattern, nanos in _UNITS.items()
        if re.fullmatch(pattern, unit.lower())
    ]
    return Duration((sum(spans) + 2**63) % 2**64 - 2**63) if spans else None


def _is_date(text: str) -> bool:
    try:
        parse_timestamp(f"{text.replace('0000', '2000')}T00:00:00Z")
    except EvaluationError:
        return False
    return len(text) == 10


def _is_datetime(text: str) -> bool:
    date, *times = text.lower().split("t")
    form = r"(?a)([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[-+]\d\d:\d\d)"
    return bool(times and _is_date(date) and re.fullmatch(form, times[0]))


def _is_hostname(text: str) -> bool:
    """Letters of any script count, and symbols count as digits."""
    labels = text.encode(errors="replace").split(b".")
    if sum(map(len, labels)) + len(labels) > 256 or max(map(len, labels)) > 63:
        return False
    plain = "".join({"L": "a", "S": "0"}.get(category(sign)[0], sign) for sign in text)
    return bool(re.fullmatch(r"[a0-9]-?[a0-9]*|([a0-9]([-a0-9]*[a0-9])?\.)+aa+", plain))


def _is_ipv6(text: str) -> bool:
    try:
        return IPv6Address(text).scope_id is None
    except ValueError:
        return False


def _is_uri(text: str) -> bool:
    from krmfn.kube.cel.libraries.urls import explain_url

    return explain_url(text) is None


def _is_isbn(pattern: str, text: str) -> bool:
    code = re.sub(r"(?a)[\s-]", "", text)
    if not re.fullmatch(pattern, code):
        return False
    digits = [10 if digit == "X" else int(digit) for digit in code]
    if len(digits) == 10:
        return sum(place * digit for place, digit in enumerate(digits, 1)) % 11 == 0
    return (sum(digits[::2]) + 3 * sum(digits[1::2])) % 10 == 0


def _is_card(text: str) -> bool:
    number = re.sub("[^0-9]", "", text)
    if not re.fullmatch(_CARD, number):
        return False
    doubled = "".join(str(2 * int(digit)) for digit in number[-2::-2])
    return sum(map(int, number[::-2] + doubled)) % 10 == 0


def _like(pattern: str) -> Test:
    return partial(re.fullmatch, pattern)


# By name without dashes, which the server ignores.
TESTS: dict[str, Test] = {
    "bsonobjectid": _like(f"{_HEX}{{24}}"),
    "byte": _like(_BASE64),
    "cidr": lambda text: not must.cidr(text),
    "creditcard": _is_card,
    "date": _is_date,
    "datetime": _is_datetime,
    "duration": read_duration,
    "email": lambda text: patterns.search(rf"^({_MAILBOX}|{_PHRASE}:{_MAILBOX};)$", text),
    "hexcolor": _like(f"#?({_HEX}{{3}}){{1,2}}"),
    "hostname": _is_hostname,
    "ipv4": lambda text: "." in text and not must.ip_address(text),
    "ipv6": _is_ipv6,
    "isbn": partial(_is_isbn, "[0-9]{9}[0-9X]|[0-9]{13}"),
    "isbn10": partial(_is_isbn, "[0-9]{9}[0-9X]"),
    "isbn13": partial(_is_isbn, "[0-9]{13}"),
    "mac": _like(_MAC),
    "password": lambda _: True,
    "rgbcolor": _like(rf"(?a)rgb\({_SHADE},{_SHADE},{_SHADE}\)"),
    "ssn": _like(r"(?a)\d{3}[- ]\d\d[- ]\d{4}"),
    "uri": _is_uri,
    "uuid": _like(_UUID % (_HEX, _HEX)),
    "uuid3": _like(_UUID % ("3", _HEX)),
    "uuid4": _like(_UUID % ("4", "[89ab]")),
    "uuid5": _like(_UUID % ("5", "[89ab]")),
}
WITH_NAMES: dict[str, Test] = {
    **TESTS,
    "k8sshortname": lambda text: not names.dns_label(text),
    "k8slongname": lambda text: not names.dns_subdomain(text),
}
