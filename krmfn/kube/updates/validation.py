"""What the server refuses in the change from the stored object to the new one, by kind."""

from collections.abc import Callable

from krmfn.kube.checks.wording import Findings
from krmfn.kube.updates import pods, services, storage, workloads
from krmfn.kube.updates.change import Change

_IMMUTABLE = {
    "apps.ControllerRevision": "data",
    "apps.DaemonSet": "spec.selector",
    "apps.Deployment": "spec.selector",
    "apps.ReplicaSet": "spec.selector",
    "core.Secret": "type",
    "discovery.EndpointSlice": "addressType",
    "events.Event": """
        action deprecatedCount deprecatedFirstTimestamp deprecatedLastTimestamp deprecatedSource
        eventTime note reason regarding related reportingController reportingInstance type
    """,
    "networking.IPAddress": "spec.parentRef",
    "networking.IngressClass": "spec.controller",
    "node.RuntimeClass": "handler",
    "resource.ResourceClaim": "spec",
    "resource.ResourceClaimTemplate": "spec",
    "resource.ResourceSlice": "spec.driver spec.nodeName spec.pool.name",
    "scheduling.PriorityClass": "preemptionPolicy",
    "storage.CSIStorageCapacity": "nodeTopology storageClassName",
    "storage.VolumeAttachment": "spec",
}


def check(item: Change) -> Findings:
    """`item` is a whole object. Of a custom kind, only the metadata counts here."""
    group, _, name = item.kind.split(".") if item.kind else ("", "", "")
    yield from item.immutable("metadata.deletionTimestamp", "metadata.deletionGracePeriodSeconds")
    yield from item.immutable(*_IMMUTABLE.get(f"{group}.{name}", "").split())
    if more := _BY_KIND.get(name):
        yield from more(item)


def _sealed(item: Change) -> Findings:
    if item.old["immutable"]:
        for key in ("immutable", "data", "binaryData"):
            yield from (
                item.at(key).exactly().forbidden("field is immutable when `immutable` is set")
            )


def _binding(item: Change) -> Findings:
    return item.at("roleRef").invalid("cannot change roleRef")


def _priority_class(item: Change) -> Findings:
    detail = "may not be changed in an update."
    return item.at("value").forbidden(detail, path="value" if item.api.minor >= 34 else "Value")


def _quota(item: Change) -> Findings:
    scopes = item.at("spec", "scopes")
    if set(scopes.old.texts) != set(scopes.new.texts):
        yield from scopes.invalid("field is immutable")


def _service_range(item: Change) -> Findings:
    """A range of the second family may be added."""
    ranges = item.at("spec", "cidrs")
    if len(ranges.new.texts) < len(ranges.old.texts):
        yield from ranges.invalid("field is immutable")
    else:
        for entry in ranges.entries():
            yield from entry.invalid("field is immutable")


def _node(item: Change) -> Findings:
    spec, detail = item.at("spec"), 'node updates may not change {} except from "" to valid'
    if spec.old["podCIDRs"]:
        yield from spec.at("podCIDRs").forbidden(detail.format("podCIDR"))
    if spec.old["providerID"]:
        yield from spec.at("providerID").forbidden(detail.format("providerID"))
    yield from spec.at("externalID").forbidden("may not be updated")


_BY_KIND: dict[str, Callable[[Change], Findings]] = {
    "CSIDriver": storage.driver,
    "CSINode": storage.node_drivers,
    "ClusterRoleBinding": _binding,
    "ConfigMap": _sealed,
    "Job": workloads.job,
    "Node": _node,
    "PersistentVolume": storage.volume,
    "PersistentVolumeClaim": storage.claim,
    "Pod": pods.check,
    "PriorityClass": _priority_class,
    "ResourceQuota": _quota,
    "RoleBinding": _binding,
    "Secret": _sealed,
    "Service": services.check,
    "ServiceCIDR": _service_range,
    "StatefulSet": workloads.stateful_set,
    "StorageClass": storage.storage_class,
    "VolumeAttributesClass": storage.attributes_class,
}
