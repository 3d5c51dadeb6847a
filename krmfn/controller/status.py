"""Writes a Member's status and Events."""

import logging
import time
from collections.abc import Sequence
from typing import NamedTuple

from krmfn.controller import deletion
from krmfn.controller.owned import MANAGER
from krmfn.core.data import Data
from krmfn.core.errors import KrmfnError, UsageError
from krmfn.kube import pods
from krmfn.kube.resource import Resource
from krmfn.live.client import Client
from krmfn.live.connection import ApiError
from krmfn.tenancy import budget, labels
from krmfn.tenancy.tenant import Tenant

_EVENT_NAMESPACE = "default"  # Kubernetes keeps the Events of cluster-scoped objects here.

_MAX_MESSAGE_LENGTH = 1000

log = logging.getLogger("krmfn")


class State(NamedTuple):
    reason: str
    message: str
    # The status fields that describe what was applied. None keeps the previous ones.
    applied: Data | None = None

    @property
    def is_ready(self) -> bool:
        return self.reason == "Applied"


def of_namespaces(tenants: Sequence[Tenant], cluster: str) -> Data:
    """Returns the status fields that describe a Member's namespaces in this cluster."""
    entries: list[Data] = [
        {
            "name": tenant.name,
            "template": tenant.objects[0].annotations.get(labels.TEMPLATE, ""),
            "quota": pods.as_strings(budget.hard_limits(tenant)),
            deletion.KEY: deletion.policy_of(tenant.request.spec),
        }
        for tenant in tenants
        if tenant.request
    ]
    templates = ",".join(dict.fromkeys(entry["template"] for entry in entries))
    return {"cluster": cluster, "namespaces": entries, "template": templates}


def report(client: Client, stored: Resource, state: State) -> Resource:
    """Updates the status if it changed, and returns the Member as it is afterwards."""
    old = stored.at("status")
    before = next((entry for entry in old["conditions"] if entry["type"].text == "Ready"), old[""])
    ready, generation = str(state.is_ready), stored.at("metadata", "generation").number
    since = before["lastTransitionTime"].text if before["status"].text == ready else _now()
    condition = {
        "type": "Ready",
        "status": ready,
        "reason": state.reason,
        "message": state.message[:_MAX_MESSAGE_LENGTH],
        "observedGeneration": generation,
        "lastTransitionTime": since,
    }
    status = old.mapping | (state.applied or {})
    status |= {"observedGeneration": generation, "conditions": [condition]}
    if status == old.mapping:
        return stored
    metadata = {"name": stored.name, "uid": stored.at("metadata", "uid").text}
    type_meta = {"apiVersion": stored.api_version, "kind": stored.kind}
    body = {**type_meta, "metadata": metadata, "status": status}
    try:
        stored = client.apply(Resource(body), MANAGER, force=True, part="/status")
    except ApiError as error:
        if "not declared in schema" not in str(error):
            raise
        raise UsageError(f"the Member CRD is too old; apply `krmfn crds` ({error})") from None
    record_event(client, stored, state.reason, state.message, is_normal=state.is_ready)
    return stored


def record_event(
    client: Client, stored: Resource, reason: str, message: str, *, is_normal: bool
) -> None:
    """Logs the message and records it as an Event. A failure to record it is only logged."""
    level = logging.INFO if is_normal else logging.WARNING
    log.log(level, "%s: %s: %s", stored.name, reason, message)
    reference = {"apiVersion": stored.api_version, "kind": stored.kind, "name": stored.name}
    event = {
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {"name": f"{stored.name[:200]}.{time.time_ns():x}"},
        "involvedObject": {**reference, "uid": stored.at("metadata", "uid").text},
        "type": "Normal" if is_normal else "Warning",
        "reason": reason,
        "message": message[:_MAX_MESSAGE_LENGTH],
        "source": {"component": MANAGER},
        "firstTimestamp": _now(),
        "lastTimestamp": _now(),
        "count": 1,
    }
    try:
        client.call("POST", f"api/v1/namespaces/{_EVENT_NAMESPACE}/events", event)
    except KrmfnError as error:
        log.warning("%s: cannot record an event: %s", stored.name, error)


def _now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
