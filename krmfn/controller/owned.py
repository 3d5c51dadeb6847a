"""Caches the objects that Members own, and corrects their drift."""

import threading
from collections.abc import Callable, Iterable

from krmfn.core.data import Data
from krmfn.kube.defaults import defaulted
from krmfn.kube.resource import Resource
from krmfn.live import ownership
from krmfn.live.client import Client
from krmfn.live.informer import Informer
from krmfn.tenancy import labels
from krmfn.tenancy.template import MANAGED_KINDS

MANAGER = "krmfn-controller"

Identity = tuple[str, str, str, str]


class OwnedObjects:
    """Calls `enqueue` with a member's name when someone else changes one of its objects."""

    def __init__(
        self, client: Client, stop: threading.Event, enqueue: Callable[[str], None]
    ) -> None:
        self._client, self._stop, self._enqueue = client, stop, enqueue
        self._live: dict[str, dict[Identity, Resource]] = {}  # By member.
        self._written: dict[Identity, tuple[Data, Data]] = {}  # As applied, and as stored.
        self._watched: set[tuple[str, str]] = set()
        self._watch_lock = threading.Lock()
        self.follow((version, kind) for kind, version in MANAGED_KINDS.items())

    def follow(self, kinds: Iterable[tuple[str, str]]) -> None:
        """Starts an informer for each kind that has none yet. A template may hold any kind."""
        with self._watch_lock:
            for key in set(kinds) - self._watched:
                if kind := self._client.kind(*key):
                    Informer(self._client, kind, self._stop, labels.MEMBER, self._on_change)
                    self._watched.add(key)

    def of(self, member: str) -> dict[Identity, Resource]:
        return dict(self._live.get(member, ()))

    def ensure(self, item: Resource, live: Resource | None) -> bool:
        """Applies the object unless it is unchanged, and returns whether it had drifted."""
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

    def forget(self, member: str) -> None:
        for identity in self.of(member):
            self._written.pop(identity, None)

    def _on_change(self, old: Resource | None, new: Resource | None) -> None:
        if old and (not new or _member_name(new) != _member_name(old)):
            self._live.get(_member_name(old), {}).pop(old.identity, None)
            self._enqueue(_member_name(old))
        if new:
            self._live.setdefault(_member_name(new), {})[new.identity] = new
            if self._written.get(new.identity, (None, None))[1] != _comparable(new):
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
