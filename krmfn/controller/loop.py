"""Watches, elects, and hands names to the workers."""

import logging
import threading

from krmfn.config.kinds import API_VERSION
from krmfn.controller.lease import Lease
from krmfn.controller.owned import Owned
from krmfn.controller.queue import Queue
from krmfn.controller.reconcile import Reconciler
from krmfn.controller.shares import Shares
from krmfn.core.errors import KrmfnError, UsageError
from krmfn.kube import pods
from krmfn.kube.resource import Resource
from krmfn.live.client import Client
from krmfn.live.informer import Informer
from krmfn.repo.platform_config import PlatformConfig

_TICK_SECONDS = 1
_FAREWELL_SECONDS = 5

log = logging.getLogger("krmfn")


def run(
    client: Client, config: PlatformConfig, namespace: str, workers: int, stop: threading.Event
) -> None:
    """Until `stop` is set. A process that does not lead watches nothing but the lease."""
    if client.kind(API_VERSION, "Member") is None:
        raise UsageError("the cluster has no Members; run `krmfn crds | kubectl apply -f -`")
    lease = Lease(client, namespace)
    lease.renew()
    renewing = threading.Thread(target=_keep_renewing, args=(lease, stop), daemon=True)
    renewing.start()
    term: _Term | None = None
    try:
        while not stop.wait(0 if term is None and lease.is_held else _TICK_SECONDS):
            config = _refreshed(config)
            if term and not lease.is_held:
                term.end()
                term = None
            elif term:
                term.use(config)
            elif lease.is_held:
                term = _begun(client, config, lease, workers, stop)
    finally:
        stop.set()
        if term:
            term.end()
        renewing.join()
        lease.release()


def _keep_renewing(lease: Lease, stop: threading.Event) -> None:
    while not stop.wait(2 * _TICK_SECONDS):
        lease.renew()


def _refreshed(config: PlatformConfig) -> PlatformConfig:
    try:
        return config.refreshed()
    except KrmfnError as error:
        log.error("the changed configuration is not used: %s", error)
        return config


def _begun(
    client: Client, config: PlatformConfig, lease: Lease, workers: int, stop: threading.Event
) -> "_Term | None":
    try:
        return _Term(client, config, lease, workers)
    except KrmfnError as error:
        log.error("cannot start: %s", error)
        stop.wait(_FAREWELL_SECONDS)
        return None


class _Term:
    """One stretch of leading. It starts from the cluster, for another may have led in between."""

    def __init__(self, client: Client, config: PlatformConfig, lease: Lease, workers: int) -> None:
        self._config, self._lease = config, lease
        self._queue, self._over = Queue(), threading.Event()
        self._newest: dict[str, tuple[Resource, Resource]] = {}  # As mirrored, and as written.
        kind = client.kind(API_VERSION, "Member")
        assert kind
        try:
            self._members = Informer(client, kind, self._over, listener=self._changed)
            self._owned = Owned(client, self._over, self._queue.add)
            granted = {
                one.name: pods.amounts(one.at("status", "quota")) for one in self._members.all()
            }
            self._shares = Shares(granted)
            self._reconciler = Reconciler(client, self._owned, self._shares, lease.namespace)
        except KrmfnError:
            self._over.set()
            raise
        self._workers = [threading.Thread(target=self._work, daemon=True) for _ in range(workers)]
        for worker in self._workers:
            worker.start()

    def use(self, config: PlatformConfig) -> None:
        if config is not self._config:
            self._config = config
            for stored in self._members.all():
                self._queue.add(stored.name)

    def end(self) -> None:
        self._over.set()
        for worker in self._workers:
            worker.join(_FAREWELL_SECONDS)

    def _changed(self, old: Resource | None, new: Resource | None) -> None:
        """The status is the controller's own, and a change of it must not cut a pause short."""
        either = new or old
        if either and not (old and new and _asked(old) == _asked(new)):
            self._queue.add(either.name)

    def _work(self) -> None:
        while not self._over.wait(0 if self._lease.is_held else _TICK_SECONDS):
            if self._lease.is_held and (name := self._queue.take(0.2)) is not None:
                self._queue.done(name, failed=self._attempt(name))

    def _attempt(self, name: str) -> bool:
        """Gives whether to try again."""
        mirrored = self._members.get(name)
        if mirrored is None:
            self._shares.release(name)
            self._owned.forget(name)
            self._newest.pop(name, None)
            return False
        # Until the watch brings what was just written, that is the newer one.
        seen, written = self._newest.get(name, (None, None))
        stored = written if written and seen is mirrored else mirrored
        try:
            written, is_unfinished = self._reconciler.reconcile(stored, self._config)
        except Exception as error:  # One Member must not take a worker down.
            log.error("%s: %s", name, error if isinstance(error, KrmfnError) else repr(error))
            return True
        self._newest[name] = (mirrored, written)
        return is_unfinished


def _asked(stored: Resource) -> list[object]:
    keys = ("uid", "generation", "deletionTimestamp", "finalizers")
    return [stored.at("metadata", key).value for key in keys]
