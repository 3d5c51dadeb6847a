"""Whether an object has got where it is going, by the conventions that most kinds follow."""

import time
from collections.abc import Callable, Sequence

from krmfn.core import parallel, rules
from krmfn.core.findings import Finding
from krmfn.kube.resource import Resource
from krmfn.live.client import Client

Lack = Callable[[Resource | None], str | None]

_GOALS = {"CustomResourceDefinition": "Established", "Job": "Complete", "Pod": "Ready"}
_KEEP_PODS = ("Deployment", "ReplicaSet", "StatefulSet", "ReplicationController")


def until(client: Client, items: Sequence[Resource], lack: Lack, seconds: int) -> list[Finding]:
    """A finding for each object that still lacks something when the time is up."""
    deadline, pause = time.monotonic() + seconds, 0.05
    while True:
        states = zip(items, parallel.each(client.read, items), strict=True)
        lacking = {item: reason for item, live in states if (reason := lack(live))}
        if not lacking or time.monotonic() > deadline:
            return [
                item.at().breaks(rules.NOT_READY, f"after {seconds} seconds, {reason}")
                for item, reason in lacking.items()
            ]
        items, pause = list(lacking), min(pause * 2, 1)
        time.sleep(pause)


def absence(live: Resource | None) -> str | None:
    if live is None:
        return None
    held = ", ".join(live.at("metadata", "finalizers").texts)
    return "it is still there" + (f", held by {held}" if held else "")


def readiness(live: Resource | None) -> str | None:
    if live is None:
        return "it is gone"
    status = live.at("status")
    conditions = {one["type"].text: one for one in status["conditions"]}
    seen = status["observedGeneration"]
    is_tracked = seen.is_set or live.kind in (*_KEEP_PODS, "DaemonSet")
    if is_tracked and seen.number < live.at("metadata", "generation").number:
        return "its controller has not seen the change"
    if live.kind in (*_KEEP_PODS, "DaemonSet"):
        why = conditions.get("ReplicaFailure", status)["message"].text
        return (lack := _pods_lacking(live)) and lack + (f": {why}" if why else "")
    goal = _GOALS.get(live.kind, "Ready" if "Ready" in conditions else "")
    if goal and conditions.get(goal, status)["status"].text != "True":
        why = conditions.get("Failed", conditions.get(goal, status))["message"].text
        is_done = status["phase"].text == "Succeeded"
        return None if is_done else f"it is not {goal}" + (f": {why}" if why else "")
    return _phase_lacking(live)


def _pods_lacking(live: Resource) -> str | None:
    status = live.at("status")
    keys = ("readyReplicas", "updatedReplicas")
    wanted = live.at("spec", "replicas").number
    if live.kind == "DaemonSet":
        keys, wanted = (
            ("numberReady", "updatedNumberScheduled"),
            status["desiredNumberScheduled"].number,
        )
    ready, updated = (status[key].number for key in keys)
    if ready < wanted:
        return f"{ready} of its {wanted} pods are ready"
    is_rolling = live.kind in ("Deployment", "DaemonSet") and (
        updated < wanted or status["replicas"].number > wanted
    )
    return "old pods are still running" if is_rolling else None


def _phase_lacking(live: Resource) -> str | None:
    status = live.at("status")
    if live.is_a("ResourceQuota") and status["hard"].mapping != live.at("spec", "hard").mapping:
        return "its controller has not counted it yet"
    if live.is_a("PersistentVolumeClaim") and status["phase"].text != "Bound":
        return "it is not bound to a volume"
    return None
