"""Tells when a pod is valid because its template is, so that it need not be validated again.

A Pod is checked as its template is, except in the fields that are named here, and in the amounts
that its defaults add.
"""

from krmfn.kube import names, pods
from krmfn.kube.checks.pods.resources import are_usual
from krmfn.kube.resource import Resource

# A StatefulSet is not among these: its pods get more, and the server checks less of its template.
_KINDS = ("Deployment", "ReplicaSet", "ReplicationController", "DaemonSet", "Job", "CronJob")
_CHECKED_ANEW = ("hostNetwork", "overhead", "resources", "schedulingGates")


def is_valid(pod: Resource, workload: Resource) -> bool:
    """`pod` has been admitted so far, and `workload` has no errors. False means "validate it"."""
    spec = pod.data["spec"]
    if workload.kind not in _KINDS or not spec.keys().isdisjoint(_CHECKED_ANEW):
        return False
    priority = spec.get("priorityClassName")
    if names.dns_label(pod.namespace) or (priority and names.dns_subdomain(priority)):
        return False
    if not spec.get("containers"):
        return False
    for container in (*spec["containers"], *(spec.get("initContainers") or ())):
        image = container["image"]
        if image != image.strip() or not are_usual(container["resources"]):
            return False
    return not (
        any(key.startswith(pods.PROFILE_ANNOTATIONS) for key in pod.annotations)
        or any("ephemeral" in volume for volume in spec.get("volumes") or ())
        or _merges_labels([spec.get("affinity"), spec.get("topologySpreadConstraints")])
    )


def _merges_labels(value: object) -> bool:
    if type(value) is dict:
        return "matchLabelKeys" in value or any(map(_merges_labels, value.values()))
    return type(value) is list and any(map(_merges_labels, filter(None, value)))
