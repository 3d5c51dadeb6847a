"""What --live adds to a command that works offline."""

from collections.abc import Sequence

from krmfn.kube import openapi, pods, quota, schema
from krmfn.kube.pods import Amounts
from krmfn.kube.resource import Resource
from krmfn.live import ownership
from krmfn.live.client import Client
from krmfn.live.inventory import Inventory

_CLASSES = (
    ("scheduling.k8s.io/v1", "PriorityClass"),
    ("storage.k8s.io/v1", "StorageClass"),
    ("node.k8s.io/v1", "RuntimeClass"),
)


def definitions(client: Client) -> list[Resource]:
    return client.all_of("apiextensions.k8s.io/v1", "CustomResourceDefinition")


def use_schemas(client: Client, custom: Sequence[Resource]) -> None:
    """From now on, built-in kinds are what this cluster says that they are."""
    services = client.all_of("apiregistration.k8s.io/v1", "APIService")
    elsewhere = [one for one in services if one.at("spec", "service")]
    skipped = {item.at("spec", "group").text for item in (*custom, *elsewhere)}
    schema.use(openapi.snapshot(client.get, skipped))


def nodes(client: Client) -> list[Resource]:
    """Those that take a member's pods: not cordoned, and with no taint that keeps pods off."""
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
    total = pods.added(*(pods.amounts(node.at("status", "allocatable")) for node in nodes(client)))
    return {name: amount for name, amount in total.items() if amount.nanos}


def usage(client: Client) -> dict[str, Amounts]:
    """For each namespace, what its quotas have counted."""
    used: dict[str, Amounts] = {}
    for item in client.all_of("v1", "ResourceQuota"):
        own = used.setdefault(item.namespace, {})
        for key, amount in pods.amounts(item.at("status", "used")).items():
            own[quota.canonical(key)] = max(amount, own.get(quota.canonical(key), amount))
    return used


def around(client: Client, coming: Sequence[Resource], usual: str) -> list[Resource]:
    """What is in the namespaces of some objects, less what they would replace and its pods."""
    names = sorted(
        {item.name if item.is_a("Namespace") else item.namespace or usual for item in coming}
    )
    found = [item for version, kind in _CLASSES for item in client.all_of(version, kind)]
    inventory = Inventory(client)
    for name in names:
        if namespace := client.read(ownership.namespace_named(name)):
            found += [namespace, *inventory.inside(name)]
    replaced = {(*item.identity[:2], item.namespace or usual, item.name) for item in coming}
    by_uid = {item.at("metadata", "uid").text: item for item in found}

    def is_redone(item: Resource, depth: int = 3) -> bool:
        owners = (by_uid.get(one["uid"].text) for one in item.at("metadata", "ownerReferences"))
        return any(
            owner and (owner.identity in replaced or (depth and is_redone(owner, depth - 1)))
            for owner in owners
        )

    templates = [
        f"{claim['metadata']['name'].text}-{item.name}-"
        for item in coming
        for claim in item.at("spec", "volumeClaimTemplates")
    ]
    return [
        item
        for item in found
        if not is_redone(item)
        and not (item.is_a("PersistentVolumeClaim") and item.name.rstrip("0123456789") in templates)
        and not (item.is_a("Pod") and item.at("status", "phase").text in ("Succeeded", "Failed"))
    ]
