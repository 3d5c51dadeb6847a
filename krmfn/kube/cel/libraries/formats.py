"""Named formats, such as `format.dns1123Label()`. Each says what is wrong with a string."""

import re
from collections.abc import Callable
from functools import partial

from krmfn.kube.cel import types
from krmfn.kube.cel.libraries.urls import explain_url
from krmfn.kube.cel.meter import spend
from krmfn.kube.cel.overloads import Library, accepts
from krmfn.kube.cel.printing import utf8
from krmfn.kube.cel.times import parse_timestamp
from krmfn.kube.cel.values import NONE, Opaque, Optional

_Check = Callable[[str], list[str]]
_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_NAME = "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]"
_ENDS = "and must start and end with an alphanumeric character"
_LOWER = "must consist of lower case alphanumeric characters"


def _check_form(text: str, limit: int, pattern: str, description: str, *examples: str) -> list[str]:
    from krmfn.core.patterns import full_matcher

    faults = [f"must be no more than {limit} characters"] if len(utf8(text)) > limit else []
    if not full_matcher(pattern)(text):
        shown = " or ".join(f"'{example}', " for example in examples)
        faults.append(f"{description} (e.g. {shown}regex used for validation is '{pattern}')")
    return faults


def _check_subdomain(text: str) -> list[str]:
    description = f"a lowercase RFC 1123 subdomain {_LOWER}, '-' or '.', {_ENDS}"
    return _check_form(text, 253, rf"{_LABEL}(\.{_LABEL})*", description, "example.com")


def _check_label(text: str) -> list[str]:
    description = f"a lowercase RFC 1123 label {_LOWER} or '-', {_ENDS}"
    faults = _check_form(text, 63, _LABEL, description, "my-name", "123-abc")
    if "." in text and not any("RFC" in fault for fault in _check_subdomain(text)):
        faults[-1] = "must not contain dots"
    return faults


def _check_1035_label(text: str) -> list[str]:
    description = (
        f"a DNS-1035 label {_LOWER} or '-', start with an alphabetic character, "
        "and end with an alphanumeric character"
    )
    return _check_form(text, 63, "[a-z]([-a-z0-9]*[a-z0-9])?", description, "my-name", "abc-123")


def _check_label_value(text: str) -> list[str]:
    description = (
        "a valid label must be an empty string or consist of alphanumeric characters, "
        f"'-', '_' or '.', {_ENDS}"
    )
    return _check_form(text, 63, f"({_NAME})?", description, "MyValue", "my_value", "12345")


def _check_name_part(text: str) -> list[str]:
    description = f"must consist of alphanumeric characters, '-', '_' or '.', {_ENDS}"
    return _check_form(text, 63, _NAME, description, "MyName", "my.name", "123-abc")


def _check_qualified_name(text: str) -> list[str]:
    if text.count("/") > 1:
        option = "with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')"
        return [f"a qualified name {_check_name_part('/')[0]} {option}"]
    prefix, slash, name = text.rpartition("/")
    empty = ["must be non-empty"]
    in_prefix = (_check_subdomain(prefix) if prefix else empty) if slash else []
    in_name = empty * (not name) + _check_name_part(name)
    return [f"prefix part {fault}" for fault in in_prefix] + [f"name part {f}" for f in in_name]


def _as_prefix(check: _Check) -> _Check:
    """A generated name goes on after a last dash."""
    return lambda text: check(text[:-2] + "a" if len(text) > 1 and text[-1] == "-" else text)


def _unless(is_valid: Callable[[str], object], fault: str) -> _Check:
    return lambda text: [] if is_valid(text) else [fault]


def _is_date(text: str) -> bool:
    return len(text) == 10 and accepts(parse_timestamp)(f"{text.replace('0000', '2000')}T00:00:00Z")


def _is_datetime(text: str) -> bool:
    date, *times = text.lower().split("t")
    form = r"(?a)([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[-+]\d\d:\d\d)"
    return bool(times and _is_date(date) and re.fullmatch(form, times[0]))


_UUID = "(?ai)[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}"
_BASE64 = "(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{4})"
_CHECKS: dict[str, _Check] = {
    "dns1123Label": _check_label,
    "dns1123Subdomain": _check_subdomain,
    "dns1035Label": _check_1035_label,
    "dns1123LabelPrefix": _as_prefix(_check_label),
    "dns1123SubdomainPrefix": _as_prefix(_check_subdomain),
    "dns1035LabelPrefix": _as_prefix(_check_1035_label),
    "qualifiedName": _check_qualified_name,
    "labelValue": _check_label_value,
    "uri": lambda text: [fault] if (fault := explain_url(text)) else [],
    "uuid": _unless(partial(re.fullmatch, _UUID), "does not match the UUID format"),
    "byte": _unless(partial(re.fullmatch, _BASE64), "invalid base64"),
    "date": _unless(_is_date, "invalid date"),
    "datetime": _unless(_is_datetime, "invalid datetime"),
}


class _Format(Opaque):
    TYPE = types.FORMAT

    def __init__(self, name: str) -> None:
        self._name = name

    def __str__(self) -> str:
        return self._name

    def validate(self, text: str) -> Optional:
        spend(20 + len(text) // 10)
        faults = _CHECKS[self._name](text)
        return Optional(faults) if faults else NONE


FUNCTIONS: Library = {
    **{f"format.{name}() -> format": partial(_Format, name) for name in _CHECKS},
    "format.named(string) -> optional(format)": lambda name: (
        Optional(_Format(name)) if name in _CHECKS else NONE
    ),
    "format. validate(string) -> optional(list(string))": _Format.validate,
}
