"""What the rest of the repo says about a unit's cluster. It is rendered only when asked for."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from krmfn.discovery.deployers import key_of
from krmfn.kube.admission import charges
from krmfn.kube.admission.simulation import GUARDS
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Resource
from krmfn.render.deployed import Deployed
from krmfn.render.unit import Unit
from krmfn.review.pairing import Pairing

_LATE_BINDING = "WaitForFirstConsumer"
_DEFAULT_CLASS = "storageclass.kubernetes.io/is-default-class"
# In argocd-cm: a key for each kind, or an entry in the older `resource.customizations`.
_HEALTH_CHECK = r"customizations\.health\.(?:\S+_)?(\w+)|(\w+)\"?:\s+health\.lua"

Owned = tuple[Unit, Resource]


class Surroundings:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing, self._context = pairing, pairing.merge.inventory.context
        self._unchanged: dict[tuple[str | None, str], list[Owned]] = {}
        self._ranked: dict[object, dict[object, dict[int, Owned]]] = {}

    def beside(self, unit: Unit, namespace: str, *, earlier: bool = False) -> list[Owned]:
        """Returns what other deployers have in a namespace, or with "" outside of all.

        No order holds between deployers, so this is after the merge. `earlier` adds the base.
        """
        where = self._searched(unit, namespace)
        found = [*self._unchanged.get(where, ()), *self._changed.get(where, ())]
        found += self._pairing.earlier.get(where, ()) if earlier else ()
        return _of_others(found, unit)

    def bearing_on(self, unit: Unit, namespace: str, own: Collection[Resource]) -> list[Owned]:
        """Returns what of `beside` decides whether the pods of `own` are admitted.

        That is all of it under a quota. Otherwise it is the guards, and their copies of `own`.
        """
        where = self._searched(unit, namespace)
        if (key := (*where, where in self._unchanged)) not in self._ranked:
            index = self._ranked[key] = {}
            found = (*self._unchanged.get(where, ()), *self._changed.get(where, ()))
            for rank, (owner, item) in enumerate(found):
                entry = None if item.kind in GUARDS else item.identity
                index.setdefault(entry, {})[rank] = owner, item
        ranked: dict[int, Owned] = {}
        for entry in (None, *(item.identity for item in own)):
            ranked |= self._ranked[key].get(entry, {})
        few = _of_others([ranked[rank] for rank in sorted(ranked)], unit)
        has_quota = any(item.kind == "ResourceQuota" for item in (*own, *(one for _, one in few)))
        return self.beside(unit, namespace) if has_quota or not namespace else few

    def _searched(self, unit: Unit, namespace: str) -> tuple[str | None, str]:
        where = (unit.cluster, namespace)
        # A member's namespace is its own, and there may be thousands of members to search.
        if where not in self._unchanged and not (unit.is_member and namespace):
            self._unchanged[where] = self._pairing.neighbours(*where, ())
        return where

    @cached_property
    def _changed(self) -> dict[tuple[str | None, str], list[Owned]]:
        found: dict[tuple[str | None, str], list[Owned]] = {}
        for unit in (new for _, new in self._pairing.changed if new):
            for item in self._pairing.merge.state(unit).objects:
                found.setdefault((unit.cluster, namespace_of(item)), []).append((unit, item))
        return found

    def new_children(self, unit: Unit) -> Iterator[tuple[Resource, Deployed]]:
        """Yields the new Applications below a unit, each with its object there that leads to it."""
        for child in self._new_children.get(key_of(unit), ()):
            if deployer := child.deployer:
                maker = deployer.generator or deployer.resource
                yield maker, self._pairing.merge.state(child)
                yield from ((maker, state) for _, state in self.new_children(child))

    @cached_property
    def _new_children(self) -> dict[object, list[Unit]]:
        found: dict[object, list[Unit]] = {}
        for old, new in self._pairing.changed:
            deployer = new.deployer if new and not old else None
            parent = deployer.parent if deployer and deployer.is_argo else None
            if new and parent and key_of(parent) != key_of(new):  # A root may deploy itself.
                found.setdefault(key_of(parent), []).append(new)
        return found

    @cached_property
    def own_health_checks(self) -> set[str]:
        """The kinds whose health the repo's Argo CD judges with a script."""
        paths = self._context.mentioning("resource.customizations")
        texts = (self._context.manifests[path].decode(errors="replace") for path in paths)
        return {"".join(found) for text in texts for found in re.findall(_HEALTH_CHECK, text)}

    def late_class(self, claim: Resource, unit: Unit) -> Resource | None:
        """Returns the claim's StorageClass, if the repo shows that it binds only for a pod."""
        named = charges.storage_class(claim)
        for owner, item in self._late_classes:
            is_default = item.annotations.get(_DEFAULT_CLASS) == "true"
            is_its = item.name == named.text if named.is_set else is_default
            if is_its and owner.cluster == unit.cluster and (owner.deployer or owner is unit):
                return item
        return None

    @cached_property
    def _late_classes(self) -> list[Owned]:
        merge, files = self._pairing.merge, set(self._context.mentioning(_LATE_BINDING))
        units = [new for _, new in self._pairing.pairs if new] if files else []
        units = [unit for unit in units if not files.isdisjoint(merge.inventory.reads([unit]))]
        merge.render(units)
        return [
            (unit, item)
            for unit in units
            for item in merge.state(unit).objects
            if item.is_a("StorageClass", "storage.k8s.io")
            and item.at("volumeBindingMode").text == _LATE_BINDING
        ]


def _of_others(found: Iterable[Owned], unit: Unit) -> list[Owned]:
    own = key_of(unit)
    return [(other, item) for other, item in found if other.deployer and key_of(other) != own]
