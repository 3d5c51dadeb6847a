"""Elects a leader by a Lease. One that loses it rests, and may win it again."""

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
from krmfn.live.connection import ApiError

NAME = "krmfn-controller"

_KIND = Kind("coordination.k8s.io/v1", "Lease", "leases", is_namespaced=True)
_SECONDS = 15
_TRUSTED_SECONDS = 10  # The holder stops well before another may start.
_CALL_SECONDS = 3

log = logging.getLogger("krmfn")


class Lease:
    def __init__(self, client: Client, namespace: str) -> None:
        self._client, self.namespace = client, namespace
        self._identity = f"{socket.gethostname()}_{os.getpid()}_{secrets.token_hex(4)}"
        self._held_until = 0.0
        self._seen: tuple[Data, float] = ({}, 0.0)

    @property
    def is_held(self) -> bool:
        return time.monotonic() < self._held_until

    def renew(self) -> None:
        """Raises for a refusal that waiting cannot cure."""
        started, was_held = time.monotonic(), self.is_held
        try:
            self._held_until = started + _TRUSTED_SECONDS if self._claim() else 0.0
        except KrmfnError as error:
            is_lasting = isinstance(error, ApiError) and error.status in (403, 404)
            if is_lasting and not self._seen[1] and not self._held_until:
                raise
            log.warning("cannot renew the lease: %s", error)
        if self.is_held != was_held:
            log.info("leading" if self.is_held else "no longer leading")

    def release(self) -> None:
        """So that the next leader need not wait for it to run out."""
        self._held_until = 0.0
        with suppress(KrmfnError):
            lease = self._read()
            if lease and lease.at("spec", "holderIdentity").text == self._identity:
                self._send("PUT", NAME, lease.put(("spec", "holderIdentity"), "").data)

    def _claim(self) -> bool:
        lease, now = self._read(), datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        spec = lease.at("spec").mapping if lease else {}
        # Clocks differ, so a lease has run out when it has not changed for so long on this one.
        if spec != self._seen[0]:
            self._seen = (spec, time.monotonic())
        is_own = spec.get("holderIdentity") == self._identity
        has_run_out = time.monotonic() - self._seen[1] > spec.get("leaseDurationSeconds", _SECONDS)
        if spec.get("holderIdentity") and not (is_own or has_run_out):
            return False
        own = {"holderIdentity": self._identity, "leaseDurationSeconds": _SECONDS, "renewTime": now}
        if not is_own:
            own |= {"acquireTime": now, "leaseTransitions": spec.get("leaseTransitions", -1) + 1}
        blank = {"apiVersion": _KIND.api_version, "kind": _KIND.name, "metadata": {"name": NAME}}
        body = {**(lease.data if lease else blank), "spec": spec | own}
        try:
            self._send("PUT" if lease else "POST", NAME if lease else "", body)
        except ApiError as error:
            if error.status != 409:
                raise
            return False
        return True

    def _read(self) -> Resource | None:
        try:
            return Resource(self._send("GET", NAME, None))
        except ApiError as error:
            if error.status != 404:
                raise
            return None

    def _send(self, method: str, name: str, body: Data | None) -> Data:
        path = _KIND.path(self.namespace, name)
        answer: Data = self._client.once(method, path, body, "", {}, _CALL_SECONDS)
        return answer
