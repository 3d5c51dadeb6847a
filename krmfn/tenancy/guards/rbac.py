"""No Role or RoleBinding of a member gives power over the guards."""

from collections.abc import Iterator, Sequence

from krmfn.core import rules
from krmfn.core.data import dig_list, dig_text
from krmfn.core.findings import Finding
from krmfn.kube.namespaces import RBAC
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy import access
from krmfn.tenancy.guards.comparison import GuardDiff

_WRITING = ("create", "update", "patch", "delete", "deletecollection")
_FORBIDDEN = (
    ("", "resourcequotas", _WRITING),
    ("", "resourcequotas/status", _WRITING),
    ("", "limitranges", _WRITING),
    ("", "namespaces", _WRITING),
    ("", "namespaces/status", _WRITING),
    ("", "namespaces/finalize", _WRITING),
    ("networking.k8s.io", "networkpolicies", _WRITING),
    (RBAC, "roles", ("escalate", "bind")),
    (RBAC, "clusterroles", ("escalate", "bind")),
)
# The ClusterRoles of a new cluster that grant one of the above.
POWERFUL_CLUSTER_ROLES = (
    "admin",
    "cluster-admin",
    "edit",
    "system:aggregate-to-edit",
    "system:controller:clusterrole-aggregation-controller",
    "system:controller:generic-garbage-collector",
    "system:controller:namespace-controller",
    "system:controller:resourcequota-controller",
)


def breaches(objects: GuardDiff) -> Iterator[Finding]:
    if not (objects.has("Role", RBAC) or objects.has("RoleBinding", RBAC)):
        return
    roles: dict[str, list[Resource]] = {}
    for role in objects.in_template("Role", RBAC):
        roles.setdefault(role.name, []).append(role)
    in_template = {name: dig_list(named[-1].data, "rules") for name, named in roles.items()}
    for role in objects.rendered("Role", RBAC):
        if role.data.get("rules") is in_template.get(role.name):
            continue
        for rule in role.at("rules"):
            is_added = rule.value not in in_template.get(role.name, ())
            if is_added and (power := forbidden_power(rule)):
                yield rule.breaks(rules.RBAC_REACHES_GUARDS, f"the Role {role.name} may {power}")
    yield from _bindings(objects, roles)


def _bindings(objects: GuardDiff, roles: dict[str, list[Resource]]) -> Iterator[Finding]:
    given = objects.in_template("RoleBinding", RBAC)
    by_role: dict[tuple[str, str], list[Resource]] = {}
    for binding in given:
        by_role.setdefault(_role_of(binding), []).append(binding)
    untouched = set(given)
    for binding in objects.rendered("RoleBinding", RBAC):
        if binding not in untouched:
            key = _role_of(binding)
            yield from _binding(binding, by_role.get(key, []), roles.get(key[1], []))


def forbidden_power(rule: Field) -> str | None:
    for group, resource, verbs in _FORBIDDEN:
        if verb := granted(rule, group, resource, verbs):
            return f"{verb} {resource}"
    return None


def granted(rule: Field, group: str, resource: str, verbs: Sequence[str]) -> str:
    """Returns the first of the verbs that a Role's rule grants on the resource, or nothing."""
    spellings = {"*", resource, f"*/{resource.partition('/')[2]}"}
    if {"*", group}.isdisjoint(rule["apiGroups"].texts) or spellings.isdisjoint(
        rule["resources"].texts
    ):
        return ""
    return next((verb for verb in verbs if {"*", verb} & set(rule["verbs"].texts)), "")


def _role_of(binding: Resource) -> tuple[str, str]:
    return dig_text(binding.data, "roleRef", "kind"), dig_text(binding.data, "roleRef", "name")


def _binding(
    binding: Resource, same_role: list[Resource], roles: list[Resource]
) -> Iterator[Finding]:
    """`same_role` are the template's bindings of its role, and `roles` its Roles of that name."""
    if any(map(access.is_for_owners, same_role)):
        return  # `owners` could add the same subjects.
    role = binding.at("roleRef")
    kind, name = role["kind"].text, role["name"]
    bound = [subject.value for item in same_role for subject in item.at("subjects")]
    if same_role and all(subject.value in bound for subject in binding.at("subjects")):
        return
    if kind == "ClusterRole" and name.text in POWERFUL_CLUSTER_ROLES:
        message = f"the ClusterRole {name.text} may change the namespace's guards"
        yield name.breaks(rules.RBAC_REACHES_GUARDS, message)
    elif kind == "ClusterRole" and name.text != "view":
        message = f"cannot check what the ClusterRole {name.text} grants"
        yield name.breaks(rules.CANNOT_JUDGE, message, "see `kubectl describe clusterrole NAME`")
    elif kind == "Role":
        for in_template in roles:
            powers = filter(None, map(forbidden_power, in_template.at("rules")))
            if not access.is_for_owners(in_template) and (power := next(powers, None)):
                message = f"the template's Role {name.text} may {power}"
                yield name.breaks(rules.RBAC_REACHES_GUARDS, message)
