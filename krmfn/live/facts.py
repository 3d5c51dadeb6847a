"""What --live adds to a command that works offline."""

from collections.abc import Sequence

from krmfn.kube import openapi, pods, quota
from krmfn.kube.api import KubeAPI
from krmfn.kube.pods import Amounts
from krmfn.kube.resource import Resource
from krmfn.kube.schema import BUNDLED, Schema
from krmfn.live import ownership
from krmfn.live.client import Client
from krmfn.live.inventory import Inventory, owner_uids

_CLASSES = (
    ("scheduling.k8s.io/v1", "PriorityClass"),
    ("storage.k8s.io/v1", "StorageClass"),
    ("node.k8s.io/v1", "RuntimeClass"),
)


def kube_api(client: Client) -> KubeAPI:
    """Reads the cluster's version, built-in schemas and CRDs."""
    crds = client.all_of("apiextensions.k8s.io/v1", "CustomResourceDefinition")
    services = client.all_of("apiregistration.k8s.io/v1", "APIService")
    aggregated = [service for service in services if service.at("spec", "service")]
    not_built_in = {item.at("spec", "group").text for item in (*crds, *aggregated)}
    return KubeAPI(
        crds, Schema(openapi.snapshot(client.get, not_built_in) | {"gates": BUNDLED.gates})
    )


def nodes(client: Client) -> list[Resource]:
    """Returns the nodes that can run a member's pods: not cordoned, and not tainted."""
    return [
        node
        for node in client.all_of("v1", "Node")
        if not node.at("spec", "unschedulable")
        and not any(
            taint["effect"].text != "PreferNoSchedule"
            and not taint["key"].text.startswith("node.kubernetes.io/")
            for taint in node.at("spec", "taints")
        )
    ]


def allocatable(client: Client) -> Amounts:
    """Returns the total allocatable resources of the schedulable nodes."""
    total = pods.added(*(pods.amounts(node.at("status", "allocatable")) for node in nodes(client)))
    return {name: amount for name, amount in total.items() if amount.nanos}


def usage(client: Client) -> dict[str, Amounts]:
    """Returns what the quotas of each namespace report as used."""
    used: dict[str, Amounts] = {}
    for item in client.all_of("v1", "ResourceQuota"):
        totals = used.setdefault(item.namespace, {})
        for key, amount in pods.amounts(item.at("status", "used")).items():
            totals[quota.canonical(key)] = max(amount, totals.get(quota.canonical(key), amount))
    return used


def around(client: Client, incoming: Sequence[Resource], default_namespace: str) -> list[Resource]:
    """Returns what already exists in the namespaces of `incoming`, and the cluster's classes.

    Left out are finished pods, and the pods and claims that applying `incoming` would recreate.
    """
    scopes = {item: item.namespace or default_namespace for item in incoming}
    names = {item.name if item.is_a("Namespace") else scopes[item] for item in incoming}
    existing = [item for version, kind in _CLASSES for item in client.all_of(version, kind)]
    inventory = Inventory(client)
    for name in sorted(names):
        if namespace := client.read(ownership.namespace_named(name)):
            existing += [namespace, *inventory.inside(name)]
    replaced = {(*item.identity[:2], scopes[item], item.name) for item in incoming}
    by_uid = {item.at("metadata", "uid").text: item for item in existing}

    def is_recreated(item: Resource, depth: int = 3) -> bool:
        owners = map(by_uid.get, owner_uids(item))
        return any(
            owner and (owner.identity in replaced or (depth and is_recreated(owner, depth - 1)))
            for owner in owners
        )

    templates = [
        f"{claim['metadata']['name'].text}-{item.name}-"
        for item in incoming
        for claim in item.at("spec", "volumeClaimTemplates")
    ]
    return [
        item
        for item in existing
        if not is_recreated(item)
        and not (item.is_a("PersistentVolumeClaim") and item.name.rstrip("0123456789") in templates)
        and not (item.is_a("Pod") and item.at("status", "phase").text in ("Succeeded", "Failed"))
    ]
