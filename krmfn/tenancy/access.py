"""A Member's `owners` and `allow`."""

import os
import re
from collections.abc import Iterator
from functools import cache

from krmfn.core import rules
from krmfn.core.data import Data, show
from krmfn.core.findings import Finding
from krmfn.files.manifests import objects_in
from krmfn.files.tree import DiskTree
from krmfn.kube import names
from krmfn.kube.checks import metadata
from krmfn.kube.entries import with_entries
from krmfn.kube.namespaces import NAMESPACE_NAME, RBAC
from krmfn.kube.resource import Field, Resource
from krmfn.tenancy import labels


def check_names(spec: Field) -> Iterator[Finding]:
    """Checks the names in `owners` and `allow`, which the schema cannot."""
    for owner in spec["owners"]:
        if owner["kind"].text == "ServiceAccount":
            yield from metadata.name(owner["name"], names.dns_subdomain, "the ServiceAccount name")
            if owner["namespace"]:
                yield from metadata.name(owner["namespace"], names.dns_label, "the namespace")
    for entry in spec["allow"]:
        yield from metadata.name(entry["from"], names.dns_label, "the namespace")
        for port in (port["port"] if port.mapping else port for port in entry["ports"]):
            if isinstance(port.value, str) and (problem := names.port_name(port.text)):
                fix = "remove the quotes" if port.text.isdigit() else ""
                message = f"the port name {show(port.text)} {problem}"
                yield port.breaks(rules.INVALID_NAME, message, fix)


def with_owners(objects: list[Resource], owners: Field, namespace: str) -> list[Resource]:
    """Binds the owners. A template's Role or RoleBinding named `*owner` or `*owners` is used."""
    if not owners:
        return objects
    objects = list(objects)
    role = next((item for item in objects if item.is_a("Role", RBAC) and is_for_owners(item)), None)
    bindings = (item for item in objects if item.is_a("RoleBinding", RBAC))
    binding = next(filter(is_for_owners, bindings), None)
    if binding is None:
        default_role, binding = (item.put(("metadata", "namespace"), namespace) for item in _rbac())
        if role is None:
            objects.append(role := default_role)
        objects.append(binding := binding.put(("roleRef", "name"), role.name))
    subjects = [subject.value for subject in binding.at("subjects")]
    for owner in owners:
        subject = {"kind": owner["kind"].text, "name": owner["name"].text}
        if subject["kind"] == "ServiceAccount":
            subjects.append(subject | {"namespace": owner["namespace"].text or namespace})
        else:
            subjects.append({"apiGroup": RBAC} | subject)
    objects[objects.index(binding)] = binding.put(("subjects",), subjects, owners.cause())
    return objects


def with_allowed(objects: list[Resource], allow: Field) -> tuple[list[Resource], list[Finding]]:
    """Adds `allow` to the template's NetworkPolicy. A new policy would isolate open pods."""
    if not allow:
        return objects, []
    from krmfn.kube.network.policy import INGRESS, parse_policies

    isolating = [policy for policy in parse_policies(objects) if INGRESS in policy.rules]
    if not isolating:
        message = "`allow` has no effect: the template lets every connection in"
        warning = allow.breaks(rules.TEMPLATE_LACKS_PART, message)._replace(severity="warning")
        return objects, [warning]
    for_all_pods = [policy for policy in isolating if not policy.pods.requirements]
    objects = list(objects)
    for policy in (parsed.resource for parsed in for_all_pods[:1] or isolating):
        ingress = [rule.value for rule in policy.at("spec", "ingress")] + list(map(_rule, allow))
        updated = with_entries(policy, ("spec",), {"ingress": ingress}, allow.cause())
        objects[objects.index(policy)] = updated
    return objects, []


def _rule(entry: Field) -> Data:
    selector = {"matchLabels": {NAMESPACE_NAME: entry["from"].text}}
    rule: Data = {"from": [{"namespaceSelector": selector}]}
    if entry["ports"]:
        ports = (port.mapping or {"port": port.value} for port in entry["ports"])
        rule["ports"] = [
            {"port": port["port"], "protocol": port.get("protocol", "TCP")} for port in ports
        ]
    return rule


def is_for_owners(resource: Resource) -> bool:
    is_marked = resource.annotations.get(labels.OWNERS) == "true"
    return is_marked or bool(re.search(r"(^|[-:.])owners?$", resource.name))


@cache
def _rbac() -> list[Resource]:
    """Returns the owners' default Role and RoleBinding."""
    folder = os.path.join(os.path.dirname(__file__), "")
    return objects_in(DiskTree(folder, "builtin:"), folder + "owner.yaml")
