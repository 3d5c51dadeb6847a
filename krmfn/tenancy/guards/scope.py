"""A member's objects stay inside its namespace."""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.core.findings import Finding
from krmfn.kube import krm_annotations
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.tenancy.tenant import Tenant


def breaches(member: Tenant, scopes: KubeAPI) -> Iterator[Finding]:
    baseline = member.baseline or []
    for item in member.objects:
        if item in baseline:
            continue
        if krm_annotations.is_function_config(item):
            message = f"{item.ref} is a function config, which a member may not bring"
            yield item.at("kind").breaks(rules.FUNCTION_IN_MEMBER, message)
        elif item.is_a("Namespace"):
            if item.name != member.name:
                message = f"the Namespace {item.name} is not that of {member.name}"
                fix = "a member has one namespace; ask for another in a Member of its own"
                yield item.at("metadata", "name").breaks(rules.FOREIGN_NAMESPACE, message, fix)
        elif krm_annotations.is_local(item) or not item.kind:
            continue
        elif scopes.is_namespaced(item) is False:
            if not any(_is_same(item, promised) for promised in baseline):
                message = f"{item.ref} is cluster-scoped"
                yield item.at("kind").breaks(rules.CLUSTER_SCOPED, message)
        elif item.namespace != member.name:
            where = f"in the namespace {item.namespace}" if item.namespace else "in no namespace"
            message = f"{item.kind} {item.name} is {where}, not in {member.name}"
            yield item.at("metadata", "namespace").breaks(rules.FOREIGN_NAMESPACE, message)


def _is_same(item: Resource, promised: Resource) -> bool:
    """Labels count, because a ClusterRole's labels can aggregate it into others."""
    one, other = ({**each.data, "metadata": (each.name, each.labels)} for each in (item, promised))
    return one == other
