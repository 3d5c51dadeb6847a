"""Leader election. A replica that loses the Lease stops reconciling until it regains it.

The kubernetes package's election is not used: it needs a global client and cannot stop workers.
"""

import logging
import os
import secrets
import socket
import time
from contextlib import suppress
from datetime import UTC, datetime

from krmfn.core.data import Data
from krmfn.core.errors import KrmfnError
from krmfn.kube.resource import Resource
from krmfn.live.client import Client, Kind
from krmfn.live.connection import ApiError, ignore_status

NAME = "krmfn-controller"

_KIND = Kind("coordination.k8s.io/v1", "Lease", "leases", is_namespaced=True)
_LEASE_SECONDS = 15
_RENEW_DEADLINE_SECONDS = 10  # The holder stops well before another may start.
_TIMEOUT_SECONDS = 3

log = logging.getLogger("krmfn")


class Lease:
    def __init__(self, client: Client, namespace: str) -> None:
        self._client, self.namespace = client, namespace
        self._identity = f"{socket.gethostname()}_{os.getpid()}_{secrets.token_hex(4)}"
        self._held_until = 0.0
        self._observed: tuple[Data, float] = ({}, 0.0)

    @property
    def is_held(self) -> bool:
        return time.monotonic() < self._held_until

    def renew(self) -> None:
        """Acquires or renews the Lease. Raises only for a 403 or 404 before it was ever seen."""
        started, was_held = time.monotonic(), self.is_held
        try:
            deadline = started + _RENEW_DEADLINE_SECONDS
            self._held_until = deadline if self._acquire_or_renew() else 0.0
        except KrmfnError as error:
            is_permanent = isinstance(error, ApiError) and error.status in (403, 404)
            if is_permanent and not self._observed[1] and not self._held_until:
                raise
            log.warning("cannot renew the lease: %s", error)
        if self.is_held != was_held:
            log.info("leading" if self.is_held else "no longer leading")

    def release(self) -> None:
        """Gives up the Lease, so that the next leader need not wait for it to expire."""
        self._held_until = 0.0
        with suppress(KrmfnError):
            lease = self._read()
            if lease and lease.at("spec", "holderIdentity").text == self._identity:
                self._send("PUT", NAME, lease.put(("spec", "holderIdentity"), "").data)

    def _acquire_or_renew(self) -> bool:
        lease, now = self._read(), datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        spec = lease.at("spec").mapping if lease else {}
        # Clocks differ, so expiry counts from when this process last saw the Lease change.
        if spec != self._observed[0]:
            self._observed = (spec, time.monotonic())
        is_holder = spec.get("holderIdentity") == self._identity
        duration = spec.get("leaseDurationSeconds", _LEASE_SECONDS)
        is_expired = time.monotonic() - self._observed[1] > duration
        if spec.get("holderIdentity") and not (is_holder or is_expired):
            return False
        update = {
            "holderIdentity": self._identity,
            "leaseDurationSeconds": _LEASE_SECONDS,
            "renewTime": now,
        }
        if not is_holder:
            update |= {"acquireTime": now, "leaseTransitions": spec.get("leaseTransitions", -1) + 1}
        empty = {"apiVersion": _KIND.api_version, "kind": _KIND.name, "metadata": {"name": NAME}}
        body = {**(lease.data if lease else empty), "spec": spec | update}
        with ignore_status(409):
            self._send("PUT" if lease else "POST", NAME if lease else "", body)
            return True
        return False

    def _read(self) -> Resource | None:
        with ignore_status(404):
            return Resource(self._send("GET", NAME, None))
        return None

    def _send(self, method: str, name: str, body: Data | None) -> Data:
        path = _KIND.path(self.namespace, name)
        answer: Data = self._client.once(method, path, body, "", {}, _TIMEOUT_SECONDS)
        return answer
