"""Checks ResourceSlices. Their node selectors are checked as a pod's are."""

import re

from krmfn.kube import names
from krmfn.kube.checks import device_names
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.wording import Findings, invalid, required, too_long, unmet
from krmfn.kube.resource import Field

_PLACES = ("nodeName", "nodeSelector", "allNodes", "perDeviceNodeSelection")
_NUMBER = "(0|[1-9][0-9]*)"
_PRE_RELEASE = "(0|[1-9][0-9]*|[0-9]*[a-zA-Z-][0-9a-zA-Z-]*)"
_SEMVER = (
    rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(-{_PRE_RELEASE}(\.{_PRE_RELEASE})*)?"
    r"(\+[0-9a-zA-Z-]+(\.[0-9a-zA-Z-]+)*)?"
)
_LONGEST_VALUE = 64


def resource_slice(item: Field) -> Findings:
    spec = item["spec"]
    yield from device_names.driver(spec["driver"], spec["driver"].text)
    yield from _pool(spec["pool"])
    yield from _place(spec)
    yield from device_names.entries(spec["devices"], 128)
    for device in spec["devices"]:
        named = [*device["attributes"], *device["capacity"]]
        if len(named) > 32:
            detail = "the total number of attributes and capacities must not exceed 32"
            yield invalid(device, detail, len(named))
        for entry in named:
            yield from device_names.attribute(entry, entry.key)


def _pool(pool: Field) -> Findings:
    name, count = pool["name"], pool["resourceSliceCount"]
    if not name:
        yield required(name)
    elif len(name.text) > 253:
        yield too_long(name, 253)
    else:
        for part in name.text.split("/"):
            yield from unmet(name, names.dns_subdomain(part), part)
    if count.number <= 0:
        yield invalid(count, "must be greater than zero", count.number)
    if pool["generation"].number < 0:
        yield invalid(pool["generation"], "must be greater than or equal to zero")


def _place(spec: Field) -> Findings:
    name, terms = spec["nodeName"], spec["nodeSelector"]["nodeSelectorTerms"]
    if name.value == "":
        yield invalid(name, "must be either unset or set to a non-empty string")
    elif name:
        yield from unmet(name, names.dns_subdomain(name.text))
    if terms and len(terms.value) != 1:
        yield invalid(terms, "must have exactly one node selector term")
    for key in _PLACES[2:]:
        if spec[key].value is False:
            yield invalid(spec[key], "must be either unset or set to true")
    chosen = [f"`{key}`" for key in _PLACES if spec[key] or spec[key].value == {}]
    detail = f"exactly one of {', '.join(f'`{key}`' for key in _PLACES)} is required"
    if not chosen:
        yield required(spec, detail)
    elif len(chosen) > 1:
        yield invalid(spec, f"{detail}, but multiple fields are set", f"{{{', '.join(chosen)}}}")


def attribute(field: Field) -> Findings:
    count = sum(field[key].is_set for key in ("bool", "int", "string", "version"))
    if count != 1:
        detail = "exactly one value must be specified"
        yield invalid(field, detail) if count else required(field, detail)
    for value in (field["string"], version := field["version"]):
        if len(value.text.encode(errors="replace")) > _LONGEST_VALUE:
            yield too_long(value, _LONGEST_VALUE)
    if version.is_set and not re.fullmatch(_SEMVER, version.text[: _LONGEST_VALUE + 1]):
        yield invalid(version, "must be a string compatible with semver.org spec 2.0.0")


CHECKS = Checks(
    structs={"resource.v1.ResourceSlice": resource_slice, "resource.v1.DeviceAttribute": attribute},
    by_hand=("ResourceSlice", "ResourceSliceSpec", "ResourcePool", "Device", "DeviceCapacity"),
)
