"""Checks names, labels and annotations."""

import re

from krmfn.core import rules
from krmfn.core.data import show
from krmfn.core.suggest import did_you_mean
from krmfn.kube import names
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks.constraints import Constraint
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.wording import Findings, invalid
from krmfn.kube.namespaces import NAMESPACE_NAME, RBAC
from krmfn.kube.resource import Field, Resource
from krmfn.kube.schema import OBJECT_META

POD_SECURITY = "pod-security.kubernetes.io/"
POD_SECURITY_MODES = ("enforce", "audit", "warn")
POD_SECURITY_LEVELS = ("privileged", "baseline", "restricted")

_POD_SECURITY_KEYS = [
    POD_SECURITY + mode + tail for tail in ("", "-version") for mode in POD_SECURITY_MODES
]
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
MAX_ANNOTATION_BYTES = 256 * 1024
_ANY_SEGMENT = (
    "APIService CertificateSigningRequest ClusterRole ClusterRoleBinding IPAddress "
    "PodDisruptionBudget Role RoleBinding"
)
_NAME_RULES: dict[str, Constraint] = {
    **dict.fromkeys(_ANY_SEGMENT.split(), names.path_segment),
    "Namespace": names.dns_label,
    "StatefulSet": names.dns_label,
}
_RARE = frozenset({"generateName", "finalizers", "ownerReferences", "generation"})
_NOT_STORED = ("authentication.k8s.io", "authorization.k8s.io")


def identity(resource: Resource, api: KubeAPI) -> Findings:
    """Checks the metadata that only a whole object has, such as its name and its owners."""
    built_in = resource.group in api.schema.groups
    rule = _name_rule(resource, api) if built_in else names.dns_subdomain
    is_valid = resource.name and not rule(resource.name)
    has_valid_namespace = not (resource.namespace and names.dns_label(resource.namespace))
    is_usual = is_valid and has_valid_namespace and _RARE.isdisjoint(resource.data["metadata"])
    if is_usual or resource.group in _NOT_STORED:
        return
    from krmfn.kube.checks import ownership

    metadata = resource.at("metadata")
    is_unnamed = metadata["name"].value in (None, "") and not metadata["generateName"]
    if resource.name:
        yield from name(metadata["name"], rule, f"the {resource.kind} name")
    elif is_unnamed and resource.kind != "LimitRange":  # The server generates that one's name.
        fix = "give the object a name"
        yield metadata.breaks(rules.INVALID_NAME, "metadata.name is missing", fix)
    if metadata["generateName"].text:
        yield from _prefix(metadata["generateName"], rule)
    if resource.namespace and api.is_namespaced(resource) is not False:  # Else it is ignored.
        yield from name(metadata["namespace"], names.dns_label, "the namespace")
    yield from ownership.check(resource, built_in=built_in)


def _name_rule(resource: Resource, api: KubeAPI) -> Constraint:
    kind = resource.kind
    if kind == "Service":
        return service_name(api)
    if kind in _NAME_RULES:
        return _NAME_RULES[kind]
    # A CronJob's name gets 11 more characters and then, like a Job's, becomes a label.
    if kind == "CronJob" or (kind == "Job" and not resource.at("spec", "manualSelector")):
        return lambda name: names.dns_subdomain(name, 52 if kind == "CronJob" else 63)
    return names.path_segment if resource.is_a("Event") else names.dns_subdomain


def service_name(api: KubeAPI) -> Constraint:
    return names.dns_label if api.has("RelaxedServiceNameValidation") else names.dns_1035_label


def _prefix(field: Field, rule: Constraint) -> Findings:
    """The server checks the prefix with its last dash masked, and the name that it makes of it."""
    error: str | None
    if rule is names.path_segment:
        error = rule(field.text if field.resource.group == RBAC else f"{field.text}x")
    else:
        is_label = rule in (names.dns_label, names.dns_1035_label)
        unshortened = rule if is_label else names.dns_subdomain
        error = unshortened(re.sub(r".-$", "a", field.text))
    if not (error or field.resource.name):
        error = rule(f"{field.text[:58]}xxxxx")
    if error:
        yield invalid(field, error)


def name(field: Field, rule: Constraint, what: str) -> Findings:
    """Checks a name against `rule`. `what` starts the message, such as "the namespace"."""
    if error := rule(field.text):
        nearest = names.as_dns_label(field.text)
        fix = f'for example "{nearest}"' if nearest and not rule(nearest) else ""
        yield field.breaks(rules.INVALID_NAME, f"{what} {show(field.text)} {error}", fix)


def object_meta(metadata: Field) -> Findings:
    if metadata.path[-2:] == ("jobTemplate", "metadata"):
        return  # The server checks this only on the Jobs.
    for key, value in metadata.mapping.items():
        if key == "labels" and not are_labels(value):
            yield from labels(metadata[key])
        elif key == "annotations":
            yield from annotations(metadata[key])


def are_labels(value: object) -> bool:
    """Returns quickly whether it is a map of labels in which `labels` finds nothing."""
    if type(value) is not dict:
        return False
    for key, text in value.items():
        if type(text) is not str or names.qualified_name(key) or names.label_value(text):
            return False
    return True


def labels(field: Field) -> Findings:
    """Checks the keys and values of a map of labels."""
    for key, value in field.mapping.items():
        if key == NAMESPACE_NAME and field.resource.is_a("Namespace") and field.resource.name:
            continue  # The server overwrites it.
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
    if size > MAX_ANNOTATION_BYTES:
        message = f"the annotations have {size} bytes; at most {MAX_ANNOTATION_BYTES} are allowed"
        yield field.breaks(rules.INVALID_ANNOTATION, message)


def label_selector(selector: Field) -> Findings:
    if not are_labels(selector.value.get("matchLabels")):
        yield from labels(selector["matchLabels"])
    for expression in selector["matchExpressions"] if "matchExpressions" in selector.value else ():
        key = expression["key"]
        if error := names.qualified_name(key.text):
            yield key.breaks(rules.INVALID_LABEL, f"the label key {show(key.text)} {error}")
        for value in expression["values"]:
            if error := names.label_value(value.text):
                message = f"the label value {show(value.text)} {error}"
                yield value.breaks(rules.INVALID_LABEL, message)
        if problem := operator_error(expression):
            fix = "use In or NotIn with values, or Exists or DoesNotExist without"
            yield expression["operator"].breaks(rules.INVALID_LABEL, problem, fix)


def operator_error(expression: Field) -> str | None:
    operator, known = expression["operator"].text, ("In", "NotIn", "Exists", "DoesNotExist")
    if operator not in known:
        return f"unknown operator {show(operator)}{did_you_mean(operator, known)}"
    if bool(expression["values"]) != (operator in known[:2]):
        problem = "takes no values" if expression["values"] else "needs values"
        return f"the operator {operator} {problem}"
    return None


def namespace_spec(spec: Field) -> Findings:
    from krmfn.kube.checks.ownership import finalizer_domain

    for entry in spec["finalizers"]:
        if error := names.qualified_name(entry.text) or finalizer_domain(entry.text):
            yield invalid(entry, error, entry.text, "spec.finalizers")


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
        "core.v1.NamespaceSpec": namespace_spec,
    },
    by_hand=("LabelSelectorRequirement", "OwnerReference"),
)
