"""The controller's main loop: leader election, watches, and a pool of workers."""

import logging
import threading

from krmfn.config.kinds import API_VERSION
from krmfn.controller.capacity import CapacityAllocator
from krmfn.controller.lease import Lease
from krmfn.controller.owned import OwnedObjects
from krmfn.controller.queue import WorkQueue
from krmfn.controller.reconcile import Reconciler
from krmfn.core.errors import KrmfnError, UsageError
from krmfn.kube import pods
from krmfn.kube.resource import Resource
from krmfn.live.client import Client
from krmfn.live.informer import Informer
from krmfn.repo.platform_config import PlatformConfig

_TICK_SECONDS = 1
_GRACE_SECONDS = 5

log = logging.getLogger("krmfn")


def run(
    client: Client, config: PlatformConfig, namespace: str, workers: int, stop: threading.Event
) -> None:
    """Runs until `stop` is set. A process that is not the leader watches only the Lease."""
    if client.kind(API_VERSION, "Member") is None:
        raise UsageError("the cluster has no Members; run `krmfn crds | kubectl apply -f -`")
    lease = Lease(client, namespace)
    lease.renew()
    renewing = threading.Thread(target=_keep_renewing, args=(lease, stop), daemon=True)
    renewing.start()
    leader: _Leader | None = None
    try:
        while not stop.wait(0 if leader is None and lease.is_held else _TICK_SECONDS):
            config = _refreshed(config)
            if leader and not lease.is_held:
                leader.stop()
                leader = None
            elif leader:
                leader.use(config)
            elif lease.is_held:
                leader = _start_leading(client, config, lease, workers, stop)
    finally:
        stop.set()
        if leader:
            leader.stop()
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


def _start_leading(
    client: Client, config: PlatformConfig, lease: Lease, workers: int, stop: threading.Event
) -> "_Leader | None":
    try:
        return _Leader(client, config, lease, workers)
    except KrmfnError as error:
        log.error("cannot start: %s", error)
        stop.wait(_GRACE_SECONDS)
        return None


class _Leader:
    """One term as the leader. It starts from the cluster, as another may have led in between."""

    def __init__(self, client: Client, config: PlatformConfig, lease: Lease, workers: int) -> None:
        self._config, self._lease = config, lease
        self._queue, self._stop = WorkQueue(), threading.Event()
        self._last_write: dict[str, tuple[Resource, Resource]] = {}  # As cached, and as written.
        kind = client.kind(API_VERSION, "Member")
        assert kind
        try:
            self._members = Informer(client, kind, self._stop, listener=self._on_change)
            self._owned = OwnedObjects(client, self._stop, self._queue.add)
            quotas = {member.name: member.at("status", "quota") for member in self._members.all()}
            self._capacity = CapacityAllocator(
                {name: pods.amounts(quota) for name, quota in quotas.items()}
            )
            self._reconciler = Reconciler(client, self._owned, self._capacity, lease.namespace)
        except KrmfnError:
            self._stop.set()
            raise
        self._workers = [threading.Thread(target=self._work, daemon=True) for _ in range(workers)]
        for worker in self._workers:
            worker.start()

    def use(self, config: PlatformConfig) -> None:
        if config is not self._config:
            self._config = config
            for member in self._members.all():
                self._queue.add(member.name)

    def stop(self) -> None:
        self._stop.set()
        for worker in self._workers:
            worker.join(_GRACE_SECONDS)

    def _on_change(self, old: Resource | None, new: Resource | None) -> None:
        """Ignores a change of the status, which the controller writes: it would cut a backoff."""
        member = new or old
        if member and not (old and new and _trigger_fields(old) == _trigger_fields(new)):
            self._queue.add(member.name)

    def _work(self) -> None:
        while not self._stop.wait(0 if self._lease.is_held else _TICK_SECONDS):
            if self._lease.is_held and (name := self._queue.take(0.2)) is not None:
                self._queue.done(name, failed=self._reconcile(name))

    def _reconcile(self, name: str) -> bool:
        """Returns whether to retry."""
        cached = self._members.get(name)
        if cached is None:
            self._capacity.release(name)
            self._owned.forget(name)
            self._last_write.pop(name, None)
            return False
        # Until the watch delivers the last write, that write is newer than the cache.
        seen, written = self._last_write.get(name, (None, None))
        member = written if written and seen is cached else cached
        try:
            written, should_retry = self._reconciler.reconcile(member, self._config)
        except Exception as error:  # One Member must not take a worker down.
            log.error("%s: %s", name, error if isinstance(error, KrmfnError) else repr(error))
            return True
        self._last_write[name] = (cached, written)
        return should_retry


def _trigger_fields(member: Resource) -> list[object]:
    keys = ("uid", "generation", "deletionTimestamp", "finalizers")
    return [member.at("metadata", key).value for key in keys]
