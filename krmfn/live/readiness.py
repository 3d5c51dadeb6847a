"""Waits for objects to become ready or to disappear, by the usual status conventions."""

import time
from collections.abc import Callable, Sequence

from krmfn.core import parallel, rules
from krmfn.core.findings import Finding
from krmfn.kube.resource import Resource
from krmfn.live.client import Client

Check = Callable[[Resource | None], str | None]  # Returns why to keep waiting, or None.

_READY_CONDITIONS = {"CustomResourceDefinition": "Established", "Job": "Complete", "Pod": "Ready"}
_REPLICATED = ("Deployment", "ReplicaSet", "StatefulSet", "ReplicationController")


def wait_for(
    client: Client, items: Sequence[Resource], check: Check, seconds: int
) -> list[Finding]:
    """Polls until `check` passes, and returns a finding for each object that times out."""
    deadline, pause = time.monotonic() + seconds, 0.05
    while True:
        states = zip(items, parallel.map_ordered(client.read, items), strict=True)
        pending = {item: reason for item, live in states if (reason := check(live))}
        if not pending or time.monotonic() > deadline:
            return [
                item.at().breaks(rules.NOT_READY, f"after {seconds} seconds, {reason}")
                for item, reason in pending.items()
            ]
        items, pause = list(pending), min(pause * 2, 1)
        time.sleep(pause)


def why_not_deleted(live: Resource | None) -> str | None:
    """Returns why the object is not deleted yet, or None if it is."""
    if live is None:
        return None
    finalizers = ", ".join(live.at("metadata", "finalizers").texts)
    return "it is still there" + (f", held by {finalizers}" if finalizers else "")


def why_not_ready(live: Resource | None) -> str | None:
    """Returns why the object is not ready, or None if it is."""
    if live is None:
        return "it is gone"
    status = live.at("status")
    conditions = {entry["type"].text: entry for entry in status["conditions"]}
    observed = status["observedGeneration"]
    is_tracked = observed.is_set or live.kind in (*_REPLICATED, "DaemonSet")
    if is_tracked and observed.number < live.at("metadata", "generation").number:
        return "its controller has not seen the change"
    if live.kind in (*_REPLICATED, "DaemonSet"):
        detail = conditions.get("ReplicaFailure", status)["message"].text
        return (reason := _why_pods_not_ready(live)) and reason + (f": {detail}" if detail else "")
    condition = _READY_CONDITIONS.get(live.kind, "Ready" if "Ready" in conditions else "")
    if condition and conditions.get(condition, status)["status"].text != "True":
        detail = conditions.get("Failed", conditions.get(condition, status))["message"].text
        is_done = status["phase"].text == "Succeeded"
        return None if is_done else f"it is not {condition}" + (f": {detail}" if detail else "")
    return _why_status_not_ready(live)


def _why_pods_not_ready(live: Resource) -> str | None:
    status = live.at("status")
    keys = ("readyReplicas", "updatedReplicas")
    wanted = live.at("spec", "replicas").number
    if live.kind == "DaemonSet":
        keys = ("numberReady", "updatedNumberScheduled")
        wanted = status["desiredNumberScheduled"].number
    ready, updated = (status[key].number for key in keys)
    if ready < wanted:
        return f"{ready} of its {wanted} pods are ready"
    has_old_pods = updated < wanted or status["replicas"].number > wanted
    is_rolling = has_old_pods and live.kind in ("Deployment", "DaemonSet")
    return "old pods are still running" if is_rolling else None


def _why_status_not_ready(live: Resource) -> str | None:
    status = live.at("status")
    if live.is_a("ResourceQuota") and status["hard"].mapping != live.at("spec", "hard").mapping:
        return "its controller has not counted it yet"
    if live.is_a("PersistentVolumeClaim") and status["phase"].text != "Bound":
        return "it is not bound to a volume"
    return None
