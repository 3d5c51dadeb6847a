"""Roles that let someone write, with kubectl and so unreviewed, what reaches past the namespace."""

from collections.abc import Iterator

from krmfn.core import rules
from krmfn.kube.namespaces import RBAC
from krmfn.kube.resource import Resource
from krmfn.tenancy.guards import rbac
from krmfn.tenancy.isolation.boundary import Boundary, Reach

_RESOURCES = {
    rules.OTHER_NETWORK_POLICY: (
        ("cilium.io", "ciliumnetworkpolicies"),
        ("projectcalico.org", "networkpolicies"),
        ("crd.projectcalico.org", "networkpolicies"),
        ("crd.antrea.io", "networkpolicies"),
    ),
    rules.EXTERNAL_IP: (("", "services/status"),),
    rules.FOREIGN_BACKEND: (("", "endpoints"), ("discovery.k8s.io", "endpointslices")),
    rules.CONTROLLER_RIGHTS: (
        ("argoproj.io", "applications"),
        ("argoproj.io", "applicationsets"),
        ("kustomize.toolkit.fluxcd.io", "kustomizations"),
        ("helm.toolkit.fluxcd.io", "helmreleases"),
    ),
}


def reaches(item: Resource, _: Boundary) -> Iterator[Reach]:
    for entry in item.at("rules") if item.is_a("Role", RBAC) else ():
        for rule, resources in () if rbac.forbidden_power(entry) else _RESOURCES.items():
            for group, resource in resources:
                if verb := rbac.granted(entry, group, resource, ("create", "update", "patch")):
                    message = f"the Role {item.name} may {verb} {resource}, with no review"
                    yield Reach(entry, rule, message, "leave this resource out of the Role")
                    break
