"""What --live adds to a snapshot: what runs in the cluster now."""

from collections.abc import Sequence

from krmfn.kube import pods, quota
from krmfn.kube.pods import Amounts
from krmfn.kube.resource import Resource
from krmfn.live import ownership
from krmfn.live.client import Client
from krmfn.live.inventory import Inventory, owner_uids


def usage(client: Client) -> dict[str, Amounts]:
    """Returns what the quotas of each namespace report as used."""
    used: dict[str, Amounts] = {}
    for item in client.all_of("v1", "ResourceQuota"):
        totals = used.setdefault(item.namespace, {})
        for key, amount in pods.amounts(item.at("status", "used")).items():
            totals[quota.canonical(key)] = max(amount, totals.get(quota.canonical(key), amount))
    return used


def around(client: Client, incoming: Sequence[Resource], default_namespace: str) -> list[Resource]:
    """Returns what already exists in the namespaces of `incoming`.

    Left out are finished pods, and the pods and claims that applying `incoming` would recreate.
    """
    scopes = {item: item.namespace or default_namespace for item in incoming}
    names = {item.name if item.is_a("Namespace") else scopes[item] for item in incoming}
    existing: list[Resource] = []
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

    templates = {
        f"{claim['metadata']['name'].text}-{item.name}-"
        for item in incoming
        for claim in item.at("spec", "volumeClaimTemplates")
    }
    return [
        item
        for item in existing
        if not is_recreated(item)
        and not (item.is_a("PersistentVolumeClaim") and item.name.rstrip("0123456789") in templates)
        and not (item.is_a("Pod") and item.at("status", "phase").text in ("Succeeded", "Failed"))
    ]
