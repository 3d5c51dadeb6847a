"""Owners and other subjects that stand for everyone. A single one is the member's to choose."""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.kube.namespaces import RBAC
from krmfn.kube.resource import Resource
from krmfn.tenancy.isolation.boundary import Boundary, Reach

_EVERYONE = {
    ("Group", "system:authenticated"): "every user and every pod of the cluster",
    ("Group", "system:authenticated:oauth"): "every user who logs in to OpenShift",
    ("Group", "system:serviceaccounts"): "every pod of the cluster",
    ("Group", "system:unauthenticated"): "anyone who reaches the API server",
    ("User", "system:anonymous"): "anyone who reaches the API server",
}
_ACCOUNTS_OF = "system:serviceaccounts:"


def reaches(item: Resource, boundary: Boundary) -> Iterator[Reach]:
    for subject in item.at("subjects") if item.is_a("RoleBinding", RBAC) else ():
        kind, name = subject["kind"].text, subject["name"]
        who, namespace = _EVERYONE.get((kind, name.text)), name.text.removeprefix(_ACCOUNTS_OF)
        if kind == "Group" and namespace != name.text and boundary.is_foreign(namespace):
            who = f"every pod of the namespace {namespace}"
        if who:
            role = " ".join(item.at("roleRef", key).text for key in ("kind", "name"))
            message = f"the {kind} {name.text} gives the {role} to {who}"
            yield Reach(name, rules.OPEN_TO_EVERYONE, message)
