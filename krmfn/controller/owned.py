"""Caches the objects that Members own, and corrects their drift."""

import threading
from collections.abc import Callable, Iterable

from krmfn.core.data import Data
from krmfn.kube.defaults import defaulted
from krmfn.kube.entries import ANNOTATIONS, with_entries
from krmfn.kube.namespaces import namespace_of
from krmfn.kube.resource import Resource
from krmfn.live import claims, ownership
from krmfn.live.client import Client
from krmfn.live.connection import ApiError
from krmfn.live.informer import Informer
from krmfn.tenancy import labels
from krmfn.tenancy.templates.template import MANAGED_KINDS
from krmfn.tenancy.tenant import Tenant

MANAGER = "krmfn-controller"

_HOME = "krmfn.dev/made-for"

Identity = tuple[str, str, str, str]


def home_of(live: Resource) -> str:
    """Returns the namespace that an object was made for, which it need not be in."""
    return live.at(*ANNOTATIONS, _HOME).text or namespace_of(live) or _member_name(live)


def with_home(item: Resource, tenant: Tenant) -> Resource:
    """Records the namespace where `home_of` could not tell it."""
    if home_of(item) == tenant.name:
        return item
    return with_entries(item, ANNOTATIONS, {_HOME: tenant.name})


class OwnedObjects:
    """Calls `enqueue` with a member's name when one of its objects appears, or others change it."""

    def __init__(
        self, client: Client, stop: threading.Event, enqueue: Callable[[str], None]
    ) -> None:
        self._client, self._stop, self._enqueue = client, stop, enqueue
        self._by_member: dict[str, dict[Identity, Resource]] = {}
        self._by_home: dict[str, dict[Identity, Resource]] = {}
        self._written: dict[Identity, tuple[Data, Data]] = {}  # As applied, and as stored.
        self._watched: set[str] = set()
        self._watch_lock = threading.Lock()
        for error in self.follow(f"{v} {kind}" for kind, v in MANAGED_KINDS.items()).values():
            raise error

    def follow(self, kinds: Iterable[str]) -> dict[str, ApiError]:
        """Watches each kind, as in "v1 Secret", and returns those that it may not list."""
        denied = {}
        with self._watch_lock:
            for key in set(kinds) - self._watched:
                try:
                    if kind := self._client.kind(*key.partition(" ")[::2]):
                        Informer(self._client, kind, self._stop, labels.MEMBER, self._on_change)
                        self._watched.add(key)
                except ApiError as error:
                    denied[key] = error
        return denied

    def of(self, member: str) -> list[Resource]:
        return list(self._by_member.get(member, {}).values())

    def at_home(self, namespace: str) -> list[Resource]:
        return list(self._by_home.get(namespace, {}).values())

    def get(self, member: str, item: Resource) -> Resource | None:
        return self._by_member.get(member, {}).get(item.identity)

    def ensure(self, item: Resource) -> bool:
        """Applies the object unless it is unchanged, and returns whether it had drifted."""
        live = self.get(_member_name(item), item)
        sent, result = self._written.get(item.identity, (None, None))
        if live and sent == item.data and result == _comparable(live):
            return False
        stored = self._client.apply(item, MANAGER, force=True)
        if additions := _foreign_fields(item, stored):
            stored = self._client.merge(item, {"spec": additions})
        comparable = _comparable(stored)
        self._written[item.identity] = (item.data, comparable)
        was_recreated = live is None and result is not None and result["uid"] != comparable["uid"]
        was_changed = live is not None and _comparable(live) != comparable
        return sent == item.data and (was_recreated or was_changed)

    def remove(self, live: Resource) -> None:
        self._client.delete(live)
        self._written.pop(live.identity, None)

    def release(self, namespace: Resource) -> None:
        """Takes a Member off a namespace's owners, so that it can be handed to another."""
        owners = list(namespace.at("metadata", "ownerReferences"))
        others = [owner.value for owner in owners if not claims.is_to_member(owner)]
        if len(others) < len(owners):
            self._client.merge(namespace, {"metadata": {"ownerReferences": others}})
            self._written.pop(namespace.identity, None)

    def forget(self, member: str) -> None:
        for live in self.of(member):
            self._written.pop(live.identity, None)

    def _on_change(self, old: Resource | None, new: Resource | None) -> None:
        for index, key_of in ((self._by_member, _member_name), (self._by_home, home_of)):
            if old and (new is None or key_of(new) != key_of(old)):
                index.get(key_of(old), {}).pop(old.identity, None)
            if new:
                index.setdefault(key_of(new), {})[new.identity] = new
        if old and (new is None or _member_name(new) != _member_name(old)):
            self._enqueue(_member_name(old))
        # A new object may be seen only after the pass that should have pruned it.
        written = self._written.get(old.identity, (None, None))[1] if old else None
        if new and written != _comparable(new):
            self._enqueue(_member_name(new))


def _member_name(live: Resource) -> str:
    return str(live.labels.get(labels.MEMBER))


def _comparable(live: Resource) -> Data:
    return {**ownership.without_server_fields(live), "uid": live.at("metadata", "uid").text}


def _foreign_fields(item: Resource, stored: Resource) -> Data:
    """Returns a merge patch that removes what others added to a guard, which an apply keeps."""
    if item.kind not in ("ResourceQuota", "NetworkPolicy"):
        return {}
    wanted, spec = defaulted(item).get("spec") or {}, stored.at("spec")
    additions: Data = dict.fromkeys(spec.mapping.keys() - wanted.keys())
    keys = spec["hard"].mapping.keys() - wanted.get("hard", {}).keys()
    return additions | ({"hard": dict.fromkeys(keys)} if keys else {})
