"""Finds objects of any kind in the cluster."""

from collections.abc import Collection, Sequence

from krmfn.core import parallel
from krmfn.core.words import listed
from krmfn.kube.resource import Resource
from krmfn.kube.volumes import CLAIM
from krmfn.live import ownership
from krmfn.live.client import Client, Kind
from krmfn.live.connection import ApiError

# Kubernetes makes these itself, so they are nothing that a user would miss.
_BY_PRODUCTS = ("Event", "Endpoints", "EndpointSlice", "ControllerRevision", "PodMetrics")
_IN_EVERY_NAMESPACE = (("ServiceAccount", "default"), ("ConfigMap", "kube-root-ca.crt"))


class Inventory:
    """`unseen` names the kinds that the user may not list."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._kinds = [kind for kind in client.kinds() if kind.name != "Event"]
        self.unseen: set[str] = set()

    def inside(self, namespace: str) -> list[Resource]:
        kinds = [kind for kind in self._kinds if kind.is_namespaced]
        listings = parallel.each(lambda kind: self._listed(kind, namespace, "") or [], kinds)
        return [item for listing in listings for item in listing]

    def contents(self, namespace: str) -> list[Resource]:
        """What would be lost with it."""
        return [
            item
            for item in self.inside(namespace)
            if item.kind not in _BY_PRODUCTS and (item.kind, item.name) not in _IN_EVERY_NAMESPACE
        ]

    def applied(self, sets: Collection[str], namespaces: Sequence[str]) -> list[Resource]:
        """In the whole cluster, or in these namespaces if the user may not look further."""

        def of_kind(kind: Kind) -> list[Resource]:
            everywhere = self._listed(kind, "", ownership.SET)
            if everywhere is not None or not kind.is_namespaced:
                return everywhere or []
            self.unseen.discard(kind.name)
            listings = (self._listed(kind, name, ownership.SET) for name in namespaces)
            return [item for listing in listings for item in listing or ()]

        return [
            item
            for listing in parallel.each(
                of_kind, [one for one in self._kinds if "delete" in one.verbs]
            )
            for item in listing
            if item.labels[ownership.SET] in sets and ownership.was_applied(item)
        ]

    def claims_owned_by(self, owners: Sequence[Resource]) -> dict[Resource, list[str]]:
        """The claims that the garbage collector would delete with each, directly or not."""
        by_uid = {_uid(owner): owner for owner in owners}
        owned: dict[Resource, list[str]] = {}
        kinds = [kind for kind in self._kinds if kind.name == CLAIM]
        for namespace in sorted({owner.namespace for owner in owners}):
            listings = (self._listed(kind, namespace, "") or () for kind in kinds)
            # One that a pod owns is an ephemeral volume.
            claims = [claim for listing in listings for claim in listing if _owners(claim, "Pod")]
            parents = {
                _uid(item): _owners(item)
                for home in {claim.namespace for claim in claims}
                for item in self.inside(home)
            }
            for claim in claims:
                above = _owners(claim)
                for uid in above:
                    above += (each for each in parents.get(uid, ()) if each not in above)
                    if uid in by_uid and claim.name not in owned.setdefault(by_uid[uid], []):
                        owned[by_uid[uid]].append(claim.name)
        return owned

    def _listed(self, kind: Kind, namespace: str, labels: str) -> list[Resource] | None:
        try:
            return self._client.listing(kind, namespace, labels)[0]
        except ApiError:
            self.unseen.add(kind.name)
            return None


def _uid(item: Resource) -> str:
    return item.at("metadata", "uid").text


def _owners(item: Resource, but_for_kind: str = "") -> list[str]:
    references = item.at("metadata", "ownerReferences")
    return [owner["uid"].text for owner in references if owner["kind"].text != but_for_kind]


def summary(items: Sequence[Resource]) -> str:
    """Like `3 Pod, 1 PersistentVolumeClaim (data)`. Claims are named, for they hold the data."""
    by_kind: dict[str, list[str]] = {}
    for item in items:
        by_kind.setdefault(item.kind, []).append(item.name)
    return ", ".join(
        f"{len(names)} {kind}" + f" ({listed(names)})" * (kind == CLAIM)
        for kind, names in sorted(by_kind.items())
    )
