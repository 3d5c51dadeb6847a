"""How Go writes a field that is empty or absent, where OpenAPI does not say.

The tables hold the exceptions to what is likelier, which also serves for a field of a newer
version: a number or a boolean is a pointer, a string is not, and either is left out when absent.
An entry is `field` in every struct, `Struct.field`, or `group.Struct.field`.
"""

from typing import Any

from krmfn.kube.defaults.leaves import ZEROS
from krmfn.kube.schema import Schema

# Numbers and booleans that are no pointers, and so are left out when 0 or false.
_PLAIN = """
    authenticated availableReplicas chapAuthDiscovery chapAuthSession clusterScope currentReplicas
    denied deprecated deprecatedCount exclusiveMaximum exclusiveMinimum failureThreshold
    fullyLabeledReplicas generation globalDefault healthCheckNodePort hostIPC hostNetwork hostPID
    hostPort initialDelaySeconds insecureSkipTLSVerify minReadySeconds nodePort nullable
    numberAvailable numberUnavailable observedGeneration paused preserveUnknownFields
    publishNotReadyAddresses readOnly readyReplicas signal sizeBytes sslEnabled stdin stdinOnce
    successThreshold targetPort tty unavailableReplicas uniqueItems unschedulable
    updatedNumberScheduled updatedReplicas x-kubernetes-embedded-resource x-kubernetes-int-or-string
    AWSElasticBlockStoreVolumeSource.partition CustomResourceColumnDefinition.priority
    DeploymentStatus.replicas DeviceSubRequest.count Event.count core.EventSeries.count
    ExactDeviceRequest.count GCEPersistentDiskVolumeSource.partition JobStatus.active
    JobStatus.failed JobStatus.succeeded Probe.periodSeconds Probe.timeoutSeconds
    ServiceBackendPort.number
"""
# Pointers, which keep an empty value. They win over the entries above.
_POINTERS = """
    $ref appProtocol completionMode currentVolumeAttributesClassName deprecationWarning
    distinctAttribute endpointsNamespace extendedResourceName failedIndexes failurePolicy
    fsGroupChangePolicy fsGroupPolicy gmsaCredentialSpec gmsaCredentialSpecName holderIdentity
    hostnameOverride ingressClassName initiatorName internalTrafficPolicy ipFamilyPolicy ipMode
    labelSelectorPath loadBalancerClass localhostProfile managedBy matchAttribute matchPolicy
    mountPropagation nodeAffinityPolicy nodeTaintsPolicy parameterNotFoundAction pathType
    persistentVolumeName podReplacementPolicy preemptionPolicy preferredHolder procMount
    reclaimPolicy recursiveReadOnly reinvocationPolicy resourceClaimTemplateName runAsUserName
    runtimeClassName seLinuxChangePolicy secretNamespace selectPolicy shareID sideEffects stopSignal
    succeededIndexes supplementalGroupsPolicy timeZone trafficDistribution
    unhealthyPodEvictionPolicy volumeAttributesClassName volumeBindingMode volumeMode
    x-kubernetes-list-type x-kubernetes-map-type
    AzureDiskVolumeSource.cachingMode AzureDiskVolumeSource.fsType AzureDiskVolumeSource.kind
    AzureDiskVolumeSource.readOnly CSIVolumeSource.fsType CSIVolumeSource.readOnly
    CapacityRequestPolicy.default GRPCAction.service
    ClaimSource.resourceClaimName ClusterTrustBundleProjection.name
    ClusterTrustBundleProjection.signerName Container.restartPolicy Device.nodeName
    DeviceAttribute.string DeviceAttribute.version Endpoint.hostname Endpoint.nodeName Endpoint.zone
    EndpointAddress.nodeName EphemeralContainer.restartPolicy
    HorizontalPodAutoscalerStatus.observedGeneration HostPathVolumeSource.type
    IngressClassParametersReference.apiGroup IngressClassParametersReference.namespace
    IngressClassParametersReference.scope IngressPortStatus.error LeaseSpec.strategy
    LocalVolumeSource.fsType NamedRuleWithOperations.scope NetworkPolicyPort.protocol
    PersistentVolumeClaimSpec.storageClassName PodDNSConfigOption.value
    PodFailurePolicyOnExitCodesRequirement.containerName PodResourceClaim.resourceClaimName
    PodResourceClaimStatus.resourceClaimName PortStatus.error ResourceSliceSpec.nodeName
    RuleWithOperations.scope ServiceReference.path TypedLocalObjectReference.apiGroup
    TypedObjectReference.apiGroup TypedObjectReference.namespace Validation.reason
    ValidationRule.reason WebhookClientConfig.url discovery.EndpointPort.name
    discovery.EndpointPort.protocol
"""
# Optional, but written even when absent.
_WRITTEN = """
    deprecatedFirstTimestamp deprecatedLastTimestamp divisor eventTime finishedAt firstTimestamp
    lastHeartbeatTime lastObservedTime lastProbeTime lastTimestamp lastTransitionTime lastUpdateTime
    secretNamespace startedAt targetPort
    AllocatedDeviceStatus.conditions CSINodeDriver.topologyKeys CapacityRequestPolicy.default
    ClusterRole.rules ContainerImage.names ControllerRevision.data
    CustomResourceDefinitionStatus.conditions CustomResourceDefinitionStatus.storedVersions
    DeviceClaim.requests EndpointSlice.ports HorizontalPodAutoscalerStatus.currentMetrics
    ProjectedVolumeSource.sources ResourcePolicyRule.namespaces ResourceSliceSpec.devices Role.rules
    TypedLocalObjectReference.apiGroup TypedObjectReference.apiGroup VolumeError.time
"""
# Each was written when absent, before this minor version.
_WRITTEN_BEFORE = {
    "ObjectMeta.creationTimestamp": 34,
    "PodFailurePolicyOnExitCodesRequirement.containerName": 31,
    "PodFailurePolicyRule.onExitCodes": 31,
    "PodFailurePolicyRule.onPodConditions": 31,
}
# Required, or with a zero for a default, but left out when absent.
_OMITTED = """
    CapacityRequestPolicyRange.min ConfigMapEnvSource.name ConfigMapKeySelector.name
    ConfigMapProjection.name ConfigMapVolumeSource.name ContainerRestartRule.action
    ContainerRestartRuleOnExitCodes.operator CounterSet.counters DeviceCounterConsumption.counters
    IPAddressSpec.parentRef LocalObjectReference.name ParentReference.name ParentReference.resource
    PodCertificateProjection.keyType PodCertificateProjection.signerName
    ReplicationControllerSpec.minReadySeconds SecretEnvSource.name SecretKeySelector.name
    SecretProjection.name
"""


class Encoding:
    """The facts about Go's fields, for one version."""

    def __init__(self, schema: Schema, minor: int) -> None:
        self._schema = schema
        self._plain, self._pointers = set(_PLAIN.split()), set(_POINTERS.split())
        self._omitted = set(_OMITTED.split())
        self._written = {name for name, until in _WRITTEN_BEFORE.items() if minor < until}
        self._written.update(_WRITTEN.split())

    def is_pointer(self, struct: str, field: str) -> bool:
        """Returns whether the server tells the field's empty value from none."""
        names, kind = _names(struct, field), self._schema.structs[struct][field]
        if names & self._pointers:
            return True
        if kind[0] in "[{":
            return self.is_written(struct, field)
        if kind in ("string", "base64") or names & self._plain:
            return False
        return field not in self._schema.defaults.get(struct, ()) or not self.is_written(
            struct, field
        )

    def is_written(self, struct: str, field: str) -> bool:
        """Returns whether the server writes the field even when it is absent."""
        names, default = _names(struct, field), self._schema.defaults.get(struct, {}).get(field)
        is_zero = default in ("", 0, {}) and default is not False
        is_implied = is_zero or field in self._schema.required.get(struct, ())
        return bool(names & self._written) or (is_implied and not names & self._omitted)

    def zero(self, struct: str, field: str) -> Any:
        """Returns what an absent field holds."""
        if _names(struct, field) & self._pointers:
            return None
        published = self._schema.defaults.get(struct, {})
        return published.get(field, ZEROS.get(self._schema.structs[struct][field]))


def _names(struct: str, field: str) -> set[str]:
    group, _, name = struct.split(".")
    return {field, f"{name}.{field}", f"{group}.{name}.{field}"}
