"""Named formats, such as `format.dns1123Label()`. Each says what is wrong with a string."""

from collections.abc import Callable
from functools import partial

from krmfn.kube import names
from krmfn.kube.cel import types
from krmfn.kube.cel.libraries.urls import explain_url
from krmfn.kube.cel.meter import spend
from krmfn.kube.cel.overloads import Library
from krmfn.kube.cel.values import NONE, Opaque, Optional
from krmfn.kube.formats import TESTS

_Check = Callable[[str], list[str]]


def _with_causes(check: Callable[[str], names.Problem | None]) -> _Check:
    return lambda text: list(problem.causes) if (problem := check(text)) else []


def _as_prefix(check: _Check) -> _Check:
    """A generated name goes on after a last dash."""
    return lambda text: check(text[:-2] + "a" if len(text) > 1 and text[-1] == "-" else text)


def _unless(is_valid: Callable[[str], object], fault: str) -> _Check:
    return lambda text: [] if is_valid(text) else [fault]


_DNS_NAMES = {
    "dns1123Label": _with_causes(names.dns_label),
    "dns1123Subdomain": _with_causes(names.dns_subdomain),
    "dns1035Label": _with_causes(names.dns_1035_label),
}
_CHECKS: dict[str, _Check] = {
    **_DNS_NAMES,
    **{f"{name}Prefix": _as_prefix(check) for name, check in _DNS_NAMES.items()},
    "qualifiedName": _with_causes(names.qualified_name),
    "labelValue": _with_causes(names.label_value),
    "uri": lambda text: [fault] if (fault := explain_url(text)) else [],
    "uuid": _unless(TESTS["uuid"], "does not match the UUID format"),
    "byte": _unless(TESTS["byte"], "invalid base64"),
    "date": _unless(TESTS["date"], "invalid date"),
    "datetime": _unless(TESTS["datetime"], "invalid datetime"),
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
