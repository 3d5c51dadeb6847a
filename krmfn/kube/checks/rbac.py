"""Checks Roles and their bindings."""

from krmfn.core.suggest import closest
from krmfn.kube import names
from krmfn.kube.checks.fields import Checks
from krmfn.kube.checks.wording import Findings, invalid, mistake, required, unsupported
from krmfn.kube.namespaces import RBAC
from krmfn.kube.resource import Field

_GROUPS = {"ServiceAccount": "", "User": RBAC, "Group": RBAC}
_VERBS = ["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"]


def rule(field: Field) -> Findings:
    if not field["verbs"]:
        yield required(field["verbs"], "verbs must contain at least one value")
    if urls := field["nonResourceURLs"]:
        if field.resource.kind == "Role":
            yield invalid(urls, "namespaced rules cannot apply to non-resource URLs")
        elif field["apiGroups"] or field["resources"] or field["resourceNames"]:
            detail = "rules cannot apply to both regular resources and non-resource URLs"
            yield invalid(urls, detail)
        return
    for key, what in (("apiGroups", "api group"), ("resources", "resource")):
        if not field[key]:
            yield required(field[key], f"resource rules must supply at least one {what}")
    for verb in field["verbs"]:
        if verb.text not in _VERBS and (suggestion := closest(verb.text, _VERBS)):
            yield mistake(verb, f'no request has the verb "{verb.text}"', f'write "{suggestion}"')
    for resource in field["resources"]:
        if resource.text != resource.text.lower():
            message = f'"{resource.text}" names no resource'
            yield mistake(resource, message, "use the lower-case plural")


def aggregation_rule(field: Field) -> Findings:
    if not field["clusterRoleSelectors"]:
        detail = "at least one clusterRoleSelector required if aggregationRule is non-nil"
        yield required(field["clusterRoleSelectors"], detail)


def role_ref(field: Field) -> Findings:
    kinds = ["Role", "ClusterRole"] if field.resource.kind == "RoleBinding" else ["ClusterRole"]
    if field["kind"].text not in kinds:
        yield unsupported(field["kind"], kinds)
    if field["apiGroup"].text not in ("", RBAC):
        yield unsupported(field["apiGroup"], [RBAC])


def subject(field: Field) -> Findings:
    kind = field["kind"].text
    if kind not in _GROUPS:
        yield unsupported(field["kind"], _GROUPS)
    elif field["apiGroup"].text not in ("", _GROUPS[kind]):
        yield unsupported(field["apiGroup"], [_GROUPS[kind]])
    if kind == "ServiceAccount":
        if field["name"] and (error := names.dns_subdomain(field["name"].text)):
            yield invalid(field["name"], error)
        if field.resource.kind == "ClusterRoleBinding" and not field["namespace"]:
            yield required(field["namespace"])


CHECKS = Checks(
    structs={
        "rbac.v1.PolicyRule": rule,
        "rbac.v1.AggregationRule": aggregation_rule,
        "rbac.v1.RoleRef": role_ref,
        "rbac.v1.Subject": subject,
    },
    constraints=[
        ("RoleRef", "name", names.path_segment),
    ],
    not_required={
        "PolicyRule": "verbs",
        "RoleRef": "apiGroup kind",
        "Subject": "kind",
    },
)
