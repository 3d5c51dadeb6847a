"""Checks names, labels and annotations."""

import re
from collections.abc import Callable

from krmfn.core import rules
from krmfn.core.data import show
from krmfn.core.suggest import did_you_mean
from krmfn.kube import names
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.wording import Findings, invalid
from krmfn.kube.resource import Field, Resource
from krmfn.kube.schema import OBJECT_META

POD_SECURITY = "pod-security.kubernetes.io/"
POD_SECURITY_MODES = ("enforce", "audit", "warn")
POD_SECURITY_LEVELS = ("privileged", "baseline", "restricted")

_POD_SECURITY_KEYS = [
    POD_SECURITY + mode + tail for tail in ("", "-version") for mode in POD_SECURITY_MODES
]
_STANDARD_FINALIZERS = ("kubernetes", "orphan", "foregroundDeletion")
_MAX_ANNOTATION_BYTES = 256 * 1024
_ANY_SEGMENT = (
    "APIService CertificateSigningRequest ClusterRole ClusterRoleBinding CSIDriver Event "
    "IPAddress PodDisruptionBudget Role RoleBinding"
)
_NAME_RULES: dict[str, Callable[[str], str | None]] = {
    **dict.fromkeys(_ANY_SEGMENT.split(), names.path_segment),
    "Namespace": names.dns_label,
    "StatefulSet": names.dns_label,
    "Service": names.dns_1035_label,
    # A CronJob's name gets 11 more characters and then, like a Job's, becomes a label.
    "CronJob": lambda name: names.dns_subdomain(name, 52),
    "Job": lambda name: names.dns_subdomain(name, 63),
}


def identity(resource: Resource, *, built_in: bool) -> Findings:
    """Checks an object's name, generateName and namespace."""
    rule = _NAME_RULES.get(resource.kind, names.dns_subdomain) if built_in else names.dns_subdomain
    is_valid = resource.name and not rule(resource.name)
    has_valid_namespace = not (resource.namespace and names.dns_label(resource.namespace))
    if is_valid and has_valid_namespace and "generateName" not in resource.data["metadata"]:
        return
    metadata = resource.at("metadata")
    if resource.name:
        yield from name(metadata["name"], rule, f"the {resource.kind} name")
    elif metadata["name"].value in (None, "") and not metadata["generateName"]:
        if resource.kind == "LimitRange":
            return  # The server generates a name.
        fix = "give the object a name"
        yield metadata.breaks(rules.INVALID_NAME, "metadata.name is missing", fix)
    if prefix := metadata["generateName"].text:
        masked = re.sub(r".-$", "a", prefix)  # As the server does, since five characters follow.
        if error := rule(masked):
            yield invalid(metadata["generateName"], error)
    if resource.namespace:
        yield from name(metadata["namespace"], names.dns_label, "the namespace")


def name(field: Field, rule: Callable[[str], str | None], what: str) -> Findings:
    """Checks a name against `rule`. `what` starts the message, such as "the namespace"."""
    if error := rule(field.text):
        nearest = names.as_dns_label(field.text)
        fix = f'for example "{nearest}"' if nearest and not rule(nearest) else ""
        yield field.breaks(rules.INVALID_NAME, f"{what} {show(field.text)} {error}", fix)


def object_meta(metadata: Field) -> Findings:
    if metadata.path[-2:] == ("jobTemplate", "metadata"):
        return  # The server checks this only on the Jobs.
    checks = {"labels": labels, "annotations": annotations, "finalizers": _finalizers}
    for key in metadata.mapping:
        if key in checks:
            yield from checks[key](metadata[key])


def _finalizers(field: Field) -> Findings:
    if field.resource.api_version == "v1" and len(field.path) == 2:
        for finalizer in field:
            if "/" not in finalizer.text and finalizer.text not in _STANDARD_FINALIZERS:
                detail = "name is neither a standard finalizer name nor is it fully qualified"
                yield invalid(finalizer, detail)


def labels(field: Field) -> Findings:
    """Checks the keys and values of a map of labels."""
    for key, value in field.mapping.items():
        if error := names.qualified_name(key):
            yield field[key].breaks(rules.INVALID_LABEL, f"the label key {show(key)} {error}")
        if type(value) is str and (error := names.label_value(value)):
            message = f"the value {show(value)} of label {key} {error}"
            yield field[key].breaks(rules.INVALID_LABEL, message)


def annotations(field: Field) -> Findings:
    """Checks the keys and the total size of a map of annotations."""
    size = 0
    for key, value in field.mapping.items():
        size += len(f"{key}{value or ''}".encode())
        if error := names.qualified_name(key.lower()):
            message = f"the annotation key {show(key)} {error}"
            yield field[key].breaks(rules.INVALID_ANNOTATION, message)
    if size > _MAX_ANNOTATION_BYTES:
        message = f"the annotations have {size} bytes; at most {_MAX_ANNOTATION_BYTES} are allowed"
        yield field.breaks(rules.INVALID_ANNOTATION, message)


def label_selector(selector: Field) -> Findings:
    yield from labels(selector["matchLabels"])
    for expression in selector["matchExpressions"]:
        key = expression["key"]
        if error := names.qualified_name(key.text):
            yield key.breaks(rules.INVALID_LABEL, f"the label key {show(key.text)} {error}")
        for value in expression["values"]:
            if error := names.label_value(value.text):
                message = f"the label value {show(value.text)} {error}"
                yield value.breaks(rules.INVALID_LABEL, message)
        if error := operator_error(expression):
            fix = "use In or NotIn with values, or Exists or DoesNotExist without"
            yield expression["operator"].breaks(rules.INVALID_LABEL, error, fix)


def operator_error(expression: Field) -> str | None:
    operator, known = expression["operator"].text, ("In", "NotIn", "Exists", "DoesNotExist")
    if operator not in known:
        return f"unknown operator {show(operator)}{did_you_mean(operator, known)}"
    if bool(expression["values"]) != (operator in known[:2]):
        problem = "takes no values" if expression["values"] else "needs values"
        return f"the operator {operator} {problem}"
    return None


def pod_security_labels(namespace: Field) -> Findings:
    for label in namespace["metadata"]["labels"]:
        if not label.key.startswith(POD_SECURITY):
            continue
        if label.key not in _POD_SECURITY_KEYS:
            message = f'unknown label "{label.key}"{did_you_mean(label.key, _POD_SECURITY_KEYS)}'
            finding = label.breaks(rules.INVALID_POD_SECURITY_LABEL, message, "correct the key")
            yield finding._replace(severity="warning")
        elif label.key.endswith("-version"):
            if not re.fullmatch(r"latest|v1\.(0|[1-9][0-9]*)", label.text):
                message = f"{label.key} is {show(label.value)}, which is not a version"
                fix = "write latest, or like v1.34"
                yield label.breaks(rules.INVALID_POD_SECURITY_LABEL, message, fix)
        elif label.text not in POD_SECURITY_LEVELS:
            hint = did_you_mean(label.text, POD_SECURITY_LEVELS)
            message = f"{label.key} is {show(label.value)}, which is not a level{hint}"
            yield label.breaks(rules.INVALID_POD_SECURITY_LABEL, message)


CHECKS = Checks(
    structs={
        OBJECT_META: object_meta,
        "meta.v1.LabelSelector": label_selector,
        "core.v1.Namespace": pod_security_labels,
    },
    constraints=[
        ("ObjectMeta", "finalizers", names.qualified_name),
    ],
    by_hand=("LabelSelectorRequirement",),
)
