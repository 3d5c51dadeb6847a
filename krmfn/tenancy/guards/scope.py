"""A member's objects stay inside its namespace."""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube import krm_annotations
from krmfn.kube.api import KubeAPI
from krmfn.kube.namespaces import is_kept
from krmfn.kube.resource import Resource
from krmfn.tenancy import kept
from krmfn.tenancy.tenant import Tenant


def breaches(tenant: Tenant, api: KubeAPI) -> Iterator[Finding]:
    baseline = set(tenant.baseline or ())
    kept_objects = kept.InTemplate(tenant)
    for item in tenant.objects:
        if item in baseline:
            continue
        if krm_annotations.is_function_config(item):
            message = f"{item.ref} is a function config, which a member may not bring"
            yield item.at("kind").breaks(rules.FUNCTION_IN_MEMBER, message)
        elif (given := kept_objects.find(item)) or is_kept(item):
            yield from kept.breaches(item, given, tenant)
        elif item.is_a("Namespace"):
            if item.name != tenant.name:
                message = f"the Namespace {item.name} is not that of {tenant.name}"
                fix = "to ask for another namespace, list it in a Member's `namespaces`"
                yield item.at("metadata", "name").breaks(rules.FOREIGN_NAMESPACE, message, fix)
        elif krm_annotations.is_local(item) or not item.kind:
            continue
        elif api.is_namespaced(item) is False:
            if not any(_is_same(item, in_template) for in_template in baseline):
                message = f"{item.ref} is cluster-scoped"
                yield item.at("kind").breaks(rules.CLUSTER_SCOPED, message)
        elif item.namespace != tenant.name:
            where = f"in the namespace {item.namespace}" if item.namespace else "in no namespace"
            message = f"{item.kind} {item.name} is {where}, not in {tenant.name}"
            yield item.at("metadata", "namespace").breaks(rules.FOREIGN_NAMESPACE, message)


def _is_same(item: Resource, in_template: Resource) -> bool:
    """Labels count, because a ClusterRole's labels can aggregate it into others."""
    is_alike = {**item.data, "metadata": None} == {**in_template.data, "metadata": None}
    return is_alike and (item.name, item.labels) == (in_template.name, in_template.labels)
