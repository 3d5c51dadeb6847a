"""Tells of a Member: its status, and Events."""

import logging
import time
from typing import NamedTuple

from krmfn.controller.owned import MANAGER
from krmfn.core.data import Data
from krmfn.core.errors import KrmfnError
from krmfn.kube.resource import Resource
from krmfn.live.client import Client

EVENTS = "default"  # Where Kubernetes keeps the Events of what has no namespace.

_LONGEST_MESSAGE = 1000

log = logging.getLogger("krmfn")


class State(NamedTuple):
    reason: str
    message: str
    # What is in force. With none of these, what was reported before still is.
    applied: Data | None = None

    @property
    def is_ready(self) -> bool:
        return self.reason == "Applied"


def report(client: Client, stored: Resource, state: State) -> Resource:
    """Nothing is written if nothing is new. Gives the Member as it is afterwards."""
    old = stored.at("status")
    before = next((one for one in old["conditions"] if one["type"].text == "Ready"), old[""])
    verdict, generation = str(state.is_ready), stored.at("metadata", "generation").number
    condition = {
        "type": "Ready",
        "status": verdict,
        "reason": state.reason,
        "message": state.message[:_LONGEST_MESSAGE],
        "observedGeneration": generation,
        "lastTransitionTime": before["lastTransitionTime"].text
        if before["status"].text == verdict
        else _now(),
    }
    status = {
        **old.mapping,
        **(state.applied or {}),
        "observedGeneration": generation,
        "conditions": [condition],
    }
    if status == old.mapping:
        return stored
    metadata = {"name": stored.name, "uid": stored.at("metadata", "uid").text}
    body = {
        "apiVersion": stored.api_version,
        "kind": stored.kind,
        "metadata": metadata,
        "status": status,
    }
    stored = client.apply(Resource(body), MANAGER, force=True, part="/status")
    announce(client, stored, state.reason, state.message, is_normal=state.is_ready)
    return stored


def announce(
    client: Client, stored: Resource, reason: str, message: str, *, is_normal: bool
) -> None:
    """An Event that gets lost is no reason to fail."""
    log.log(
        logging.INFO if is_normal else logging.WARNING, "%s: %s: %s", stored.name, reason, message
    )
    about = {"apiVersion": stored.api_version, "kind": stored.kind, "name": stored.name}
    event = {
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {"name": f"{stored.name[:200]}.{time.time_ns():x}"},
        "involvedObject": {**about, "uid": stored.at("metadata", "uid").text},
        "type": "Normal" if is_normal else "Warning",
        "reason": reason,
        "message": message[:_LONGEST_MESSAGE],
        "source": {"component": MANAGER},
        "firstTimestamp": _now(),
        "lastTimestamp": _now(),
        "count": 1,
    }
    try:
        client.call("POST", f"api/v1/namespaces/{EVENTS}/events", event)
    except KrmfnError as error:
        log.warning("%s: cannot record an event: %s", stored.name, error)


def _now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
