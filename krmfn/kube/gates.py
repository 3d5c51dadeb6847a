"""Fields that the API server knows, but drops unchecked while their feature gate is off."""

from collections.abc import Iterable, Iterator
from typing import Any

from krmfn.core.data import Path
from krmfn.kube.api import KubeAPI
from krmfn.kube.checks.types import Decoder, Part
from krmfn.kube.resource import Field, Resource
from krmfn.kube.schema import Schema

# For each struct, its gated fields and their gates.
_GATED = {
    "apiextensions.v1.CustomResourceDefinitionVersion": {
        "selectableFields": "CustomResourceFieldSelectors"
    },
    "apps.v1.RollingUpdateStatefulSetStrategy": {"maxUnavailable": "MaxUnavailableStatefulSet"},
    "authorization.v1.ResourceAttributes": dict.fromkeys(
        ("fieldSelector", "labelSelector"), "AuthorizeWithSelectors"
    ),
    "autoscaling.v2.HPAScalingRules": {"tolerance": "HPAConfigurableTolerance"},
    "batch.v1.JobSpec": {"managedBy": "JobManagedBy", "successPolicy": "JobSuccessPolicy"},
    "coordination.v1.LeaseSpec": dict.fromkeys(
        ("preferredHolder", "strategy"), "CoordinatedLeaderElection"
    ),
    "core.v1.Container": {
        "resizePolicy": "InPlacePodVerticalScaling",
        **dict.fromkeys(("restartPolicy", "restartPolicyRules"), "ContainerRestartRules"),
    },
    "core.v1.EnvVarSource": {"fileKeyRef": "EnvFiles"},
    "core.v1.EphemeralContainer": {"resizePolicy": "InPlacePodVerticalScaling"},
    "core.v1.Lifecycle": {"stopSignal": "ContainerStopSignals"},
    "core.v1.PersistentVolumeClaimSpec": {
        "dataSourceRef": "CrossNamespaceVolumeDataSource",
        "volumeAttributesClassName": "VolumeAttributesClass",
    },
    "core.v1.PersistentVolumeSpec": {"volumeAttributesClassName": "VolumeAttributesClass"},
    "core.v1.PodAffinityTerm": dict.fromkeys(
        ("matchLabelKeys", "mismatchLabelKeys"), "MatchLabelKeysInPodAffinity"
    ),
    "core.v1.PodSecurityContext": {
        "seLinuxChangePolicy": "SELinuxChangePolicy",
        "supplementalGroupsPolicy": "SupplementalGroupsPolicy",
    },
    "core.v1.PodSpec": {
        "hostUsers": "UserNamespacesSupport",
        "hostnameOverride": "HostnameOverride",
        "resourceClaims": "DynamicResourceAllocation",
        "resources": "PodLevelResources",
    },
    "core.v1.ResourceRequirements": {"claims": "DynamicResourceAllocation"},
    "core.v1.SecurityContext": {"procMount": "ProcMountType"},
    "core.v1.ServiceSpec": {"trafficDistribution": "ServiceTrafficDistribution"},
    "core.v1.Volume": {"image": "ImageVolume"},
    "core.v1.VolumeMount": {"recursiveReadOnly": "RecursiveReadOnlyMounts"},
    "core.v1.VolumeProjection": {
        "clusterTrustBundle": "ClusterTrustBundleProjection",
        "podCertificate": "PodCertificateRequest",
    },
    "discovery.v1.EndpointHints": {"forNodes": "PreferSameTrafficDistribution"},
    "resource.v1.Device": {
        **dict.fromkeys(
            ("allNodes", "consumesCounters", "nodeName", "nodeSelector"), "DRAPartitionableDevices"
        ),
        **dict.fromkeys(
            ("bindingConditions", "bindingFailureConditions", "bindsToNode"),
            "DRADeviceBindingConditions",
        ),
        "allowMultipleAllocations": "DRAConsumableCapacity",
        "taints": "DRADeviceTaints",
    },
    "resource.v1.DeviceCapacity": {"requestPolicy": "DRAConsumableCapacity"},
    "resource.v1.DeviceClassSpec": {"extendedResourceName": "DRAExtendedResource"},
    "resource.v1.DeviceSubRequest": {"capacity": "DRAConsumableCapacity"},
    "resource.v1.ExactDeviceRequest": {"capacity": "DRAConsumableCapacity"},
    "resource.v1.ResourceSliceSpec": dict.fromkeys(
        ("perDeviceNodeSelection", "sharedCounters"), "DRAPartitionableDevices"
    ),
    "storage.v1.CSIDriverSpec": {
        "nodeAllocatableUpdatePeriodSeconds": "MutableCSINodeAllocatableCount"
    },
}
# In a template of a Job, a claim or a volume, the fields stay.
_NOT_IN_TEMPLATES = (
    "batch.v1.JobSpec",
    "core.v1.PersistentVolumeClaimSpec",
    "core.v1.PersistentVolumeSpec",
)
_GONE = object()


def switched_off(struct: str, schema: Schema) -> dict[str, str]:
    """Returns the fields of a struct whose gate is off, each with its gate."""
    gated = _GATED.get(struct, {}).items()
    known = schema.structs[struct]
    return {key: gate for key, gate in gated if key in known and not schema.gates[gate]}


def disabled(parts: Iterable[Part], api: KubeAPI) -> Iterator[tuple[Field, str]]:
    """Yields each field of the decoded structs that the server drops, with its gate."""
    for struct, part in parts:
        if struct not in _GATED or _GATED[struct].keys().isdisjoint(part.value):
            continue
        is_kept = struct in _NOT_IN_TEMPLATES and part.path != ("spec",)
        for key, gate in switched_off(struct, api.schema).items():
            if part[key].is_set and not is_kept and _is_dropped(part[key], api):
                yield part[key], gate


def _is_dropped(field: Field, api: KubeAPI) -> bool:
    if field.key == "restartPolicy":  # An older server refuses it instead.
        return api.minor >= 34 and (field.path[-3], field.value) != ("initContainers", "Always")
    if field.key == "volumeAttributesClassName":
        return api.minor > 30 or field.resource.kind != "PersistentVolume"
    if field.key == "dataSourceRef":
        return bool(field["namespace"])
    return (field.key, field.value) != ("procMount", "Default")


def without(item: Resource, fields: Iterable[Field]) -> Resource:
    """Returns the object as the server leaves it once it has dropped these fields."""
    edits: dict[Path, object] = {}
    volumes: dict[Path, set[str]] = {}  # The names of those that go, by the path of their pod.
    for field in fields:
        parent = item.at(*field.path[:-1])
        if field.key == "procMount":
            edits[field.path] = "Default"
        elif field.key == "image":
            edits[parent.path] = _GONE
            volumes.setdefault(parent.path[:-2], set()).add(parent["name"].text)
        else:
            is_emptied = field.key == "stopSignal" and sum(part.is_set for part in parent) == 1
            edits[parent.path if is_emptied else field.path] = _GONE
    for path, names in volumes.items():
        edits |= dict.fromkeys(_mounts_of(names, item.at(*path)), _GONE)
    holders = {path[:end] for path in edits for end in range(len(path))}
    return item.edited(_edited(item.data, (), edits, holders))


def _mounts_of(volumes: set[str], pod: Field) -> Iterator[Path]:
    for container in (*pod["containers"], *pod["initContainers"]):
        for mount in container["volumeMounts"]:
            if mount["name"].text in volumes:
                yield mount.path


def _edited(value: Any, path: Path, edits: dict[Path, object], holders: set[Path]) -> Any:
    """Makes all edits in one pass. `holders` are the paths that have an edit below them."""
    if path in edits or path not in holders:
        return edits.get(path, value)
    entries = value.items() if type(value) is dict else enumerate(value)
    changed = ((key, _edited(entry, (*path, key), edits, holders)) for key, entry in entries)
    kept = {key: entry for key, entry in changed if entry is not _GONE}
    return kept if type(value) is dict else list(kept.values())


def without_disabled(item: Resource, api: KubeAPI) -> Resource:
    """Returns the object without the fields whose gate is off."""
    decoder = Decoder(item, api.schema)
    decoder.visit(item.data, api.schema.type_of(item) or "any", ())
    fields = [field for field, _ in disabled(decoder.parts, api)]
    return without(item, fields) if fields else item
