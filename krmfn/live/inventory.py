"""Finds objects of any kind in the cluster."""

from collections.abc import Collection, Sequence

from krmfn.core import parallel
from krmfn.core.words import format_list
from krmfn.kube.namespaces import IN_EVERY_NAMESPACE
from krmfn.kube.resource import Resource
from krmfn.kube.volumes import CLAIM
from krmfn.live import ownership
from krmfn.live.client import Client, Kind
from krmfn.live.connection import ApiError

# Kubernetes generates these, so deleting them loses nothing.
_GENERATED_KINDS = ("Event", "Endpoints", "EndpointSlice", "ControllerRevision", "PodMetrics")


class Inventory:
    """`unseen` names the kinds that the user may not list."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._kinds = [kind for kind in client.kinds() if kind.name != "Event"]
        self.unseen: set[str] = set()

    def inside(self, namespace: str) -> list[Resource]:
        """Lists every object in the namespace, except Events."""
        kinds = [kind for kind in self._kinds if kind.is_namespaced]
        listings = parallel.map_ordered(lambda kind: self._list(kind, namespace, "") or [], kinds)
        return [item for listing in listings for item in listing]

    def contents(self, namespace: str) -> list[Resource]:
        """Lists the objects that would be lost with the namespace."""
        written = (item for item in self.inside(namespace) if item.kind not in _GENERATED_KINDS)
        return [item for item in written if (item.kind, item.name) not in IN_EVERY_NAMESPACE]

    def applied(self, sets: Collection[str], namespaces: Sequence[str]) -> list[Resource]:
        """Lists what krmfn applied in the sets: cluster-wide if allowed, else in `namespaces`."""

        def of_kind(kind: Kind) -> list[Resource]:
            everywhere = self._list(kind, "", ownership.SET)
            if everywhere is not None or not kind.is_namespaced:
                return everywhere or []
            self.unseen.discard(kind.name)
            listings = (self._list(kind, name, ownership.SET) for name in namespaces)
            return [item for listing in listings for item in listing or ()]

        deletable = [kind for kind in self._kinds if "delete" in kind.verbs]
        items = (item for listing in parallel.map_ordered(of_kind, deletable) for item in listing)
        in_sets = (item for item in items if item.labels[ownership.SET] in sets)
        return list(filter(ownership.was_applied, in_sets))

    def claims_owned_by(self, owners: Sequence[Resource]) -> dict[Resource, list[str]]:
        """Maps each owner to the claims that the garbage collector would delete with it."""
        by_uid = {_uid(owner): owner for owner in owners}
        owned: dict[Resource, list[str]] = {}
        kinds = [kind for kind in self._kinds if kind.name == CLAIM]
        for namespace in sorted({owner.namespace for owner in owners}):
            listed = (claim for kind in kinds for claim in self._list(kind, namespace, "") or ())
            # A claim that a pod owns is an ephemeral volume.
            claims = [claim for claim in listed if owner_uids(claim, "Pod")]
            parents = {
                _uid(item): owner_uids(item)
                for claim_namespace in {claim.namespace for claim in claims}
                for item in self.inside(claim_namespace)
            }
            for claim in claims:
                ancestors = owner_uids(claim)
                for uid in ancestors:
                    ancestors += (above for above in parents.get(uid, ()) if above not in ancestors)
                    if uid in by_uid and claim.name not in owned.setdefault(by_uid[uid], []):
                        owned[by_uid[uid]].append(claim.name)
        return owned

    def _list(self, kind: Kind, namespace: str, labels: str) -> list[Resource] | None:
        try:
            return self._client.listing(kind, namespace, labels)[0]
        except ApiError:
            self.unseen.add(kind.name)
            return None


def _uid(item: Resource) -> str:
    return item.at("metadata", "uid").text


def owner_uids(item: Resource, except_kind: str = "") -> list[str]:
    references = item.at("metadata", "ownerReferences")
    return [owner["uid"].text for owner in references if owner["kind"].text != except_kind]


def summary(items: Sequence[Resource]) -> str:
    """Counts by kind, and names the claims: `3 Pod, 1 PersistentVolumeClaim (data)`."""
    by_kind: dict[str, list[str]] = {}
    for item in items:
        by_kind.setdefault(item.kind, []).append(item.name)
    return ", ".join(
        f"{len(names)} {kind} ({format_list(names)})" if kind == CLAIM else f"{len(names)} {kind}"
        for kind, names in sorted(by_kind.items())
    )
