"""Checks FlowSchemas."""

from krmfn.core.data import Data
from krmfn.kube import names
from krmfn.kube.checks.fields import Checks, without_unset
from krmfn.kube.checks.wording import (
    OMITTED,
    Findings,
    forbidden,
    invalid,
    required,
    unmet,
    unsupported,
)
from krmfn.kube.resource import Field

_VERBS = "create delete deletecollection get list patch proxy update watch"
_METHODS = ("ByNamespace", "ByUser")
_SUBJECTS = {"Group": "group", "ServiceAccount": "serviceAccount", "User": "user"}
_LOWEST_PRECEDENCE = 10000
# For each list of a rule, what the server calls its entries, and what it says if there are none.
_LISTS = {
    "verbs": ("verbs", "verbs must contain at least one value"),
    "apiGroups": ("api groups", "resource rules must supply at least one api group"),
    "resources": ("resources", "resource rules must supply at least one resource"),
    "nonResourceURLs": ("non-resource URLs", "nonResourceURLs must contain at least one value"),
    "namespaces": (
        "namespaces",
        "resource rules that are not cluster scoped must supply at least one namespace",
    ),
}


def _matching_everything(*groups: str) -> list[Data]:
    resources = {key: ["*"] for key in ("verbs", "apiGroups", "resources", "namespaces")}
    return [
        {
            "subjects": [{"kind": "Group", "group": {"name": name}} for name in groups],
            "resourceRules": [{**resources, "clusterScope": True}],
            "nonResourceRules": [{"verbs": ["*"], "nonResourceURLs": ["*"]}],
        }
    ]


_MANDATORY = {
    "exempt": {
        "matchingPrecedence": 1,
        "priorityLevelConfiguration": {"name": "exempt"},
        "rules": _matching_everything("system:masters"),
    },
    "catch-all": {
        "matchingPrecedence": _LOWEST_PRECEDENCE,
        "priorityLevelConfiguration": {"name": "catch-all"},
        "distinguisherMethod": {"type": "ByUser"},
        "rules": _matching_everything("system:unauthenticated", "system:authenticated"),
    },
}


def flow_schema(item: Field) -> Findings:
    spec, name = item["spec"], item.resource.name
    precedence, method = spec["matchingPrecedence"], spec["distinguisherMethod"]
    if precedence.number < 0:
        yield invalid(precedence, "must be a positive value")
    elif precedence.number > _LOWEST_PRECEDENCE:
        yield invalid(precedence, f"must not be greater than {_LOWEST_PRECEDENCE}")
    elif precedence.number == 1 and name != "exempt":
        yield invalid(precedence, "only the schema named 'exempt' may have matchingPrecedence 1")
    if method.is_set and method["type"].text not in _METHODS:
        yield unsupported(method["type"], _METHODS, {"Type": method["type"].text})
    if level := spec["priorityLevelConfiguration"]["name"]:
        yield from unmet(level, names.dns_subdomain(level.text))
    else:
        yield required(level, "must reference a priority level")
    for rule in spec["rules"]:
        yield from _rule(rule)
    if name in _MANDATORY and without_unset(spec) != _MANDATORY[name]:
        yield invalid(spec, f"spec of '{name}' must equal the fixed value", OMITTED)


def _rule(rule: Field) -> Findings:
    if not rule["subjects"]:
        yield required(rule["subjects"], "subjects must contain at least one value")
    for subject in rule["subjects"]:
        yield from _subject(subject)
    if not (rule["resourceRules"] or rule["nonResourceRules"]):
        yield required(
            rule, "at least one of resourceRules and nonResourceRules has to be non-empty"
        )
    for entry in rule["resourceRules"]:
        for key in ("verbs", "apiGroups", "resources", "namespaces"):
            if entry[key] or key != "namespaces" or not entry["clusterScope"]:
                yield from _list(entry[key])
    for entry in rule["nonResourceRules"]:
        yield from _list(entry["verbs"])
        yield from _list(entry["nonResourceURLs"])


def _subject(subject: Field) -> Findings:
    kind = subject["kind"].text
    if kind not in _SUBJECTS:
        yield unsupported(subject["kind"], _SUBJECTS)
        return
    for other, key in _SUBJECTS.items():
        if other != kind and subject[key].is_set:
            yield forbidden(subject[key], f"{key} is forbidden when subject kind is not '{other}'")
    named = subject[_SUBJECTS[kind]]
    name, namespace = named["name"], named["namespace"]
    if not named.is_set:
        yield required(named, f"{named.key} is required when subject kind is '{kind}'")
    elif kind == "ServiceAccount":
        if name.text not in ("", "*"):
            yield from unmet(name, names.dns_subdomain(name.text))
        if namespace:
            yield from unmet(namespace, names.dns_label(namespace.text))
        else:
            yield required(namespace, "must specify namespace for service account")


def _list(field: Field) -> Findings:
    entries, if_empty = _LISTS[field.key]
    if not field:
        yield required(field, if_empty)
    elif "*" in field.texts:
        if len(field.texts) > 1:
            yield invalid(field, f"if '*' is present, must not specify other {entries}")
    elif field.key == "verbs" and not set(field.texts) <= set(_VERBS.split()):
        yield unsupported(field, _VERBS.split(), field.texts)
    elif field.key == "nonResourceURLs":
        for url in field:
            yield from unmet(url, _url_error(url.text), url.text)
    elif field.key == "namespaces":
        for namespace in field:
            if error := names.dns_label(namespace.text):
                detail = "each member of this list must be '*' or a DNS-1123 label; "
                yield invalid(namespace, detail + error.causes[0], namespace.text)


def _url_error(path: str) -> str | None:
    faults = {
        "must not be empty": not path,
        "must start with slash": not path.startswith("/"),
        "must not contain white-space": " " in path,
        "must not contain double slash": "//" in path,
        "wildcard can only do suffix matching": "*" in path.removesuffix("/*"),
    }
    return next((error for error, is_there in faults.items() if is_there), None)


CHECKS = Checks(
    structs={f"flowcontrol.{version}.FlowSchema": flow_schema for version in ("v1", "v1beta3")},
    not_required={"ServiceAccountSubject": "namespace"},
    by_hand=(
        "FlowDistinguisherMethod",
        "FlowSchemaSpec",
        "NonResourcePolicyRule",
        "PolicyRulesWithSubjects",
        "PriorityLevelConfigurationReference",
        "ResourcePolicyRule",
        "Subject",
    ),
)
