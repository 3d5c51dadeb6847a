"""A cache of all objects of one kind, which a watch keeps up to date."""

import logging
import threading
from collections.abc import Callable

from krmfn.core.errors import KrmfnError
from krmfn.kube.resource import Resource
from krmfn.live.client import Client, Kind
from krmfn.live.connection import ApiError

Listener = Callable[[Resource | None, Resource | None], None]  # The object before and after.

_MAX_BACKOFF = 5.0

log = logging.getLogger("krmfn")


class Informer:
    """Lists at once, so a missing permission raises here. Then it watches until `stop` is set."""

    def __init__(
        self,
        client: Client,
        kind: Kind,
        stop: threading.Event,
        labels: str = "",
        listener: Listener = lambda old, new: None,
    ) -> None:
        self._client, self._kind, self._labels = client, kind, labels
        self._stop, self._listener = stop, listener
        self._objects: dict[tuple[str, str], Resource] = {}
        self._version = self._list()
        threading.Thread(target=self._watch, name=f"watch {kind.plural}", daemon=True).start()

    def get(self, name: str, namespace: str = "") -> Resource | None:
        return self._objects.get((namespace, name))

    def all(self) -> list[Resource]:
        return list(self._objects.values())

    def _list(self) -> str:
        """Replaces the cache, and also tells the listener of objects that have disappeared."""
        items, version = self._client.listing(self._kind, labels=self._labels)
        before, self._objects = self._objects, {(item.namespace, item.name): item for item in items}
        for key in before | self._objects:
            self._listener(before.get(key), self._objects.get(key))
        return version

    def _watch(self) -> None:
        backoff = 0.1
        while not self._stop.wait(backoff):
            try:
                self._version = self._version or self._list()
                for event, item in self._client.watch(self._kind, self._labels, self._version):
                    self._handle(event, item)
                backoff = 0.1
            except KrmfnError as error:
                # A version that is too old gives 410, and one from before a restore gives 504.
                if isinstance(error, ApiError):
                    self._version = ""
                backoff = min(backoff * 2, _MAX_BACKOFF)
                log.warning("restarting the watch on %s: %s", self._kind.plural, error)

    def _handle(self, event: str, item: Resource) -> None:
        self._version = item.at("metadata", "resourceVersion").text
        if event == "BOOKMARK":
            return
        key = (item.namespace, item.name)
        old = self._objects.get(key)
        if event == "DELETED":
            self._objects.pop(key, None)
        else:
            self._objects[key] = item
        self._listener(old, None if event == "DELETED" else item)
