"""Puts a member's own manifests into its namespaces."""

import os
from collections.abc import Sequence

from krmfn.core import rules
from krmfn.core.findings import Finding, Place
from krmfn.core.suggest import closest, did_you_mean
from krmfn.core.words import format_list
from krmfn.kube import krm_annotations, namespaces
from krmfn.kube.api import KubeAPI
from krmfn.kube.resource import Resource
from krmfn.tenancy.tenant import Tenant


def with_workloads(tenant: Tenant, workloads: Sequence[Resource]) -> Tenant:
    """Fills in only a blank namespace. Any other stays, for the rules to refuse."""
    if not workloads:
        return tenant
    moved = namespaces.move(workloads, tenant.name, tenant.name_field.cause(), keep_explicit=True)
    return tenant._replace(objects=tenant.objects + moved, workloads=moved)


def distribute(
    tenants: Sequence[Tenant], workloads: Sequence[Resource], folder: str
) -> tuple[list[Tenant], list[Finding]]:
    """A manifest goes to the namespace that its subfolder or itself names, or else to all.

    `folder` is the member's own.
    """
    if not (workloads and any(tenant.is_listed for tenant in tenants)):
        return [with_workloads(tenant, workloads) for tenant in tenants], []
    shares: dict[str, list[Resource]] = {tenant.name: [] for tenant in tenants}
    names, member, api = list(shares), tenants[0].member, KubeAPI(workloads)
    strays = []
    for item in workloads:
        subfolders, own = _subfolders(item, folder), namespaces.namespace_of(item)
        if named := [name for name in (*subfolders, own) if name in shares]:
            targets = named[:1]
        elif own or api.is_namespaced(item) is False or not krm_annotations.is_deployable(item):
            targets = names[:1]
        elif subfolders and _is_unclear(subfolders[0], member, names):
            targets = []
            strays.append(subfolders[0])
        else:
            targets = names
        for name in targets:
            shares[name].append(item)
    findings = [_stray(folder, name, names) for name in dict.fromkeys(strays)]
    return [with_workloads(tenant, shares[tenant.name]) for tenant in tenants], findings


def _subfolders(item: Resource, folder: str) -> list[str]:
    parts = os.path.relpath(os.path.dirname(item.file) or ".", folder or ".").split(os.sep)
    return [] if parts[0] in (os.curdir, os.pardir) else parts


def _is_unclear(subfolder: str, member: str, names: Sequence[str]) -> bool:
    """It may be misspelt or left from another namespace, whose manifests must not go to these."""
    return len(names) > 1 or subfolder.lower().startswith(member) or bool(closest(subfolder, names))


def _stray(folder: str, name: str, names: Sequence[str]) -> Finding:
    hint = did_you_mean(name, names) or f", which are {format_list(names)}"
    message = f"this folder is not named after one of the member's namespaces{hint}"
    return rules.UNKNOWN_NAMESPACE_FOLDER.found(message, Place(os.path.join(folder, name)))
