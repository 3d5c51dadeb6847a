"""Checks DeviceClasses, ResourceClaims and their templates."""

import json

from krmfn.core import rules
from krmfn.kube import names, quota
from krmfn.kube.checks import device_names, wording
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.wording import (
    NULL,
    Findings,
    at_most,
    forbidden,
    invalid,
    required,
    too_long,
    unmet,
    unsupported,
)
from krmfn.kube.resource import Field

_MOST_ENTRIES = 32
_MOST_BYTES = 10 * 1024
_EFFECTS = ("NoExecute", "NoSchedule")
_ADMIN_LABEL = "resource.kubernetes.io/admin-access"


def device_class(spec: Field) -> Findings:
    for key in ("selectors", "config"):
        yield from at_most(spec[key], _MOST_ENTRIES)
    if (name := spec["extendedResourceName"]).is_set and not quota.is_extended(name.text):
        yield invalid(name, "must be a valid extended resource name")


def template(spec: Field) -> Findings:
    for entry in spec["metadata"]:
        if entry and entry.key not in ("labels", "annotations"):
            yield forbidden(entry, "cannot be set")


def claim(devices: Field) -> Findings:
    yield from device_names.entries(devices["requests"], _MOST_ENTRIES)
    known = set()
    for request in devices["requests"]:
        name, choices = request["name"].text, request["firstAvailable"]
        known |= {name, *(f"{name}/{choice['name'].text}" for choice in choices)}
        yield from device_names.entries(choices, 8)
        detail = "exactly one of `exactly` or `firstAvailable` is required"
        if choices and request["exactly"].is_set:
            yield invalid(request, f"{detail}, but multiple fields are set", NULL)
        elif not (choices or request["exactly"].is_set):
            yield required(request, detail)
    for key in ("constraints", "config"):
        yield from at_most(devices[key], _MOST_ENTRIES)
        for entry in devices[key]:
            yield from _references(entry["requests"], known)


def _references(requests: Field, known: set[str]) -> Findings:
    yield from at_most(requests, _MOST_ENTRIES)
    yield from wording.duplicates(requests)
    for name in requests:
        if name.text not in known:
            detail = "must be the name of a request in the claim or the name of a request and a "
            finding = invalid(name, f"{detail}subrequest separated by '/'", name.text)
            yield wording.with_closest(finding, name.text, known)


def request(field: Field, context: Context) -> Findings:
    mode, count = field["allocationMode"], field["count"]
    yield from at_most(field["selectors"], _MOST_ENTRIES)
    if mode.text not in ("", "All", "ExactCount"):
        yield unsupported(mode, ("All", "ExactCount"))
    elif mode.text == "All" and count:
        yield invalid(count, "must not be specified when allocationMode is 'All'")
    elif count.number < 0:
        yield invalid(count, "must be greater than zero")
    if field["adminAccess"] and context.old is None:
        message = f"admin access is refused unless the namespace has the label {_ADMIN_LABEL}: true"
        yield field["adminAccess"].breaks(rules.NEEDS_LIVE_STATE, message)


def toleration(field: Field) -> Findings:
    """The server keeps and checks these even while the gate of device taints is off."""
    key, operator, value, effect = (field[key] for key in ("key", "operator", "value", "effect"))
    yield from unmet(key, key.text and names.qualified_name(key.text))
    if operator.text in ("", "Equal"):
        yield from unmet(value, names.label_value(value.text))
    elif operator.text != "Exists":
        yield unsupported(operator, ("Equal", "Exists"))
    elif value:
        yield invalid(value, "must be empty for operator `Exists`")
    if effect.text not in ("", *_EFFECTS):
        yield unsupported(effect, _EFFECTS)


def constraint(field: Field) -> Findings:
    name = field["matchAttribute" if field["matchAttribute"].is_set else "distinctAttribute"]
    if not name.is_set:
        yield required(field["matchAttribute"])
        return
    yield from device_names.attribute(name, name.text)
    if name and "/" not in name.text:
        yield invalid(name, "must include a domain")


def configuration(field: Field) -> Findings:
    driver, parameters = field["driver"], field["parameters"]
    yield from device_names.driver(driver, driver.text)
    text = json.dumps(parameters.value, ensure_ascii=False, separators=(",", ":"))
    if not parameters.is_set:
        yield required(parameters)
    elif len(text.encode(errors="replace")) > _MOST_BYTES:
        yield too_long(parameters, _MOST_BYTES)
    elif type(parameters.value) is not dict:
        yield invalid(parameters, "must be a valid JSON object", "<value omitted>")


def selector(field: Field, context: Context) -> Findings:
    from krmfn.kube.checks import device_selectors

    expression = field["expression"]
    if len(expression.text.encode(errors="replace")) > _MOST_BYTES:
        yield too_long(expression, _MOST_BYTES)
    else:
        yield from device_selectors.check(expression, context)


CHECKS = Checks(
    structs={
        "resource.v1.DeviceClassSpec": device_class,
        "resource.v1.ResourceClaimTemplateSpec": template,
        "resource.v1.DeviceClaim": claim,
        "resource.v1.DeviceToleration": toleration,
        "resource.v1.DeviceConstraint": constraint,
        "resource.v1.OpaqueDeviceConfiguration": configuration,
    },
    contextual={
        "resource.v1.ExactDeviceRequest": request,
        "resource.v1.DeviceSubRequest": request,
        "resource.v1.CELDeviceSelector": selector,
    },
    constraints=[("ExactDeviceRequest DeviceSubRequest", "deviceClassName", names.dns_subdomain)],
    also_required={
        "DeviceSelector": "cel",
        "DeviceClaimConfiguration": "opaque",
        "DeviceClassConfiguration": "opaque",
    },
    not_required={
        "DeviceClass": "spec",
        "ResourceClaim": "spec",
        "ResourceClaimTemplate": "spec",
        "ResourceClaimTemplateSpec": "spec",
        "DeviceRequest": "name",
        "DeviceSubRequest": "name",
    },
    by_hand=("CELDeviceSelector", "DeviceToleration", "OpaqueDeviceConfiguration"),
)
