"""A Member's `owners` and `allow`."""

import os
import re
from collections.abc import Iterator
from functools import cache

from krmfn.core import rules
from krmfn.core.data import Data, show
from krmfn.core.findings import Finding
from krmfn.files.manifests import (
    objects_in,
)
from krmfn.files.tree import DiskTree
from krmfn.kube import names
from krmfn.kube.checks import metadata
from krmfn.kube.entries import with_entries
from krmfn.kube.namespaces import RBAC
from krmfn.kube.network.policy import INGRESS, NAMESPACE_NAME, parse_policies
from krmfn.kube.resource import Field, Resource


def faults(spec: Field) -> Iterator[Finding]:
    """What the schema cannot say of the two fields."""
    for owner in spec["owners"]:
        if owner["kind"].text == "ServiceAccount":
            yield from metadata.name(owner["name"], names.dns_subdomain, "the ServiceAccount name")
            if owner["namespace"]:
                yield from metadata.name(owner["namespace"], names.dns_label, "the namespace")
    for entry in spec["allow"]:
        yield from metadata.name(entry["from"], names.dns_label, "the namespace")
        for port in (port["port"] if port.mapping else port for port in entry["ports"]):
            if isinstance(port.value, str) and (fault := names.port_name(port.text)):
                fix = "remove the quotes" if port.text.isdigit() else ""
                yield port.breaks(
                    rules.INVALID_NAME, f"the port name {show(port.text)} {fault}", fix
                )


def with_owners(objects: list[Resource], owners: Field, namespace: str) -> list[Resource]:
    """A template brings its own Role or RoleBinding by a name that ends in `owner` or `owners`."""
    if not owners:
        return objects
    objects = list(objects)
    role = next((item for item in objects if item.is_a("Role", RBAC) and is_for_owners(item)), None)
    bindings = (item for item in objects if item.is_a("RoleBinding", RBAC))
    binding = next(filter(is_for_owners, bindings), None)
    if binding is None:
        default_role, binding = (
            item.put(("metadata", "namespace"), namespace) for item in _owner()
        )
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
    """The rules join the template's policy. One of their own would isolate pods that were open."""
    if not allow:
        return objects, []
    isolating = [policy for policy in parse_policies(objects) if INGRESS in policy.rules]
    if not isolating:
        message = "`allow` has no effect: the template lets every connection in"
        return objects, [
            allow.breaks(rules.TEMPLATE_LACKS_PART, message)._replace(severity="warning")
        ]
    for_all_pods = [policy for policy in isolating if not policy.pods.requirements]
    objects = list(objects)
    for policy in (one.resource for one in for_all_pods[:1] or isolating):
        ingress = [rule.value for rule in policy.at("spec", "ingress")] + list(map(_rule, allow))
        objects[objects.index(policy)] = with_entries(
            policy, ("spec",), {"ingress": ingress}, allow.cause()
        )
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
    return bool(re.search(r"(^|[-:.])owners?$", resource.name))


@cache
def _owner() -> list[Resource]:
    """The Role and its RoleBinding."""
    folder = os.path.join(os.path.dirname(__file__), "")
    return objects_in(DiskTree(folder, "builtin:"), folder + "owner.yaml")
