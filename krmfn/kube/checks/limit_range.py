"""Checks a LimitRange: its types, resource names and the order of its amounts."""

from itertools import combinations

from krmfn.core import rules
from krmfn.core.data import show
from krmfn.core.suggest import did_you_mean
from krmfn.kube import limit_range, names, pods, quota
from krmfn.kube.checks import amounts
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.wording import Findings, mistake
from krmfn.kube.limit_range import Section
from krmfn.kube.quantity import ONE, ZERO
from krmfn.kube.resource import Field, last_changed

_TYPES = ("Container", "Pod", "PersistentVolumeClaim")
_ASCENDING = limit_range.SECTIONS[:4]


def spec(field: Field) -> Findings:
    seen = set()
    for entry in field["limits"]:
        kind = entry["type"]
        if kind.text not in _TYPES and ("/" not in kind.text or names.qualified_name(kind.text)):
            message = f"unknown type {show(kind.text)}{did_you_mean(kind.text, _TYPES)}"
            yield kind.breaks(rules.INVALID_LIMIT_RANGE, message, f"use one of {', '.join(_TYPES)}")
        elif kind.text in seen:
            message = f"a second entry has the type {kind.text}"
            yield kind.breaks(rules.INVALID_LIMIT_RANGE, message, "merge the two")
        seen.add(kind.text)
        sections = limit_range.stored(entry)
        yield from _keys(entry)
        yield from _order(sections)
        yield from _ratios(sections)


def _keys(entry: Field) -> Findings:
    kind = entry["type"].text
    for section in limit_range.SECTIONS:
        if kind == "Pod" and section.startswith("default") and entry[section]:
            message, fix = f"the type Pod takes no {section}", "move it to the type Container"
            yield entry[section].breaks(rules.INVALID_LIMIT_RANGE, message, fix)
        for field in entry[section]:
            if not _is_resource(field.key, of_pods=kind in _TYPES[:2]):
                hint = did_you_mean(field.key, (*quota.COMPUTE, "storage"))
                message = f"{show(field.key)} is not a resource of a {kind}{hint}"
                fix = "use a name such as cpu or memory"
                yield field.breaks(rules.INVALID_LIMIT_RANGE, message, fix)
            if section in _ASCENDING:
                # The server stores a negative amount here, so it is only a likely mistake.
                for finding in amounts.amount(field):
                    yield finding._replace(severity="warning")
    if kind == _TYPES[2] and all("storage" not in entry[end].mapping for end in ("min", "max")):
        message = "the type PersistentVolumeClaim needs min.storage or max.storage"
        yield entry.breaks(rules.INVALID_LIMIT_RANGE, message, "add one")


def _is_resource(name: str, *, of_pods: bool) -> bool:
    if of_pods:
        return quota.is_container_resource(name)
    is_known = "/" in name or name == "storage" or quota.is_standard(name)
    return is_known and not names.qualified_name(name)


def _order(sections: dict[str, Section]) -> Findings:
    for lower, upper in combinations(_ASCENDING, 2):
        are_defaults = (lower, upper) == ("defaultRequest", "default")
        for name in sorted(sections[lower].keys() & sections[upper].keys()):
            (low, low_field), (high, high_field) = sections[lower][name], sections[upper][name]
            low_key, high_key = (f"{field.path[-2]}.{name}" for field in (low_field, high_field))
            if low > high:
                message = (
                    f"{low_key} is {low_field.value}, above the {high_field.value} of {high_key}"
                )
                yield last_changed(low_field, high_field).breaks(rules.INVALID_LIMIT_RANGE, message)
            elif low != high and are_defaults and not pods.may_overcommit(name):
                message = f"{low_key} must equal {high_key}, because {name} cannot be overcommitted"
                yield low_field.breaks(rules.INVALID_LIMIT_RANGE, message, "make the two equal")


def _ratios(sections: dict[str, Section]) -> Findings:
    for name, (ratio, field) in sections["maxLimitRequestRatio"].items():
        amount = {key: section[name][0] for key, section in sections.items() if name in section}
        minimum, maximum = amount.get("min", ZERO), amount.get("max")
        limit, request = amount.get("default"), amount.get("defaultRequest")
        if ratio < ONE:
            message = f"maxLimitRequestRatio.{name} is {field.value}, below 1"
            yield field.breaks(rules.INVALID_LIMIT_RANGE, message, "use 1 or more")
        elif maximum and minimum.nanos and ratio.nanos > maximum.nanos * ONE.nanos // minimum.nanos:
            message = f"maxLimitRequestRatio.{name} is {field.value}, above max divided by min"
            yield field.breaks(rules.INVALID_LIMIT_RANGE, message, "lower it, or widen min and max")
        elif limit and request and limit > request * ratio:
            message = f"the defaults for {name} break maxLimitRequestRatio, "
            message += "so a container that relies on them is refused"
            yield mistake(field, message, "bring default and defaultRequest closer")


CHECKS = Checks(
    structs={
        "core.v1.LimitRangeSpec": spec,
    },
    not_required={
        "LimitRangeSpec": "limits",
    },
    by_hand=("LimitRangeItem",),
)
