"""The defaults that depend on other fields, and what conversion to the internal type changes.

Each function takes a struct whose fields are decoded and defaulted already, and returns it.
"""

from collections.abc import Callable

from krmfn.core.data import Data
from krmfn.kube import limit_range
from krmfn.kube.api import KubeAPI
from krmfn.kube.defaults import autoscalers, pods, services, workloads
from krmfn.kube.defaults.edits import patched, without
from krmfn.kube.defaults.leaves import encoded
from krmfn.kube.namespaces import NAMESPACE_NAME, RBAC
from krmfn.kube.resource import Resource

Derive = Callable[[Data, KubeAPI], Data]


def _definition(crd: Data, _: KubeAPI) -> Data:
    names = crd["spec"]["names"]
    if kind := names["kind"]:
        names = {"singular": kind.lower(), "listKind": f"{kind}List"} | names
    versions = crd["spec"]["versions"] or ()
    in_storage = [version["name"] for version in versions if version["storage"]][:1]
    stored = crd["status"]["storedVersions"] or in_storage or None
    return patched(crd, {"spec": {"names": names}, "status": {"storedVersions": stored}})


def _conversion(conversion: Data, _: KubeAPI) -> Data:
    is_empty = all(value is None for value in conversion.get("webhook", {}).values())
    return without(conversion, ("webhook",)) if is_empty else conversion


def _device_request(request: Data, _: KubeAPI) -> Data:
    return {"count": 1} | request if request["allocationMode"] == "ExactCount" else request


def _limit_range_item(entry: Data, _: KubeAPI) -> Data:
    sections = limit_range.stored(Resource(entry).at()).items()
    return entry | {
        name: {key: field.value for key, (_, field) in section.items()}
        for name, section in sections
        if section
    }


def namespace(item: Data, _: KubeAPI) -> Data:
    """A Namespace has its name as a label."""
    name = item["metadata"].get("name")
    return patched(item, {"metadata": {"labels": {NAMESPACE_NAME: name}}}) if name else item


def _network_policy(spec: Data, _: KubeAPI) -> Data:
    return {"policyTypes": ["Ingress", "Egress"] if "egress" in spec else ["Ingress"]} | spec


def _node_spec(spec: Data, _: KubeAPI) -> Data:
    """Where the older field disagrees with the list, it wins."""
    ranges = spec.get("podCIDRs", [])
    if "podCIDR" in spec and [spec["podCIDR"]] != ranges[:1]:
        ranges = [spec["podCIDR"]]
    return spec | {"podCIDR": ranges[0], "podCIDRs": ranges} if ranges else spec


def _node_status(status: Data, _: KubeAPI) -> Data:
    return {"allocatable": status["capacity"]} | status if "capacity" in status else status


def _persistent_volume(volume: Data, _: KubeAPI) -> Data:
    """A volume that is inline in a VolumeAttachment does not get these."""
    defaults = {"persistentVolumeReclaimPolicy": "Retain", "volumeMode": "Filesystem"}
    return volume | {"spec": defaults | volume["spec"]}


def _secret(secret: Data, _: KubeAPI) -> Data:
    if "stringData" not in secret:
        return secret
    texts = secret["stringData"].items()
    added = {key: encoded(text.encode(errors="replace")) for key, text in texts}
    return without(secret, ("stringData",)) | {"data": secret.get("data", {}) | added}


def _subject(subject: Data, _: KubeAPI) -> Data:
    return {"apiGroup": RBAC} | subject if subject["kind"] in ("User", "Group") else subject


BY_STRUCT: dict[str, Derive] = {
    "apiextensions.v1.CustomResourceConversion": _conversion,
    "apiextensions.v1.CustomResourceDefinition": _definition,
    "apps.v1.DaemonSet": workloads.daemon_set,
    "apps.v1.DaemonSetUpdateStrategy": workloads.daemon_set_strategy,
    "apps.v1.DeploymentStrategy": workloads.deployment_strategy,
    "apps.v1.StatefulSetSpec": workloads.stateful_set_spec,
    "apps.v1.StatefulSetUpdateStrategy": workloads.stateful_set_strategy,
    "autoscaling.v1.HorizontalPodAutoscaler": autoscalers.version_1,
    "autoscaling.v2.HorizontalPodAutoscaler": autoscalers.version_2,
    "batch.v1.Job": workloads.job,
    "core.v1.Container": pods.container,
    "core.v1.EphemeralContainer": pods.container,
    "core.v1.ImageVolumeSource": pods.image_volume,
    "core.v1.LimitRangeItem": _limit_range_item,
    "core.v1.Namespace": namespace,
    "core.v1.NodeSpec": _node_spec,
    "core.v1.NodeStatus": _node_status,
    "core.v1.PersistentVolume": _persistent_volume,
    "core.v1.Pod": pods.pod,
    "core.v1.PodSpec": pods.pod_spec,
    "core.v1.PodTemplateSpec": pods.template,
    "core.v1.ReplicationController": workloads.replication_controller,
    "core.v1.Secret": _secret,
    "core.v1.ServicePort": services.port,
    "core.v1.ServiceSpec": services.spec_defaults,
    "core.v1.Volume": pods.volume,
    "networking.v1.NetworkPolicySpec": _network_policy,
    "rbac.v1.Subject": _subject,
    "resource.v1.DeviceSubRequest": _device_request,
    "resource.v1.ExactDeviceRequest": _device_request,
}
