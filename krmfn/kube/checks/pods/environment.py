"""Checks a container's variables, and the references to a pod's own fields and resources."""

import re

from krmfn.core.data import format_path
from krmfn.kube import names, quota
from krmfn.kube.checks import constraints as must
from krmfn.kube.checks.fields import Checks, Context
from krmfn.kube.checks.wording import Findings, invalid, mistake, required, unmet, unsupported
from krmfn.kube.quantity import Quantity
from krmfn.kube.resource import Field

_SOURCES = ("fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef")
_IDENTITY = ("metadata.name", "metadata.namespace", "metadata.uid")
_ADDRESSES = ("status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs")
_FOR_FILES = ("metadata.annotations", "metadata.labels", *_IDENTITY)
_FOR_VARIABLES = (*_IDENTITY, "spec.nodeName", "spec.serviceAccountName", *_ADDRESSES)
_FOR_NEITHER = ("spec.restartPolicy", "spec.schedulerName", "status.phase")
_BYTE_DIVISORS = ("1", *(f"1{unit}" for unit in "kMGTPE"), *(f"1{unit}i" for unit in "KMGTPE"))
_PLAIN_NAME = "[-._a-zA-Z][-._a-zA-Z0-9]*"


def overridden(variables: Field) -> Findings:
    seen = set()
    for index, variable in enumerate(variables.value):
        name = (variable or {}).get("name")
        if name and name in seen:
            message = f"the variable {name} is set twice; the last one counts"
            yield mistake(
                variables.resource.at(*variables.path, index, "name"), message, "keep one"
            )
        seen.add(name)


def _variable(variable: Field, context: Context) -> Findings:
    values = variable.value
    if (name := values.get("name")) and not (name.isascii() and name.isidentifier()):
        yield from _name(variable["name"], context)
    if values.get("valueFrom") is None:
        return
    source = variable["valueFrom"]
    count = sum(source[key].is_set for key in (*_SOURCES, "fileKeyRef"))
    if not count:
        listed = "`fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`"
        yield invalid(source, f"must specify one of: {listed}", "")
    elif values.get("value"):
        yield invalid(source, "may not be specified when `value` is not empty", "")
    elif count > 1:
        yield invalid(source, "may not have more than one field specified at a time", "")


def _name(name: Field, context: Context) -> Findings:
    """Checks a variable's name, or a prefix for several."""
    is_relaxed = context.api.has("RelaxedEnvironmentVariableValidation")
    rule = must.variable_name if is_relaxed or context.is_unchanged(name) else _plain_name
    yield from unmet(name, rule(name.text))


def _plain_name(name: str) -> str | None:
    if re.fullmatch(_PLAIN_NAME, name):
        return must.data_key(name[:253])  # For its rules on leading dots.
    rule = "a valid environment variable name must consist of alphabetic characters, digits, "
    rule += "'_', '-', or '.', and must not start with a digit"
    return names.mismatch(rule, _PLAIN_NAME, "my.env-name", "MY_ENV.NAME", "MyEnvName1")


def _variables_source(source: Field, context: Context) -> Findings:
    if source["prefix"]:
        yield from _name(source["prefix"], context)
    count, path = source["configMapRef"].is_set + source["secretRef"].is_set, source.path[:-1]
    if not count:
        detail = "must specify one of: `configMapRef` or `secretRef`"
        yield invalid(source, detail, "", format_path(path))
    elif count > 1:
        detail = "may not have more than one field specified at a time"
        yield invalid(source, detail, "", format_path(path))


def _downward_file(file: Field) -> Findings:
    of_field, of_resource = file["fieldRef"], file["resourceFieldRef"]
    if of_field.is_set and of_resource.is_set:
        detail = "fieldRef and resourceFieldRef can not be specified simultaneously"
        yield invalid(file, detail, "resource")
    elif not (of_field.is_set or of_resource.is_set):
        yield required(file, "one of fieldRef and resourceFieldRef is required")
    elif of_resource.is_set and not of_resource["containerName"]:
        yield required(of_resource["containerName"])


def _field_reference(reference: Field) -> Findings:
    path, version = reference["fieldPath"], reference["apiVersion"].text or "v1"
    if not path:
        return
    allowed = _FOR_VARIABLES if reference.path[-2] == "valueFrom" else _FOR_FILES
    subscript = re.fullmatch(r"(.+?)\['(.*)'\]", path.text, re.DOTALL)
    name = "spec.nodeName" if path.text == "spec.host" else path.text
    head = "error converting fieldPath:"
    if version != "v1":
        yield invalid(path, f"{head} unsupported pod version: {version}")
    elif subscript and subscript[1] not in _FOR_FILES[:2]:
        yield invalid(path, f"{head} field label does not support subscript: {name}")
    elif subscript:
        key = subscript[2] if subscript[1] == "metadata.labels" else subscript[2].lower()
        yield from unmet(path, names.qualified_name(key), subscript[2], format_path(reference.path))
    elif name not in allowed:
        finding = unsupported(path, allowed, name)
        if name not in (*_FOR_FILES, *_FOR_VARIABLES, *_FOR_NEITHER):
            fix = finding.fix if "write" in finding.fix else f"use one of {', '.join(allowed)}"
            finding = invalid(path, f"{head} field label not supported: {name}")._replace(fix=fix)
        yield finding


def _resource_reference(reference: Field) -> Findings:
    resource, known = reference["resource"], quota.STANDARD[:6]
    is_huge_pages = resource.text.startswith(("limits.hugepages-", "requests.hugepages-"))
    if not (resource.text in known or is_huge_pages):
        if resource:
            yield unsupported(resource, sorted(known))
        return
    name = "hugepages" if is_huge_pages else resource.text.partition(".")[2]
    units = ("1m", "1") if name == "cpu" else _BYTE_DIVISORS
    divisor = Quantity.parse(reference["divisor"].value)
    if divisor and divisor.nanos and str(divisor) not in units:
        listed = (" and " if name == "cpu" else ", ").join(units)
        name = name.replace("ephemeral-storage", "local ephemeral storage")
        detail = f"only divisor's values {listed} are supported with the {name} resource"
        yield invalid(reference["divisor"], detail, resource.text)


def _name_or_prefix(name: str) -> str | None:
    """The server checks these names as it checks a generateName."""
    return names.dns_subdomain(re.sub(r"(?s).-\Z", "a", name))


CHECKS = Checks(
    structs={
        "core.v1.DownwardAPIVolumeFile": _downward_file,
        "core.v1.ObjectFieldSelector": _field_reference,
        "core.v1.ResourceFieldSelector": _resource_reference,
    },
    contextual={"core.v1.EnvVar": _variable, "core.v1.EnvFromSource": _variables_source},
    constraints=[
        ("ConfigMapEnvSource SecretEnvSource", "name", _name_or_prefix),
        ("ConfigMapKeySelector SecretKeySelector", "name", names.dns_subdomain),
        ("ConfigMapKeySelector SecretKeySelector", "key", must.data_key),
    ],
    also_required={"ConfigMapEnvSource": "name", "SecretEnvSource": "name"},
    zero_if_missing={"ConfigMapKeySelector": "name", "SecretKeySelector": "name"},
)
