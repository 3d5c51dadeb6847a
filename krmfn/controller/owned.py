"""The objects that Members own: what the cluster has of them, and how to put them right."""

import threading
from collections.abc import Callable, Iterable

from krmfn.core.data import Data
from krmfn.kube.defaults import defaulted
from krmfn.kube.resource import Resource
from krmfn.live import ownership
from krmfn.live.client import Client
from krmfn.live.informer import Informer
from krmfn.tenancy import labels

MANAGER = "krmfn-controller"
USUAL_KINDS = (
    ("v1", "Namespace"),
    ("v1", "ResourceQuota"),
    ("v1", "LimitRange"),
    ("networking.k8s.io/v1", "NetworkPolicy"),
    ("rbac.authorization.k8s.io/v1", "Role"),
    ("rbac.authorization.k8s.io/v1", "RoleBinding"),
)

Identity = tuple[str, str, str, str]


class Owned:
    """`wake` is called with the name of a member whose object someone else has changed."""

    def __init__(self, client: Client, stop: threading.Event, wake: Callable[[str], None]) -> None:
        self._client, self._stop, self._wake = client, stop, wake
        self._live: dict[str, dict[Identity, Resource]] = {}  # By member.
        self._written: dict[Identity, tuple[Data, Data]] = {}  # What was sent, and what came of it.
        self._followed: set[tuple[str, str]] = set()
        self._starting = threading.Lock()
        self.follow(USUAL_KINDS)

    def follow(self, kinds: Iterable[tuple[str, str]]) -> None:
        """A template may bring any kind."""
        with self._starting:
            for key in set(kinds) - self._followed:
                if kind := self._client.kind(*key):
                    Informer(self._client, kind, self._stop, labels.MEMBER, self._changed)
                    self._followed.add(key)

    def of(self, member: str) -> dict[Identity, Resource]:
        return dict(self._live.get(member, ()))

    def ensure(self, item: Resource, live: Resource | None) -> bool:
        """Gives whether it had drifted. An object that is as it was left costs no request."""
        sent, result = self._written.get(item.identity, (None, None))
        if live and sent == item.data and result == _essence(live):
            return False
        stored = self._client.apply(item, MANAGER, force=True)
        if additions := _additions(item, stored):
            stored = self._client.merge(item, {"spec": additions})
        essence = _essence(stored)
        self._written[item.identity] = (item.data, essence)
        was_gone = live is None and result is not None and result["uid"] != essence["uid"]
        return sent == item.data and (was_gone or (live is not None and _essence(live) != essence))

    def remove(self, live: Resource) -> None:
        self._client.delete(live)
        self._written.pop(live.identity, None)

    def forget(self, member: str) -> None:
        for identity in self.of(member):
            self._written.pop(identity, None)

    def _changed(self, old: Resource | None, new: Resource | None) -> None:
        if old and (not new or _member(new) != _member(old)):
            self._live.get(_member(old), {}).pop(old.identity, None)
            self._wake(_member(old))
        if new:
            self._live.setdefault(_member(new), {})[new.identity] = new
            if self._written.get(new.identity, (None, None))[1] != _essence(new):
                self._wake(_member(new))


def _member(live: Resource) -> str:
    return str(live.labels.get(labels.MEMBER))


def _essence(live: Resource) -> Data:
    return {**ownership.substance(live), "uid": live.at("metadata", "uid").text}


def _additions(item: Resource, stored: Resource) -> Data:
    """Applying leaves what others have added. On a guard that is drift too, and is set to null."""
    if item.kind not in ("ResourceQuota", "NetworkPolicy"):
        return {}
    wanted, spec = defaulted(item).get("spec") or {}, stored.at("spec")
    additions: Data = dict.fromkeys(spec.mapping.keys() - wanted.keys())
    keys = spec["hard"].mapping.keys() - wanted.get("hard", {}).keys()
    return additions | ({"hard": dict.fromkeys(keys)} if keys else {})
